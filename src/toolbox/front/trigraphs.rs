//! Refuses trigraphs wherever they would have meant something.
//!
//! Like gcc, minic takes `"??!"` for three characters. A strict `-std=` makes it one, `|`.

use crate::names::QUESTION;
use crate::source::{Result, fail};
use crate::tokenize::TokenKind;
use crate::toolbox::front::unit::Unit;

pub fn refuse(unit: &Unit, is_strict: bool) -> Result<()> {
    for &[token, next] in unit.tokens.array_windows() {
        let is_trigraph = match token.kind {
            TokenKind::Str | TokenKind::Char => {
                is_strict && has_trigraph(unit.names.bytes(token.name))
            }
            _ => token.name == QUESTION && next.name == QUESTION && !next.spaced,
        };
        if is_trigraph {
            return fail(token.pos, "trigraphs are not supported");
        }
    }
    Ok(())
}

fn has_trigraph(text: &[u8]) -> bool {
    text.windows(3).any(|three| three.starts_with(b"??") && b"=/'()!<>-".contains(&three[2]))
}
