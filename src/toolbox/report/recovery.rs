//! Finds the mistakes after the first, by taking each out of the text and parsing again.
//!
//!     total = (total + 1;        total;
//!     if (a b) { ... }           if (0) { ... }
//!
//! So the parser knows nothing of recovery, and is never left half-way through a rule. What was cut
//! may have declared something, so none of its names is ever reported as unknown afterwards.

use super::pieces::{Piece, piece_around};
use super::scene::Scene;
use crate::fault::{Fault, Wanted};
use crate::names::{ASSIGN, ELSE, FOR, LPAREN, Name, RPAREN, SEMICOLON, WHILE};
use crate::source::{Error, Result};
use crate::tokenize::{Token, TokenKind};
use crate::toolbox::front::unit::Unit;
use std::collections::HashSet;

/// Each round parses the file again. These keep the time in step with its length.
const MOST_ROUNDS: usize = 500;
const MOST_TOKENS: usize = 30_000_000;

struct Mender<'a> {
    unit: &'a Unit,
    tokens: Vec<Token>,
    zero: Name,
    lost: HashSet<String>,
    /// Where the piece starts that was last mended.
    last: Option<usize>,
}

/// At most `most` errors that lie after the `first`, and do not follow from it.
pub fn later_errors(
    unit: &mut Unit,
    first: &Error,
    most: usize,
    parse: impl Fn(&Unit, &[Token]) -> Result<()>,
) -> Vec<Error> {
    // With a brace too few or too many, nothing after it is where the parser thinks it is.
    if super::braces::diagnose(&Scene::new(unit, first)).is_some() {
        return Vec::new();
    }
    let zero = unit.names.intern(b"0");
    let mut mender =
        Mender { unit, tokens: unit.tokens.clone(), zero, lost: HashSet::new(), last: None };
    let mut errors = Vec::new();
    if most == 0 || !mender.mend(first).1 {
        return errors;
    }
    for _ in 0..MOST_ROUNDS.min(MOST_TOKENS / unit.tokens.len()) {
        let Err(error) = parse(unit, &mender.tokens) else { break };
        let (is_separate, goes_on) = mender.mend(&error);
        if is_separate && errors.len() < most {
            errors.push(*error);
        }
        if !goes_on || errors.len() == most {
            break;
        }
    }
    errors
}

impl Mender<'_> {
    /// Says whether the error was a mistake of its own, and whether it has been taken out.
    fn mend(&mut self, error: &Error) -> (bool, bool) {
        let at =
            self.tokens[..self.tokens.len() - 1].iter().position(|token| token.pos == error.pos);
        let Some(at) = at.filter(|_| error.fault != Fault::UnclosedBrace) else {
            return (false, false);
        };
        let piece = piece_around(&self.tokens, at);
        let is_again = self.last.replace(piece.start) == Some(piece.start);
        let is_separate = !is_again && self.tokens[at].name != ELSE && !self.is_of_lost_name(error);
        let is_mended = !is_again && (self.add_semicolon(error, at) || self.cut_value(&piece, at));
        (is_separate, is_mended || self.cut(&piece).is_some())
    }

    fn is_of_lost_name(&self, error: &Error) -> bool {
        match &error.fault {
            Fault::NotDeclared(unknown)
            | Fault::NotAType(unknown)
            | Fault::NoLabel(unknown)
            | Fault::NoMember { member: unknown, .. } => self.lost.contains(&unknown.name),
            _ => false,
        }
    }

    /// If one is missing at the end of a line.
    fn add_semicolon(&mut self, error: &Error, at: usize) -> bool {
        let line = |token: &Token| self.unit.sources.locate(self.unit.origins.site(token.pos)).line;
        let is_wanted = matches!(
            error.fault,
            Fault::Missing(Wanted::SemicolonAfter(_) | Wanted::Token(SEMICOLON))
        );
        let fits = is_wanted && line(&self.tokens[at]) != line(&self.tokens[at + 1]);
        if fits {
            self.tokens.insert(
                at + 1,
                Token { name: SEMICOLON, kind: TokenKind::Punct, ..self.tokens[at] },
            );
        }
        fits
    }

    /// Keeps the `int x` of `int x = wrong`, and the `int i = 0` of `for (int i = 0; wrong)`.
    fn cut_value(&mut self, piece: &Piece, at: usize) -> bool {
        let semicolon = (piece.start..at).find(|&index| self.tokens[index].name == SEMICOLON);
        if let Some(semicolon) = semicolon.filter(|_| piece.keyword == Some(FOR)) {
            self.replace(semicolon..piece.end, &[SEMICOLON, SEMICOLON, RPAREN]);
            return true;
        }
        let equals =
            (piece.start..at.min(piece.end)).find(|&index| self.tokens[index].name == ASSIGN);
        let Some(equals) = equals.filter(|_| piece.keyword.is_none() && !piece.has_record) else {
            return false;
        };
        self.replace(equals..piece.end, &[]);
        true
    }

    /// Leaves a statement of the same kind, for an `else` or a `break` to belong to.
    fn cut(&mut self, piece: &Piece) -> Option<()> {
        let stand_in: &[Name] = match piece.keyword {
            // Each use of the type would be an error, and none would name what was cut.
            _ if piece.has_record => return None,
            Some(FOR) => &[WHILE, LPAREN, self.zero, RPAREN],
            Some(keyword) => &[keyword, LPAREN, self.zero, RPAREN],
            None if piece.start == piece.end => return None,
            None => &[SEMICOLON][..usize::from(self.tokens[piece.end].name != SEMICOLON)],
        };
        self.replace(piece.start..piece.end, stand_in);
        Some(())
    }

    fn replace(&mut self, span: std::ops::Range<usize>, names: &[Name]) {
        let first = self.tokens[span.start];
        let token = |&name: &Name| {
            let kind = if name == self.zero { TokenKind::Number } else { TokenKind::Punct };
            Token { name, kind, ..first }
        };
        let stand_in: Vec<Token> = names.iter().map(token).collect();
        for lost in self.tokens.splice(span, stand_in).filter(|token| token.is_identifier()) {
            self.lost.insert(self.unit.names.text(lost.name).into());
        }
    }
}
