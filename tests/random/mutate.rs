//! Damaged copies of the project's own programs must be compiled or refused, and nothing else.
//!
//!     FIRST_SEED=1 SEEDS=200000 cargo test --release --test random mutate -- --nocapture
//!
//! Each input that goes wrong is kept, and the failure gives the command that shows it.
use crate::common::*;
use crate::generate::{Random, mutation::mutate};
use std::collections::HashSet;
use std::hash::{BuildHasher, RandomState};
use std::os::unix::process::ExitStatusExt;
use std::process::{Command, Output, Stdio};

/// An input that the compiler accepts is also given to one of these.
const VIEWS: &str = "tokens,ast,ast --dot,ir,ir --raw,ir --dot,alloc,alloc --dot,opt,opt --trace,\
    explain,stack,compile --target risc,compile -E,compile -fverbose-asm";

/// Refusals of a whole input, which have no place to point to.
const PLACELESS: [&str; 9] = [
    "no value for the input",
    "cannot be defined beside a lab",
    "only code outside a function has inputs",
    "no function to explain",
    "so it takes one function",
    "this command needs C",
    "this command takes one input",
    "already past that stage",
    "no function 'main' to run",
];

const SIGXCPU: i32 = 24;

/// An input, and the arguments that name it.
#[derive(Clone)]
struct Sample {
    text: Vec<u8>,
    args: &'static str,
}

fn c_files() -> Vec<Sample> {
    let entries = ["tests/c", "tests/compared", "examples"].map(std::fs::read_dir);
    let paths = entries.into_iter().flat_map(Result::unwrap).map(|entry| entry.unwrap().path());
    let mut paths: Vec<_> = paths.filter(|path| path.extension() == Some("c".as_ref())).collect();
    paths.sort();
    // Most of the time would go into reading this header again and again.
    let read = |path| {
        let text = std::fs::read_to_string(path).unwrap();
        text.replace("#include <stdio.h>", "int printf(const char *, ...), puts(const char *);")
    };
    paths.iter().map(|path| Sample { text: read(path).into(), args: "input.c" }).collect()
}

/// The snippets of `test.sh` that are in single quotes.
fn snippets() -> Vec<Sample> {
    let quoted =
        |case: &'static str| case.split_once(' ')?.1.strip_prefix('\'')?.split('\'').next();
    let texts = include_str!("../../test.sh").split("\ntry ").filter_map(quoted);
    texts.map(|text| Sample { text: text.into(), args: "-" }).collect()
}

/// The IR of each sample that has any, as three-address code.
fn three_address(samples: &[Sample], dir: &Scratch) -> Vec<Sample> {
    let print = |(sample, level): (&Sample, &str)| {
        let text = call(dir, sample, &format!("ir {level}")).stdout;
        (!text.is_empty()).then_some(Sample { text, args: "input.tac" })
    };
    samples.iter().zip(["-O0", "-O2"].into_iter().cycle()).filter_map(print).collect()
}

/// Runs minic. The bound on its processor time is thousands of times what it needs, but a
/// program that is interpreted may well never end, so that gets less.
fn call(dir: &Scratch, sample: &Sample, command: &str) -> Output {
    let is_run = command.starts_with("run");
    let name = sample.args.split(' ').next().filter(|&name| name != "-").unwrap_or("input");
    let input = std::fs::File::open(dir.write(name, &sample.text)).unwrap();
    // Only a command that makes a whole program takes a lab's inputs.
    let takes_values = is_run || command.starts_with('-') || command.starts_with("compile");
    let args = sample.args.split(' ').filter(|arg| takes_values || !arg.contains('='));
    Command::new("prlimit")
        .args([if is_run { "--cpu=1:2" } else { "--cpu=60:61" }, "--core=0", MINIC])
        .args(command.split(' ').chain(args))
        .current_dir(&dir.0)
        .stdin(input)
        .stdout(if is_run { Stdio::null() } else { Stdio::piped() })
        .output()
        .unwrap()
}

fn is_located(line: &str) -> bool {
    let Some((place, _)) = line.split_once(": error: ") else { return false };
    place.rsplit(':').take(2).all(|number| number.parse::<u32>().is_ok())
}

struct Checker {
    dir: Scratch,
    hasher: RandomState,
    /// The hashes of the outputs that the assembler has seen.
    assembled: HashSet<u64>,
}

impl Checker {
    /// Whether the input was accepted, or else what went wrong.
    fn check(&mut self, sample: &Sample, command: &str) -> Result<bool, String> {
        let Output { status, stdout, stderr } = call(&self.dir, sample, command);
        let message = String::from_utf8_lossy(&stderr);
        let is_explained = message.lines().any(is_located)
            || PLACELESS.iter().any(|known| message.contains(known));
        match status.code() {
            _ if message.contains("panicked at") => Err(message.into()),
            Some(_) if command.starts_with("run") => Ok(true),
            None if command.starts_with("run") && status.signal() == Some(SIGXCPU) => Ok(true),
            Some(0) if command.starts_with('-') => self.assemble(&stdout).map(|()| true),
            Some(0) => Ok(true),
            Some(1) if !stdout.is_empty() => Err("a refusal with output".into()),
            Some(1) if is_explained => Ok(false),
            _ => Err(format!("{status}: {message}")),
        }
    }

    fn assemble(&mut self, assembly: &[u8]) -> Result<(), String> {
        if !self.assembled.insert(self.hasher.hash_one(assembly)) {
            return Ok(());
        }
        let source = self.dir.write("output.s", assembly);
        let args = ["--fatal-warnings", &source, "-o", "/dev/null"];
        let ran = Command::new("as").args(args).output().unwrap();
        if ran.status.success() { Ok(()) } else { Err(String::from_utf8_lossy(&ran.stderr).into()) }
    }
}

/// A mutated sample, a command that compiles it, and another command.
fn case(seed: u64, groups: &[Vec<Sample>]) -> (Sample, [String; 2]) {
    let random = &mut Random(seed);
    let group = &groups[random.pick(&[0, 0, 0, 0, 0, 1, 1, 2, 2, 3])];
    let (mut sample, donor) = (random.pick(group), random.pick(group));
    for _ in 0..random.pick(&[1, 1, 1, 1, 1, 2, 2, 4]) {
        mutate(random, &mut sample.text, &donor.text);
    }
    let level = random.pick(&["-O0", "-O2"]);
    let extra = random.pick(&["", "", "", "", " -g", " -fPIC", " --regs 0", " --regs 2"]);
    let other = match random.below(32) {
        0 => random.pick(&["run", "run", "run --stack"]),
        _ => random.pick(&VIEWS.split(',').collect::<Vec<_>>()),
    };
    let flags = match other {
        "tokens" | "ast" | "ast --dot" => String::new(),
        "compile -E" | "compile -fverbose-asm" => format!(" {level}{extra}"),
        "ir --raw" | "alloc" | "alloc --dot" | "opt --trace" | "explain" if extra != " -g" => {
            format!(" {level}{extra}")
        }
        _ => format!(" {level}"),
    };
    (sample, [format!("{level}{extra}"), format!("{other}{flags}")])
}

#[test]
fn a_mutated_program_is_compiled_or_refused() {
    let (dir, files, snippets) = (Scratch::new(), c_files(), snippets());
    dir.write("check.h", include_str!("../c/check.h"));
    let printed = three_address(&[&files[..], &snippets].concat(), &dir);
    let lab =
        Sample { text: include_str!("../../examples/lab.tac").into(), args: "input.tac a=1 n=3" };
    let groups = [files, snippets, printed, vec![lab]];
    let mut checker = Checker { dir, hasher: RandomState::new(), assembled: HashSet::new() };
    let (seeds, mut accepted, mut faults) = (crate::generate::seeds(300), 0, 0);
    for seed in seeds.clone() {
        let (sample, commands) = case(seed, &groups);
        for (step, command) in commands.iter().enumerate() {
            match checker.check(&sample, command) {
                Ok(true) if step == 0 => accepted += 1,
                Ok(_) => break,
                Err(fault) => {
                    let kept = format!("{}/mutant-{seed}", env!("CARGO_TARGET_TMPDIR"));
                    std::fs::write(&kept, &sample.text).unwrap();
                    println!("minic {command} {}, on {kept}:\n{fault}", sample.args);
                    faults += 1;
                    break;
                }
            }
        }
    }
    let (count, assembled) = (seeds.count(), checker.assembled.len());
    println!("{count} inputs, {accepted} accepted, {assembled} assembled, {faults} faults");
    assert_eq!(faults, 0);
    assert!(count < 100 || accepted > count / 10, "too few inputs get past the parser");
}

#[test]
fn damaged_assembly_is_run_or_refused() {
    let dir = Scratch::new();
    let mut texts = Vec::new();
    for example in
        ["dispatch", "vectorise", "queens", "volume"].map(|it| format!("examples/{it}.c"))
    {
        texts.push(output(&["-O2", &example]).into_bytes());
        texts.push(Command::new("gcc").args(["-S", "-o-", &example]).output().unwrap().stdout);
    }
    for seed in crate::generate::seeds(150) {
        let random = &mut Random(seed);
        let (mut text, donor) = (random.pick(&texts), random.pick(&texts));
        for _ in 0..random.pick(&[1, 1, 2, 4]) {
            mutate(random, &mut text, &donor);
        }
        let ran = call(&dir, &Sample { text, args: "input.s" }, "run --steps 20000");
        let message = String::from_utf8_lossy(&ran.stderr);
        assert!(ran.status.code().is_some() && !message.contains("panicked"), "{seed}: {message}");
    }
}
