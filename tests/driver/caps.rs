//! Under a cap on memory, minic works or refuses with a message.
use crate::common::{MINIC, Scratch};
use assert_cmd::{Command, assert::Assert};
use std::os::unix::process::ExitStatusExt;

/// Runs `minic ARGS a.c` under `ulimit -v`.
fn capped(megabytes: u32, args: &[&str], text: &str) -> Assert {
    let dir = Scratch::new();
    let script = format!("ulimit -c 0 && ulimit -v {} && exec \"$@\"", megabytes * 1024);
    let source = dir.write("a.c", text);
    Command::new("sh").args(["-c", &script, "sh", MINIC]).args(args).arg(source).assert()
}

#[test]
fn an_interpreted_malloc_gives_a_null_pointer_and_the_program_goes_on() {
    for size in ["1 << 24", "4000"] {
        let text = format!(
            "void *malloc(unsigned long); int puts(const char *);
            int report(void) {{ char line[100000] = \"full\"; return puts(line); }}
            int main(void) {{ while (malloc({size})); report(); return 7; }}"
        );
        capped(256, &["run"], &text).code(7).stdout("full\n");
    }
}

#[test]
fn a_long_move_between_ends_that_overlap_is_right() {
    let text = "void *memmove(void *, const void *, unsigned long); int a[50001];
        int main(void) {
            for (int i = 0; i < 50000; i++) a[i] = i;
            memmove(a + 1, a, 200000);
            for (int i = 0; i < 50000; i++) if (a[i + 1] != i) return 1;
            memmove(a, a + 1, 200000);
            for (int i = 0; i < 50000; i++) if (a[i] != i) return 2;
            return 7;
        }";
    capped(256, &["run"], text).code(7);
}

#[test]
fn what_the_stack_has_no_room_for_is_refused() {
    let sum = format!("int f(int x) {{ return x{}; }}", "+x".repeat(20_000));
    let nest = format!("int f(int x) {{ return {}x; }}", "~".repeat(4000));
    for text in [sum, nest] {
        let refusal = predicates::str::contains("too complex for the memory that 'ulimit' allows");
        capped(128, &["ir"], &text).code(1).stderr(refusal);
        capped(1024, &["ir"], &text).success();
    }
}

#[test]
fn a_larger_cap_never_does_worse() {
    let text = "#include <stdio.h>\nint main(void) { puts(\"hi\"); }";
    for megabytes in (64..=704).step_by(20) {
        capped(megabytes, &["opt"], text).success().stderr("");
    }
}

#[test]
fn running_out_of_memory_is_an_error_like_any_other() {
    let text = "char big[1 << 29] = {[(1 << 29) - 1] = 1};";
    let message = predicates::str::contains("cannot finish in the 64 MiB that 'ulimit' allows");
    capped(64, &["-S", "-o", "-"], text).code(1).stdout("").stderr(message);
}

#[test]
fn an_interpreted_program_has_room_for_a_variable_length_array() {
    let text = "int main(void) { int n = 1000, a[n]; a[999] = 7; return a[n - 1]; }";
    capped(128, &["run"], text).code(7);
}

#[test]
fn runaway_recursion_is_reported_at_any_cap() {
    let text = "int f(int n) { return f(n + 1) + 1; } int main(void) { return f(0); }";
    for megabytes in [64, 100, 256] {
        let message = predicates::str::contains("stack overflow at a depth of");
        capped(megabytes, &["run"], text).stderr(message);
    }
}

#[test]
fn a_program_s_death_is_its_own() {
    let text = "void abort(void); int main(void) { abort(); }";
    capped(256, &["run"], text).code(134).stderr(predicates::str::contains("called abort"));
    let native = capped(256, &["run", "--native"], text).stderr("");
    assert_eq!(native.get_output().status.signal(), Some(6));
}

/// So whoever kills that process has killed the program.
#[test]
fn a_program_runs_in_the_process_that_was_started() {
    let script = "ulimit -v 262144 && echo $$ && exec \"$@\"";
    for mode in ["-O0", "--native"] {
        let args = ["-c", script, "sh", MINIC, "run", mode, "int getpid(void); getpid()"];
        let printed = Command::new("sh").args(args).output().unwrap().stdout;
        let (shell, program) = printed.split_at(printed.len() / 2);
        assert_eq!(shell, program);
    }
}

#[test]
fn a_trace_keeps_only_its_text_and_the_latest_listings() {
    let calls = "g(a, b, c);".repeat(100);
    let body = format!("for (int i = 0; i < a; i++) p[i] = (a - b) * (a - b) + 2 * 3; {calls}");
    let function = |n| format!("void f{n}(int a, int b, int c, int *p) {{ {body} }}");
    let functions: String = (0..150).map(function).collect();
    capped(96, &["opt", "--trace"], &format!("void g(int, int, int); {functions}")).success();
}
