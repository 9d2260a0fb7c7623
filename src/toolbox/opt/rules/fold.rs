//! Constant folding and algebraic identities: does now what need not wait until the program runs.
//!
//!     t.0 = 2 * 3         t.0 = 6
//!     t.1 = a + 0         t.1 = a
//!     if 1 < 2 goto L     goto L
//!
//! Division by zero is left to happen. Floats are left alone: `x * 0` is not 0 for a NaN, and
//! `x + 0` is not `x` for -0.0.

use super::walk::Walk;
use crate::arith::{BinOp, UnOp, Width};
use crate::ir::{Inst, Label, Op, Operand, Reg, Switch};

pub fn fold(walk: &mut Walk, inst: &mut Inst) {
    if !inst.width.is_float()
        && let Some(op) = folded(walk, inst.op, inst.width)
    {
        inst.op = op;
    }
}

fn folded(walk: &Walk, op: Op, width: Width) -> Option<Op> {
    let literal = |reg: Reg| walk.literal(Operand::Reg(reg));
    match op {
        Op::Mov { dst, src } => Some(Op::Imm { dst, value: literal(src)? }),
        Op::Unary { op: UnOp::Convert { from, .. }, .. } if from.is_float() => None,
        Op::Unary { op, dst, src } => Some(Op::Imm { dst, value: op.eval(literal(src)?) }),
        Op::Binary { op, dst, lhs, rhs } => folded_binary(walk, op, dst, lhs, rhs, width),
        Op::Branch { cond, when, lhs, rhs, target, .. } => {
            let left = literal(lhs)?;
            let right = walk.literal(rhs)?;
            let holds = BinOp::Compare(cond).eval(width, left, right)? == 1;
            Some(if holds == when { Op::Jump(target) } else { Op::Nop })
        }
        Op::Switch { src, table } => {
            Some(Op::Jump(case_for(&walk.f.switches[table as usize], literal(src)?)))
        }
        _ => None,
    }
}

/// Where a switch on `value` goes.
pub fn case_for(switch: &Switch, value: i64) -> Label {
    let case = switch.ranges.iter().position(|&(low, high)| (low..=high).contains(&value));
    let default = switch.ranges.len();
    switch.targets[case.unwrap_or(default)]
}

fn folded_binary(
    walk: &Walk,
    op: BinOp,
    dst: Reg,
    lhs: Reg,
    rhs: Operand,
    width: Width,
) -> Option<Op> {
    let left = walk.literal(Operand::Reg(lhs));
    let right = walk.literal(rhs);
    match (left, right) {
        (Some(left), Some(right)) => Some(Op::Imm { dst, value: op.eval(width, left, right)? }),
        (None, Some(right)) => identity(op, dst, lhs, width.extend(right, true)),
        (Some(left), None) if op.commutes() => {
            let Operand::Reg(rhs) = rhs else { return None };
            identity(op, dst, rhs, width.extend(left, true))
        }
        _ if rhs == Operand::Reg(lhs) => with_itself(op, dst, lhs),
        _ => None,
    }
}

/// `src op constant`. What computed `src` stays, with its effects, even if the value is not used.
fn identity(op: BinOp, dst: Reg, src: Reg, constant: i64) -> Option<Op> {
    use BinOp::{Add, And, Div, Mul, Or, Rem, Shl, Shr, Sub, UDiv, URem, UShr, Xor};
    match (op, constant) {
        (Add | Sub | Or | Xor | Shl | Shr | UShr, 0) | (Mul | Div | UDiv, 1) | (And, -1) => {
            Some(Op::Mov { dst, src })
        }
        (Mul | And, 0) | (Rem | URem, 1) => Some(Op::Imm { dst, value: 0 }),
        (Or, -1) => Some(Op::Imm { dst, value: -1 }),
        (Mul, -1) => Some(Op::Unary { op: UnOp::Neg, dst, src }),
        _ => None,
    }
}

fn with_itself(op: BinOp, dst: Reg, src: Reg) -> Option<Op> {
    match op {
        BinOp::Sub | BinOp::Xor => Some(Op::Imm { dst, value: 0 }),
        BinOp::And | BinOp::Or => Some(Op::Mov { dst, src }),
        _ => None,
    }
}
