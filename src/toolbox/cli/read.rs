//! Reads files. The path `-` is standard input.

use crate::toolbox::base::message::{complaint, trouble};
use std::io::Read;
use std::path::Path;

/// A place in the source is a 31-bit number, and the headers need their share.
const MOST_BYTES: u64 = 1 << 28;

pub fn read_source(path: &Path) -> Result<Vec<u8>, String> {
    let bytes = read_at_most(path, MOST_BYTES + 1)?;
    if bytes.len() as u64 > MOST_BYTES {
        let (path, most) = (path.display(), MOST_BYTES >> 20);
        return Err(complaint(format!("{path}: a source file can have at most {most} MiB")));
    }
    Ok(bytes)
}

pub fn read(path: &Path) -> Result<Vec<u8>, String> {
    read_at_most(path, u64::MAX)
}

fn read_at_most(path: &Path, limit: u64) -> Result<Vec<u8>, String> {
    let mut bytes = Vec::new();
    let read = match path == "-" {
        true => std::io::stdin().take(limit).read_to_end(&mut bytes),
        false => std::fs::File::open(path).and_then(|file| {
            bytes.reserve(file.metadata()?.len().min(MOST_BYTES) as usize);
            file.take(limit).read_to_end(&mut bytes)
        }),
    };
    read.map(|_| bytes).map_err(|error| trouble(path, error))
}
