//! Finds a missing `;` that let two lines be read as one statement.
//!
//!     x = 1
//!     *p = 2;            read as  x = 1 * p = 2;
//!
//! The guess is put to the test: add the `;`, parse again, and see whether the error has gone.

use super::scene::Scene;
use crate::{names::*, parse::parse, source::*, tokenize::*};

/// Each try parses the whole file.
const MOST_TRIES: usize = 2;

pub fn diagnose(scene: &Scene) -> Option<Box<Error>> {
    let (tokens, stuck) = (&scene.unit.tokens, scene.at?);
    let is_boundary = |token: &Token| matches!(token.name, SEMICOLON | LBRACE | RBRACE | EMPTY);
    let start = tokens[..stuck].iter().rposition(is_boundary).map_or(0, |at| at + 1);
    let end = stuck + tokens[stuck..].iter().position(is_boundary)?;
    // Who means to go on with a statement indents its next line.
    let may_start = |&at: &usize| {
        matches!(tokens[at].name, STAR | LPAREN | INCREMENT | DECREMENT)
            && tokens[at].starts_line
            && scene.indent(tokens[at]) <= scene.indent(tokens[at - 1])
    };
    let at =
        (start + 1..end).filter(may_start).take(MOST_TRIES).find(|&at| mends(scene, at, end))?;
    let Token { pos, name, .. } = tokens[at - 1];
    let error = Error::new(pos, "expected ';' here; without it the next line continues this one");
    Some(Box::new(Error { after: scene.unit.names.bytes(name).len() as u32, ..*error }))
}

/// Whether a `;` before the token `at` gets the parser past the token `end`.
fn mends(scene: &Scene, at: usize, end: usize) -> bool {
    let unit = scene.unit;
    let mut tokens = unit.tokens.clone();
    tokens.insert(at, Token { name: SEMICOLON, ..tokens[at] });
    let Err(error) = parse(&tokens, &unit.names, unit.text_from) else { return true };
    Scene::new(unit, &error).at > Some(end)
}
