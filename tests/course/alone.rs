//! `src/main.rs` is a whole compiler by itself.
use crate::common::*;
use assert_cmd::Command;

#[test]
fn main_rs_builds_alone_and_compiles_preprocessed_text() {
    let dir = Scratch::new();
    dir.write("main.rs", include_str!("../../src/main.rs"));
    Command::new("rustc")
        .args(["--edition", "2024", "-O", "main.rs"])
        .current_dir(&dir.0)
        .assert()
        .success()
        .stderr("");
    Command::new(dir.path("main")).arg("1+2+3").assert().success().stdout(output(&["1+2+3"]));
    let preprocessed = dir.write("varargs.i", output(&["-E", "tests/c/varargs.c"]));
    Command::new(dir.path("main"))
        .arg(preprocessed)
        .assert()
        .success()
        .stdout(output(&["tests/c/varargs.c"]));
}
