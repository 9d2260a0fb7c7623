//! No subcommand harms a file, leaves one behind, or keeps quiet about output that was lost.
use crate::common::*;
use predicates::str::contains;
use std::ffi::OsStr;
use std::fs::{self, File};
use std::os::unix::ffi::OsStrExt;
use std::process::Command;

const WRITERS: [&[&str]; 10] = [
    &["-S"],
    &["-E"],
    &["--target", "risc"],
    &["tokens"],
    &["ast"],
    &["ir"],
    &["opt"],
    &["alloc"],
    &["explain"],
    &["stack"],
];

const SOURCE: &str = "#include \"a.h\"\nint main(void) { return N; }";

fn project() -> Scratch {
    let dir = Scratch::new();
    dir.write("a.c", SOURCE);
    dir.write("a.h", "#define N 0");
    dir
}

fn call(dir: &Scratch, command: &[&str], args: &[&str]) -> Command {
    let mut call = Command::new(MINIC);
    call.current_dir(&dir.0).env("TMPDIR", &dir.0).args(command).args(args);
    call
}

#[track_caller]
fn fails(call: &mut Command, message: &str) {
    assert_cmd::assert::Assert::new(call.output().unwrap()).code(1).stderr(contains(message));
}

fn closed_pipe() -> std::io::PipeWriter {
    std::io::pipe().unwrap().1
}

fn full_disk() -> File {
    File::options().write(true).open("/dev/full").unwrap()
}

#[test]
fn no_output_replaces_an_input_or_a_header() {
    let dir = project();
    for command in WRITERS {
        fails(&mut call(&dir, command, &["a.c", "-o", "a.c"]), "would overwrite");
        fails(&mut call(&dir, command, &["a.c", "-o", "a.h"]), "would overwrite");
        let source = File::open(dir.path("a.c")).unwrap();
        fails(call(&dir, command, &["-", "-o", "a.c"]).stdin(source), "would overwrite");
    }
    assert_eq!(fs::read_to_string(dir.path("a.c")).unwrap(), SOURCE);
    assert_eq!(fs::read_to_string(dir.path("a.h")).unwrap(), "#define N 0");
}

#[test]
fn a_full_disk_is_an_error_and_a_closed_pipe_is_not() {
    let dir = project();
    for command in WRITERS {
        let printing = || call(&dir, command, &["a.c", "-o", "-"]);
        fails(printing().stdout(full_disk()), "standard output: No space left");
        fails(&mut call(&dir, command, &["a.c", "-o", "/dev/full"]), "No space left");
        let ran = printing().stdout(closed_pipe()).output().unwrap();
        assert!(ran.status.success() && ran.stderr.is_empty(), "{command:?}");
    }
}

#[test]
fn a_failed_run_leaves_no_file() {
    let dir = project();
    fs::create_dir(dir.path("folder.c")).unwrap();
    for command in WRITERS {
        fails(&mut call(&dir, command, &["#error no", "-o", "out"]), "error");
        fails(&mut call(&dir, command, &["folder.c", "-o", "out"]), "folder.c: Is a directory");
        fails(&mut call(&dir, command, &["a.c", "-o", "folder.c"]), "folder.c: Is a directory");
    }
    assert_eq!(fs::read_dir(&dir.0).unwrap().count(), 3);
}

#[test]
fn a_path_need_not_be_utf8() {
    let dir = project();
    let [input, output] = [&b"\xd6\xd0 \"\n.c"[..], b"\xff out"].map(OsStr::from_bytes);
    fs::write(dir.0.join(input), SOURCE).unwrap();
    for command in WRITERS.into_iter().chain([&["-g"][..]]) {
        assert!(call(&dir, command, &["-o"]).args([output, input]).status().unwrap().success());
        fs::remove_file(dir.0.join(output)).unwrap();
    }
}

#[test]
fn the_interpreters_report_output_that_was_lost() {
    let dir = project();
    for command in [&["run"][..], &["run", "--stack"]] {
        fails(call(&dir, command, &["40+2"]).stdout(full_disk()), "standard output: No space left");
        fails(&mut call(&dir, command, &["40+2", "-o", "out"]), "no use for '-o'");
        let ran = call(&dir, command, &["40+2"]).stdout(closed_pipe()).output().unwrap();
        assert!(ran.status.success() && ran.stderr.is_empty());
    }
}

#[test]
fn a_message_that_nobody_reads_is_no_crash() {
    let dir = project();
    let status = |args| call(&dir, args, &[]).stderr(closed_pipe()).status().unwrap().code();
    assert_eq!(status(&["-v"]), Some(0));
    assert_eq!(status(&["1 +"]), Some(1));
    assert_eq!(status(&["run", "void abort(void); abort();"]), Some(134));
}

#[test]
fn an_endless_input_is_cut_short() {
    for language in ["c", "tac"] {
        fails(Command::new(MINIC).args(["-x", language, "/dev/zero"]), "at most 256 MiB");
    }
}
