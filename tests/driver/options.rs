//! No option is silently ignored: with any command, it is refused or it changes what comes out.
use crate::common::*;
use predicates::str::contains;

const PROGRAM: &str = "
#ifndef N
#define N 2
#endif
typedef char Row[N];
int step(int a, int b, int c) {
    int x = a * (N + 3);
    if (x < b) x = x * c + (a - b) * (b - c);
    return x;
}
int main(void) { return step(3, 40, 5); }";

/// Each changes the assembly of that program, or what is made of it.
const OPTIONS: &str = "-DN=7 -O -ffold -finline -fpeephole --regs=2 --target=risc -g -E -c -MD \
    -fcf-protection -fstack-protector-all -fverbose-asm -ffunction-sections -lz -shared \
    -Wa,-x --function=step --dot --raw --trace --all --ssa";

/// The commands that `--help` lists and that show C, and the other ways to use them.
fn usages() -> Vec<String> {
    let overview = output(&["--help"]);
    let rows = overview.lines().skip_while(|line| !line.starts_with("  tokens "));
    let mut usages: Vec<&str> = rows.map_while(|row| row.split_whitespace().next()).collect();
    usages.retain(|command| !["run", "compare", "playground"].contains(command));
    usages.extend(["ir --raw", "ir --dot", "opt --trace", "opt --passes=dce", "alloc --dot"]);
    usages.push("run --stack --trace");
    // With no passes on, each option that switches one on has something to show.
    let unoptimised = |usage: &str| match usage {
        "opt" | "opt --trace" | "explain" => format!("{usage} -O0"),
        _ => usage.into(),
    };
    usages.into_iter().map(unoptimised).collect()
}

#[test]
fn each_option_is_refused_or_has_an_effect() {
    let dir = Scratch::new();
    dir.write("a.c", PROGRAM);
    // These are honoured, but this program gives them nothing to do.
    let is_idle = |usage: &str, option: &str| match option {
        "--all" => usage.starts_with("alloc"),
        "--target=risc" => usage.starts_with("ir") || usage.starts_with("opt"),
        "--regs=2" if usage.starts_with("opt --trace") => true,
        "-g" => usage.starts_with("run"),
        _ => usage.contains(option) && option != "-O",
    };
    let mut ignored = Vec::new();
    for usage in usages() {
        let run = |option: &str| {
            let words = usage.split(' ').chain(option.split_whitespace());
            minic().current_dir(&dir.0).args(words).arg("a.c").output().unwrap()
        };
        let plain = run("");
        assert!(!plain.stdout.is_empty(), "{usage}");
        for option in OPTIONS.split(' ').filter(|option| !is_idle(&usage, option)) {
            if run(option) == plain {
                ignored.push(format!("{usage} {option}"));
            }
        }
    }
    assert_eq!(ignored, [""; 0]);
}

#[test]
fn a_refusal_names_the_option_and_who_takes_it() {
    for (line, message) in [
        ("alloc --target risc 1", "'alloc' has no use for '--target=risc'; it is for compile"),
        ("ir --regs 2 1", "it is for compile, ir --raw, opt --trace, alloc"),
        ("ir --raw --dot 1", "'ir --dot' has no use for '--raw'\n"),
        ("opt --passes fold -fno-fold 1", "no use for '-fno-fold'"),
        ("opt --passes peephole 1", "'peephole' works on assembly"),
        ("run --regs 2 1", "'run' has no use for '--regs'"),
        ("--target risc --allocator priority 1", "no use for '--allocator'"),
        ("run -fpeephole 1", "no use for '-fpeephole'"),
        ("run -lz 1", "'-lz' needs a linker"),
        ("run --native -S 1", "no use for '-S'"),
        ("ast 1 -- x", "no use for '--'"),
        ("--target risc -g 1", "no use for '-g'"),
        ("opt examples/lab.tac a=1", "no use for 'a=1'"),
        ("run examples/lab.tac -DN", "'-DN' is for C"),
        ("compare -O a.tac b.tac", "no use for '-O'"),
    ] {
        minic().args(line.split(' ')).assert().code(1).stdout("").stderr(contains(message));
    }
}

#[test]
fn the_habits_of_a_gcc_user_are_no_fault() {
    assert_eq!(output(&["run", "-g", "-O2", "-Wall", "-std=c99", "-lm", "-pipe", "6*7"]), "42\n");
}
