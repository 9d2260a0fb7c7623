//! The pragmas that start with `GCC`.
//!
//!     #pragma GCC error "too old"
//!
//! `ivdep` and `unroll` only allow faster loops, and `dependency` only compares two files' dates.
//! No `optimize` or `target` that is accepted has any effect, so `push_options`, `pop_options` and
//! `reset_options` have nothing to undo.

use super::{Preprocessor, Settings};
use crate::globals::Visibility;
use crate::source::{Result, fail};
use crate::tokenize::{Token, TokenKind};
use crate::toolbox::base::regions::Level;

impl Preprocessor<'_> {
    pub(super) fn gcc_pragma(&mut self, line: &[Token]) -> Result<()> {
        let [word, rest @ ..] = line else { return Ok(()) };
        let message = String::from_utf8_lossy(&self.spell(rest)).into_owned();
        match self.bytes(*word) {
            b"error" => return fail(word.pos, message),
            b"warning" => self.warn("", word.pos, message),
            b"system_header" => self.unit.origins.inclusion_mut(self.lexer.file).system = true,
            b"poison" => self.pragmas.poisoned.extend(rest.iter().map(|token| token.name)),
            b"optimize" => {
                let is_harmless = |option: &str| changes_only_speed(option, self.settings);
                return self.check_options(*word, rest, is_harmless);
            }
            b"target" => return self.check_options(*word, rest, only_adds_instructions),
            b"pch_preprocess" => return fail(word.pos, "precompiled headers are not supported"),
            b"diagnostic" => return self.diagnostic(rest),
            b"visibility" => return self.visibility(*word, rest),
            _ => {}
        }
        Ok(())
    }

    /// visibility = "push" "(" word ")" | "pop"
    fn visibility(&mut self, word: Token, line: &[Token]) -> Result<()> {
        match line {
            [action] if self.bytes(*action) == b"pop" => {
                if self.pragmas.visibilities.pop().is_none() {
                    return fail(action.pos, "this 'pop' has no 'push'");
                }
            }
            [action, _, name, _]
                if self.bytes(*action) == b"push"
                    && let Some(visibility) = Visibility::named(&self.text(*name)) =>
            {
                self.pragmas.visibilities.push(visibility);
            }
            _ => return fail(word.pos, "'#pragma GCC visibility' takes 'push(hidden)' or 'pop'"),
        }
        self.pragmas.in_force.set_visibility(self.pragmas.visibilities.last().copied());
        Ok(())
    }

    /// Refuses any option in `("O2,unroll-loops", "inline")` that `is_harmless` does not pass.
    fn check_options(
        &self,
        word: Token,
        rest: &[Token],
        is_harmless: impl Fn(&str) -> bool,
    ) -> Result<()> {
        for string in rest.iter().filter(|token| token.kind == TokenKind::Str) {
            let list = self.string_value(*string)?;
            let list = String::from_utf8_lossy(&list);
            if let Some(option) = list.split(',').find(|option| !is_harmless(option.trim())) {
                let pragma = format!("#pragma GCC {} \"{option}\"", self.text(word));
                return fail(string.pos, format!("'{pragma}' is not supported"));
            }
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

/// `option` is a level, a pass, or another `-f` option, and its `-` or `-f` may be left out.
fn changes_only_speed(option: &str, settings: &Settings) -> bool {
    let name = option.strip_prefix("-f").or(option.strip_prefix('-')).unwrap_or(option);
    let is_level = name.starts_with('O') || name.bytes().all(|byte| byte.is_ascii_digit());
    is_level || settings.is_about_speed.is_some_and(|judge| judge(name))
}

/// minic is free not to use `avx2`, but it cannot do without `sse`.
fn only_adds_instructions(option: &str) -> bool {
    let takes_away = option.starts_with("no-") || option == "general-regs-only";
    !takes_away && !option.contains("387")
}
