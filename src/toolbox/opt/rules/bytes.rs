//! Takes a value from where its bytes lie side by side, instead of putting it together from them.
//!
//!     t.0 = u8 [p]
//!     t.1 = u8 [p + 1]
//!     t.2 = t.1 << 8
//!     t.3 = t.0 | t.2         t.3 = u16 [p]
//!
//! That is how portable C reads a file format. If the bytes lie the other way round, they are
//! swapped. The same undoes the packing of several members into one word.

use super::lanes::{Byte, Search, Value, either};
use super::scattered::widened_store;
use super::versions::UNSET;
use super::walk::Walk;
use crate::arith::Width::{self, I8, I16, I32, I64};
use crate::arith::{BinOp, UnOp};
use crate::ir::{Address, Base, Inst, Op, Operand, Reg};
use crate::types::{INTEGERS, Type};

/// Where some bytes lie side by side.
#[derive(Clone, Copy, PartialEq)]
enum Source {
    /// From this byte of a register on.
    Reg(Reg, u8),
    Memory(Address),
}

pub fn gather(walk: &mut Walk, inst: &mut Inst) {
    let better = match inst.op {
        Op::Binary { op: BinOp::Or, dst, lhs, rhs: Operand::Reg(rhs) } => {
            let bytes = |mut search: Search| either(search.present(lhs), search.present(rhs));
            let size = inst.width.bytes() as usize;
            let deep = bytes(Search::new(walk));
            joined(walk, dst, &deep[..size]).or_else(|| {
                let shallow = bytes(Search::shallow(walk));
                joined(walk, dst, &shallow[..size])
            })
        }
        Op::Unary { op: UnOp::Convert { from, signed }, dst, src }
            if from < I64 && !inst.width.is_float() && may_be_packed(walk, src, from) =>
        {
            let bytes = Search::new(walk).present(src);
            source(walk, &bytes[..from.bytes() as usize])
                .and_then(|found| extended(walk, dst, found, from, signed))
        }
        Op::Unary { op: UnOp::Bits, dst, src } => {
            reinterpreted(walk, dst, src, inst.width).map(|op| (op, inst.width))
        }
        Op::Store { addr, src: Operand::Reg(src), volatile: false } => {
            let store = |reg| Op::Store { addr, src: Operand::Reg(reg), volatile: false };
            match before_bits(walk, src, inst.width) {
                Some(reg) => Some((store(reg), inst.width.other_kind())),
                None if inst.width < I64 => widened_store(walk, *inst),
                None => None,
            }
        }
        _ => None,
    };
    if let Some((op, width)) = better {
        inst.op = op;
        inst.width = width;
    }
}

/// Gives `dst` the bits of `src` without a move between the two kinds of register.
fn reinterpreted(walk: &Walk, dst: Reg, src: Reg, width: Width) -> Option<Op> {
    if let Some(value) = walk.constant(src) {
        return Some(Op::Imm { dst, value: width.extend(value, !width.is_float()) });
    }
    if let Some(src) = before_bits(walk, src, width.other_kind()) {
        return Some(Op::Mov { dst, src });
    }
    let bytes = Search::new(walk).present(src);
    match source(walk, &bytes[..width.bytes() as usize])? {
        Source::Memory(addr) => Some(Op::Load { dst, addr, signed: false, volatile: false }),
        Source::Reg(src, 0) if width_of(walk, src) == width => Some(Op::Mov { dst, src }),
        Source::Reg(..) => None,
    }
}

/// The register of the other kind whose bits `reg` was given.
fn before_bits(walk: &Walk, reg: Reg, width: Width) -> Option<Reg> {
    let writer = walk.writer_of(reg)?;
    let Op::Unary { op: UnOp::Bits, src, .. } = writer.op else { return None };
    (writer.width == width && walk.is_fresh(reg)).then_some(src)
}

fn width_of(walk: &Walk, reg: Reg) -> Width {
    walk.f.regs[reg.index()].ty.width()
}

/// Whether `reg` may hold more than the `part` that is wanted. Most conversions need no search.
fn may_be_packed(walk: &Walk, reg: Reg, part: Width) -> bool {
    walk.writer_of(reg).is_some_and(|writer| match writer.op {
        Op::Binary { op: BinOp::Or | BinOp::UShr, .. } => true,
        Op::Load { .. } => writer.width > part && walk.is_temporary(reg),
        _ => false,
    })
}

/// A quicker way to give `dst` these bytes.
pub fn joined(walk: &mut Walk, dst: Reg, bytes: &[Byte]) -> Option<(Op, Width)> {
    let count = 1 + bytes.iter().rposition(|&byte| byte != Byte::Zero)?;
    let width = [I8, I16, I32, I64].into_iter().find(|width| width.bytes() == count as u64)?;
    if let Some(found) = source(walk, &bytes[..count]) {
        return extended(walk, dst, found, width, false);
    }
    let mut reversed = [Byte::Zero; 8];
    reversed[..count].copy_from_slice(&bytes[..count]);
    reversed[..count].reverse();
    let src = match source(walk, &reversed[..count])? {
        Source::Reg(reg, 0) if !width_of(walk, reg).is_float() => reg,
        Source::Reg(..) => return None,
        Source::Memory(addr) => {
            let load = |dst| Op::Load { dst, addr, signed: false, volatile: false };
            walk.insert(unsigned_of(width), load)
        }
    };
    if width == I64 {
        return Some((Op::Unary { op: UnOp::Swap, dst, src }, I64));
    }
    // All eight bytes are swapped, which leaves the wanted ones at the top.
    let swapped = walk.insert(Type::LONG, |dst| Op::Unary { op: UnOp::Swap, dst, src });
    let spare = Operand::Imm(64 - width.bits() as i32);
    Some((Op::Binary { op: BinOp::UShr, dst, lhs: swapped, rhs: spare }, I64))
}

fn unsigned_of(width: Width) -> Type {
    INTEGERS[width.bytes().ilog2() as usize].unsigned()
}

/// Gives `dst` an integer of this `width`, extended to 64 bits.
fn extended(
    walk: &Walk,
    dst: Reg,
    source: Source,
    width: Width,
    signed: bool,
) -> Option<(Op, Width)> {
    match source {
        Source::Reg(src, _) if width_of(walk, src).is_float() => None,
        Source::Memory(addr) => Some((Op::Load { dst, addr, signed, volatile: false }, width)),
        Source::Reg(src, 0) if width == I64 => Some((Op::Mov { dst, src }, I64)),
        Source::Reg(src, 0) => {
            Some((Op::Unary { op: UnOp::Convert { from: width, signed }, dst, src }, I64))
        }
        Source::Reg(..) => None,
    }
}

/// Where all of `bytes` can be had now, in this order.
fn source(walk: &Walk, bytes: &[Byte]) -> Option<Source> {
    let lies_in = |place: fn(&Walk, Value, u8) -> Option<Source>| {
        let place_of = |at: usize| match bytes[at] {
            Byte::Of(value, index) => place(walk, value, index),
            Byte::Zero | Byte::Unknown => None,
        };
        let first = place_of(0)?;
        let follows = |at: usize| place_of(at).is_some_and(|it| Some(it) == first.plus(at as u8));
        (1..bytes.len()).all(follows).then_some(first)
    };
    lies_in(in_memory).or_else(|| lies_in(in_register))
}

impl Source {
    fn plus(self, bytes: u8) -> Option<Source> {
        match self {
            Source::Reg(reg, first) => Some(Source::Reg(reg, first + bytes)),
            Source::Memory(addr) => addr.plus(bytes.into()).map(Source::Memory),
        }
    }
}

fn in_register(walk: &Walk, value: Value, index: u8) -> Option<Source> {
    let is_still_there = value.version != UNSET && walk.version(value.reg) == value.version;
    is_still_there.then_some(Source::Reg(value.reg, index))
}

/// Where a byte was loaded from, if loading it again would give the same.
fn in_memory(walk: &Walk, value: Value, index: u8) -> Option<Source> {
    let (load, memory_then) = walk.store(value.version)?;
    let Op::Load { addr, volatile: false, .. } = load.op else { return None };
    let is_loaded = u64::from(index) < load.width.bytes() && !matches!(addr.base, Base::Got(_));
    if !is_loaded || memory_then != walk.memory() || !walk.still_stands(value.version) {
        return None;
    }
    Source::Memory(addr).plus(index)
}
