//! What `unix.rs` has, as far as another system can do it. The rest fails, and says so.

// A browser has no disk, and so no use for some of this.
#![cfg_attr(target_family = "wasm", allow(dead_code))]

use super::files::File;
use std::ffi::{OsStr, OsString};
use std::fs::{self, Metadata, OpenOptions};
use std::hash::{DefaultHasher, Hash, Hasher};
use std::io;
use std::path::Path;
use std::process::{Command, ExitStatus};

pub const SHELL: [&str; 2] = ["cmd", "/C"];

/// Names are Unicode here.
pub fn name(bytes: &[u8]) -> OsString {
    String::from_utf8_lossy(bytes).into_owned().into()
}

/// A file is known by its whole path.
pub fn identity(path: &Path, _: &Metadata) -> (u64, u64) {
    let mut hasher = DefaultHasher::new();
    path.canonicalize().as_deref().unwrap_or(path).hash(&mut hasher);
    (1, hasher.finish())
}

#[cfg(windows)]
pub fn standard_files() -> [Option<File>; 3] {
    use std::os::windows::io::AsHandle;
    let copy = |stream: &dyn AsHandle| stream.as_handle().try_clone_to_owned().ok().map(File::from);
    [copy(&io::stdin()), copy(&io::stdout()), copy(&io::stderr())]
}

#[cfg(target_family = "wasm")]
pub use super::files::standard_files;

/// A new file takes the permissions of its folder here, and the temporary folder is the user's own.
pub fn set_permissions(_: &mut OpenOptions, _: u32) {}

pub fn create_folder(path: &Path, _: u32) -> io::Result<()> {
    fs::create_dir(path)
}

pub fn open_nameless(_: &Path, _: OpenOptions) -> Option<File> {
    None
}

pub fn path_of(_: &File) -> Option<String> {
    None
}

/// A process always sees its file's name here.
pub fn rename(_: &mut Command, _: &OsStr) {}

pub fn shelter(_: &mut Command) -> io::Result<()> {
    Err(io::ErrorKind::Unsupported.into())
}

pub fn turn_into(_: &mut Command) -> io::Error {
    io::ErrorKind::Unsupported.into()
}

pub fn signal(_: ExitStatus) -> Option<i32> {
    None
}
