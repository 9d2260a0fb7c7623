//! minic's own headers for the C library, compared with glibc's.
use crate::common::*;
use std::fs;

const FOLDER: &str = "src/toolbox/front/headers/library";

/// Each header's name and text.
fn headers() -> Vec<(String, String)> {
    let mut found = Vec::new();
    for prefix in ["", "sys/"] {
        for entry in fs::read_dir(format!("{FOLDER}/{prefix}")).unwrap().flatten() {
            if let Ok(text) = fs::read_to_string(entry.path()) {
                found.push((format!("{prefix}{}", entry.file_name().display()), text));
            }
        }
    }
    found
}

fn include_all() -> String {
    headers().iter().map(|(name, _)| format!("#include <{name}>\n")).collect()
}

/// A program that includes them all must print the same, whichever headers it gets.
fn prints_the_same(body: &str) {
    let dir = Scratch::new();
    let program =
        format!("{}int printf(const char *, ...);\nint main(void) {{\n{body}}}", include_all());
    let file = dir.write("a.c", program);
    let own = output(&["run", "--own-headers", &file]);
    for (own, glibc) in own.lines().zip(output(&["run", &file]).lines()) {
        assert_eq!(own, glibc);
    }
    assert!(own.ends_with('\n'));
}

#[test]
fn each_constant_has_the_type_and_the_value_of_glibc_s() {
    let mut body = String::from(
        "#define SHOW(name) { __typeof__(name) it = name; \
           printf(#name \" %d %zu\", _Generic(it, unsigned: 1, unsigned long: 2, long: 3, float: 4, default: 0), sizeof it); \
           for (int at = 0; at < sizeof it && at < 10; at++) printf(\" %d\", ((char *)&it)[at]); \
           printf(\"\\n\"); }\n",
    );
    for (_, text) in headers() {
        let names =
            text.lines().filter_map(|line| line.strip_prefix("#define ")?.split(' ').next());
        for name in names.filter(|name| name.starts_with(char::is_uppercase) && !name.contains('('))
        {
            body += &format!("SHOW({name})\n");
        }
    }
    prints_the_same(&body);
}

/// C allows a declaration to be repeated only with the same type.
#[test]
fn each_declaration_agrees_with_glibc_s() {
    let dir = Scratch::new();
    let own = output(&["-E", "-P", "--own-headers", &dir.write("own.c", include_all())]);
    let is_whole = |line: &&str| line.ends_with(';') && !line.starts_with([' ', '}']);
    let declarations: Vec<_> = own.lines().filter(is_whole).collect();
    assert!(declarations.len() > 10);
    let both = dir.write("both.c", include_all() + &declarations.join("\n"));
    minic().args(["-fsyntax-only", "-Werror", "-D__NO_CTYPE", &both]).assert().success();
}

#[test]
fn each_header_stands_alone_and_may_come_twice() {
    for (name, _) in headers() {
        let text = format!("#include <{name}>\n#include <{name}>\n42");
        assert_eq!(output(&["run", "--own-headers", "-std=c89", &text]), "42\n", "{name}");
    }
    let threads = minic().args(["--own-headers", "#include <pthread.h>\n0"]).assert();
    threads.code(1).stderr(predicates::str::contains("pthread.h"));
}

#[test]
fn the_structs_have_the_sizes_of_glibc_s() {
    let types = [
        "fpos_t",
        "div_t",
        "ldiv_t",
        "lldiv_t",
        "struct tm",
        "struct timespec",
        "struct timeval",
        "jmp_buf",
    ];
    let show = |ty| format!("printf(\"{ty} %zu %zu\\n\", sizeof({ty}), _Alignof({ty}));\n");
    prints_the_same(&types.map(show).concat());
}

#[test]
fn a_strict_standard_leaves_the_names_of_posix_free() {
    let text = "#include <stdio.h>\nint getline = 7; getline";
    assert_eq!(output(&["run", "--own-headers", "-std=c11", text]), "7\n");
}

#[test]
fn an_assertion_is_tested_unless_ndebug_says_otherwise() {
    let text = "#include <assert.h>\nassert(1 > 2); 5";
    let run = minic().args(["run", "--own-headers", text]).assert();
    run.code(134).stderr(predicates::str::contains("assertion failed: 1 > 2"));
    assert_eq!(output(&["run", "--own-headers", "-DNDEBUG", text]), "5\n");
}

#[test]
fn floats_are_classified_as_by_glibc() {
    prints_the_same(
        "double all[] = { 0, -0.0, 1e-310, 2, -HUGE_VAL, HUGE_VAL, NAN };
         for (double *x = all; x < all + 7; x++)
           printf(\"%d %d %d %d %d %d %d\\n\", fpclassify(*x), !isnan(*x), !isinf(*x), !signbit(*x),
                  isnormal((float)*x), isunordered(*x, 1.0), islessgreater(*x, HUGE_VAL));",
    );
}
