//! The preprocessor.
mod common;
use common::*;
use predicates::str::contains;

#[test]
fn the_command_line_defines_macros() {
    assert_eq!(output(&["-DN=6", "-D", "ONE", "N*7+ONE"]), output(&["6*7+1"]));
    minic().args(["-DN=6", "-UN", "N"]).assert().code(1).stderr(contains("'N'"));
}

#[test]
fn an_error_in_a_macro_shows_each_use() {
    let text = "#define A 1 + @\n#define B A\n  B";
    refused(text, "<text>:1:15: error: ");
    refused(text, "<text>:2:11: note: in expansion of macro 'A'");
    refused(text, "<text>:3:3: note: in expansion of macro 'B'");
}

#[test]
fn directives_give_errors_and_warnings() {
    refused("#inlcude <stdio.h>", "1:1: error: '#inlcude' is not a directive");
    refused("#define 3", "expected a macro name after '#define'");
    refused("#define N 70\n#line N \"b.c\"\n#error don't  go", "b.c:70:2: error: #error don't go");
    let text = "#define A 1\n#define A 2\nA";
    minic().arg(text).assert().success().stderr(contains("2:9: warning: 'A' is redefined"));
    minic().args(["-w", text]).assert().success().stderr("");
    minic().args(["-Werror", "#warning hm\n1"]).assert().code(1).stdout("");
    minic().arg("#define A 1 + 2\n#define A  1  + 2\nA").assert().success().stderr("");
}

#[test]
fn a_macro_explosion_is_refused() {
    let doubled: String = (0..40).map(|n| format!("#define M{} M{n} M{n}\n", n + 1)).collect();
    refused(
        &format!("#define M0 {}\n{doubled}M40", "1 ".repeat(999)),
        "42:1: error: macros expand",
    );
}

/// Checks what `text` becomes, with each run of blanks as one space.
#[track_caller]
fn becomes(text: &str, expected: &str) {
    let run = minic().args(["-E", "-P", "-"]).write_stdin(text).assert().success().stderr("");
    let printed = String::from_utf8_lossy(&run.get_output().stdout).into_owned();
    assert_eq!(printed.split_whitespace().collect::<Vec<_>>().join(" "), expected);
}

#[test]
fn a_macro_is_not_replaced_within_itself() {
    becomes("#define x x + y\n#define y x\nx y", "x + x x + y");
}

#[test]
fn printed_tokens_stay_apart() {
    becomes("#define M -\n#define E\n#define D .\n-M /E/ /E* D.D 1 E+", "- - / / / * . . . 1 +");
}

#[test]
fn printed_text_is_read_back_with_its_places() {
    let dir = Scratch::new();
    let source = dir.write("a \"b\".c", format!("#define A @\n{}  A", "\n".repeat(20)));
    output(&["-E", &source, "-o", &dir.path("a.i")]);
    refused(&dir.path("a.i"), "a \"b\".c:22:3: error");
    assert_eq!(output(&["-E", "a\n\n b"]), "# 1 \"<text>\"\na\n\n b\n");
}
