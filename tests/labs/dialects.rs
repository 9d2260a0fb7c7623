//! Labs as textbooks and courses write them.
use crate::common::*;
use predicates::str::contains;

/// What `minic ARGS lab.tac` prints.
fn on(args: &[&str], code: &str) -> String {
    output(&[args, &[&Scratch::new().write("lab.tac", code)]].concat())
}

/// Checks that `code` is read as `own`, and that `own` is read as itself.
#[track_caller]
fn means(code: &str, own: &str) {
    assert_eq!(on(&["ir"], code), own, "{code}");
    assert_eq!(on(&["ir"], own), own);
}

#[track_caller]
fn is_refused(code: &str, message: &str) {
    let run = minic().args(["ir", "-x", "tac", "-"]).write_stdin(code).assert();
    run.code(1).stdout("").stderr(contains(message));
}

#[test]
fn assignments_have_many_spellings() {
    means("\u{feff}x := minus c;\r\ny:=uminus x; z <- y mod 2;\r\n", "x = -c\ny = -x\nz = y % 2\n");
    means("L1: x ← 2 × y\nx ← x − 1\nb = not x", "L1:\nx = 2 * y\nx = x - 1\nb = x == 0\n");
}

#[test]
fn so_have_branches() {
    for (code, own) in [
        ("ifFalse x goto L", "if x == 0 goto L"),
        ("iffalse x < y goto L", "if x >= y goto L"),
        ("IfZ x Goto L;", "if x == 0 goto L"),
        ("if (x) goto L", "if x != 0 goto L"),
        ("if !(x ≤ -1) goto L", "if x > -1 goto L"),
        ("if False x goto L", "if x == 0 goto L"),
        ("IF x = y THEN GOTO L", "if x == y goto L"),
        ("if x <> y then L else L", "if x != y goto L\ngoto L"),
        ("go to L", "goto L"),
    ] {
        means(&format!("L: {code}"), &format!("L:\n{own}\n"));
    }
    is_refused("L: if !a < b goto L", "1:7: error");
}

#[test]
fn the_new_words_are_still_names() {
    for (code, own) in [
        ("x = minus -1", "x = minus - 1"),
        ("ifFalse = mod % div", "ifFalse = mod % div"),
        ("param = not", "param = not"),
        ("if then < jump goto else", "if then < jump goto else"),
        ("if not goto else", "if not != 0 goto else"),
        ("if i8 then goto else", "if i8 then != 0 goto else"),
        ("x = i8[p]", "x = i8 [p]"),
    ] {
        means(&format!("else: {code}"), &format!("else:\n{own}\n"));
    }
}

#[test]
fn lines_may_have_numbers() {
    let own = "i = 0\nL2:\nif i > 9 goto L5\ni = i + 1\ngoto L2\nL5:\n";
    for style in ["(#)", "#:", "#)", "#.", "#", "00#:"] {
        let lines = ["i = 0", "if i > 9 goto (5)", "i = i + 1", "goto 2"];
        let line = |(n, text): (u32, &str)| style.replace('#', &n.to_string()) + " " + text + "\n";
        means(&(1..).zip(lines).map(line).collect::<String>(), own);
    }
    means("100: goto 108\n104: L108: x = 1", "goto L108_\nL108:\nx = 1\nL108_:\n");
    is_refused("1: x = 1\n2: goto 4", "2:9: error: no line starts with the number 4");
    is_refused("1: x = 1\n1: x = 2", "2:1: error: the label '1' is already defined");
}

#[test]
fn a_call_takes_the_last_params() {
    means("param a\nparam 2\nparam b\nx := call f, 3", "x = call f(a, 2, b)\n");
    means("PARAM a\nCALL f\ncall g, 0", "call f(a)\ncall g()\n");
    let nested = "param a\na = 0\nparam b\nt1 = call g, 1\nparam t1\nx = call f, 2";
    means(nested, "t0 = a\na = 0\nt1 = call g(b)\nx = call f(t0, t1)\n");
    is_refused("param a\ncall f, 2", "2:9: error: this needs 2 of 'param x' above, not 1");
    is_refused("param a\nparam b\ncall f, 1", "1:7: error: no call takes this 'param'");
    is_refused("if a goto L\nparam a\nL: call f, 1", "'param' may be read before");
}

#[test]
fn a_quadruple_is_an_instruction() {
    for (code, own) in [
        ("(+, a, -1, x)", "x = a + -1"),
        ("MUL, a, b, x", "x = a * b"),
        ("(mod, a, b, x)", "x = a % b"),
        ("(<=, a, b, x)", "x = a <= b"),
        ("(-, a, -, x)", "x = -a"),
        ("(uminus, a, , x)", "x = -a"),
        ("(:=, 5, _, x)", "x = 5"),
        ("(j, _, _, L)", "goto L"),
        ("j<, a, b, L", "if a < b goto L"),
        ("(j=, a, b, L)", "if a == b goto L"),
        ("(jge, a, b, L)", "if a >= b goto L"),
        ("(jnz, a, _, L)", "if a != 0 goto L"),
        ("(ifFalse, a, _, L)", "if a == 0 goto L"),
        ("(param, a, _, _); (call, f, 1, x)", "x = call f(a)"),
        ("(return, a, _, _)", "return a"),
    ] {
        means(&format!("L: {code}"), &format!("L:\n{own}\n"));
    }
    means("100 (j>, a, 0, 102)\n(101) (=, 0, _, a)", "if a > 0 goto L102\na = 0\nL102:\n");
    is_refused("(+, a, b)", "1:1: error: a quadruple has four fields");
    is_refused("(+, a, b, _)", "error");
    is_refused("(+, a, _, x)", "error");
}

#[test]
fn a_fragment_of_temporaries_keeps_its_results() {
    assert_eq!(on(&["opt"], "t1 = 5\nt2 = t1 + 1"), "t2 = 6\n");
    assert_eq!(on(&["opt"], "t1 = a * 1\nt2 = t1 + b\nt3 = t1 - b"), "t2 = a + b\nt3 = a - b\n");
    assert_eq!(on(&["run"], "t1 = 0\nL: t1 = t1 + 2\nif t1 < 5 goto L"), "t1 = 6\n");
    assert_eq!(on(&["--target=risc", "-O"], "t1 = 5\nt2 = t1 + 1"), "load r1, 6\nstore t2, r1\n");
    assert_eq!(on(&["opt"], "t1 = a + 1\nreturn a"), "return a\n");
}

#[test]
fn a_temporary_that_is_never_written_is_an_input() {
    assert_eq!(on(&["run", "t1=4", "t.2=5"], "x = t1 * t.2"), "t.2 = 5\nt1 = 4\nx = 20\n");
    let code = "t2 = a + t1\nt3 = a + t1\nx = t2 * t3";
    assert_eq!(on(&["opt"], code), "t2 = a + t1\nx = t2 * t2\n");
}

#[test]
fn an_array_needs_no_declaration() {
    means("t1 := 4 * i; x := a[t1]; b[8] := x", "t1 = 4 * i\nx = a[t1]\nb[8] = x\n");
    means("(=[], a, i, x)\n(=, 1.0, _, copy[i])", "x = a[i]\ncopy[i] = 1\n");
    is_refused("x = a[i]\ny = a", "2:5: error: 'a' is both an array and a number");
    is_refused("function f(i):\nx = a[i]", "2:5: error: only code outside a function has arrays");
    is_refused("x = a[-4]", "1:7: error: this number is not from 0 to 65535");
}

#[test]
fn a_store_ends_the_reuse_of_a_load() {
    let code = "x = a[i]\ny = a[i]\na[j] = 2\nz = a[i]\nt1 = 2 * 4\nb[t1] = z";
    assert_eq!(on(&["opt"], code), "x = a[i]\ny = x\na[j] = 2\nz = a[i]\nb[8] = z\n");
}

/// The loop of quicksort, from the Dragon book's chapter on optimisation.
const PARTITION: &str = "(1) i = m-1\n(2) j = n\n(3) t1 = 4*n\n(4) v = a[t1]\n(5) i = i+1\n\
    (6) t2 = 4*i\n(7) t3 = a[t2]\n(8) if t3<v goto (5)\n(9) j = j-1\n(10) t4 = 4*j\n\
    (11) t5 = a[t4]\n(12) if t5>v goto (9)\n(13) if i>=j goto (23)\n(14) t6 = 4*i\n\
    (15) x = a[t6]\n(16) t7 = 4*i\n(17) t8 = 4*j\n(18) t9 = a[t8]\n(19) a[t7] = t9\n\
    (20) t10 = 4*j\n(21) a[t10] = x\n(22) goto (5)\n(23) t11 = 4*i\n(24) x = a[t11]\n\
    (25) t12 = 4*i\n(26) t13 = 4*n\n(27) t14 = a[t13]\n(28) a[t12] = t14\n(29) t15 = 4*n\n\
    (30) a[t15] = x\n";

#[test]
fn arrays_are_inputs_and_outputs() {
    let expected = "i = 2\nj = 1\nm = 0\nn = 4\nv = 5\nx = 9\n\
        a[0] = 2\na[4] = 1\na[8] = 5\na[12] = 7\na[16] = 9\n";
    let dir = Scratch::new();
    for code in [PARTITION, &on(&["opt"], PARTITION)] {
        for level in ["-O0", "-O"] {
            let args = [level, "m=0", "n=4", "a=7,1,9,2", "a[16]=5"];
            assert_eq!(on(&[&["run"], &args[..]].concat(), code), expected);
            on(&[&["-o", &dir.path("lab")], &args[..]].concat(), code);
            assert_cmd::Command::new(dir.path("lab")).assert().success().stdout(expected);
        }
    }
}

#[test]
fn offsets_do_not_overlap_and_are_checked() {
    assert_eq!(on(&["run"], "a[0] = -1\na[1] = 2"), "a[0] = -1\na[1] = 2\n");
    let dir = Scratch::new();
    let file = dir.write("100%d.tac", "t1 = 4 * i\nx = a[t1]");
    let message = "100%d.tac:2: error: a[-4] is outside the offsets 0 to 65535";
    for run in [&["run"][..], &["run", "--native"]] {
        minic().args(run).args([&file, "i=-1"]).assert().code(1).stderr(contains(message));
    }
    minic().args(["run", &file, "i=0", "a=1"]).assert().code(1).stderr(contains("is an array"));
}

#[test]
fn an_unknown_form_is_shown_minics_spelling() {
    for (code, model) in [
        ("x = f(a)", "'x = call f(a, b)'"),
        ("x := a + b * c", "'x = y + z'"),
        ("x = a && b", "'x = y & z'"),
        ("if a < b && c goto L", "'if x < y goto L'"),
        ("x = a[i] + 1", "'x = a[t1]'"),
        ("*p = x", "an array by its name"),
        ("print x", "no input or output"),
        ("BeginFunc 24;", "'function f(a, b):'"),
        ("add r1, r2 => r3", "'x = y + z'"),
    ] {
        is_refused(code, &format!("; minic writes {model}"));
    }
}
