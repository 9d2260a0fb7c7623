//! Where a file is read or written next.
//!
//!     fseek(file, 0, SEEK_END); ftell(file)        the file's size

use super::{Family, errno::EINVAL, stdio::EOF};
use crate::toolbox::machines::process::{Process, stop::Result};
use std::io::SeekFrom;

const SEEK_SET: i32 = 0;
const SEEK_CUR: i32 = 1;
const SEEK_END: i32 = 2;

pub const FUNCTIONS: Family = &[
    ("fseek fseeko", fseek),
    ("rewind", rewind),
    ("ftell ftello", ftell),
    ("fgetpos", fgetpos),
    ("fsetpos", fsetpos),
];

/// The place that the second and third arguments name.
pub fn target(m: &Process) -> Option<SeekFrom> {
    let offset = m.word(1);
    match m.int(2) {
        SEEK_SET => Some(SeekFrom::Start(offset as u64)),
        SEEK_CUR => Some(SeekFrom::Current(offset)),
        SEEK_END => Some(SeekFrom::End(offset)),
        _ => None,
    }
}

fn fseek(m: &mut Process) -> Result<i64> {
    let Some(to) = target(m) else { return m.fail(EINVAL, EOF) };
    m.attempt(m.word(0), |stream| stream.seek(to))
}

fn rewind(m: &mut Process) -> Result<i64> {
    m.stream(m.word(0))?.error = None;
    m.attempt(m.word(0), |stream| stream.seek(SeekFrom::Start(0)))
}

fn ftell(m: &mut Process) -> Result<i64> {
    match m.stream(m.word(0))?.position() {
        Ok(position) => Ok(position as i64),
        Err(error) => m.fail_with(error, EOF),
    }
}

/// An `fpos_t` starts with the offset.
fn fgetpos(m: &mut Process) -> Result<i64> {
    let position = ftell(m)?;
    if position == EOF {
        return Ok(EOF);
    }
    m.memory.store_word(m.word(1), position)?;
    Ok(0)
}

fn fsetpos(m: &mut Process) -> Result<i64> {
    let position = m.memory.load_word(m.word(1))?;
    m.attempt(m.word(0), |stream| stream.seek(SeekFrom::Start(position as u64)))
}
