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
    let dir = Scratch::new();
    for program in programs() {
        Command::new("cc")
            .args(["-E", "-P", &program, "-o", &dir.path("prog.i")])
            .assert()
            .success();
        let assembly = dir.write("prog.s", output(&[&dir.path("prog.i")]));
        Command::new("cc").args([&assembly, "-o", &dir.path("prog")]).assert().success().stderr("");
        Command::new(dir.path("prog")).assert().append_context("program", program).success();
    }
}
