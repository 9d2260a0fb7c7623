//! `--allocator`: the steps of the textbooks' allocators, and the code that they make.
use crate::common::*;

const ALLOCATORS: [&str; 2] = ["--allocator=linear-scan", "--allocator=colouring"];
const THREE: &str = "int f(int a, int b) { int c = a + b; int d = b * c; return a - d; }";

/// The lines of the section `steps`, with single spaces.
fn steps(args: &[&str]) -> Vec<String> {
    let report = output(&[&["alloc"], args].concat());
    let lines = report.lines().skip_while(|&line| line != "  steps:").skip(1);
    let lines = lines.take_while(|line| line.starts_with("    "));
    lines.map(|line| line.split_whitespace().collect::<Vec<_>>().join(" ")).collect()
}

#[test]
fn linear_scan_spills_the_interval_that_ends_last() {
    let args = ["--allocator", "linear-scan", "--regs", "2", THREE];
    let expected = [
        "take a [0, 2] gets rdi, the first free; active={a:rdi}",
        "take b [0, 1] gets rsi, the first free; active={b:rsi, a:rdi}",
        "evict c [0, 1] gets rdi from a, which ends last; active={b:rsi, c:rdi}",
        "expire b [0, 1] frees rsi; active={c:rdi}",
    ];
    assert_eq!(steps(&args)[..4], expected);
    for command in ["alloc", "explain"] {
        let report = output(&[&[command, "-O0"], &args[..]].concat());
        assert!(report.contains("of the holders, it ends last; lost rdi to c"), "{report}");
    }
}

#[test]
fn arguments_of_one_call_end_together() {
    let text = "void g(int, int); void f(int a) { int b = a * a; g(b, a); }";
    let steps = steps(&["--allocator", "linear-scan", "--regs", "1", text]);
    assert!(steps[1].starts_with("spill b [0, 1] finds none free"), "{steps:?}");
}

#[test]
fn colouring_spills_the_cheapest_of_a_triangle() {
    let expected = [
        "simplify d 1 neighbour < 2 registers",
        "simplify t.0 0 neighbours < 2 registers",
        "candidate a 2 neighbours >= 2 registers; weight 3 / 2 = 1.5, and none is cheaper",
        "simplify b 1 neighbour < 2 registers",
        "simplify c 0 neighbours < 2 registers",
        "select c gets rdi, the first free; neighbours={}",
        "select b gets rsi, the first free; neighbours={c:rdi}",
        "spill a finds none free; neighbours={c:rdi, b:rsi}",
    ];
    assert_eq!(steps(&["--allocator", "coloring", "--regs", "2", THREE])[..8], expected);
}

/// The graph is a square, in which each value has two neighbours.
#[test]
fn a_candidate_gets_a_register_if_its_neighbours_share_one() {
    let text = "int f(int a, int b) { for (;;) { int c = -a, d = -b; a = -c; b = -d; } }";
    let steps = steps(&[ALLOCATORS[1], "--regs", "2", text]).join("\n");
    assert!(steps.starts_with("candidate") && !steps.contains("spill"), "{steps}");
}

#[test]
fn a_crowd_is_kept_out_of_the_graph() {
    let text = format!("{}1{}", "1+(".repeat(150), ")".repeat(150));
    assert_eq!(status(&[ALLOCATORS[1], &text]), 151);
    assert!(steps(&[ALLOCATORS[1], &text])[0].ends_with("are live, too many to colour"));
}

#[test]
fn a_value_that_crosses_a_call_needs_a_register_that_survives_it() {
    let text = "int g(void); double f(int n, double x) { g(); return n + x; }";
    for allocator in ALLOCATORS {
        let report = output(&["alloc", allocator, text]);
        assert!(report.contains(" : int -> register r12 "), "{report}");
        assert!(report.contains("call at 0; no register of its pool survives a call"), "{report}");
    }
}

#[test]
fn each_command_that_allocates_takes_the_choice() {
    let text = "int f(int a, int b) { return a * b - a; }";
    for command in [&["compile"][..], &["ir", "--raw"], &["bytes"], &["alloc", "--dot"]] {
        let with = |allocator| output(&[command, &[allocator, "--regs=2", THREE]].concat());
        assert_ne!(with("--allocator=priority"), with(ALLOCATORS[0]), "{command:?}");
    }
    assert_eq!(output(&["--allocator=priority", text]), output(&[text]));
    minic().args(["--allocator=best", text]).assert().code(1).stdout("");
}

/// A debug build also audits each allocation. Between them, the programs get every size of pool.
#[test]
fn every_test_program_passes_its_checks() {
    let mut paths: Vec<_> = std::fs::read_dir("tests/c").unwrap().flatten().collect();
    paths.retain(|entry| entry.path().extension().is_some_and(|ending| ending == "c"));
    for (index, entry) in paths.iter().enumerate() {
        for (turn, allocator) in (index..).zip(ALLOCATORS) {
            let level = ["-O0", "-O2"][turn % 2];
            let regs = format!("--regs={}", turn % 9);
            let path = entry.path();
            let args = [allocator, level, &regs, path.to_str().unwrap()];
            assert_eq!(status(&args), 0, "{args:?}");
        }
    }
}
