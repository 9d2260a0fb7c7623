//! The further arguments of `printf` and `scanf`, from the call itself or from a `va_list`.
//!
//!     printf("%d %f", 1, 2.0)        words: rsi rdx rcx r8 r9, doubles: xmm0 ..., then the stack

use super::*;
use crate::arith::Width;

pub struct Varargs {
    /// What came in integer registers, and in floating-point ones.
    registers: [std::vec::IntoIter<u128>; 2],
    stack: i64,
}

impl Varargs {
    /// Those that follow the `named` arguments of the running built-in function.
    pub fn after(m: &Machine, named: usize) -> Varargs {
        let sent =
            |Register(number)| (m.sent >> number & 1 == 1).then(|| m.places[number as usize]);
        let words = INTEGER_ARGUMENTS[named..].iter().copied().map_while(sent).collect();
        let doubles = (XMM0.0..XMM0.0 + 8).map(Register).map_while(sent).collect();
        Varargs { registers: [words, doubles].map(Vec::into_iter), stack: m.library.arguments }
    }

    /// Those of the `va_list` that is the argument with this index. See `gen_ir::varargs`.
    pub fn listed(m: &Machine, index: usize) -> Result<Varargs> {
        let member = |offset, width| {
            m.memory.load(m.word(index).wrapping_add(offset), width).map(|bits| bits as i64)
        };
        let (stack, area) = (member(8, Width::I64)?, member(16, Width::I64)?);
        let saved = |offsets: std::ops::Range<i64>, step| -> Result<Vec<u128>> {
            offsets
                .step_by(step)
                .map(|at| m.memory.load(area.wrapping_add(at), Width::I64))
                .collect()
        };
        let (words, doubles) =
            (saved(member(0, Width::I32)?..48, 8)?, saved(member(4, Width::I32)?..176, 16)?);
        Ok(Varargs { registers: [words, doubles].map(Vec::into_iter), stack })
    }

    /// The next argument of a type that is `I64`, `F64` or `F80` wide.
    pub fn next(&mut self, m: &Machine, width: Width) -> Result<u128> {
        if width != Width::F80
            && let Some(bits) = self.registers[usize::from(width.is_float())].next()
        {
            return Ok(bits);
        }
        let at = (self.stack as u64).next_multiple_of(width.bytes()) as i64;
        self.stack = at + width.bytes() as i64;
        m.memory
            .load(at, width)
            .or_else(|_| fault("an argument is missing, or is of the wrong kind"))
    }

    pub fn word(&mut self, m: &Machine) -> Result<i64> {
        self.next(m, Width::I64).map(|bits| bits as i64)
    }
}

/// Takes the bytes that pass the test off the front of a format.
pub fn take_while<'f>(format: &mut &'f [u8], test: impl Fn(u8) -> bool) -> &'f [u8] {
    let taken;
    (taken, *format) = format.split_at(format.iter().take_while(|&&byte| test(byte)).count());
    taken
}

pub fn take_number(format: &mut &[u8]) -> usize {
    let digits = take_while(format, |byte| byte.is_ascii_digit()).iter();
    digits.fold(0, |number, digit| (number * 10 + usize::from(digit - b'0')).min(i32::MAX as usize))
}

/// The end of a conversion, such as `ld`: how wide an integer would be, and the letter.
pub fn take_conversion(format: &mut &[u8]) -> Result<(Width, u8)> {
    let size = take_while(format, |byte| b"hlLjztq".contains(&byte));
    let Some(&letter) = format.split_off_first() else {
        return fault("the format ends after a '%'");
    };
    let width = match (size, b"aefgAEFG".contains(&letter)) {
        (b"L" | b"ll", true) => Width::F80,
        (b"l", true) => Width::F64,
        (_, true) => Width::F32,
        (b"", _) => Width::I32,
        (b"h", _) => Width::I16,
        (b"hh", _) => Width::I8,
        _ => Width::I64,
    };
    Ok((width, letter))
}

pub fn unknown<T>(letter: u8) -> Result<T> {
    fault(format!("the conversion '%{}' is not supported", letter.escape_ascii()))
}
