//! `make check`, on compilers that are not minic.
use crate::common::*;
use assert_cmd::{Command, assert::Assert};
use predicates::prelude::*;
use predicates::str::contains;

/// Climbs with a compiler whose `main` is these lines, in which the shell works out `$(($1))`.
fn climb(chapter: &str, body: &str) -> Assert {
    let dir = Scratch::new();
    let script = format!("cat <<END\n.intel_syntax noprefix\n.global main\nmain:\n{body}\nEND\n");
    let compiler = format!("MINIC=bash {}", dir.write("mine.sh", script));
    Command::new("make").args(["check", &format!("CHAPTER={chapter}"), &compiler]).assert()
}

#[test]
fn any_assembly_that_cc_takes_will_do() {
    // It has no note on the stack, and an address that only a fixed program can have.
    let run = climb("1", "mov ecx, offset main\nmov rax, $(($1))\nret").success().stderr("");
    run.stdout(contains("Chapter 2").not().and(contains("+17 => 153\nOK\n")));
}

#[test]
fn the_first_failure_is_shown_with_its_assembly() {
    let report = "FAILED at chapter 1, a number\n  input:    42\n  expected: 42\n  actual:   0\n  \
                  assembly:\n    .intel_syntax noprefix\n";
    climb("3", "mov rax, 0\nret")
        .failure()
        .stdout(contains("adding").not())
        .stderr(contains(report));
}

#[test]
fn a_failure_of_a_tool_is_named() {
    climb("1", "frobnicate").failure().stderr(contains("cc refused").and(contains("frobnicate")));
    climb("1", "END\nexit 3").failure().stderr(contains("the compiler failed with status 3"));
    climb("1", "push 0\nret").failure().stderr(contains("actual:   139 (a crash?"));
    climb("x", "ret").failure().stderr(contains("CHAPTER is a number"));
    let run = Command::new("make").args(["check", "MINIC=./none"]).assert();
    run.failure().stderr(contains("'./none' is no program"));
    let run = Command::new("make").args(["check", "MINIC=true"]).assert();
    run.failure().stderr(contains("the compiler printed nothing"));
}
