//! What `minic run` finds in a beginner's program, and what it must leave alone.
use crate::common::*;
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
fn a_late_or_stray_access_says_what_it_missed() {
    let churn = "for (int i = 0; i < 3000; i++) free(malloc(4));";
    reports(&format!("char *p = malloc(4); free(p); {churn} *p"), 1, &["it was freed here"]);
    reports("int n = 2, a[n]; a[n] = 1;", 1, &["<text>:1:12: note: it is declared here"]);
    reports("int n = 2, *p; { int a[n]; p = a; } *p = 1;", 1, &["the array's block has ended"]);
    reports("char s[4]; fwrite(s, 1, 4, stdout);", 1, &["fwrite: unset value"]);
}

#[test]
fn a_common_fault_comes_with_its_way_out() {
    for (text, help) in [
        ("fgetc(fopen(\"no such file\", \"r\"))", "fopen returns NULL if"),
        ("fclose(stdin); getchar()", "a file can be used only between"),
        ("int *p = NULL; *p", "NULL points to nothing"),
        ("atoi(strchr(\"a\", 'b'))", "NULL points to nothing"),
        ("int n; free(&n);", "free takes only the very pointer"),
        ("char *p = malloc(2); free(p + 1);", "free takes only the very pointer"),
        ("int main(void) { return main() + 1; }", "a recursion needs a case that ends it"),
    ] {
        reports(text, 1, &[&format!("help: {help}")]);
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
        reports(&text, 1, &["read "]);
    }
}

#[test]
fn a_long_function_may_recurse_deeply() {
    let steps = "if (n < 0) n = n * 3 + n / 2 - 1;".repeat(200);
    let text = format!("int f(int n) {{ if (n < 0) {{ {steps} }} return n ? f(n - 1) : 0; }}");
    passes(&format!("{text} int main(void) {{ return f(100000); }}"), "");
}

#[test]
fn an_unset_value_is_traced_to_its_origin() {
    let text = "int sum;\nsum += 2;\nif (sum > 1) puts(\"many\");";
    run(text).code(1).stderr(
        "\
<text>:3:9: error: unset value: this condition depends on 'sum', which was never given a value
    3 | if (sum > 1) puts(\"many\");
      |         ^
      = help: a local variable holds garbage until something is assigned to it
  in main at <text>:3
<text>:1:5: note: 'sum' is declared here
    1 | int sum;
      |     ^
<text>:2:5: note: the unset value was first used here
    2 | sum += 2;
      |     ^
",
    );
}

#[test]
fn each_use_of_an_unset_value_is_caught() {
    for (text, message) in [
        ("int i, a[2] = {0}; a[i] = 1;", "this pointer or index depends on 'i'"),
        ("int *p; *p = 1;", "this pointer or index depends on 'p'"),
        ("int n; switch (n) { case 1: n = 2; }", "this switch depends on 'n'"),
        ("int n; int a[n];", "this array's length depends on 'n'"),
        ("int n; 6 / n", "this divisor depends on 'n'"),
        ("goto on; int n = 4; on: putchar(n);", "depends on 'n'"),
        ("int k = 2; switch (k) { case 1: int n = 4; break; case 2: putchar(n); }", "on 'n'"),
        ("int n; n + 1", "this expression depends on 'n'"),
        ("int n; return n;", "the exit status depends on 'n'"),
        ("double x; printf(\"%f\", x * 2);", "printf: unset value: argument 2 depends on 'x'"),
        ("long double x, y = x; if (y > 1) y = 0;", "depends on 'x'"),
        ("char s[9]; s[0] = 'h'; puts(s);", "help: a string must be filled in"),
        (
            "char s[9]; strcat(s, \"a\");",
            "strcat: unset value: what it reads depends on a part of 's'",
        ),
        ("char s[9]; atoi(s)", "a part of 's'"),
        ("char s[9]; strcmp(s, \"a\")", "a part of 's'"),
        ("char s[2], t[2] = {0}; s[0] = 0; memcmp(s, t, 2)", "a part of 's'"),
        ("int n = 3, a[n]; a[0] = 1; a[1]", "a part of 'a'"),
        ("int *p = malloc(8); p[0] = 1; p[1]", "the block was allocated here"),
        ("int *p = calloc(1, 4); p = realloc(p, 8); p[1]", "<text>:1:28: note: the block"),
        ("struct { int a : 3, b : 3; } s; s.a = 1; s.b + 0", "a part of 's'"),
        ("for (int i = 0; i < 2; i++) { int x; if (i == 0) x = 1; putchar(x); }", "on 'x'"),
    ] {
        reports(text, 1, &["unset value", message]);
    }
}

#[test]
fn an_unset_value_keeps_its_origin_when_it_is_copied() {
    let start = "struct big { int a[20]; }; int g; struct big id(struct big b) { return b; }
        int last(int a, int b, int c, int d, int e, int f, int g) { return g; }
        int by_first(const void *a, const void *b) { return *(int *)a - *(int *)b; }
        int main(void) { int lost;";
    for rest in [
        "g = lost; return g;",
        "int copy; memcpy(&copy, &lost, 4); return copy;",
        "struct big b = {0}; b.a[7] = lost; return id(b).a[7];",
        "return last(1, 2, 3, 4, 5, 6, lost);",
        "int *p = malloc(4); *p = lost; p = realloc(p, 8); return *p;",
        "int a[2][2] = {{2, lost}, {1, 0}}; qsort(a, 2, 8, by_first); return a[1][1];",
    ] {
        reports(&format!("{start} {rest} }}"), 1, &["depends on 'lost'"]);
    }
}

#[test]
fn a_power_of_two_uses_only_the_bits_that_it_keeps() {
    let start = "union { unsigned u; int i; unsigned char byte[4]; } low, high, ends;
        low.byte[0] = 77; high.byte[3] = 5; ends.byte[0] = 1; ends.byte[3] = 255;";
    for (text, value) in [
        ("low.u % 256", "77\n"),
        ("low.i % 2 != 0", "1\n"),
        ("256 * low.u % 65536", "19712\n"),
        ("high.u / (1 << 24)", "5\n"),
        ("high.i / (1 << 24)", "5\n"),
        ("ends.i % 256", "-255\n"),
    ] {
        passes(&format!("{start} {text}"), value);
    }
    for text in ["low.u % 512", "low.u % 255", "low.i % 256", "low.u / 256", "high.u / (1 << 23)"] {
        reports(&format!("{start} {text}"), 1, &["unset value"]);
    }
}

#[test]
fn a_missing_result_is_a_fault_only_if_it_is_used() {
    for result in ["int", "double", "char *", "long double"] {
        let f = format!("{result} f(int n) {{ if (n) return 0;\n}}");
        passes(&format!("{f} int main(void) {{ f(0); return f(1) != 0; }}"), "");
        let parts = ["the result of 'f', which returned none", "<text>:2:1: note: 'f' ended here"];
        reports(&format!("{f} int main(void) {{ if (f(0)) return 2; }}"), 1, &parts);
    }
    for length in [2, 9] {
        let f = format!(
            "struct s {{ int a[{length}]; }} f(int n) {{ if (n) return (struct s){{0}}; }}"
        );
        reports(&format!("{f} int main(void) {{ return f(0).a[1]; }}"), 1, &["the result of 'f'"]);
    }
}

#[test]
fn what_only_looks_like_a_fault_draws_no_report() {
    for level in ["-O0", "-O"] {
        minic()
            .args(["run", level, "-w", "tests/library/innocent.c"])
            .assert()
            .success()
            .stderr("");
    }
}

#[test]
fn overflow_gets_one_warning_and_the_program_goes_on() {
    let text = "int n = 1; for (int i = 1; i <= 20; i++) n *= i; n";
    let is_once = predicate::function(|text: &str| text.matches("warning").count() == 1);
    let warning = "<text>:1:44: warning: signed overflow: 479001600 * 13 does not fit in 32 bits";
    run(text).success().stdout("-2102132736\n").stderr(contains(warning).and(is_once));
    for (text, message) in [
        ("int n = 2147483647; n++;", "wraps to -2147483648"),
        ("int n = -2147483647 - 1; unsigned u = -n;", "0 - -2147483648"),
        ("long n = 1L << 62; int i = 2; n + i * (1L << 61);", "does not fit in 64 bits"),
        ("int n = -2147483647 - 1; abs(n)", "wraps to -2147483648"),
        ("long n = -9223372036854775807 - 1; labs(n)", "does not fit in 64 bits"),
        ("int n = 33; 1 << n", "shifted by 0 to 31, so 33 is taken as 1"),
        ("int n = -1; 1ul >> n", "shifted by 0 to 63, so -1 is taken as 63"),
    ] {
        reports(text, 0, &[message]);
    }
    let text = "unsigned u = 2147483647; int n = u + 1; char c = 127; c++; 1 << 31 == n";
    passes(text, "1\n");
}

#[test]
fn a_variable_dies_with_its_block() {
    for text in [
        "{ int x = 1; p = &x; }",
        "for (;;) { int x[2] = {1}; p = x; break; }",
        "for (int x = 0; x < 2; x++) p = &x;",
        "{ int y[1]; { int x = 1; p = &x; goto out; } } out:;",
        "int n = 0; do { int x = 1; p = &x; continue; } while (n);",
    ] {
        reports(&format!("int *p; {text} *p"), 1, &["use after scope: read of 4 bytes in 'x'"]);
    }
    let text = "for (int i = 0; i < 2; i++) { int a[1]; if (!i) a[0] = 1; putchar(a[0]); }";
    reports(text, 1, &["a part of 'a'"]);
}

#[test]
fn a_struct_literal_dies_with_its_block() {
    let start = "struct s { int x, y[1]; }; int *p;";
    for pointer in ["(int *)&(struct s){1}", "&(struct s){1}.x", "(struct s){1, {1}}.y"] {
        reports(&format!("{start} {{ p = {pointer}; }} *p"), 1, &["use after scope"]);
        let text = format!("int n = 0; while (n < 3) {{ p = {pointer}; n += *p; }} n");
        passes(&format!("{start} {text}"), "3\n");
    }
}

#[test]
fn an_index_stays_within_its_row_or_its_member() {
    let start = "int n = 3, grid[3][3] = {0}, (*rows)[3] = grid, wide[n][n];
        static char cube[2][3][4];
        struct { short marks[3]; char tail[3]; } one = {0}, *p = &one, many[2] = {0};";
    for (text, message) in [
        ("grid[0][n] = 7;", "3 is outside a row of 'grid', whose length is 3"),
        ("grid[1][-1]", "-1 is outside a row of 'grid'"),
        ("rows[0][3]++", "a row of 'rows'"),
        ("wide[0][3] = 1;", "a row of 'wide', whose length is 3"),
        ("cube[0][n][0]", "a row of 'cube', whose length is 3"),
        ("scanf(\"%d\", &grid[0][n]);", "a row of 'grid'"),
        ("p->marks[n]", "the member 'marks'"),
        ("one.tail[n]", "the member 'tail'"),
        ("many[0].tail[n]", "the member 'tail'"),
    ] {
        reports(&format!("{start} {text}"), 1, &["error: out-of-bounds index", message]);
    }
}

#[test]
fn a_last_array_may_go_on_however_the_pointer_is_followed() {
    let start = "struct { int length; char last[1]; } *p = calloc(1, 40); int n;";
    for whole in ["(*p)", "p[0]", "0[p]", "(p + 1)[1 - 1]"] {
        let uses = format!("strcpy({whole}.last, \"abcde\"); n = {whole}.last[4];");
        passes(&format!("{start} {uses} free(p); n"), "101\n");
    }
    reports(&format!("{start} p[1].last[4]"), 1, &["4 is outside the member 'last'"]);
}

#[test]
fn a_string_stays_within_its_row_or_its_member() {
    let start =
        "struct { char name[4], town[9]; } s = {\"full\", \"x\"}; char rows[2][4] = {\"a\"};";
    for (text, message) in [
        ("strcpy(s.name, \"Anna\");", "write of 5 bytes at offset 0 of the member 'name'"),
        ("scanf(\"%*d %s\", s.name);", "scanf: out-of-bounds write of 5 bytes"),
        ("sprintf(rows[0], \"%d\", 1000);", "a row of 'rows', which has 4 bytes"),
        ("strcat(rows[0], \"bcd\");", "write of 4 bytes at offset 1 of a row"),
        ("printf(\"%s\", s.name);", "read of 6 bytes at offset 0 of the member 'name'"),
    ] {
        reports(&format!("{start} {text}"), 1, &[message, "help: an array needs room"]);
    }
    passes(&format!("{start} printf(\"%.4s\\n\", s.name);"), "full\n");
}

#[test]
fn a_block_stays_within_its_member() {
    let start =
        "struct { char name[4]; int marks[2], age, year; } s = {0}, t = {0}; int grid[2][2];";
    for (text, message) in [
        ("memcpy(s.name, \"Anna\", 5);", "write of 5 bytes at offset 0 of the member 'name'"),
        ("strncpy(s.name, \"Al\", 6);", "the member 'name', which has 4 bytes"),
        ("memset(s.marks, 0, 12);", "the member 'marks', which has 8 bytes"),
        ("int n = 9; memset(s.marks, 0, n);", "write of 9 bytes"),
        ("memmove(grid, s.marks, 12);", "read of 12 bytes"),
    ] {
        reports(&format!("{start} {text}"), 1, &[message]);
    }
    let whole = "memset(grid[0], 0, sizeof grid); memcpy(&s, &t, sizeof s);
        memcpy(s.marks, t.marks, 8); memmove(&s.marks[2], &s.marks[2], 0);
        return 0;";
    passes(&format!("{start} {whole}"), "");
    let text = "struct { char name[4]; int age; } s;
            int clear(void) { memset(&s, 0, sizeof s); return 1; }
            int main(void) { printf(\"%s%d%s\", s.name, clear(), s.name); }";
    passes(text, "1");
}

#[test]
fn leaks_are_listed_by_line_and_leave_the_status() {
    let text = "for (int i = 0; i < 3; i++) malloc(100);\nchar *s = strdup(\"a\"); return 4;";
    let parts = [
        "<text>:1:29: warning: memory leak: 300 bytes in 3 blocks",
        "<text>:2:11: warning: memory leak: a block of 2 bytes",
    ];
    reports(text, 4, &parts);
    reports("void **ring = malloc(8); *ring = ring;", 0, &["memory leak"]);
}

#[test]
fn what_can_still_be_reached_is_no_leak() {
    passes("static char **kept; kept = malloc(8); *kept = (char *)malloc(9) + 4; return 0;", "");
    let text = "void leave(int n) { char *own = malloc(1), *many[n + 1]; many[0] = malloc(1);
            if (n == 0) exit(0); leave(n - 1); }
        int main(void) { struct { char *p; } s = {malloc(1)}; leave(5); }";
    passes(text, "");
}

#[test]
fn a_pointer_keeps_its_block_wherever_it_lies() {
    let start = "#pragma pack(1)\nstatic struct node { char kind; struct node *next; } kept;";
    passes(&format!("{start} kept.next = malloc(9); kept.next->next = malloc(9); return 0;"), "");
    passes("static char bytes[11]; void *p = malloc(1); memcpy(bytes + 3, &p, 8); return 0;", "");
    let text = "static int small[] = {0, 1, 0, 2, 0, 3, 0, 4}; malloc(1 << 20); return 0;";
    reports(text, 0, &["memory leak"]);
}

#[test]
fn a_number_in_place_of_an_address_gets_the_right_hint() {
    for declaration in ["int n", "int n = 0", "int n = -7", "int n = 70000000", "double n = 1"] {
        reports(&format!("{declaration}; scanf(\"%d\", n);"), 1, &["scanf(\"%d\", &n)"]);
    }
    reports("printf(\"%s\", 'a');", 1, &["is given the number 97", "with '%c'"]);
}

#[test]
fn a_format_gets_the_kind_of_argument_that_it_names() {
    for arguments in [r#""%g", 1.0L"#, r#""%Lg", 1.0"#, r#""%d %f", 1, 2.0L"#, r#""%f", 1"#] {
        reports(&format!("printf({arguments});"), 1, &["of the wrong kind", "'%Lg' a long double"]);
    }
    for arguments in [r#""%d", 1.0L"#, r#""%p", 1.0L"#, r#""%d %d", 1, 2.0"#] {
        reports(&format!("printf({arguments});"), 1, &["of the wrong kind"]);
    }
    let text = r#"printf("%d%d%d%d%d%d %Lg %g", 1, 2, 3, 4, 5, 6, 7.0L, 8.0); return 0;"#;
    passes(text, "123456 7 8");
}

#[test]
fn a_va_list_holds_only_what_was_passed() {
    let start = "#include <stdarg.h>
        void say(char *format, ...) { va_list v; va_start(v, format); vprintf(format, v); }
        int second(int n, ...) { va_list v; va_start(v, n); return va_arg(v, int); }";
    let main = |call: &str| format!("{start} int main(void) {{ {call}; }}");
    for call in
        [r#"say("%g", 1.0L)"#, r#"say("%Lg", 1.0)"#, r#"say("%d")"#, "return second(1, 2.0)"]
    {
        reports(&main(call), 1, &["is missing, or is of the wrong kind"]);
    }
    passes(&main(r#"say("%d %g %Lg", second(1, 2), 3.0, 4.0L)"#), "2 3 4");
}

#[test]
fn a_stray_percent_sign_gets_a_warning_and_glibc_s_answer() {
    for (call, printed) in [
        (r#"printf("%d%\n", 85)"#, "85%\n4\n"),
        (r#"printf("100%")"#, "100\n-1\n"),
        (r#"printf("5% that")"#, "5% hat\n6\n"),
        (r#"printf("%0- +*.3ly%d", 5, 9)"#, "%+-5.3y9\n8\n"),
        (r#"int n; sscanf("85%", "%d%", &n) + n"#, "86\n"),
        (r#"sscanf("", "%!")"#, "0\n"),
    ] {
        let ran = run(&format!("{call} + 0")).success();
        ran.stdout(printed).stderr(contains("warning: stray '%'"));
    }
    reports(r#"printf("50% off");"#, 1, &["an argument is missing", "write '%%'"]);
    reports(r#"printf("%1$d", 1);"#, 1, &["the conversion '%$' is not supported"]);
}

#[test]
fn a_null_string_is_printed_with_a_warning() {
    let ran = run("printf(\"%s!\", strchr(\"a\", 'b')); return 0;").success();
    ran.stdout("(null)!").stderr(contains("warning: '%s' is given a null pointer"));
}

#[test]
fn a_narrow_value_is_widened_as_its_type_says() {
    let text = "long wide(signed char c) { return c; } int plain(unsigned char c) { return c; }
        int main(void) {
            signed char c = -2; unsigned char u = 254; unsigned n = -1;
            if (c < 0 && c > 5u && u > 127 && u != -2 && c != 254 && n > 1L)
                printf(\"%ld %d %d\\n\", wide(c), plain(u), abs(c));
        }";
    passes(text, "-2 254 2\n");
}

#[test]
fn a_local_struct_has_no_room_to_spare() {
    let text = "struct { int top, items[10]; } stack, *p = &stack; p->items[10] = 1;";
    reports(text, 1, &["at offset 44 of 'stack', which has 44 bytes"]);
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

#[test]
fn only_memmove_may_copy_over_its_source() {
    let start = "char s[20] = \"abcdef\";";
    for call in ["strcpy(s, s + 1)", "memcpy(s + 2, s, 3)", "strncpy(s, s + 1, 4)", "strcat(s, s)"]
    {
        reports(
            &format!("{start} {call}; return 0;"),
            0,
            &["warning: overlapping copy", "memmove"],
        );
    }
    let calls = "memmove(s, s + 1, 6); memcpy(s, s, 6); memcpy(s, s + 2, 2); strncat(s, s, 2);";
    passes(&format!("{start} {calls} puts(s); return 0;"), "dedefde\n");
}

#[test]
fn fgets_is_promised_no_more_room_than_there_is() {
    let start = "char line[20]; struct { char name[10], town[30]; } s;";
    for array in ["line", "s.name"] {
        let text = format!("{start} fgets({array}, 21, stdin); return 0;");
        reports(&text, 0, &["warning: size too large: the array has no room for 21 bytes"]);
        passes(&format!("{start} fgets({array}, sizeof {array}, stdin); return 0;"), "");
    }
}

#[test]
fn read_and_write_keep_to_their_arrays() {
    let start = "#include <unistd.h>\nchar small[4], large[20];";
    reports(&format!("{start} read(0, small, 20);"), 1, &["read: out-of-bounds write"]);
    reports(&format!("{start} read(0, large, -1ul); return 0;"), 0, &["size too large"]);
    reports(&format!("{start} write(1, small, 4);"), 1, &["write: unset value"]);
    reports(&format!("{start} write(1, \"a\", 3);"), 1, &["write: out-of-bounds read"]);
}

#[test]
fn open_names_what_it_cannot_do() {
    for (rest, message) in [
        ("O_RDONLY | O_NONBLOCK", "open: the flags 04000 are not supported"),
        ("O_RDONLY | O_TRUNC", "is not supported with O_RDONLY"),
        ("O_WRONLY | O_CREAT", "O_CREAT needs a mode"),
    ] {
        reports(&format!("#include <fcntl.h>\nopen(\"no/such\", {rest});"), 1, &[message]);
    }
}

#[test]
fn open_gives_a_new_file_the_mode_that_is_asked() {
    use std::os::unix::fs::PermissionsExt;
    let dir = Scratch::new();
    let text = "#include <fcntl.h>\nopen(\"secret\", O_WRONLY | O_CREAT, 0600);";
    minic().current_dir(&dir.0).args(["run", text]).assert().success();
    assert_eq!(dir.0.join("secret").metadata().unwrap().permissions().mode() & 0o777, 0o600);
}

#[test]
fn a_signal_without_a_handler_ends_the_run() {
    let start = "#include <signal.h>\nvoid on(int n) {} int main(void) {";
    reports(&format!("{start} raise(SIGTERM); }}"), 143, &["ended by signal 15", "in main"]);
    reports(&format!("{start} signal(SIGABRT, on); abort(); }}"), 134, &["called abort"]);
    reports(&format!("{start} __sysv_signal(2, on); raise(2); raise(2); }}"), 130, &["signal 2"]);
    reports(&format!("{start} raise(SIGSTOP); }}"), 1, &["raise: suspending the program"]);
}

#[test]
fn a_struct_that_is_passed_by_value_is_checked_as_a_whole() {
    let start =
        "struct v { long x, y, z; }; long last(struct v it) { return it.z; } int main(void) {";
    let run = |body: &str| minic().args(["run", "-w", &format!("{start} {body} }}")]).assert();
    run("struct v a = {1, 2, 3}; return last(a);").code(3);
    for (body, report) in [
        ("struct v a; a.x = a.y = 1; return last(a);", "'a'"),
        ("long two[2] = {0}; return last(*(struct v *)two);", "read of 24 bytes"),
        ("struct v *p; return last(*p);", "'p'"),
    ] {
        run(body).failure().stderr(predicates::str::contains(report));
    }
}
