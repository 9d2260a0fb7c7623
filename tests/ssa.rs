//! `minic ir --ssa`.
mod common;
use common::*;

#[test]
fn a_loop_has_a_phi_for_each_live_variable_that_it_changes() {
    let text = "int f(int n, int k) { int half; while (n > k) n = half = n / 2; return n; }";
    let listing = output(&["ir", "--ssa", text]);
    assert!(listing.starts_with("function f(n₀, k):\n# B0\n"), "{listing}");
    assert!(listing.contains("# B1\nL0:\nn₁ = φ(B0: n₀, B3: n₂)\nif n₁ <= k goto"), "{listing}");
    assert_eq!(listing.matches('φ').count(), 1, "{listing}");
}

#[test]
fn a_variable_whose_declaration_is_jumped_past_starts_undefined() {
    let text = "int f(int c) { if (c) goto on; int x = 1; on: return x; }";
    let listing = output(&["ir", "--ssa", text]);
    assert!(listing.contains("# B0\nundef x₀\n") && listing.contains("return x₂"), "{listing}");
}

#[test]
fn a_lab_says_which_versions_are_its_results() {
    let dir = Scratch::new();
    let lab = dir.write("lab.tac", "x = a\nx = x + 1\n");
    assert_eq!(output(&["ir", "--ssa", &lab]), "# B0\nx₀ = a\nx₁ = x₀ + 1\n# results: a, x₁\n");
}
