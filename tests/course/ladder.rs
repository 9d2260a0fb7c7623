//! The ladder of `make check`, on compilers that are not minic.
use crate::common::*;
use assert_cmd::{Command, assert::Assert};
use predicates::prelude::*;
use predicates::str::contains;

fn ladder(dir: &Scratch, compiler: &str, chapter: &str) -> Command {
    let mut command = Command::new("./test.sh");
    command.envs([("MINIC", compiler), ("CHAPTER", chapter), ("INTERPRETER", MINIC)]);
    command.env("TMPDIR", &dir.0);
    command
}

/// A compiler whose `main` is these lines, in which the shell works out `$(($1))`.
fn compiler(dir: &Scratch, body: &str) -> String {
    let script = format!("cat <<END\n.intel_syntax noprefix\n.global main\nmain:\n{body}\nEND\n");
    format!("bash {}", dir.write("mine.sh", script))
}

fn climb(chapter: &str, body: &str) -> Assert {
    let dir = Scratch::new();
    ladder(&dir, &compiler(&dir, body), chapter).assert()
}

#[test]
fn any_assembly_that_cc_takes_will_do() {
    // It has no note on the stack, and an address that only a fixed program can have.
    let run = climb("1", "mov ecx, offset main\nmov rax, $(($1))\nret").success().stderr("");
    run.stdout(contains("Chapter 2").not().and(contains("+17 => 153\nOK\n")));
    // The interpreter lacks this one, so the processor alone is asked.
    climb("1", "cmc\nmov rax, $(($1))\nret").success();
}

#[test]
fn the_first_failure_is_shown_and_its_assembly_is_kept() {
    let dir = Scratch::new();
    let run = ladder(&dir, &compiler(&dir, "mov rax, 0\nret"), "3").assert().failure();
    let report = "FAILED at chapter 1, a number\n  input:    42\n  expected: 42\n  actual:   0\n";
    let run = run.stdout(contains("adding").not()).stderr(contains(report));
    let said = String::from_utf8_lossy(&run.get_output().stderr);
    let kept = said.lines().find_map(|line| line.strip_prefix("  assembly: ")).unwrap();
    assert!(std::fs::read_to_string(kept).unwrap().contains("mov rax, 0"));
}

#[test]
fn a_fault_that_the_status_hides_is_reported() {
    let run = climb("1", "mov rbx, $(($1))\nmov rax, rbx\nret").failure();
    run.stderr(contains("case1.s:6:1: error: 'main' returns with another value in rbx"));
}

#[test]
fn a_failure_of_a_tool_is_named() {
    climb("1", "frobnicate").failure().stderr(contains("cc refused").and(contains("frobnicate")));
    climb("1", "END\nexit 3").failure().stderr(contains("the compiler failed with status 3"));
    climb("x", "ret").failure().stderr(contains("CHAPTER is a number"));
    let dir = Scratch::new();
    ladder(&dir, "./none", "1").assert().failure().stderr(contains("'./none' is no program"));
    ladder(&dir, "true", "1").assert().failure().stderr(contains("the compiler printed nothing"));
}

#[test]
fn it_finds_out_how_a_compiler_takes_its_input() {
    let dir = Scratch::new();
    let print = "printf '.globl main\\nmain: mov $%d, %%eax\\nret\\n' $((${BASH_REMATCH[1]}))";
    for (text, pattern, output) in [
        ("$1", "(.*)\\;", ""),
        ("$1", "main\\(\\).\\{.return(.*)\\;.\\}", ""),
        ("$(cat \"$1\")", "int.main\\(void\\).\\{.return(.*)\\;.\\}", ""),
        ("$(cat \"$1\")", "int.main\\(\\).\\{.return(.*)\\;.\\}", ">\"${1%.c}.s\""),
    ] {
        let script =
            dir.write("mine.sh", format!("[[ {text} =~ ^{pattern}$ ]] && {print} {output}"));
        ladder(&dir, &format!("bash {script}"), "1").assert().success().stdout(contains("=> 153"));
    }
}

#[test]
fn an_extra_holds_nobody_back_and_all_gives_a_table() {
    let dir = Scratch::new();
    let body = "END\n[[ $1 != *[%~]* ]] || exit 1\ncat <<END\nmov rax, $(($1))\nret";
    let run = ladder(&dir, &compiler(&dir, body), "2").assert().success();
    run.stdout(contains("7%4 => not yet: refused").and(contains("1<<3+1 => 16")));
    let body = "END\n[[ $1 != *-* ]] || exit 1\ncat <<END\nmov rax, $((($1) % 100))\nret";
    let run = ladder(&dir, &compiler(&dir, body), "1").env("ALL", "1").assert().failure();
    run.stdout(contains("passed   chapter 1, adding\nrefused  chapter 1, subtracting"))
        .stdout(contains("wrong    chapter 1, a sum with more terms"));
}
