//! Finds rotations, which C can only spell with two shifts, and x86 does in one instruction.
//!
//!     t.0 = x << 7
//!     t.1 = u32 x >> 25
//!     t.2 = t.0 | t.1         t.2 = rotate(x, 7)
//!
//! The counts have to add up to the width, or to 0, which is the same to a shift.

use super::walk::Walk;
use crate::arith::{BinOp, UnOp, Width};
use crate::ir::{Inst, Op, Operand, Reg};

/// How many masks and conversions of a count are looked through.
const MOST_WRAPPINGS: usize = 3;

pub fn rotate(walk: &mut Walk, inst: &mut Inst) {
    let Op::Binary { op, dst, lhs, rhs: Operand::Reg(rhs) } = inst.op else { return };
    if !matches!(op, BinOp::Or | BinOp::Xor | BinOp::Add) {
        return;
    }
    let width = inst.width;
    let Some((value, count)) =
        rotation(walk, lhs, rhs, width).or_else(|| rotation(walk, rhs, lhs, width))
    else {
        return;
    };
    // With a count of 0 both shifts give the whole value, and only `|` makes one of the two.
    let may_be_zero = walk.literal(count).is_none_or(|count| is_whole_turn(count, width));
    if op == BinOp::Or || !may_be_zero {
        inst.op = Op::Binary { op: BinOp::Rotate, dst, lhs: value, rhs: count };
    }
}

/// The value and the count, if `high` and `low` are the two parts of a rotation to the left.
fn rotation(walk: &Walk, high: Reg, low: Reg, width: Width) -> Option<(Reg, Operand)> {
    let (value, left) = shift(walk, high, BinOp::Shl, width)?;
    let (same_value, right) = shift(walk, low, BinOp::UShr, width)?;
    let add_up = match (walk.literal(left), walk.literal(right), left, right) {
        (Some(left), Some(right), ..) => is_whole_turn(left.wrapping_add(right), width),
        (None, None, Operand::Reg(left), Operand::Reg(right)) => {
            let left = bare(walk, left, width);
            let right = bare(walk, right, width);
            negated(walk, left, width) == Some(right) || negated(walk, right, width) == Some(left)
        }
        _ => false,
    };
    (value == same_value && add_up).then_some((value, left))
}

/// What was shifted to make `reg`, and how far.
fn shift(walk: &Walk, reg: Reg, wanted: BinOp, width: Width) -> Option<(Reg, Operand)> {
    let writer = walk.writer_of(reg)?;
    let Op::Binary { op, lhs, rhs, .. } = writer.op else { return None };
    (op == wanted && writer.width == width && walk.is_fresh(reg)).then_some((lhs, rhs))
}

fn is_whole_turn(count: i64, width: Width) -> bool {
    count % i64::from(width.bits()) == 0
}

/// How `reg` was computed, if that could be done again here.
fn origin(walk: &Walk, reg: Reg) -> Option<Op> {
    let op = walk.writer_of(reg)?.op;
    walk.is_fresh(reg).then_some(op)
}

/// A count without the masks and conversions that leave alone the bits that a shift looks at.
fn bare(walk: &Walk, mut count: Reg, width: Width) -> Reg {
    let needed = width.bits() as i32 - 1;
    for _ in 0..MOST_WRAPPINGS {
        count = match origin(walk, count) {
            Some(Op::Binary { op: BinOp::And, lhs, rhs: Operand::Imm(mask), .. })
                if mask & needed == needed =>
            {
                lhs
            }
            Some(Op::Unary { op: UnOp::Convert { from, .. }, src, .. }) if !from.is_float() => src,
            _ => break,
        };
    }
    count
}

/// The `n` of a count that is `-n` or `32 - n`.
fn negated(walk: &Walk, count: Reg, width: Width) -> Option<Reg> {
    match origin(walk, count)? {
        Op::Unary { op: UnOp::Neg, src, .. } => Some(bare(walk, src, width)),
        Op::Binary { op: BinOp::Sub, lhs, rhs: Operand::Reg(rhs), .. } => {
            is_whole_turn(walk.constant(lhs)?, width).then(|| bare(walk, rhs, width))
        }
        _ => None,
    }
}
