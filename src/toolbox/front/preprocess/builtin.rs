//! The macros that are there from the start. Most are plain text in `predefined.h`; the value of
//! the others depends on where or when they are used.

use super::{print::quote, *};
use std::time::{SystemTime, UNIX_EPOCH};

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
            self.set_macro(
                name,
                Some(Rc::new(Macro { builtin: Some(builtin), ..Macro::default() })),
            );
        }
        let file = self.open(Path::new("<built-in>"), include_bytes!("predefined.h").into())?;
        self.unit.origins.inclusion_mut(file).system = true;
        self.drain().map(drop)
    }

    /// Puts the value of `name` on the stack. Returns whether it did.
    pub(super) fn replace_builtin(&mut self, name: Token, builtin: Builtin) -> Result<bool> {
        let text = match builtin {
            Builtin::File => quote(&self.settings.prefixes.apply(self.place(name.pos).0)),
            Builtin::Line => self.place(name.pos).1.to_string(),
            Builtin::Counter => {
                self.counter += 1;
                (self.counter - 1).to_string()
            }
            Builtin::Date => quote(&date(self.now(name)? / DAY)),
            Builtin::Time => {
                let time = self.now(name)? % DAY;
                format!("\"{:02}:{:02}:{:02}\"", time / 3600, time / 60 % 60, time % 60)
            }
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
        let Some(given) = std::env::var_os("SOURCE_DATE_EPOCH") else {
            let clock = SystemTime::now().duration_since(UNIX_EPOCH).unwrap_or_default();
            return Ok(*self.clock.get_or_insert(clock.as_secs()));
        };
        let seconds = given.to_string_lossy().parse().ok().filter(|&seconds| seconds < YEAR_10000);
        seconds.ok_or_else(|| Error::new(at.pos, "SOURCE_DATE_EPOCH is not a time in seconds"))
    }

    /// Reads the parentheses after an operator such as `__has_include`, and returns what they hold.
    pub(super) fn operand(&mut self, operator: Token) -> Result<Vec<Token>> {
        let (mut tokens, mut depth) = (Vec::new(), 0);
        loop {
            let token = self.next()?.token;
            depth += i32::from(token.name == LPAREN) - i32::from(token.name == RPAREN);
            if token.kind == TokenKind::End || tokens.is_empty() && depth != 1 {
                return malformed(
                    operator.pos,
                    format!("'{}' needs parentheses", self.text(operator)),
                );
            } else if depth == 0 {
                return Ok(tokens.split_off(1));
            }
            tokens.push(token);
        }
    }
}

const DAY: u64 = 24 * 60 * 60;

/// The date so many days after the first of 1970, as in `Feb  3 2001`.
fn date(mut days: u64) -> String {
    const MONTHS: &str = "JanFebMarAprMayJunJulAugSepOctNovDec";
    let (mut year, mut month) = (1970, 0);
    loop {
        let leap = year % 4 == 0 && (year % 100 != 0 || year % 400 == 0);
        let length = [31, 28 + u64::from(leap), 31, 30, 31, 30, 31, 31, 30, 31, 30, 31][month];
        if days < length {
            return format!("{} {:2} {year}", &MONTHS[3 * month..][..3], days + 1);
        }
        days -= length;
        (year, month) = if month == 11 { (year + 1, 0) } else { (year, month + 1) };
    }
}
