//! Cuts one line of three-address code into words.
//!
//!     t1=a<=-5 # why          t1  =  a  <=  -  5

use crate::source::{Pos, Result, fail};

/// A word, and its place.
pub type Word<'a> = (&'a str, Pos);

const PAIRS: [&str; 8] = ["<<", ">>", "<=", ">=", "==", "!=", ":=", "<>"];

#[derive(Clone)]
pub struct Words<'a> {
    /// The last is empty, and stands for the end of the line.
    words: Vec<Word<'a>>,
    at: usize,
    /// How minic writes what this line seems to be, for messages. It may be empty.
    pub model: &'static str,
}

impl<'a> Words<'a> {
    pub fn new(line: &'a [u8], start: u32) -> Result<Words<'a>> {
        // A comment may hold any bytes, so only what comes before it has to be text.
        let text = line.utf8_chunks().next().map_or("", |chunk| chunk.valid());
        let mut words = Vec::new();
        let mut rest = text.trim_start();
        let place = |rest: &str| Pos(start + (text.len() - rest.len()) as u32);
        while !rest.is_empty() && !rest.starts_with('#') && !rest.starts_with("//") {
            let (word, after) = rest.split_at(length(rest));
            words.push((word, place(rest)));
            rest = after.trim_start();
        }
        if rest.is_empty() && text.len() < line.len() {
            return fail(place(rest), "this is not UTF-8 text");
        }
        Ok(Words::of(words, Pos(start)))
    }

    fn of(mut words: Vec<Word<'a>>, start: Pos) -> Words<'a> {
        let end = match words.last() {
            Some((word, pos)) => Pos(pos.0 + word.len() as u32),
            None => start,
        };
        words.push(("", end));
        Words { words, at: 0, model: "" }
    }

    /// A semicolon ends an instruction as the end of the line does.
    pub fn instructions(&self) -> impl Iterator<Item = Words<'a>> {
        let parts = self.rest().split(|&(word, _)| word == ";");
        parts.map(|part| Words::of(part.to_vec(), self.pos()))
    }

    /// The words that have not been taken.
    pub fn rest(&self) -> &[Word<'a>] {
        &self.words[self.at..self.words.len() - 1]
    }

    pub fn replace_rest(&mut self, words: Vec<Word<'a>>) {
        self.words.splice(self.at..self.words.len() - 1, words);
    }

    fn ahead(&self, count: usize) -> Word<'a> {
        self.words[(self.at + count).min(self.words.len() - 1)]
    }

    pub fn peek(&self, count: usize) -> &'a str {
        self.ahead(count).0
    }

    pub fn pos(&self) -> Pos {
        self.ahead(0).1
    }

    /// Whether a value starts at the second word: as in `i8 x` and `i8 -1`, but not `i8 - 1`.
    pub fn is_before_value(&self) -> bool {
        let second = self.peek(1);
        match second {
            "-" => self.has_space_after(0) && !self.has_space_after(1),
            "goto" => false,
            _ => is_name(second) || is_number(second) || second == "~" || second == "[",
        }
    }

    /// The end of the line counts as a word with no space before it.
    fn has_space_after(&self, count: usize) -> bool {
        let (word, start) = self.ahead(count);
        let (_, next) = self.ahead(count + 1);
        next.0 > start.0 + word.len() as u32
    }

    pub fn take(&mut self) -> &'a str {
        let word = self.peek(0);
        self.at += 1;
        word
    }

    pub fn eat(&mut self, word: &str) -> bool {
        if self.peek(0) != word {
            return false;
        }
        self.take();
        true
    }

    pub fn expect(&mut self, word: &str) -> Result<()> {
        if self.eat(word) { Ok(()) } else { self.expected(&format!("'{word}'")) }
    }

    pub fn expected<T>(&self, what: &str) -> Result<T> {
        let mut message = match self.peek(0) {
            "" => format!("expected {what} at the end of the line"),
            word => format!("expected {what} before '{}'", word.escape_debug()),
        };
        if !self.model.is_empty() {
            message += &format!("; minic writes {}", self.model);
        }
        fail(self.pos(), message)
    }

    pub fn name(&mut self, what: &str) -> Result<&'a str> {
        if is_name(self.peek(0)) { Ok(self.take()) } else { self.expected(what) }
    }

    /// symbol = "@" name, where a literal's name starts with `.L.str.` or `.L.literal.`
    pub fn symbol(&mut self) -> Result<(Pos, &'a str)> {
        self.expect("@")?;
        // The back end has other names that start with `.L.`, and they must stay its own.
        let is_private =
            [".L.str.", ".L.literal."].iter().any(|stem| self.peek(0).starts_with(stem));
        let pos = self.pos();
        let name = if is_private { self.take() } else { self.name("a global's name")? };
        Ok((pos, name))
    }

    /// number = "-"? digits
    pub fn number(&mut self, range: std::ops::RangeInclusive<i128>) -> Result<i64> {
        let (pos, sign) = (self.pos(), if self.eat("-") { "-" } else { "" });
        if self.peek(0).is_empty() || !self.peek(0).bytes().all(|byte| byte.is_ascii_digit()) {
            return self.expected("a whole number");
        }
        match format!("{sign}{}", self.take()).parse() {
            Ok(value) if range.contains(&value) => Ok(value as i64),
            _ => fail(pos, format!("this number is not from {} to {}", range.start(), range.end())),
        }
    }
}

pub fn is_name_part(c: char) -> bool {
    c.is_alphanumeric() || "_$.".contains(c)
}

pub fn is_name(word: &str) -> bool {
    word.starts_with(|c: char| c.is_alphabetic() || c == '_' || c == '$')
}

pub fn is_number(word: &str) -> bool {
    word.starts_with(|c: char| c.is_ascii_digit())
}

/// The length of the word with which `text` starts.
fn length(text: &str) -> usize {
    let name_length = text.find(|c| !is_name_part(c)).unwrap_or(text.len());
    if name_length > 0 {
        name_length
    } else if text.starts_with('"') {
        string_length(text)
    } else if PAIRS.iter().any(|pair| text.starts_with(pair)) {
        2
    } else {
        text.ceil_char_boundary(1)
    }
}

/// With both quotes. A string that does not end takes the rest of the line.
fn string_length(text: &str) -> usize {
    let mut at = 1;
    while at < text.len() {
        match text.as_bytes()[at] {
            b'"' => return at + 1,
            b'\\' => at += 2,
            _ => at += 1,
        }
    }
    text.len()
}
