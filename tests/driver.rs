//! minic in the role of cc: what it makes of each kind of input, and where it puts it.
mod common;
use assert_cmd::{Command, assert::Assert};
use common::*;
use predicates::str::contains;
use std::os::unix::fs::symlink;

fn minic_in(dir: &Scratch, args: &[&str]) -> Assert {
    minic().current_dir(&dir.0).args(args).assert()
}

fn tool(dir: &Scratch, program: &str, args: &[&str]) {
    Command::new(program).current_dir(&dir.0).args(args).assert().success();
}

#[track_caller]
fn exits(dir: &Scratch, program: &str, status: i32) {
    Command::new(dir.path(program)).assert().code(status);
}

#[test]
fn the_ending_of_the_output_says_how_far_to_go() {
    let dir = Scratch::new();
    minic_in(&dir, &["compile", "6*7", "-o", "a.s"]).success().stdout("");
    minic_in(&dir, &["a.s", "-o", "a.o"]).success();
    minic_in(&dir, &["a.o", "-o", "prog"]).success().stderr("");
    exits(&dir, "prog", 42);
    minic_in(&dir, &["cc", "a.s"]).success();
    exits(&dir, "a.out", 42);
}

#[test]
fn text_may_start_with_a_minus_or_come_from_standard_input() {
    minic().arg("-").write_stdin("-1+2").assert().success().stdout(output(&["-1+2"]));
    refused("--1@", "<text>:1:");
    refused("-x+1", "<text>:1:");
    refused("-fno-such-thing", "the option '-fno-such-thing' is not supported");
}

#[test]
fn objects_and_libraries_from_gcc_are_linked() {
    let dir = Scratch::new();
    dir.write("main.c", "int f(void); int main(void) { return f(); }");
    dir.write("f.c", "int f(void) { return 9; }");
    tool(&dir, "gcc", &["-S", "main.c", "-o", "./@main.v1.s"]);
    tool(&dir, "gcc", &["-c", "f.c"]);
    tool(&dir, "ar", &["rc", "libf.a", "f.o"]);
    dir.write("main.v1.s", "--version");
    minic_in(&dir, &["-c", "@main.v1.s"]).success().stdout("");
    minic_in(&dir, &["@main.v1.o", "-L.", "-l", "f", "-o", "-prog"]).success();
    exits(&dir, "-prog", 9);
    minic_in(&dir, &["@main.v1.o", "-o", "prog"]).code(1).stderr(contains("the linker"));
    minic_in(&dir, &["-c", "a.c", "b.c", "-o", "a.o"]).code(1).stderr(contains("names one file"));
}

#[test]
fn minic_never_links_with_itself() {
    let dir = Scratch::new();
    symlink(MINIC, dir.path("gcc")).unwrap();
    let path = format!("{}:{}", dir.path(""), std::env::var("PATH").unwrap());
    minic().env("PATH", path).args(["5", "-o", &dir.path("prog")]).assert().success();
    exits(&dir, "prog", 5);
}
