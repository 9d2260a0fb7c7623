//! What only Unix can do, or does in its own way. `portable.rs` has the same for other systems.

use std::ffi::{OsStr, OsString};
use std::fs::{DirBuilder, File, Metadata, OpenOptions};
use std::io;
use std::os::fd::{AsFd, AsRawFd};
use std::os::unix::ffi::OsStrExt;
use std::os::unix::fs::{DirBuilderExt, MetadataExt, OpenOptionsExt};
use std::os::unix::process::{CommandExt, ExitStatusExt};
use std::path::Path;
use std::process::{Command, ExitStatus};

pub const SHELL: [&str; 2] = ["/bin/sh", "-c"];

/// The name of a file or the word of a command that has these bytes.
pub fn name(bytes: &[u8]) -> OsString {
    OsStr::from_bytes(bytes).into()
}

/// What tells one file from another, by whatever links it is reached.
pub fn identity(_: &Path, about: &Metadata) -> (u64, u64) {
    (about.dev(), about.ino())
}

/// Copies of minic's standard input, output and error, which a program is free to close.
pub fn standard_files() -> [Option<File>; 3] {
    let copy = |stream: &dyn AsFd| stream.as_fd().try_clone_to_owned().ok().map(File::from);
    [copy(&io::stdin()), copy(&io::stdout()), copy(&io::stderr())]
}

pub fn set_permissions(options: &mut OpenOptions, mode: u32) {
    options.mode(mode);
}

pub fn create_folder(path: &Path, mode: u32) -> io::Result<()> {
    DirBuilder::new().mode(mode).create(path)
}

/// Linux can open a new file in a folder without giving it a name.
pub fn open_nameless(folder: &Path, mut options: OpenOptions) -> Option<File> {
    const O_TMPFILE: i32 = 0o20_200_000;
    super::system::is_target().then(|| options.custom_flags(O_TMPFILE).open(folder).ok())?
}

pub fn path_of(file: &File) -> Option<String> {
    Some(format!("/proc/self/fd/{}", file.as_raw_fd()))
}

/// Sets the name under which the new process sees itself started.
pub fn rename(command: &mut Command, name: &OsStr) {
    command.arg0(name);
}

/// Ctrl-C goes to a whole group of processes. This gives the new one a group of its own.
pub fn shelter(command: &mut Command) -> io::Result<()> {
    command.process_group(0);
    Ok(())
}

/// Makes this process the command's. Returns only if that fails.
pub fn turn_into(command: &mut Command) -> io::Error {
    command.exec()
}

pub fn signal(status: ExitStatus) -> Option<i32> {
    status.signal()
}
