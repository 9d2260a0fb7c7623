//! The wording and the place of messages.
use crate::common::*;

#[test]
fn a_missing_semicolon_is_shown_where_it_belongs() {
    refused("int x = 1\n\n  return x;", "1:10: error: expected ';' after this declaration\n");
    refused("int x;\nx++ // why\nx--;", "2:4: error: expected ';' after this statement\n");
    refused(
        "struct s { int a; }\nint main() {}",
        "1:20: error: expected ';' after this declaration",
    );
    refused("do ; while (0)\nreturn 1;", "1:15: error: expected ';' after this statement");
    refused("int a[2\n;", "1:8: error: expected ']'\n");
    refused("if (1); {} else;", "this 'else' has no 'if'");
}

#[test]
fn a_clash_shows_both_sides() {
    for text in [
        "int x;\nlong x;",
        "int f() {}\nint f() {}",
        "int f(int);\nlong f(int); int main() {}",
        "struct s { int a; };\nstruct s { int b; };",
        "struct { int a;\nint a; } s;",
        "a: ;\na: ;",
        "switch (1) { case 1:\ncase 0 ... 1: ; }",
    ] {
        minic().arg(text).assert().code(1).stderr(
            predicates::str::is_match(r"(?s):2:\d+: error: .*:1:\d+: note: the first one is here")
                .unwrap(),
        );
    }
}

#[test]
fn likely_mistakes_that_gcc_lets_pass_are_refused() {
    refused(
        "for (static int i = 0; i < 2; i++);",
        "a 'for' can declare only ordinary local variables",
    );
    refused("void *p; p++;", "'void *' has no elements; cast it to 'char *' to count in bytes");
    refused("struct a *p; *p;", "the size of 'struct a' is not known");
}

#[test]
fn a_name_may_be_in_any_script_but_punctuation_may_not() {
    assert_eq!(
        status(&[
            "int größe = 2, 合計 = 3; static int संख्या(void) { return 4; } int main() { int π = 1; return größe + 合計 + संख्या() + π; }"
        ]),
        10
    );
    refused("int x = 1；", "1:10: error: stray '；'");
}

#[test]
fn chains_within_chains_count_as_deep_as_they_are() {
    let text = format!(
        "int f(int x) {{ return {}x{}; }}",
        "({".repeat(3),
        format!("{};}})", "+x".repeat(100_000)).repeat(3)
    );
    file_refused(text, "this statement has more than 250000 parts");
}

#[test]
fn deep_nesting_is_refused_and_long_chains_are_not() {
    let dir = Scratch::new();
    let file = |open: &str, middle: &str, close: &str, count: usize| {
        dir.write(
            "deep.c",
            format!(
                "int x, a[1]; int main() {{ {}{middle}{}; }}",
                open.repeat(count),
                close.repeat(count)
            ),
        )
    };
    for (open, middle, close) in [
        ("(", "1", ")"),
        ("{", ";", "}"),
        ("- ", "1", ""),
        ("x=", "1", ""),
        ("x?1:", "1", ""),
        ("a[", "0", "]"),
        ("main(", "", ")"),
        ("(int)", "1", ""),
        ("sizeof ", "1", ""),
        ("if (x) ", "", ""),
        ("struct { ", "int m", "; } m"),
    ] {
        output(&[&file(open, middle, close, 300)]);
        refused(&file(open, middle, close, 6000), "nested more than 5000 levels deep");
    }
    output(&[&file("x+", "1", "", 20_000)]);
    output(&[&file("if (x) x = 1; else ", "", "", 6000)]);
    refused(&file("x+", "1", "", 250_001), "this statement has more than 250000 parts");
    refused("char a[1 << 29], b[1 << 29];", "more than the limit of 1 GiB of stack");
    refused("static char a[1L << 31];", "'char [2147483648]' is larger than the limit of 1 GiB");
}

/// What minic says about a file that holds `text`, and whether it accepts the file.
fn said(text: impl AsRef<[u8]>, options: &[&str]) -> (String, bool) {
    let dir = Scratch::new();
    dir.write("a.c", text);
    let run = minic().current_dir(&dir.0).arg("a.c").args(options).output().unwrap();
    assert!(matches!(run.status.code(), Some(0 | 1)));
    (String::from_utf8(run.stderr).unwrap(), run.status.success())
}

#[track_caller]
fn file_refused(text: impl AsRef<[u8]>, message: &str) {
    let (said, accepted) = said(text, &[]);
    assert!(!accepted && said.contains(message), "{said}");
}

#[test]
fn the_caret_lines_up_under_any_text() {
    refused("\t1 +\t@", "|         1 +     @\n      |                 ^\n");
    refused("\"漢😀e\u{301}\" + @", "\n      |           ^\n");
    file_refused(b"/*\x1b[2J\xff*/ @", "| /*<U+001B>[2J<FF>*/ @\n      |                     ^\n");
    refused("#error \"\x1b[2J\"", "error: #error \"<U+001B>[2J\"\n");
    let (side, shown) = ("1+".repeat(500), "1+".repeat(50));
    refused(
        &format!("{side}@{side}"),
        &format!("| ...{shown}@{}...\n      | {:103}^", &shown[..99], ""),
    );
}

#[test]
fn a_warning_that_nobody_reads_does_no_harm() {
    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    let run =
        std::process::Command::new(MINIC).args(["-v", "#warning hm\n1"]).stderr(writer).output();
    assert!(run.unwrap().status.success());
}

#[test]
fn colour_is_for_a_terminal_or_for_whoever_asks() {
    let always = "-fdiagnostics-color=always";
    assert!(said("@", &[always]).0.starts_with("\x1b[1ma.c:1:1:\x1b[0m \x1b[1;31merror:\x1b[0m "));
    for options in
        [&[][..], &[always, "-fdiagnostics-color=auto"], &[always, "-fno-diagnostics-color"]]
    {
        assert!(said("@", options).0.starts_with("a.c:1:1: error: "));
    }
}

#[test]
fn a_token_missing_after_a_macro_is_shown_after_its_use() {
    let macros = "#define N 6\n#define ID(x) x\n#define TWICE(x) (2 * x)\n#define BAD 1 2\n";
    for (text, place) in [
        ("int x = N\nint y;", "5:10"),
        ("int x = TWICE((1) +\n 2)\nint y;", "6:4"),
        ("int x = ID(ID(1))\nint y;", "5:18"),
        ("int x = 1\nID(int) y;", "5:10"),
        ("int x = BAD;", "4:14"),
    ] {
        refused(&format!("{macros}{text}"), &format!(":{place}: error: expected ';'"));
    }
}

#[test]
fn a_redefined_macro_shows_its_first_definition() {
    let (said, _) = said("#define A 1\n#define A 2\n", &[]);
    assert!(said.contains("note: the first one is here\n    1 | #define A 1"), "{said}");
}

#[test]
fn a_file_that_is_not_plain_text_is_named_as_such() {
    for text in ["\u{feff}int x;\r\n", "// x\nint x;"] {
        for bytes in [u16::to_le_bytes, u16::to_be_bytes] {
            let saved: Vec<u8> = text.encode_utf16().flat_map(bytes).collect();
            file_refused(saved, "a.c:1:1: error: this file is saved as UTF-16; save it as UTF-8");
        }
    }
    file_refused(b"\x7fELF\x02\x01\x01\0\0\0", "error: this is a binary file, not C source text");
    let dir = Scratch::new();
    dir.write("a.h", b"\xff\xfe;\0");
    let run = minic().args(["cc", &dir.path("")]).assert();
    run.code(1).stderr(predicates::str::contains("this is a directory, not a file"));
    refused(&dir.write("a.c", "#include \"a.h\""), "a.h:1:1: error: this file is saved as UTF-16");
}

#[test]
fn a_backslash_inside_a_character_never_changes_the_meaning() {
    let cause =
        "error: the second byte of this character is a backslash, as happens in Shift-JIS and GBK";
    file_refused(
        b"// \x95\\\r\nint x;",
        &format!("1:4: {cause}, so the comment swallows the next line; save the file as UTF-8"),
    );
    for string in [&b"\x95\\n"[..], b"\x95\\\\n", b"\xb1\x95\\a", b"\xd5\\\xc4\xe3"] {
        file_refused(
            [b"char *s = \"", string, b"\";"].concat(),
            &format!("{cause}, so it starts an escape"),
        );
    }
}

#[test]
fn other_bytes_in_comments_and_strings_are_left_alone() {
    let text = b"/* \0\0 \x95\\\n */ // \x95\\\n\n// \x95\\ \x82\xa0\n\
        int main() { return sizeof \"\xc4\xe3\xcb\xf9\\a\" + sizeof \"\x82\xa0\\n\" + sizeof \"caf\xe9\\n\"; }";
    let dir = Scratch::new();
    assert_eq!(status(&[&dir.write("宿題 1/a b.c", text)]), 6 + 4 + 6);
}

#[track_caller]
fn warned(text: &str, message: &str) {
    let (said, accepted) = said(text, &[]);
    assert!(accepted && said.contains(message) && said.matches("warning:").count() == 1, "{said}");
}

#[track_caller]
fn quiet(text: &str) {
    assert_eq!(said(text, &[]), (String::new(), true));
}

#[test]
fn a_read_that_no_assignment_reaches_gets_a_warning() {
    let message = "warning: 'x' is read before it is given a value [-Wuninitialized]\n";
    for body in
        ["return x + x;", "if (c) x = 1; else return x; return 0;", "while (c--) x += c; return x;"]
    {
        warned(&format!("int f(int c) {{ int x; {body} }}"), message);
    }
    quiet("int f(int c) { int x; if (c) x = 1; return x; }");
    quiet("int f(int c) { int x; for (int i = 0;; x = i++) if (i) return x; }");
    quiet("void g(int *); int f() { int x, y; g(&x); (void)y; return x + sizeof y; }");
}

#[test]
fn a_function_that_can_fall_off_its_end_gets_a_warning() {
    let message =
        "warning: 'f' can reach its end without returning a value of type 'int' [-Wreturn-type]\n";
    warned("int f(int c) {\n  if (c) return 1;\n}", &format!("3:1: {message}"));
    warned("void g() {} int f() { g(); }", message);
    for end in
        ["exit(1);", "assert(0);", "for (;;);", "while (1) {}", "stop();", "elsewhere();", "die();"]
    {
        quiet(&format!(
            "#include <assert.h>\n#include <stdlib.h>\n_Noreturn int stop(); void elsewhere();\n\
             void die() {{ abort(); }} int f(int c) {{ if (c) return 1; {end} }} int main() {{}}"
        ));
    }
}

#[test]
fn a_division_by_zero_gets_a_warning() {
    warned("int f(int x) { return x / (2 - 2); }", "1:25: warning: division by zero [");
    warned("void f(unsigned x) { x %= 0; }", "warning: division by zero [");
    quiet("#define N 0\ndouble f(int x) { return N ? x / N : 1.0 / 0; }");
}

#[test]
fn dropping_a_qualifier_gets_a_warning() {
    let passed = "void set(int *); void f(const int *p) { set(p); }";
    warned(passed, "1:45: warning: converting 'const int *' to 'int *' drops 'const' [");
    warned("void *f(volatile int *p) { return p; }", "drops 'volatile' [");
    warned("const int grid[2][2]; void *p = grid;", "drops 'const' [");
    quiet("const void *f(int *p) { char *s = \"text\"; return *s ? p : (int *)(const int *)p; }");
    assert_eq!(said(passed, &["-Wno-discarded-qualifiers"]), (String::new(), true));
}

#[test]
fn blanks_after_a_continuation_get_a_warning() {
    warned("#define N 1 + \\ \t\r\n 2\nint a[N];", "1:14: warning: blanks follow the backslash");
    quiet("/* /\\ \n   \\/ */ // /\\ \n\nchar *s = \"\\\\ \";");
}

#[test]
fn an_unknown_escape_gets_a_warning() {
    warned(r#"char *s = "20\%";"#, r"warning: '\%' is no escape sequence, and means '%'");
    warned(r"_Static_assert('\q' == 'q');", r"'\q' is no escape sequence");
    warned(r#"_Static_assert(sizeof L"\é" == 8);"#, "is no escape sequence");
    quiet(r#"char *s = "\\q\e\0\x41";"#);
}

#[test]
fn comparing_a_pointer_with_something_else_gets_a_warning() {
    warned("int f(char *s) { return *s != (void *)0; }", "this compares 'char' with 'void *'\n");
    warned("int f(int *p, long *q) { return p < q; }", "compares 'int *' with 'long *' [");
    quiet("int f(int *p, const void *q) { return p == q && p != 0; }");
    refused("int *p; p == 0.5", "does not take 'int *' and 'double'");
    assert_eq!(status(&["int n = -1; char *p = (char *)-1L; (p == n) + 2 * (p > 5)"]), 3);
}

#[test]
fn a_decimal_above_long_max_means_what_it_does_to_gcc_or_is_refused() {
    warned("unsigned long n = 18446744073709551615;", "too large for 'long'; write a 'u' after it");
    refused("long n = -1; n < 9223372036854775808", "this would need 128 bits");
    refused("unsigned long n = 3; n * 11400714819323198485 >> 32", "this would need 128 bits");
    refused("double d = 18446744073709551615 + 1;", "this would need 128 bits");
}

#[test]
fn warnings_can_be_hidden_or_made_errors() {
    let text = "int f() {}";
    assert_eq!(said(text, &["-Werror", "-w"]), (String::new(), true));
    assert_eq!(said(text, &["-Werror", "-Wno-return-type"]), (String::new(), true));
    assert!(
        matches!(said(text, &["-Werror"]), (said, false) if said.contains("1:10: error: 'f' can"))
    );
    let dir = Scratch::new();
    dir.write("a.h", text);
    assert_eq!(said("#include <a.h>", &["-isystem", &dir.path("")]), (String::new(), true));
}

#[track_caller]
fn hinted(text: &str, hint: &str) {
    refused(text, &format!("\n      = help: {hint}\n"));
}

#[test]
fn a_misspelt_word_gets_the_nearest() {
    for (text, meant) in [
        ("int count; cuont", "count"),
        ("int ab1, ab2; ab3", "ab1"),
        ("int n; N", "n"),
        ("int main() { fi (1) {} }", "if"),
        ("struct point { int x; }; struct pont p;", "struct point"),
        ("int x; retrun x;", "return"),
        ("whlie (1) {}", "while"),
        ("int it; itn x;", "int"),
        ("typedef int length; static lenght n;", "length"),
        ("#define LIMIT 3\nLIMT", "LIMIT"),
        ("struct { int next; } s; s.nxet", "next"),
        ("done: goto dnoe;", "done"),
        ("#inlcude <stdio.h>", "#include"),
    ] {
        hinted(text, &format!("did you mean '{meant}'?"));
    }
    hinted("struct { int x, y; } s; s.z", "its members are 'x', 'y'");
    assert!(!said("int x; int f() { return y; }", &[]).0.contains("did you mean"));
}

#[test]
fn a_name_from_elsewhere_in_the_file_is_explained() {
    hinted(
        "struct point { int x; }; point p;",
        "write 'struct point', or give it a name of its own with 'typedef'",
    );
    hinted(
        "int main() { f(); }\nchar *f() { return 0; }",
        "'f' comes only later, at <text>:2; move it up, or declare it above by its first line and a ';'",
    );
    hinted(
        "for (int i = 0;;) {}\ni",
        "the 'i' at <text>:1 ends with its block or loop; declare it before that",
    );
}

#[test]
fn a_standard_name_gets_its_header() {
    hinted("printf(\"hi\");", "include <stdio.h>, which declares 'printf'");
    hinted("bool b;", "include <stdbool.h>, which declares 'bool'");
    hinted("int f(uint8_t x); int main() {}", "include <stdint.h>, which declares 'uint8_t'");
    hinted("char *p = NULL;", "include <stddef.h>, which declares 'NULL'");
}

#[test]
fn a_header_that_is_not_found_gets_a_reason() {
    hinted("#include <studio.h>", "did you mean 'stdio.h'?");
    hinted("#include <stdio>", "did you mean 'stdio.h'?");
    hinted("#include <iostream>", "that header belongs to C++, and minic compiles only C");
    let foreign = "that header belongs to DOS or Windows, not to C; remove it";
    hinted(
        "#include <conio.h>",
        &format!("{foreign}, and use 'getchar' from <stdio.h> for 'getch'"),
    );
    hinted(
        "#include <Windows.h>",
        &format!("{foreign}; <unistd.h> has 'sleep', which counts in seconds"),
    );
    let dir = Scratch::new();
    dir.write("shapes.h", "");
    dir.write("lib/x.h", "");
    for (header, hint) in [
        ("\"shpaes.h\"", "did you mean 'shapes.h'?"),
        ("<shapes.h>", "write \"shapes.h\" in quotes to look beside this file"),
        ("\"lib\"", "'lib' is a directory, not a file"),
        ("\"x.h\"", "if it is in another folder, name that with -I"),
    ] {
        hinted(&dir.write("a.c", format!("#include {header}")), hint);
    }
}

#[test]
fn a_pasted_character_is_named_with_what_to_type() {
    for (text, hint) in [
        ("char *s = “hi”;", "U+201C is a curly quote; type \" instead"),
        ("char *s = \"hi”;", "U+201D is a curly quote; type \" instead"),
        ("#include “a.h”", "U+201C is a curly quote; type \" instead"),
        ("int\u{a0}x;", "U+00A0 is a no-break space; type a plain space instead"),
        ("int x;\u{3000}x", "U+3000 is a full-width space; type a plain space instead"),
        ("int x；", "U+FF1B is a full-width ';'; type ';' instead"),
        ("if （1) ;", "U+FF08 is a full-width '('; type '(' instead"),
        ("int x; ｘ", "U+FF58 is a full-width 'x'; type 'x' instead"),
        ("int ab; a\u{200b}b", "U+200B is a zero-width space; delete it"),
        ("2 − 1", "U+2212 is a minus sign; type '-' instead"),
        ("2 – 1", "U+2013 is a dash; type '-' instead"),
        ("2 × 1", "U+00D7 is a multiplication sign; type '*' instead"),
        ("\"hi;", "close it with another \" before the line ends"),
    ] {
        hinted(text, hint);
    }
    file_refused(
        b"int x\xa3\xbb",
        "this is a byte that is not UTF-8; retype it in ASCII, or save the file as UTF-8",
    );
    file_refused(b"char *s = \"\xd5\\\";", "which hides the quote; save the file as UTF-8");
}

#[test]
fn the_brace_with_no_partner_is_found_by_indentation() {
    let (unclosed, extra) =
        ("error: this '{' is never closed", "error: this '}' has no '{'; remove it, or add");
    for (text, place, message) in [
        ("int f(int x) {\n  if (x) {\n    x++;\n  return x;\n}\n", "2:10", unclosed),
        ("int f(int x) {\n  if (x &&\n      x) {\n    x++;\n}\nint g() {}", "3:10", unclosed),
        ("int f(int x) {\n  x++;\nout:\n  if (x) {\n    x++;\n  }\n\nint g() {}", "1:14", unclosed),
        ("int f() {\nreturn 1;\nint g() {\nreturn 2;\n}", "1:9", unclosed),
        ("int f(int x) {\n  if (x)\n    x++;\n  }\n  return x;\n}", "4:3", extra),
        ("int f() {\n}\n}", "3:1", extra),
    ] {
        file_refused(text, &format!("a.c:{place}: {message}"));
    }
    file_refused("int f() {\n  oops;\n  {\n}", "'oops' is not declared");
}

#[test]
fn a_missing_semicolon_is_found_when_the_next_line_runs_on() {
    for lines in ["x = 1\n*p = 2;", "f(  )\n(*p)++;", "x = x\n++x;"] {
        refused(
            &format!("int f(), x, *p;\n{lines}"),
            "2:6: error: expected ';' here; without it the next line continues this one",
        );
    }
    refused("int x, *p;\nx = 2\n    * p;", "3:5: error: this operator does not take");
    refused("int x;\nx = 2\n* y;", "'y' is not declared");
    refused("int x, *p;\nif (x)\n*p = p * 2;", "3:8: error: this operator does not take");
}

#[test]
fn common_mistakes_are_shown_the_way_out() {
    for (text, hint) in [
        (
            "int i; for (i = 0, i < 3, i++);",
            "a 'for' has three parts, with ';' between them: for (i = 0; i < n; i++)",
        ),
        ("if 2 > 1 {}", "put what follows in parentheses: if (...)"),
        (
            "for (int i = 0, i < 3, i++);",
            "a 'for' has three parts, with ';' between them: for (i = 0; i < n; i++)",
        ),
        ("int f()\n  return 0;", "if a function's body starts here, put it in braces"),
        ("int f(int a, b) {}", "each parameter needs a type of its own, as in (int a, int b)"),
        ("int default;", "'default' is a keyword of C; pick another name"),
        ("int main() { if (1) {} elif (2) {} }", "write 'else if'"),
        ("string s;", "C has no type 'string'; write 'char *', or an array of 'char'"),
        (
            "char c = \"A\";",
            "double quotes make a string; one character goes in single quotes, as in 'A'",
        ),
        ("char *s = 'A';", "single quotes make one character; a string goes in double quotes"),
        ("int x, *p = x;", "to give its address, put '&' before it"),
        ("int *p, x = p;", "to give the value that it points to, put '*' before it"),
        (
            "double d; int *p = &d;",
            "make the two types agree, or cast if the same bytes are meant to be read another way",
        ),
        ("struct s { int a; } a, b; a == b", "compare the members one by one"),
        ("\"a\" + \"b\"", "to join strings, use strcat or snprintf"),
        ("1.5 % 2", "'%' is for integers; use fmod from <math.h>"),
        ("char s[4]; s = \"Ada\";", "to copy a string, use strcpy from <string.h>"),
        ("int y; switch (1) { case y: ; }", "to compare with a variable, use 'if' and 'else if'"),
        ("const int c = 1; c = 2;", "give it its value where it is declared, or drop the 'const'"),
        ("break;", "'break' leaves a loop or a switch; to leave a function, write 'return'"),
        ("switch (1) { case 1: case 1: ; }", "give each case a value of its own"),
        (
            "int x; int x = 2;",
            "to give it a new value, leave out the type; for a new variable, pick another name",
        ),
        ("int main() {} int main() {}", "remove one of the two, or rename it"),
        ("int main(); long main() {}", "make the two agree"),
        ("09", "a leading 0 makes a number octal; leave it out"),
        (
            "void f() { return 1; }",
            "write 'return;', or give the function a result type in place of 'void'",
        ),
        ("return;", "put the value after 'return', or declare the function 'void'"),
        ("int f(int); f(1, 2)", "give one argument for each parameter in its declaration"),
        (
            "int main() {} show(\"hi\");",
            "a declaration starts with a type, such as 'int', and statements belong in a function",
        ),
        ("x", "declare it, with its type, before it is used"),
        ("src", "'src' is a directory; name the .c files in it"),
        (
            "Makefile",
            "'Makefile' was taken for C text; end the file's name in .c, or put '-x c' before it",
        ),
    ] {
        hinted(text, hint);
    }
}

#[test]
fn a_misspelt_keyword_does_not_make_text_a_whole_program() {
    refused("if (1) {} elif (2) {}", "'elif' is not declared");
}

#[test]
fn trigraphs_are_refused_where_they_would_count() {
    refused("int a??(2??);", "1:6: error: trigraphs are not supported");
    assert_eq!(status(&["int size = sizeof \"??!\"; size"]), 4);
    minic()
        .args(["-std=c11", "\"??!\"[0]"])
        .assert()
        .code(1)
        .stderr(predicates::str::contains("trigraphs"));
}
