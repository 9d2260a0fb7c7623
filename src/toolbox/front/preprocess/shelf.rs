//! Finds and reads each header once for all the files of a command.
//!
//! Thirty files ask for the same hundred headers, and each try in each folder is a system call.

use crate::names::FastMap;
use crate::source::Result;
use crate::toolbox::base::host::files;
use crate::toolbox::front::headers;
use std::ffi::OsString;
use std::path::Path;
use std::sync::{Mutex, MutexGuard, PoisonError};

/// A file's device and inode, which are the same by whatever path it is reached.
pub type FileId = (u64, u64);
/// The device that minic's own headers seem to be on.
const NO_DEVICE: u64 = u64::MAX;
/// A longer header is seldom shared, and a copy of it would only take memory.
const LONGEST_KEPT: usize = 256 * 1024;

#[derive(Default)]
pub struct Shelf {
    /// The paths that have been tried, with or without luck.
    ids: Mutex<FastMap<OsString, Option<FileId>>>,
    texts: Mutex<FastMap<FileId, Vec<u8>>>,
    answers: Mutex<FastMap<(FileId, usize), bool>>,
}

impl Shelf {
    /// Which file is at `path`.
    pub fn find(&self, path: &Path) -> Option<FileId> {
        if let Some(&known) = lock(&self.ids).get(path.as_os_str()) {
            return known;
        }
        let id = id_of(path, false);
        lock(&self.ids).insert(path.into(), id);
        id
    }

    /// The first `limit` bytes of the file `id`, which is at `path`.
    pub fn read(&self, path: &Path, id: FileId, limit: u64) -> std::io::Result<Vec<u8>> {
        if let Some(text) = lock(&self.texts).get(&id) {
            return Ok(text.clone());
        }
        let text = match headers::find(path) {
            Some((_, text)) => text.into(),
            None => files::read_at_most(path, limit)?,
        };
        if text.len() <= LONGEST_KEPT {
            lock(&self.texts).insert(id, text.clone());
        }
        Ok(text)
    }

    /// What `ask` says of the text at a `place` in a header. Only the first file has to ask.
    pub fn answer(
        &self,
        place: (FileId, usize),
        ask: impl FnOnce() -> Result<bool>,
    ) -> Result<bool> {
        if let Some(&known) = lock(&self.answers).get(&place) {
            return Ok(known);
        }
        let answer = ask()?;
        lock(&self.answers).insert(place, answer);
        Ok(answer)
    }
}

fn lock<T>(shared: &Mutex<T>) -> MutexGuard<'_, T> {
    shared.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Which file, or else which folder, is at `path`.
pub fn id_of(path: &Path, is_folder: bool) -> Option<FileId> {
    if let Some((number, _)) = headers::find(path) {
        return Some((NO_DEVICE, number as u64));
    }
    files::about(path).filter(|about| about.is_folder == is_folder).map(|about| about.identity)
}
