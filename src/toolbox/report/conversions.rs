//! Reads a format of `printf` or `scanf`, and says what arguments it asks for.
//!
//!     printf   "%-*ld items"      an int for the '*', then a long
//!     scanf    "%*d %lf"          a pointer to a double; here '*' means "skip"

use crate::types::Type;

#[derive(Clone, Copy, PartialEq)]
pub enum Family {
    Print,
    Scan,
}

/// An argument that a format asks for.
pub struct Wanted<'a> {
    /// The conversion, such as `%5ld`.
    pub text: &'a [u8],
    /// Whether it is for a `*` in that.
    pub is_star: bool,
    /// The argument is a `ty` behind so many pointers. There, `void` stands for any type.
    pub ty: Type,
    pub pointers: usize,
}

/// Why a format was not read to its end.
pub enum Stop<'a> {
    /// This is no conversion.
    Bad(&'a [u8]),
    /// It may be right, as `%2$d` is, but it is not checked.
    Unchecked,
}

const DIGITS: &[u8] = b"0123456789";

pub fn read(format: &[u8], family: Family) -> Result<Vec<Wanted<'_>>, Stop<'_>> {
    let mut all = Vec::new();
    let mut rest = format;
    while let Some(start) = rest.iter().position(|&byte| byte == b'%') {
        let mut reader = Reader { text: &rest[start..], at: 1 };
        match family {
            Family::Print => reader.printed(&mut all)?,
            Family::Scan => reader.scanned(&mut all)?,
        }
        rest = &reader.text[reader.at..];
    }
    Ok(all)
}

/// Reads one conversion. The text starts at its `%`.
struct Reader<'a> {
    text: &'a [u8],
    at: usize,
}

impl<'a> Reader<'a> {
    /// printed = "%" flag* (digit* | "*") ("." (digit* | "*"))? length letter
    fn printed(&mut self, all: &mut Vec<Wanted<'a>>) -> Result<(), Stop<'a>> {
        self.run_of(b"-+ #0'I");
        let mut stars = usize::from(self.eat(b'*'));
        self.run_of(DIGITS);
        if self.eat(b'.') {
            stars += usize::from(self.eat(b'*'));
            self.run_of(DIGITS);
        }
        let length = self.run_of(b"hlLqjzZt");
        let wanted = match (self.letter()?, length) {
            (b'%' | b'm', b"") => None,
            (b'd' | b'i', _) => Some((self.integer(length)?.promoted(), 0)),
            (b'u' | b'o' | b'x' | b'X' | b'b' | b'B', _) => {
                Some((self.integer(length)?.promoted().unsigned(), 0))
            }
            (b'n', _) => Some((self.integer(length)?, 1)),
            (b'c', b"" | b"l") | (b'C', b"") => Some((Type::INT, 0)),
            (b's', b"") => Some((Type::CHAR, 1)),
            (b's', b"l") | (b'S', b"") => Some((Type::INT, 1)),
            (b'p', b"") => Some((Type::VOID, 1)),
            (letter, _) => Some((self.floating(letter, length)?.as_argument(), 0)),
        };
        for _ in 0..stars {
            all.push(Wanted { text: self.taken(), is_star: true, ty: Type::INT, pointers: 0 });
        }
        if let Some((ty, pointers)) = wanted {
            all.push(Wanted { text: self.taken(), is_star: false, ty, pointers });
        }
        Ok(())
    }

    /// scanned = "%" "*"? digit* "m"? length (letter | "[" set "]")
    fn scanned(&mut self, all: &mut Vec<Wanted<'a>>) -> Result<(), Stop<'a>> {
        let is_skipped = self.run_of(b"*'I").contains(&b'*');
        self.run_of(DIGITS);
        // With `m`, scanf allocates the room, and stores a pointer to it.
        let mut pointers = 1 + usize::from(self.eat(b'm'));
        let length = self.run_of(b"hlLqjzZt");
        let letter = self.letter()?;
        if letter == b'[' {
            self.set()?;
        }
        let ty = match (letter, length) {
            (b'%', b"") => return Ok(()),
            (b'd' | b'i' | b'n', _) => self.integer(length)?,
            (b'u' | b'o' | b'x' | b'X' | b'b', _) => self.integer(length)?.unsigned(),
            (b'c' | b's' | b'[', b"") => Type::CHAR,
            (b'c' | b's' | b'[', b"l") | (b'C' | b'S', b"") => Type::INT,
            (b'p', b"") => {
                pointers += 1;
                Type::VOID
            }
            _ => self.floating(letter, length)?,
        };
        if !is_skipped {
            all.push(Wanted { text: self.taken(), is_star: false, ty, pointers });
        }
        Ok(())
    }

    /// The rest of `%[^,]`. A `]` that comes first is one of the set.
    fn set(&mut self) -> Result<(), Stop<'a>> {
        self.eat(b'^');
        self.eat(b']');
        while self.take()? != b']' {}
        Ok(())
    }

    fn integer(&self, length: &[u8]) -> Result<Type, Stop<'a>> {
        match length {
            b"hh" => Ok(Type::SIGNED_CHAR),
            b"h" => Ok(Type::SHORT),
            b"" => Ok(Type::INT),
            b"l" | b"j" | b"z" | b"Z" | b"t" => Ok(Type::LONG),
            b"ll" | b"q" | b"L" => Ok(Type::LONG_LONG),
            _ => Err(Stop::Bad(self.taken())),
        }
    }

    fn floating(&self, letter: u8, length: &[u8]) -> Result<Type, Stop<'a>> {
        match (b"aAeEfFgG".contains(&letter), length) {
            (true, b"") => Ok(Type::FLOAT),
            (true, b"l") => Ok(Type::DOUBLE),
            (true, b"L") => Ok(Type::LONG_DOUBLE),
            _ => Err(Stop::Bad(self.taken())),
        }
    }

    /// `$` numbers the arguments, and `w` is C23's way to give a length in bits.
    fn letter(&mut self) -> Result<u8, Stop<'a>> {
        let letter = self.take()?;
        if b"$w".contains(&letter) { Err(Stop::Unchecked) } else { Ok(letter) }
    }

    fn take(&mut self) -> Result<u8, Stop<'a>> {
        let &byte = self.text.get(self.at).ok_or(Stop::Bad(self.taken()))?;
        self.at += 1;
        Ok(byte)
    }

    fn eat(&mut self, byte: u8) -> bool {
        if self.text.get(self.at) != Some(&byte) {
            return false;
        }
        self.at += 1;
        true
    }

    fn run_of(&mut self, bytes: &[u8]) -> &'a [u8] {
        let start = self.at;
        self.at += self.text[start..].iter().take_while(|byte| bytes.contains(byte)).count();
        &self.text[start..self.at]
    }

    fn taken(&self) -> &'a [u8] {
        &self.text[..self.at]
    }
}
