//! The macros that are there from the start. Most are plain text in `predefined.h`; the value of
//! the others depends on where or when they are used.

use super::define::Macro;
use super::print::quote;
use super::{Preprocessor, malformed};
use crate::names::{LPAREN, RPAREN};
use crate::source::{Result, fail};
use crate::tokenize::{Token, TokenKind};
use crate::toolbox::base::host::system;
use std::path::Path;
use std::rc::Rc;

#[derive(Clone, Copy)]
pub enum Builtin {
    File,
    Line,
    Counter,
    Date,
    Time,
    Pragma,
    /// Means something only in a condition.
    HasInclude,
}

const BUILTINS: &[(&str, Builtin)] = &[
    ("__FILE__", Builtin::File),
    ("__LINE__", Builtin::Line),
    ("__COUNTER__", Builtin::Counter),
    ("__DATE__", Builtin::Date),
    ("__TIME__", Builtin::Time),
    ("_Pragma", Builtin::Pragma),
    ("__has_include", Builtin::HasInclude),
    ("__has_include_next", Builtin::HasInclude),
];

impl Preprocessor<'_> {
    pub(super) fn predefine(&mut self) -> Result<()> {
        for &(name, builtin) in BUILTINS {
            let name = self.unit.names.intern(name.as_bytes());
            let definition = Macro { builtin: Some(builtin), ..Macro::default() };
            self.set_macro(name, Some(Rc::new(definition)));
        }
        let file = self.open(Path::new("<built-in>"), include_bytes!("predefined.h").into())?;
        self.unit.origins.inclusion_mut(file).system = true;
        self.drain()?;
        Ok(())
    }

    /// Puts the value of `name` on the stack. Returns whether it did.
    pub(super) fn replace_builtin(&mut self, name: Token, builtin: Builtin) -> Result<bool> {
        let text = match builtin {
            Builtin::File => {
                let prefixes = &self.settings.prefixes;
                let (file, _) = self.place(name.pos);
                quote(&prefixes.apply(file))
            }
            Builtin::Line => {
                let (_, line) = self.place(name.pos);
                line.to_string()
            }
            Builtin::Counter => {
                let count = self.counter;
                self.counter += 1;
                count.to_string()
            }
            Builtin::Date => quote(&date(self.now(name)? / DAY)),
            Builtin::Time => quote(&time(self.now(name)? % DAY)),
            // In an argument it waits, to take effect where the argument lands.
            Builtin::Pragma if self.expander.nesting > 0 => return Ok(false),
            Builtin::Pragma => {
                self.expander.nesting += 1;
                self.pragma_operator(name)?;
                self.expander.nesting -= 1;
                return Ok(true);
            }
            Builtin::HasInclude => return Ok(false),
        };
        let value = self.make_token(text.as_bytes(), name)?;
        self.expander.pending.push(value.into());
        Ok(true)
    }

    /// Seconds since 1970 in UTC, the same all through one input. Reproducible builds set it.
    fn now(&mut self, at: Token) -> Result<u64> {
        const YEAR_10000: u64 = 253_402_300_800;
        let Some(given) = system::variable("SOURCE_DATE_EPOCH") else {
            return Ok(*self.clock.get_or_insert(system::calendar_time().as_secs()));
        };
        match given.to_string_lossy().parse() {
            Ok(seconds) if seconds < YEAR_10000 => Ok(seconds),
            _ => fail(at.pos, "SOURCE_DATE_EPOCH is not a time in seconds"),
        }
    }

    /// Reads the parentheses after an operator such as `__has_include`, and returns what they hold.
    pub(super) fn operand(&mut self, operator: Token) -> Result<Vec<Token>> {
        let mut tokens = Vec::new();
        let mut depth = 1;
        if self.next()?.token.name == LPAREN {
            loop {
                let token = self.next()?.token;
                match token.name {
                    _ if token.kind == TokenKind::End => break,
                    RPAREN if depth == 1 => return Ok(tokens),
                    RPAREN => depth -= 1,
                    LPAREN => depth += 1,
                    _ => {}
                }
                tokens.push(token);
            }
        }
        malformed(operator.pos, format!("'{}' needs parentheses", self.text(operator)))
    }
}

const MINUTE: u64 = 60;
const HOUR: u64 = 60 * MINUTE;
const DAY: u64 = 24 * HOUR;

const MONTHS: [&str; 12] =
    ["Jan", "Feb", "Mar", "Apr", "May", "Jun", "Jul", "Aug", "Sep", "Oct", "Nov", "Dec"];

/// The time so many seconds after midnight, as in `04:05:06`.
fn time(seconds: u64) -> String {
    let hours = seconds / HOUR;
    let minutes = seconds % HOUR / MINUTE;
    format!("{hours:02}:{minutes:02}:{:02}", seconds % MINUTE)
}

/// The date so many days after the first of 1970, as in `Feb  3 2001`.
fn date(mut days: u64) -> String {
    let mut year = 1970;
    loop {
        let is_leap = year % 4 == 0 && (year % 100 != 0 || year % 400 == 0);
        let february = if is_leap { 29 } else { 28 };
        let lengths = [31, february, 31, 30, 31, 30, 31, 31, 30, 31, 30, 31];
        for (month, length) in MONTHS.iter().zip(lengths) {
            if days < length {
                return format!("{month} {:2} {year}", days + 1);
            }
            days -= length;
        }
        year += 1;
    }
}
