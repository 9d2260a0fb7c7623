//! The IR as text: `minic ir` and `minic opt`.
use crate::common::*;
use predicates::str::contains;

#[test]
fn constants_are_shown_in_place() {
    let expected = "function main():\nt.0 = 1 + 2\nt.1 = 3 + 4\nt.2 = t.0 + t.1\nreturn t.2\n";
    assert_eq!(output(&["ir", "(1+2)+(3+4)"]), expected);
    assert_eq!(output(&["ir", "40+2"]), "function main():\nt.0 = 40 + 2\nreturn t.0\n");
}

#[test]
fn variables_keep_their_names_and_only_unusual_widths_are_marked() {
    let text =
        "long g(int); long f(int a, unsigned b) { int x = a; { int x = b / 2; return g(x); } }";
    let expected =
        "function f(a, b):\nx = a\nx.2 = u32 b / 2\nt.0 = i64 call g(x.2)\nreturn i64 t.0\n";
    assert_eq!(output(&["ir", text]), expected);
}

#[test]
fn one_function_can_be_picked_and_idle_ones_from_headers_stay_out() {
    let dir = Scratch::new();
    dir.write("a.h", "static int idle(void) { return 1; } static int used(void) { return 2; }");
    let file = dir.write("a.c", "#include \"a.h\"\nint main() { return used(); }");
    assert!(!output(&["ir", &file]).contains("idle"));
    assert_eq!(output(&["ir", &file, "--function", "used"]), "function used():\nreturn 2\n");
    let missing = minic().args(["ir", &file, "--function=f"]).assert().code(1);
    missing.stderr(contains("no function 'f'; the input defines used, main"));
}

#[test]
fn the_raw_array_has_kills_before_allocation_and_nops_after() {
    let expected = "main:
before alloc_regs:
   0  IMM v0, 40
   1  IMM v1, 2
   2  ADD v2, v0, v1
   3  KILL v1
   4  KILL v0
   5  RETURN v2
   6  KILL v2
after alloc_regs:
   0  IMM rdi, 40
   1  IMM rsi, 2
   2  ADD rdi, rdi, rsi
   3  NOP
   4  NOP
   5  RETURN rdi
   6  NOP
";
    assert_eq!(output(&["ir", "--raw", "40+2"]), expected);
    assert!(
        output(&["ir", "--raw", "int f(int a) { int b = a; return b; }"]).contains("MOV v1(b)")
    );
}

#[test]
fn passes_run_in_the_order_given() {
    let text = "int f(int a) { int n = 2; return a * (n + 3); }";
    let after = |passes| output(&["opt", "--passes", passes, text]);
    assert_eq!(after("constprop,fold,dce"), "function f(a):\nt.0 = a * 5\nreturn t.0\n");
    assert!(after("fold,constprop").contains("n = 2\nt.0 = 2 + 3\n"));
    assert_eq!(output(&["opt", "6*7"]), "function main():\nreturn 42\n");
    let unknown = minic().args(["opt", "--passes=fold,magic", text]).assert().code(1);
    let message = String::from_utf8_lossy(&unknown.get_output().stderr).into_owned();
    assert!(message.contains("'magic'") && pass_names().iter().all(|name| message.contains(name)));
}

#[test]
fn a_trace_shows_each_change_and_keeps_the_names() {
    let text = "int f(int a) { a * a; return a + 2 * 3; }";
    let trace = output(&["opt", "--trace", "--passes=fold,copyprop,dce", text]);
    let fold = "== f: fold ==\n  function f(a):\n  t.0 = a * a\n- t.1 = 2 * 3\n- t.2 = a + t.1\n\
        + t.2 = a + 6\n  return t.2\n";
    assert!(trace.contains(fold) && !trace.contains("copyprop"), "{trace}");
    assert!(trace.contains("== f: dce ==\n  function f(a):\n- t.0 = a * a\n"));
    assert!(trace.ends_with("== f: after ==\n  function f(a):\n  t.2 = a + 6\n  return t.2\n"));
}
