//! A section: bytes that the linker moves as a whole.

use crate::toolbox::x86::relocation::{Kind, Relocation, Target};
use std::borrow::Cow;

/// What may be done with a section when the program runs.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Access {
    ReadOnly,
    Code,
    /// The loader fills in the pointers, and only then makes it read-only.
    Relocated,
    Writable,
    /// Writable, and all zeros at the start, so that it takes no room in a file.
    Zeros,
    /// Each thread gets a copy of it.
    Threads,
    /// It tells the linker and the loader something about the code.
    Note,
    /// It is for the linker or the debugger, and not for the program.
    Unloaded,
}

/// `int3`, which stops a program that strays between two functions.
const TRAP: u8 = 0xcc;

pub struct Section<'a> {
    pub name: String,
    pub access: Access,
    pub align: u64,
    pub size: u64,
    pub relocations: Vec<Relocation>,
    /// The bytes stay where they were made, until they are copied to the file.
    pieces: Vec<Piece<'a>>,
}

struct Piece<'a> {
    offset: u64,
    bytes: Cow<'a, [u8]>,
}

impl<'a> Section<'a> {
    pub fn new(name: impl Into<String>, access: Access) -> Self {
        Section {
            name: name.into(),
            access,
            align: 1,
            size: 0,
            relocations: Vec::new(),
            pieces: Vec::new(),
        }
    }

    /// Makes room for so many zeros, and returns their offset.
    pub fn reserve(&mut self, size: u64, align: u64) -> u64 {
        let offset = self.size.next_multiple_of(align);
        self.size = offset + size;
        self.align = self.align.max(align);
        offset
    }

    /// Returns the offset at which `bytes` now lie.
    pub fn append(&mut self, bytes: impl Into<Cow<'a, [u8]>>, align: u64) -> u64 {
        let bytes = bytes.into();
        let offset = self.reserve(bytes.len() as u64, align);
        if !bytes.is_empty() {
            self.pieces.push(Piece { offset, bytes });
        }
        offset
    }

    /// Replaces some of the bytes that were appended.
    pub fn patch(&mut self, offset: u64, bytes: &[u8]) {
        let index = self.pieces.partition_point(|piece| piece.offset <= offset) - 1;
        let piece = &mut self.pieces[index];
        let start = (offset - piece.offset) as usize;
        piece.bytes.to_mut()[start..start + bytes.len()].copy_from_slice(bytes);
    }

    pub fn relocate(&mut self, offset: u64, kind: Kind, target: Target, addend: i64) {
        self.relocations.push(Relocation { offset, kind, target, addend });
    }

    /// How many bytes it takes in a file.
    pub fn file_size(&self) -> u64 {
        if self.access == Access::Zeros { 0 } else { self.size }
    }

    pub fn write(&self, file: &mut Vec<u8>) {
        let start = file.len();
        let filler = if self.access == Access::Code { TRAP } else { 0 };
        for piece in &self.pieces {
            file.resize(start + piece.offset as usize, filler);
            file.extend_from_slice(&piece.bytes);
        }
        file.resize(start + self.file_size() as usize, filler);
    }
}

#[test]
fn each_piece_starts_at_a_multiple_of_its_alignment() {
    let mut section = Section::new(".data", Access::Writable);
    assert_eq!(section.append(vec![1], 1), 0);
    assert_eq!(section.append(vec![2, 3], 4), 4);
    assert_eq!(section.reserve(1, 2), 6);
    let mut file = vec![9];
    section.write(&mut file);
    assert_eq!(file, [9, 1, 0, 0, 0, 2, 3, 0]);
    assert_eq!(section.align, 4);
}
