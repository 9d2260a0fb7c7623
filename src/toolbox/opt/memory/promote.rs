//! Promotion: moves into registers the slots whose address turns out not to be needed.
//!
//!     [&x] = 5                x = 5
//!     t.0 = [&x]              t.0 = x
//!
//! That is common after inlining a function that takes a pointer or a struct. Each member of a
//! struct gets a register of its own. A word that holds several, as in the copy of a struct, is
//! packed and unpacked with shifts, and `bytes` removes those where they cancel.

use super::cuts::{Piece, cut_slots};
use super::split::split;
use crate::arith::BinOp::{Or, Shl, UShr};
use crate::arith::{UnOp, Width};
use crate::ast::Ast;
use crate::ir::{Address, Base, Function, Inst, Op, Operand, Reg};
use crate::toolbox::ir::build::{Append, Builder, type_of};
use crate::toolbox::ir::runs::leading_params;

/// A piece of a slot, and the register that takes its place.
type Home = (Piece, Reg);

pub fn promote(f: &mut Function, ast: &Ast) {
    if f.slots.is_empty() {
        return;
    }
    split(f);
    let homes = house(f, cut_slots(f, &ast.types));
    if homes.iter().all(Vec::is_empty) {
        return;
    }
    let old = std::mem::take(&mut f.insts);
    let (params, body) = old.split_at(leading_params(&old).len());
    f.insts.reserve(old.len());
    f.insts.extend(params);
    for &(piece, reg) in homes.iter().flatten() {
        f.insts.push(Inst { op: Op::Undef(reg), width: piece.width, ..body[0] });
    }
    for &inst in body {
        match inst.op.address() {
            Some(Address { base: Base::Slot(slot), offset, .. })
                if !homes[slot as usize].is_empty() =>
            {
                let access = Piece { offset, width: inst.width };
                Writer { out: Append { f, pos: inst.pos }, inst, access }
                    .replace(&homes[slot as usize]);
            }
            _ => f.insts.push(inst),
        }
    }
}

/// Gives each piece a register, and takes the room of its slot away.
fn house(f: &mut Function, cuts: Vec<Option<Vec<Piece>>>) -> Vec<Vec<Home>> {
    let mut homes = vec![Vec::new(); cuts.len()];
    for (slot, pieces) in cuts.into_iter().enumerate() {
        let Some(pieces) = pieces else { continue };
        f.slots[slot].size = 0;
        for piece in pieces {
            homes[slot].push((piece, f.new_variable(type_of(piece.width), f.slots[slot].name)));
        }
    }
    homes
}

/// Writes what one load or store becomes.
struct Writer<'a> {
    out: Append<'a>,
    inst: Inst,
    access: Piece,
}

impl Writer<'_> {
    fn replace(&mut self, homes: &[Home]) {
        if let Some(&(_, reg)) = homes.iter().find(|&&(piece, _)| piece == self.access) {
            return self.out.f.insts.push(in_register(self.inst, reg));
        }
        let access = self.access;
        let covered = homes.iter().copied().filter(|&(piece, _)| access.covers(piece));
        match self.inst.op {
            Op::Store { src, .. } => self.unpack(src, covered),
            _ => self.pack(covered),
        }
    }

    fn pack(&mut self, covered: impl Iterator<Item = Home>) {
        let mut word = None;
        for (piece, mut reg) in covered {
            let mut width = piece.width;
            if width.is_float() {
                reg = self.bits_of(reg, width);
                width = width.other_kind();
            }
            if width < Width::I64 {
                reg = self.out.extended(reg, width, false);
            }
            if let Some(lower) = word {
                let moved = self.out.compute(Shl, reg, self.distance(piece));
                reg = self.out.compute(Or, lower, Operand::Reg(moved));
            }
            word = Some(reg);
        }
        let mut src = word.expect("an access covers a piece");
        if self.access.width.is_float() {
            src = self.out.value(self.access.width, |dst| Op::Unary { op: UnOp::Bits, dst, src });
        }
        self.out.f.insts.push(in_register(self.inst, src));
    }

    fn unpack(&mut self, stored: Operand, covered: impl Iterator<Item = Home>) {
        let word = match stored {
            Operand::Reg(reg) if self.access.width.is_float() => {
                self.bits_of(reg, self.access.width)
            }
            _ => self.out.in_reg(stored),
        };
        for (piece, dst) in covered {
            let is_lowest = piece.offset == self.access.offset;
            let src =
                if is_lowest { word } else { self.out.compute(UShr, word, self.distance(piece)) };
            let (op, width) = match piece.width {
                Width::I64 => (Op::Mov { dst, src }, Width::I64),
                width if width.is_float() => (Op::Unary { op: UnOp::Bits, dst, src }, width),
                width => (low_part(dst, src, width), Width::I64),
            };
            self.out.push(width, op);
        }
    }

    /// How many bits of the word lie below `piece`.
    fn distance(&self, piece: Piece) -> Operand {
        Operand::Imm(8 * (piece.offset - self.access.offset))
    }

    fn bits_of(&mut self, src: Reg, float: Width) -> Reg {
        self.out.value(float.other_kind(), |dst| Op::Unary { op: UnOp::Bits, dst, src })
    }
}

fn low_part(dst: Reg, src: Reg, from: Width) -> Op {
    Op::Unary { op: UnOp::Convert { from, signed: false }, dst, src }
}

/// What a load or a store becomes when `reg` takes the place of the memory.
fn in_register(inst: Inst, reg: Reg) -> Inst {
    let op = match inst.op {
        Op::Load { dst, signed, .. } if inst.width < Width::I64 => {
            let extend = UnOp::Convert { from: inst.width, signed };
            return Inst { op: Op::Unary { op: extend, dst, src: reg }, width: Width::I64, ..inst };
        }
        Op::Load { dst, .. } => Op::Mov { dst, src: reg },
        Op::Store { src: Operand::Reg(src), .. } => Op::Mov { dst: reg, src },
        Op::Store { src: Operand::Imm(value), .. } => Op::Imm { dst: reg, value: value.into() },
        other => other,
    };
    Inst { op, ..inst }
}
