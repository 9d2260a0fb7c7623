//! Which warnings are hidden, shown, or made errors.
use crate::common::*;

/// Has one warning of each of two names.
const TWO: &str = "int f(void) {}\nint g(int x) { return x / 0; }";

/// The severity of each message, in order.
#[track_caller]
fn severities(flags: &str, text: &str) -> String {
    let args = flags.split_whitespace();
    let run = minic().args(args).args(["-fsyntax-only", text]).output().unwrap();
    let said = String::from_utf8_lossy(&run.stderr);
    let is_severity = |word: &&str| ["warning", "error"].contains(word);
    let found: Vec<&str> = said.split(": ").filter(is_severity).collect();
    assert_eq!(run.status.success(), !found.contains(&"error"), "{said}");
    assert!(!said.contains("minic:"), "{said}");
    found.join(" ")
}

#[test]
fn each_warning_can_be_an_error_or_be_let_off() {
    assert_eq!(severities("-Werror=return-type", TWO), "error warning");
    assert_eq!(severities("-Werror -Wno-error=return-type", TWO), "warning error");
    assert_eq!(severities("-Wno-error=return-type -Werror", TWO), "warning error");
    assert_eq!(severities("-Werror=div-by-zero -Wno-error", TWO), "warning error");
    assert_eq!(severities("-Werror=format-security", TWO), "warning warning");
    assert_eq!(severities("-w -Werror=return-type", TWO), "");
}

#[test]
fn the_last_word_on_a_warning_counts() {
    assert_eq!(severities("-Wno-return-type -Wreturn-type", TWO), "warning warning");
    assert_eq!(severities("-Wno-return-type -Werror=return-type", TWO), "error warning");
    assert_eq!(severities("-Werror=return-type -Wno-return-type", TWO), "warning");
    assert_eq!(severities("-Wno-return-type -Wno-error=return-type", TWO), "warning");
}

#[test]
fn the_preprocessors_warnings_have_names_too() {
    let text = "#warning hm\n#if 1\n#endif label\n1";
    assert_eq!(severities("-Werror -Wno-error=cpp", text), "warning error");
    assert_eq!(severities("-Wno-cpp -Wno-endif-labels", text), "");
}

#[test]
fn a_name_with_plus_signs_is_not_c_text() {
    assert_eq!(severities("-Wc++-compat -Wno-c++11-compat -Werror=c++-compat", "1"), "");
}

#[test]
fn options_that_speak_of_many_warnings_are_obeyed() {
    assert_eq!(severities("-Werror=all", TWO), "error warning");
    assert_eq!(severities("-Wno-return-type -Wall", TWO), "warning");
    assert_eq!(severities("-Werror -fmax-errors=1", TWO), "error");
    assert_eq!(severities("-Werror -Wfatal-errors", TWO), "error");
    assert_eq!(severities("-pedantic-errors", TWO), "warning warning");
    assert_eq!(severities("-pedantic-errors", "const int n; int *p = &n;"), "error");
    let system = format!("#pragma GCC system_header\n{TWO}");
    assert_eq!(severities("", &system), "");
    assert_eq!(severities("-Wsystem-headers", &system), "warning warning");
}

#[test]
fn a_pragma_overrules_the_command_line_until_it_is_popped() {
    let text = r#"
        int a(void) {}
        #pragma GCC diagnostic error "-Wreturn-type"
        #pragma GCC diagnostic push
        #pragma GCC diagnostic ignored "-Wreturn-type"
        int b(void) {}
        #pragma GCC diagnostic warning "-Wreturn-type"
        int c(void) {}
        #pragma GCC diagnostic pop
        int d(void) {}
        #pragma GCC diagnostic pop
        int e(void) {}"#;
    assert_eq!(severities("", text), "warning warning error warning");
    assert_eq!(severities("-Werror", text), "error warning error error");
    assert_eq!(severities("-Wno-return-type", text), "warning error");
    assert_eq!(severities("-w", text), "");
}

#[test]
fn a_pragma_covers_a_macros_argument_and_the_preprocessors_warnings() {
    let text = r#"
        #define DO(text) _Pragma(#text)
        #define QUIET(w, x) DO(GCC diagnostic push) DO(GCC diagnostic ignored w) x DO(GCC diagnostic pop)
        QUIET("-Wdiv-by-zero", int f(int x) { return x / 0; })
        #pragma GCC diagnostic ignored "-Wcpp"
        #warning hidden
        #pragma GCC diagnostic warning "-Wcpp"
        #warning shown
        int g(int x) { return x / 0; }"#;
    assert_eq!(severities("-Werror", text), "warning error");
}

#[test]
fn a_member_declaration_may_declare_nothing() {
    let text = "typedef int T; struct s { long const; T; long x; }; sizeof(struct s)";
    assert_eq!(severities("", text), "warning warning");
    assert_eq!(status(&[text]), 8);
}

#[test]
fn a_warning_names_the_option_that_controls_it() {
    let text = "int x = 0; if (x = 5) x++;";
    minic().arg(text).assert().stderr(predicates::str::contains(" [-Wparentheses]\n"));
    minic()
        .args(["-Werror", text])
        .assert()
        .stderr(predicates::str::contains("[-Werror=parentheses]"));
}
