//! Removes extensions of values whose upper bits are known to be zero already.
//!
//!     t.0 = [p]               (one byte)
//!     t.1 = t.0 << 8          (32 bits)       t.1 = t.0 << 8      (64 bits)
//!     t.2 = extend t.1                        t.2 = t.1
//!
//! C computes an index in `int` and the machine wants 64 bits, so such extensions are everywhere.

use super::versions::Version;
use super::walk::Walk;
use crate::arith::BinOp::{self, Add, And, Compare, Div, Mul, Or, Rem, Shl, Shr, UShr, Xor};
use crate::arith::{UnOp, Width};
use crate::ir::{Inst, Op, Operand, Reg};

/// How many instructions back the search goes.
const DEPTH: u32 = 4;
/// The answer for a value of which nothing is known.
const ALL_BITS: u32 = 64;
/// An `int` that uses no more bits than this is not negative, so every width and sign agree on it.
const BELOW_SIGN: u32 = 31;

pub fn narrow(walk: &mut Walk, inst: &mut Inst) {
    match inst.op {
        Op::Binary { op, dst, lhs, rhs } if inst.width == Width::I32 => {
            let left = reg_bits(walk, lhs);
            let right = match rhs {
                Operand::Imm(value) => constant_bits(value.into()),
                Operand::Reg(reg) => reg_bits(walk, reg),
            };
            if matches!(op, Div | Rem) && left.max(right) <= BELOW_SIGN {
                inst.op = Op::Binary { op: op.unsigned(), dst, lhs, rhs };
            } else if result_bits(op, left, right, rhs) <= BELOW_SIGN {
                inst.width = Width::I64;
            }
        }
        Op::Unary { op: UnOp::Convert { from, signed }, dst, src } => {
            if from.is_float() || inst.width.is_float() {
                return;
            }
            let room = if signed { from.bits() - 1 } else { from.bits() };
            if reg_bits(walk, src) <= room || (signed && is_sign_extended(walk, src, from)) {
                inst.op = Op::Mov { dst, src };
                inst.width = Width::I64;
            }
        }
        _ => {}
    }
}

/// Whether `reg` came out of a sign extension from this width, or from a narrower one.
fn is_sign_extended(walk: &Walk, reg: Reg, width: Width) -> bool {
    let Some(writer) = walk.writer_of(reg) else { return false };
    match writer.op {
        Op::Load { signed: true, .. } => writer.width <= width,
        Op::Unary { op: UnOp::Convert { from, signed: true }, .. } => from <= width,
        _ => false,
    }
}

fn reg_bits(walk: &Walk, reg: Reg) -> u32 {
    used_bits(walk, walk.version(reg), DEPTH)
}

fn constant_bits(value: i64) -> u32 {
    ALL_BITS - value.leading_zeros()
}

/// How many of the 64 bits of a value may be set, counted from the lowest.
fn used_bits(walk: &Walk, version: Version, depth: u32) -> u32 {
    let Some(&Inst { op, width, .. }) = walk.writer(version) else { return ALL_BITS };
    match op {
        Op::Binary { op: Compare(_), .. } => 1,
        _ if width.is_float() => ALL_BITS,
        Op::Imm { value, .. } => constant_bits(value),
        Op::Load { signed: false, .. } => width.bits(),
        Op::Unary { op: UnOp::Convert { from, signed: false }, .. } => from.bits(),
        Op::Binary { op: UShr, rhs: Operand::Imm(places @ 1..), .. }
            if (places as u32) < width.bits() =>
        {
            width.bits() - places as u32
        }
        Op::Binary { .. } if width == Width::I64 && depth > 0 => {
            let Op::Binary { op, lhs, rhs, .. } = walk.as_read(version) else { return ALL_BITS };
            let left = used_bits(walk, lhs.0, depth - 1);
            let right = match rhs {
                Operand::Imm(value) => constant_bits(value.into()),
                Operand::Reg(Reg(version)) => used_bits(walk, version, depth - 1),
            };
            result_bits(op, left, right, rhs)
        }
        _ => ALL_BITS,
    }
}

/// How many bits the result may use, if the operands use `left` and `right` of them.
fn result_bits(op: BinOp, left: u32, right: u32, rhs: Operand) -> u32 {
    let bits = match (op, rhs) {
        (And, _) => left.min(right),
        (Or | Xor, _) => left.max(right),
        (Add, _) => left.max(right) + 1,
        (Mul, _) => left + right,
        (Shl, Operand::Imm(places @ 0..32)) => left + places as u32,
        (Shr, Operand::Imm(0..32)) if left <= BELOW_SIGN => left,
        _ => ALL_BITS,
    };
    bits.min(ALL_BITS)
}
