//! The pragmas that start with `GCC`.
//!
//!     #pragma GCC error "too old"

use super::Preprocessor;
use crate::source::{Result, fail};
use crate::tokenize::Token;

impl Preprocessor<'_> {
    pub(super) fn gcc_pragma(&mut self, line: &[Token]) -> Result<()> {
        let [word, rest @ ..] = line else { return Ok(()) };
        let message = String::from_utf8_lossy(&self.spell(rest)).into_owned();
        match self.bytes(*word) {
            b"error" => return fail(word.pos, message),
            b"warning" => self.warn("", word.pos, message),
            b"system_header" => self.unit.origins.inclusion_mut(self.lexer.file).system = true,
            _ => {}
        }
        Ok(())
    }
}
