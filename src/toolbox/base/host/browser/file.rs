//! An open file, in a browser: some bytes in memory, or one of the page's two streams.

use super::files::Access;
use super::page;
use crate::toolbox::base::message::MIB;
use std::cell::{Cell, RefCell};
use std::io::{self, ErrorKind, Read, Seek, SeekFrom, Write};
use std::rc::Rc;

/// Writing past this finds the disk full.
const MOST_BYTES: u64 = 16 * MIB as u64;

pub type Bytes = Rc<RefCell<Vec<u8>>>;

#[derive(Clone)]
pub enum File {
    Stream(usize),
    /// As on Unix, the copies of an open file share their position.
    Memory(Bytes, Rc<Cell<u64>>, Access),
}

impl File {
    pub fn new(bytes: Bytes, access: Access) -> File {
        File::Memory(bytes, Rc::default(), access)
    }

    pub fn try_clone(&self) -> io::Result<File> {
        Ok(self.clone())
    }
}

impl Read for File {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let File::Memory(bytes, position, Access { reads: true, .. }) = self else {
            return Err(ErrorKind::Unsupported.into());
        };
        let bytes = bytes.borrow();
        let start = position.get().min(bytes.len() as u64) as usize;
        let count = (&bytes[start..]).read(buffer)?;
        position.set(position.get() + count as u64);
        Ok(count)
    }
}

impl Write for File {
    fn write(&mut self, new: &[u8]) -> io::Result<usize> {
        match self {
            File::Stream(number) => page::print(*number, new),
            File::Memory(_, _, access) if !access.writes => {
                return Err(ErrorKind::Unsupported.into());
            }
            File::Memory(bytes, position, access) => {
                let mut bytes = bytes.borrow_mut();
                let start = if access.appends { bytes.len() as u64 } else { position.get() };
                let end = start + new.len() as u64;
                if end > MOST_BYTES {
                    return Err(ErrorKind::StorageFull.into());
                }
                let size = bytes.len().max(end as usize);
                bytes.resize(size, 0);
                bytes[start as usize..end as usize].copy_from_slice(new);
                position.set(end);
            }
        }
        Ok(new.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

impl Seek for File {
    fn seek(&mut self, to: SeekFrom) -> io::Result<u64> {
        let File::Memory(bytes, position, _) = self else {
            return Err(ErrorKind::NotSeekable.into());
        };
        let target = match to {
            SeekFrom::Start(offset) => Some(offset),
            SeekFrom::Current(distance) => position.get().checked_add_signed(distance),
            SeekFrom::End(distance) => (bytes.borrow().len() as u64).checked_add_signed(distance),
        };
        position.set(target.filter(|&it| it <= i64::MAX as u64).ok_or(ErrorKind::InvalidInput)?);
        Ok(position.get())
    }
}
