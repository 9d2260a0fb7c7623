//! `minic stack`: bytecode for a stack machine.
mod common;
use common::*;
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
