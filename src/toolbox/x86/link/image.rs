//! A program's file, as it grows. Each of its bytes will lie in memory at `BASE` plus its offset.
//!
//! A segment tells the system to map a stretch of the file, or just points out what is there.

use crate::toolbox::x86::elf::records::{FileHeader, SEGMENT_HEADER_BYTES};
use crate::toolbox::x86::put::Put;

const ET_EXEC: u16 = 2;
const BASE: u64 = 0x40_0000;
pub const PAGE: u64 = 4096;
const MOST_SEGMENTS: usize = 11;

pub const PT_LOAD: u32 = 1;
pub const PT_DYNAMIC: u32 = 2;
pub const PT_INTERP: u32 = 3;
const PT_TLS: u32 = 7;
pub const PT_GNU_EH_FRAME: u32 = 0x6474_e550;
pub const PT_GNU_STACK: u32 = 0x6474_e551;
pub const PT_GNU_RELRO: u32 = 0x6474_e552;

/// What may be done with a segment.
pub const RUN: u32 = 1;
pub const WRITE: u32 = 2;
pub const READ: u32 = 4;

pub struct Image {
    pub bytes: Vec<u8>,
    segment_headers: Vec<u8>,
    /// The address at which the next loaded segment starts.
    unloaded: u64,
}

impl Image {
    pub fn new() -> Image {
        let headers = FileHeader::BYTES + MOST_SEGMENTS * usize::from(SEGMENT_HEADER_BYTES);
        Image { bytes: vec![0; headers], segment_headers: Vec::new(), unloaded: BASE }
    }

    /// The address of the next byte.
    pub fn here(&self) -> u64 {
        BASE + self.bytes.len() as u64
    }

    /// Returns the address that it has reached.
    pub fn align(&mut self, align: u64) -> u64 {
        let address = self.here().next_multiple_of(align);
        self.bytes.resize((address - BASE) as usize, 0);
        address
    }

    pub fn append(&mut self, bytes: &[u8]) -> u64 {
        let address = self.align(8);
        self.bytes.extend_from_slice(bytes);
        address
    }

    pub fn patch(&mut self, address: u64, bytes: &[u8]) {
        let start = (address - BASE) as usize;
        self.bytes[start..start + bytes.len()].copy_from_slice(bytes);
    }

    /// Has all that is new loaded. Rights go by the page, so what follows starts a fresh one.
    pub fn load(&mut self, rights: u32) {
        self.align(PAGE);
        self.segment(PT_LOAD, rights, self.unloaded);
        self.unloaded = self.here();
    }

    /// Adds a segment for the bytes from `start` to here.
    pub fn segment(&mut self, kind: u32, rights: u32, start: u64) {
        let size = self.here() - start;
        self.describe(kind, rights, [start - BASE, start, start, size, size], PAGE);
    }

    /// Says that each thread is to get a copy of the bytes from `start` to here.
    pub fn thread_segment(&mut self, start: u64, align: u64) {
        let size = self.here() - start;
        self.describe(PT_TLS, READ, [start - BASE, start, start, size, size], align);
    }

    /// Adds a segment of zeros, which takes nothing from the file.
    pub fn blank_segment(&mut self, kind: u32, start: u64, size: u64) {
        self.describe(kind, READ | WRITE, [0, start, start, 0, size], PAGE);
    }

    /// `extent` is the offset, the address twice, and the sizes in the file and in memory.
    fn describe(&mut self, kind: u32, rights: u32, extent: [u64; 5], align: u64) {
        self.segment_headers.put_u32(kind);
        self.segment_headers.put_u32(rights);
        for number in extent {
            self.segment_headers.put_u64(number);
        }
        self.segment_headers.put_u64(if kind == PT_LOAD || kind == PT_TLS { align } else { 1 });
    }

    pub fn finish(mut self, entry: u64) -> Vec<u8> {
        let headers = std::mem::take(&mut self.segment_headers);
        let segments = headers.len() / usize::from(SEGMENT_HEADER_BYTES);
        assert!(segments <= MOST_SEGMENTS);
        self.patch(BASE + FileHeader::BYTES as u64, &headers);
        let segments = segments as u16;
        let header = FileHeader { kind: ET_EXEC, entry, segments, ..FileHeader::default() };
        header.write_over(&mut self.bytes);
        self.bytes
    }
}
