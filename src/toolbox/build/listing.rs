//! `-fverbose-asm`, which says what line of the source each instruction came from.
//!
//!     # line 3: sum += i;
//!       add rdi, rsi
//!
//! The comments are added as the instructions are printed, so asking never changes the code.

use crate::toolbox::front::unit::Unit;
use crate::{asm::Asm, source::Pos};

/// A longer source line is cut short, since it may be shown many times.
const MOST_BYTES: usize = 200;

/// Prints the source line of `pos` as a comment, unless that is what was printed `last`.
pub fn quote(unit: &Unit, pos: Pos, last: &mut String, asm: &mut Asm) {
    let comment = comment(unit, pos);
    if comment != *last {
        asm.text(&comment);
        *last = comment;
    }
}

/// It starts with a word, because the assembler takes `#` and a number for a directive.
fn comment(unit: &Unit, pos: Pos) -> String {
    let site = unit.origins.site(pos);
    let place = unit.sources.locate(site);
    let is_own = place.file == unit.sources.files[unit.main_file].name;
    let file = if is_own { String::new() } else { format!(" of {}", place.file) };
    let shown = &place.text[..place.text.len().min(MOST_BYTES)];
    let text = String::from_utf8_lossy(shown);
    let more = if place.text.len() > MOST_BYTES { " ..." } else { "" };
    let comment = format!("# line {}{file}: {}{more}", place.line, text.trim());
    comment.replace(char::is_control, " ") + "\n"
}
