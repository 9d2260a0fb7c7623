//! `minic run --native`.
use crate::common::*;
use assert_cmd::assert::Assert;
use predicates::str::contains;

/// With no other program in reach.
fn native(args: &[&str]) -> Assert {
    minic().env("PATH", "").args(["run", "--native"]).args(args).write_stdin("input").assert()
}

#[test]
fn a_program_has_its_arguments_its_input_and_its_status() {
    let text = r#"#include <math.h>
#include <stdio.h>
#include <stdlib.h>
void bye(void) { fputs("bye\n", stdout); }
int main(int count, char **args) {
  atexit(bye);
  printf("%s %s %g %c\n", args[0], args[1], pow(count, 5), getchar());
  return 3;
}"#;
    native(&[text, "-lm", "--", "word"]).code(3).stdout("<text> word 32 i\nbye\n");
}

#[test]
fn an_expression_prints_what_the_interpreter_prints() {
    let integers = ["40+2", "-1u", "-1ul", "-1L << 40", "(char)200", "(_Bool)7"];
    let reals = ["0.1f", "0.1+0.2", "1/3.0L", "-1/0.0", "0/0.0", "-0.0", "1e-320"];
    for text in integers.into_iter().chain(reals) {
        native(&[text]).success().stdout(output(&["run", text]));
    }
}

#[test]
fn the_programs_that_check_themselves_pass() {
    for entry in std::fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/c")).unwrap() {
        let path = entry.unwrap().path();
        if path.extension().is_some_and(|ending| ending == "c") {
            native(&["-O", path.to_str().unwrap()]).success();
        }
    }
}

#[test]
fn files_share_their_globals_but_not_their_statics() {
    let dir = Scratch::new();
    let first = "static int own = 1; __attribute__((weak)) int shared = 100; int other(void);
        __attribute__((weak)) int absent(void);
        int main(void) { return own + shared + other() + (absent ? absent() : 0); }";
    let first = dir.write("a.c", first);
    let second =
        dir.write("b.c", "static int own = 2; int shared = 4; int other() { return own; }");
    native(&[&first, &second]).code(7);
    native(&["-fPIC", "-g", "-ffunction-sections", &second, &first]).code(7);
    let twice = contains("b.c:1:25: error: 'shared' is defined in another file too");
    native(&[&first, &second, &second]).code(1).stderr(twice);
}

#[test]
fn a_function_comes_in_its_newest_version() {
    // The oldest realpath takes no null pointer.
    native(&["char *realpath(const char *, char *); *realpath(\"/.\", 0) == '/'"]).stdout("1\n");
}

#[test]
fn the_library_uses_the_programs_own_malloc() {
    let text = "char heap[99]; char *strdup(const char *);
        void *malloc(unsigned long size) { return heap; }
        int main(void) { return strdup(\"a\") == heap; }";
    native(&[text]).code(1).stderr("");
}

#[test]
fn the_stack_can_be_unwound() {
    let text = "int backtrace(void **, int);
        int deep(int n) { void *all[99]; return n ? deep(n - 1) : backtrace(all, 99); }
        int main(void) { return deep(7) - deep(0); }";
    native(&[text]).code(7);
}

#[test]
fn what_cannot_be_run_is_named() {
    let absent = contains("<text>:1:5: error: 'nowhere' is not defined");
    native(&["int nowhere(void); int main(void) { return nowhere(); }"]).code(1).stderr(absent);
    native(&["int f(void) { return 1; }"]).code(1).stderr(contains("no function 'main'"));
    native(&["1", "-lz"]).code(1).stderr(contains("'-lz' needs a linker"));
    native(&["1", "--stack"]).code(1).stderr(contains("no use for '--stack'"));
}

#[test]
fn no_file_is_left_even_while_it_runs() {
    let dir = Scratch::new();
    let text = r#"int system(const char *); system("ls -A \"$TMPDIR\"")"#;
    minic().env("TMPDIR", &dir.0).args(["run", "--native", text]).assert().stdout("0\n");
}
