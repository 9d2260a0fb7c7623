//! `scanf` and its family. A string is scanned as a stream that has no file behind it.
//!
//!     sscanf("12 ab", "%d %s", &n, s)        2

use super::{numerals::*, stdio::EOF, stream::Stream, varargs::*, *};
use crate::arith::Width;

pub const FUNCTIONS: Family = &[
    ("scanf __isoc99_scanf __isoc23_scanf", |m| from_file(m, m.stdin(), 0, Varargs::after(m, 1))),
    ("vscanf __isoc99_vscanf", |m| from_file(m, m.stdin(), 0, Varargs::listed(m, 1)?)),
    ("fscanf __isoc99_fscanf __isoc23_fscanf", |m| {
        from_file(m, m.word(0), 1, Varargs::after(m, 2))
    }),
    ("vfscanf __isoc99_vfscanf", |m| from_file(m, m.word(0), 1, Varargs::listed(m, 2)?)),
    ("sscanf __isoc99_sscanf __isoc23_sscanf", |m| from_string(m, Varargs::after(m, 2))),
    ("vsscanf __isoc99_vsscanf", |m| from_string(m, Varargs::listed(m, 2)?)),
];

/// `format` is the index of that argument.
fn from_file(m: &mut Machine, file: i64, format: usize, rest: Varargs) -> Result<i64> {
    let format = m.string(format)?.to_vec();
    let (items, result) = Scanner::scan(m.reader(file)?, &format)?;
    store(m, &items, rest).map(|()| result)
}

fn from_string(m: &mut Machine, rest: Varargs) -> Result<i64> {
    let mut input = Stream::default();
    input.unread.extend(m.string(0)?);
    let (items, result) = Scanner::scan(&mut input, m.string(1)?)?;
    store(m, &items, rest).map(|()| result)
}

fn store(m: &mut Machine, items: &[Vec<u8>], mut rest: Varargs) -> Result<()> {
    items.iter().try_for_each(|item| m.memory.put(rest.word(m)?, item))
}

struct Scanner<'s> {
    input: &'s mut Stream,
    used: usize,
    /// The bytes that go where each argument points.
    items: Vec<Vec<u8>>,
    /// How many of those count towards the result.
    assigned: i64,
}

impl Scanner<'_> {
    /// Returns the items, and the result of the call.
    fn scan(input: &mut Stream, mut format: &[u8]) -> Result<(Vec<Vec<u8>>, i64)> {
        let mut scanner = Scanner { input, used: 0, items: Vec::new(), assigned: 0 };
        while let Some(&next) = format.split_off_first() {
            let matched = match next {
                b'%' => scanner.conversion(&mut format)?,
                _ if is_space(next) => {
                    scanner.take(usize::MAX, is_space);
                    true
                }
                _ => scanner.expect(next),
            };
            if !matched {
                if scanner.assigned == 0 && scanner.input.peek(0).is_none() {
                    scanner.assigned = EOF;
                }
                break;
            }
        }
        Ok((scanner.items, scanner.assigned))
    }

    fn take(&mut self, limit: usize, test: impl Fn(u8) -> bool) -> Vec<u8> {
        let taken: Vec<u8> = std::iter::from_fn(|| self.input.take_if(&test)).take(limit).collect();
        self.used += taken.len();
        taken
    }

    fn expect(&mut self, wanted: u8) -> bool {
        !self.take(1, |byte| byte == wanted).is_empty()
    }

    /// Whether the input had what the conversion asks for.
    fn conversion(&mut self, format: &mut &[u8]) -> Result<bool> {
        let is_kept = take_while(format, |byte| byte == b'*').is_empty();
        let field = Some(take_number(format)).filter(|&field| field > 0);
        let ((width, letter), limit) = (take_conversion(format)?, field.unwrap_or(usize::MAX));
        if !b"c[n".contains(&letter) {
            self.take(usize::MAX, is_space);
        }
        let some = |bytes: Vec<u8>| (!bytes.is_empty()).then_some(bytes);
        let string = |bytes| some(bytes).map(|bytes| [bytes, vec![0]].concat());
        let sized =
            |bits: u128, width: Width| bits.to_le_bytes()[..width.bytes() as usize].to_vec();
        let item = match letter {
            b'%' => return Ok(self.expect(b'%')),
            b'n' => Some(sized(self.used as u128, width)),
            b'c' | b's' | b'[' if width == Width::I64 => {
                return fault("wide characters are not supported");
            }
            b'c' => some(self.take(field.unwrap_or(1), |_| true)),
            b's' => string(self.take(limit, |byte| !is_space(byte))),
            b'[' => string(self.take(limit, take_set(format))),
            b'p' => self.number(limit, letter, width).map(|bits| sized(bits, Width::I64)),
            _ if width.is_float() || b"diuoxX".contains(&letter) => {
                self.number(limit, letter, width).map(|bits| sized(bits, width))
            }
            _ => return unknown(letter),
        };
        let Some(item) = item else { return Ok(false) };
        if is_kept {
            self.items.push(item);
            self.assigned += i64::from(letter != b'n');
        }
        Ok(true)
    }

    fn number(&mut self, limit: usize, letter: u8, width: Width) -> Option<u128> {
        let byte = |at| if at < limit { self.input.peek(at).unwrap_or(0) } else { 0 };
        let mut text = Text { byte, used: 0 };
        let mut integer =
            |radix| Some(clamp(text.integer(radix)?, b"di".contains(&letter)).0 as u128);
        let bits = match letter {
            b'd' | b'u' => integer(10),
            b'i' => integer(0),
            b'o' => integer(8),
            b'x' | b'X' | b'p' => integer(16),
            _ => text.real().map(|real| real.pack(width)),
        };
        let used = text.used;
        self.take(used, |_| true);
        bits
    }
}

/// The test that a set such as `^a-z]` stands for.
fn take_set(format: &mut &[u8]) -> impl Fn(u8) -> bool + use<> {
    let is_negated = format.starts_with(b"^") && format.split_off_first().is_some();
    let (mut members, mut is_first) = ([false; 256], true);
    while let Some(&low) = format.split_off_first().filter(|&&byte| is_first || byte != b']') {
        let mut high = low;
        if let [b'-', last, rest @ ..] = *format
            && *last != b']'
            && *last >= low
        {
            (high, *format) = (*last, rest);
        }
        members[low.into()..=high.into()].fill(true);
        is_first = false;
    }
    move |byte| members[usize::from(byte)] != is_negated
}
