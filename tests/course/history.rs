//! `make chapters`, `make lesson` and `make test-history`, on a repository of five commits.
use crate::common::*;
use assert_cmd::{Command, assert::Assert};
use predicates::str::{contains, ends_with, is_match};
use std::fs;

/// Runs `program` with no git settings but the repository's own, even from inside a git hook.
fn run(dir: &Scratch, program: &str, args: &[&str]) -> Assert {
    let mut command = Command::new(program);
    command.env_clear().env("PATH", std::env::var("PATH").unwrap()).env("GIT_CONFIG_NOSYSTEM", "1");
    command.current_dir(&dir.0).args(args).assert()
}

const PAGE: &str = "docs/course/1.md";

/// Each commit writes its number to `state`. Building copies that, and testing fails at 3.
fn repository() -> Option<Scratch> {
    if lacks("git") {
        return None;
    }
    let dir = Scratch::new();
    let git = |args: &[&str]| drop(run(&dir, "git", args).success());
    git(&["init", "-q"]);
    git(&["config", "user.name", "test"]);
    git(&["config", "user.email", "test@example.invalid"]);
    dir.write("Makefile", "minic: FORCE\n\tcp state minic\ntest:\n\t! grep 3 state\nFORCE:\n");
    for (number, message) in (1..).zip(["One", "Two", "Three", "Four [?]", "Five"]) {
        dir.write("state", number.to_string());
        git(&["add", "."]);
        git(&["commit", "-qm", message]);
    }
    dir.write("Makefile", include_str!("../../Makefile"));
    dir.write("state", "the reader's own");
    dir.write(PAGE, "# 1. Start\n- *Two*. Read it.\n- *One*\n## 2. It's \"hard\"\n- *Five*\n");
    std::os::unix::fs::symlink(fs::canonicalize("history.sh").unwrap(), dir.path("history.sh"))
        .unwrap();
    Some(dir)
}

#[test]
fn the_tutorial_defines_the_chapters_and_its_commits_must_exist() {
    let Some(dir) = repository() else { return };
    let listed = is_match("^ 1  Start +2 commits.*\n 2  It's \"hard\" +1 commits.*\n$").unwrap();
    run(&dir, "make", &["chapters"]).success().stdout(listed);
    dir.write(PAGE, "# 1. Start\n- *Six*\n");
    run(&dir, "make", &["chapters"]).failure().stderr(contains("no commit is called: Six"));
}

/// Asks for a lesson, and returns what was built there.
fn lesson(dir: &Scratch, at: &str) -> String {
    let made = run(dir, "make", &["lesson", &format!("AT={at}")]).success();
    let said = String::from_utf8_lossy(&made.get_output().stdout);
    let folder = said.trim_end().rsplit_once("cd ").unwrap().1;
    fs::read_to_string(dir.0.join(folder).join("minic")).unwrap()
}

#[test]
fn a_lesson_is_built_apart_from_the_readers_work() {
    let Some(dir) = repository() else { return };
    for (at, state) in [("1", "2"), ("it's \"hard\"", "5"), ("Four [?]", "4"), ("HEAD~4", "1")] {
        assert_eq!(lesson(&dir, at), state);
    }
    dir.write("lessons/chapter-1/state", "an exercise");
    assert_eq!(lesson(&dir, "Start"), "an exercise");
    fs::remove_dir_all(dir.path("lessons")).unwrap();
    assert_eq!(lesson(&dir, "1"), "2");
    run(&dir, "make", &["lesson", "AT=9"]).failure().stderr(contains("'9' is no chapter"));
    assert_eq!(fs::read_to_string(dir.path("state")).unwrap(), "the reader's own");
}

#[test]
fn every_commit_is_tested_and_the_failures_come_last() {
    let Some(dir) = repository() else { return };
    let summary = is_match("Five\n\n4 of 5 commits passed.\nFAILED \\w+ Three\n.*log\n$").unwrap();
    run(&dir, "make", &["test-history"]).failure().stdout(summary);
    for (range, count) in [("HEAD~2..", 2), ("..HEAD~3", 2), ("HEAD", 1)] {
        let passed = ends_with(format!("{count} of {count} commits passed.\n"));
        run(&dir, "make", &["test-history", &format!("RANGE={range}")]).success().stdout(passed);
    }
    let other_check = run(&dir, "make", &["test-history", "CHECK=grep 3 state"]);
    other_check.failure().stdout(contains("1 of 5"));
    assert_eq!(fs::read_to_string(dir.path("state")).unwrap(), "the reader's own");
}

#[test]
fn a_copy_without_the_history_says_so() {
    let dir = Scratch::new();
    let script = dir.write("history.sh", include_str!("../../history.sh"));
    run(&dir, "bash", &[&script, "chapters"]).code(1).stderr(contains("needs a git clone"));
}
