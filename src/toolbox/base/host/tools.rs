//! Runs the system's assembler and linker, in a private folder that is removed afterwards.
//!
//! Linking goes through the system's C compiler, since only it knows where the start-up files and
//! the C library are.

use super::{files, os, sweep};
use crate::toolbox::base::message::{complaint, trouble};
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

/// Set for the linker, so that a script which leads back to minic cannot start an endless chain.
const LINKING: &str = "MINIC_IS_LINKING";

/// A temporary file keeps this many characters of its name, so that a long one still fits.
const LONGEST_NAME: usize = 50;

#[derive(Default)]
pub struct Tools {
    pub for_assembler: Vec<String>,
    folder: Option<PathBuf>,
    files: usize,
}

impl Tools {
    /// Puts `bytes` into a file for a tool. `name` and `ending` are for the tool's messages.
    pub fn store(&mut self, name: &Path, ending: &str, bytes: &[u8]) -> Result<PathBuf, String> {
        let path = self.temporary(&name.with_added_extension(ending))?;
        fs::write(&path, bytes).map_err(|error| trouble(&path, error))?;
        Ok(path)
    }

    /// Returns the path of the object.
    pub fn assemble_file(&mut self, source: &Path) -> Result<PathBuf, String> {
        check_host(env::consts::ARCH, env::consts::OS)?;
        let name = Path::new(source.file_name().unwrap_or_default()).with_extension("o");
        let object = self.temporary(&name)?;
        let mut command = Command::new("as");
        command.args(&self.for_assembler);
        command.arg(existing(source)?);
        command.arg("-o").arg(&object);
        run("assembler", &mut command)?;
        Ok(object)
    }

    pub fn temporary(&mut self, name: &Path) -> Result<PathBuf, String> {
        let folder = match self.folder.take() {
            Some(folder) => folder,
            None => private_folder()?,
        };
        self.files += 1;
        let name: String = name.to_string_lossy().chars().take(LONGEST_NAME).collect();
        let path = folder.join(format!("{}-{name}", self.files));
        self.folder = Some(folder);
        Ok(path)
    }
}

impl Drop for Tools {
    fn drop(&mut self) {
        if let Some(folder) = &self.folder {
            let _ = fs::remove_dir_all(folder);
        }
    }
}

pub fn link(args: &[OsString], program: &Path) -> Result<(), String> {
    check_host(env::consts::ARCH, env::consts::OS)?;
    let mut command = Command::new(linker()?);
    command.env(LINKING, "1");
    command.args(args);
    command.arg("-o").arg(as_argument(program));
    run("linker", &mut command)
}

/// Another system has an `as` and a `cc` too, but they would complain of every line.
fn check_host(arch: &str, os: &str) -> Result<(), String> {
    if (arch, os) == ("x86_64", "linux") {
        return Ok(());
    }
    Err(missing(format!("this needs x86-64 Linux's assembler and linker, not {arch} {os}'s")))
}

fn missing(what: impl std::fmt::Display) -> String {
    complaint(format!(
        "{what}\nminic: note: 'minic run', -S, -c and the views need no assembler or linker"
    ))
}

fn private_folder() -> Result<PathBuf, String> {
    let folder = Path::new(".").join(files::temporary_folder()).join(files::unique_name());
    sweep::watch(&folder);
    os::create_folder(&folder, files::OWNER_ONLY).map_err(|error| trouble(&folder, error))?;
    Ok(folder)
}

/// The path of a file that exists, for a tool.
pub fn existing(path: &Path) -> Result<PathBuf, String> {
    let about = fs::metadata(path).map_err(|error| trouble(path, error))?;
    if about.is_dir() {
        return Err(complaint(format!("{}: this is a directory, not a file", path.display())));
    }
    Ok(as_argument(path))
}

/// Spelt so that no tool takes `-x.o` or `@x.o` for options.
fn as_argument(path: &Path) -> PathBuf {
    let misleads = matches!(path.as_os_str().as_encoded_bytes(), [b'-' | b'@', ..]);
    if misleads { Path::new(".").join(path) } else { path.into() }
}

/// The first C compiler on the path that is not minic under another name.
fn linker() -> Result<PathBuf, String> {
    if env::var_os(LINKING).is_some() {
        return Err(complaint("the system's C compiler, which minic links with, is minic itself"));
    }
    let minic = env::current_exe().and_then(fs::canonicalize).ok();
    let path = env::var_os("PATH").unwrap_or("/usr/bin".into());
    for name in ["gcc", "clang", "cc"] {
        for folder in env::split_paths(&path) {
            let file = folder.join(name);
            if file.is_file() && fs::canonicalize(&file).ok() != minic {
                return Ok(file);
            }
        }
    }
    Err(missing("cannot find gcc, clang or cc to link with"))
}

fn run(role: &str, command: &mut Command) -> Result<(), String> {
    let status = command.status();
    let tool = format!("the {role} '{}'", command.get_program().display());
    match status {
        Ok(status) if status.success() => Ok(()),
        Ok(status) => Err(complaint(format!("{tool} failed ({status})"))),
        Err(error) => Err(missing(format!("cannot run {tool}: {error}"))),
    }
}

#[test]
fn another_system_is_told_what_it_lacks() {
    assert_eq!(check_host("x86_64", "linux"), Ok(()));
    for (arch, os) in [("aarch64", "linux"), ("x86_64", "macos")] {
        let message = check_host(arch, os).unwrap_err();
        assert!(message.contains(&format!("assembler and linker, not {arch} {os}'s")));
    }
}
