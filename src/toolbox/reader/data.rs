//! Reads what globals hold when the program starts. What is not listed is zero.
//!
//!     int n = 5, *p = &n;         data @n size 4 align 4, 0: "\x05"
//!                                 data @p size 8 align 8, 0: @n

use super::memory::{MOST_BYTES, extent};
use super::symbols::Symbols;
use super::words::Words;
use crate::globals::Data;
use crate::source::{Result, fail};

const POINTER_BYTES: usize = 8;
const MOST_ALIGN: i128 = 1 << 28;

/// data = "data" "@" symbol extent ("," number ":" (string | "@" symbol))*
pub fn read<'a>(mut words: Words<'a>, symbols: &mut Symbols<'a>) -> Result<()> {
    words.take();
    let (pos, name) = words.symbol()?;
    let (size, align) = extent(&mut words, MOST_ALIGN)?;
    let mut data = Data::default();
    while words.eat(",") {
        let pos = words.pos();
        let at = words.number(0..=MOST_BYTES)? as usize;
        words.expect(":")?;
        let mut piece = Vec::new();
        let mut end = at + POINTER_BYTES;
        if words.peek(0) == "@" {
            let overlapping = at.saturating_sub(POINTER_BYTES - 1)..end;
            let is_clear = data.pointers.range(overlapping).next().is_none();
            data.pointers.insert(at, symbols.read(&mut words)?);
            if !is_clear {
                return fail(pos, "this address overlaps another");
            }
        } else {
            piece = string(&mut words)?;
            end = at + piece.len();
        }
        if end as u64 > size {
            return fail(pos, format!("this does not fit in {size} bytes"));
        }
        data.bytes.resize(data.bytes.len().max(end), 0);
        data.bytes[at..][..piece.len()].copy_from_slice(&piece);
    }
    if !words.peek(0).is_empty() {
        return words.expected("','");
    }
    let ty = symbols.bytes(size, align);
    let id = symbols.define(name, pos, ty)?;
    let global = &mut symbols.ast.globals[id.index()];
    global.data = data;
    global.is_static = true;
    global.is_address_taken = true;
    Ok(())
}

fn string(words: &mut Words) -> Result<Vec<u8>> {
    let Some(text) = words.peek(0).strip_prefix('"') else {
        return words.expected("a string or an address");
    };
    let mut rest = text.as_bytes();
    let mut bytes = Vec::new();
    let digit = |byte: &u8| char::from(*byte).to_digit(16);
    loop {
        let (byte, length) = match rest {
            [b'"'] => break,
            [] => return fail(words.pos(), "this string does not end"),
            [b'\\', b'n', ..] => (b'\n', 2),
            [b'\\', b'r', ..] => (b'\r', 2),
            [b'\\', b't', ..] => (b'\t', 2),
            [b'\\', byte @ (b'\\' | b'"' | b'\''), ..] => (*byte, 2),
            [b'\\', b'x', high, low, ..] if let Some((high, low)) = digit(high).zip(digit(low)) => {
                ((16 * high + low) as u8, 4)
            }
            [b'\\', ..] => return fail(words.pos(), "this string has an unknown escape"),
            [byte, ..] => (*byte, 1),
        };
        bytes.push(byte);
        rest = &rest[length..];
    }
    words.take();
    Ok(bytes)
}
