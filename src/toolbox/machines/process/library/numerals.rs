//! Reads a number off the front of a text, for `strtol`, `strtod` and `scanf`.
//!
//!     integer(b"-0x1fz", 0)        -31, and 5 bytes were used

use super::Family;
use super::errno::{EINVAL, ERANGE};
use crate::real::{Class, Real};
use crate::toolbox::machines::process::stop::Result;
use crate::toolbox::machines::process::{Process, X87};
use crate::{arith::Width, literal};

pub const FUNCTIONS: Family = &[
    ("atoi atol atoll", |m| strtol(m, 0, 10, true)),
    ("strtol strtoll strtoimax", |m| strtol(m, m.word(1), m.int(2), true)),
    ("strtoul strtoull strtoumax", |m| strtol(m, m.word(1), m.int(2), false)),
    ("__isoc23_strtol __isoc23_strtoll __isoc23_strtoimax", |m| c23_strtol(m, true)),
    ("__isoc23_strtoul __isoc23_strtoull __isoc23_strtoumax", |m| c23_strtol(m, false)),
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
        if self.skip("+") {
            return false;
        }
        self.skip("-")
    }

    fn digits(&mut self, radix: u32) -> String {
        let mut digits = String::new();
        while self.peek(0).is_digit(radix) {
            digits.push(self.peek(0));
            self.used += 1;
        }
        digits
    }

    /// Skips `0x` if a digit follows. In a real number, that digit may come after the point.
    fn skip_hex_prefix(&mut self, is_real: bool) -> bool {
        let before = self.used;
        if self.skip("0x") {
            let first_digit = if is_real && self.peek(0) == '.' { 1 } else { 0 };
            if self.peek(first_digit).is_ascii_hexdigit() {
                return true;
            }
        }
        self.used = before;
        false
    }

    /// An integer that may start with `0b`, if a binary digit follows.
    fn c23_integer(&mut self, radix: u32) -> Option<i128> {
        let before = self.used;
        let is_negative = self.sign();
        if self.skip("0b") && self.peek(0).is_digit(2) {
            let size = self.integer(2)?;
            return Some(if is_negative { -size } else { size });
        }
        self.used = before;
        self.integer(radix)
    }

    /// One that is too big for 64 bits stays too big, but no more.
    pub fn integer(&mut self, radix: u32) -> Option<i128> {
        let is_negative = self.sign();
        let radix = match radix {
            0 | 16 if self.skip_hex_prefix(false) => 16,
            0 if self.peek(0) == '0' => 8,
            0 => 10,
            _ => radix,
        };
        let digits = self.digits(radix);
        if digits.is_empty() {
            return None;
        }
        let size = i128::from_str_radix(&digits, radix).unwrap_or(i128::MAX);
        Some(if is_negative { -size } else { size })
    }

    pub fn real(&mut self) -> Option<Real> {
        let zero = Real { negative: self.sign(), ..Real::from_integer(0) };
        if self.skip("infinity") || self.skip("inf") {
            return Some(Real { class: Class::Infinite, ..zero });
        }
        if self.skip("nan") {
            self.skip_payload();
            return Some(Real { class: Class::NotANumber, ..zero });
        }
        let is_hex = self.skip_hex_prefix(true);
        let prefix = if is_hex { "0x" } else { "" };
        let radix = if is_hex { 16 } else { 10 };
        let mark = if is_hex { "p" } else { "e" };
        let whole = self.digits(radix);
        let fraction = if self.skip(".") { self.digits(radix) } else { String::new() };
        let exponent = self.exponent(mark);
        let (real, _) = literal::real(&format!("{prefix}{whole}.{fraction}{mark}{exponent}"))?;
        Some(Real { negative: zero.negative, ..real })
    }

    /// Skips the `(7)` of `nan(7)`.
    fn skip_payload(&mut self) {
        let before = self.used;
        if self.skip("(") {
            while self.peek(0).is_ascii_alphanumeric() || self.peek(0) == '_' {
                self.used += 1;
            }
            if !self.skip(")") {
                self.used = before;
            }
        }
    }

    /// A `mark` that no digits follow is not part of the number.
    fn exponent(&mut self, mark: &str) -> i128 {
        let before = self.used;
        if self.skip(mark)
            && let Some(exponent) = self.integer(10)
        {
            return exponent;
        }
        self.used = before;
        0
    }
}

/// What an integer becomes in 64 bits, and whether it fits there.
pub fn clamp(value: i128, is_signed: bool) -> (i64, bool) {
    if is_signed {
        let nearest = value.clamp(i64::MIN.into(), i64::MAX.into());
        (nearest as i64, nearest == value)
    } else if value.abs() > u64::MAX.into() {
        (u64::MAX as i64, false)
    } else {
        (value as i64, true)
    }
}

pub fn is_space(byte: u8) -> bool {
    matches!(byte, b' ' | b'\t'..=b'\r')
}

/// Reads the first argument with `read`, and stores at `end` how far that got.
fn parse<T>(
    m: &mut Process,
    end: i64,
    read: impl FnOnce(&mut Text<&dyn Fn(usize) -> u8>) -> Option<T>,
) -> Result<Option<T>> {
    let start = m.word(0);
    let spaces = m.memory.until(start, usize::MAX, |byte| !is_space(byte))?.len();
    let bytes = m.memory.rest(start).unwrap_or_default();
    let byte: &dyn Fn(usize) -> u8 = &|at| bytes.get(at).copied().unwrap_or(0);
    let mut text = Text { byte, used: spaces };
    let value = read(&mut text);
    let stop = if value.is_some() { start + text.used as i64 } else { start };
    // This faults if the number ran to the end of its object, with no zero to stop it.
    m.memory.read(start, (stop - start) as usize + 1)?;
    if end != 0 {
        m.memory.store_word(end, stop)?;
    }
    Ok(value)
}

fn strtol(m: &mut Process, end: i64, radix: i32, is_signed: bool) -> Result<i64> {
    if !matches!(radix, 0 | 2..=36) {
        return m.fail(EINVAL, 0);
    }
    let exact = parse(m, end, |text| text.integer(radix as u32))?;
    fit(m, exact.unwrap_or(0), is_signed)
}

fn c23_strtol(m: &mut Process, is_signed: bool) -> Result<i64> {
    let radix = m.int(2);
    if !matches!(radix, 0 | 2) {
        return strtol(m, m.word(1), radix, is_signed);
    }
    let exact = parse(m, m.word(1), |text| text.c23_integer(radix as u32))?;
    fit(m, exact.unwrap_or(0), is_signed)
}

/// The nearest integer of 64 bits. `errno` says if that is another.
fn fit(m: &mut Process, exact: i128, is_signed: bool) -> Result<i64> {
    let (value, fits) = clamp(exact, is_signed);
    if fits { Ok(value) } else { m.fail(ERANGE, value) }
}

/// The digits without the zeros at their end.
fn significant(real: Real) -> u128 {
    real.digits.unbounded_shr(real.digits.trailing_zeros())
}

fn strtod(m: &mut Process, end: i64, width: Width) -> Result<i64> {
    let exact = parse(m, end, |text| text.real())?.unwrap_or(Real::from_integer(0));
    let bits = exact.pack(width);
    m.places[X87] = bits.into();
    let rounded = Real::unpack(bits, width);
    let overflowed = rounded.class != exact.class;
    // A number that is too small to have all its digits has underflowed, if it lost any.
    let is_tiny = rounded.digits < Real::unpack(Real::from_integer(1).pack(width), width).digits;
    let underflowed = is_tiny && significant(rounded) != significant(exact);
    if overflowed || underflowed { m.fail(ERANGE, bits as i64) } else { Ok(bits as i64) }
}
