//! Messages that have no place in the C source. `report` words those that have one.

use std::fmt::Display;
use std::io::{self, Write};
use std::path::Path;

/// The unit in which messages state limits.
pub const MIB: usize = 1024 * 1024;

/// Prints a line on standard error. `eprintln!` would panic if that were a closed pipe.
pub fn say(message: impl Display) {
    _ = writeln!(io::stderr(), "{message}");
}

/// A message about something that has no place in the C source.
pub fn complaint(message: impl Display) -> String {
    format!("minic: error: {message}")
}

/// A message about a file that could not be read, written or run.
pub fn trouble(path: &Path, error: io::Error) -> String {
    complaint(format!("{}: {error}", path.display()))
}
