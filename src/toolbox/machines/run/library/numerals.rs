//! Reads a number off the front of a text, for `strtol`, `strtod` and `scanf`.
//!
//!     integer(b"-0x1fz", 0)        -31, and 5 bytes were used

use super::errno::{EINVAL, ERANGE};
use super::*;
use crate::{arith::Width, literal, real::*};

pub const FUNCTIONS: Family = &[
    ("atoi atol atoll", |m| strtol(m, 0, 10, true)),
    ("strtol strtoll strtoimax __isoc23_strtol __isoc23_strtoll", |m| {
        strtol(m, m.word(1), m.int(2), true)
    }),
    ("strtoul strtoull strtoumax __isoc23_strtoul __isoc23_strtoull", |m| {
        strtol(m, m.word(1), m.int(2), false)
    }),
    ("atof", |m| strtod(m, 0, Width::F64)),
    ("strtof", |m| strtod(m, m.word(1), Width::F32)),
    ("strtod", |m| strtod(m, m.word(1), Width::F64)),
    ("strtold", |m| strtod(m, m.word(1), Width::F80)),
];

/// A text that is read only as far as is needed, since it may be a terminal.
pub struct Text<F> {
    /// The byte at an index, or zero past the end.
    pub byte: F,
    pub used: usize,
}

impl<F: FnMut(usize) -> u8> Text<F> {
    /// The byte this far ahead, in lower case.
    fn peek(&mut self, ahead: usize) -> char {
        (self.byte)(self.used + ahead).to_ascii_lowercase().into()
    }

    fn skip(&mut self, word: &str) -> bool {
        if !word.chars().enumerate().all(|(ahead, letter)| self.peek(ahead) == letter) {
            return false;
        }
        self.used += word.len();
        true
    }

    /// Whether it is a minus.
    fn sign(&mut self) -> bool {
        !self.skip("+") && self.skip("-")
    }

    fn digits(&mut self, radix: u32) -> String {
        let digits: String =
            (0..).map(|ahead| self.peek(ahead)).take_while(|c| c.is_digit(radix)).collect();
        self.used += digits.len();
        digits
    }

    /// One that is too big for 64 bits stays too big, but no more.
    pub fn integer(&mut self, radix: u32) -> Option<i128> {
        let is_negative = self.sign();
        let is_marked =
            self.peek(0) == '0' && self.peek(1) == 'x' && self.peek(2).is_ascii_hexdigit();
        let radix = match radix {
            0 | 16 if is_marked && self.skip("0x") => 16,
            0 if self.peek(0) == '0' => 8,
            0 => 10,
            _ => radix,
        };
        let digits = Some(self.digits(radix)).filter(|digits| !digits.is_empty())?;
        let size = i128::from_str_radix(&digits, radix).unwrap_or(i128::MAX);
        Some(if is_negative { -size } else { size })
    }

    pub fn real(&mut self) -> Option<Real> {
        let zero = Real { negative: self.sign(), ..Real::from_integer(0) };
        if self.skip("infinity") || self.skip("inf") {
            return Some(Real { class: Class::Infinite, ..zero });
        }
        if self.skip("nan") {
            return Some(Real { class: Class::NotANumber, ..zero });
        }
        let is_hex = self.peek(0) == '0' && self.peek(1) == 'x' && {
            let first = if self.peek(2) == '.' { 3 } else { 2 };
            self.peek(first).is_ascii_hexdigit() && self.skip("0x")
        };
        let (prefix, radix, mark) = if is_hex { ("0x", 16, "p") } else { ("", 10, "e") };
        let whole = self.digits(radix);
        let fraction = if self.skip(".") { self.digits(radix) } else { String::new() };
        let before = self.used;
        let exponent = self.skip(mark).then(|| self.integer(10)).flatten().unwrap_or_else(|| {
            self.used = before;
            0
        });
        let (real, _) = literal::real(&format!("{prefix}{whole}.{fraction}{mark}{exponent}"))?;
        Some(Real { negative: zero.negative, ..real })
    }
}

/// What an integer becomes in 64 bits, and whether it fits there.
pub fn clamp(value: i128, is_signed: bool) -> (i64, bool) {
    match is_signed {
        true => {
            (value.clamp(i64::MIN.into(), i64::MAX.into()) as i64, i64::try_from(value).is_ok())
        }
        false if value.abs() > u64::MAX.into() => (-1, false),
        false => (value as i64, true),
    }
}

pub fn is_space(byte: u8) -> bool {
    matches!(byte, b' ' | b'\t'..=b'\r')
}

/// Reads the first argument with `read`, and stores at `end` how far that got.
fn parse<T>(
    m: &mut Machine,
    end: i64,
    read: impl FnOnce(&mut Text<&dyn Fn(usize) -> u8>) -> Option<T>,
) -> Result<Option<T>> {
    let used = m.memory.until(m.word(0), usize::MAX, |byte| !is_space(byte))?.len();
    let bytes = m.memory.rest(m.word(0)).unwrap_or_default();
    let mut text: Text<&dyn Fn(usize) -> u8> =
        Text { byte: &|at| bytes.get(at).copied().unwrap_or(0), used };
    let value = read(&mut text);
    let stop = m.word(0) + value.as_ref().map_or(0, |_| text.used as i64);
    m.memory.read(stop, 1)?;
    if end != 0 {
        m.memory.store(end, Width::I64, stop as u128)?;
    }
    Ok(value)
}

fn strtol(m: &mut Machine, end: i64, radix: i32, is_signed: bool) -> Result<i64> {
    if !matches!(radix, 0 | 2..=36) {
        return m.fail(EINVAL, 0);
    }
    let (value, fits) =
        clamp(parse(m, end, |text| text.integer(radix as u32))?.unwrap_or(0), is_signed);
    if fits { Ok(value) } else { m.fail(ERANGE, value) }
}

fn strtod(m: &mut Machine, end: i64, width: Width) -> Result<i64> {
    let exact = parse(m, end, |text| text.real())?.unwrap_or(Real::from_integer(0));
    let bits = exact.pack(width);
    m.places[X87] = bits;
    let rounded = Real::unpack(bits, width);
    let is_lost = rounded.class != exact.class || rounded.digits == 0 && exact.digits != 0;
    if is_lost { m.fail(ERANGE, bits as i64) } else { Ok(bits as i64) }
}
