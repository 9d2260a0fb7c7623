//! The interpreted program's memory, in which every access is checked.
//!
//! It is a set of objects, and an `address` says which of them it belongs to:
//!
//!     0x4000_02a5_6010        byte 16 of small object 42

use super::address::{self, GRANULE, LARGE, LOW, LOW_ADDRESSES, MOST_OBJECTS, SIZE_LIMIT, SMALL};
use super::object::{Kind, Object};
use super::room::Room;
use super::shadow::Copies;
use super::stop::{Result, Site, fault};
use std::collections::VecDeque;
use std::ops::Range;

/// A dead object's number rests until this many others have died, so that messages can name it.
const RESTING: usize = 1024;
/// A small heap block's rests longer, for a use after free often comes late.
const HEAP_RESTING: usize = 1 << 16;
/// What is left free between the arrays of two calls.
const GAP: i64 = 4096;
/// What the heap must leave for locals, and for the interpreter itself.
const SPARE: u64 = 8 << 20;

/// The large objects, or the small ones.
#[derive(Default)]
struct Zone<'a> {
    objects: Vec<Object<'a>>,
    /// The numbers of dead locals, and of freed blocks.
    dead: [VecDeque<usize>; 2],
}

/// A variable-length array.
pub struct Array {
    pub start: i64,
    pub end: i64,
    pub born: Site,
}

pub struct Memory<'a> {
    /// Whether new memory counts as unset.
    pub is_watched: bool,
    pub copies: Copies,
    /// The place that is noted when an object is born or dies.
    pub now: Site,
    zones: [Zone<'a>; 3],
    /// The number of the low object that each granule is in, or is next to.
    owners: Vec<u32>,
    /// The live variable-length arrays, from the highest down.
    pub arrays: Vec<Array>,
    array_top: i64,
    room: Room,
}

/// Variable-length arrays and `alloca` share one object, since the IR computes their addresses.
/// This is its size. Like minic's own stack, it is smaller under a cap on memory and in a browser,
/// but never smaller than the stack that Linux usually gives.
fn array_room() -> i64 {
    (*crate::limits::STACK_BYTES as i64 / 2).max(8 << 20) & !(GAP - 1)
}

impl<'a> Memory<'a> {
    pub fn new() -> Memory<'a> {
        let mut zones: [Zone; 3] = Default::default();
        zones[LOW].objects.push(Object::at(0));
        zones[LARGE].objects.push(Object::at(0));
        Memory {
            is_watched: false,
            copies: Copies::default(),
            now: Site::default(),
            zones,
            owners: Vec::new(),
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
        // Knowing which bytes are set takes as many again.
        let has_room = size < SIZE_LIMIT[zone] && self.room.take(2 * size, spare);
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

    /// As `allocate`, for an object whose address has only 31 bits.
    pub fn allocate_low(
        &mut self,
        kind: Kind,
        name: &'a [u8],
        size: u64,
        align: u64,
    ) -> Result<i64> {
        let free = LOW_ADDRESSES.start.max(self.owners.len() as u64 * GRANULE);
        let start = (free + GRANULE).next_multiple_of(align.max(GRANULE));
        let end = start.saturating_add(size).saturating_add(2 * GRANULE);
        if end > LOW_ADDRESSES.end || !self.room.take(2 * size, 0) {
            return fault(format!("there is no room for an object of {size} bytes"));
        }
        let objects = &mut self.zones[LOW].objects;
        self.owners.resize((start / GRANULE - 1) as usize, 0);
        self.owners.resize((end / GRANULE) as usize, objects.len() as u32);
        let mut object = Object { kind, name, size: size as usize, ..Object::at(start as i64) };
        object.begin();
        objects.push(object);
        Ok(start as i64)
    }

    /// The address of a new object whose bytes are unset.
    pub fn allocate_unset(&mut self, kind: Kind, name: &'a [u8], size: u64) -> Result<i64> {
        let address = self.allocate(kind, name, size)?;
        if self.is_watched {
            self.object_mut(address).forget();
        }
        Ok(address)
    }

    /// The place of an object that has been dead for long, or else a new one.
    fn vacancy(&mut self, zone: usize, kind: Kind) -> Option<&mut Object<'a>> {
        let Zone { objects, dead } = &mut self.zones[zone];
        let dead = &mut dead[usize::from(kind == Kind::Heap)];
        let resting = if kind == Kind::Heap && zone == SMALL { HEAP_RESTING } else { RESTING };
        if dead.len() > resting {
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
        let zone = address::zone(address);
        let number = address::number_in(zone, address);
        let Zone { objects, dead } = &mut self.zones[zone];
        let object = &mut objects[number];
        object.end(self.now);
        // If even this little memory is lacking, the number is just never used again.
        let dead = &mut dead[usize::from(object.kind == Kind::Heap)];
        if dead.try_reserve(1).is_ok() {
            dead.push_back(number);
        }
        object.size
    }

    /// The kind of the live object that starts at `address`.
    pub fn kind(&self, address: i64) -> Option<Kind> {
        let object = self.object(address)?;
        if object.is_live && object.start == address { Some(object.kind) } else { None }
    }

    /// The object that has this address's number now.
    #[inline(always)]
    pub fn object(&self, address: i64) -> Option<&Object<'a>> {
        // With a branch for each zone, its shift, its mask and its place are constants.
        match self.locate(address) {
            (SMALL, number) => self.zones[SMALL].objects.get(number),
            (LARGE, number) => self.zones[LARGE].objects.get(number),
            (_, number) => self.zones[LOW].objects.get(number),
        }
    }

    /// The zone of an address, and its number there.
    #[inline(always)]
    fn locate(&self, address: i64) -> (usize, usize) {
        if address::zone(address) == SMALL {
            return (SMALL, address::number_in(SMALL, address));
        }
        let number = address::number_in(LARGE, address);
        if number != 0 {
            return (LARGE, number);
        }
        let owner = self.owners.get(address::count(address as u64 / GRANULE));
        (LOW, owner.map_or(0, |&number| number as usize))
    }

    pub fn live_objects(&self) -> impl Iterator<Item = &Object<'a>> {
        self.zones.iter().flat_map(|zone| &zone.objects).filter(|object| object.is_live)
    }

    /// For an address that is known to be good.
    #[inline(always)]
    pub fn object_mut(&mut self, address: i64) -> &mut Object<'a> {
        match self.locate(address) {
            (SMALL, number) => &mut self.zones[SMALL].objects[number],
            (LARGE, number) => &mut self.zones[LARGE].objects[number],
            (_, number) => &mut self.zones[LOW].objects[number],
        }
    }

    pub fn array_at(&self, address: i64) -> Option<&Array> {
        self.arrays.get(self.arrays.partition_point(|array| array.start > address))
    }

    /// What the stack pointer would be.
    pub fn stack_pointer(&mut self) -> Result<i64> {
        if self.array_top == 0 {
            self.array_top =
                self.allocate_unset(Kind::Arrays, b"", array_room() as u64)? + array_room();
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
        self.arrays.push(Array { start: array.start, end: array.end, born: self.now });
        self.forget(array);
        Ok(())
    }
}
