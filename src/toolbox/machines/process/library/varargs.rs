//! The further arguments of `printf` and `scanf`, from the call itself or from a `va_list`.
//!
//!     printf("%d %f", 1, 2.0)        words: rsi rdx rcx r8 r9, doubles: xmm0 ..., then the stack

use crate::abi::{INTEGER_ARGUMENTS, Register, XMM0};
use crate::arith::Width;
use crate::toolbox::machines::process::Process;
use crate::toolbox::machines::process::stop::{Finding, Result, fault};
use crate::toolbox::machines::process::value::Value;
use std::collections::VecDeque;
use std::ops::Range;

const FLOAT_ARGUMENTS: u8 = 8;

/// The letter of a conversion that the format's end cuts short.
pub const END: u8 = 0;
pub const PERCENT_HELP: &str = "write '%%' for a percent sign";

// The members of a `va_list`, by their names in the ABI.
const GP_OFFSET: i64 = 0;
const FP_OFFSET: i64 = 4;
const OVERFLOW_ARG_AREA: i64 = 8;
const REG_SAVE_AREA: i64 = 16;

// The save area holds six integer registers of 8 bytes, and then eight of 16 bytes.
const WORDS_END: i64 = 6 * 8;
const DOUBLES_END: i64 = WORDS_END + 8 * 16;

pub struct Varargs {
    /// What came in integer registers.
    words: VecDeque<Value>,
    /// What came in floating-point registers.
    doubles: VecDeque<Value>,
    /// The address of the rest.
    stack: i64,
    /// Whether the registers of each kind were all taken. Only then can more be on the stack.
    are_words_full: bool,
    are_doubles_full: bool,
    /// How many have been asked for.
    pub taken: usize,
}

impl Varargs {
    /// Those that follow the `named` arguments of the running built-in function.
    pub fn after(m: &Process, named: usize) -> Varargs {
        let words = sent(m, INTEGER_ARGUMENTS[named..].iter().copied());
        let doubles = sent(m, (XMM0.0..XMM0.0 + FLOAT_ARGUMENTS).map(Register));
        let are_words_full = named + words.len() == INTEGER_ARGUMENTS.len();
        let are_doubles_full = doubles.len() == FLOAT_ARGUMENTS.into();
        Varargs {
            words,
            doubles,
            stack: m.library.arguments,
            are_words_full,
            are_doubles_full,
            taken: 0,
        }
    }

    /// Those of the `va_list` that is the argument with this index.
    pub fn listed(m: &Process, index: usize) -> Result<Varargs> {
        let member = |offset, width| m.memory.load(m.word(index).wrapping_add(offset), width);
        let stack = member(OVERFLOW_ARG_AREA, Width::I64)? as i64;
        let area = member(REG_SAVE_AREA, Width::I64)? as i64;
        let first_word = member(GP_OFFSET, Width::I32)? as i64;
        let words = saved(m, area, first_word..WORDS_END, 8)?;
        let first_double = member(FP_OFFSET, Width::I32)? as i64;
        let doubles = saved(m, area, first_double..DOUBLES_END, 16)?;
        Ok(Varargs {
            words,
            doubles,
            stack,
            are_words_full: true,
            are_doubles_full: true,
            taken: 0,
        })
    }

    /// The next argument of a type that is at least as wide as an `int`.
    pub fn next(&mut self, m: &Process, width: Width) -> Result<u128> {
        self.taken += 1;
        let (in_register, may_be_stacked) = match width {
            Width::F80 => (None, true),
            _ if width.is_float() => (self.doubles.pop_front(), self.are_doubles_full),
            _ => (self.words.pop_front(), self.are_words_full),
        };
        if let Some(value) = in_register {
            return value.within(width).require("an argument");
        }
        let room = width.bytes().max(8) as i64;
        let at = self.stack.wrapping_add(room - 1) & -room;
        self.stack = at.wrapping_add(room);
        match m.memory.fetch(at, width) {
            Ok(value) if may_be_stacked => value.require("an argument"),
            _ => fault("an argument is missing, or is of the wrong kind"),
        }
    }

    pub fn word(&mut self, m: &Process) -> Result<i64> {
        Ok(self.next(m, Width::I64)? as i64)
    }
}

/// Whether what should be a pointer is only an `int`.
pub fn is_number(m: &Process, word: i64) -> bool {
    (i32::MIN.into()..=u32::MAX.into()).contains(&word) && m.memory.object_near(word).is_none()
}

/// What these registers hold, up to the first that the caller did not fill.
fn sent(m: &Process, registers: impl Iterator<Item = Register>) -> VecDeque<Value> {
    let filled = registers.take_while(|register| m.sent & (1 << register.0) != 0);
    filled.map(|register| m.places[register.0 as usize]).collect()
}

/// What the save area holds at these offsets, in registers of `size` bytes.
fn saved(m: &Process, area: i64, offsets: Range<i64>, size: usize) -> Result<VecDeque<Value>> {
    let load = |offset| m.memory.fetch(area.wrapping_add(offset), Width::I64);
    offsets.step_by(size).map(load).collect()
}

/// Takes the bytes that pass the test off the front of a format.
pub fn take_while<'f>(format: &mut &'f [u8], test: impl Fn(u8) -> bool) -> &'f [u8] {
    let count = format.iter().take_while(|&&byte| test(byte)).count();
    let (taken, rest) = format.split_at(count);
    *format = rest;
    taken
}

/// Takes `mark` off the front of a format, and says whether it was there.
pub fn take_mark(format: &mut &[u8], mark: u8) -> bool {
    !take_while(format, |byte| byte == mark).is_empty()
}

pub fn take_number(format: &mut &[u8]) -> usize {
    let mut number = 0;
    for digit in take_while(format, |byte| byte.is_ascii_digit()) {
        number = number * 10 + usize::from(digit - b'0');
        number = number.min(i32::MAX as usize);
    }
    number
}

/// The end of a conversion, such as `ld`: how wide its value would be, and the letter. That is
/// `END` if the format breaks off.
pub fn take_conversion(format: &mut &[u8]) -> (Width, u8) {
    let length = match format {
        [b'h', b'h', ..] | [b'l', b'l', ..] => 2,
        [first, ..] if b"hlLjztq".contains(first) => 1,
        _ => 0,
    };
    let size = format.split_off(..length).unwrap_or_default();
    let letter = format.split_off_first().copied().unwrap_or(END);
    let is_real = b"aefgAEFG".contains(&letter);
    let width = match size {
        b"L" | b"ll" if is_real => Width::F80,
        b"l" if is_real => Width::F64,
        _ if is_real => Width::F32,
        b"" => Width::I32,
        b"h" => Width::I16,
        b"hh" => Width::I8,
        _ => Width::I64,
    };
    (width, letter)
}

/// Whether glibc knows no conversion with this letter, among the `standard` ones or its own.
pub fn is_stray(letter: u8, standard: &[u8]) -> Result<bool> {
    if b"$mCSIZ".contains(&letter) {
        return unknown(letter);
    }
    Ok(!standard.contains(&letter))
}

pub fn stray_percent() -> Finding {
    Finding::from("stray '%': no conversion follows it in the format").help(PERCENT_HELP)
}

pub fn unknown<T>(letter: u8) -> Result<T> {
    fault(format!("the conversion '%{}' is not supported", letter.escape_ascii()))
}
