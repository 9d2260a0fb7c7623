//! Unix's own calls on files, which go past the streams' buffers.
//!
//!     write(1, "hi", 2)        descriptors[1].write(b"hi")

use super::errno::{EBADF, EINVAL};
use super::{Family, descriptor::Descriptor, position, stdio::open_path, varargs::Varargs};
use crate::arith::Width;
use crate::toolbox::base::host::files::{Access, File};
use crate::toolbox::machines::process::Process;
use crate::toolbox::machines::process::stop::{Result, fault};
use std::io::{self, Read, Seek, Write};

const FAILED: i64 = -1;
const STANDARD_OUTPUTS: [i32; 2] = [1, 2];

// The flags of `open`, as the program's headers have them.
const O_ACCMODE: i32 = 3;
const O_RDONLY: i32 = 0;
const O_WRONLY: i32 = 1;
const O_CREAT: i32 = 0o100;
const O_EXCL: i32 = 0o200;
const O_TRUNC: i32 = 0o1000;
const O_APPEND: i32 = 0o2000;
const KNOWN_FLAGS: i32 = O_ACCMODE | O_CREAT | O_EXCL | O_TRUNC | O_APPEND;

/// What Linux has beyond the three of C.
const SEEK_DATA_OR_HOLE: [i32; 2] = [3, 4];

pub const FUNCTIONS: Family = &[
    ("open open64", open),
    ("read", read),
    ("write", write),
    ("lseek lseek64", lseek),
    ("close", close),
];

fn open(m: &mut Process) -> Result<i64> {
    let flags = m.int(1);
    refuse_unusual(flags)?;
    let has = |flag| flags & flag != 0;
    let writes = flags & O_ACCMODE != O_RDONLY;
    let access = Access {
        reads: flags & O_ACCMODE != O_WRONLY,
        writes,
        appends: writes && has(O_APPEND),
        truncates: has(O_TRUNC),
        creates: if has(O_CREAT) { Some(mode(m)?) } else { None },
        must_be_new: has(O_EXCL),
    };
    let Some(file) = open_path(m, access)? else { return Ok(FAILED) };
    Ok(m.install(file) as i64)
}

fn mode(m: &Process) -> Result<u32> {
    let third = Varargs::after(m, 2).next(m, Width::I32);
    Ok(third.map_err(|stop| stop.help("O_CREAT needs a mode, such as 0644"))? as u32)
}

/// Refuses what cannot be asked of every system's files.
fn refuse_unusual(flags: i32) -> Result<()> {
    if flags & !KNOWN_FLAGS != 0 || flags & O_ACCMODE == O_ACCMODE {
        let known = "one way of access, O_CREAT, O_EXCL, O_TRUNC and O_APPEND";
        return fault(format!("the flags 0{flags:o} are not supported, but only {known}"));
    }
    if flags & O_ACCMODE == O_RDONLY && flags & (O_CREAT | O_TRUNC) != 0 {
        return fault("O_CREAT or O_TRUNC is not supported with O_RDONLY");
    }
    Ok(())
}

/// The descriptor that the first argument names, if it is open.
fn descriptor<'m>(m: &'m Process) -> Option<&'m Descriptor> {
    let number = usize::try_from(m.int(0)).ok()?;
    m.library.descriptors.get(number).filter(|descriptor| descriptor.is_open())
}

/// Does something with that descriptor's file. Returns its result, or else `FAILED`.
fn attempt(m: &mut Process, act: impl FnOnce(&mut File) -> io::Result<u64>) -> Result<i64> {
    match descriptor(m).and_then(|descriptor| descriptor.with(act)) {
        Some(Ok(result)) => Ok(result as i64),
        Some(Err(error)) => m.fail_with(error, FAILED),
        None => m.fail(EBADF, FAILED),
    }
}

fn read(m: &mut Process) -> Result<i64> {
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

fn write(m: &mut Process) -> Result<i64> {
    // As with `fwrite`, saving unset bytes only copies them, but printing them uses them.
    if STANDARD_OUTPUTS.contains(&m.int(0)) {
        m.memory.read(m.word(1), m.size(2))?;
    }
    let bytes = m.memory.raw(m.word(1), m.size(2))?.to_vec();
    attempt(m, |file| Ok(file.write(&bytes)? as u64))
}

fn lseek(m: &mut Process) -> Result<i64> {
    if SEEK_DATA_OR_HOLE.contains(&m.int(2)) {
        return fault("SEEK_DATA and SEEK_HOLE are not supported");
    }
    let Some(to) = position::target(m) else { return m.fail(EINVAL, FAILED) };
    attempt(m, |file| file.seek(to))
}

fn close(m: &mut Process) -> Result<i64> {
    let Some(descriptor) = descriptor(m) else { return m.fail(EBADF, FAILED) };
    descriptor.set(None);
    Ok(0)
}
