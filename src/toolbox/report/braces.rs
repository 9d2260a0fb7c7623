//! Finds the brace that has no partner.
//!
//! Counting pairs each `}` with the nearest `{`, and so blames the outermost. Indentation shows
//! what the author meant.
//!
//!     int f(int x) {
//!         if (x) {           this one is never closed,
//!             x++;
//!         return x;          for this line is no longer inside it
//!     }

use super::scene::Scene;
use crate::fault::Fault;
use crate::names::{CASE, COLON, LBRACE, LPAREN, RBRACE, RPAREN};
use crate::source::Error;
use crate::tokenize::{Token, TokenKind};

/// How many tokens back the start of a statement is looked for.
const LONGEST_HEAD: usize = 1000;

/// A `{` that is waiting for its `}`.
struct Open {
    at: usize,
    /// How far its statement is indented, and whether the lines inside have been seen to go further.
    indent: usize,
    is_indented: bool,
}

pub fn diagnose(scene: &Scene) -> Option<Box<Error>> {
    let tokens = &scene.unit.tokens;
    let fault = &scene.error.fault;
    let count = |name| tokens.iter().filter(|token| token.name == name).count();
    let opened = count(LBRACE);
    let closed = count(RBRACE);
    let stuck = scene.at?;
    // After a quote that is not closed, the braces of a string would count too.
    if opened == closed || tokens.iter().any(|token| token.kind == TokenKind::Stray) {
        return None;
    }
    let end = if *fault == Fault::UnclosedBrace { tokens.len() } else { stuck + 1 };
    let mut open: Vec<Open> = Vec::new();
    // The first `}` that is indented further than the block that it closes.
    let mut early = None;
    for (at, &token) in tokens[..end].iter().enumerate() {
        if let Some(inner) = open.last_mut()
            && leads_line(scene, at)
        {
            let indent = scene.indent(token);
            if opened > closed && is_outside(inner, indent, &tokens[at..]) {
                return Some(never_closed(tokens[inner.at]));
            }
            if indent > inner.indent {
                inner.is_indented = true;
                if token.name == RBRACE && early.is_none() {
                    early = Some(token);
                }
            }
        }
        if token.name == LBRACE {
            let indent = scene.indent(head(&tokens[..at], token));
            open.push(Open { at, indent, is_indented: false });
        } else if token.name == RBRACE && open.pop().is_none() {
            return Some(never_opened(early.unwrap_or(token)));
        }
    }
    if opened < closed {
        return early.map(never_opened);
    }
    if let Some(inner) = open.last()
        && matches!(fault, Fault::NestedFunction(_))
    {
        return Some(never_closed(tokens[inner.at]));
    }
    None
}

fn never_closed(brace: Token) -> Box<Error> {
    Error::new(brace.pos, Fault::UnclosedBrace)
}

fn never_opened(brace: Token) -> Box<Error> {
    Error::new(brace.pos, "this '}' has no '{'; remove it, or add the '{' that is missing above")
}

/// Whether the token was written at the start of a line, rather than made by a macro.
fn leads_line(scene: &Scene, at: usize) -> bool {
    let token = scene.unit.tokens[at];
    token.starts_line && scene.unit.origins.expansion(token.pos).is_none()
}

/// Whether a line that starts with these tokens, this far in, was meant to be outside the block.
fn is_outside(block: &Open, indent: usize, line: &[Token]) -> bool {
    match line {
        [first, ..] if first.name == RBRACE => indent < block.indent,
        // Labels stand out to the left.
        [first, second, ..] if first.name != CASE && second.name != COLON => {
            block.is_indented && indent <= block.indent
        }
        _ => false,
    }
}

/// A token on the first line of the statement that ends in a `{`, for a condition may take several.
fn head(before: &[Token], brace: Token) -> Token {
    if brace.starts_line {
        return brace;
    }
    let mut depth = 0;
    for &token in before.iter().rev().take(LONGEST_HEAD) {
        match token.name {
            RPAREN => depth += 1,
            LPAREN => depth -= 1,
            _ => {}
        }
        if depth <= 0 {
            return token;
        }
    }
    brace
}
