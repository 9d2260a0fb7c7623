//! The pragmas that start with `GCC`.
//!
//!     #pragma GCC error "too old"

use super::Preprocessor;
use crate::source::{Result, fail};
use crate::tokenize::{Token, TokenKind};
use crate::toolbox::report::policy::Level;

impl Preprocessor<'_> {
    pub(super) fn gcc_pragma(&mut self, line: &[Token]) -> Result<()> {
        let [word, rest @ ..] = line else { return Ok(()) };
        let message = String::from_utf8_lossy(&self.spell(rest)).into_owned();
        match self.bytes(*word) {
            b"error" => return fail(word.pos, message),
            b"warning" => self.warn("", word.pos, message),
            b"system_header" => self.unit.origins.inclusion_mut(self.lexer.file).system = true,
            b"poison" => self.pragmas.poisoned.extend(rest.iter().map(|token| token.name)),
            b"diagnostic" => return self.diagnostic(rest),
            _ => {}
        }
        Ok(())
    }

    /// Only what is read from a file is checked, so an earlier macro may still use the name.
    #[cold]
    pub(super) fn refuse_poisoned(&self, token: Token) -> Result<()> {
        if self.pragmas.poisoned.contains(&token.name) {
            let name = self.text(token);
            return fail(token.pos, format!("'{name}' is forbidden by '#pragma GCC poison'"));
        }
        Ok(())
    }

    /// diagnostic = "push" | "pop" | ("ignored" | "warning" | "error") string
    fn diagnostic(&mut self, line: &[Token]) -> Result<()> {
        let next_token = self.unit.tokens.len();
        match line {
            [action] if self.bytes(*action) == b"push" => self.unit.origins.regions.push(),
            [action] if self.bytes(*action) == b"pop" => self.unit.origins.regions.pop(next_token),
            [action, option] if option.kind == TokenKind::Str => {
                let level = match self.bytes(*action) {
                    b"ignored" => Level::Hidden,
                    b"warning" => Level::Warning,
                    b"error" => Level::Error,
                    _ => return Ok(()),
                };
                let option = self.string_value(*option)?;
                if let Some(name) = String::from_utf8_lossy(&option).strip_prefix("-W") {
                    self.unit.origins.regions.set(name, level, next_token);
                }
            }
            _ => {}
        }
        Ok(())
    }
}
