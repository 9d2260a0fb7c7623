//! What `disk.rs` has, in a browser: the files that the page has sent, and those made since.
//!
//! There is one folder, and a name may have slashes in it.

use super::file::Bytes;
use super::files::{About, Access};
use super::{os, page};
use std::cell::RefCell;
use std::collections::BTreeMap;
use std::io::{self, ErrorKind, Read};
use std::path::{Component, Path, PathBuf};
use std::rc::Rc;

pub use super::file::File;

thread_local! {
    static FILES: RefCell<BTreeMap<PathBuf, Bytes>> = {
        let entry = |[name, bytes]: [Vec<u8>; 2]| (key(os::name(&name)), Rc::new(bytes.into()));
        RefCell::new(page::files().map(entry).collect())
    };
}

/// `./a.h` and `a.h` are one file.
fn key(path: impl AsRef<Path>) -> PathBuf {
    path.as_ref().components().filter(|part| *part != Component::CurDir).collect()
}

fn find(path: impl AsRef<Path>) -> io::Result<Bytes> {
    FILES.with_borrow(|files| files.get(&key(path)).cloned()).ok_or(ErrorKind::NotFound.into())
}

pub fn about(path: &Path) -> Option<About> {
    let bytes = find(path).ok()?;
    let size = bytes.borrow().len() as u64;
    Some(About { is_folder: false, is_file: true, size, identity: (1, bytes.as_ptr() as u64) })
}

pub fn open(path: &Path, access: Access) -> io::Result<File> {
    let bytes = match find(path) {
        Ok(_) if access.creates.is_some() && access.must_be_new => Err(ErrorKind::AlreadyExists)?,
        Err(_) if access.creates.is_some() && path != "" => {
            FILES.with_borrow_mut(|files| files.entry(key(path)).or_default().clone())
        }
        found => found?,
    };
    if access.truncates {
        bytes.take();
    }
    Ok(File::new(bytes, access))
}

pub fn read_at_most(path: &Path, limit: u64) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    open(path, Access { reads: true, ..Access::default() })?.take(limit).read_to_end(&mut bytes)?;
    Ok(bytes)
}

pub fn remove(path: PathBuf) -> io::Result<()> {
    let removed = FILES.with_borrow_mut(|files| files.remove(&key(path)));
    removed.map(drop).ok_or(ErrorKind::NotFound.into())
}

pub fn rename(from: PathBuf, to: PathBuf) -> io::Result<()> {
    let bytes = find(&from)?;
    remove(from)?;
    FILES.with_borrow_mut(|files| files.insert(key(to), bytes));
    Ok(())
}

pub fn names_in(_: &Path) -> Vec<String> {
    FILES.with_borrow(|files| files.keys().map(|path| path.display().to_string()).collect())
}

pub fn nameless(_: &Path) -> io::Result<File> {
    Ok(File::new(Bytes::default(), Access { reads: true, writes: true, ..Access::default() }))
}

/// Someone is watching the streams, so they are not to be buffered.
pub fn is_terminal(file: &File) -> bool {
    matches!(file, File::Stream(_))
}

pub fn real_path(path: &Path) -> io::Result<PathBuf> {
    find(path).map(|_| key(path))
}

pub fn temporary_folder() -> PathBuf {
    current_folder()
}

pub fn current_folder() -> PathBuf {
    ".".into()
}

/// The page sends standard input as a file.
pub fn standard_files() -> [Option<File>; 3] {
    let input = open(Path::new("/dev/stdin"), Access { reads: true, ..Access::default() });
    [input.ok(), Some(File::Stream(1)), Some(File::Stream(2))]
}

/// Gives the page each file, as the command has left it.
pub fn hand_back() {
    for (name, bytes) in FILES.take() {
        page::hand_over(name.as_os_str().as_encoded_bytes(), &bytes.borrow());
    }
}
