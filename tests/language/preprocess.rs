//! The preprocessor.
use crate::common::*;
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
    minic().arg("#define __inline__\n1").assert().success().stderr("");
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

#[test]
fn arguments_are_expanded_and_the_result_is_read_again() {
    becomes("#define F(a, b) b a\nF((1, 2),\n F(3,)) F + F\n(,)", "3 (1, 2) F +");
    becomes("#define f(a) a*g\n#define g(a) f(a)\nf(2)(9)", "2*9*g");
    becomes("#define z z[0]\n#define f(a) f(a)\nf(f(z))", "f(f(z[0]))");
    becomes("#define g f\n#define f(a) [a]\n#define h g(~\nh 5)", "[~ 5]");
    becomes("#define P (a) a\n#define Q() 1\nP Q()", "(a) a 1");
    let deferred =
        "#define E\n#define SCAN(x) x\n#define AGAIN() STEP\n#define STEP(n) n+AGAIN E()(n)\n";
    becomes(&format!("{deferred}STEP(4); SCAN(STEP(4))"), "4+AGAIN ()(4); 4+4+AGAIN ()(4)");
}

#[test]
fn operators_quote_and_paste() {
    becomes("#define N 6\n#define F(a) a #a a##7\nF(N)", "6 \"N\" N7");
    becomes("#define S(x) #x\nS( a  \"\\n\"\n'\"' \\n) S()", r#""a \"\\n\" '\"' \n" """#);
    becomes(
        "#define T(a,b,c) a ## b ## c\nT(1,2,3) T(,4,5) T(6,,7) T(,,) T(<,<,=)",
        "123 45 67 <<=",
    );
    becomes("#define H # ## #\n#define S(a) #a\n#define X(a) S(a)\nX(x H y)", "\"x ## y\"");
    becomes("#define W(s) L ## #s\nW(a)", "L\"a\"");
}

#[test]
fn macros_take_variable_arguments() {
    becomes("#define F(a, ...) a(#__VA_ARGS__)\nF(f, 1, 2) F(g)", "f(\"1, 2\") g(\"\")");
    becomes("#define F(a, rest...) f(a, ## rest)\nF(1) F(1, 2, 3)", "f(1) f(1, 2, 3)");
    becomes(
        "#define E\n#define F(...) f(0 __VA_OPT__(,) __VA_ARGS__)\nF(E) F(1)",
        "f(0 ) f(0 , 1)",
    );
}

#[test]
fn a_malformed_macro_or_call_is_refused() {
    refused("#define F(a) a\nF(1, 2)", "2:1: error: macro 'F' takes 1 argument, not 2");
    refused("#define F(a) a\nF(1", "the arguments of 'F' are never closed");
    refused("#define F(a, a)", "two parameters have this name");
    refused("#define F(a) #", "'#' must be followed by a parameter");
    refused("#define F a ##", "'##' needs a token on each side");
    refused("#define F + ## -\nF", "the macro makes '+-', which is not one token");
    let nested = format!("#define F(a) a\n{}1{}", "F(".repeat(1100), ")".repeat(1100));
    refused(&nested, "macro arguments nest more than 1024 deep");
}

#[test]
fn one_group_of_a_conditional_is_read() {
    becomes("#if 0\na\n#elif 1\nb\n#elif 1/0\nc\n#else\nd\n#endif", "b");
    becomes("#define A\n#ifndef A\n#if 1\n#else\na\n#endif\n#elifdef A\nb\n#endif", "b");
    becomes("#if 0\ndon't\n#bad\n\"/*\"\n/*\n#else\n*/ // /*\n /**/ # /**/ else\na\n#endif", "a");
    becomes("#define F(a) [a]\nF(\n#if 0\n1\n#else\n2\n#endif\n)", "[2]");
}

#[test]
fn conditions_are_worked_out_in_64_bits() {
    let holding = [
        "1 << 40 > 1 << 39 && -1 < 0 && -1 > 0u && 0xffffffffffffffff > 0",
        "(1 ? -1 : 0u) > 0 && -1 >> 1u < 0 && (0u < 1) - 2 < 0 && 1 << 64 == 0",
        "(1 || 1 / 0) && !(0 && 1 % 0) && (0 ? 1 / 0 : 2) == 2",
        "defined A && defined(A) && !defined B && B == 0 && A(2) == 3 && HAS_A",
        "'a' == 97 && '\\377' < 0 && ~0 == -1 && 7 / -2 == -3",
    ];
    for condition in holding {
        becomes(
            &format!("#define A(x) x+1\n#define HAS_A defined A\n#if {condition}\nyes\n#endif"),
            "yes",
        );
    }
}

#[test]
fn a_malformed_conditional_is_refused() {
    refused("\n#ifdef A\n#if 1\n#endif\n1", "2:2: error: this '#ifdef' has no '#endif'");
    refused("#endif", "'#endif' without '#if'");
    refused("#if 1\n#else\n#else\n#endif", "'#else' after '#else'");
    refused("#if 1 +\n#endif", "expected a value at the end of the condition");
    refused("#if 1 2\n#endif", "expected an operator before '2' in the condition");
    refused("#if 1 / 0\n#endif", "division by zero");
    refused(&format!("#if {}", "(".repeat(5000)), "the condition nests more than 1024 deep");
}

#[test]
fn headers_are_found_beside_the_file_and_then_in_the_folders() {
    let dir = Scratch::new();
    dir.write("src/a.h", "beside\n");
    dir.write("one/a.h", "one\n#include_next <a.h>");
    dir.write("two/a.h", "two\n");
    let main = dir.write("src/main.c", "#include \"a.h\"\n#define H <a.h>\n#include H\nend");
    let printed = output(&["-E", "-P", "-I", &dir.path("one"), "-I", &dir.path("two"), &main]);
    assert_eq!(printed, "beside\none\ntwo\nend\n");
    refused(&main, "main.c:3:10: error: cannot find the header 'a.h'");
}

#[test]
fn an_error_in_a_header_shows_how_it_was_included() {
    let dir = Scratch::new();
    let inner = dir.write("inner.h", "#if 1\n");
    let outer = dir.write("outer.h", "\n#include \"inner.h\"\n#endif");
    let text = format!("#include \"{outer}\"");
    refused(
        &text,
        &format!("In file included from {outer}:2,\n                 from <text>:1:\n{inner}:1:2"),
    );
    refused(&dir.write("self.c", "#include \"self.c\""), "#include nests more than 200 deep");
}

#[test]
fn only_a_guard_around_the_whole_header_keeps_it_from_being_read() {
    let dir = Scratch::new();
    let thrice = |header: &str| {
        let line = format!("#include \"{}\"\n", dir.write("a.h", header));
        format!("{line}{line}#undef G\n{line}")
    };
    becomes(&thrice("/**/\n#ifndef G\n#define G\na\n#endif\n"), "a a");
    becomes(&thrice("#ifndef G\n#define G\na\n#else\nb\n#endif\n"), "a b a");
    becomes(&thrice("#ifndef G\n#define G\na\n#endif\n#if 1\nb\n#endif"), "a b b a b");
    becomes(&thrice("b\n#ifndef G\n#define G\na\n#endif"), "b a b b a");
}

#[test]
fn built_in_macros_know_the_place_and_the_target() {
    becomes(
        "#define L __LINE__\n\nL __FILE__\n#line 9 \"a\\\\b\"\nL __FILE__",
        r#"3 "<stdin>" 9 "a\\b""#,
    );
    becomes("#define SWAP(a, b) b a\n1 \\\n__LINE__ SWAP(__LINE__,\n__LINE__)", "1 3 4 3");
    becomes("#define TWICE(a) a a\nTWICE(__COUNTER__) __COUNTER__", "0 0 1");
    becomes(
        "__STDC_VERSION__ __x86_64__ __SIZE_TYPE__ __GNUC__",
        "201112L 1 unsigned long __GNUC__",
    );
    becomes(
        "#if defined __has_include && __has_include(<sys/stat.h>) && !__has_include(\"no.h\")\nyes\n#endif",
        "yes",
    );
}

#[test]
fn the_date_can_be_fixed() {
    let mut run = minic();
    run.env("SOURCE_DATE_EPOCH", "951872461").args(["-E", "-P", "__DATE__ __TIME__"]);
    run.assert().success().stdout("\"Mar  1 2000\" \"01:01:01\"\n");
}

/// Checks that a program prints the same when gcc is given it as it is, and as minic prints it.
fn agrees_with_gcc(program: &str) {
    let dir = Scratch::new();
    let source = dir.write("a.c", program);
    // The C library defines these types for other compilers, but to gcc they are keywords.
    let printed = dir.write("a.i", output(&["-E", &source]).replace("_Float", "Float"));
    let [theirs, ours] = [source, printed].map(|file| {
        assert_cmd::Command::new("gcc")
            .args(["-w", &file, "-o", &dir.path("a")])
            .assert()
            .success();
        assert_cmd::Command::new(dir.path("a")).assert().success().get_output().stdout.clone()
    });
    assert_eq!(String::from_utf8_lossy(&ours), String::from_utf8_lossy(&theirs));
}

#[test]
fn the_standard_and_posix_headers_can_be_included() {
    let headers = "assert ctype errno fenv float inttypes iso646 limits locale math setjmp signal \
        stdalign stdarg stdbool stddef stdint stdio stdlib stdnoreturn string threads time uchar \
        wchar wctype alloca arpa/inet dirent dlfcn fcntl fnmatch getopt glob grp netdb netinet/in \
        poll pthread pwd regex sched semaphore strings sys/epoll sys/ioctl sys/mman sys/resource \
        sys/select sys/socket sys/stat sys/time sys/types sys/uio sys/un sys/wait termios unistd";
    let mut program: String =
        headers.split(' ').map(|name| format!("#include <{name}.h>\n")).collect();
    program += "int main(void) {\n";
    let floats =
        "MANT_DIG DIG DECIMAL_DIG MIN_EXP MAX_EXP MIN_10_EXP MAX_10_EXP EPSILON MIN TRUE_MIN MAX";
    let floats =
        floats.split(' ').flat_map(|name| ["FLT", "DBL", "LDBL"].map(|of| format!("{of}_{name}")));
    let others = "LLONG_MIN ULONG_MAX CHAR_MIN PATH_MAX SIZE_MAX WCHAR_MIN true alignof(max_align_t) \
        sizeof(max_align_t) sizeof(va_list) offsetof(div_t,rem) sizeof(struct\tepoll_event)";
    for value in floats.chain(others.split(' ').map(String::from)) {
        program += &format!("printf(\"%zu %La\\n\", sizeof({value}), (long double){value});\n");
    }
    agrees_with_gcc(&(program + "}"));
}

#[test]
fn headers_outside_the_subset_are_refused_by_name() {
    refused("#include <complex.h>", "1:10: error: <complex.h> needs _Complex");
    becomes("#if !__has_include(<complex.h>)\nabsent\n#endif", "absent");
}

#[test]
fn pragma_pack_reaches_the_structs() {
    agrees_with_gcc(
        r#"int printf(const char *, ...);
        #define S(name) struct name { char c; long l; };
        #define PACKED(before, within) before _Pragma("pack(push, 1)") within _Pragma("pack(pop)")
        #define SAME(x) x
        #pragma pack(4)
        S(a)
        #pragma pack(push, mark, 2)
        #pragma pack(push)
        S(b) SAME(PACKED(S(c), S(d))) S(e)
        #pragma pack(pop, mark)
        S(f)
        #pragma pack()
        S(g)
        #define P(name) printf("%zu ", sizeof(struct name));
        int main(void) { P(a) P(b) P(c) P(d) P(e) P(f) P(g) }"#,
    );
    refused("#pragma pack(3)", "'#pragma pack' takes 1, 2, 4, 8 or 16");
}

#[test]
fn other_pragmas_are_obeyed_ignored_or_refused() {
    let dir = Scratch::new();
    dir.write("a.h", "#pragma once\na");
    becomes(&format!("#include \"{0}/a.h\"\n#include \"{0}/./a.h\"", dir.path(".")), "a");
    becomes(
        "#define A 1\n#pragma push_macro(\"A\")\n#undef A\nA _Pragma(\"pop_macro(\\\"A\\\")\") A",
        "A 1",
    );
    becomes("#pragma GCC diagnostic push\n#pragma unheard of\na", "a");
    refused("#pragma weak f", "'#pragma weak' is not supported");
}

#[test]
fn digraphs_stand_for_their_tokens() {
    becomes(
        "%:define F(a, b) <% a %:%: b<:0:> %> %:a\n%:if 0\n%:else\nF(x, y)\n%:endif",
        "{ xy[0] } \"x\"",
    );
    becomes("#define S(a) #a\n#define P(a, b) a##b\nS(<:[) P(<, :)", "\"<:[\" [");
}

#[test]
fn a_poisoned_name_may_not_be_written_again() {
    let poison = "#define OLD gets\n#pragma GCC poison gets\n#pragma GCC poison strcpy gets\n";
    becomes(&format!("{poison}OLD \"gets\"\n#if 0\ngets\n#endif"), "gets \"gets\"");
    for used in ["gets", "#define NEW gets", "#ifdef gets\n#endif"] {
        refused(&format!("{poison}{used}"), "'gets' is forbidden by '#pragma GCC poison'");
    }
}

#[test]
fn a_pragma_that_would_change_the_code_is_refused() {
    becomes("#pragma GCC optimize(\"O3,unroll-loops\", \"-ffast-math\", \"no-inline\", 2)\na", "a");
    becomes("#pragma GCC target(\"avx2,popcnt\")\n#pragma STDC FP_CONTRACT OFF\na", "a");
    refused("#pragma GCC optimize(\"O2,trapv\")", "'#pragma GCC optimize \"trapv\"' is not");
    refused("#pragma GCC optimize \"-fpack-struct\"", "\"-fpack-struct\"' is not supported");
    refused("#pragma GCC target(\"no-sse\")", "'#pragma GCC target \"no-sse\"' is not");
    refused("#pragma GCC pch_preprocess \"a.gch\"", "precompiled headers are not supported");
    refused("#pragma STDC FENV_ROUND FE_UPWARD", "'#pragma STDC FENV_ROUND' is not supported");
    refused("#pragma STDC FLOAT_CONST_DECIMAL64 ON", "FLOAT_CONST_DECIMAL64' is not supported");
}

#[test]
fn an_empty_argument_at_the_edge_of_va_opt_is_what_gets_pasted() {
    let gives = |body: &str, expected: &str| {
        becomes(&format!("#define E\n#define F(e, ...) {body}\nF(, 1)"), expected);
    };
    gives("__VA_OPT__(a e) ## b", "a b");
    gives("__VA_OPT__(a e ## e) ## b", "a b");
    gives("__VA_OPT__(a ## e) ## b", "ab");
    gives("a ## __VA_OPT__(e b)", "a b");
    gives("a ## __VA_OPT__(e ## e b)", "a b");
    gives("a ## __VA_OPT__(e ## b)", "ab");
    gives("a ## __VA_OPT__(e) ## b", "ab");
    gives("a ## __VA_OPT__(e e) ## b", "a b");
    gives("a ## __VA_OPT__() ## b", "ab");
    let quoted = "#define S(a) #a\n#define X(a) S(a)\n#define F(e, ...)";
    becomes(&format!("{quoted} X(a ## __VA_OPT__(e b e) ## c)\nF(, 1)"), "\"a b c\"");
    gives("L ## #__VA_OPT__(e b)", "L\"b\"");
    becomes("#define E\n#define F(e, ...) a ## __VA_OPT__(e b e) ## c\nF(E, 1)", "a b c");
}

#[test]
fn a_digraph_is_pasted_and_quoted_as_it_is_spelt() {
    let macros = "#define S(a) #a\n#define X(a) S(a)\n#define P(a, b) a##b\n";
    becomes(&format!("{macros}X(P(<, :) P(%, >) P(%:, %:) P(<%, ))"), "\"<: %> %:%: <%\"");
    refused(&format!("{macros}P(%:, #)"), "the macro makes '%:#', which is not one token");
    refused("#error <:1:>", "#error <:1:>");
}
