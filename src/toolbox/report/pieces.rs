//! Finds the statement, the declaration or the heading such as `if (...)` that a token is in.
//!
//! All before the token has been parsed, so its brackets can be trusted. Those after it cannot.

use crate::names::{
    ASSIGN, CASE, COLON, DO, ELSE, ENUM, FOR, IF, LBRACE, LPAREN, Name, RBRACE, RPAREN, SEMICOLON,
    STRUCT, SWITCH, TYPEDEF, UNION, WHILE,
};
use crate::tokenize::Token;

pub struct Piece {
    pub start: usize,
    /// The token after it. A statement's `;` is not a part of it.
    pub end: usize,
    /// What it starts with, if it is a heading.
    pub keyword: Option<Name>,
    /// Whether it defines a struct or a union.
    pub has_record: bool,
}

#[derive(Clone, Copy, PartialEq)]
enum Brace {
    Block,
    /// With the start of the declaration that it is in.
    Record(usize),
    /// That of an initialiser or an enum, or one inside parentheses.
    Data,
}

/// The state of a walk over the tokens.
#[derive(Default)]
struct Walk {
    start: usize,
    braces: Vec<Brace>,
    parentheses: usize,
    has_record: bool,
}

pub fn piece_around(tokens: &[Token], at: usize) -> Piece {
    let mut walk = Walk::default();
    for index in 0..at {
        if walk.ends_piece(tokens, index) {
            walk.start = index + 1;
            walk.has_record = false;
        }
    }
    let keyword = heading(tokens, walk.start);
    let end = walk.end(tokens, at, keyword);
    Piece { start: walk.start, end, keyword, has_record: walk.has_record }
}

fn heading(tokens: &[Token], start: usize) -> Option<Name> {
    Some(tokens[start].name).filter(|name| matches!(*name, IF | WHILE | FOR | SWITCH))
}

/// Whether one of the two tokens before `index` is one of the `names`.
fn follows(tokens: &[Token], index: usize, names: &[Name]) -> bool {
    tokens[index.saturating_sub(2)..index].iter().any(|it| names.contains(&it.name))
}

impl Walk {
    fn is_in_data(&self) -> bool {
        self.braces.last() == Some(&Brace::Data)
    }

    fn opens_record(&self, tokens: &[Token], index: usize) -> bool {
        let is_misspelt_record = matches!(
            tokens[self.start..index],
            [.., first, second] if (first.is_identifier() || first.name == TYPEDEF) && second.is_identifier()
        );
        let is_record = follows(tokens, index, &[STRUCT, UNION]) || is_misspelt_record;
        is_record && !self.is_in_data() && self.parentheses == 0
    }

    fn brace(&self, tokens: &[Token], index: usize) -> Brace {
        let is_assigned = || tokens[self.start..index].iter().any(|token| token.name == ASSIGN);
        let is_enum = follows(tokens, index, &[ENUM]);
        if self.opens_record(tokens, index) {
            Brace::Record(self.start)
        } else if self.is_in_data() || self.parentheses > 0 || is_enum || is_assigned() {
            Brace::Data
        } else {
            Brace::Block
        }
    }

    fn ends_piece(&mut self, tokens: &[Token], index: usize) -> bool {
        match tokens[index].name {
            LBRACE => self.braces.push(self.brace(tokens, index)),
            RBRACE => {
                let closed = self.braces.pop();
                if let Some(Brace::Record(start)) = closed {
                    (self.start, self.has_record) = (start, true);
                }
                return closed == Some(Brace::Block);
            }
            LPAREN => self.parentheses += 1,
            RPAREN => self.parentheses = self.parentheses.saturating_sub(1),
            _ => {}
        }
        let is_in_record = matches!(self.braces.last(), Some(Brace::Record(_)));
        let is_label =
            !is_in_record && (index == self.start + 1 || tokens[self.start].name == CASE);
        self.parentheses == 0
            && !self.is_in_data()
            && match tokens[index].name {
                SEMICOLON | LBRACE | ELSE | DO => true,
                RPAREN => heading(tokens, self.start).is_some(),
                COLON => is_label,
                _ => false,
            }
    }

    /// A heading ends at its `)` or before its body. Anything else takes its braces with it.
    fn end(&mut self, tokens: &[Token], at: usize, keyword: Option<Name>) -> usize {
        let mut depth = self.braces.iter().rev().take_while(|&&brace| brace == Brace::Data).count();
        let mut is_block = false;
        for index in at..tokens.len() - 1 {
            match tokens[index].name {
                LPAREN => self.parentheses += 1,
                RPAREN if keyword.is_some() && self.parentheses <= 1 => return index + 1,
                RPAREN => self.parentheses = self.parentheses.saturating_sub(1),
                LBRACE if keyword.is_some() => return index,
                LBRACE => {
                    // A parenthesis that is still open here may never be closed.
                    self.parentheses = 0;
                    self.has_record |= self.opens_record(tokens, index);
                    is_block |= depth == 0 && self.brace(tokens, index) == Brace::Block;
                    depth += 1;
                }
                RBRACE if depth == 0 => return index,
                RBRACE if depth == 1 && is_block => return index + 1,
                RBRACE => depth -= 1,
                SEMICOLON if depth == 0 && keyword != Some(FOR) => return index,
                _ => {}
            }
        }
        tokens.len() - 1
    }
}
