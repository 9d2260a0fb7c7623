//! Refuses a file whose bytes would not mean what its author saw in the editor.
//!
//! Comments and strings may hold any bytes, with one trap: in Shift-JIS and GBK the second byte of
//! a character may be that of a backslash.
//!
//!     // 表            saved as 95 5C, which joins the next line to the comment
//!     x = 1;

use crate::lexemes::comment_len;
use crate::source::{Error, File, Pos, Result, fail, find};
use crate::tokenize::measure;

const BACKSLASH: &str =
    "the second byte of this character is a backslash, as happens in Shift-JIS and GBK";

pub fn check(file: &File) -> Result<()> {
    let text = &file.text[..];
    let refuse = |at: usize, message: &str| fail(Pos(file.start + at as u32), message);
    if find(text, |byte| byte == 0) == text.len() && str::from_utf8(text).is_ok() {
        return Ok(());
    }
    if let Some(encoding) = wide_encoding(text) {
        return refuse(0, &format!("this file is saved as {encoding}; save it as UTF-8"));
    }
    let mut zeros = 0;
    // The first character that hides a backslash, and what comes of that.
    let mut trap = None;
    let mut at = 0;
    while at < text.len() {
        let rest = &text[at..];
        let len = piece_len(rest);
        match rest {
            [0, ..] => zeros += 1,
            _ if trap.is_some() => {}
            [b'/', b'*', ..] => {}
            [b'/', b'/', ..] => {
                if let Some(lead) = swallowed_line(file, at, at + len) {
                    trap = Some((lead, "so the comment swallows the next line"));
                }
            }
            _ => {
                if let Some(lead) = false_escape(&rest[..len]) {
                    trap = Some((at + lead, "so it starts an escape sequence"));
                }
            }
        }
        at += len;
    }
    // A lone zero is a stray byte in a text, and the parser will point at it.
    if zeros > 1 {
        return refuse(0, "this is a binary file, not C source text");
    }
    if let Some((at, effect)) = trap {
        return refuse(at, &format!("{BACKSLASH}, {effect}; save the file as UTF-8"));
    }
    Ok(())
}

/// The length of the comment or the token at the front of `text`.
fn piece_len(text: &[u8]) -> usize {
    match text {
        [b'/', b'*', ..] => comment_len(text).unwrap_or(text.len()),
        [b'/', b'/', ..] => find(text, |byte| byte == b'\n'),
        [0, ..] => 1,
        _ => measure(text).1,
    }
}

/// A warning for each backslash that continues its line although blanks follow it. A comment may
/// well end in such a drawing, so those are left out.
pub fn loose_joins(file: &File) -> Vec<Error> {
    let mut warnings = Vec::new();
    let mut at = 0;
    let mut in_comment = false;
    for &join in &file.loose_joins {
        while at < join as usize {
            let rest = &file.text[at..];
            in_comment = matches!(rest, [b'/', b'*' | b'/', ..]);
            at += piece_len(rest);
            if rest.starts_with(b"//") {
                // The line break that ends it.
                at += 1;
            }
        }
        if !in_comment || at == join as usize {
            let pos = Pos(file.start + join.saturating_sub(1));
            warnings.push(*Error::new(pos, "blanks follow the backslash that continues this line"));
        }
    }
    warnings
}

/// C text starts with ASCII, which these encodings pad with zeros, or with a byte-order mark.
fn wide_encoding(text: &[u8]) -> Option<&'static str> {
    match text {
        [0xff, 0xfe, 0, 0, ..] | [0, 0, 0xfe, 0xff, ..] => Some("UTF-32"),
        [0xff, 0xfe, ..] | [0xfe, 0xff, ..] => Some("UTF-16"),
        [9..127, 0, 9..127, 0, ..] | [0, 9..127, 0, 9..127, ..] => Some("UTF-16"),
        _ => None,
    }
}

/// The character that joined a line of code to the `//` comment at `start..end`.
fn swallowed_line(file: &File, start: usize, end: usize) -> Option<usize> {
    let first = file.joins.partition_point(|&join| join as usize <= start);
    let joins = file.joins[first..].iter().map(|&join| join as usize);
    // Where the comment's lines started and ended before they were joined.
    let mut cuts = vec![start];
    cuts.extend(joins.take_while(|&join| join <= end));
    cuts.push(end);
    for &[line_start, join, next_end] in cuts.array_windows() {
        let line = &file.text[line_start..join];
        let next = file.text[join..next_end].trim_ascii();
        let is_code = !next.is_empty() && !next.starts_with(b"//");
        if is_code && str::from_utf8(line).is_err() && ends_in_lead(line) {
            return Some(join - 1);
        }
    }
    None
}

/// The character whose second byte a literal would take for the start of an escape.
fn false_escape(token: &[u8]) -> Option<usize> {
    if str::from_utf8(token).is_ok() {
        return None;
    }
    token.windows(3).enumerate().position(|(at, bytes)| match bytes {
        // In Latin-1 and its kin this is a whole letter and then a true escape: "café\n".
        [0xa0..=0xff, b'\\', b'n' | b't' | b'r' | b'0' | b'"'] => false,
        [_, b'\\', _] => ends_in_lead(&token[..=at]),
        _ => false,
    })
}

/// Whether the last byte is the first half of a character. An ASCII byte always ends one, so only
/// the bytes since then count.
fn ends_in_lead(text: &[u8]) -> bool {
    let run = text.rsplit(u8::is_ascii).next().unwrap_or_default();
    let in_gbk = is_cut_short(run, |byte| byte > 0x80);
    let in_shift_jis = is_cut_short(run, |byte| matches!(byte, 0x81..=0x9f | 0xe0..=0xfc));
    in_gbk || in_shift_jis && run.last().is_some_and(|&last| last < 0xa0)
}

/// Whether the bytes end halfway through a character, if those that pass `is_lead` start pairs.
fn is_cut_short(bytes: &[u8], is_lead: fn(u8) -> bool) -> bool {
    let mut awaits_second = false;
    for &byte in bytes {
        awaits_second = !awaits_second && is_lead(byte);
    }
    awaits_second
}
