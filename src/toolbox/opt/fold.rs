//! Constant folding and algebraic identities: does now what need not wait until the program runs.
//!
//!     t.0 = 2 * 3         t.0 = 6
//!     t.1 = a + 0         t.1 = a
//!     if 1 < 2 goto L     goto L
//!
//! Division by zero is left to happen. Floats are left alone: `x * 0` is not 0 for a NaN, and
//! `x + 0` is not `x` for -0.0.

use super::walk::Walk;
use crate::{arith::*, ir::*};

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
        Op::Binary { op, dst, lhs, rhs } => match (literal(lhs), walk.literal(rhs), rhs) {
            (Some(a), Some(b), _) => Some(Op::Imm { dst, value: op.eval(width, a, b)? }),
            (None, Some(constant), _) => identity(op, dst, lhs, width.extend(constant, true)),
            (Some(constant), None, Operand::Reg(rhs)) if op.commutes() => {
                identity(op, dst, rhs, width.extend(constant, true))
            }
            _ if rhs == Operand::Reg(lhs) => with_itself(op, dst, lhs),
            _ => None,
        },
        Op::Branch { cond, when, lhs, rhs, target } => {
            let holds = BinOp::Compare(cond).eval(width, literal(lhs)?, walk.literal(rhs)?)? == 1;
            Some(if holds == when { Op::Jump(target) } else { Op::Nop })
        }
        Op::Switch { src, table } => {
            let (value, switch) = (literal(src)?, &walk.f.switches[table as usize]);
            let case = switch.ranges.iter().position(|&(low, high)| (low..=high).contains(&value));
            Some(Op::Jump(switch.targets[case.unwrap_or(switch.ranges.len())]))
        }
        _ => None,
    }
}

/// `src op constant`. What computed `src` stays, with its effects, even if the value is not used.
fn identity(op: BinOp, dst: Reg, src: Reg, constant: i64) -> Option<Op> {
    use BinOp::*;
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
