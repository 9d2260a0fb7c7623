//! What `minic run` finds in a beginner's program, and what it must leave alone.
mod common;
use common::*;
use predicates::prelude::*;
use predicates::str::contains;

/// Runs `text` with the usual headers, which take no line of their own.
fn run(text: &str) -> assert_cmd::assert::Assert {
    let mut command = minic();
    command.args(["run", "-w"]);
    for header in ["stdio.h", "stdlib.h", "string.h"] {
        command.args(["-include", header]);
    }
    command.arg(text).write_stdin("12 word\n").assert().append_context("text", text.to_owned())
}

/// `text` ends with this status, and standard error has each of the `parts`.
#[track_caller]
fn reports(text: &str, status: i32, parts: &[&str]) {
    let mut ran = run(text).code(status);
    for &part in parts {
        ran = ran.stderr(contains(part));
    }
}

#[test]
fn a_freed_block_names_its_malloc_and_its_free() {
    for misuse in ["*p = 1;", "free(p);", "puts(p);"] {
        let parts = [
            "<text>:1:11: note: the block was allocated here",
            "<text>:2:1: note: it was freed here",
            "in main at <text>:3",
        ];
        reports(&format!("char *p = malloc(4);\nfree(p);\n{misuse}"), 1, &parts);
    }
}

#[test]
fn a_string_literal_has_no_const_to_drop() {
    reports("char *s = \"abc\"; *s = 0;", 1, &["help: a string literal cannot be changed"]);
    reports("char *s = \"abc\"; strcpy(s, \"x\");", 1, &["help: a string literal cannot"]);
    reports("static const int k = 1; *(int *)&k = 2;", 1, &["drop the 'const'"]);
}

/// `text` runs to its end, prints this, and draws no report.
#[track_caller]
fn passes(text: &str, printed: &str) {
    run(text).success().stderr("").stdout(printed.to_owned());
}

#[test]
fn addresses_fit_in_47_bits() {
    let text = "long all = (long)&all | (long)stdout;
        for (int i = 0; i < 20000; i++) {
            char *p = malloc(i % 1000 ? 8 : 1 << 20); all |= (long)p; free(p);
        }
        all >> 47";
    passes(text, "0\n");
    for log in 10..40 {
        let text = format!("char a[4] = {{0}}, b[4] = {{0}}, c[4] = {{0}}, *p = a; p[1L << {log}]");
        reports(&text, 1, &["read of 1 byte"]);
    }
}

#[test]
fn a_long_function_may_recurse_deeply() {
    let steps = "if (n < 0) n = n * 3 + n / 2 - 1;".repeat(200);
    let text = format!("int f(int n) {{ if (n < 0) {{ {steps} }} return n ? f(n - 1) : 0; }}");
    passes(&format!("{text} int main(void) {{ return f(100000); }}"), "");
}

#[test]
fn several_files_are_one_program() {
    let dir = Scratch::new();
    let main = "extern int total; int add(int); static int own = 1; int *seen = &total;
        int main(int argc, char **argv) { add(own); return add(2 - argc) + *seen; }";
    let add = "int total = 10; static int own = 5;\nint add(int n) { return total += own / n; }";
    let main = dir.write("main.c", main);
    let add = dir.write("add.c", add);
    minic().args(["run", &add, &main]).assert().code(40);
    let is_placed = contains("add.c:2:").and(contains("main.c:2"));
    minic().args(["run", &main, &add, "--", "x"]).assert().code(1).stderr(is_placed);
    minic().args(["run", &main, &add, &add]).assert().code(1).stderr(contains("defined in both"));
}
