//! What `system.rs` has, in a browser. There is no environment, and no shell.

use super::files::{self, File};
use super::{os, page};
use std::ffi::OsString;
use std::sync::LazyLock;
use std::time::Duration;

pub use std::env::split_paths;

pub fn is_target() -> bool {
    false
}

pub fn name() -> String {
    "a browser".into()
}

pub fn arguments() -> impl Iterator<Item = OsString> {
    page::arguments().into_iter().map(|bytes| os::name(&bytes))
}

pub fn variable(_: &str) -> Option<OsString> {
    None
}

pub fn variables() -> [(OsString, OsString); 0] {
    []
}

pub fn process_id() -> u32 {
    1
}

pub fn stdout() -> File {
    File::Stream(1)
}

pub fn tell(line: impl std::fmt::Display) {
    page::print(2, format!("{line}\n").as_bytes());
}

pub fn mark(line: usize, severity: &str, message: &str) {
    page::mark_line(line, severity, message);
}

pub fn tells_a_terminal() -> bool {
    false
}

pub fn calendar_time() -> Duration {
    Duration::from_micros((page::now() * 1000.0) as u64)
}

pub fn running_time() -> Duration {
    static START: LazyLock<Duration> = LazyLock::new(calendar_time);
    let start = *START;
    calendar_time().saturating_sub(start)
}

pub fn sleep(time: Duration) {
    page::wait(time.as_secs_f64() * 1000.0);
}

pub fn shell(_: OsString, _: [Option<File>; 3]) -> Option<i32> {
    None
}

pub fn exit(status: i32) -> ! {
    files::hand_back();
    page::exit(status)
}

/// What `main` would print or return goes nowhere here.
pub fn conclude(outcome: Result<(), String>) -> Result<(), String> {
    let Err(message) = outcome else { exit(0) };
    tell(message);
    exit(1)
}
