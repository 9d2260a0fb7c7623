//! What a `FILE *` stands for: a file, and the bytes on their way from it and to it.
//!
//!     stream.peek(0)        Some(b'a'), after reading a few thousand bytes if none were waiting

use super::{descriptor::Descriptor, errno::EBADF};
use crate::toolbox::base::host::errors::Errno;
use crate::toolbox::base::host::files::{self, File};
use std::collections::VecDeque;
use std::io::{Read, Seek, SeekFrom, Write};

const BUFFER: usize = 4096;

#[derive(Default)]
pub struct Stream {
    /// For a string that is being scanned, it is empty.
    pub descriptor: Descriptor,
    pub unread: VecDeque<u8>,
    unwritten: Vec<u8>,
    pub at_end: bool,
    /// The `errno` of the last read or write that failed.
    pub error: Option<Errno>,
    pub is_writable: bool,
    pub is_unbuffered: bool,
    pub is_mid_line: bool,
}

impl Stream {
    pub fn new(descriptor: Descriptor, is_writable: bool) -> Stream {
        let is_unbuffered = descriptor.with(|file| files::is_terminal(file)) == Some(true);
        Stream { descriptor, is_writable, is_unbuffered, ..Stream::default() }
    }

    pub fn copy_of_file(&self) -> Option<File> {
        self.descriptor.with(|file| file.try_clone())?.ok()
    }

    /// The byte that is `ahead` places from the next.
    pub fn peek(&mut self, ahead: usize) -> Option<u8> {
        while self.unread.len() <= ahead && !self.at_end {
            let mut buffer = [0; BUFFER];
            self.flush().ok()?;
            match self.descriptor.with(|file| file.read(&mut buffer))? {
                Ok(0) => self.at_end = true,
                Ok(count) => self.unread.extend(&buffer[..count]),
                Err(error) => {
                    self.error = Some(error.into());
                    break;
                }
            }
        }
        self.unread.get(ahead).copied()
    }

    /// Takes the next byte if it passes the test.
    pub fn take_if(&mut self, test: impl FnOnce(u8) -> bool) -> Option<u8> {
        let byte = self.peek(0)?;
        if test(byte) { self.unread.pop_front() } else { None }
    }

    /// At most `limit` bytes, and none after a `last`.
    pub fn take(&mut self, limit: usize, last: Option<u8>) -> Vec<u8> {
        let mut taken = Vec::new();
        while taken.len() < limit {
            let Some(byte) = self.take_if(|_| true) else { break };
            taken.push(byte);
            if Some(byte) == last {
                break;
            }
        }
        taken
    }

    pub fn write(&mut self, bytes: &[u8]) -> Result<(), Errno> {
        if !self.is_writable {
            self.error = Some(Errno(EBADF));
            return Err(Errno(EBADF));
        }
        if !self.unread.is_empty() {
            // The file has been read further than the program knows.
            self.seek(SeekFrom::Current(0))?;
        }
        self.unwritten.extend(bytes);
        if let Some(&last) = bytes.last() {
            self.is_mid_line = last != b'\n';
        }
        if self.is_unbuffered || self.unwritten.len() >= BUFFER {
            self.flush()?;
        }
        Ok(())
    }

    pub fn flush(&mut self) -> Result<(), Errno> {
        let result = self.descriptor.with(|file| file.write_all(&self.unwritten)).unwrap_or(Ok(()));
        self.unwritten.clear();
        result.map_err(|error| *self.error.insert(error.into()))
    }

    pub fn position(&mut self) -> Result<u64, Errno> {
        self.flush()?;
        let ahead = self.descriptor.with(File::stream_position).unwrap_or(Ok(0))?;
        Ok(ahead.saturating_sub(self.unread.len() as u64))
    }

    pub fn seek(&mut self, to: SeekFrom) -> Result<(), Errno> {
        let here = self.position()?;
        let to = match to {
            SeekFrom::Current(distance) => SeekFrom::Start(here.wrapping_add_signed(distance)),
            _ => to,
        };
        self.descriptor.with(|file| file.seek(to)).transpose()?;
        self.unread.clear();
        self.at_end = false;
        Ok(())
    }
}
