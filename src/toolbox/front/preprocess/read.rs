//! Takes tokens from the open file. Lines matter here, and nowhere later.

use super::{Preprocessor, conditional, gnu, shelf};
use crate::lexemes::comment_len;
use crate::names::{COLON, HASH, LT, Name, PERCENT};
use crate::source::{Pos, Result, find};
use crate::tokenize::{Lexer, Token, TokenKind};
use crate::toolbox::front::saved;
use std::path::{Path, PathBuf};

/// What is known of a file while it is being read.
#[derive(Default)]
pub struct OpenFile {
    pub id: Option<shelf::FileId>,
    pub folder: PathBuf,
    /// Whether it came with the distribution, and so is read as gcc reads it.
    pub is_distributed: bool,
    /// Where `#include_next` starts in the list of folders.
    pub next_folder: usize,
    /// The macro's name, if the file starts with `#ifndef` and no `#else` has come for it.
    pub guard: Option<Name>,
    pub conditionals: Vec<conditional::Conditional>,
    /// How far its line breaks have been counted, and how many there were.
    pub counted_to: usize,
    pub breaks: usize,
}

impl Preprocessor<'_> {
    /// Starts to read `text`, and returns its index among the sources.
    pub(super) fn open(&mut self, path: &Path, text: Vec<u8>) -> Result<usize> {
        let file = self.unit.sources.add(&path.to_string_lossy(), text);
        saved::check(&self.unit.sources.files[file])?;
        self.lexer = Lexer { file, at: 0 };
        let folder = path.parent().unwrap_or(path).into();
        let is_distributed = gnu::is_distributed(path);
        self.file = OpenFile { folder, is_distributed, ..OpenFile::default() };
        self.pose_as_gcc(is_distributed);
        // Look at the first three tokens, and then go back.
        let hash = self.lex()?;
        let word = self.lex()?;
        let name = self.lex()?;
        if self.meaning(hash) == HASH && self.bytes(word) == b"ifndef" {
            self.file.guard = Some(name.name);
        }
        self.lexer.at = 0;
        Ok(file)
    }

    /// The next token that is no part of a directive.
    #[inline(always)]
    pub(super) fn next_in_file(&mut self) -> Result<Token> {
        loop {
            let token = self.lex()?;
            if token.starts_line && self.meaning(token) == HASH {
                self.directive(token)?;
            } else if token.kind == TokenKind::End {
                self.check_closed()?;
                let Some((lexer, file)) = self.includes.waiting.pop() else { return Ok(token) };
                self.lexer = lexer;
                self.file = file;
                self.pose_as_gcc(self.file.is_distributed);
            } else {
                return Ok(token);
            }
        }
    }

    #[inline(always)]
    pub(super) fn lex(&mut self) -> Result<Token> {
        let token = self.lexer.next(&self.unit.sources, &mut self.unit.names)?;
        if !self.pragmas.poisoned.is_empty() {
            self.refuse_poisoned(token)?;
        }
        if matches!(token.name, LT | COLON | PERCENT) {
            return Ok(self.widen(token));
        }
        Ok(token)
    }

    pub(super) fn here(&self) -> Pos {
        Pos(self.unit.sources.files[self.lexer.file].start + self.lexer.at as u32)
    }

    /// The file and the line where the reader sees `pos`.
    ///
    /// `locate` would first list where every line starts, which takes ten times as long as
    /// counting on from the last place that was asked about.
    pub(super) fn place(&mut self, pos: Pos) -> (&str, usize) {
        let pos = self.unit.origins.site(pos);
        let file = &self.unit.sources.files[self.lexer.file];
        let offset = pos.0.wrapping_sub(file.start) as usize;
        if !file.markers.is_empty() || offset > file.text.len() {
            let place = self.unit.sources.locate(pos);
            return (place.file, place.line);
        }
        // A macro's arguments are expanded before its body, so the count can also go back.
        let counted_to = std::mem::replace(&mut self.file.counted_to, offset);
        if offset < counted_to {
            self.file.breaks -= count_breaks(&file.text[offset..counted_to]);
        } else {
            self.file.breaks += count_breaks(&file.text[counted_to..offset]);
        }
        let joins = file.joins.partition_point(|&join| join as usize <= offset);
        (&file.name, 1 + self.file.breaks + joins)
    }

    /// What is left of the open file.
    pub(super) fn rest(&self) -> &[u8] {
        &self.unit.sources.files[self.lexer.file].text[self.lexer.at..]
    }

    /// The next token, unless the line ends first.
    pub(super) fn next_on_line(&mut self) -> Result<Option<Token>> {
        let blanks = blank_len(self.rest());
        if let [] | [b'\n', ..] = self.rest()[blanks..] {
            return Ok(None);
        }
        self.lexer.at += blanks;
        let token = self.lex()?;
        Ok(Some(Token { spaced: blanks > 0, ..token }))
    }

    pub(super) fn rest_of_line(&mut self) -> Result<Vec<Token>> {
        let mut line = Vec::new();
        while let Some(token) = self.next_on_line()? {
            if line.is_empty() {
                line.reserve(USUAL_LINE);
            }
            line.push(token);
        }
        Ok(line)
    }
}

/// Few directives have more tokens.
const USUAL_LINE: usize = 32;

/// Sums of single bytes are what the processor adds many of at once, so this counts in chunks
/// whose sums fit a byte.
fn count_breaks(text: &[u8]) -> usize {
    const CHUNK: usize = 128;
    let mut count = 0;
    for chunk in text.chunks(CHUNK) {
        let in_chunk: u8 = chunk.iter().map(|&byte| u8::from(byte == b'\n')).sum();
        count += usize::from(in_chunk);
    }
    count
}

/// How many bytes of blanks and comments stand before the next token or the end of the line.
pub fn blank_len(text: &[u8]) -> usize {
    let mut at = 0;
    loop {
        at += match &text[at..] {
            [b' ' | b'\t' | b'\x0b' | b'\x0c', ..] => 1,
            rest @ [b'/', b'/', ..] => find(rest, |byte| byte == b'\n'),
            rest @ [b'/', b'*', ..] => match comment_len(rest) {
                Some(len) => len,
                None => return at,
            },
            _ => return at,
        };
    }
}
