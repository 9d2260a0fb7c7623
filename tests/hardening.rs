//! The options that make a faulty program stop instead of going astray.
mod common;
use common::*;
use std::os::unix::process::ExitStatusExt;
use std::process::Command;

const SIGABRT: i32 = 6;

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

#[test]
fn hardened_programs_do_what_they_did() {
    for name in ["by_value", "long_double", "setjmp", "switch", "varargs", "variable_arrays"] {
        for level in ["-O0", "-O2"] {
            assert_eq!(status(&[level, "-fstack-protector-all", &format!("tests/c/{name}.c")]), 0);
        }
    }
}
