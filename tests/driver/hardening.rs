//! The options that make a faulty program stop instead of going astray.
use crate::common::*;
use std::os::unix::process::ExitStatusExt;
use std::process::Command;

const SIGABRT: i32 = 6;
const SIGSEGV: i32 = 11;

/// The signal that ends the program when it is given `argument`, if any does.
fn signal(options: &[&str], text: &str, argument: &str) -> Option<i32> {
    let dir = Scratch::new();
    minic().args(options).args([text, "-o", &dir.path("prog")]).assert().success();
    Command::new(dir.path("prog")).arg(argument).output().unwrap().status.signal()
}

#[test]
fn a_canary_notices_an_overflow() {
    for buffer in ["char b[8];", "char b[n + 6];", "{ char a[9]; strcpy(a, \"\"); } char b[8];"] {
        let text = format!(
            "#include <string.h>\nint main(int n, char **v) {{ {buffer} strcpy(b, v[1]); return b[0]; }}"
        );
        for level in ["-O0", "-O2"] {
            let options = [level, "-fstack-protector-strong"];
            assert_eq!(signal(&options, &text, "fits"), None);
            assert_eq!(signal(&options, &text, &"x".repeat(100)), Some(SIGABRT), "{level} {text}");
        }
    }
}

/// The program runs on a stack of its own, whose guard page has more memory below it.
#[test]
fn probes_keep_the_stack_from_stepping_over_its_guard() {
    for length in ["100000", "size"] {
        let text = format!(
            "#include <sys/mman.h>\n#include <ucontext.h>\nint size = 100000; ucontext_t here, there;
            void big(void) {{ volatile char a[{length}]; a[0] = 1; }}
            int main(void) {{
                char *room = mmap(0, 1 << 20, 3, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
                mprotect(room + (1 << 19) - 4096, 4096, PROT_NONE);
                getcontext(&there);
                there.uc_stack = (stack_t){{.ss_sp = room + (1 << 19), .ss_size = 1 << 16}};
                there.uc_link = &here;
                makecontext(&there, big, 0);
                return swapcontext(&here, &there); }}"
        );
        assert_eq!(signal(&[], &text, ""), None);
        assert_eq!(signal(&["-fstack-clash-protection"], &text, ""), Some(SIGSEGV));
    }
}

#[test]
fn code_is_marked_as_fit_for_the_processors_checks() {
    let dir = Scratch::new();
    let object = dir.path("a.o");
    let options = ["-O2", "-fcf-protection", "examples/tables.c"];
    minic().args(options).args(["-o", &object]).assert().success();
    let notes = Command::new("readelf").args(["-n", &object]).output().unwrap().stdout;
    assert!(String::from_utf8(notes).unwrap().contains("x86 feature: IBT, SHSTK"));
    let listing = output(&options);
    assert!(listing.contains("main:\n  endbr64\n") && listing.contains("  notrack jmp qword"));
    assert!(!listing.contains("  jmp qword"));
}

#[test]
fn hardened_programs_do_what_they_did() {
    for name in ["by_value", "long_double", "setjmp", "switch", "varargs", "variable_arrays"] {
        for level in ["-O0", "-O2"] {
            let options = ["-fstack-protector-all", "-fstack-clash-protection", "-fcf-protection"];
            assert_eq!(status(&[&options[..], &[level, &format!("tests/c/{name}.c")]].concat()), 0);
        }
    }
}

/// The program looks at its other locals before the canary is checked.
#[test]
fn an_overflow_reaches_no_other_local() {
    for buffer in ["char b[8];", "struct { char c[8]; } s; char *b = s.c;"] {
        let text = format!(
            "#include <string.h>\n#include <stdlib.h>
            __attribute__((noinline)) void clear(int *p) {{ *p = 0; }}
            int main(int n, char **v) {{
                int flag, list[2], kept = n - 2; struct {{ int m; }} record;
                clear(&flag), clear(list), clear(&record.m);
                {{ {buffer} strcpy(b, v[1]); }}
                exit(flag || *list || record.m || kept); }}"
        );
        for option in ["-O0", "-O2", "-g", "--regs=0", "--regs=4"] {
            let dir = Scratch::new();
            output(&[option, "-fstack-protector-strong", &text, "-o", &dir.path("prog")]);
            let run = Command::new(dir.path("prog")).arg("x".repeat(60)).status().unwrap();
            assert_eq!(run.code(), Some(0), "{option} {buffer}");
        }
    }
}
