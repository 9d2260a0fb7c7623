//! What the test files share.
#![allow(dead_code)] // Each test file is a crate of its own and uses only part of this.

use assert_cmd::Command;

pub const MINIC: &str = env!("CARGO_BIN_EXE_minic");

pub fn minic() -> Command {
    Command::new(MINIC)
}

/// What minic prints on standard output for a call that must succeed.
pub fn output(args: &[&str]) -> String {
    let run = minic().args(args).assert().success();
    String::from_utf8_lossy(&run.get_output().stdout).into_owned()
}

/// Checks that `text` gets `message`, exit status 1 and no assembly.
#[track_caller]
pub fn refused(text: &str, message: &str) {
    minic().arg(text).assert().code(1).stdout("").stderr(predicates::str::contains(message));
}
