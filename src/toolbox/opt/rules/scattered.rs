//! The part of `bytes` that stores a value at once, where it was stored byte by byte.
//!
//!     [p] = i8 x              [p] = i8 x          (left for dce)
//!     t.0 = x >> 8
//!     [p + 1] = i8 t.0        [p] = i16 x
//!
//! The last store grows over its neighbours, and writes their bytes again.

use super::bytes::joined;
use super::common::{as_stored, versioned};
use super::lanes::{Byte, Search, Value};
use super::walk::Walk;
use crate::arith::Width::{self, I16, I32, I64};
use crate::ir::{Address, Inst, Op, Operand, Reg};
use crate::types::Type;

/// The farthest that a neighbour's byte can be from a store's own.
const REACH: usize = 7;

/// What memory is known to hold round an address. The byte at the address has the index `REACH`.
type Nearby = [Byte; 2 * REACH + 1];

pub fn widened_store(walk: &mut Walk, store: Inst) -> Option<(Op, Width)> {
    let Op::Store { addr, src: Operand::Reg(src), volatile: false } = store.op else { return None };
    let size = store.width.bytes() as usize;
    let mut nearby = stored_just_now(walk, versioned(walk, store.op)?.address()?)?;
    nearby[REACH..][..size].copy_from_slice(&Search::new(walk).present(src)[..size]);
    for width in [I64, I32, I16].into_iter().filter(|&width| width > store.width) {
        let len = width.bytes() as usize;
        // The neighbours lie all below it, or all above.
        for start in [REACH + size - len, REACH] {
            if let Some(addr) = addr.plus(start as i64 - REACH as i64)
                && let Some(word) = in_one_word(walk, &nearby[start..start + len])
            {
                return Some((Op::Store { addr, src: Operand::Reg(word), volatile: false }, width));
            }
        }
    }
    None
}

/// What the latest stores put near `addr`, which has versions in place of registers. `None` if the
/// very last was not of that kind.
fn stored_just_now(walk: &Walk, addr: Address) -> Option<Nearby> {
    let mut stores = Vec::new();
    let mut memory = walk.memory();
    while stores.len() < REACH
        && let Some((store, memory_before)) = walk.store(memory)
        && let Op::Store { src: Operand::Reg(reg), volatile: false, .. } = store.op
        && let Op::Store { src: Operand::Reg(Reg(version)), .. } = walk.as_read(memory)
        && let Some(distance) = distance(addr, as_stored(walk, memory)?.addr)
        && store.width < I64
    {
        stores.push((distance, store.width.bytes() as usize, Value { reg, version }));
        memory = memory_before;
    }
    stores.first()?;
    let mut nearby = [Byte::Unknown; _];
    for &(distance, size, value) in stores.iter().rev() {
        let bytes = Search::new(walk).bytes(value);
        for (at, byte) in (REACH as i64 + distance..).zip(&bytes[..size]) {
            if let Some(place) = usize::try_from(at).ok().and_then(|at| nearby.get_mut(at)) {
                *place = *byte;
            }
        }
    }
    Some(nearby)
}

/// How far above `present` an `earlier` address lies, if they differ in no more than that.
fn distance(present: Address, earlier: Address) -> Option<i64> {
    let is_related = present.base == earlier.base && present.index == earlier.index;
    is_related.then_some(i64::from(earlier.offset) - i64::from(present.offset))
}

/// A register whose lowest bytes are these.
fn in_one_word(walk: &mut Walk, bytes: &[Byte]) -> Option<Reg> {
    let (mut op, _) = joined(walk, Reg(0), bytes).filter(|&(_, width)| width == I64)?;
    if let Op::Mov { src, .. } = op {
        return Some(src);
    }
    Some(walk.insert(Type::LONG, |dst| {
        if let Some(result) = op.def_mut() {
            *result = dst;
        }
        op
    }))
}
