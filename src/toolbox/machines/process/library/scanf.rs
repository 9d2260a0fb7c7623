//! `scanf` and its family. A string is scanned as a stream that has no file behind it.
//!
//!     sscanf("12 ab", "%d %s", &n, s)        2

use super::numerals::{Text, clamp, is_space};
use super::varargs::{Varargs, is_number, is_stray, stray_percent};
use super::varargs::{take_conversion, take_mark, take_number};
use super::{Family, stdio::EOF, stream::Stream};
use crate::arith::Width;
use crate::toolbox::machines::process::Process;
use crate::toolbox::machines::process::origin::Cause;
use crate::toolbox::machines::process::stop::{Finding, Result, fault};

const LETTERS: &[u8] = b"%ndiuoxXcs[paefgAEFG";

pub const ADDRESS_HELP: &str = "scanf needs the address of each variable, as in scanf(\"%d\", &n)";

pub const FUNCTIONS: Family = &[
    ("scanf", |m| from_file(m, m.stdin(), 0, Varargs::after(m, 1))),
    ("vscanf", |m| from_file(m, m.stdin(), 0, Varargs::listed(m, 1)?)),
    ("fscanf", |m| from_file(m, m.word(0), 1, Varargs::after(m, 2))),
    ("vfscanf", |m| from_file(m, m.word(0), 1, Varargs::listed(m, 2)?)),
    ("sscanf", |m| from_string(m, Varargs::after(m, 2))),
    ("vsscanf", |m| from_string(m, Varargs::listed(m, 2)?)),
];

/// `format` is the index of that argument.
fn from_file(m: &mut Process, file: i64, format: usize, rest: Varargs) -> Result<i64> {
    let format = m.string(format)?.to_vec();
    let scan = Scanner::scan(m.reader(file)?, &format)?;
    store(m, scan, assignments(&format), rest)
}

fn from_string(m: &mut Process, rest: Varargs) -> Result<i64> {
    let mut input = Stream::default();
    input.unread.extend(m.string(0)?);
    let scan = Scanner::scan(&mut input, m.string(1)?)?;
    store(m, scan, assignments(m.string(1)?), rest)
}

/// How many arguments a format has.
fn assignments(mut format: &[u8]) -> usize {
    let mut count = 0;
    while let Some(at) = format.iter().position(|&byte| byte == b'%') {
        count += usize::from(!matches!(format.get(at + 1), Some(b'%' | b'*')));
        format = format.get(at + 2..).unwrap_or_default();
    }
    count
}

/// Returns the result of the call.
fn store(m: &mut Process, scan: Scan, wanted: usize, mut rest: Varargs) -> Result<i64> {
    if scan.met_stray_percent {
        m.warn(stray_percent());
    }
    for item in &scan.items {
        let address = rest.word(m).map_err(|stop| stop.help(ADDRESS_HELP))?;
        if is_number(m, address) {
            let message =
                format!("it is given the number {} where it needs an address", address as i32);
            return fault(Finding::from(message).help(ADDRESS_HELP));
        }
        match item {
            Item::Bytes(bytes) => m.memory.put(address, bytes)?,
            Item::String(text) => m.put_text(address, text)?,
        }
    }
    for _ in scan.items.len()..wanted {
        let Ok(address) = rest.word(m) else { break };
        m.memory.note_cause(address, 1, Cause::NotScanned);
    }
    Ok(scan.assigned)
}

/// What goes where an argument points.
enum Item {
    Bytes(Vec<u8>),
    String(Vec<u8>),
}

#[derive(Default)]
struct Scan {
    items: Vec<Item>,
    /// How many of those count towards the result.
    assigned: i64,
    met_stray_percent: bool,
}

struct Scanner<'s> {
    input: &'s mut Stream,
    used: usize,
    found: Scan,
    /// How many bytes had been used when the latest item began, after any blanks.
    item_start: usize,
}

impl Scanner<'_> {
    fn scan(input: &mut Stream, mut format: &[u8]) -> Result<Scan> {
        let mut scanner = Scanner { input, used: 0, found: Scan::default(), item_start: 0 };
        while let Some(&next) = format.split_off_first() {
            scanner.item_start = scanner.used;
            let matched = match next {
                b'%' => scanner.conversion(&mut format)?,
                _ if is_space(next) => {
                    scanner.take(usize::MAX, is_space);
                    true
                }
                _ => scanner.expect(next),
            };
            if !matched {
                // An item that has begun and then breaks off is a failed match, and not the end.
                let has_begun = scanner.used > scanner.item_start;
                let is_first = scanner.found.assigned == 0 && !scanner.found.met_stray_percent;
                if is_first && !has_begun && scanner.input.peek(0).is_none() {
                    scanner.found.assigned = EOF;
                }
                break;
            }
        }
        Ok(scanner.found)
    }

    fn take(&mut self, limit: usize, test: impl Fn(u8) -> bool) -> Vec<u8> {
        let mut taken = Vec::new();
        while taken.len() < limit {
            let Some(byte) = self.input.take_if(&test) else { break };
            taken.push(byte);
        }
        self.used += taken.len();
        taken
    }

    fn expect(&mut self, wanted: u8) -> bool {
        !self.take(1, |byte| byte == wanted).is_empty()
    }

    /// Whether the input had what the conversion asks for.
    fn conversion(&mut self, format: &mut &[u8]) -> Result<bool> {
        let is_kept = !take_mark(format, b'*');
        let field = take_number(format);
        let (width, letter) = take_conversion(format);
        if is_stray(letter, LETTERS)? {
            self.found.met_stray_percent = true;
            return Ok(false);
        }
        let limit = match field {
            0 if letter == b'c' => 1,
            0 => usize::MAX,
            _ => field,
        };
        if !matches!(letter, b'c' | b'[' | b'n') {
            self.take(usize::MAX, is_space);
        }
        self.item_start = self.used;
        let item = match letter {
            b'%' => return Ok(self.expect(b'%')),
            b'n' => Some(sized(self.used as u128, width)),
            b'c' | b's' | b'[' if width == Width::I64 => {
                return fault("wide characters are not supported");
            }
            b'c' => self.characters(limit, |_| true).map(Item::Bytes),
            b's' => self.string(limit, |byte| !is_space(byte)),
            b'[' => {
                let set = take_set(format);
                self.string(limit, |byte| set[usize::from(byte)])
            }
            b'p' => self.number(limit, letter, width).map(|bits| sized(bits, Width::I64)),
            _ => self.number(limit, letter, width).map(|bits| sized(bits, width)),
        };
        let Some(item) = item else { return Ok(false) };
        if is_kept {
            self.found.items.push(item);
            if letter != b'n' {
                self.found.assigned += 1;
            }
        }
        Ok(true)
    }

    /// At least one byte that passes the test.
    fn characters(&mut self, limit: usize, test: impl Fn(u8) -> bool) -> Option<Vec<u8>> {
        let bytes = self.take(limit, test);
        if bytes.is_empty() { None } else { Some(bytes) }
    }

    fn string(&mut self, limit: usize, test: impl Fn(u8) -> bool) -> Option<Item> {
        self.characters(limit, test).map(Item::String)
    }

    fn number(&mut self, limit: usize, letter: u8, width: Width) -> Option<u128> {
        let byte = |at| if at < limit { self.input.peek(at).unwrap_or(0) } else { 0 };
        let mut text = Text { byte, used: 0 };
        let is_signed = matches!(letter, b'd' | b'i');
        let mut integer = |radix| {
            let (value, _fits) = clamp(text.integer(radix)?, is_signed);
            Some(value as u128)
        };
        let bits = match letter {
            b'd' | b'u' => integer(10),
            b'i' => integer(0),
            b'o' => integer(8),
            b'x' | b'X' | b'p' => integer(16),
            _ => text.real().map(|real| real.pack(width)),
        };
        // So far the bytes have only been looked at.
        let used = text.used;
        self.take(used, |_| true);
        bits
    }
}

/// The bytes of a value of this width, as they lie in memory.
fn sized(bits: u128, width: Width) -> Item {
    Item::Bytes(bits.to_le_bytes()[..width.bytes() as usize].to_vec())
}

/// For each byte, whether it is in a set such as `^a-z]`.
fn take_set(format: &mut &[u8]) -> [bool; 256] {
    let is_negated = format.starts_with(b"^");
    if is_negated {
        *format = &format[1..];
    }
    let mut set = [is_negated; 256];
    let mut is_first = true;
    while let Some(&low) = format.split_off_first() {
        // A `]` that comes first stands for itself.
        if low == b']' && !is_first {
            break;
        }
        let mut high = low;
        if let [b'-', last, rest @ ..] = *format
            && *last != b']'
            && *last >= low
        {
            high = *last;
            *format = rest;
        }
        set[low.into()..=high.into()].fill(!is_negated);
        is_first = false;
    }
    set
}
