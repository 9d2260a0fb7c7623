//! `ctype.h`, in the "C" locale. Its macros do not call these functions but index a table:
//!
//!     isdigit(c)        (*__ctype_b_loc())[c] & 0x0800

use super::*;

pub const FUNCTIONS: Family = &[
    ("isupper", |m| is(m, 0)),
    ("islower", |m| is(m, 1)),
    ("isalpha", |m| is(m, 2)),
    ("isdigit", |m| is(m, 3)),
    ("isxdigit", |m| is(m, 4)),
    ("isspace", |m| is(m, 5)),
    ("isprint", |m| is(m, 6)),
    ("isgraph", |m| is(m, 7)),
    ("isblank", |m| is(m, 8)),
    ("iscntrl", |m| is(m, 9)),
    ("ispunct", |m| is(m, 10)),
    ("isalnum", |m| is(m, 11)),
    ("tolower", |m| Ok(lower(m.int(0)).into())),
    ("toupper", |m| Ok(upper(m.int(0)).into())),
    ("__ctype_b_loc", |m| table(m, "character classes", |c| classes(c).to_be_bytes())),
    ("__ctype_tolower_loc", |m| table(m, "lower case", |c| lower(c).to_le_bytes())),
    ("__ctype_toupper_loc", |m| table(m, "upper case", |c| upper(c).to_le_bytes())),
];

/// In the order of their bits.
const CLASSES: [fn(&u8) -> bool; 12] = [
    u8::is_ascii_uppercase,
    u8::is_ascii_lowercase,
    u8::is_ascii_alphabetic,
    u8::is_ascii_digit,
    u8::is_ascii_hexdigit,
    |&byte| numerals::is_space(byte),
    |byte| (b' '..=b'~').contains(byte),
    u8::is_ascii_graphic,
    |byte| b" \t".contains(byte),
    u8::is_ascii_control,
    u8::is_ascii_punctuation,
    u8::is_ascii_alphanumeric,
];

fn classes(c: i32) -> u16 {
    let Ok(byte) = u8::try_from(c) else { return 0 };
    (0..).zip(CLASSES).map(|(bit, test)| u16::from(test(&byte)) << bit).sum()
}

fn is(m: &Machine, bit: u32) -> Result<i64> {
    Ok((classes(m.int(0)) & 1 << bit).swap_bytes().into())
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

/// The address of a pointer to entry 0 of a table that starts at -128.
fn table<const N: usize>(
    m: &mut Machine,
    name: &'static str,
    entry: fn(i32) -> [u8; N],
) -> Result<i64> {
    m.keep(name, |m| {
        let table = m.memory.allocate(Kind::Constant, name.as_bytes(), 384 * N as u64)?;
        m.memory.initialise(table, &(-128..256).flat_map(entry).collect::<Vec<_>>());
        Ok((table + 128 * N as i64).to_le_bytes().into())
    })
}
