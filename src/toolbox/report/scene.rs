//! An error among the tokens around it, for whatever wants to say more than the parser could.

use super::excerpt::TAB;
use crate::names::{EMPTY, LPAREN, Name, Names, RPAREN};
use crate::source::{Error, Location, Pos};
use crate::tokenize::{Lexer, Token, TokenKind};
use crate::toolbox::front::unit::Unit;

pub struct Scene<'a> {
    pub unit: &'a Unit,
    pub error: &'a Error,
    /// The index of the token that is blamed. The preprocessor's errors have none.
    pub at: Option<usize>,
}

impl<'a> Scene<'a> {
    pub fn new(unit: &'a Unit, error: &'a Error) -> Scene<'a> {
        let is_whole = unit.tokens.last().is_some_and(|last| last.kind == TokenKind::End);
        let mut at = None;
        if is_whole {
            at = unit.tokens.iter().position(|token| token.pos == error.pos);
        }
        Scene { unit, error, at }
    }

    /// The token that is `offset` places after the blamed one.
    pub fn token(&self, offset: isize) -> Option<Token> {
        self.unit.tokens.get(self.at?.checked_add_signed(offset)?).copied()
    }

    pub fn name(&self, offset: isize) -> Name {
        self.token(offset).map_or(EMPTY, |token| token.name)
    }

    pub fn text(&self, offset: isize) -> String {
        self.unit.names.text(self.name(offset)).into()
    }

    /// Where the reader sees `token`: for one that a macro made, where the macro is used.
    pub fn locate(&self, token: Token) -> Location<'a> {
        self.unit.sources.locate(self.unit.origins.site(token.pos))
    }

    pub fn place(&self, token: Token) -> String {
        let Location { file, line, .. } = self.locate(token);
        format!("{file}:{line}")
    }

    /// How far the line with `token` is indented.
    pub fn indent(&self, token: Token) -> usize {
        let mut cells = 0;
        for &byte in self.locate(token).text {
            match byte {
                b'\t' => cells += TAB - cells % TAB,
                _ if byte.is_ascii_whitespace() => cells += 1,
                _ => break,
            }
        }
        cells
    }

    /// Where a missing token belongs, if that is after the use of a macro.
    ///
    ///     int x = N           the parser saw `6`, but the ";" does not belong in `#define N 6`
    pub fn end_of_macro_use(&self) -> Option<Pos> {
        let Unit { origins, sources, .. } = self.unit;
        let from = origins.site(self.error.pos);
        let next = origins.site(self.token(1)?.pos);
        let file = sources.file_at(from);
        if self.error.after == 0 || next <= from && sources.file_at(next) == file {
            return None;
        }
        let start = sources.files[file].start;
        // Read the file again, from the macro's name on.
        let mut lexer = Lexer { file, at: (from.0 - start) as usize };
        let mut names = Names::default();
        lexer.next(sources, &mut names).ok()?;
        // Parentheses that the parser never saw are the ones around a macro's arguments.
        let mut end = lexer.at;
        let mut depth = 0;
        loop {
            let token = lexer.next(sources, &mut names).ok()?;
            let is_past = token.pos == next || token.kind == TokenKind::End;
            if depth <= 0 && (is_past || token.starts_line && token.name != RPAREN) {
                return Some(Pos(start + end as u32));
            }
            match token.name {
                _ if is_past => return None,
                LPAREN => depth += 1,
                RPAREN => {
                    end = lexer.at;
                    depth -= 1;
                }
                _ => {}
            }
        }
    }
}
