//! `string.h`. Each function touches only the bytes that C lets it, so its faults are the caller's.
//!
//!     char s[3]; strcpy(s, "abc");        error: strcpy: out-of-bounds write of 4 bytes ...

use super::Family;
use crate::arith::Width;
use crate::toolbox::machines::process::address::count;
use crate::toolbox::machines::process::stop::{Finding, Result};
use crate::toolbox::machines::process::{Process, object::Kind};
use std::convert::identity;

const NO_LIMIT: usize = usize::MAX;

const OVERLAP_HELP: &str = "the compiled program may garble them; only memmove allows an overlap";

pub const FUNCTIONS: Family = &[
    ("memmove", memmove),
    ("memcpy", |m| {
        let to = memmove(m)?;
        watch_overlap(m, to, m.size(2));
        Ok(to)
    }),
    ("memset", |m| {
        let byte = m.int(1) as u8;
        m.keep_block_inside("write", m.word(0), m.size(2))?;
        m.memory.write(m.word(0), m.size(2))?.fill(byte);
        Ok(m.word(0))
    }),
    ("memcmp", memcmp),
    ("memchr", memchr),
    ("strlen", |m| Ok(m.string(0)?.len() as i64)),
    ("strnlen", |m| Ok(m.memory.string(m.word(0), m.size(1))?.len() as i64)),
    ("strcpy", |m| {
        copy(m, m.word(0), NO_LIMIT)?;
        Ok(m.word(0))
    }),
    ("stpcpy", |m| copy(m, m.word(0), NO_LIMIT)),
    ("strncpy", |m| {
        let text = m.memory.string(m.word(1), m.size(2))?.to_vec();
        m.keep_inside("write", m.word(0), m.size(2))?;
        m.memory.write(m.word(0), m.size(2))?.fill(0);
        m.memory.put(m.word(0), &text)?;
        watch_overlap(m, m.word(0), text.len());
        Ok(m.word(0))
    }),
    ("strcat", |m| append(m, NO_LIMIT)),
    ("strncat", |m| append(m, m.size(2))),
    ("strdup", |m| duplicate(m, NO_LIMIT)),
    ("strndup", |m| duplicate(m, m.size(1))),
    ("strcmp strcoll", |m| compare(m, NO_LIMIT, identity)),
    ("strncmp", |m| compare(m, m.size(2), identity)),
    ("strcasecmp", |m| compare(m, NO_LIMIT, |byte| byte.to_ascii_lowercase())),
    ("strncasecmp", |m| compare(m, m.size(2), |byte| byte.to_ascii_lowercase())),
    ("strchr index", |m| search(m, &[m.int(1) as u8])),
    ("strpbrk", |m| search(m, m.string(1)?)),
    ("strrchr rindex", strrchr),
    ("strstr", strstr),
    ("strspn", |m| span(m, m.word(0), m.string(1)?, true)),
    ("strcspn", |m| span(m, m.word(0), m.string(1)?, false)),
    ("strtok", |m| {
        let state = m.keep("strtok", |_| Ok(vec![0; 8]))?;
        strtok(m, state)
    }),
    ("strtok_r", |m| strtok(m, m.word(2))),
];

fn memmove(m: &mut Process) -> Result<i64> {
    m.keep_block_inside("read", m.word(1), m.size(2))?;
    m.keep_block_inside("write", m.word(0), m.size(2))?;
    m.memory.copy(m.word(0), m.word(1), m.size(2))?;
    Ok(m.word(0))
}

/// Warns if `size` bytes of the second argument were copied over a part of themselves. A copy to
/// the very same place is harmless, and a swap of an element with itself makes one.
fn watch_overlap(m: &mut Process, to: i64, size: usize) {
    let distance = count(to.abs_diff(m.word(1)));
    if (1..size).contains(&distance) {
        let message = "overlapping copy: the source and the destination share some bytes";
        m.warn(Finding::from(message).help(OVERLAP_HELP));
    }
}

/// Padding, which is unset on both sides, counts as equal. No object starts with padding.
fn memcmp(m: &mut Process) -> Result<i64> {
    let left = m.word(0);
    let right = m.word(1);
    let size = m.size(2);
    let pairs = m.memory.raw(left, size)?.iter().zip(m.memory.raw(right, size)?);
    let alike = pairs.take_while(|(a, b)| a == b).count();
    for at in both_set(m, alike) as i64..size as i64 {
        let a = m.memory.fetch(left + at, Width::I8)?;
        let b = m.memory.fetch(right + at, Width::I8)?;
        if a.unset != b.unset || at == 0 && a.unset == u8::MAX.into() {
            a.require("the result")?;
            b.require("the result")?;
        }
        let set = !a.unset as u8;
        let a = a.bits as u8 & set;
        let b = b.bits as u8 & set;
        if a != b {
            return Ok(i64::from(a) - i64::from(b));
        }
    }
    Ok(0)
}

/// How many bytes are set at the start of both the first two arguments, of the `count` that both
/// have. A comparison need not look closely at those.
fn both_set(m: &Process, count: usize) -> usize {
    let set =
        |start: i64| m.memory.first_unset(start, count).map_or(count, |at| (at - start) as usize);
    set(m.word(0)).min(set(m.word(1)))
}

fn memchr(m: &mut Process) -> Result<i64> {
    let wanted = m.int(1) as u8;
    let size = m.size(2);
    let before = m.memory.until(m.word(0), size, |byte| byte == wanted)?.len();
    Ok(if before < size { m.word(0) + before as i64 } else { 0 })
}

/// The zero at the end is a part of the string, and can be found too.
fn strrchr(m: &mut Process) -> Result<i64> {
    let wanted = m.int(1) as u8;
    let length = m.string(0)?.len();
    let whole = m.memory.read(m.word(0), length + 1)?;
    match whole.iter().rposition(|&byte| byte == wanted) {
        Some(at) => Ok(m.word(0) + at as i64),
        None => Ok(0),
    }
}

/// Copies the second argument, and returns where the copy ends.
fn copy(m: &mut Process, to: i64, limit: usize) -> Result<i64> {
    let text = m.text(m.word(1), limit)?.to_vec();
    m.put_text(to, &text)?;
    watch_overlap(m, to, limit.min(text.len() + 1));
    Ok(to + text.len() as i64)
}

fn append(m: &mut Process, limit: usize) -> Result<i64> {
    let length = m.string(0)?.len();
    copy(m, m.word(0) + length as i64, limit)?;
    Ok(m.word(0))
}

fn duplicate(m: &mut Process, limit: usize) -> Result<i64> {
    let text = m.memory.string(m.word(0), limit)?.to_vec();
    m.memory.allocate_string(Kind::Heap, &text)
}

fn compare(m: &Process, limit: usize, fold: fn(u8) -> u8) -> Result<i64> {
    let rest = |index| m.memory.rest(m.word(index)).unwrap_or_default();
    let pairs = rest(0).iter().zip(rest(1)).take(limit);
    let alike = pairs.take_while(|&(&a, &b)| a == b && a != 0).count();
    for at in both_set(m, alike)..limit {
        let a = fold(m.memory.character(m.word(0) + at as i64)?);
        let b = fold(m.memory.character(m.word(1) + at as i64)?);
        if a != b || a == 0 {
            return Ok(i64::from(a) - i64::from(b));
        }
    }
    Ok(0)
}

/// How many bytes from `text` on are all inside `set`, or all outside it.
fn span(m: &Process, text: i64, set: &[u8], inside: bool) -> Result<i64> {
    let ends_span = |byte| byte == 0 || set.contains(&byte) != inside;
    Ok(m.memory.until(text, NO_LIMIT, ends_span)?.len() as i64)
}

/// A pointer to the first byte of the first argument that is in `set`, or a null one.
fn search(m: &Process, set: &[u8]) -> Result<i64> {
    let before = span(m, m.word(0), set, false)?;
    let at = m.word(0) + before;
    Ok(if set.contains(&m.memory.read(at, 1)?[0]) { at } else { 0 })
}

fn strstr(m: &mut Process) -> Result<i64> {
    let wanted = m.string(1)?;
    let mut at = m.word(0);
    loop {
        let here = m.memory.string(at, wanted.len())?;
        if here == wanted {
            return Ok(at);
        }
        if here.len() < wanted.len() {
            return Ok(0);
        }
        at += 1;
    }
}

/// `state` is the address of the pointer that says where the last call stopped.
fn strtok(m: &mut Process, state: i64) -> Result<i64> {
    let from = if m.word(0) == 0 { m.memory.load_word(state)? } else { m.word(0) };
    let skipped = span(m, from, m.string(1)?, true)?;
    let start = from + skipped;
    let length = span(m, start, m.string(1)?, false)?;
    let mut next = start + length;
    if m.memory.read(next, 1)? != [0] {
        m.memory.put(next, &[0])?;
        next += 1;
    }
    m.memory.store_word(state, next)?;
    Ok(if length == 0 { 0 } else { start })
}
