//! Reads a definition in a system header only when its macro is used.
//!
//! `<stdio.h>` and its kin define a thousand macros, of which a program uses a dozen. They can be
//! trusted to have no mistakes, so nothing is lost by noting only where the others stand.

use super::Preprocessor;
use super::define::Macro;
use crate::lexemes::comment_len;
use crate::source::{Result, find};
use crate::tokenize::{Lexer, Token, measure};
use std::mem::{replace, take};
use std::rc::Rc;

/// A macro's name, and the place just after it.
#[derive(Clone, Copy)]
pub struct Unread {
    name: Token,
    file: usize,
    at: usize,
}

impl Preprocessor<'_> {
    /// Skips the rest of the definition of `name`, if that can wait. Returns whether it did.
    pub(super) fn put_off(&mut self, name: Token) -> bool {
        let Lexer { file, at } = self.lexer;
        let is_trusted = self.unit.origins.inclusion(file).system;
        let is_new = self.macro_named(name.name).is_none();
        if !is_trusted || !is_new || self.is_ignored(name, &[]) {
            return false;
        }
        let Some(len) = line_len(self.rest()) else { return false };
        self.lexer.at += len;
        let unread = Some(Unread { name, file, at });
        self.set_macro(name.name, Some(Rc::new(Macro { unread, ..Macro::default() })));
        true
    }

    /// `definition`, with its parameters and its body.
    pub(super) fn read_at_last(&mut self, definition: Rc<Macro>) -> Result<Rc<Macro>> {
        let Some(Unread { name, file, at }) = definition.unread else { return Ok(definition) };
        let present = replace(&mut self.lexer, Lexer { file, at });
        // A word that has been poisoned since was allowed then.
        let poisoned = take(&mut self.pragmas.poisoned);
        let whole = self.definition(name);
        self.pragmas.poisoned = poisoned;
        self.lexer = present;
        let whole = Rc::new(whole?);
        self.set_macro(name.name, Some(whole.clone()));
        Ok(whole)
    }
}

/// How far the line goes, which a comment may carry on. `None` if one is never closed.
fn line_len(text: &[u8]) -> Option<usize> {
    let mut at = 0;
    loop {
        at += find(&text[at..], |byte| {
            (byte == b'\n') | (byte == b'/') | (byte == b'"') | (byte == b'\'')
        });
        at += match &text[at..] {
            [] | [b'\n', ..] => return Some(at),
            rest @ [b'/', b'*', ..] => comment_len(rest)?,
            rest @ [b'/', b'/', ..] => find(rest, |byte| byte == b'\n'),
            rest => measure(rest).1,
        };
    }
}
