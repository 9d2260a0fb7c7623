//! `ctype.h`, in the "C" locale. Its macros do not call these functions but index a table:
//!
//!     isdigit(c)        (*__ctype_b_loc())[c] & 0x0800

use super::{Family, numerals::is_space};
use crate::toolbox::machines::process::{Process, object::Kind, stop::Result};
use std::ops::Range;

// The bit of each class, as in glibc's header.
const UPPER: u16 = 0x0100;
const LOWER: u16 = 0x0200;
const ALPHA: u16 = 0x0400;
const DIGIT: u16 = 0x0800;
const XDIGIT: u16 = 0x1000;
const SPACE: u16 = 0x2000;
const PRINT: u16 = 0x4000;
const GRAPH: u16 = 0x8000;
const BLANK: u16 = 0x0001;
const CNTRL: u16 = 0x0002;
const PUNCT: u16 = 0x0004;
const ALNUM: u16 = 0x0008;

/// A table may be indexed by a `char` or by an `unsigned char`.
const INDICES: Range<i32> = -128..256;

pub const FUNCTIONS: Family = &[
    ("isupper", |m| is(m, UPPER)),
    ("islower", |m| is(m, LOWER)),
    ("isalpha", |m| is(m, ALPHA)),
    ("isdigit", |m| is(m, DIGIT)),
    ("isxdigit", |m| is(m, XDIGIT)),
    ("isspace", |m| is(m, SPACE)),
    ("isprint", |m| is(m, PRINT)),
    ("isgraph", |m| is(m, GRAPH)),
    ("isblank", |m| is(m, BLANK)),
    ("iscntrl", |m| is(m, CNTRL)),
    ("ispunct", |m| is(m, PUNCT)),
    ("isalnum", |m| is(m, ALNUM)),
    ("tolower", |m| Ok(lower(m.int(0)).into())),
    ("toupper", |m| Ok(upper(m.int(0)).into())),
    ("__ctype_b_loc", |m| table(m, "character classes", |c| classes(c).to_le_bytes())),
    ("__ctype_tolower_loc", |m| table(m, "lower case", |c| lower(c).to_le_bytes())),
    ("__ctype_toupper_loc", |m| table(m, "upper case", |c| upper(c).to_le_bytes())),
];

/// The bits of all the classes that `c` is in.
fn classes(c: i32) -> u16 {
    let Ok(byte) = u8::try_from(c) else { return 0 };
    let memberships = [
        (UPPER, byte.is_ascii_uppercase()),
        (LOWER, byte.is_ascii_lowercase()),
        (ALPHA, byte.is_ascii_alphabetic()),
        (DIGIT, byte.is_ascii_digit()),
        (XDIGIT, byte.is_ascii_hexdigit()),
        (SPACE, is_space(byte)),
        (PRINT, byte.is_ascii_graphic() || byte == b' '),
        (GRAPH, byte.is_ascii_graphic()),
        (BLANK, byte == b' ' || byte == b'\t'),
        (CNTRL, byte.is_ascii_control()),
        (PUNCT, byte.is_ascii_punctuation()),
        (ALNUM, byte.is_ascii_alphanumeric()),
    ];
    let mut bits = 0;
    for (class, is_member) in memberships {
        if is_member {
            bits |= class;
        }
    }
    bits
}

fn is(m: &Process, class: u16) -> Result<i64> {
    Ok((classes(m.int(0)) & class).into())
}

fn lower(c: i32) -> i32 {
    change_case(c, u8::to_ascii_lowercase)
}

fn upper(c: i32) -> i32 {
    change_case(c, u8::to_ascii_uppercase)
}

/// A negative `char` counts as the byte that it is, but for the one that looks like `EOF`.
fn change_case(c: i32, change: fn(&u8) -> u8) -> i32 {
    if matches!(c, -128..=-2 | 0..=255) { change(&(c as u8)).into() } else { c }
}

/// The address of a pointer to entry 0 of a table whose entries have `N` bytes each.
fn table<const N: usize>(
    m: &mut Process,
    name: &'static str,
    entry: fn(i32) -> [u8; N],
) -> Result<i64> {
    m.keep(name, |m| {
        let bytes: Vec<u8> = INDICES.flat_map(entry).collect();
        let table = m.memory.allocate(Kind::Constant, name.as_bytes(), bytes.len() as u64)?;
        m.memory.initialise(table, &bytes);
        let entry_zero = table - i64::from(INDICES.start) * N as i64;
        Ok(entry_zero.to_le_bytes().into())
    })
}
