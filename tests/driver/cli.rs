//! The command line, and the exit-code loop in `test.sh`.
use crate::common::*;
use assert_cmd::Command;
use predicates::prelude::*;
use predicates::str::contains;

#[test]
fn exit_code_loop() {
    for level in ["-O0", "-O2"] {
        let mut script = Command::new("./test.sh");
        script.env("CC_FLAGS", "-Wa,--fatal-warnings -Wl,--fatal-warnings").env_remove("CHAPTER");
        script.arg(level).env("MINIC", MINIC).env("INTERPRETER", MINIC);
        script.assert().success().stdout(contains("not yet").not());
    }
}

#[test]
fn line_markers_say_where_text_came_from() {
    refused("# 40 \"first.c\"\n\n@", "first.c:41:1: error");
}

#[test]
fn no_arguments_prints_the_usage() {
    minic().assert().code(1).stderr(contains("usage")).stderr(output(&["--help"]));
}

#[test]
fn every_help_page_fits_a_screen_and_leads_with_an_example() {
    let overview = output(&["--help"]);
    let mut pages = vec![overview.clone()];
    for command in
        "compile cc tokens ast ir flow opt alloc explain playground stack run compare".split(' ')
    {
        let page = output(&[command, "--help"]);
        let row = format!("  {command:10} {}\n", page.lines().next().unwrap());
        assert!(overview.contains(&row) && page.contains(&format!("minic {command} ")), "{page}");
        pages.push(page);
    }
    for page in pages {
        assert!(page.lines().count() < 24 && page.lines().all(|line| line.len() <= 80), "{page}");
        assert!(page.lines().nth(2).unwrap().starts_with("  minic "), "{page}");
    }
}

#[test]
fn an_error_shows_its_place() {
    refused("12@", "<text>:1:3: error: ");
    refused("12@", "    1 | 12@\n      |   ^\n");
}

#[test]
fn the_longest_token_wins() {
    refused("<<= 2", "'<<='");
    refused("1 /* 2", "1:3: error: this comment is never closed");
}

#[test]
fn a_malformed_constant_is_refused() {
    refused("09", "invalid digit '9' in a base-8 constant");
    refused("1x", "'1x' is not a valid number");
    refused("'a", "this quote is never closed");
    refused(r"'\x100'", "out of range");
}

#[test]
fn a_file_means_the_same_however_it_was_saved() {
    let dir = Scratch::new();
    let saved = dir.write("saved.c", b"\xef\xbb\xbfint main() { return 1\\\r\n2 // \xff\r+ 3; }");
    assert_eq!(
        output(&[&saved]),
        output(&[&dir.write("clean.c", "int main() { return 12 + 3; }\n")])
    );
    refused(&dir.write("bad.c", "int main() { 1 +\\\r\n2\r\n+ @"), "bad.c:3:3: error");
    refused("missing.c", "missing.c: No such file");
}

#[test]
fn a_name_is_declared_once_and_seen_in_its_scope() {
    refused("{ int x; } x", "1:12: error: 'x' is not declared");
    refused("int x; int x;", "'x' is already declared");
}

#[test]
fn a_jump_needs_somewhere_to_go() {
    refused("if (1) break;", "'break' is not inside a loop");
}

#[test]
fn operands_are_checked() {
    refused("int x; x + 1 = 2", "only a variable, an element or a member can be assigned to");
    refused("int x; +x = 2", "only a variable");
}

#[test]
fn a_call_is_checked_against_its_prototype() {
    refused("int f(int); f(1, 2)", "too many arguments: the function takes 1, and is given 2");
    refused("int f(int); long f(int);", "'f' is 'long (int)' here, but was 'int (int)' before");
    refused("void f(void) { return 1; }", "a 'void' function cannot return a value");
}

#[test]
fn pointers_and_integers_do_not_mix() {
    refused("int *p = 1;", "cannot convert 'int' to 'int *'");
    refused("long n; int *p = &n;", "cannot convert 'long *' to 'int *'");
    refused("int *p; p + p", "this operator does not take 'int *' and 'int *'");
}

#[test]
fn an_attribute_that_changes_the_meaning_is_refused() {
    output(&["__attribute__((unused, format(printf, 1, (2)))) extern int f(char *, ...);"]);
    refused("int x __attribute__((cleanup(f)));", "the attribute 'cleanup' is not supported");
}

#[test]
fn a_variable_length_array_must_be_made_before_it_is_used() {
    refused(
        "int n = 1; goto in; int a[n]; in: a[0]",
        "would skip the making of a variable-length array",
    );
    refused(
        "int n, a[n]; int main() {}",
        "outside a function, an array's length must be a constant",
    );
}

#[test]
fn what_is_outside_the_subset_is_refused_by_name() {
    for (text, name) in [
        ("double _Complex z;", "'_Complex'"),
        ("_Atomic struct s { long a, b; } *p;", "an atomic 'struct s'"),
        ("_Atomic(long double) x;", "an atomic 'long double'"),
        ("asm(\"nop\");", "'asm'"),
        ("asm(\"\");", "'asm'"),
        ("__asm__ volatile(\"nop\");", "'__asm__'"),
        ("__builtin_return_address(0)", "'__builtin_return_address'"),
        ("int n = 1, a[n]; here: goto *&&here;", "'goto *'"),
    ] {
        refused(text, &format!("{name} is not supported"));
    }
    refused("int main() { int f(void) { return 1; } }", "nested functions are not supported");
}

#[test]
fn an_enum_used_before_its_constants_must_be_what_was_assumed() {
    assert_eq!(status(&["typedef enum e T; enum e { A, B }; T t = B; t"]), 1);
    refused("typedef enum e T; enum e { A = -1 };", "'e' must be defined before its first use");
}

#[test]
fn only_one_generic_choice_may_fit() {
    refused("enum a { A } x; enum b { B }; _Generic(x, enum b: 1, enum a: 2)", "a second choice");
}
