//! Three-address code as input.
use crate::common::*;
use predicates::str::contains;

/// What `minic ARGS lab.tac` prints.
fn on(args: &[&str], code: impl AsRef<[u8]>) -> String {
    output(&[args, &[&Scratch::new().write("lab.tac", code)]].concat())
}

#[test]
fn code_is_printed_back_as_it_was_read() {
    let code = "t1 = 2 + a\nx = t1\nL:\ny = -5\nz = -y\nif x > y goto L\nt2 = u32 x / 3\n\
        goto end\nend:\nreturn t2\n";
    assert_eq!(on(&["ir"], code), code);
    assert_eq!(on(&["ir"], ""), "");
}

#[test]
fn layout_and_comments_do_not_matter() {
    let clean = "L:\nx = a - -1\nif x <= 3 goto L\n";
    assert_eq!(on(&["ir"], "\u{feff}label L\r\n\r\n\tx=a--1\r\nif x<=3 goto L"), clean);
    assert_eq!(on(&["ir"], b"# caf\xe9 \\ \rL: x = a - -1 // \\\nif x <= 3 goto L#\r"), clean);
}

#[test]
fn no_word_is_reserved() {
    let code = "goto = i8 - 1\nlabel = goto & u8\nif = i64 -1\nreturn = if + größe\n";
    assert_eq!(on(&["ir"], code), code);
}

#[test]
fn a_malformed_file_gets_its_place_and_the_cause() {
    let dir = Scratch::new();
    let cases: &[(&[u8], &str)] = &[
        (b"x = 1\ny = x +\n", "2:8: error: expected a name or a number at the end of the line"),
        (b"x = a + b + c", "1:11: error: expected the line to end before '+'"),
        (b"x = a b", "1:7: error: expected an operator before 'b'"),
        (b"5 = x", "1:1: error: expected a name to assign to"),
        (b"goto L", "1:6: error: there is no label 'L'"),
        (b"L:\nlabel L", "2:7: error: the label 'L' is already defined"),
        (b"if x + y goto L", "1:6: error: expected a comparison"),
        (b"x = 2147483648", "1:5: error: this number is not from -2147483648 to 2147483647"),
        (b"x = 1.5", "1:5: error: expected a whole number"),
        (b"x = f64 y", "1:5: error: floating-point"),
        (b"x = 1\ny = t1\nt1 = 2", "2:5: error: 't1' may be read before it is given a value"),
        (b"function f(a, a):", "1:15: error: there is already a parameter"),
        (b"function f(a):\nreturn b", "2:8: error: 'b' may be read before"),
        (b"call f()\nfunction f(a):", "1:1: error: too few arguments: 'f' takes 1"),
        (b"L: switch x, 2: L, 1: L", "1:20: error: the cases must be in rising order"),
        (b"x = [@g]", "1:1: error: there is no data or function '@g'"),
        (b"data @.L.sym.mod size 4 align 4", "1:7: error: expected a global's name"),
        (b"data @g size 1 align 1, 0: \"ab\"", "1:25: error: this does not fit in 1 bytes"),
        (b"\xff = 1", "1:1: error: this is not UTF-8 text"),
    ];
    for (code, message) in cases {
        let run = minic().args(["opt", &dir.write("bad.tac", code)]).assert().code(1).stdout("");
        run.stderr(contains(format!("bad.tac:{message}"))).stderr(contains("^"));
    }
    minic()
        .args(["opt", &dir.write("wide.tac", b"\xff\xfex\0=\x001\0")])
        .assert()
        .code(1)
        .stderr(contains("UTF-16"));
}

const REDEFINED: &str = "t1 = a + b\nt2 = t1\na = 3\nt3 = t2 + 1\nx = t3\ny = a + b\n";

#[test]
fn the_same_passes_optimise_it() {
    let code = "t1 = 2 + 3\nt2 = a + t1\nt3 = a + t1\nx = t2 * t3\n";
    assert_eq!(on(&["opt"], code), "t2 = a + 5\nx = t2 * t2\n");
    assert_eq!(on(&["opt"], REDEFINED), "t1 = a + b\na = 3\nt3 = t1 + 1\nx = t3\ny = b + 3\n");
    assert!(on(&["opt", "--trace"], code).contains("- t3 = a + 5\n+ t3 = t2\n"));
}

#[test]
fn variables_are_live_at_the_end_and_temporaries_are_not() {
    assert_eq!(on(&["opt"], "t1 = a * a\nx = 1\nx = 2\ny = a\n"), "x = 2\ny = a\n");
    assert_eq!(on(&["opt"], "x = 1\nreturn x\n"), "x = 1\nreturn 1\n");
}

/// What the native program prints that `args` make of `code`.
fn native(args: &[&str], code: &str) -> String {
    let dir = Scratch::new();
    on(&[&["compile", "-o", &dir.path("lab")], args].concat(), code);
    let run = std::process::Command::new(dir.path("lab")).output().unwrap();
    String::from_utf8(run.stdout).unwrap()
}

#[test]
fn a_compiled_lab_prints_its_variables() {
    for level in ["-O0", "-O2"] {
        assert_eq!(native(&[level, "a=10", "b=-4"], REDEFINED), "a = 3\nb = -4\nx = 7\ny = -1\n");
        let swap = "t1 = a\na = b\nb = t1\nif a > 0 goto L\nc = 1\nL: return b";
        assert_eq!(native(&[level, "-g", "a=1", "b=2"], swap), "a = 2\nb = 1\nc = 0\nreturn 1\n");
    }
    assert_eq!(status(&[&Scratch::new().write("lab.tac", "return a"), "a=42"]), 42);
}

#[test]
fn a_missing_or_malformed_input_is_named() {
    let dir = Scratch::new();
    let file = dir.write("lab.tac", REDEFINED);
    minic().args([&file, "a=1"]).assert().code(1).stderr(contains("no value for the input 'b'"));
    minic().args([&file, "a=1", "b=x"]).assert().code(1).stderr(contains("'b=x' is not an input"));
}

#[test]
fn the_allocator_keeps_variables_to_the_end() {
    assert!(
        on(&["alloc"], REDEFINED).contains("[y = a + b] use={a, b} in={a, b, x} out={a, b, x, y}")
    );
    let no_tree = minic().args(["ast", "-x", "tac", "-"]).write_stdin(REDEFINED).assert().code(1);
    no_tree.stderr(contains("no syntax tree"));
}

#[test]
fn the_interpreter_prints_the_variables_too() {
    assert_eq!(on(&["run", "a=10", "b=-4"], REDEFINED), "a = 3\nb = -4\nx = 7\ny = -1\n");
    assert!(output(&["run", "-O", "examples/lab.tac", "a=1", "n=3"]).contains("sum = 216\n"));
    let fault =
        minic().args(["run", "-x", "tac", "-", "a=0"]).write_stdin("x = 1\ny = x / a").assert();
    fault.failure().stdout("").stderr(contains("<stdin>:2:1: error: division by zero"));
}

#[test]
fn a_lab_stays_plain_unless_a_pass_is_asked_for() {
    let code = "x = a / 7\ny = a * 8\n";
    assert_eq!(on(&["opt"], code), code);
    assert!(on(&["opt", "-fstrength"], code).contains("y = a << 3"));
    let risc = output(&["-O", "--target", "risc", "int f(int a) { return a / 7; }"]);
    assert!(risc.contains("div "), "{risc}");
}

#[test]
fn the_ending_may_be_in_capitals() {
    assert_eq!(output(&["ir", &Scratch::new().write("LAB.TAC", "x = 1\n")]), "x = 1\n");
}

#[test]
fn a_variable_keeps_its_value_from_an_earlier_round() {
    let code = "function main(n):\nround = 1\nsum = 0\nouter: j = 0\n\
        inner: if j != round goto next\nlast = round * 10\nnext: j = j + 1\nif j <= n goto inner\n\
        sum = sum + last\nround = round + 1\nif round <= 3 goto outer\nreturn sum\n";
    let dir = Scratch::new();
    for flag in ["-O0", "-flicm", "-O2"] {
        assert_eq!(status(&[flag, &dir.write("a.tac", code)]), 30, "{flag}");
    }
}

#[test]
fn narrow_arithmetic_is_the_same_everywhere() {
    let code = "q = u8 a / 3\nr = i8 a % -7\ns = u16 b >> 12\nt = i8 a << 9\nu = i16 a * a\n\
        v = i8 -128 / b\n";
    let expected = "a = 10000\nb = -1\nq = 5\nr = 2\ns = 15\nt = 0\nu = -7936\nv = -128\n";
    for level in ["-O0", "-O2"] {
        assert_eq!(on(&["run", level, "a=10000", "b=-1"], code), expected);
        assert_eq!(native(&[level, "a=10000", "b=-1"], code), expected);
    }
}

#[test]
fn a_narrow_argument_or_result_is_the_same_at_each_level() {
    let code = "t1 = 200\nx = call abs(u8 t1)\nreturn u8 t1\n";
    for level in ["-O0", "-O2"] {
        assert_eq!(native(&[level], code), "x = 200\nreturn 200\n");
    }
}

#[test]
fn assembly_can_be_had_without_the_inputs() {
    let dir = Scratch::new();
    let file = dir.write("lab.tac", "x = a + 5\nreturn x");
    let assembly = dir.path("lab.s");
    let run = minic().args(["-S", &file, "-o", &assembly]).assert().success();
    run.stderr(contains("no value for the input 'a', so 0 is used"));
    assert_eq!(status(&[&assembly]), 5);
}
