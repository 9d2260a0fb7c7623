//! Prints what globals hold when the program starts. What is not listed is zero.
//!
//!     int n = 5, *p = &n;         data @n size 4 align 4, 0: "\x05"
//!                                 data @p size 8 align 8, 0: @n

use crate::ast::Ast;
use crate::globals::{Data, Global, State};
use crate::source::find;

/// So many zeros in a row end one string of a listing.
const GAP: [u8; 8] = [0; 8];

/// The line for a global, if it is an object that this file defines.
pub fn line(ast: &Ast, global: &Global) -> Option<String> {
    let Data { bytes, pointers } = &global.data;
    if global.state <= State::Declared {
        return None;
    }
    let size = ast.types.size(global.ty)?.max(bytes.len() as u64);
    let align = ast.types.variable_align(global.ty);
    let mut text = format!("data @{} size {size} align {align}", global.symbol);
    let mut at = find(bytes, |byte| byte != 0);
    while at < bytes.len() {
        let gap = bytes[at..].windows(GAP.len()).position(|window| window == GAP);
        let piece = match gap {
            Some(length) => &bytes[at..at + length],
            None => &bytes[at..],
        };
        let end = piece.iter().rposition(|&byte| byte != 0).map_or(0, |last| last + 1);
        text += &format!(", {at}: \"{}\"", piece[..end].escape_ascii());
        at += end + find(&bytes[at + end..], |byte| byte != 0);
    }
    for (at, target) in pointers {
        text += &format!(", {at}: @{}", ast.globals[target.index()].symbol);
    }
    Some(text + "\n")
}
