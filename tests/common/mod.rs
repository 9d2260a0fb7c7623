//! What the test files share.
#![allow(dead_code)] // Each test file is a crate of its own and uses only part of this.

use assert_cmd::Command;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicUsize, Ordering};

pub const MINIC: &str = env!("CARGO_BIN_EXE_minic");

pub fn minic() -> Command {
    Command::new(MINIC)
}

/// What minic prints on standard output for a call that must succeed.
pub fn output(args: &[&str]) -> String {
    let run = minic().args(args).assert().success();
    String::from_utf8_lossy(&run.get_output().stdout).into_owned()
}

/// Checks that `text` gets `message`, exit status 1 and no assembly.
#[track_caller]
pub fn refused(text: &str, message: &str) {
    minic().arg(text).assert().code(1).stdout("").stderr(predicates::str::contains(message));
}

/// A fresh folder for one test's files, removed when the test ends.
pub struct Scratch(pub PathBuf);

impl Scratch {
    pub fn new() -> Scratch {
        static COUNT: AtomicUsize = AtomicUsize::new(0);
        let name = format!("{}-{}", std::process::id(), COUNT.fetch_add(1, Ordering::Relaxed));
        let path = Path::new(env!("CARGO_TARGET_TMPDIR")).join(name);
        std::fs::create_dir_all(&path).unwrap();
        Scratch(path)
    }

    /// The path of `name` in this folder.
    pub fn path(&self, name: &str) -> String {
        self.0.join(name).to_str().unwrap().to_owned()
    }

    /// Writes a file, and returns its path.
    pub fn write(&self, name: &str, contents: impl AsRef<[u8]>) -> String {
        std::fs::create_dir_all(self.0.join(name).parent().unwrap()).unwrap();
        std::fs::write(self.path(name), contents).unwrap();
        self.path(name)
    }
}

impl Drop for Scratch {
    fn drop(&mut self) {
        let _ = std::fs::remove_dir_all(&self.0);
    }
}

/// The exit status of the program that minic builds from `args`.
pub fn status(args: &[&str]) -> i32 {
    let dir = Scratch::new();
    minic().args(args).args(["-o", &dir.path("prog")]).assert().success();
    Command::new(dir.path("prog")).output().unwrap().status.code().unwrap()
}

/// The name of every pass, from the optimiser's own table.
pub fn pass_names() -> Vec<&'static str> {
    let entries = include_str!("../../src/toolbox/opt/passes.rs").split(" name: \"").skip(1);
    entries.map(|entry| entry.split('"').next().unwrap()).collect()
}

/// Whether a tool that only some tests need is absent. If so, says that the test is skipped.
pub fn lacks(tool: &str) -> bool {
    let is_absent = Command::new(tool).arg("--version").output().is_err();
    if is_absent {
        // Not `eprintln!`, whose text is hidden when the test passes.
        let test = std::thread::current().name().unwrap_or("a test").to_owned();
        _ = writeln!(std::io::stderr(), "skipped {test}: {tool} is not installed");
    }
    is_absent
}
