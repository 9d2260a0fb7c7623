//! Names the construct that the parser tripped over, where its grammar has no rule for it.
//!
//!     a ?: b        "expected an expression before ':'" is true, but does not say why

use super::scene::Scene;
use crate::{fault::Wanted, names::*, source::*};

pub fn diagnose(scene: &Scene) -> Option<Box<Error>> {
    let (message, word) = (&scene.error.fault.to_string(), scene.text(0));
    let wants_operand = scene.error.fault.wanted() == Some(Wanted::Expression);
    let (blamed, cause) = match (scene.name(-1), scene.name(0), scene.name(1)) {
        (QUESTION, COLON, _) => (-1, "'?:' with no middle operand is not supported".into()),
        (_, AND_AND, _) if wants_operand && scene.token(1)?.is_identifier() => {
            (0, "the address of a label is not supported".into())
        }
        (SEMICOLON | LBRACE | RBRACE | RPAREN | COLON | ELSE, ELSE, _) if wants_operand => {
            (0, "this 'else' has no 'if'; is there a stray ';', or are braces missing?".into())
        }
        (LPAREN, _, COMMA | RPAREN) if message.ends_with("is not the name of a type") => {
            (0, format!("{message}, and K&R parameter lists are not supported"))
        }
        _ if message.ends_with("is not declared") && is_gnu(&word) => {
            (0, format!("'{word}' is not supported"))
        }
        _ => return None,
    };
    Some(Error::new(scene.token(blamed)?.pos, cause))
}

fn is_gnu(word: &str) -> bool {
    word == "asm" || word.starts_with("__builtin_")
}
