//! Random programs must do what gcc's builds of them do.
use crate::common::*;
use crate::generate::program::{Mode, program};
use assert_cmd::Command;

/// Options that add code to the making of each frame and array.
const HARDENED: &str = "-O2 -fstack-protector-all -fstack-clash-protection";

/// The exit status and output of a program.
fn run(path: &str) -> (Option<i32>, String) {
    let ran =
        Command::new("sh").args(["-c", "ulimit -t 10 && exec \"$0\"", path]).output().unwrap();
    (ran.status.code(), String::from_utf8_lossy(&ran.stdout).into_owned())
}

fn gcc(args: &[&str]) {
    Command::new("gcc").arg("-w").args(args).arg("-lm").assert().success();
}

/// Writes `text` to a file that outlives the test if the test fails.
fn with_source(name: &str, text: &str, test: impl FnOnce(&str)) {
    let path = format!("{}/{name}.c", env!("CARGO_TARGET_TMPDIR"));
    std::fs::write(&path, text).unwrap();
    test(&path);
    std::fs::remove_file(path).unwrap();
}

fn agrees_with_gcc(source: &str, flags: &[String]) {
    let dir = Scratch::new();
    let built = dir.path("prog");
    // The sanitiser stops the program if the generator has let undefined behaviour in.
    gcc(&["-fsanitize=undefined", "-fsanitize-undefined-trap-on-error", source, "-o", &built]);
    let expected = run(&built);
    assert!(expected.0.is_some(), "{source} does not end well under gcc");
    for flag in flags {
        minic().args(flag.split(' ')).args([source, "-o", &built]).assert().success();
        assert_eq!(run(&built), expected, "{source} with {flag}");
    }
}

fn each_agrees(
    name: &str,
    program: fn(u64) -> String,
    seeds: impl IntoIterator<Item = u64>,
    flags: &[String],
) {
    for seed in seeds {
        with_source(&format!("{name}-{seed}"), &program(seed), |source| {
            agrees_with_gcc(source, flags)
        });
    }
}

#[test]
fn programs_agree_at_each_level_and_with_each_pass_alone() {
    let mut flags = vec!["-O0".into(), "-O2".into()];
    flags.extend(pass_names().iter().map(|name| format!("-f{name}")));
    for seed in crate::generate::seeds(2) {
        let text = program(seed, Mode::Everything);
        with_source(&format!("program-{seed}"), &text, |source| agrees_with_gcc(source, &flags));
    }
}

#[test]
fn programs_of_scalars_agree_at_each_level() {
    let flags = ["-O0".into(), "-O2".into()];
    for seed in crate::generate::seeds(3) {
        let text = program(seed, Mode::Scalars);
        with_source(&format!("scalars-{seed}"), &text, |source| agrees_with_gcc(source, &flags));
    }
}

#[test]
fn programs_of_scopes_and_jumps_agree_at_each_level() {
    let flags = ["-O0", "-O2", "-flicm", "-O2 --regs 1", HARDENED].map(String::from);
    each_agrees("scopes", crate::generate::scopes::program, crate::generate::seeds(4), &flags);
}

#[test]
fn programs_of_loops_agree_at_each_level() {
    let flags =
        ["-O2", "-O2 -fno-unroll", "-flicm -fwiden -funroll -finvert -fversion"].map(String::from);
    each_agrees("loops", crate::generate::loops::program, crate::generate::seeds(2), &flags);
}

#[test]
fn pointers_that_pass_through_integers_agree() {
    let flags = ["-O2", "-O2 -fno-promote", "-fcse -flicm -fkeep"].map(String::from);
    each_agrees(
        "disguises",
        crate::generate::disguises::program,
        crate::generate::seeds(2),
        &flags,
    );
}

#[test]
fn cycles_with_several_ways_in_agree() {
    let flags = ["-O2", "-O2 -fno-unroll -fno-jumps -fno-thread"].map(String::from);
    each_agrees("tangles", crate::generate::tangles::program, crate::generate::seeds(2), &flags);
}

#[test]
fn programs_of_values_agree_at_each_level() {
    let flags = ["-O2", "-O2 -fno-bytes", "-O2 -fno-inline -fno-cse --regs 2"].map(String::from);
    for seed in crate::generate::seeds(2) {
        let text = crate::generate::values::program(seed);
        with_source(&format!("values-{seed}"), &text, |source| {
            agrees_with_gcc(source, &flags);
            interprets(source, &["-O"]);
        });
    }
}

#[test]
fn loops_over_elements_agree_at_any_distance() {
    let flags = ["-O2", "-O2 --regs=2"].map(String::from);
    each_agrees("lanes", crate::generate::lanes::program, crate::generate::seeds(2), &flags);
}

#[test]
fn programs_agree_under_each_allocator() {
    for seed in crate::generate::seeds(1) {
        let texts = [
            program(seed, Mode::Everything),
            crate::generate::scopes::program(seed),
            crate::generate::loops::program(seed),
            crate::generate::values::program(seed),
            crate::generate::lanes::program(seed),
        ];
        for (turn, text) in (seed..).zip(texts) {
            let mut flags = Vec::new();
            for allocator in ["colouring", "linear-scan"] {
                flags.push(format!("--allocator {allocator} -O2"));
                flags.push(format!("--allocator {allocator} -O{} --regs {}", turn % 2, turn % 9));
            }
            with_source(&format!("homes-{seed}"), &text, |source| agrees_with_gcc(source, &flags));
        }
    }
}

#[test]
fn the_interpreter_agrees_about_scopes_and_jumps() {
    for seed in crate::generate::seeds(2) {
        let text = format!("#define INTERPRETED\n{}", crate::generate::scopes::program(seed));
        with_source(&format!("lives-{seed}"), &text, |source| interprets(source, &["-O0", "-O"]));
    }
}

/// Has minic build each side of the calls in turn, and gcc the other.
fn mixes_with_gcc(source: &str) {
    let dir = Scratch::new();
    let [caller, callee, ours, built] = ["1.o", "2.o", "3.o", "prog"].map(|name| dir.path(name));
    gcc(&["-c", "-DCALLER", source, "-o", &caller]);
    gcc(&["-c", source, "-o", &callee]);
    gcc(&[&caller, &callee, "-o", &built]);
    let (status, expected) = run(&built);
    assert_eq!(status, Some(0), "{source} does not end well under gcc");
    for level in ["-O0", "-O2"] {
        for (side, theirs) in [("-DCALLER", &callee), ("-UCALLER", &caller)] {
            output(&["-c", level, side, source, "-o", &ours]);
            gcc(&[&ours, theirs, "-o", &built]);
            let (status, got) = run(&built);
            let difference =
                got.lines().zip(expected.lines()).enumerate().find(|(_, (a, b))| a != b);
            assert_eq!((status, difference), (Some(0), None), "{source} with {level} {side}");
            assert_eq!(got.len(), expected.len(), "{source} with {level} {side}");
        }
    }
}

#[test]
fn layouts_and_calls_agree() {
    for seed in crate::generate::seeds(3) {
        let text = crate::generate::signatures::signatures(seed);
        with_source(&format!("signatures-{seed}"), &text, mixes_with_gcc);
    }
}

/// Checks that `minic run`, with each of `flags`, does what the native program does.
fn interprets(source: &str, flags: &[&str]) {
    let dir = Scratch::new();
    output(&[source, "-o", &dir.path("prog")]);
    let expected = run(&dir.path("prog"));
    for flag in flags {
        let ran = minic().arg("run").args(flag.split(' ')).arg(source).output().unwrap();
        let got = (ran.status.code(), String::from_utf8_lossy(&ran.stdout).into_owned());
        assert_eq!(got, expected, "{source} with {flag}: {}", String::from_utf8_lossy(&ran.stderr));
    }
}

#[test]
fn the_interpreters_agree_with_native_code() {
    for seed in crate::generate::seeds(2) {
        let [any, scalars] = [Mode::Everything, Mode::Scalars].map(|mode| program(seed, mode));
        with_source(&format!("run-{seed}"), &any, |source| interprets(source, &["-O0", "-O"]));
        let all = ["-O0", "-O", "--stack"];
        with_source(&format!("stack-{seed}"), &scalars, |source| interprets(source, &all));
    }
}

#[test]
fn the_x86_interpreter_agrees_and_finds_no_fault() {
    use crate::generate::{disguises, lanes, loops, scopes, tangles, values};
    let any: fn(u64) -> String = |seed| program(seed, Mode::Scalars);
    let kinds = [
        any,
        disguises::program,
        lanes::program,
        loops::program,
        scopes::program,
        tangles::program,
        values::program,
    ];
    for seed in crate::generate::seeds(1) {
        for kind in kinds {
            let text = format!("#define INTERPRETED\n{}", kind(seed));
            if minic()
                .arg("-")
                .write_stdin(&*text)
                .unwrap()
                .stdout
                .windows(5)
                .any(|it| it == b" fld ")
            {
                continue; // It has no x87.
            }
            with_source(&format!("x86-{seed}"), &text, |source| {
                interprets(source, &["--x86", "--x86 -O2"])
            });
        }
    }
}
