//! Short inputs that once took time or memory out of all proportion.
use crate::common::*;

#[test]
fn thousands_of_variables_stay_live_across_thousands_of_branches() {
    let each =
        |text: &str| (0..2000).map(|n| text.replace('@', &n.to_string())).collect::<String>();
    let text = format!(
        "int main(int c) {{ int sum = 0; {} {} {} return sum % 256; }}",
        each("int v@ = c;"),
        each("if (c == @) sum++;"),
        each("sum += v@;")
    );
    let dir = Scratch::new();
    assert_eq!(status(&["-O2", &dir.write("live.c", text)]), 2001 % 256);
}

#[test]
fn a_type_or_a_range_that_explodes_is_refused() {
    let lines = |text: &str| {
        (0..40)
            .map(|n| text.replace('@', &n.to_string()).replace('#', &(n + 1).to_string()))
            .collect::<String>()
    };
    refused(
        &format!("union u0 {{ int a; }}; {}", lines("union u# { union u@ a, b; };")),
        "this type has too many parts",
    );
    refused(
        &format!("typedef int t0; {}", lines("typedef t@ (*t#)(t@, t@);")),
        "this type has too many parts",
    );
    refused(
        "int a[] = {[0 ... 999999] = 1};",
        "with this range, the initialiser has over 262144 values",
    );
    assert_eq!(status(&["static char a[] = {[0 ... 299999] = 7}; a[123456]"]), 7);
}

#[test]
fn a_result_is_not_kept_alive_across_thousands_of_branches() {
    let products = |count: usize| {
        let test = |n| format!("if (x * {} == y) y++;", n + 77);
        let tests: String = (0..count).map(test).collect();
        let text = format!("int f(int x, int y) {{ {tests} {tests} return y; }}");
        output(&["opt", &Scratch::new().write("a.c", text)]).matches("x * ").count()
    };
    assert!(products(20) <= 20);
    assert!(products(1000) > 1900);
}

#[test]
fn thousands_of_invariants_are_not_kept_alive_throughout_a_loop() {
    let hoisted = |count: usize| {
        let test = |n| format!("if (x * {} == y) g();", 2 * n + 77);
        let tests: String = (0..count).map(test).collect();
        let text = format!("int g(void); void f(int x, int y) {{ do {{ {tests} }} while (--y); }}");
        let ir = output(&["opt", &Scratch::new().write("a.c", text)]);
        ir[..ir.find("\nL").unwrap()].matches("x * ").count()
    };
    assert!(hoisted(20) > 15);
    assert!(hoisted(1000) < 300);
}

/// Builds and runs `lab` with `x=1500`, and returns what it prints.
fn lab_prints(level: &str, lab: &str) -> String {
    let dir = Scratch::new();
    output(&[level, &dir.write("lab.tac", lab), "x=1500", "-o", &dir.path("lab")]);
    let run = std::process::Command::new(dir.path("lab")).output().unwrap();
    String::from_utf8(run.stdout).unwrap()
}

#[test]
fn a_lab_may_have_thousands_of_variables_and_branches() {
    let step = |n| format!("if x < {n} goto L{n}\nv{n:04} = x + {n}\nL{n}:\n");
    let lab: String = (0..2400).map(step).collect();
    let line = |n| format!("v{n:04} = {}\n", if n <= 1500 { 1500 + n } else { 0 });
    let expected = (0..2400).map(line).collect::<String>() + "x = 1500\n";
    assert_eq!(lab_prints("-O0", &lab), expected);
    let better = output(&["opt", "--passes", "dce", &Scratch::new().write("lab.tac", &lab)]);
    assert_eq!(better, lab);
}

#[test]
fn a_lab_may_have_many_variables_and_exits() {
    let step = |n| format!("v{n:03} = x\nif x != {} goto L{n}\nreturn {n}\nL{n}:\n", n + 1400);
    let lab: String = (0..300).map(step).collect();
    let line = |n| format!("v{n:03} = {}\n", if n <= 100 { 1500 } else { 0 });
    let expected = (0..300).map(line).collect::<String>() + "x = 1500\nreturn 100\n";
    assert_eq!(lab_prints("-O2", &lab), expected);
    let better = output(&["opt", &Scratch::new().write("lab.tac", &lab)]);
    assert_eq!(better.matches("return").count(), 1);
    assert_eq!(lab_prints("-O0", &better), expected);
}

#[test]
fn all_of_a_long_function_s_allocation_can_be_shown() {
    let steps: String = (0..5000).map(|n| format!("a = a * 3 + {n};")).collect();
    let dir = Scratch::new();
    let source = dir.write("a.c", format!("int f(int a) {{ {steps} return a; }}"));
    for allocator in ["priority", "colouring", "linear-scan"] {
        let report = output(&["alloc", "--all", "--allocator", allocator, &source]);
        assert_eq!(report.matches(" mul [").count(), 5000);
        assert_eq!(report.matches(" out={a}\n").count(), 5000);
    }
}

#[test]
fn thousands_of_loops_in_a_row_have_an_ssa_form() {
    let loops = "for (int i = 0; i < n; i++) a += i;".repeat(2000);
    let dir = Scratch::new();
    let source = dir.write("a.c", format!("int f(int n, int a) {{ {loops} return a; }}"));
    assert_eq!(output(&["ir", "--ssa", &source]).matches('φ').count(), 2 * 2000);
}

#[test]
fn a_mistake_before_many_braces_is_passed_over_in_one_go() {
    let dir = Scratch::new();
    let text = format!("void f(void) {{ oops {{ {} }} }} int n = other;", "{}".repeat(300_000));
    let said = minic().args(["-c", &dir.write("braces.c", text)]).output().unwrap().stderr;
    assert_eq!(String::from_utf8_lossy(&said).matches("error:").count(), 2);
}
