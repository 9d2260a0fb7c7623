//! The self-checking C files in `tests/c/`, one for each feature.
mod common;
use assert_cmd::Command;
use common::*;

fn programs() -> Vec<String> {
    let paths = std::fs::read_dir("tests/c").unwrap().map(|entry| entry.unwrap().path());
    paths
        .map(|path| path.to_str().unwrap().to_owned())
        .filter(|path| path.ends_with(".c"))
        .collect()
}

#[test]
fn every_program_passes_its_checks() {
    programs().iter().for_each(|program| passes(program, &["-O0"]));
}

#[test]
fn every_program_passes_when_optimised() {
    programs().iter().for_each(|program| passes(program, &["-O2"]));
}

/// Many passes leave most programs as they were, and those need not be run again.
#[test]
fn every_program_passes_with_each_pass_alone() {
    for program in programs() {
        let plain = output(&[&program]);
        let flags = pass_names().into_iter().map(|name| format!("-f{name}"));
        flags
            .filter(|flag| output(&[flag, &program]) != plain)
            .for_each(|flag| passes(&program, &[&flag]));
    }
}

fn passes(program: &str, flags: &[&str]) {
    let dir = Scratch::new();
    minic()
        .args(flags)
        .args([program, "-lm", "-o", &dir.path("prog")])
        .assert()
        .success()
        .stderr("");
    Command::new(dir.path("prog"))
        .assert()
        .append_context("program", format!("{program} {flags:?}"))
        .success();
}
