//! Decides which slots can move to registers, and cuts each into the pieces that get one.
//!
//!     struct { int n; float x; double y; }
//!     copied as       [       i64       ][       i64       ]
//!     used as         [  i32  ]
//!     cut into        [  i32  ][  f32   ][       f64       ]
//!
//! There is a cut wherever a load or a store begins or ends, and round each floating member.

use crate::aggregates::pieces;
use crate::arith::Width::{self, F32, F64, F80};
use crate::ir::{Base, Function, Op, Slot};
use crate::types::{Type, Types};

/// A slot that is used in more pieces than this would only crowd the registers.
const MOST_PIECES: usize = 16;
/// Liveness may cost as much as slots times labels, so a huge function keeps the rest of its slots.
const MOST_PAIRS: usize = 1 << 24;

/// Part of a slot.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Piece {
    pub offset: i32,
    pub width: Width,
}

impl Piece {
    fn end(self) -> i32 {
        self.offset + self.width.bytes() as i32
    }

    pub fn covers(self, other: Piece) -> bool {
        self.offset <= other.offset && other.end() <= self.end()
    }
}

/// For each slot its pieces in rising order, or `None` if it stays in memory.
pub fn cut_slots(f: &Function, types: &Types) -> Vec<Option<Vec<Piece>>> {
    let mut count = 0;
    let mut all = accesses(f);
    for (slot, found) in f.slots.iter().zip(&mut all) {
        if let Some(accesses) = found.take_if(|accesses| !accesses.is_empty())
            && count * f.labels as usize <= MOST_PAIRS
        {
            *found = cut(slot, accesses, types);
            count += usize::from(found.is_some());
        }
    }
    all
}

/// For each slot, the parts that are loaded and stored; `None` if it is used in any other way.
fn accesses(f: &Function) -> Vec<Option<Vec<Piece>>> {
    let mut all: Vec<_> =
        f.slots.iter().map(|slot| slot.argument.is_none().then(Vec::new)).collect();
    for inst in &f.insts {
        let Some(addr) = inst.op.address() else { continue };
        let Base::Slot(slot) = addr.base else { continue };
        let Some(known) = &mut all[slot as usize] else { continue };
        let access = Piece { offset: addr.offset, width: inst.width };
        if !known.contains(&access) {
            known.push(access);
        }
        let is_plain =
            matches!(inst.op, Op::Load { volatile: false, .. } | Op::Store { volatile: false, .. });
        if !is_plain || addr.index.is_some() || known.len() > 2 * MOST_PIECES {
            all[slot as usize] = None;
        }
    }
    all
}

fn cut(slot: &Slot, mut accesses: Vec<Piece>, types: &Types) -> Option<Vec<Piece>> {
    accesses.sort();
    // Where a member and an access cover the same bytes, the first in this list gives the kind.
    let mut parts = floating_members(slot.ty, &accesses, types);
    parts.extend(&accesses);
    let mut edges: Vec<i32> = parts.iter().flat_map(|part| [part.offset, part.end()]).collect();
    edges.sort();
    edges.dedup();

    let mut found = Vec::new();
    for (&start, &end) in edges.iter().zip(&edges[1..]) {
        if let Some(&exact) = parts.iter().find(|part| part.offset == start && part.end() == end) {
            found.push(exact);
        } else if parts.iter().any(|part| part.offset <= start && end <= part.end()) {
            for (offset, ty) in pieces((end - start) as u64) {
                found.push(Piece { offset: start + offset, width: ty.width() });
            }
        }
    }
    // No integer register could take the bits of a long double.
    let is_easy = |access: &Piece| access.width != F80 || found.contains(access);
    (found.len() <= MOST_PIECES && accesses.iter().all(is_easy)).then_some(found)
}

/// Those that lie within one of the `accesses`. A struct may be copied and never looked into, and
/// yet its floats are best kept in the kind of register that they come from and go to.
fn floating_members(ty: Type, accesses: &[Piece], types: &Types) -> Vec<Piece> {
    let mut members = Vec::new();
    for access in accesses {
        for offset in (access.offset..access.end()).step_by(4) {
            if let Ok(from_start) = u64::try_from(offset)
                && let Some(width @ (F32 | F64)) = scalar_at(ty, from_start, types)
                && access.covers(Piece { offset, width })
            {
                members.push(Piece { offset, width });
            }
        }
    }
    members
}

/// The width of the scalar that starts at `offset` in an object of type `ty`, unions aside.
fn scalar_at(mut ty: Type, mut offset: u64, types: &Types) -> Option<Width> {
    while !types.is_scalar(ty) {
        if let Some(element) = types.element(ty) {
            offset = offset.checked_rem(types.size(element)?)?;
            ty = element;
        } else {
            let members = &types.record(ty).filter(|record| !record.is_union)?.members;
            let before = members.partition_point(|member| member.offset <= offset);
            let member = members[..before].last()?;
            offset -= member.offset;
            ty = member.ty;
        }
    }
    (offset == 0).then(|| ty.width())
}
