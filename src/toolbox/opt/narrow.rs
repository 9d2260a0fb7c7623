//! Removes extensions of values whose upper bits are known to be zero already.
//!
//!     t.0 = [p]               (one byte)
//!     t.1 = t.0 << 8          (32 bits)       t.1 = t.0 << 8      (64 bits)
//!     t.2 = extend t.1                        t.2 = t.1
//!
//! C computes an index in `int` and the machine wants 64 bits, so such extensions are everywhere.

use super::versions::Version;
use super::walk::Walk;
use crate::{arith::BinOp::*, arith::Width::*, arith::*, ir::*};

/// How many instructions back the search goes.
const DEPTH: u32 = 4;

pub fn narrow(walk: &mut Walk, inst: &mut Inst) {
    let bits = |operand: Operand| operand_bits(walk, operand, |reg| walk.version(reg), DEPTH);
    match inst.op {
        // With nothing above bit 30, every width and sign gives the same answer.
        Op::Binary { op, dst, lhs, rhs } if inst.width == I32 => {
            let (left, right) = (bits(Operand::Reg(lhs)), bits(rhs));
            if matches!(op, Div | Rem) && left.max(right) < 32 {
                inst.op = Op::Binary { op: op.unsigned(), dst, lhs, rhs };
            } else if op != UShr && result_bits(op, left, right, rhs) < 32 {
                inst.width = I64;
            }
        }
        Op::Unary { op: UnOp::Convert { from, signed }, dst, src }
            if !from.is_float()
                && !inst.width.is_float()
                && (bits(Operand::Reg(src)) + u32::from(signed) <= from.bits()
                    || is_extended(walk, src, from, signed)) =>
        {
            (inst.op, inst.width) = (Op::Mov { dst, src }, I64);
        }
        _ => {}
    }
}

/// Whether `reg` came out of this very extension, or out of one that implies it.
fn is_extended(walk: &Walk, reg: Reg, from: Width, signed: bool) -> bool {
    match walk.f.insts.get(walk.version(reg) as usize) {
        Some(
            &(Inst { op: Op::Load { signed: true, .. }, width, .. }
            | Inst {
                op: Op::Unary { op: UnOp::Convert { from: width, signed: true }, .. }, ..
            }),
        ) => signed && width <= from,
        _ => false,
    }
}

fn operand_bits(
    walk: &Walk,
    operand: Operand,
    version: impl Fn(Reg) -> Version,
    depth: u32,
) -> u32 {
    match operand {
        Operand::Imm(value) => 64 - i64::from(value).leading_zeros(),
        Operand::Reg(reg) => used_bits(walk, version(reg), depth),
    }
}

/// How many of the 64 bits of a value may be set, counted from the lowest.
fn used_bits(walk: &Walk, version: Version, depth: u32) -> u32 {
    let Some(&Inst { op, width, .. }) = walk.f.insts.get(version as usize) else { return 64 };
    match op {
        Op::Binary { op: Compare(_), .. } => 1,
        _ if width.is_float() => 64,
        Op::Imm { value, .. } => 64 - value.leading_zeros(),
        Op::Load { signed: false, .. } => width.bits(),
        Op::Unary { op: UnOp::Convert { from, signed: false }, .. } => from.bits(),
        Op::Binary { op: UShr, rhs: Operand::Imm(places @ 1..32), .. } => {
            width.bits() - places as u32
        }
        Op::Binary { .. }
            if width == I64
                && depth > 0
                && let Op::Binary { op, lhs, rhs, .. } = walk.as_read(version) =>
        {
            let bits =
                |operand: Operand| operand_bits(walk, operand, |version| version.0, depth - 1);
            result_bits(op, bits(Operand::Reg(lhs)), bits(rhs), rhs)
        }
        _ => 64,
    }
}

fn result_bits(op: BinOp, left: u32, right: u32, rhs: Operand) -> u32 {
    let bits = match (op, rhs) {
        (And, _) => left.min(right),
        (Or | Xor, _) => left.max(right),
        (Add, _) => left.max(right) + 1,
        (Mul, _) => left + right,
        (Shl, Operand::Imm(places @ 0..32)) => left + places as u32,
        (Shr, Operand::Imm(0..32)) if left < 32 => left,
        _ => 64,
    };
    bits.min(64)
}
