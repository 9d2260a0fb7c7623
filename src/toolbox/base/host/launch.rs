//! Starts a program that is only bytes in memory.
//!
//! Safe Rust cannot jump into bytes that it wrote. But it can put them into a file that has no
//! name, and have this process become that program. The file goes when the program ends.

use super::files::{self, Access, File};
use super::os;
use crate::toolbox::base::message::complaint;
use std::convert::Infallible;
use std::io::{self, Write};
use std::path::Path;
use std::process::Command;

/// Returns only if it fails, with the message.
pub fn launch(program: &[u8], name: &str, arguments: &[Vec<u8>]) -> String {
    let mut message = complaint("there is no folder from which machine code may be run");
    // Some systems let nothing in the temporary folder run.
    for folder in [&files::temporary_folder(), Path::new("/dev/shm")] {
        let Err(error) = start(program, folder, name, arguments);
        message += &format!("\nminic: note: {}: {error}", folder.display());
    }
    message + "\nminic: note: TMPDIR names another; without --native, 'run' needs none"
}

fn start(
    program: &[u8],
    folder: &Path,
    name: &str,
    arguments: &[Vec<u8>],
) -> io::Result<Infallible> {
    let file = store(program, folder)?;
    let mut command = Command::new(path_of(&file)?);
    os::rename(&mut command, name.as_ref());
    command.args(arguments.iter().map(|argument| os::name(argument)));
    Err(os::turn_into(&mut command))
}

/// The system will not run a file that is open for writing, so this opens it anew.
fn store(program: &[u8], folder: &Path) -> io::Result<File> {
    let mut file = files::nameless(folder)?;
    file.write_all(program)?;
    files::open(path_of(&file)?.as_ref(), Access { reads: true, ..Access::default() })
}

fn path_of(file: &File) -> io::Result<String> {
    os::path_of(file).ok_or(io::ErrorKind::Unsupported.into())
}
