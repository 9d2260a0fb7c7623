//! Names the construct that the parser tripped over, where its grammar has no rule for it.
//!
//!     if (a); b; else c;        "expected an expression before 'else'" is true, but does not say why

use super::scene::Scene;
use crate::fault::{Fault, Wanted};
use crate::names::{COLON, ELSE, LBRACE, RBRACE, RPAREN, SEMICOLON};
use crate::source::Error;

pub fn diagnose(scene: &Scene) -> Option<Box<Error>> {
    let fault = &scene.error.fault;
    let wants_operand = fault.wanted() == Some(Wanted::Expression);
    let cause: Fault = match (scene.name(-1), scene.name(0)) {
        (SEMICOLON | LBRACE | RBRACE | RPAREN | COLON | ELSE, ELSE) if wants_operand => {
            "this 'else' has no 'if'; is there a stray ';', or are braces missing?".into()
        }
        _ => match fault {
            Fault::NotDeclared(it) if is_gnu(&it.name) => {
                format!("'{}' is not supported", it.name).into()
            }
            _ => return None,
        },
    };
    Some(Error::new(scene.token(0)?.pos, cause))
}

fn is_gnu(word: &str) -> bool {
    word == "asm" || word.starts_with("__builtin_")
}
