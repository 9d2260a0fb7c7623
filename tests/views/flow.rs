//! `minic flow`, on examples that were worked by hand.
use crate::common::*;

/// A loop around a fork, as textbooks draw it to explain reaching definitions.
const LOOP: &str = "\
start: i = m - 1
j = n
a = u1
top: i = i + 1
j = j - 1
if i > j goto join
a = u2
join: i = u3
if j > 0 goto top
";

fn flow(lab: &str, options: &[&str]) -> String {
    let dir = Scratch::new();
    output(&[&["flow", &dir.write("lab.tac", lab)], options].concat())
}

#[track_caller]
fn assert_has(report: &str, part: &str) {
    assert!(report.contains(part), "no\n{part}\nin\n{report}");
}

#[test]
fn a_loop_around_a_fork() {
    let report = flow(LOOP, &[]);
    assert_has(&report, "    B2  from {B1, B4}  to {B3, B4}\n      top:\n      i = i + 1\n");
    let expected = "  dominator tree:
    B0
      B1
        B2
          B3
          B4
            B5
  dominance frontiers:
    B0 : {}
    B1 : {}
    B2 : {B2}
    B3 : {B4}
    B4 : {B2}
    B5 : {}
  loop tree:
    header B2, latches {B4}, body {B2, B3, B4}
";
    assert_has(&report, expected);
}

#[test]
fn an_inner_loop_is_indented_and_a_cycle_with_two_ways_in_is_no_loop() {
    let nest = flow("a: x = 1\nb: if x < y goto b\nif y < z goto a\n", &[]);
    let outer = "    header B1, latches {B3}, body {B1, B2, B3}\n";
    assert_has(&nest, &format!("{outer}      header B2, latches {{B2}}, body {{B2}}\n"));
    let tangle = flow("if x < y goto b\na: x = 1\nb: if y < z goto a\n", &[]);
    assert_has(&tangle, "  loop tree:\n    irreducible: ");
    assert!(!tangle.contains("header"), "{tangle}");
}

#[test]
fn one_function_is_shown_before_or_after_the_passes() {
    let text = "int g(void) { return 1; } int f(int n) { while (0) n++; return n; }";
    let report = output(&["flow", "-O", "--function", "f", text]);
    assert!(report.starts_with("f:\n") && report.ends_with("  loop tree: none\n"), "{report}");
}

#[test]
fn thousands_of_overlapping_loops_are_refused() {
    let each = |text: &str| String::from_iter((0..2000).map(|n| text.replace('@', &n.to_string())));
    let lab = each("top@: x = x + 1\n") + &each("if x == @ goto top@\n");
    let refusal = minic().args(["flow", "-x", "tac", "-"]).write_stdin(lab).assert().code(1);
    refusal.stdout("").stderr(predicates::str::contains("too many overlapping paths"));
}

#[test]
fn the_picture_has_the_graph_and_both_trees() {
    let graph = flow(LOOP, &["--dot"]);
    assert_has(&graph, "  n4 -> n2 [label=\" yes\"]\n");
    assert_has(&graph, "  n9 [label=\"B3\\l\" + \"frontier {B4}\\l\"]\n  n8 -> n9\n");
    assert_has(&graph, r#"  n12 [label="header B2\l" + "latches {B4}\l""#);
}

#[test]
fn liveness_goes_round_a_loop_in_the_second_round() {
    let text = "int f(int c) { int a = 0, b; do { b = a + 1; c += b; a = b * 2; } while (a < 9);
        return c; }";
    let expected = "  gen and kill:
    block  gen     kill
    B0     {}      {a, b}
    B1     {c, a}  {b}
    B2     {a}     {}
    B3     {c}     {}
  round 1:
    block  out     in
    B3     {}      {c} *
    B2     {c}     {c, a} *
    B1     {c, a}  {c, a} *
    B0     {c, a}  {c} *
  round 2, in which nothing changes:
    block  out     in
    B3     {}      {c}
    B2     {c, a}  {c, a}
";
    assert_has(&output(&["flow", "--analysis", "live", text]), expected);
}

#[test]
fn the_variables_of_a_lab_are_live_at_its_exit() {
    let lab = "t1 = a + 1\nx = t1\n";
    assert_has(&flow(lab, &["--analysis=live"]), "at the exit, {a, x}\n");
    assert_has(&flow(lab, &["--analysis=live", "--dot"]), r#""in = {a}\l" + "t1 = a + 1\l""#);
}

#[test]
fn an_unknown_analysis_and_a_huge_function_are_refused() {
    let long = format!("int f(int x) {{ {} return x; }}", "x = x * x;".repeat(5001));
    for (name, message) in [("dead", "the choices are live"), ("live", "'--function NAME'")] {
        let refusal = minic().args(["flow", "--analysis", name, &long]).assert().code(1);
        refusal.stdout("").stderr(predicates::str::contains(message));
    }
}

#[test]
fn reaching_definitions_take_three_rounds() {
    let report = flow(LOOP, &["--analysis", "reaching"]);
    let expected = "    d7 in B4: i = u3
  gen and kill:
    block  gen           kill
    B0     {}            {}
    B1     {d1, d2, d3}  {d4, d5, d6, d7}
    B2     {d4, d5}      {d1, d2, d7}
    B3     {d6}          {d3}
    B4     {d7}          {d1, d4}
";
    assert_has(&report, expected);
    assert_has(&report, "    B2     {d1, d2, d3}      {d3, d4, d5} *\n");
    assert_has(&report, "    B2     {d1, d2, d3, d5, d6, d7}  {d3, d4, d5, d6} *\n");
    assert_has(&report, "  round 3, in which nothing changes:\n");
}

#[test]
fn a_parameter_and_the_result_of_a_call_are_definitions() {
    let text = "int g(int); int f(int n) { if (n) n = g(n); return n; }";
    let report = output(&["flow", "--analysis", "reaching", text]);
    assert!(report.ends_with("    B2     {n@entry, d1}  {n@entry, d1}\n"), "{report}");
}

/// The expressions that are available at the end of `body`.
fn available_after(body: &str) -> String {
    let text = format!("int g, h, call(void); void f(int *p, int a, int b) {{ {body} }}");
    let report = output(&["flow", "--analysis", "available", &text]);
    report[report.rfind('{').unwrap()..].trim_end().to_owned()
}

#[test]
fn an_expression_is_available_only_if_every_path_brings_it() {
    assert_eq!(available_after("g = a + b; while (p) h = 1;"), "{a + b}");
    assert_eq!(available_after("g = a + b; while (p) a = 1;"), "{}");
    assert_eq!(available_after("if (p) g = a + 1; else h = a + 1;"), "{a + 1}");
    assert_eq!(available_after("if (p) g = a + b;"), "{}");
    assert_eq!(available_after("a = a + 1;"), "{}");
}

#[test]
fn an_input_kills_no_expression_by_coming_in() {
    let report = flow("x = 1\nL: y = a + b\nz = v[i]\nif y < z goto L", &["--analysis=available"]);
    assert_has(&report, "B0     {}             {}\n    B1     {a + b, v[i]}  {}\n");
}

#[test]
fn a_load_is_killed_by_what_may_change_its_bytes() {
    assert_eq!(available_after("a = g; h = 1;"), "{[@g]}");
    assert_eq!(available_after("a = g; *p = 1;"), "{}");
    assert_eq!(available_after("a = *p; g = 1;"), "{}");
    assert_eq!(available_after("a = *p; p = 0;"), "{}");
    assert_eq!(available_after("a = g; h = b * b; call();"), "{b * b}");
    assert_eq!(available_after("volatile int v = 1; a = v;"), "{}");
}
