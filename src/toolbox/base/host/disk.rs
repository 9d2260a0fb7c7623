//! The operating system's files and folders.

use super::files::{About, Access, OWNER_ONLY, unique_name};
use super::{os, system};
use std::fs;
use std::io::{self, IsTerminal, Read};
use std::path::{Path, PathBuf};

pub use fs::{File, canonicalize as real_path, remove_file as remove, rename};

pub fn about(path: &Path) -> Option<About> {
    let about = path.metadata().ok()?;
    let identity = os::identity(path, &about);
    Some(About { is_folder: about.is_dir(), is_file: about.is_file(), size: about.len(), identity })
}

pub fn open(path: &Path, access: Access) -> io::Result<File> {
    let mut options = File::options();
    options.read(access.reads).write(access.writes).append(access.appends);
    if let Some(mode) = access.creates {
        options.create(true).create_new(access.must_be_new);
        os::set_permissions(&mut options, mode);
    }
    let file = options.open(path)?;
    if access.truncates {
        // Rust would not open a file both to append and to truncate. A device has no length to set.
        _ = file.set_len(0);
    }
    Ok(file)
}

/// The first `limit` bytes of a file.
pub fn read_at_most(path: &Path, limit: u64) -> io::Result<Vec<u8>> {
    let file = File::open(path)?;
    let mut bytes = Vec::new();
    bytes.try_reserve_exact(file.metadata()?.len().min(limit) as usize)?;
    file.take(limit).read_to_end(&mut bytes)?;
    Ok(bytes)
}

/// The names of what a folder holds, in no order.
pub fn names_in(folder: &Path) -> Vec<String> {
    let entries = folder.read_dir().into_iter().flatten().flatten();
    entries.filter_map(|entry| entry.file_name().into_string().ok()).collect()
}

pub fn is_terminal(file: &File) -> bool {
    file.is_terminal()
}

pub fn temporary_folder() -> PathBuf {
    std::env::temp_dir()
}

/// A new file that has no name. It lasts until it is closed, however the run ends.
pub fn nameless(folder: &Path) -> io::Result<File> {
    let mut options = File::options();
    os::set_permissions(options.read(true).write(true), OWNER_ONLY);
    if let Some(file) = os::open_nameless(folder, options.clone()) {
        return Ok(file);
    }
    let path = folder.join(unique_name());
    let file = options.create_new(true).open(&path)?;
    remove(path)?;
    Ok(file)
}

/// As the assembler spells it: by the links that the shell followed, if `PWD` is true.
pub fn current_folder() -> PathBuf {
    let real = std::env::current_dir().unwrap_or_default();
    let claimed = PathBuf::from(system::variable("PWD").unwrap_or_default());
    let is_true = claimed.is_absolute() && claimed.canonicalize().is_ok_and(|path| path == real);
    if is_true { claimed } else { real }
}
