//! `minic alloc`.
use crate::common::*;

const CROSSING: &str = "int g(int); int f(int a, int b) { return (a + b) * g(a) + a; }";

/// The line of `report` that gives the home of `name`.
fn verdict<'a>(report: &'a str, name: &str) -> &'a str {
    let is_its = |line: &&str| line.trim_start().starts_with(&format!("{name} "));
    report.lines().find(is_its).unwrap_or_else(|| panic!("no {name} in {report}"))
}

#[test]
fn the_reference_listing() {
    let report = output(&["alloc", "int g(int); int f(int a, int b) { return (a + b) * g(a); }"]);
    assert!(report.starts_with("f:\n  values:\n    a   : int -> register r"), "{report}");
    assert!(verdict(&report, "t.0").contains(" -> register r12    live across the call at 1"));
    let liveness = "  flow:
    0 add [t.0 = a + b] use={a, b} in={a, b} out={a, t.0}
    1 call [t.1 = call g(a)] use={a} in={a, t.0} out={t.0, t.1}
    2 mul [t.2 = t.0 * t.1] use={t.0, t.1} in={t.0, t.1} out={t.2}
    3 return [return t.2] use={t.2} in={t.2} out={}
  interference:
    a : {b, t.0}
    b : {a}
    t.0 : {a, t.1}
    t.1 : {t.0}
    t.2 : {}
";
    assert!(report.contains(liveness), "{report}");
    assert!(report.ends_with("  frame-bytes=16 spill-count=0\n"), "{report}");
}

#[test]
fn a_value_stays_live_round_a_loop_and_an_unread_one_is_never_live() {
    let text = "int f(int n, int k) { int idle = 0; while (n > k) n = n - k; return n; }";
    let report = output(&["alloc", text]);
    assert!(report.contains("[idle = 0] use={} in={n, k} out={n, k}\n"), "{report}");
    assert!(report.contains("[goto L0] use={} in={n, k} out={n, k}\n"), "{report}");
}

#[test]
fn a_spill_names_its_rival_and_the_slot_that_the_code_uses() {
    let text = "int f(int hot, int cold) { while (hot) hot = hot / hot; return cold; }";
    let report = output(&["alloc", "--regs", "1", text]);
    let line = verdict(&report, "cold");
    assert!(
        line.contains("-> spill slot [rbp-")
            && line.contains("lost rdi to hot (short-lived, weight ")
    );
    let slot = &line[line.find('[').unwrap()..=line.find(']').unwrap()];
    assert!(output(&["--regs", "1", text]).contains(&format!("mov {slot}, rsi")));
    assert!(report.ends_with(" spill-count=1\n"), "{report}");
}

#[test]
fn a_short_lived_value_chooses_before_a_heavier_one() {
    let text = "int f(int n, int *p) { while (n) n = n * n - n * *p; return n; }";
    let report = output(&["alloc", "-O", "--regs", "1", text]);
    assert!(verdict(&report, "n").contains("(short-lived, weight "), "{report}");
}

#[test]
fn a_value_that_is_fused_away_has_no_home() {
    let text = "double add(double s, double *p) { double v = *p; s += v; return s; }";
    for fusing in ["-O", "-ffuse"] {
        let report = output(&["alloc", fusing, text]);
        assert!(verdict(&report, "v").contains("-> nowhere"), "{report}");
        assert!(verdict(&report, "v").contains("never put in xmm"), "{report}");
    }
    let report = output(&["alloc", "-O", "-fno-fuse", text]);
    assert!(verdict(&report, "v").contains("-> register xmm"), "{report}");
}

#[test]
fn without_a_safe_register_the_calls_are_weighed() {
    let report = output(&["alloc", "--regs", "4", CROSSING]);
    assert!(verdict(&report, "a").contains("around calls only 2 moves x 1 = 2"), "{report}");
    assert!(output(&["alloc", "--regs", "0", CROSSING]).contains("the pool is empty"));
}

#[test]
fn what_must_live_in_memory_says_why() {
    let text = "int x, *p = &x, a[2]; volatile int v; long double d = 1; *p + *a + v + d";
    let report = output(&["alloc", text]);
    for (name, why) in [("x", "address is taken"), ("a", "aggregate"), ("v", "it is volatile")] {
        let line = verdict(&report, name);
        assert!(line.contains("-> frame slot [rbp-") && line.contains(why), "{line}");
    }
    assert!(verdict(&report, "d").ends_with("a long double always lives in memory"));
}

#[test]
fn constants_take_registers_until_they_are_optimised_away() {
    assert!(verdict(&output(&["alloc", "int f(int a) { return a + 7; }"]), "#7").contains("regi"));
    assert!(!output(&["alloc", "-O", "int f(int a) { return a + 7; }"]).contains("#7"));
}

#[test]
fn a_huge_function_says_what_it_leaves_out() {
    let names: Vec<String> = (0..600).map(|n| format!("v{n}")).collect();
    let text = format!("int f(int {}) {{ return {}; }}", names.join(", int "), names.join("+"));
    let report = output(&["alloc", &text]);
    assert!(report.contains("v23, ... 576 more}") && report.contains("... 300 more, which --all"));
    assert!(report.lines().count() < 2600);
    assert!(output(&["alloc", "--all", &text]).contains("over 500 variables are in scope"));
}

#[test]
fn setjmp_is_named_as_the_reason_for_a_slot() {
    let report = output(&["alloc", "int setjmp(); int f(int n) { setjmp(0); return n; }"]);
    assert!(report.contains("the function calls setjmp") && !report.contains("address is taken"));
}

#[test]
fn the_chart_shows_lives_calls_and_spills() {
    let report = output(&["alloc", "--regs", "0", CROSSING]);
    let chart = report.split("  ranges:").nth(1).unwrap();
    let bars: Vec<&str> = chart.lines().filter_map(|line| line.split('|').nth(1)).collect();
    let expected = ["0   1   2   3   4", "    C", "~~~~~~~~~~~~~~", "~~", "  ~~~~~~~~"];
    assert_eq!(bars[..5], expected);
    assert!(output(&["alloc", CROSSING]).contains("|==\n"));
}

#[test]
fn the_interference_graph_has_each_edge_once() {
    let graph = output(&["alloc", "--dot", "int f(int a, int b) { return a + b; }"]);
    assert!(graph.starts_with("graph {") && graph.contains(r#"n0 [label="a\l" + "r"#), "{graph}");
    assert_eq!(
        graph.lines().filter(|line| line.contains("--")).collect::<Vec<_>>(),
        ["  n0 -- n1"]
    );
}

#[test]
fn three_address_code_has_homes_and_a_page() {
    let dir = Scratch::new();
    let lab = dir.write("lab.tac", "t1 = a + b\nx = t1 * a\n");
    assert!(output(&["alloc", &lab]).contains("[t1 = a + b] use={a, b} in={a, b} out={a, b, t1}"));
    assert!(output(&["explain", &lab]).contains(r#"{"text":"x = t1 * a","source":1"#));
    let empty = dir.write("empty.tac", "return\n");
    assert!(output(&["explain", &empty]).contains(r#"{"text":"  ret""#));
}

#[test]
fn spilled_values_that_are_never_alive_together_share_their_room() {
    let frame = |statements: usize| {
        let body = "x = x * x + 1;".repeat(statements);
        let listing = output(&[&format!("long double f(long double x) {{ {body} return x; }}")]);
        listing.lines().find(|line| line.contains("sub rsp")).unwrap().to_owned()
    };
    assert_eq!(frame(100), frame(2));
}

#[test]
fn twelve_doubles_fit_in_registers_unless_the_pool_is_cut() {
    let loads: String = (0..12).map(|n| format!("double v{n} = p[{n}];")).collect();
    let product: String = (0..12).map(|n| format!(" * v{n}")).collect();
    let text = format!("double f(double *p) {{ {loads} return p[12]{product}; }}");
    assert!(output(&["alloc", &text]).ends_with(" spill-count=0\n"));
    assert!(!output(&["alloc", "--regs", "8", &text]).ends_with(" spill-count=0\n"));
}

#[test]
fn the_frame_is_drawn_with_every_byte_accounted_for() {
    let text =
        "int g(char *); int f(int a, long double x) { char s[5]; return g(s) + a + (int)x; }";
    let expected = "  frame:
    [rbp+16] | 16 bytes | the argument x
    [rbp+8]  |  8 bytes | the return address
    [rbp+0]  |  8 bytes | the caller's rbp
    [rbp-8]  |  8 bytes | the caller's r12
    [rbp-24] | 16 bytes | spilled x
    [rbp-29] |  5 bytes | slot s
    [rbp-32] |  3 bytes | padding  <- rsp
";
    let report = output(&["alloc", text]);
    assert!(report.contains(expected), "{report}");
    assert!(output(&["alloc", "--regs", "4", CROSSING]).contains(" during a call"));
    assert!(output(&["alloc", "1+2"]).contains("  frame:\n    nothing is kept on the stack\n"));
}

#[test]
fn in_fib_the_same_sum_keeps_one_value_and_spills_another() {
    let fib = "int fib(int n) { if (n < 2) return n; return fib(n - 1) + fib(n - 2); }";
    let report = output(&["alloc", fib]);
    let kept = "weight 3.5 = 2 uses x 1 + 3 uses x 0.5; a slot would cost 3.5, and saving it \
        around calls only 2 moves x 0.5 = 1; r12 is not worth a push for under 0.6 calls";
    assert!(verdict(&report, "n").ends_with(kept), "{report}");
    let spilled = "a slot costs 1, and saving it around calls no less: 2 moves x 0.5 = 1";
    assert!(verdict(&report, "t.1").contains(spilled), "{report}");
}

#[test]
fn a_tie_is_called_one() {
    let report = output(&["alloc", "--regs", "1", "int f(int a, int b) { return a + b; }"]);
    assert!(verdict(&report, "b").ends_with("weight 2: a tie, and it comes first)"), "{report}");
}

#[test]
fn the_legend_comes_once() {
    let report = output(&["alloc", "int f(int a) { return a; } int g(int b) { return b; }"]);
    assert_eq!(report.matches("  legend:\n    A weight adds up").count(), 1, "{report}");
}

#[test]
fn a_value_that_crosses_a_call_waits_for_its_turn() {
    let text = "int g(void); int f(int n) { int kept = g(); int last = kept + g(); return last * n * n * n; }";
    let report = output(&["alloc", "-O", "--regs", "5", text]);
    assert!(verdict(&report, "n").contains("register r12"), "{report}");
}

#[test]
fn one_of_many_cases_weighs_little_against_what_every_round_uses() {
    let cases: String = (1..200).map(|n| format!("case {n}: g({n}); break; ")).collect();
    let rare = "case 0: for (int i = 0; i < 9; i++) for (int j = 0; j < 9; j++) g(j + j);";
    let text =
        format!("void g(int); void f(int *pc) {{ for (;;) switch (*pc++) {{ {cases} {rare} }} }}");
    let report = output(&["alloc", "-O", "--regs", "5", &text]);
    assert!(verdict(&report, "pc").contains("register r12"), "{report}");
}
