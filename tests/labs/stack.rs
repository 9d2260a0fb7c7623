//! `minic stack`: bytecode for a stack machine.
use crate::common::*;
use predicates::str::contains;

fn listing(text: &str) -> String {
    output(&["stack", text]).lines().collect::<Vec<_>>().join("  ")
}

#[test]
fn the_reference_listing() {
    let expected = "0: Push(2)\n1: Store(0)\n2: Load(0)\n3: Load(0)\n4: Mul\n5: Return\n";
    assert_eq!(output(&["stack", "int x = 2; x * x"]), expected);
}

#[test]
fn forward_jumps_are_patched_and_unused_values_dropped() {
    assert_eq!(
        listing("int f(int a, int b) { while (a < b) f(b, 1); return a; }"),
        "0: Load(0)  1: Load(1)  2: Lt  3: JumpIfFalse(9)  4: Load(1)  5: Push(1)  6: Call(f, 2)  7: Drop  8: Jump(0)  9: Load(0)  10: Return"
    );
}

#[test]
fn operators_show_any_type_but_int() {
    assert_eq!(
        listing("char f(unsigned n) { return n / 2; }"),
        "0: Load(0)  1: Push(2)  2: Div(unsigned int)  3: Convert(char)  4: Return"
    );
}

#[test]
fn what_is_not_covered_is_refused_with_its_place() {
    for (text, message) in [
        ("int n = 1; n * 2.5 > 3", "not a value of type 'double'"),
        ("int x;\nint *p = &x;", "<text>:2:"),
        ("int a[2]; a[1]", "not an access through a pointer, an array or a struct"),
    ] {
        minic().args(["stack", text]).assert().code(1).stdout("").stderr(contains(message));
    }
}

#[test]
fn the_trace_shows_the_stack_after_each_step() {
    let expected = "\
main 0: Push(2)                 [2]
main 1: Store(0)                []
main 2: Load(0)                 [2]
main 3: Load(0)                 [2, 2]
main 4: Mul                     [4]
main 5: Return                  [4]
4
";
    assert_eq!(output(&["run", "--stack", "--trace", "int x = 2; x * x"]), expected);
    assert_eq!(output(&["run", "--stack", "tests/c/control.c"]), "1 2 3 4 5 six 100\n");
}

#[test]
fn the_stack_machine_stops_at_faults() {
    for (text, message) in [
        (
            "int f(int n) { return 1 / n; }\nint main() { f(0); }",
            "  in f at <text>:1\n  in main at <text>:2",
        ),
        ("int main() { return main(); }", "stack overflow"),
        ("int fork(void); fork()", "'fork' is not defined"),
    ] {
        minic().args(["run", "--stack", text]).assert().code(1).stderr(contains(message));
    }
}

#[test]
fn constants_are_folded_when_asked() {
    assert_eq!(output(&["stack", "-O", "1+2*3"]), "0: Push(7)\n1: Return\n");
    assert!(output(&["stack", "-O", "-fno-fold", "1+2*3"]).contains("Mul"));
    assert!(output(&["stack", "-O", "-w", "1/0"]).contains("Div"));
    for (text, value) in [
        ("int x = 1; (x ? 2 : 3) + 4", "6\n"),
        ("int x = 0; -(x || 0) + -(x && 1) - 1", "-1\n"),
        ("(char)200 + (_Bool)256 + (0u - 1) / 2", "2147483592\n"),
        ("(-1 < 1u) + (1L << 40 >> 39) + ~0", "1\n"),
    ] {
        assert_eq!(output(&["run", "--stack", "-O", text]), value, "{text}");
    }
}
