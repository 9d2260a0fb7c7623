//! `minic opt --trace`: the story is in order, and ends in what the compiler really makes.
use crate::common::*;

#[test]
fn a_cause_comes_before_its_effect() {
    let trace = output(&["opt", "--trace", "int f(int a, int b) { return (a - b) * (a - b); }"]);
    let (copy, square) = (trace.find("+ t.1 = t.0\n"), trace.find("+ t.2 = t.0 * t.0\n"));
    assert!(copy.is_some() && copy < square, "{trace}");
    let titles: Vec<&str> = trace.lines().filter(|line| line.starts_with("== f: ")).collect();
    assert_eq!(titles[1..3], ["== f: cse ==", "== f: copyprop =="]);
}

#[test]
fn a_chain_of_any_length_reaches_its_end() {
    let program = format!("int x = 0; {} x", "x = x * 2 + 1;".repeat(20));
    let trace = output(&["opt", "--trace", &program]);
    assert!(trace.contains("  return 1048575\n"), "{trace}");
}

#[test]
fn the_passes_on_assembly_come_last() {
    let program = "void f(long *p) { *p += 1; }";
    let trace = output(&["opt", "--trace", program]);
    let rest = trace.split_once("== f: after ==").unwrap().1;
    let fused = rest.split_once("== f, in assembly: fuse ==\n").unwrap().1;
    assert!(fused.contains("+   add qword ptr [rdi], 1\n"), "{trace}");
    assert!(output(&["explain", program]).contains(r#""pass":"fuse""#));
}

#[test]
fn each_pass_says_what_it_does() {
    let run = minic().args(["opt", "--passes", "nothing", "1"]).assert().code(1);
    let message = String::from_utf8_lossy(&run.get_output().stderr).into_owned();
    assert!(message.contains("\n  invert     tests loops at the bottom\n"), "{message}");
    assert_eq!(message.lines().count(), 1 + pass_names().len());
    assert!(output(&["explain", "2 * 3"]).contains(r#""pass":"fold","about":"works out "#));
}
