//! `#pragma` and `_Pragma`. C says to ignore a pragma that is not known, but those that are known
//! to change a program's meaning elsewhere are refused. Among the ignored, `message` only prints,
//! `omp` is ignored by gcc too unless asked for, `STDC FP_CONTRACT` allows what minic never does,
//! and `STDC CX_LIMITED_RANGE` is about complex numbers.
//!
//!     #pragma pack(2)        every token from here on has `pack` 2

use super::define::Macro;
use super::{Preprocessor, malformed};
use crate::literal;
use crate::names::{COMMA, FastMap, LPAREN, Name, RPAREN};
use crate::parse::primary::integer_literal;
use crate::source::{Result, fail};
use crate::tokenize::{Lexer, Token, TokenKind};
use std::collections::HashSet;
use std::rc::Rc;

const REFUSED: &[&str] = &["weak", "redefine_extname", "scalar_storage_order", "ms_struct"];

#[derive(Default)]
pub struct Pragmas {
    /// What the next token is stamped with.
    pub in_force: crate::directives::Pragmas,
    /// The open pushes of `#pragma GCC visibility`.
    pub visibilities: Vec<crate::globals::Visibility>,
    /// What `pack(push)` saved, each with its label if it had one.
    packs: Vec<(Option<Name>, u8)>,
    /// The names that `#pragma GCC poison` forbids.
    pub poisoned: HashSet<Name>,
    /// What `push_macro` saved.
    macros: FastMap<Name, Vec<Option<Rc<Macro>>>>,
}

impl Preprocessor<'_> {
    /// Reads the words of a pragma. They are not the program's, and so are never poisoned.
    pub(super) fn pragma_line(&mut self) -> Result<Vec<Token>> {
        let poisoned = std::mem::take(&mut self.pragmas.poisoned);
        let line = self.rest_of_line();
        self.pragmas.poisoned = poisoned;
        line
    }

    pub(super) fn pragma(&mut self, line: &[Token]) -> Result<()> {
        let [word, rest @ ..] = line else { return Ok(()) };
        match &*self.text(*word) {
            "once" => {
                if let Some(id) = self.file.id {
                    self.includes.guards.insert(id, None);
                }
            }
            "pack" => {
                let rest = self.expand_line(rest, *word)?;
                let operands = self.parenthesized(*word, &rest)?;
                self.pack(*word, operands)?;
            }
            "push_macro" => {
                let name = self.quoted_name(*word, rest)?;
                let definition = self.macro_named(name).cloned();
                self.pragmas.macros.entry(name).or_default().push(definition);
            }
            "pop_macro" => {
                let name = self.quoted_name(*word, rest)?;
                if let Some(definition) = self.pragmas.macros.get_mut(&name).and_then(Vec::pop) {
                    self.set_macro(name, definition);
                }
            }
            "GCC" => return self.gcc_pragma(rest),
            "STDC" => return self.standard_pragma(rest),
            name if REFUSED.contains(&name) => {
                return fail(word.pos, format!("'#pragma {name}' is not supported"));
            }
            _ => {}
        }
        Ok(())
    }

    /// Obeys `FENV_ACCESS`, and refuses the two that would change the value of a floating constant.
    fn standard_pragma(&mut self, line: &[Token]) -> Result<()> {
        let [word, setting, ..] = line else { return Ok(()) };
        if self.bytes(*word) == b"FENV_ACCESS" && self.bytes(*setting) == b"ON" {
            self.pragmas.in_force.allow_fenv_access();
        }
        let is_refused = match self.bytes(*word) {
            b"FLOAT_CONST_DECIMAL64" => self.bytes(*setting) == b"ON",
            b"FENV_ROUND" => self.bytes(*setting) != b"FE_DYNAMIC",
            _ => false,
        };
        if is_refused {
            return fail(word.pos, format!("'#pragma STDC {}' is not supported", self.text(*word)));
        }
        Ok(())
    }

    /// `_Pragma("text")` is `#pragma text` in a form that a macro can make.
    pub(super) fn pragma_operator(&mut self, word: Token) -> Result<()> {
        let operand = self.operand(word)?;
        let expanded = self.expand_line(&operand, word)?;
        let string = match expanded[..] {
            [string] if string.kind == TokenKind::Str => string,
            _ => return malformed(word.pos, "'_Pragma' needs one string"),
        };
        let text = destringize(self.bytes(string));
        let inner = Lexer { file: self.unit.sources.add("<_Pragma>", text), at: 0 };
        let outer = std::mem::replace(&mut self.lexer, inner);
        let mut line = self.pragma_line()?;
        self.lexer = outer;
        for token in &mut line {
            token.pos = word.pos;
        }
        self.expander.owe(word);
        self.pragma(&line)
    }

    /// pack = size? | "push" ("," label)? ("," size)? | "pop" ("," label)? ("," size)?
    fn pack(&mut self, word: Token, operands: &[Token]) -> Result<()> {
        let operands: Vec<Token> = operands.iter().copied().filter(|it| it.name != COMMA).collect();
        let (words, size) = match &operands[..] {
            [words @ .., size] if size.kind == TokenKind::Number => (words, Some(*size)),
            words => (words, None),
        };
        let label = words.get(1).map(|label| label.name);
        let Pragmas { in_force, packs, .. } = &mut self.pragmas;
        match words.first().map(|action| self.unit.names.bytes(action.name)) {
            None => in_force.set_pack(0),
            Some(b"push") if words.len() <= 2 => packs.push((label, in_force.pack())),
            Some(b"pop") if words.len() <= 2 => {
                let saved = packs.iter().rposition(|(saved, _)| label.is_none() || *saved == label);
                let Some(saved) = saved else { return fail(word.pos, "this 'pop' has no 'push'") };
                let (_, size) = packs[saved];
                in_force.set_pack(size);
                packs.truncate(saved);
            }
            _ => return fail(word.pos, "'#pragma pack' takes a size, 'push' or 'pop'"),
        }
        if let Some(size) = size {
            match integer_literal(self.bytes(size)).map(|(size, _)| size) {
                Ok(size @ (0 | 1 | 2 | 4 | 8 | 16)) => self.pragmas.in_force.set_pack(size as u8),
                _ => return fail(size.pos, "'#pragma pack' takes 1, 2, 4, 8 or 16"),
            }
        }
        Ok(())
    }

    fn quoted_name(&mut self, word: Token, rest: &[Token]) -> Result<Name> {
        let string = *self.parenthesized(word, rest)?.first().unwrap_or(&word);
        let name = self.string_value(string)?;
        Ok(self.unit.names.intern(&name))
    }

    fn parenthesized<'t>(&self, word: Token, rest: &'t [Token]) -> Result<&'t [Token]> {
        match rest {
            [Token { name: LPAREN, .. }, inside @ .., Token { name: RPAREN, .. }] => Ok(inside),
            _ => malformed(word.pos, format!("'#pragma {}' needs parentheses", self.text(word))),
        }
    }
}

/// A string's contents, with `\"` and `\\` undone and other escapes left as they are.
fn destringize(string: &[u8]) -> Vec<u8> {
    let (_, mut rest) = literal::unquote(string);
    let mut text = Vec::new();
    loop {
        match rest {
            [b'\\', byte @ (b'\\' | b'"'), after @ ..] | [byte, after @ ..] => {
                text.push(*byte);
                rest = after;
            }
            [] => return text,
        }
    }
}
