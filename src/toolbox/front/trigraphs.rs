//! Refuses trigraphs wherever they would have meant something.
//!
//! Like gcc, minic takes `"??!"` for three characters. A strict `-std=` makes it one, `|`.

use crate::toolbox::front::unit::Unit;
use crate::{names::QUESTION, source::*, tokenize::TokenKind};

pub fn refuse(unit: &Unit, is_strict: bool) -> Result<()> {
    let is_trigraph =
        |text: &[u8]| matches!(text, [b'?', b'?', last] if b"=/'()!<>-".contains(last));
    let found = unit.tokens.windows(2).find(|pair| match pair[0].kind {
        TokenKind::Str | TokenKind::Char => {
            is_strict && unit.names.bytes(pair[0].name).windows(3).any(is_trigraph)
        }
        _ => pair[0].name == QUESTION && pair[1].name == QUESTION && !pair[1].spaced,
    });
    found.map_or(Ok(()), |pair| fail(pair[0].pos, "trigraphs are not supported"))
}
