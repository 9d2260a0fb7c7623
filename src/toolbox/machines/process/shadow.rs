//! Which bits of memory are set, and where the others came from.
//!
//!     char s[4]; s[1] = 'a';        known: 00 ff 00 00
//!
//! An unset byte has usually been so since its object was born. For one that was copied from
//! elsewhere, a table of fixed size remembers the origin until another address takes the entry.

use super::memory::Memory;
use super::object::{Kind, SET};
use super::origin::{Cause, Origin};
use std::ops::Range;

const ENTRY_BITS: u32 = 13;
/// Noting more of one copy's bytes than this would only push others out.
const MOST_NOTED: usize = 256;

#[derive(Default)]
pub struct Copies {
    entries: Vec<(i64, Origin)>,
}

fn entry(address: i64) -> usize {
    // Multiplying by 2^64 over the golden ratio scatters the addresses.
    ((address as u64).wrapping_mul(0x9e37_79b9_7f4a_7c15) >> (64 - ENTRY_BITS)) as usize
}

impl Memory<'_> {
    /// The set bits of some bytes that may be read. It may be empty, if all of them are set.
    pub fn known(&self, address: i64, size: usize) -> &[u8] {
        let Some(object) = self.object(address) else { return &[] };
        let rest = object.known.get(object.offset(address)..).unwrap_or_default();
        rest.get(..size).unwrap_or_default()
    }

    /// The address of the first of these bytes that has an unset bit.
    pub fn first_unset(&self, address: i64, size: usize) -> Option<i64> {
        let known = self.known(address, size);
        let first = crate::source::find(known, |bits| bits != SET);
        if first < known.len() { Some(address + first as i64) } else { None }
    }

    /// Says which bits are set in bytes that have just been written. `origin` is asked about the
    /// others, by their distance from `address`.
    pub fn note_known(
        &mut self,
        address: i64,
        known: &[u8],
        origin: impl Fn(&Self, i64) -> Origin,
    ) {
        let object = self.object_mut(address);
        let offset = object.offset(address);
        object.known.resize(object.size, SET);
        object.known[offset..][..known.len()].copy_from_slice(known);
        self.copies.entries.resize(1 << ENTRY_BITS, Default::default());
        for (at, &bits) in (0..).zip(known).take(MOST_NOTED) {
            if bits != SET {
                self.copies.entries[entry(address + at)] = (address + at, origin(self, at));
            }
        }
    }

    /// Gives a new cause for those of these bytes that are unset.
    pub fn note_cause(&mut self, address: i64, size: usize, cause: Cause) {
        let size = size.min(MOST_NOTED).min(self.rest(address).map_or(0, <[u8]>::len));
        if self.first_unset(address, size).is_some() {
            let (known, origin) =
                (self.known(address, size).to_vec(), Origin::new(cause, self.now));
            self.note_known(address, &known, |_, _| origin);
        }
    }

    /// Makes some bytes of an object unset, as they were when it was born.
    #[inline]
    pub fn forget(&mut self, addresses: Range<i64>) {
        let object = self.object_mut(addresses.start);
        let offsets = object.offset(addresses.start)..object.offset(addresses.end);
        object.known.get_mut(offsets).unwrap_or_default().fill(0);
    }

    /// Drops what has been noted of the unset values that were copied to these bytes.
    pub fn forget_copies(&mut self, addresses: Range<i64>) {
        for address in addresses.take(1 << ENTRY_BITS) {
            if let Some((noted, _)) = self.copies.entries.get_mut(entry(address))
                && *noted == address
            {
                *noted = 0;
            }
        }
    }

    /// Why the byte at `address` is unset.
    pub fn origin(&self, address: i64) -> Origin {
        if let Some(&(noted, origin)) = self.copies.entries.get(entry(address))
            && noted == address
        {
            return origin;
        }
        match self.object(address) {
            Some(block) if block.kind == Kind::Heap => Origin::new(Cause::Allocation, block.born),
            Some(local) if local.kind == Kind::Local && !local.name.is_empty() => {
                Origin::new(Cause::Variable, local.born)
            }
            _ if let Some(array) = self.array_at(address).filter(|array| address < array.end) => {
                Origin::new(Cause::Variable, array.born)
            }
            _ => Origin::default(),
        }
    }
}
