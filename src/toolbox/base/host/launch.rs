//! Starts a program that is only bytes in memory.
//!
//! Safe Rust cannot jump into bytes that it wrote. But it can put them into a file that has no
//! name, and have this process become that program. The file goes when the program ends.

use crate::toolbox::base::message::complaint;
use std::ffi::OsStr;
use std::fs::{self, File};
use std::hash::{BuildHasher, RandomState};
use std::io::{self, Write};
use std::os::fd::AsRawFd;
use std::os::unix::ffi::OsStrExt;
use std::os::unix::fs::OpenOptionsExt;
use std::os::unix::process::CommandExt;
use std::path::Path;
use std::process::Command;

/// Linux's flag that opens a new file without a name, in the folder that the path names.
const O_TMPFILE: i32 = 0o20_200_000;
const OWNER_ONLY: u32 = 0o700;

/// Returns only if it fails, with the message.
pub fn launch(program: &[u8], name: &str, arguments: &[Vec<u8>]) -> String {
    let mut message = complaint("there is no folder from which machine code may be run");
    // Some systems let nothing in the temporary folder run.
    for folder in [&std::env::temp_dir(), Path::new("/dev/shm")] {
        let error = match store(program, folder) {
            Ok(file) => {
                let arguments = arguments.iter().map(|argument| OsStr::from_bytes(argument));
                Command::new(path_of(&file)).arg0(name).args(arguments).exec()
            }
            Err(error) => error,
        };
        message += &format!("\nminic: note: {}: {error}", folder.display());
    }
    message + "\nminic: note: TMPDIR names another; without --native, 'run' needs none"
}

/// The system will not run a file that is open for writing, so this opens it anew.
fn store(program: &[u8], folder: &Path) -> io::Result<File> {
    let mut file = nameless(folder)?;
    file.write_all(program)?;
    File::open(path_of(&file))
}

fn nameless(folder: &Path) -> io::Result<File> {
    let mut options = File::options();
    options.write(true).mode(OWNER_ONLY);
    if let Ok(file) = options.clone().custom_flags(O_TMPFILE).open(folder) {
        return Ok(file);
    }
    // Not every file system can do that.
    let path = folder.join(format!("minic-{:x}", RandomState::new().hash_one(0)));
    let file = options.create_new(true).open(&path)?;
    fs::remove_file(path)?;
    Ok(file)
}

fn path_of(file: &File) -> String {
    format!("/proc/self/fd/{}", file.as_raw_fd())
}
