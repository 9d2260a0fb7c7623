//! The process that minic is: its environment, its clocks, its messages and its end.

use super::files::File;
use super::os;
use std::env::{self, consts};
use std::ffi::OsString;
use std::io::{self, IsTerminal, Write};
use std::process::{Command, Stdio};
use std::sync::LazyLock;
use std::time::{Duration, Instant, SystemTime};

pub use env::{args_os as arguments, split_paths, var_os as variable, vars_os as variables};
pub use std::io::stdout;
pub use std::process::{exit, id as process_id};
pub use std::thread::sleep;

/// Whether this is the system that minic compiles for.
pub fn is_target() -> bool {
    (consts::ARCH, consts::OS) == ("x86_64", "linux")
}

/// Such as `aarch64 macos`.
pub fn name() -> String {
    format!("{} {}", consts::ARCH, consts::OS)
}

/// Prints a line on standard error. `eprintln!` would panic if that were a closed pipe.
pub fn tell(line: impl std::fmt::Display) {
    _ = writeln!(io::stderr(), "{line}");
}

/// Says which line of the input a message is about. Only a page has a use for that.
pub fn mark(_line: usize, _severity: &str, _message: &str) {}

pub fn tells_a_terminal() -> bool {
    io::stderr().is_terminal()
}

/// Since 1970.
pub fn calendar_time() -> Duration {
    SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default()
}

/// Since a clock was first read.
pub fn running_time() -> Duration {
    static START: LazyLock<Instant> = LazyLock::new(Instant::now);
    START.elapsed()
}

/// Runs a command of the shell's on these standard files. Returns its status as `wait` gives it.
pub fn shell(command: OsString, files: [Option<File>; 3]) -> Option<i32> {
    let [input, output, errors] = files.map(|file| file.map_or_else(Stdio::null, Stdio::from));
    let [shell, option] = os::SHELL;
    let mut shell = Command::new(shell);
    shell.arg(option).arg(command).stdin(input).stdout(output).stderr(errors);
    let status = shell.status().ok()?;
    os::signal(status).or(status.code().map(|code| code << 8))
}

/// `main` prints the message, and chooses the exit status.
pub fn conclude(outcome: Result<(), String>) -> Result<(), String> {
    outcome
}
