//! Unix's own calls on files, which go past the streams' buffers.
//!
//!     write(1, "hi", 2)        descriptors[1].write(b"hi")

use super::{Family, descriptor::Descriptor, errno::EBADF};
use crate::toolbox::machines::run::{machine::Machine, stop::Result};
use std::fs::File;
use std::io::{self, Read, Write};

const FAILED: i64 = -1;
const STANDARD_OUTPUTS: [i32; 2] = [1, 2];

pub const FUNCTIONS: Family = &[("read", read), ("write", write), ("close", close)];

/// The descriptor that the first argument names, if it is open.
fn descriptor<'m>(m: &'m Machine) -> Option<&'m Descriptor> {
    let number = usize::try_from(m.int(0)).ok()?;
    m.library.descriptors.get(number).filter(|descriptor| descriptor.is_open())
}

/// Does something with that descriptor's file. Returns its result, or else `FAILED`.
fn attempt(m: &mut Machine, act: impl FnOnce(&mut File) -> io::Result<u64>) -> Result<i64> {
    match descriptor(m).and_then(|descriptor| descriptor.with(act)) {
        Some(Ok(result)) => Ok(result as i64),
        Some(Err(error)) => m.fail_with(error, FAILED),
        None => m.fail(EBADF, FAILED),
    }
}

fn read(m: &mut Machine) -> Result<i64> {
    let address = m.word(1);
    let wanted = m.size(2);
    // One byte more than fits is enough to show a fault.
    let room = m.memory.rest(address).map_or(0, <[u8]>::len);
    let mut bytes = vec![0; wanted.min(room + 1)];
    let count = attempt(m, |file| Ok(file.read(&mut bytes)? as u64))?;
    if count != FAILED {
        m.memory.put(address, &bytes[..count as usize])?;
        m.watch_room(address, wanted);
    }
    Ok(count)
}

fn write(m: &mut Machine) -> Result<i64> {
    // As with `fwrite`, saving unset bytes only copies them, but printing them uses them.
    if STANDARD_OUTPUTS.contains(&m.int(0)) {
        m.memory.read(m.word(1), m.size(2))?;
    }
    let bytes = m.memory.raw(m.word(1), m.size(2))?.to_vec();
    attempt(m, |file| Ok(file.write(&bytes)? as u64))
}

fn close(m: &mut Machine) -> Result<i64> {
    let Some(descriptor) = descriptor(m) else { return m.fail(EBADF, FAILED) };
    descriptor.set(None);
    Ok(0)
}
