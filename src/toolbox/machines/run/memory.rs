//! The interpreted program's memory, in which every access is checked.
//!
//! It is a set of objects, and an `address` says which of them it belongs to:
//!
//!     0x4000_02a5_6010        byte 16 of small object 42

use super::address::{self, LARGE, MOST_OBJECTS, SIZE_LIMIT, SMALL};
use super::object::{Kind, Object};
use super::room::Room;
use super::stop::{Result, Site, fault};
use crate::arith::Width;
use std::collections::VecDeque;
use std::ops::Range;

/// A dead object's number rests until this many others have died, so that messages can name it.
const RESTING: usize = 1024;
/// What is left free between the arrays of two calls.
const GAP: i64 = 4096;
/// What the heap must leave for locals, and for the interpreter itself.
const SPARE: usize = 8 << 20;
/// How many bytes are copied at a time.
const PIECE: usize = 1 << 16;

/// The large objects, or the small ones.
#[derive(Default)]
struct Zone<'a> {
    objects: Vec<Object<'a>>,
    /// The numbers of dead locals, and of freed blocks.
    dead: [VecDeque<usize>; 2],
}

pub struct Memory<'a> {
    /// The place that is noted when an object is born or dies.
    pub now: Site,
    zones: [Zone<'a>; 2],
    /// The live variable-length arrays, from the highest down.
    pub arrays: Vec<Range<i64>>,
    array_top: i64,
    room: Room,
}

/// Variable-length arrays and `alloca` share one object, since the IR computes their addresses.
/// This is its size. Like minic's own stack, it is smaller under a cap on memory.
fn array_room() -> i64 {
    (*crate::limits::STACK_BYTES as i64 / 2) & !(GAP - 1)
}

impl<'a> Memory<'a> {
    pub fn new() -> Memory<'a> {
        let mut zones: [Zone; 2] = Default::default();
        zones[LARGE].objects.push(Object::at(0));
        Memory {
            now: Site::default(),
            zones,
            arrays: Vec::new(),
            array_top: 0,
            room: Room::default(),
        }
    }

    /// The address of a new object full of zeros.
    pub fn allocate(&mut self, kind: Kind, name: &'a [u8], size: u64) -> Result<i64> {
        let zone = if size < SIZE_LIMIT[SMALL] { SMALL } else { LARGE };
        let spare = if kind == Kind::Heap { SPARE } else { 0 };
        let born = self.now;
        let has_room = size < SIZE_LIMIT[zone] && self.room.take(size as usize, spare);
        let vacancy = if has_room { self.vacancy(zone, kind) } else { None };
        let Some(object) = vacancy else {
            return fault(format!("there is no room for an object of {size} bytes"));
        };
        object.kind = kind;
        object.name = name;
        object.size = size as usize;
        object.born = born;
        object.begin();
        Ok(object.start)
    }

    /// The place of an object that has been dead for long, or else a new one.
    fn vacancy(&mut self, zone: usize, kind: Kind) -> Option<&mut Object<'a>> {
        let Zone { objects, dead } = &mut self.zones[zone];
        let dead = &mut dead[usize::from(kind == Kind::Heap)];
        if dead.len() > RESTING {
            let object = &mut objects[dead.pop_front()?];
            object.start = address::next_start(object.start);
            return Some(object);
        }
        if objects.len() == MOST_OBJECTS[zone] || objects.try_reserve(1).is_err() {
            return None;
        }
        objects.push(Object::at(address::first_start(zone, objects.len())));
        objects.last_mut()
    }

    /// A new object that holds `bytes` and then a zero.
    pub fn allocate_string(&mut self, kind: Kind, bytes: &[u8]) -> Result<i64> {
        let address = self.allocate(kind, b"", bytes.len() as u64 + 1)?;
        self.initialise(address, bytes);
        Ok(address)
    }

    /// Fills part of a new object, even one that the program may not write.
    pub fn initialise(&mut self, address: i64, bytes: &[u8]) {
        let object = self.object_mut(address);
        let offset = object.offset(address);
        object.bytes[offset..][..bytes.len()].copy_from_slice(bytes);
    }

    /// Ends an object's life, and returns its size.
    pub fn release(&mut self, address: i64) -> usize {
        let Zone { objects, dead } = &mut self.zones[address::zone(address)];
        let object = &mut objects[address::number(address)];
        object.end(self.now);
        // If even this little memory is lacking, the number is just never used again.
        let dead = &mut dead[usize::from(object.kind == Kind::Heap)];
        if dead.try_reserve(1).is_ok() {
            dead.push_back(address::number(address));
        }
        object.size
    }

    /// The kind of the live object that starts at `address`.
    pub fn kind(&self, address: i64) -> Option<Kind> {
        let object = self.object(address)?;
        if object.is_live && object.start == address { Some(object.kind) } else { None }
    }

    /// The object that has this address's number now.
    #[inline]
    pub fn object(&self, address: i64) -> Option<&Object<'a>> {
        self.zones[address::zone(address)].objects.get(address::number(address))
    }

    /// For an address that is known to be good.
    #[inline]
    fn object_mut(&mut self, address: i64) -> &mut Object<'a> {
        &mut self.zones[address::zone(address)].objects[address::number(address)]
    }

    /// All that may be read from `address` on.
    #[inline]
    pub fn rest(&self, address: i64) -> Option<&[u8]> {
        let object = self.object(address)?;
        let rest = object.bytes.get(object.offset(address)..)?;
        if object.kind != Kind::Arrays {
            return Some(rest);
        }
        let array = self.array_at(address)?;
        rest.get(..usize::try_from(array.end - address).ok()?)
    }

    pub fn array_at(&self, address: i64) -> Option<&Range<i64>> {
        self.arrays.get(self.arrays.partition_point(|array| array.start > address))
    }

    #[inline]
    pub fn read(&self, address: i64, size: usize) -> Result<&[u8]> {
        match self.rest(address).and_then(|rest| rest.get(..size)) {
            Some(bytes) => Ok(bytes),
            None if size == 0 => Ok(&[]),
            None => Err(self.refuse("read", address, size)),
        }
    }

    /// The bytes before the next zero, but at most `limit`.
    pub fn string(&self, address: i64, limit: usize) -> Result<&[u8]> {
        self.until(address, limit, |byte| byte == 0)
    }

    /// The bytes before the first that passes the test, but at most `limit`.
    pub fn until(&self, address: i64, limit: usize, test: impl Fn(u8) -> bool) -> Result<&[u8]> {
        let rest = self.rest(address).unwrap_or_default();
        let length = crate::source::find(&rest[..rest.len().min(limit)], test);
        if length == rest.len() && length < limit {
            return Err(self.refuse("read", address.wrapping_add(length as i64), 1));
        }
        Ok(&rest[..length])
    }

    #[inline]
    pub fn write(&mut self, address: i64, size: usize) -> Result<&mut [u8]> {
        if size == 0 {
            return Ok(&mut []);
        }
        if self.rest(address).is_none_or(|rest| rest.len() < size)
            || self.object_mut(address).is_read_only()
        {
            return Err(self.refuse("write", address, size));
        }
        let object = self.object_mut(address);
        let offset = object.offset(address);
        Ok(&mut object.bytes[offset..][..size])
    }

    pub fn put(&mut self, address: i64, bytes: &[u8]) -> Result<()> {
        self.write(address, bytes.len())?.copy_from_slice(bytes);
        Ok(())
    }

    /// Writes `bytes` and then a zero.
    pub fn put_string(&mut self, address: i64, bytes: &[u8]) -> Result<()> {
        self.put(address, &[bytes, &[0]].concat())
    }

    /// Reads a pointer or a `long`.
    pub fn load_word(&self, address: i64) -> Result<i64> {
        Ok(self.load(address, Width::I64)? as i64)
    }

    pub fn store_word(&mut self, address: i64, word: i64) -> Result<()> {
        self.put(address, &word.to_le_bytes())
    }

    /// Goes piece by piece, since there may be no room for a third copy. The ends may overlap.
    pub fn copy(&mut self, to: i64, from: i64, size: usize) -> Result<()> {
        self.read(from, size)?;
        self.write(to, size)?;
        let count = size.div_ceil(PIECE);
        for step in 0..count {
            let index = if to < from { step } else { count - 1 - step };
            let start = index * PIECE;
            let piece = self.read(from + start as i64, PIECE.min(size - start))?.to_vec();
            self.put(to + start as i64, &piece)?;
        }
        Ok(())
    }

    pub fn load(&self, address: i64, width: Width) -> Result<u128> {
        let mut bytes = [0; 16];
        let size = width.bytes() as usize;
        bytes[..size].copy_from_slice(self.read(address, size)?);
        Ok(u128::from_le_bytes(bytes))
    }

    /// A read that gives up where `load` would find fault.
    #[inline(always)]
    pub fn peek<const N: usize>(&self, address: i64) -> Option<[u8; N]> {
        let object = self.object(address)?;
        if object.kind == Kind::Arrays {
            self.in_array(address, N)?;
        }
        object.bytes.get(object.offset(address)..)?.first_chunk().copied()
    }

    /// A write that gives up where `store` would find fault.
    #[inline(always)]
    pub fn poke<const N: usize>(&mut self, address: i64, bytes: [u8; N]) -> Option<()> {
        match self.object(address)?.kind {
            Kind::Constant | Kind::Literal => return None,
            Kind::Arrays => self.in_array(address, N)?,
            _ => {}
        }
        let object = self.object_mut(address);
        let offset = object.offset(address);
        *object.bytes.get_mut(offset..)?.first_chunk_mut()? = bytes;
        Some(())
    }

    #[inline(never)]
    fn in_array(&self, address: i64, size: usize) -> Option<()> {
        (address <= self.array_at(address)?.end - size as i64).then_some(())
    }

    pub fn store(&mut self, address: i64, width: Width, value: u128) -> Result<()> {
        self.put(address, &value.to_le_bytes()[..width.bytes() as usize])
    }

    /// What the stack pointer would be.
    pub fn stack_pointer(&mut self) -> Result<i64> {
        if self.array_top == 0 {
            self.array_top = self.allocate(Kind::Arrays, b"", array_room() as u64)? + array_room();
        }
        Ok(self.arrays.last().map_or(self.array_top, |array| array.start) - GAP)
    }

    /// Brings an array to life. Whatever lay below `top` has gone out of scope.
    pub fn add_array(&mut self, array: Range<i64>, top: i64) -> Result<()> {
        let floor = self.array_top - array_room();
        if ![floor, array.start, array.end, top, self.array_top].is_sorted() {
            return fault("stack overflow: this array's size is too great, or negative");
        }
        while self.arrays.pop_if(|old| old.end <= top && old.start < top).is_some() {}
        if let Some(old) = self.arrays.last_mut() {
            old.start = old.start.max(top);
        }
        self.arrays.push(array);
        Ok(())
    }
}
