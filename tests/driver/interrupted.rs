//! A run that is killed, or that runs out of room, leaves nothing behind.
use crate::common::*;
use std::os::unix::fs::PermissionsExt;
use std::os::unix::process::{CommandExt, ExitStatusExt};
use std::process::{Command, Output};

/// Runs `script` in `work`, which is also the folder for temporary files. It returns when every
/// process that holds the script's standard error has ended, and so has the one that tidies up.
fn run(script: &str, work: &Scratch) -> Output {
    let mut command = Command::new("sh");
    command.args(["-c", script, MINIC]).current_dir(&work.0).env("TMPDIR", &work.0);
    command.process_group(0).output().unwrap()
}

#[track_caller]
fn assert_untouched(work: &Scratch) {
    let entries = std::fs::read_dir(&work.0).unwrap();
    let names: Vec<_> = entries.map(|entry| entry.unwrap().file_name()).collect();
    assert_eq!(names, ["old"]);
    assert_eq!(std::fs::read(work.path("old")).unwrap(), b"kept");
}

#[test]
fn a_signal_while_linking() {
    // As a terminal does for Ctrl-C, the first signals minic's whole group.
    for (kill, signal) in [("kill -INT 0", 2), ("kill -TERM $PPID", 15), ("kill -KILL $PPID", 9)] {
        let tools = Scratch::new();
        let linker = tools.write("gcc", format!("#!/bin/sh\necho half >old\n{kill}\nexit 1\n"));
        std::fs::set_permissions(linker, PermissionsExt::from_mode(0o755)).unwrap();
        let work = Scratch::new();
        work.write("old", "kept");
        // A test runner may have been started with Ctrl-C ignored.
        let script =
            format!("exec env --default-signal PATH='{}' \"$0\" 42 -o old", tools.path(""));
        assert_eq!(run(&script, &work).status.signal(), Some(signal));
        assert_untouched(&work);
    }
}

#[test]
fn no_room_for_the_output() {
    // Past the limit a write kills the writer, or else fails as it does on a full disk.
    for trap in ["", "trap '' XFSZ;"] {
        for stop in ["-c", "-S", ""] {
            let work = Scratch::new();
            work.write("old", "kept");
            let text = format!("char a[] = \"{}\"; int main(void) {{}}", "x".repeat(20_000));
            let script = format!("{trap} ulimit -f 8; exec \"$0\" {stop} '{text}' -o old");
            let ended = run(&script, &work);
            let is_told = String::from_utf8_lossy(&ended.stderr).contains("File too large");
            assert!(is_told || ended.status.signal() == Some(25), "{ended:?}");
            assert_untouched(&work);
        }
    }
}
