//! The ways in which build systems and distributions speak to a `cc`.
use crate::common::*;
use assert_cmd::{Command, assert::Assert};
use predicates::str::contains;

/// Runs `minic cc` in `dir`, with the words of `args`.
fn cc(dir: &Scratch, args: &str) -> Assert {
    minic().current_dir(&dir.0).arg("cc").args(args.split(' ')).assert()
}

#[test]
fn a_response_file_holds_arguments() {
    let dir = Scratch::new();
    dir.write("my file.c", "A B C");
    dir.write("outer", "-E\r\n\t@inner 'my file.c'");
    dir.write("inner", r#"-P "-DA='a b'" -DB=\"b\ c\" -DC=''"#);
    cc(&dir, "@outer").success().stdout("'a b' \"b c\"\n");
    cc(&dir, "@absent").code(1).stderr(contains("@absent: No such file"));
    dir.write("loop", "@loop");
    cc(&dir, "@loop").code(1).stderr(contains("more than 2000 files"));
    cc(&dir, "@/dev/zero").code(1).stderr(contains("or 16 MiB"));
}

#[test]
fn the_arguments_of_an_interpreted_program_are_its_own() {
    let dir = Scratch::new();
    let text = "int main(int n, char **v) { return *v[1]; }";
    let argument = format!("@{}", dir.write("args", "a"));
    Command::new(MINIC).args(["run", text, "--", &argument]).assert().code(i32::from(b'@'));
}

#[test]
fn options_can_be_passed_to_the_preprocessor() {
    let dir = Scratch::new();
    dir.write("a.c", "#include <a.h>\nA B");
    dir.write("headers/a.h", "");
    let args = "-E -P -Wp,-UA,-DA=2,-D,B -DA=1 -Wp,-I,headers,-MMD,rule a.c";
    cc(&dir, args).success().stderr("").stdout("2 1\n");
    assert_eq!(std::fs::read_to_string(dir.path("rule")).unwrap(), "a.o: a.c \\\n headers/a.h\n");
    cc(&dir, "-Wp,-traditional a.c").code(1).stderr(contains("'-Wp,-traditional' is not"));
}

#[test]
fn the_environment_names_folders_of_headers() {
    let dir = Scratch::new();
    for folder in ["option", "cpath", "system", "."] {
        let text = format!("{folder}\n#if __has_include_next(<a.h>)\n#include_next <a.h>\n#endif");
        dir.write(&format!("{folder}/a.h"), text);
    }
    dir.write("a.c", "#include <a.h>");
    let run = |cpath: &str, args: &[&str]| {
        let mut command = minic();
        command.current_dir(&dir.0).env("CPATH", cpath).env("C_INCLUDE_PATH", "system");
        command.args(args).arg("a.c").assert().success()
    };
    run("absent:cpath:", &["-E", "-P", "-Ioption"]).stdout("option\ncpath\n.\nsystem\n");
    run("", &["-E", "-P"]).stdout("system\n");
    run("cpath", &["-MM"]).stdout("a.o: a.c \\\n cpath/a.h\n");
}

#[test]
fn the_linkers_own_options_need_no_prefix() {
    let dir = Scratch::new();
    dir.write("a.c", "int shown; int kept_in;");
    dir.write("a,b.map", "V1 { global: shown; local: *; };");
    cc(&dir, "-c -fPIC a.c").success();
    Command::new("ar").current_dir(&dir.0).args(["rc", "a.a", "a.o"]).assert().success();
    for script in
        ["--version-script=a,b.map", "--version-script a,b.map", "-version-script a,b.map"]
    {
        let archive = "--whole-archive a.a --no-whole-archive";
        cc(&dir, &format!("-shared {archive} {script} -z now --soname=b.so -o a.so")).success();
        let mut readelf = Command::new("readelf");
        let run = readelf.args(["-d", "--dyn-syms", &dir.path("a.so")]).assert();
        let run = run.stdout(contains("shown@@V1")).stdout(contains("kept_in").count(0));
        run.stdout(contains("BIND_NOW")).stdout(contains("[b.so]"));
    }
}

#[test]
fn the_name_of_a_file_can_be_mapped() {
    let dir = Scratch::new();
    dir.write("src/a.c", "__FILE__");
    let name = |flags: &str| cc(&dir, &format!("-E -P src/a.c {flags}"));
    name("-fmacro-prefix-map=src/=").stdout("\"a.c\"\n");
    name("-ffile-prefix-map=src=old -ffile-prefix-map=s=new").stdout("\"newrc/a.c\"\n");
    name("-fdebug-prefix-map=src=new").stdout("\"src/a.c\"\n");
    name("-ffile-prefix-map=src").code(1).stderr(contains("'-ffile-prefix-map=src' is not"));
}

#[test]
fn debians_default_flags_build_a_program() {
    let dir = Scratch::new();
    dir.write("a.c", "#include <string.h>\nint main(void) { return strlen(__FILE__); }");
    let flags = "-g -O2 -ffile-prefix-map=a=abc -fstack-protector-strong -fstack-clash-protection \
        -Wformat -Werror=format-security -Werror=implicit-function-declaration -fcf-protection \
        -Wdate-time -D_FORTIFY_SOURCE=2 -Wl,-z,relro a.c";
    cc(&dir, flags).success().stderr("");
    Command::new(dir.path("a.out")).assert().code(5);
}

#[test]
fn a_program_can_tell_how_it_may_be_placed() {
    let dir = Scratch::new();
    dir.write("a.c", "__pic__ __PIE__");
    let macros = |flags: &str| cc(&dir, &format!("-E -P a.c {flags}"));
    macros("-fPIC").stdout("2 __PIE__\n");
    macros("-fpic -DPIC").stdout("1 __PIE__\n");
    macros("-fPIE").stdout("2 2\n");
    macros("-fpie").stdout("1 1\n");
    macros("-fPIE -fno-pie").stdout("__pic__ __PIE__\n");
}

#[test]
fn cmake_builds_a_shared_library_by_the_command_in_the_docs() {
    if lacks("cmake") {
        return;
    }
    let dir = Scratch::new();
    let project = "cmake_minimum_required(VERSION 3.13)
        project(count C)
        add_library(count SHARED count.c)
        add_executable(prog main.c)
        target_link_libraries(prog count)";
    dir.write("CMakeLists.txt", project);
    dir.write("count.c", "int count; int next(void) { return ++count; }");
    dir.write(
        "main.c",
        "extern int count; int next(void); int main() { count = 4; return next(); }",
    );
    let mut rows = include_str!("../../docs/builds.md").lines();
    let row = rows.find(|row| row.starts_with("| CMake |")).unwrap();
    let command = row.split('`').nth(1).unwrap().replace("minic", MINIC);
    Command::new("sh").args(["-c", &command]).current_dir(&dir.0).assert().success();
    Command::new(dir.path("build/prog")).assert().code(5);
}
