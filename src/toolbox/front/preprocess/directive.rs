//! Obeys a line that starts with `#`. The short directives are here; the others have a file each.

use super::read::blank_len;
use super::{Preprocessor, malformed};
use crate::fault::Fault;
use crate::literal;
use crate::source::{Pos, Result, fail};
use crate::tokenize::{Token, TokenKind};

impl Preprocessor<'_> {
    #[inline(never)]
    pub(super) fn directive(&mut self, hash: Token) -> Result<()> {
        let Some(word) = self.next_on_line()? else { return Ok(()) };
        match self.bytes(word) {
            b"define" => self.define(word),
            b"undef" => {
                let name = self.macro_name(word)?.name;
                self.set_macro(name, None);
                self.end_line(word)
            }
            b"if" | b"ifdef" | b"ifndef" => self.open_conditional(word),
            b"elif" | b"elifdef" | b"elifndef" | b"else" => self.next_group(word),
            b"endif" => self.close_conditional(word),
            b"include" | b"include_next" => self.include_directive(word),
            b"pragma" => {
                let line = self.pragma_line()?;
                self.pragma(&line)
            }
            b"line" => {
                let line = self.rest_of_line()?;
                let line = self.expand_line(&line, word)?;
                self.renumber(&line, word)
            }
            _ if word.kind == TokenKind::Number => {
                let line = [vec![word], self.rest_of_line()?].concat();
                self.renumber(&line, word)
            }
            b"error" => fail(word.pos, self.message(word)?),
            b"warning" => {
                let message = self.message(word)?;
                self.warn("cpp", word.pos, message);
                Ok(())
            }
            b"ident" | b"sccs" => {
                self.rest_of_line()?;
                Ok(())
            }
            _ => fail(hash.pos, Fault::UnknownDirective(self.text(word))),
        }
    }

    /// The name that must follow the directive `word`.
    pub(super) fn macro_name(&mut self, word: Token) -> Result<Token> {
        let next = self.next_on_line()?;
        if let Some(name) = next
            && name.kind == TokenKind::Word
            && self.bytes(name) != b"defined"
        {
            return Ok(name);
        }
        let message = format!("expected a macro name after '#{}'", self.text(word));
        malformed(next.unwrap_or(word).pos, message)
    }

    pub(super) fn end_line(&mut self, word: Token) -> Result<()> {
        if let Some(extra) = self.rest_of_line()?.first() {
            let is_label = matches!(self.bytes(word), b"else" | b"endif");
            let name = if is_label { "endif-labels" } else { "" };
            let message = format!("extra tokens at the end of '#{}'", self.text(word));
            self.warn(name, extra.pos, message);
        }
        Ok(())
    }

    fn message(&mut self, word: Token) -> Result<String> {
        let line = [vec![word], self.rest_of_line()?].concat();
        Ok(format!("#{}", String::from_utf8_lossy(&self.spell(&line))))
    }

    /// The tokens as text, with one space wherever there were blanks between them.
    pub(super) fn spell(&self, tokens: &[Token]) -> Vec<u8> {
        let mut text = Vec::with_capacity(16 * tokens.len());
        for &token in tokens {
            if token.spaced && !text.is_empty() {
                text.push(b' ');
            }
            text.extend(self.bytes(token));
        }
        text
    }

    /// line = "#" "line"? digits string?
    fn renumber(&mut self, line: &[Token], word: Token) -> Result<()> {
        let number = line.first().and_then(|&number| self.text(number).parse::<i32>().ok());
        let Some(number) = number else { return malformed(word.pos, "expected a line number") };
        let name = match line.get(1) {
            Some(&name) => String::from_utf8_lossy(&self.string_value(name)?).into_owned(),
            None => self.unit.sources.locate(word.pos).file.into(),
        };
        let end = Pos(self.here().0 + blank_len(self.rest()) as u32);
        self.unit.sources.renumber(end, name, number as u32);
        Ok(())
    }

    pub(super) fn string_value(&self, token: Token) -> Result<Vec<u8>> {
        if token.kind != TokenKind::Str {
            return malformed(token.pos, "expected a string in double quotes");
        }
        let (_, contents) = literal::unquote(self.bytes(token));
        match literal::units(contents, 1) {
            Ok(units) => Ok(units.iter().map(|&unit| unit as u8).collect()),
            Err(message) => fail(token.pos, message),
        }
    }
}
