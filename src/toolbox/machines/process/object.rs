//! A variable, a heap block or a string: its bytes, and what messages say about it.
//!
//!     int a[3];        12 bytes, Kind::Local, "a"

use super::address;
use super::stop::Site;
use crate::ast::GlobalId;
use std::ops::Range;

/// A byte of `Object::known` whose bits are all set.
pub const SET: u8 = u8::MAX;

/// A dead local up to this size leaves its vectors to the next, which spares calls two `malloc`s.
const MOST_KEPT: usize = 256;

#[derive(Clone, Copy, PartialEq)]
pub enum Kind {
    Null,
    Global,
    Constant,
    Literal,
    Local,
    Arrays,
    /// That of a machine which lays out its own frames.
    Stack,
    Heap,
    Function(GlobalId),
    /// Machine instructions, one at each address.
    Code,
    /// A variable that is declared, but defined nowhere.
    Missing,
}

pub struct Object<'a> {
    /// The address of its first byte.
    pub start: i64,
    /// A dead object has none, so one test finds both the late access and the stray one.
    pub bytes: Vec<u8>,
    /// Has a 1 for each bit of `bytes` that is set. It may be empty, if all of them are.
    pub known: Vec<u8>,
    pub kind: Kind,
    pub name: &'a [u8],
    pub size: usize,
    pub is_live: bool,
    /// Whether it is dead only until its block is entered again.
    pub is_suspended: bool,
    pub born: Site,
    pub died: Site,
}

/// Fresh zeros cost nothing until they are touched.
fn fill_with_zeros(bytes: &mut Vec<u8>, size: usize) {
    if size > bytes.capacity() {
        *bytes = vec![0; size];
    } else {
        bytes.clear();
        bytes.resize(size, 0);
    }
}

impl<'a> Object<'a> {
    /// One that is still to be born.
    pub fn at(start: i64) -> Object<'a> {
        Object {
            start,
            bytes: Vec::new(),
            known: Vec::new(),
            kind: Kind::Null,
            name: b"",
            size: 0,
            is_live: false,
            is_suspended: false,
            born: Site::default(),
            died: Site::default(),
        }
    }

    /// Brings it to life, full of zeros.
    pub fn begin(&mut self) {
        self.is_live = true;
        fill_with_zeros(&mut self.bytes, self.size);
    }

    /// Makes all of it unset.
    pub fn forget(&mut self) {
        fill_with_zeros(&mut self.known, self.size);
    }

    #[inline]
    pub fn note_set(&mut self, offsets: Range<usize>) {
        if let Some(known) = self.known.get_mut(offsets) {
            known.fill(SET);
        }
    }

    pub fn suspend(&mut self) {
        self.is_live = false;
        self.is_suspended = true;
        self.bytes.clear();
    }

    pub fn end(&mut self, site: Site) {
        self.is_live = false;
        self.is_suspended = false;
        self.died = site;
        for vector in [&mut self.bytes, &mut self.known] {
            vector.clear();
            if self.kind != Kind::Local || self.size > MOST_KEPT {
                *vector = Vec::new();
            }
        }
    }

    #[inline]
    pub fn offset(&self, address: i64) -> usize {
        address::count(address.wrapping_sub(self.start) as u64)
    }

    #[inline]
    pub fn is_read_only(&self) -> bool {
        matches!(self.kind, Kind::Constant | Kind::Literal)
    }

    /// Whether `address` came from this object, and not from an earlier one with its number.
    pub fn was_at(&self, address: i64) -> bool {
        address::are_kin(self.start, address)
    }

    pub fn owns(&self, address: i64) -> bool {
        self.is_live && self.was_at(address)
    }
}
