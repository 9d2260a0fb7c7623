//! What each pass does to a small function, and what it must leave alone.
mod common;
use common::*;

/// The instructions of the last function in `text`, with `flags`.
fn code(flags: &str, text: &str) -> String {
    let assembly = output(&[flags.split(' ').collect(), vec![text]].concat());
    let function = assembly.rsplit("@function").next().unwrap().split(".size").next().unwrap();
    function.lines().skip(2).map(|line| format!("{}; ", line.trim())).collect()
}

#[test]
fn dead_code_goes_but_effects_stay() {
    let text =
        "int g(void); int f(int a, volatile int *p) { int x = a * a; x = *p + g(); return a; }";
    assert!(code("-O0", text).contains("imul") && code("-O2 -fno-dce", text).contains("imul"));
    let after = code("-fdce", text);
    assert!(
        !after.contains("imul") && after.contains("call g") && after.contains("ptr [rsi]"),
        "{after}"
    );
}
