//! `#if` and its family. Of each chain of groups at most one is read; the others are skipped as
//! bytes, without being cut into tokens.

use super::Preprocessor;
use super::read::blank_len;
use crate::lexemes::comment_len;
use crate::source::{Result, fail, find};
use crate::tokenize::{Lexer, Token, TokenKind, measure};

/// An `#if` whose `#endif` has not been reached.
pub struct Conditional {
    opening: Token,
    /// Whether one of its groups has been chosen, and whether `#else` has been passed.
    chosen: bool,
    in_else: bool,
}

impl Preprocessor<'_> {
    /// `#if`, `#ifdef` or `#ifndef`.
    pub(super) fn open_conditional(&mut self, word: Token) -> Result<()> {
        let chosen = self.test(word)?;
        self.file.conditionals.push(Conditional { opening: word, chosen, in_else: false });
        if !chosen {
            self.skip_group();
        }
        Ok(())
    }

    /// `#elif`, `#elifdef`, `#elifndef` or `#else`.
    pub(super) fn next_group(&mut self, word: Token) -> Result<()> {
        let mut conditional = self.innermost(word)?;
        if conditional.in_else {
            return fail(word.pos, format!("'#{}' after '#else'", self.text(word)));
        }
        if self.file.conditionals.is_empty() {
            // With a second group, the outermost `#ifndef` no longer guards the whole file.
            self.file.guard = None;
        }
        conditional.in_else = self.bytes(word) == b"else";
        if !conditional.chosen && self.test(word)? {
            conditional.chosen = true;
        } else {
            self.skip_group();
        }
        self.file.conditionals.push(conditional);
        Ok(())
    }

    pub(super) fn close_conditional(&mut self, word: Token) -> Result<()> {
        self.innermost(word)?;
        self.end_line(word)?;
        // If the `#ifndef` that opened the file also ends it, the file is empty from now on.
        if self.file.conditionals.is_empty()
            && let Some(guard) = self.file.guard.take()
            && let Some(id) = self.file.id
            && self.peek()?.kind == TokenKind::End
        {
            self.includes.guards.entry(id).or_insert(Some(guard));
        }
        Ok(())
    }

    fn peek(&mut self) -> Result<Token> {
        let mut copy = Lexer { file: self.lexer.file, at: self.lexer.at };
        copy.next(&self.unit.sources, &mut self.unit.names)
    }

    /// At the end of a file, every `#if` in it must have been closed.
    pub(super) fn check_closed(&self) -> Result<()> {
        let Some(&Conditional { opening, .. }) = self.file.conditionals.last() else {
            return Ok(());
        };
        fail(opening.pos, format!("this '#{}' has no '#endif'", self.text(opening)))
    }

    /// Takes the innermost open `#if`, to which `word` must belong.
    fn innermost(&mut self, word: Token) -> Result<Conditional> {
        match self.file.conditionals.pop() {
            Some(conditional) => Ok(conditional),
            None => fail(word.pos, format!("'#{}' without '#if'", self.text(word))),
        }
    }

    fn test(&mut self, word: Token) -> Result<bool> {
        if !self.asks_too_much()? {
            return self.holds(word);
        }
        self.pose_as_gcc(false);
        let holds = self.holds(word);
        self.pose_as_gcc(true);
        holds
    }

    fn holds(&mut self, word: Token) -> Result<bool> {
        let wanted = match self.bytes(word) {
            b"ifdef" | b"elifdef" => true,
            b"ifndef" | b"elifndef" => false,
            b"else" => {
                self.end_line(word)?;
                return Ok(true);
            }
            _ => return self.condition(word),
        };
        let name = self.macro_name(word)?.name;
        self.end_line(word)?;
        Ok(self.macro_named(name).is_some() == wanted)
    }

    /// Moves to just before the line that ends this group.
    fn skip_group(&mut self) {
        self.lexer.at += len_before(self.rest(), true);
    }
}

/// How much of `text` lies before the `#endif` of the innermost open `#if`.
pub fn chain_len(text: &[u8]) -> usize {
    len_before(text, false)
}

/// The same, or if it `stops_at_else`, before any line that starts another group.
fn len_before(text: &[u8], stops_at_else: bool) -> usize {
    let mut depth = 0;
    let mut at = 0;
    while let Some((line_break, word)) = next_directive(text, at) {
        at = word + blank_len(&text[word..]);
        let (_, len) = measure(&text[at..]);
        match &text[at..at + len] {
            b"if" | b"ifdef" | b"ifndef" => depth += 1,
            b"elif" | b"elifdef" | b"elifndef" | b"else" if depth == 0 && stops_at_else => {
                return line_break;
            }
            b"endif" if depth == 0 => return line_break,
            b"endif" => depth -= 1,
            _ => {}
        }
    }
    text.len()
}

/// Finds the next `#` that starts a line. Returns where the line before it ends, and where the
/// `#` does. Only comments and quotes can hide one, so all else is passed in long strides.
fn next_directive(text: &[u8], mut at: usize) -> Option<(usize, usize)> {
    loop {
        let from = at;
        at += find(&text[at..], |byte| {
            (byte == b'#') | (byte == b'%') | (byte == b'/') | (byte == b'"') | (byte == b'\'')
        });
        let is_blank = |byte: &u8| matches!(byte, b' ' | b'\t' | b'\x0b' | b'\x0c');
        let before =
            text[from..at].iter().rposition(|byte| !is_blank(byte)).map(|last| from + last);
        if let Some(line_break) = before
            && text[line_break] == b'\n'
        {
            at += blank_len(&text[at..]);
            match text[at..] {
                [b'#', ..] => return Some((line_break, at + 1)),
                [b'%', b':', ..] => return Some((line_break, at + 2)),
                [b'\n', ..] => continue,
                _ => {}
            }
        }
        at += match &text[at..] {
            [] => return None,
            rest @ [b'/', b'*', ..] => comment_len(rest).unwrap_or(rest.len()),
            rest @ [b'/', b'/', ..] => find(rest, |byte| byte == b'\n'),
            rest @ [b'"' | b'\'', ..] => measure(rest).1,
            _ => 1,
        };
    }
}
