//! `minic compare`: an answer is run beside its question.
use {crate::common::*, crate::model::random_lab};

/// The status and the report. An answer that starts with `load` is risc code.
fn compare(question: &str, answer: &str, args: &[&str]) -> (i32, String) {
    let dir = Scratch::new();
    let name = if answer.starts_with("load") { "b.risc" } else { "b.tac" };
    dir.write("a.tac", question);
    dir.write(name, answer);
    let mut command = minic();
    let run = command.current_dir(&dir.0).args(["compare", "a.tac", name]).args(args).output();
    let run = run.unwrap();
    (run.status.code().unwrap(), String::from_utf8([run.stdout, run.stderr].concat()).unwrap())
}

#[track_caller]
fn gives(status: i32, question: &str, answer: &str, part: &str) {
    let (found, report) = compare(question, answer, &["--steps=2000"]);
    assert!(found == status && report.contains(part), "status {found}:\n{report}");
}

#[test]
fn agreement_comes_with_the_counts() {
    let report = "the programs agree on 1 input\n  a.tac: 3 instructions, 7.0 run on average\n  \
        b.risc: 2 instructions, 2.0 run on average\n";
    let question = "i = 0\nL: i = i + 1\nif i < n goto L\nend:";
    assert_eq!(compare(question, "load r1, 3\nstore i, r1", &["n=3"]), (0, report.into()));
    gives(0, "x = a * 8", "y = a << 3\nx = y", "not compared, as only b.tac has them: y");
    gives(0, "t1 = a + a\nt2 = t1 + t9", "t2 = a * 2\nt2 = t2 + t9", "agree");
}

#[test]
fn a_difference_comes_with_its_input() {
    let report = "the programs differ on a=3\n  a.tac: x = 6\n  b.tac: x = 9\n";
    assert_eq!(compare("x = a + a", "x = a * a", &["a=3"]), (1, report.into()));
    gives(1, "x = 1", "x = 2", "the programs differ on any input\n");
    gives(1, "x = a\ny = a", "x = a", "b.tac: y = ");
    gives(1, "x = a", "x = a\na = 0", "b.tac: a = 0");
    gives(1, "return a", "a = a", "b.tac: returns nothing");
    gives(1, "a[i] = 1\nx = a[j]", "x = a[j]\na[i] = 1", "a.tac: x = 1");
    gives(1, "a[i] = 1", "a[i] = 1\na[400] = 0", "b.tac: a[400] = 0");
    gives(1, "call f(a)\ncall f(1)", "call f(a)", "a.tac: call 2 is f(1)");
}

#[test]
fn a_given_input_is_used_or_refused() {
    let report = "the programs differ on call.1=77\n  a.tac: x = 77\n  b.tac: x = 0\n";
    assert_eq!(compare("x = call f()", "call f()\nx = 0", &["call.1=77"]), (1, report.into()));
    for stray in ["m=1", "m[4]=1"] {
        let refusal = "minic: error: neither program has an input 'm'\n";
        assert_eq!(compare("x = n", "x = n", &[stray]), (1, refusal.into()));
    }
}

#[test]
fn edges_equal_values_and_the_programs_own_numbers_are_tried() {
    gives(1, "x = a < b", "x = a <= b", "differ");
    gives(1, "x = a / 2", "x = a >> 1", "on a=-");
    gives(1, "t1 = a + 1\nx = t1 > a", "x = 1", "on a=2147483647");
    gives(1, "x = a > 12345", "x = a >= 12345", "on a=12345");
    gives(1, "t1 = a == b\nt2 = c == d\nt3 = a == c\nt4 = t1 & t2\nx = t3 & t4", "x = 0", "x = 1");
}

#[test]
fn faults_and_endless_runs_are_told_as_they_are() {
    gives(0, "x = a / a", "x = 1", "in which a.tac divides by zero at line 1, as on a=0");
    gives(1, "x = 1", "x = a / a", "b.tac: divides by zero at line 1");
    gives(1, "x = 1 / 0", "x = 1 / 0", "nothing was compared");
    gives(1, "L: goto L", "L: goto L", "a.tac has not ended after 2000 steps");
    let count_down = |test| format!("L: if n {test} 0 goto E\nn = n - 1\ngoto L\nE:");
    gives(0, &count_down("<="), &count_down("<="), "left out");
    gives(1, &count_down("<="), &count_down("=="), "may differ on n=-");
}

#[test]
fn functions_are_run_and_addresses_refused() {
    gives(0, "x = call twice(a)\nfunction twice(n):\nt1 = n + n\nreturn t1", "x = 2 * a", "agree");
    gives(0, "function f(a):\nreturn a", "load r1, a\nstore _result, r1", "agree");
    gives(1, "x = 1", "x = [p]", "b.tac:1:1: error: 'compare' knows arrays");
}

#[test]
fn minics_own_answers_are_right() {
    let dir = Scratch::new();
    for seed in 0..6 {
        let text = random_lab(seed);
        // Only a lab with a loop has a counter.
        let counter: &[&str] = if text.contains("n = n + 1") { &["n=0"] } else { &[] };
        let lab = dir.write("lab.tac", text);
        let better = dir.write("better.tac", output(&["opt", &lab]));
        let risc = dir.write("lab.risc", output(&["--target=risc", &lab]));
        output(&[&["compare", &lab, &better], counter].concat());
        output(&[&["compare", &risc, &lab], counter].concat());
    }
}

#[test]
fn only_the_results_are_live_at_the_end() {
    let dir = Scratch::new();
    dir.write(
        "q.tac",
        "i = 0; s = 0\nL: t1 = i * 4; s = s + t1; i = i + 1; if i < 5 goto L\nd = s * a",
    );
    dir.write("a.tac", "j = 0; s = 0\nL: s = s + j; j = j + 4; if j < 20 goto L");
    let run = |line: &str| minic().current_dir(&dir.0).args(line.split(' ')).assert();
    run("compare q.tac a.tac").code(1);
    run("compare --results s q.tac a.tac").success();
    run("run --results=s,t1 q.tac a=2").success().stdout("s = 40\nt1 = 16\n");
    let optimised = run("opt --results s q.tac").success();
    assert!(!String::from_utf8_lossy(&optimised.get_output().stdout).contains("d ="));
    let risc = run("--target risc --results s q.tac a=1").success();
    dir.write("q.risc", &risc.get_output().stdout);
    run("compare --results s q.tac q.risc a=1").success();
    run("alloc --results z q.tac").code(1).stderr(predicates::str::contains("names 'z'"));
    run("ir --results s 1").code(1).stderr(predicates::str::contains("is for a lab"));
}

#[test]
fn many_answers_get_a_row_each() {
    let dir = Scratch::new();
    for (name, text) in
        [("q", "t1 = a; x = t1 + a"), ("a", "x = a * 2"), ("b", "x = = 1"), ("c", "x = a")]
    {
        dir.write(&format!("{name}.tac"), text);
    }
    let run =
        minic().current_dir(&dir.0).args("compare q.tac a.tac b.tac c.tac a=3".split(' ')).assert();
    run.code(1).stderr(predicates::str::contains("b.tac:1:")).stdout(
        "file\tverdict\tinstructions\trun\tdetail\n\
         a.tac\tright\t1\t1.0\tthe programs agree on 1 input\n\
         b.tac\trefused\t-\t-\t-\n\
         c.tac\twrong\t1\t-\tthe programs differ on a=3\n",
    );
}
