//! Shows a source line with a caret under one place, whatever bytes the line holds.
//!
//!     puts("漢字" x);        each of the two is three bytes long and two cells wide
//!                 ^

/// How many bytes are shown on either side of the place, at most.
const REACH: usize = 100;
pub const TAB: usize = 8;

/// The line, ready for a terminal, and how many cells come before its byte `at`.
pub fn layout(line: &[u8], at: usize) -> (String, usize) {
    let at = at.min(line.len());
    let start = char_start(line, at.saturating_sub(REACH));
    let end = char_start(line, line.len().min(at + REACH));
    let mut shown = Cells::default();
    if start > 0 {
        shown.push_text("...");
    }
    shown.push_bytes(&line[start..at]);
    let caret = shown.count;
    shown.push_bytes(&line[at..end.max(at)]);
    if end < line.len() {
        shown.push_text("...");
    }
    (shown.text, caret)
}

/// Text that may quote the user's, with nothing left in it that a terminal would obey.
pub fn harmless(text: &str) -> String {
    let mut shown = Cells::default();
    shown.push_text(text);
    shown.text
}

/// Steps back from `at` so as not to cut a UTF-8 character in two.
fn char_start(line: &[u8], at: usize) -> usize {
    /// How many bytes may follow a character's first.
    const MOST_FOLLOWERS: usize = 3;
    let is_follower = |at: usize| matches!(line.get(at), Some(0x80..0xc0));
    let candidates = at.saturating_sub(MOST_FOLLOWERS)..=at;
    candidates.rev().find(|&start| !is_follower(start)).unwrap_or(at)
}

/// Text, and how many of a terminal's cells it fills.
#[derive(Default)]
struct Cells {
    text: String,
    count: usize,
}

impl Cells {
    fn push_bytes(&mut self, bytes: &[u8]) {
        for chunk in bytes.utf8_chunks() {
            self.push_text(chunk.valid());
            for byte in chunk.invalid() {
                self.push_text(&format!("<{byte:02X}>"));
            }
        }
    }

    fn push_text(&mut self, text: &str) {
        for c in text.chars() {
            if c == '\t' {
                self.push_text(&" ".repeat(TAB - self.count % TAB));
            } else if is_hidden(c) {
                self.push_text(&format!("<U+{:04X}>", u32::from(c)));
            } else {
                self.text.push(c);
                self.count += width(c);
            }
        }
    }
}

/// Whether `c` cannot be seen, or changes how the text around it is shown.
fn is_hidden(c: char) -> bool {
    c.is_control() || is_in(INVISIBLE, c)
}

/// Soft hyphens, spaces of no width, and the marks that change the direction of writing.
#[rustfmt::skip]
const INVISIBLE: &[(u32, u32)] = &[
    (0xad, 0xad), (0x61c, 0x61c), (0x200b, 0x200f), (0x2028, 0x202e), (0x2060, 0x206f),
    (0xfeff, 0xfeff),
];

/// The blocks of Unicode whose characters sit on the one before, and those that take two cells.
#[rustfmt::skip]
const COMBINING: &[(u32, u32)] = &[
    (0x300, 0x36f), (0x483, 0x489), (0x591, 0x5bd), (0x610, 0x61a), (0x64b, 0x65f), (0x900, 0x902),
    (0x93c, 0x93c), (0x941, 0x948), (0x94d, 0x94d), (0xe31, 0xe31), (0xe34, 0xe3a), (0xe47, 0xe4e),
    (0x1160, 0x11ff), (0x1ab0, 0x1aff), (0x1dc0, 0x1dff), (0x20d0, 0x20ff), (0x3099, 0x309a),
    (0xfe00, 0xfe0f), (0xfe20, 0xfe2f), (0xe0100, 0xe01ef),
];
#[rustfmt::skip]
const WIDE: &[(u32, u32)] = &[
    (0x1100, 0x115f), (0x231a, 0x231b), (0x23e9, 0x23ec), (0x2614, 0x2615), (0x26a1, 0x26a1),
    (0x2705, 0x2705), (0x2728, 0x2728), (0x274c, 0x274c), (0x2753, 0x2755), (0x2757, 0x2757),
    (0x2b50, 0x2b50), (0x2e80, 0xa4cf), (0xac00, 0xd7a3), (0xf900, 0xfaff), (0xfe30, 0xfe6f),
    (0xff01, 0xff60), (0xffe0, 0xffe6), (0x1f300, 0x1f64f), (0x1f680, 0x1f6ff), (0x1f7e0, 0x1f7eb),
    (0x1f900, 0x1faff), (0x20000, 0x3fffd),
];

fn width(c: char) -> usize {
    if is_in(COMBINING, c) {
        0
    } else if is_in(WIDE, c) {
        2
    } else {
        1
    }
}

fn is_in(blocks: &[(u32, u32)], c: char) -> bool {
    blocks.iter().any(|&(low, high)| (low..=high).contains(&c.into()))
}
