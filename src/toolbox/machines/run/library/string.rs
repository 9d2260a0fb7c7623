//! `string.h`. Each function touches only the bytes that C lets it, so its faults are the caller's.
//!
//!     char s[3]; strcpy(s, "abc");        error: strcpy: out-of-bounds write of 4 bytes ...

use super::*;
use crate::arith::Width;
use std::convert::identity;

const ALL: usize = usize::MAX;

pub const FUNCTIONS: Family = &[
    ("memcpy memmove", |m| m.memory.copy(m.word(0), m.word(1), m.size(2)).map(|()| m.word(0))),
    ("memset", |m| {
        let byte = m.int(1) as u8;
        m.memory.write(m.word(0), m.size(2))?.fill(byte);
        Ok(m.word(0))
    }),
    ("memcmp", |m| {
        let (a, b) = (m.memory.read(m.word(0), m.size(2))?, m.memory.read(m.word(1), m.size(2))?);
        Ok(a.iter().zip(b).find(|(a, b)| a != b).map_or(0, |(&a, &b)| i64::from(a) - i64::from(b)))
    }),
    ("memchr", |m| {
        let before = m.memory.until(m.word(0), m.size(2), |byte| byte == m.int(1) as u8)?.len();
        Ok(found(m, Some(before).filter(|&at| at < m.size(2))))
    }),
    ("strlen", |m| Ok(m.string(0)?.len() as i64)),
    ("strnlen", |m| Ok(m.memory.string(m.word(0), m.size(1))?.len() as i64)),
    ("strcpy", |m| copy(m, m.word(0), ALL).map(|_| m.word(0))),
    ("stpcpy", |m| copy(m, m.word(0), ALL)),
    ("strncpy", |m| {
        let text = m.memory.string(m.word(1), m.size(2))?.to_vec();
        m.memory.write(m.word(0), m.size(2))?.fill(0);
        m.memory.put(m.word(0), &text).map(|()| m.word(0))
    }),
    ("strcat", |m| append(m, ALL)),
    ("strncat", |m| append(m, m.size(2))),
    ("strdup", |m| m.memory.allocate_string(Kind::Heap, &Vec::from(m.string(0)?))),
    ("strndup", |m| {
        let text = m.memory.string(m.word(0), m.size(1))?.to_vec();
        m.memory.allocate_string(Kind::Heap, &text)
    }),
    ("strcmp strcoll", |m| compare(m, ALL, identity)),
    ("strncmp", |m| compare(m, m.size(2), identity)),
    ("strcasecmp", |m| compare(m, ALL, |byte| byte.to_ascii_lowercase())),
    ("strncasecmp", |m| compare(m, m.size(2), |byte| byte.to_ascii_lowercase())),
    ("strchr index", |m| search(m, &[m.int(1) as u8])),
    ("strpbrk", |m| search(m, m.string(1)?)),
    ("strrchr rindex", |m| {
        let whole = m.memory.read(m.word(0), m.string(0)?.len() + 1)?;
        Ok(found(m, whole.iter().rposition(|&byte| byte == m.int(1) as u8)))
    }),
    ("strstr", strstr),
    ("strspn", |m| span(m, m.word(0), m.string(1)?, true)),
    ("strcspn", |m| span(m, m.word(0), m.string(1)?, false)),
    ("strtok", |m| m.keep("strtok", |_| Ok(vec![0; 8])).and_then(|state| strtok(m, state))),
    ("strtok_r", |m| strtok(m, m.word(2))),
];

/// A pointer this far into the first argument, or a null one.
fn found(m: &Machine, at: Option<usize>) -> i64 {
    at.map_or(0, |at| m.word(0) + at as i64)
}

/// Copies the second argument, and returns where the copy ends.
fn copy(m: &mut Machine, to: i64, limit: usize) -> Result<i64> {
    let text = [m.memory.string(m.word(1), limit)?, &[0]].concat();
    m.memory.put(to, &text).map(|()| to + text.len() as i64 - 1)
}

fn append(m: &mut Machine, limit: usize) -> Result<i64> {
    let length = m.string(0)?.len();
    copy(m, m.word(0) + length as i64, limit).map(|_| m.word(0))
}

fn compare(m: &Machine, limit: usize, fold: fn(u8) -> u8) -> Result<i64> {
    for at in 0..limit {
        let byte = |index| m.memory.read(m.word(index) + at as i64, 1).map(|byte| fold(byte[0]));
        let (a, b) = (byte(0)?, byte(1)?);
        if a != b || a == 0 {
            return Ok(i64::from(a) - i64::from(b));
        }
    }
    Ok(0)
}

/// How many bytes from `text` on are all inside `set`, or all outside it.
fn span(m: &Machine, text: i64, set: &[u8], inside: bool) -> Result<i64> {
    Ok(m.memory.until(text, ALL, |byte| byte == 0 || set.contains(&byte) != inside)?.len() as i64)
}

fn search(m: &Machine, set: &[u8]) -> Result<i64> {
    let before = span(m, m.word(0), set, false)?;
    let at = m.word(0) + before;
    Ok(if set.contains(&m.memory.read(at, 1)?[0]) { at } else { 0 })
}

fn strstr(m: &mut Machine) -> Result<i64> {
    let (mut at, wanted) = (m.word(0), m.string(1)?);
    loop {
        match m.memory.string(at, wanted.len())? {
            here if here == wanted => return Ok(at),
            here if here.len() < wanted.len() => return Ok(0),
            _ => at += 1,
        }
    }
}

fn strtok(m: &mut Machine, state: i64) -> Result<i64> {
    let from = if m.word(0) == 0 { m.memory.load(state, Width::I64)? as i64 } else { m.word(0) };
    let skipped = span(m, from, m.string(1)?, true)?;
    let start = from + skipped;
    let length = span(m, start, m.string(1)?, false)?;
    let mut next = start + length;
    if m.memory.read(next, 1)? != [0] {
        m.memory.put(next, &[0])?;
        next += 1;
    }
    m.memory.store(state, Width::I64, next as u128)?;
    Ok(if length == 0 { 0 } else { start })
}
