//! Finds a missing `;` that let two lines be read as one statement.
//!
//!     x = 1
//!     *p = 2;            read as  x = 1 * p = 2;

use super::scene::Scene;
use crate::fault::Fault;
use crate::names::{
    DECREMENT, EMPTY, FOR, IF, INCREMENT, LBRACE, LBRACKET, LPAREN, RBRACE, RBRACKET, RPAREN,
    SEMICOLON, STAR, SWITCH, WHILE,
};
use crate::source::Error;
use crate::tokenize::{Token, TokenKind};

pub fn diagnose(scene: &Scene) -> Option<Box<Error>> {
    // Joined lines give an operator the wrong operands, or leave a token over. Any other fault
    // would be there in a statement of its own too.
    use Fault::{ArgumentCount, BadOperands, Missing, Other, Unexpected};
    let fault = &scene.error.fault;
    if !matches!(
        fault,
        BadOperands(..) | Missing(_) | Unexpected(..) | ArgumentCount { .. } | Other(_)
    ) {
        return None;
    }
    let tokens = &scene.unit.tokens;
    let stuck = scene.at?;
    let is_boundary = |token: &Token| matches!(token.name, SEMICOLON | LBRACE | RBRACE | EMPTY);
    let start = tokens[..stuck].iter().rposition(is_boundary).map_or(0, |at| at + 1);
    let end = stuck + tokens[stuck..].iter().position(is_boundary)?;
    let last = seam(scene, &tokens[start..end])?;
    let words = "expected ';' here; without it the next line continues this one";
    let mut error = Error::new(last.pos, words);
    error.after = scene.unit.names.bytes(last.name).len() as u32;
    Some(error)
}

/// The last token of a line that could end the statement, where the next line could start one.
fn seam(scene: &Scene, statement: &[Token]) -> Option<Token> {
    // For each open bracket, whether it holds the condition of a statement.
    let mut open = Vec::new();
    let mut previous = EMPTY;
    for &[token, next] in statement.array_windows() {
        let mut ends_value = token.is_identifier() || is_constant(token);
        match token.name {
            LPAREN | LBRACKET => open.push(matches!(previous, IF | WHILE | FOR | SWITCH)),
            RPAREN | RBRACKET => ends_value = !open.pop()?,
            INCREMENT | DECREMENT => ends_value = true,
            _ => {}
        }
        if ends_value && open.is_empty() && starts_afresh(scene, token, next) {
            return Some(token);
        }
        previous = token.name;
    }
    None
}

fn is_constant(token: Token) -> bool {
    matches!(token.kind, TokenKind::Number | TokenKind::Char | TokenKind::Str)
}

/// Who means to go on with a statement indents its next line.
fn starts_afresh(scene: &Scene, last: Token, next: Token) -> bool {
    matches!(next.name, STAR | LPAREN | INCREMENT | DECREMENT)
        && next.starts_line
        && scene.indent(next) <= scene.indent(last)
}
