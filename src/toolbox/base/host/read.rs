//! Reads files. The path `-` is standard input.

use super::files;
use crate::toolbox::base::message::{MIB, complaint, trouble};
use std::io::{self, Read};
use std::path::Path;

/// A place in the source is a 31-bit number, and the headers need their share.
const MOST_BYTES: u64 = 256 * MIB as u64;

pub fn read_source(path: &Path) -> Result<Vec<u8>, String> {
    let bytes = read_at_most(path, MOST_BYTES + 1).map_err(|error| trouble(path, error))?;
    if bytes.len() as u64 > MOST_BYTES {
        let path = path.display();
        let most = MOST_BYTES / MIB as u64;
        return Err(complaint(format!("{path}: a source file can have at most {most} MiB")));
    }
    Ok(bytes)
}

pub fn read(path: &Path) -> Result<Vec<u8>, String> {
    read_at_most(path, u64::MAX).map_err(|error| trouble(path, error))
}

fn read_at_most(path: &Path, limit: u64) -> io::Result<Vec<u8>> {
    if path != "-" {
        return files::read_at_most(path, limit);
    }
    let mut bytes = Vec::new();
    io::stdin().take(limit).read_to_end(&mut bytes)?;
    Ok(bytes)
}
