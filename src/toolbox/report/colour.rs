//! Colours a message for a person at a terminal, and never for a program that reads it.
//!
//!     error:        ESC[1;31m error: ESC[0m

use crate::toolbox::base::host::system;

pub const BOLD: &str = "1";
pub const GREEN: &str = "1;32";
const RED: &str = "1;31";
const MAGENTA: &str = "1;35";
const CYAN: &str = "1;36";

pub fn is_welcome() -> bool {
    system::tells_a_terminal()
        && system::variable("NO_COLOR").is_none_or(|value| value.is_empty())
        && system::variable("TERM").is_some_and(|terminal| terminal != "dumb")
}

pub fn of_severity(severity: &str) -> &'static str {
    match severity {
        "error" => RED,
        "warning" => MAGENTA,
        _ => CYAN,
    }
}

pub fn paint(is_on: bool, colour: &str, text: &str) -> String {
    if is_on { format!("\x1b[{colour}m{text}\x1b[0m") } else { text.into() }
}
