//! Messages that have no place in the C source. `report` words those that have one.

use super::host::system;
use std::cell::RefCell;
use std::fmt::Display;
use std::io;
use std::path::Path;

/// The unit in which messages state limits.
pub const MIB: usize = 1024 * 1024;

thread_local! {
    static HELD: RefCell<Option<Vec<String>>> = const { RefCell::new(None) };
}

/// Prints a line on standard error.
pub fn say(message: impl Display) {
    HELD.with_borrow_mut(|held| match held {
        Some(lines) => lines.push(message.to_string()),
        None => system::tell(message),
    });
}

/// Does `work`, and returns what it would have said, so that threads can take turns to speak.
pub fn hold<R>(work: impl FnOnce() -> R) -> (R, Vec<String>) {
    HELD.set(Some(Vec::new()));
    let result = work();
    (result, HELD.take().unwrap_or_default())
}

/// A message about something that has no place in the C source.
pub fn complaint(message: impl Display) -> String {
    format!("minic: error: {message}")
}

/// `1 use`, `2 uses`
pub fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

/// A message about a file that could not be read, written or run.
pub fn trouble(path: &Path, error: io::Error) -> String {
    complaint(format!("{}: {error}", path.display()))
}
