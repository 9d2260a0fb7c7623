//! `minic run`: the interpreter, and the faults that it catches.
use crate::common::*;
use predicates::prelude::*;
use predicates::str::contains;

#[track_caller]
fn stops(text: &str, message: &str) {
    minic().args(["run", text]).assert().code(1).stderr(contains(message));
}

#[test]
fn a_program_gets_its_arguments_and_gives_its_status() {
    let text =
        "int main(int argc, char **argv) { return argc * 10 + (argv[2][1] == 'O') + !argv[3]; }";
    for level in ["-O0", "-O"] {
        minic()
            .args(["run", level, text, "--", "a.c", "-O"])
            .env("PATH", "")
            .assert()
            .code(32)
            .stdout("");
    }
}

#[test]
fn a_fault_shows_its_line_and_the_calls() {
    let text = "int ratio(int a, int b) { return a / b; }\nint main() { return ratio(1, 0); }";
    minic().args(["run", text]).assert().code(1).stderr(
        "\
<text>:1:36: error: division by zero
    1 | int ratio(int a, int b) { return a / b; }
      |                                    ^
  in ratio at <text>:1, with a = 1, b = 0
  in main at <text>:2
",
    );
}

#[test]
fn wrong_accesses_are_caught() {
    stops("int *p = 0; *p", "read of 4 bytes through a null pointer");
    stops("int a[3], b[3]; a[3] = 1;", "out-of-bounds write at index 3 of 3 in 'a'");
    stops("static char a[3]; a[-1]", "read at index -1 of 3 in 'a'");
    stops("int n = 3, a[n]; a[n]", "at index 3 of 3 in a variable-length array");
    stops("struct { int x, y; } a[2]; a[2].y++;", "of the member 'y' at index 2 of 2 in 'a'");
    stops("char a[6]; *(long *)a = 1;", "write of 8 bytes at offset 0 of 'a', which has 6 bytes");
    let list = "void *malloc(long); struct n { int v; struct n *next; } *p = malloc(16);";
    stops(
        &format!("{list} if (p->next) return 1;"),
        "the member 'next' of a block, which was never",
    );
    stops("int n = -1, a[n];", "too great, or negative");
    stops("char *s = \"abc\"; *s = 0;", "to a string literal, which is read-only");
    stops("static const int k = 1; *(int *)&k = 2;", "to 'k', which is read-only");
    stops("*(int *)-8", "invalid pointer");
    stops("int (*f)(void) = 0; f()", "call through a null pointer");
    stops("int low = -2147483647 - 1; low / -1", "overflow");
}

#[test]
fn a_local_dies_with_its_function() {
    let leak = "int *leak(void) { int x = 1; return &x; }";
    stops(
        &format!("{leak} int main() {{ return *leak(); }}"),
        "use after return: read of 4 bytes in 'x'",
    );
    let late = "int main() { int *p = leak(); for (int i = 0; i < 5000; i++) leak(); return *p; }";
    stops(&format!("{leak} {late}"), "use after return");
}

#[test]
fn recursion_may_be_deep_but_not_endless() {
    let deep =
        "int f(int n) { return n ? 1 + f(n - 1) : 0; } int main() { return f(100000) % 256; }";
    minic().args(["run", deep]).assert().code(160);
    let is_short = predicate::function(|text: &str| text.lines().count() == 21);
    minic()
        .args(["run", "void f(void) { f(); } int main() { f(); }"])
        .assert()
        .code(1)
        .stderr(contains("stack overflow").and(contains("more calls ...")).and(is_short));
}

#[test]
fn what_is_missing_is_named() {
    stops("int fork(void); fork()", "<text>:1:");
    stops("int fork(void); fork()", "the function 'fork' is not defined");
    stops("extern int far; far", "the variable 'far' is declared, but defined nowhere");
    stops("int f(void) { return 1; }", "no function 'main'");
}

/// Runs the native program and the interpreter on the same input, and compares what they do.
#[track_caller]
fn agrees(source: &str, input: &str) {
    let dir = Scratch::new();
    minic().args([source, "-lm", "-o", &dir.path("prog")]).assert().success();
    let mut native = assert_cmd::Command::new(dir.path("prog"));
    let native = native.current_dir(&dir.0).write_stdin(input).output().unwrap();
    for &level in WAYS.iter().filter(|way| covers(way, source)) {
        let mut run = minic();
        let run = run
            .args(["run", "-fwrapv", level, source])
            .current_dir(&dir.0)
            .write_stdin(input)
            .assert();
        run.append_context("program", format!("{source} {level}"))
            .code(native.status.code().unwrap())
            .stdout(String::from_utf8(native.stdout.clone()).unwrap())
            .stderr(String::from_utf8(native.stderr.clone()).unwrap());
    }
}

#[test]
fn exit_runs_the_handlers_and_longjmp_unwinds() {
    let text = "#include <stdlib.h>\n#include <setjmp.h>\n#include <errno.h>
        jmp_buf b; int n; void last(void) { _Exit(n + errno); } void first(void) { n *= 10; }
        void jump(void) { longjmp(b, 0); }
        int main() { atexit(last); atexit(first); errno = !getenv(\"=\"); n = setjmp(b); if (!n) jump(); exit(1); }";
    agrees(text, "");
    stops(
        "#include <setjmp.h>\njmp_buf b; void f(void) { setjmp(b); } int main() { f(); longjmp(b, 1); }",
        "longjmp: no function that is still running",
    );
}

#[test]
fn a_failed_assertion_aborts() {
    let run = minic().args(["run", "#include <assert.h>\nint x = 1; assert(x > 1);"]).assert();
    run.code(134).stderr(contains("<text>:2:12: error: assertion failed: x > 1"));
}

#[test]
fn misuse_of_the_heap_and_of_strings_is_caught() {
    for (text, message) in [
        ("free(p); *p", "use after free: read of 1 byte"),
        ("realloc(p, 9); *p = 1;", "use after free: write of 1 byte"),
        ("free(p); for (int i = 0; i < 5000; i++) free(malloc(4)); *p", "use after free"),
        ("free(p); free(p);", "free: double free"),
        ("free(p + 1);", "at offset 1 of its block"),
        ("free(&p);", "did not come from malloc"),
        (
            "strcpy(p, \"four\");",
            "strcpy: out-of-bounds write of 5 bytes at offset 0 of a heap block",
        ),
        ("memset(p, 1, 4); strlen(p)", "strlen: out-of-bounds read of 1 byte at offset 4"),
    ] {
        let start = "#include <stdlib.h>\n#include <string.h>\nchar *p = malloc(4);";
        stops(&format!("{start} {text}"), message);
    }
}

#[test]
fn output_comes_before_the_fault() {
    let text = "#include <stdio.h>\nputs(\"so far\"); fclose(stdin); getchar();";
    minic().args(["run", text]).assert().code(1).stdout("so far\n").stderr(contains("not open"));
}

#[test]
fn a_closed_pipe_ends_the_program_quietly_unless_it_ignores_the_signal() {
    use std::process::{Command, Stdio};
    let headers = "#include <errno.h>\n#include <signal.h>\n#include <stdio.h>\n";
    for (start, status) in [("", 141), ("signal(SIGPIPE, SIG_IGN);", 32)] {
        let text = format!("{headers} {start} while (puts(\"y\") != EOF) {{}} return errno;");
        let mut command = Command::new(MINIC);
        command.args(["run", &text]);
        let mut child = command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
        drop(child.stdout.take());
        let output = child.wait_with_output().unwrap();
        assert_eq!((output.status.code(), output.stderr), (Some(status), Vec::new()));
    }
}

/// The full paths of the C files in a folder, if it is there.
fn programs_in(folder: &str) -> Vec<String> {
    let entries = std::fs::read_dir(format!("{}/{folder}", env!("CARGO_MANIFEST_DIR")));
    let paths = entries.into_iter().flatten().map(|entry| entry.unwrap().path());
    paths
        .map(|path| path.to_str().unwrap().to_owned())
        .filter(|path| path.ends_with(".c"))
        .collect()
}

#[test]
fn the_library_agrees_with_the_system_s() {
    let programs = programs_in("tests/library");
    assert!(!programs.is_empty());
    programs
        .iter()
        .for_each(|program| agrees(program, "12 -0x1f 2.5e1 word,rest\nsecond line\nlast"));
}

#[test]
fn the_library_is_the_same_through_our_own_headers() {
    for program in programs_in("tests/library") {
        let run = |args: &[&str]| {
            let dir = Scratch::new();
            let mut command = minic();
            command.current_dir(&dir.0).args(args).arg(std::fs::canonicalize(&program).unwrap());
            let run = command.write_stdin("12 34").output().unwrap();
            (run.status, String::from_utf8_lossy(&run.stdout).into_owned())
        };
        assert_eq!(run(&["run", "--own-headers"]), run(&["run"]), "{program:?}");
    }
}

#[test]
fn a_newer_glibc_s_names_are_known() {
    let text =
        "long __isoc23_strtoimax(const char *, char **, int); __isoc23_strtoimax(\"42\", 0, 10)";
    assert_eq!(output(&["run", text]), "42\n");
    let start =
        "long strtol(char *, char **, int), __isoc23_strtol(char *, char **, int); char *end;";
    for (call, value) in [
        ("__isoc23_strtol(\" -0B101\", 0, 0)", "-5\n"),
        ("__isoc23_strtol(\"0b1\", 0, 16)", "177\n"),
        ("__isoc23_strtol(\"0b2\", &end, 2); *end == 'b'", "1\n"),
        ("strtol(\"0b101\", 0, 0)", "0\n"),
    ] {
        assert_eq!(output(&["run", &format!("{start} {call}")]), value);
    }
}

#[test]
fn local_time_follows_the_zone() {
    let dir = Scratch::new();
    let source = "tests/library/calendar.c";
    minic().args([source, "-o", &dir.path("prog")]).assert().success();
    for zone in ["UTC0", "<+0530>-5:30", "AEST-10AEDT,M10.1.0,M4.1.0/3", ":America/New_York"] {
        let native = std::process::Command::new(dir.path("prog")).env("TZ", zone).output().unwrap();
        let printed = String::from_utf8(native.stdout).unwrap();
        minic().args(["run", source]).env("TZ", zone).assert().stdout(printed);
    }
}

/// What `minic run` is told in order to use each interpreter.
const WAYS: &[&str] = &["-O0", "-O", "--stack"];

fn covers(way: &str, input: &str) -> bool {
    let refusal = || minic().args(["stack", input]).output().unwrap().stderr;
    way != "--stack" || !String::from_utf8(refusal()).unwrap().contains("covers only integers")
}

#[test]
fn an_expression_prints_its_own_value() {
    for (text, value) in [
        ("40+2", "42"),
        ("int x = -7; x * 1000;", "-7000"),
        ("4294967296", "4294967296"),
        ("(int)4294967297", "1"),
        ("long n = 1; n << 40", "1099511627776"),
        ("-1ul", "18446744073709551615"),
        ("1.5", "1.5"),
        ("(int)1.5", "1"),
        ("float x = 1; -x / 10", "-0.1"),
        ("0.1 + 0.2", "0.30000000000000004"),
        ("1.0L / 3", "0.33333333333333333334"),
        ("int putchar(int); putchar('a'); 1", "a\n1"),
        ("#include <stdio.h>\nprintf(\"hi\\n\");", "hi"),
    ] {
        WAYS.iter()
            .filter(|way| covers(way, text))
            .for_each(|way| assert_eq!(output(&["run", way, text]), format!("{value}\n")));
    }
    minic().args(["run", "int x = 3; return x;"]).assert().code(3).stdout("");
}

#[test]
fn the_test_programs_and_the_examples_agree_with_native_code() {
    for program in [programs_in("tests/c"), programs_in("examples")].concat() {
        agrees(&program, "");
    }
}

/// Each snippet of `test.sh`, with the exit status that the script demands of native code.
fn snippets() -> Vec<(i32, String)> {
    let calls = include_str!("../../test.sh").split_once("try.sh\"\n").unwrap().1;
    let script = format!(
        "chapter() {{ :; }}; step() {{ :; }}; extra() {{ :; }}; finish() {{ :; }}\n\
          try() {{ printf '%s %s\\0' \"$1\" \"$2\"; }}\n{calls}"
    );
    let listed = std::process::Command::new("bash").args(["-c", &script]).output().unwrap().stdout;
    let pair = |entry: &str| {
        entry.split_once(' ').map(|(status, text)| (status.parse().unwrap(), text.into()))
    };
    String::from_utf8(listed).unwrap().split('\0').filter_map(pair).collect()
}

#[test]
fn the_snippets_agree_with_native_code() {
    let mut compared = 0;
    for (status, text) in snippets() {
        for way in WAYS.iter().filter(|way| covers(way, &text)) {
            let run =
                minic().args(["run", "-fwrapv", way, "-Wno-empty-body", &text]).output().unwrap();
            let [printed, message] =
                [run.stdout, run.stderr].map(|text| String::from_utf8(text).unwrap());
            assert_eq!(message, "", "{way} {text}");
            match printed.trim().parse::<i128>() {
                Ok(value) => assert_eq!(i32::from(value as u8), status, "{way} {text}"),
                Err(_) if printed.is_empty() => {
                    assert_eq!(run.status.code(), Some(status), "{way} {text}")
                }
                Err(_) => assert_eq!(printed.len() as i32, status, "it ends in printf: {text}"),
            }
            compared += i32::from(*way == "--stack");
        }
    }
    assert!(compared > 60);
}

#[test]
fn a_format_that_does_not_fit_its_arguments_is_caught() {
    for (text, message) in [
        ("printf(\"%d %d\", 5);", "error: printf: an argument is missing"),
        ("printf(\"%d\", 1.5);", "error: printf: an argument is missing"),
        ("printf(\"%f\", 1);", "error: printf: an argument is missing"),
        ("char c; sscanf(\"1\", \"%d\", &c);", "error: sscanf: out-of-bounds write of 4 bytes"),
    ] {
        stops(&format!("#include <stdio.h>\n{text}"), message);
    }
}

#[test]
fn a_square_root_that_was_done_in_place_runs() {
    let program = "double sqrt(double); float sqrtf(float); double x = 81; float y = 6.25;
        int main() { return sqrt(x) + 2 * sqrtf(y); }";
    assert!(output(&["opt", program]).contains("= f64 sqrt("));
    minic().args(["run", "-O", program]).assert().code(14);
}

#[test]
fn the_calls_show_their_arguments() {
    let text = "int f(int *p, double d, char c, int n) { int *q = &n; return n ? f(p + 1, d / 2, c, n - 1) : *p; }
        int g(int once) { int a[1] = {once + 1}; return f(a, 3, -1, 1); } int main() { return g(7); }";
    stops(text, "with p = a pointer into 'a', d = 1.5, c = -1, n = 0\n");
    stops(
        text,
        "with p = a pointer to 'a', d = 3, c = -1, n = 1\n  in g at <text>:2, with once = 7\n",
    );
}

#[test]
fn an_unset_value_is_traced_to_the_input_that_failed() {
    let start = "#include <stdio.h>\nint a, b;";
    let scan = format!("{start}\nsscanf(\"1 two\", \"%d %*s %d\", &a, &b);\nreturn a + b;");
    stops(&scan, "depends on something that scanf failed to fill");
    stops(&scan, "<text>:3:1: note: this scanf found nothing that fits");
    stops(&format!("{start} fread(&a, 4, 1, stdin); return a;"), "that fread failed to fill");
}

#[test]
fn a_wrong_argument_is_named() {
    stops("int printf(); printf(\"%d %s\", 1, 2);", "the number 2 (argument 3, for '%s')");
    stops("int printf(); printf(\"%d %f\", 1, 2);", "of the wrong kind (argument 3, for '%f')");
    for word in ["data.txt", "5"] {
        minic()
            .args(["run", "examples/queens.c", word])
            .assert()
            .code(1)
            .stderr(contains("after '--'"));
    }
}

#[test]
fn a_signed_test_of_the_low_bits_ignores_an_unsigned_extension() {
    let code = "function main():\nx = -5\nt.0 = i64 convert(u32 x)\nif t.0 <= 0 goto L\nreturn 1\nL: return 7\n";
    minic().args(["run", "-x", "tac", "-"]).write_stdin(code).assert().code(7);
}
