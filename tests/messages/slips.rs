//! Warnings of code that is legal, and says something else than its author meant.
use crate::common::*;

/// What minic says of a function with this body.
fn said(flags: &[&str], body: &str) -> String {
    let text = format!(
        "#include <stdio.h>\n\
         void *f(int n, long l, double d, char c, const char *s, int a[4]) {{ {body}\nreturn 0; }}"
    );
    let run = minic().args(flags).args(["-fsyntax-only", &text]).assert().success();
    String::from_utf8_lossy(&run.get_output().stderr).into()
}

/// The body draws one warning, which has this name and these words.
#[track_caller]
fn warns(name: &str, body: &str, words: &str) {
    let message = said(&[], body);
    assert!(message.contains(words), "{message}");
    assert_eq!(message.matches("warning:").count(), 1, "{message}");
    assert_eq!(said(&[&format!("-Wno-{name}")], body), "");
}

#[track_caller]
fn is_quiet(body: &str) {
    assert_eq!(said(&["-pedantic-errors"], body), "");
}

#[test]
fn an_assignment_is_no_comparison() {
    for body in ["if (n = 5) n++;", "while (d = n) n--;", "do n--; while (l = n);"] {
        warns("parentheses", body, "write '=='");
    }
    is_quiet("if ((n = 5)) n++; while ((d = n)) n--; if (!(n = l)) n++; if (n -= 1) n++;");
}

#[test]
fn comparisons_do_not_chain() {
    for body in ["n = 0 < n < 2;", "n = 0.5 <= d <= 1.5;", "n = n == l == c;"] {
        warns("parentheses", body, "with '&&'");
    }
    is_quiet(
        "n = (0 < n) < 2; n = !n == !l; n = n < 0 == l < 0; n = !(n == 1); n = (_Bool)l == 1;",
    );
}

#[test]
fn a_semicolon_ends_an_if() {
    warns("empty-body", "if (n > (1));\n n++;", "whole body of the 'if'");
    warns("empty-body", "if (n) n++; else ;\n n--;", "whole body of the 'else'");
    is_quiet("if (n) {} if (n); else n++; while (n--); if (n)\n ;");
    is_quiet("\n#define TRACE(x)\n if (n) TRACE(n); if (n) n++; else TRACE(n);");
}

#[test]
fn a_semicolon_ends_a_loop() {
    for body in ["\n    l++;", "\n  { l++; }", " { l++; }"] {
        for header in ["for (n = 0; n < 3; n++)", "while (n--)"] {
            warns("misleading-indentation", &format!("\n  {header};{body}"), "body of the loop");
        }
    }
    is_quiet("\n  while (n--);\n  l++;\n  while (n--)\n    ;\n  { l++; }");
    is_quiet("\n  do n--;\n  while (n);\n    l++;");
    is_quiet("\n#define WAIT while (n--);\n  WAIT\n    l++;");
}

#[test]
fn strings_are_not_compared_by_address() {
    warns("address", r#"n = s == "yes";"#, "strcmp");
    warns("address", r#"n = "yes" != s;"#, "strcmp");
    is_quiet(r#"n = "yes" != NULL; n = *s == "yes"[0]; n = !"no"; n = s == __func__;"#);
}

#[test]
fn an_array_parameter_is_a_pointer() {
    warns("sizeof-array-argument", "n = sizeof(a) / sizeof a[0];", "'a' is a parameter");
    is_quiet("n = sizeof s + sizeof *a + sizeof(a + 0); { int a[2]; n = sizeof a; }");
}

#[test]
fn a_local_dies_with_its_function() {
    for value in ["&n", "b", "b + n", "&b[1]", "(char *)&p.y"] {
        let body = format!("char b[4]; struct {{ int x, y; }} p; return {value};");
        warns("return-local-addr", &body, "is gone when the function returns");
    }
    is_quiet("static int k; if (n) return &k; if (l) return &a[1]; int *b[] = {a}; return b[0];");
}

#[test]
fn printf_is_held_to_its_format() {
    for (args, words) in [
        (r#""%d", l"#, "'%d' needs 'int', but this is 'long'; the conversion for that is '%ld'"),
        (r#""%s", 'a'"#, "is '%c'"),
        (r#""%s", c"#, "is '%c'"),
        (r#""%5.2f", n"#, "is '%d'"),
        (r#""%lld", d"#, "is '%f'"),
        (r#""%c", s"#, "is '%s'"),
        (r#""%d", &n"#, "not its address"),
        (r#""%s", EOF"#, "needs 'char *'"),
        (r#""%.*s", l, s"#, "the '*' in '%.*s' needs 'int'"),
        (r#""%d %d", n"#, "no argument is left"),
        (r#""100%\n""#, "write '%%'"),
        (r#""%hf", d"#, "'%hf' is not a conversion"),
    ] {
        warns("format", &format!("printf({args});"), words);
    }
    warns("format", r#"snprintf(0, 0, "%d", d);"#, "needs 'int'");
    warns("format-extra-args", r#"fprintf(stderr, "n", n);"#, "no conversion left");
    is_quiet(r#"printf("%u %hhx %zu %-*.*Lf %% %m %p %lf", n, c, sizeof n, n, n, 1.0L, a, 1.f);"#);
    is_quiet(r#"printf("%2$d %1$s", s, n); printf(s, n); printf("%ls %c%n", L"a", n, &n);"#);
}

#[test]
fn scanf_is_held_to_its_format() {
    warns("format", r#"scanf("%d", n);"#, "put '&'");
    warns("format", r#"sscanf(s, "%f", &d);"#, "is '%lf'");
    warns("format", r#"char b[9]; scanf("%8s", &b);"#, "needs no '&'");
    warns("format", r#"scanf("%.2lf", &d);"#, "no precision");
    warns("format", r#"scanf("%[a-z", &c);"#, "close the set");
    is_quiet(r#"char *p; scanf("%*d %u %ld %[^]%d] %ms %hhd %% %p", &n, &l, &c, &p, &c, &p);"#);
}

#[test]
fn a_group_speaks_for_its_warnings() {
    let body = r#"printf("%d", l, n);"#;
    for flag in ["-w", "-Wno-format", "-Wformat=0"] {
        assert_eq!(said(&[flag], body), "");
    }
    is_quiet(&format!("\n#pragma GCC diagnostic ignored \"-Wformat\"\n{body}"));
}

/// The names of the warnings that a function's body gets under these options.
fn names(options: &[&str], body: &str) -> String {
    let text =
        format!("int printf(const char *, ...);\nint f(int a, char *s) {{\n{body}\nreturn a; }}");
    let run = minic()
        .args(["cc", "-fsyntax-only", "-xc", "-"])
        .args(options)
        .write_stdin(text)
        .assert()
        .success();
    let said = String::from_utf8_lossy(&run.get_output().stderr);
    let marks = said.lines().filter_map(|line| line.rsplit_once(" [-W")?.1.strip_suffix(']'));
    marks.collect::<Vec<_>>().join(" ")
}

#[test]
fn some_warnings_come_only_when_they_are_asked_for() {
    for (body, name) in [
        ("int spare;", "unused-variable"),
        ("int spare[2] = {1, 2};", "unused-variable"),
        ("a == 4;", "unused-value"),
        ("if (a) *s++;", "unused-value"),
        ("if (a)\n  a++;\n  a--;", "misleading-indentation"),
        ("if (a & 1 == 0) a++;", "parentheses"),
        ("if (a == 'a' || 'e') a++;", "logical-op"),
        ("printf(s);", "format-security"),
    ] {
        assert_eq!(names(&["-Wall", "-Wformat-security"], body), name);
        assert_eq!(names(&[], body), "");
    }
    assert_eq!(names(&["-Wall", "-Wno-unused"], "int spare; printf(s);"), "");
}

#[test]
fn what_is_meant_gets_none_of_them() {
    for body in [
        "int n; (void)n; int m __attribute__((unused)); int k; a = sizeof k;",
        "a = ({ a++; a + 1; }); volatile int v = 0; v; a && printf(\"\");",
        "#define NOTHING 0\nNOTHING;",
        "if (a)\n  a++;\na--;\nif (a)\n  a++;\n  else a--;",
        "if ((a & 1) == 0 || (a == 1) | (a == 2)) a |= a == 3;",
        "char *gettext(const char *); static const char advice[] = \"x\"; printf(gettext(advice));",
        "static const char form[] = \"x\"; printf(form); printf(a ? \"a\" : \"b\"); printf(s, a);",
    ] {
        assert_eq!(names(&["-Wall", "-Wformat-security"], body), "", "{body}");
    }
}
