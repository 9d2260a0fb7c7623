//! Cuts assembly into words. A line break and a `;` both end a statement.

use crate::source::{File, Pos, Result, fail, find};

#[derive(Clone, Copy)]
pub struct Words<'a> {
    file: &'a File,
    /// Where the next word starts.
    at: usize,
}

impl<'a> Words<'a> {
    pub fn new(file: &'a File) -> Words<'a> {
        Words { file, at: blank_len(&file.text) }
    }

    pub fn pos(&self) -> Pos {
        self.file.pos(self.at)
    }

    /// The next word, which is empty at the end of the file.
    pub fn peek(&self) -> &'a [u8] {
        let rest = &self.file.text[self.at..];
        &rest[..word_len(rest)]
    }

    pub fn take(&mut self) -> &'a [u8] {
        let word = self.peek();
        self.at += word.len();
        self.at += blank_len(&self.file.text[self.at..]);
        word
    }

    pub fn eat(&mut self, word: &str) -> bool {
        let is_next = self.peek().eq_ignore_ascii_case(word.as_bytes());
        if is_next {
            self.take();
        }
        is_next
    }

    pub fn expect(&mut self, word: &str) -> Result<()> {
        if self.eat(word) { Ok(()) } else { self.expected(&format!("'{word}'")) }
    }

    /// An integer, or a character in quotes.
    pub fn number(&mut self) -> Result<i64> {
        let (digits, radix) = match self.peek() {
            [b'\'', rest @ ..] if let Some(&byte) = unescape(rest).first() => {
                self.take();
                return Ok(byte.into());
            }
            [b'0', b'x' | b'X', digits @ ..] => (digits, 16),
            [b'0', b'b' | b'B', digits @ ..] => (digits, 2),
            digits @ [b'0', ..] => (digits, 8),
            digits => (digits, 10),
        };
        let Ok(number) = u64::from_str_radix(&String::from_utf8_lossy(digits), radix) else {
            return fail(self.pos(), "this is no number of at most 64 bits");
        };
        self.take();
        Ok(number as i64)
    }

    /// The words from here to the statement's end, with one blank wherever there were any.
    pub fn statement(mut self) -> String {
        let mut text = Vec::new();
        while !self.is_at_end() {
            let end = self.at + self.peek().len();
            text.extend(self.take());
            if self.at > end && !self.is_at_end() {
                text.push(b' ');
            }
        }
        String::from_utf8_lossy(&text).into()
    }

    pub fn is_at_end(&self) -> bool {
        matches!(self.peek(), b"" | b"\n" | b";")
    }

    pub fn skip_statement(&mut self) {
        while !self.is_at_end() {
            self.take();
        }
    }

    /// The words up to the `last` or the statement's end, without the blanks between them.
    pub fn text_until(&mut self, last: fn(&[u8]) -> bool) -> String {
        let mut text = Vec::new();
        while !self.is_at_end() && !last(self.peek()) {
            text.extend(self.take());
        }
        String::from_utf8_lossy(&text).into()
    }

    pub fn expected<T>(&self, what: &str) -> Result<T> {
        if self.is_at_end() {
            return fail(self.pos(), format!("expected {what} before the end of the line"));
        }
        fail(self.pos(), format!("expected {what} before '{}'", self.peek().escape_ascii()))
    }
}

pub fn is_name_byte(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || b"_.$".contains(&byte) || !byte.is_ascii()
}

/// The bytes that a string's text stands for. The assembler has fewer escapes than C: `\a` is `a`.
pub fn unescape(mut text: &[u8]) -> Vec<u8> {
    let mut bytes = Vec::new();
    while let Some(&first) = text.split_off_first() {
        let byte = match (first, text) {
            (b'\\', [b'0'..=b'7', ..]) => take_digits(&mut text, 8, 3),
            (b'\\', [b'x' | b'X', rest @ ..]) => {
                text = rest;
                take_digits(&mut text, 16, usize::MAX)
            }
            (b'\\', [letter, rest @ ..]) => {
                text = rest;
                b"btnvfr".iter().position(|it| it == letter).map_or(*letter, |at| 8 + at as u8)
            }
            _ => first,
        };
        bytes.push(byte);
    }
    bytes
}

fn take_digits(text: &mut &[u8], radix: u32, most: usize) -> u8 {
    let mut byte = 0u8;
    for digit in text.iter().take(most).map_while(|&it| char::from(it).to_digit(radix)) {
        byte = byte.wrapping_mul(radix as u8).wrapping_add(digit as u8);
        text.split_off_first();
    }
    byte
}

fn word_len(text: &[u8]) -> usize {
    match text {
        [] => 0,
        [b'"', rest @ ..] => 1 + string_len(rest),
        [b'\'', b'\\', _, rest @ ..] => 3 + usize::from(rest.starts_with(b"'")),
        [b'\'', _, rest @ ..] => 2 + usize::from(rest.starts_with(b"'")),
        [b'<', b'<', ..] | [b'>', b'>', ..] => 2,
        [first, ..] if is_name_byte(*first) && *first != b'$' => {
            find(text, |byte| !is_name_byte(byte))
        }
        _ => 1,
    }
}

/// With the closing quote, if the line has one.
fn string_len(text: &[u8]) -> usize {
    let mut at = 0;
    loop {
        match text[at..] {
            [] | [b'\n', ..] => return at,
            [b'"', ..] => return at + 1,
            [b'\\', _, ..] => at += 2,
            _ => at += 1,
        }
    }
}

/// The length of the blanks and the comments at the front.
fn blank_len(text: &[u8]) -> usize {
    let mut at = 0;
    loop {
        at += match &text[at..] {
            [b' ' | b'\t' | b'\x0c', ..] => 1,
            rest @ ([b'#', ..] | [b'/', b'/', ..]) => find(rest, |byte| byte == b'\n'),
            [b'/', b'*', rest @ ..] => {
                2 + rest.windows(2).position(|two| two == b"*/").map_or(rest.len(), |end| end + 2)
            }
            _ => return at,
        };
    }
}
