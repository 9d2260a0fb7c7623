//! The self-checking C files in `tests/c/`, one for each feature, and those compared with gcc.
use crate::common::*;
use assert_cmd::Command;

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

#[test]
fn every_program_passes_when_built_for_a_debugger() {
    programs().iter().for_each(|program| passes(program, &["-g"]));
}

/// Each program gets another size of pool, and between them they cover all.
#[test]
fn programs_pass_with_fewer_registers() {
    for (index, program) in programs().iter().enumerate() {
        passes(program, &[["-O0", "-O2"][index / 8 % 2], "--regs", &(index % 8).to_string()]);
    }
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

/// Each file in `tests/compared/` stands for a kind of fault that small compilers are prone to.
#[test]
fn every_compared_program_prints_what_gccs_build_does() {
    let dir = Scratch::new();
    let built = dir.path("prog");
    for entry in std::fs::read_dir("tests/compared").unwrap() {
        let source = entry.unwrap().path();
        let printed = |compiler: &str, level: &str| {
            Command::new(compiler)
                .arg(&source)
                .args([level, "-w", "-lm", "-o", &built])
                .assert()
                .success();
            let run = Command::new(&built).assert().success();
            String::from_utf8_lossy(&run.get_output().stdout).into_owned()
        };
        let expected = printed("gcc", "-O0");
        for level in ["-O0", "-O2"] {
            assert_eq!(printed(MINIC, level), expected, "{} {level}", source.display());
        }
    }
}
