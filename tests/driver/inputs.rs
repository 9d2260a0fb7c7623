//! minic in the role of cc: what it makes of each kind of input, and where it puts it.
use crate::common::*;
use assert_cmd::{Command, assert::Assert};
use predicates::str::contains;
use std::os::unix::fs::symlink;

fn minic_in(dir: &Scratch, args: &[&str]) -> Assert {
    minic().current_dir(&dir.0).args(args).assert()
}

fn tool(dir: &Scratch, program: &str, args: &[&str]) {
    Command::new(program).current_dir(&dir.0).args(args).assert().success();
}

#[track_caller]
fn exits(dir: &Scratch, program: &str, status: i32) {
    Command::new(dir.path(program)).assert().code(status);
}

#[test]
fn the_ending_of_the_output_says_how_far_to_go() {
    let dir = Scratch::new();
    minic_in(&dir, &["compile", "6*7", "-o", "a.s"]).success().stdout("");
    minic_in(&dir, &["a.s", "-o", "a.o"]).success();
    minic_in(&dir, &["a.o", "-o", "prog"]).success().stderr("");
    exits(&dir, "prog", 42);
    minic_in(&dir, &["cc", "a.s"]).success();
    exits(&dir, "a.out", 42);
}

#[test]
fn text_may_start_with_a_minus_or_come_from_standard_input() {
    minic().arg("-").write_stdin("-1+2").assert().success().stdout(output(&["-1+2"]));
    refused("--1@", "<text>:1:");
    refused("-x+1", "<text>:1:");
    refused("-fno-such-thing", "the option '-fno-such-thing' is not supported");
}

#[test]
fn objects_and_libraries_from_gcc_are_linked() {
    let dir = Scratch::new();
    dir.write("main.c", "int f(void); int main(void) { return f(); }");
    dir.write("f.c", "int f(void) { return 9; }");
    tool(&dir, "gcc", &["-S", "main.c", "-o", "./@main.v1.s"]);
    tool(&dir, "gcc", &["-c", "f.c"]);
    tool(&dir, "ar", &["rc", "libf.a", "f.o"]);
    dir.write("main.v1.s", "--version");
    minic_in(&dir, &["-c", "@main.v1.s"]).success().stdout("");
    minic_in(&dir, &["@main.v1.o", "-L.", "-l", "f", "-o", "-prog"]).success();
    exits(&dir, "-prog", 9);
    minic_in(&dir, &["@main.v1.o", "-o", "prog"]).code(1).stderr(contains("the linker"));
    minic_in(&dir, &["-c", "a.c", "b.c", "-o", "a.o"]).code(1).stderr(contains("names one file"));
}

#[test]
fn minic_never_links_with_itself() {
    let dir = Scratch::new();
    symlink(MINIC, dir.path("gcc")).unwrap();
    let path = format!("{}:{}", dir.path(""), std::env::var("PATH").unwrap());
    minic().env("PATH", path).args(["5", "-o", &dir.path("prog")]).assert().success();
    exits(&dir, "prog", 5);
}

#[test]
fn options_that_change_no_meaning_are_accepted_and_the_rest_refused() {
    let harmless = ["-Wall", "-Werror=vla", "-pipe", "-march=native", "-fno-strict-aliasing", "1"];
    assert_eq!(output(&harmless), output(&["1"]));
    for flag in ["-funsigned-char", "-m32", "-fshort-enums", "-std=c++17", "-Wp,-x", "--what"] {
        minic().args([flag, "1"]).assert().code(1).stderr(contains(format!("'{flag}' is not")));
    }
    for flag in ["-fdiagnostics-format=json", "-gdwarf64", "-msseregparm", "-fmax-errors=x"] {
        refused(flag, &format!("'{flag}' is not supported"));
    }
    refused("a.cpp", "a.cpp: this kind of file is not supported");
    assert!(output(&["--version"]).starts_with("minic 0."));
    assert_eq!(output(&["cc", "-dumpmachine"]), "x86_64-linux-gnu\n");
    assert_eq!(output(&["-fsyntax-only", "1"]), "");
    minic().args(["-fsyntax-only", "1 +"]).assert().code(1);
}

#[test]
fn options_reach_the_preprocessor() {
    let dir = Scratch::new();
    dir.write("quote/a.h", "quote");
    dir.write("system/a.h", "#define A 1\n#define A 2\nsystem");
    dir.write("first.h", "first");
    dir.write(
        "input",
        "#include \"a.h\"\n#include <a.h>\n__STDC_VERSION__ __STRICT_ANSI__ _REENTRANT",
    );
    let args = "-E -P -std=c99 -pthread -iquote quote -isystem system -include first.h -x c input";
    let run = minic_in(&dir, &args.split(' ').collect::<Vec<_>>());
    run.success().stderr("").stdout("first\nquote\nsystem\n199901L 1 1\n");
}

#[test]
fn options_reach_the_linker() {
    let dir = Scratch::new();
    dir.write("main.c", "int f(void); int main(void) { return f(); }");
    dir.write("f.c", "int f(void) { return 9; }");
    tool(&dir, "gcc", &["-c", "-fPIC", "main.c", "f.c"]);
    minic_in(&dir, &["-shared", "f.o", "-Wl,-soname,libf.so.1", "-o", "libf.so.1"]).success();
    minic_in(&dir, &["main.o", "libf.so.1", "-Wl,-rpath,$ORIGIN", "-rdynamic"]).success();
    exits(&dir, "a.out", 9);
}

#[test]
fn make_is_told_which_headers_were_read() {
    let dir = Scratch::new();
    dir.write("my $.h", "");
    dir.write("a.c", "#include <stdio.h>\n#include \"my $.h\"\n#include \"my $.h\"");
    minic_in(&dir, &["-MM", "-MP", "a.c"])
        .success()
        .stdout("a.o: a.c \\\n my\\ $$.h\nmy\\ $$.h:\n");
    let all = minic_in(&dir, &["-M", "-MT", "$(x)", "a.c"]).success().stdout(contains("$(x): a.c"));
    all.stdout(contains("/usr/include/stdio.h")).stdout(contains("<minic>").count(0));
    minic_in(&dir, &["-MMD", "-include", "my $.h", "-c", "1", "-o", "b.o"]).success();
    assert_eq!(std::fs::read_to_string(dir.path("b.d")).unwrap(), "b.o: my\\ $$.h\n");
}

fn names_in(dir: &Scratch) -> Vec<String> {
    let entries = std::fs::read_dir(&dir.0).unwrap();
    let mut names: Vec<_> =
        entries.map(|entry| entry.unwrap().file_name().into_string().unwrap()).collect();
    names.sort();
    names
}

#[test]
fn an_output_never_replaces_an_input() {
    let dir = Scratch::new();
    let (source, header) = (dir.write("a.c", "#include \"a.h\""), dir.write("a.h", "int x;"));
    symlink(&source, dir.path("soft")).unwrap();
    std::fs::hard_link(&source, dir.path("hard")).unwrap();
    for output in ["a.c", "./a.c", "soft", "hard", "a.h"] {
        minic_in(&dir, &["-E", "a.c", "-o", output]).code(1).stderr(contains("would overwrite"));
    }
    assert_eq!(std::fs::read(source).unwrap(), b"#include \"a.h\"");
    assert_eq!(std::fs::read(header).unwrap(), b"int x;");
}

#[test]
fn a_failed_run_leaves_nothing_behind() {
    let dir = Scratch::new();
    let old = dir.write("old", "kept");
    let run = |args: &[&str]| minic().current_dir(&dir.0).env("TMPDIR", &dir.0).args(args).assert();
    run(&["1 +", "-o", "old"]).code(1);
    run(&["1", "-lnowhere", "-MD", "-o", "old"]).code(1).stderr(contains("the linker"));
    run(&["1", "-MD", "-MF", "new.d", "-o", "absent/a.s"]).code(1).stderr(contains("absent/a.s"));
    let no_tools = minic().env("PATH", &dir.0).args(["1", "-o", &old]).assert();
    no_tools.code(1).stderr(contains("cannot find gcc"));
    assert_eq!(names_in(&dir), ["old"]);
    assert_eq!(std::fs::read(&old).unwrap(), b"kept");
    symlink("old", dir.path("link")).unwrap();
    run(&["3", "-o", "link"]).success();
    exits(&dir, "old", 3);
    assert_eq!(names_in(&dir), ["link", "old"]);
}

#[test]
fn devices_and_pipes_are_written_to_as_they_are() {
    minic().args(["1", "-o", "/dev/null"]).assert().success();
    assert!(!std::fs::metadata("/dev/null").unwrap().is_file());
    assert_eq!(output(&["-S", "1", "-o", "/dev/stdout"]), output(&["1"]));
    minic().args(["-S", "1", "-o", "/dev/full"]).assert().code(1).stderr(contains("No space left"));
    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    let run = std::process::Command::new(MINIC).arg("1").stdout(writer).output().unwrap();
    assert!(run.status.success() && run.stderr.is_empty());
}

#[test]
fn a_shared_library_can_be_built_in_libtools_words() {
    let dir = Scratch::new();
    dir.write("one.c", "int count = PIC; int next(void) { return ++count; }");
    dir.write("main.c", "int next(void); int main(void) { return next(); }");
    minic_in(&dir, &["cc", "-c", "-DPIC", "one.c"]).success();
    minic_in(&dir, &["cc", "-shared", "one.o", "-soname", "one.so", "-o", "one.so"]).success();
    let link = ["cc", "main.c", "one.so", "--export-dynamic", "-rpath", &dir.path("")];
    minic_in(&dir, &link).success();
    exits(&dir, "a.out", 2);
}

#[test]
fn files_that_are_compiled_side_by_side_speak_in_order_up_to_the_first_error() {
    let dir = Scratch::new();
    let mut args = vec!["-c".to_string()];
    for n in 0..12 {
        let body = if n == 8 || n == 10 { "nonsense" } else { "1 / 0" };
        // The early files take the longest.
        let padding = "int v;\n".repeat(3000 / (n + 1));
        dir.write(&format!("f{n}.c"), format!("int f(void) {{ return {body}; }}\n{padding}"));
        args.push(format!("f{n}.c"));
    }
    let run = minic().current_dir(&dir.0).env("MINIC_THREADS", "4").args(args).assert().failure();
    let messages = String::from_utf8_lossy(&run.get_output().stderr);
    let files: Vec<_> =
        messages.lines().filter_map(|line| line.split_once(".c:")).map(|it| it.0).collect();
    assert_eq!(files, ["f0", "f1", "f2", "f3", "f4", "f5", "f6", "f7", "f8"]);
    assert!(!dir.0.join("f0.o").exists());
}

#[test]
fn files_that_share_headers_each_read_them_in_their_own_way() {
    let dir = Scratch::new();
    for (name, value) in [("one", 1), ("two", 2)] {
        std::fs::create_dir(dir.path(name)).unwrap();
        std::fs::write(dir.path(&format!("{name}/own.h")), format!("#define OWN {value}\n"))
            .unwrap();
        let text = format!("#define NAME {name}\n#include \"own.h\"\n#include <shared.h>\n");
        std::fs::write(dir.path(&format!("{name}/{name}.c")), text).unwrap();
    }
    std::fs::write(dir.path("shared.h"), "#pragma once\nint NAME = OWN;\n").unwrap();
    std::fs::write(
        dir.path("main.c"),
        "extern int one, two; int main() { return one * 10 + two; }",
    )
    .unwrap();
    minic_in(&dir, &["-I.", "one/one.c", "two/two.c", "main.c", "-o", "prog"]).success();
    exits(&dir, "prog", 12);
}

#[test]
fn the_first_input_s_error_is_reported_although_a_longer_one_is_compiled_first() {
    let dir = Scratch::new();
    std::fs::write(dir.path("short.c"), "int a = x;").unwrap();
    std::fs::write(dir.path("long.c"), "int a, b, c, d = y;").unwrap();
    let run = minic_in(&dir, &["-c", "short.c", "long.c"]).failure().stderr(contains("short.c"));
    assert!(!String::from_utf8_lossy(&run.get_output().stderr).contains("long.c"));
}

#[test]
fn a_system_header_s_macro_means_what_it_did_where_it_was_defined() {
    let dir = Scratch::new();
    let header = "#define A 1 /* two\n lines */ + 2 // \"\n#define B(x) sizeof \"/*\" + x\n#define C old\n#define D 4";
    std::fs::write(dir.path("s.h"), header).unwrap();
    let text = "#include <s.h>\nint old = 20;\n#pragma GCC poison old\n#pragma push_macro(\"A\")\n#undef A\n\
        #pragma pop_macro(\"A\")\n#define D 4\nint main() { return B(A) + C + D; }";
    std::fs::write(dir.path("a.c"), text).unwrap();
    minic_in(&dir, &["-isystem", ".", "a.c", "-o", "prog"]).success().stderr("");
    exits(&dir, "prog", 30);
    minic_in(&dir, &["-isystem", ".", "-include", "a.c", "#define C new\n0"])
        .stderr(contains("redefined"));
}
