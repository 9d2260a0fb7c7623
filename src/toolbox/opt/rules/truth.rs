//! The part of `isel` that tests a comparison itself, and not the 1 or 0 that it became.
//!
//!     t.0 = a < b
//!     t.1 = t.0 == 0              t.1 = a >= b
//!     t.2 = extend u8 t.1
//!     if i8 t.2 != 0 goto L       if a >= b goto L
//!
//! Helpers that return `bool` leave such chains when they are inlined.

use super::walk::Walk;
use crate::arith::{BinOp, Cond, UnOp, Width};
use crate::ir::{Inst, Odds, Op, Operand, Reg};
use crate::toolbox::ir::build::type_of;
use crate::toolbox::opt::control::ranges::between;

/// The operands of a branch or of a comparison, and how it compares them.
fn compared(op: Op) -> Option<(Cond, Reg, Operand)> {
    match op {
        Op::Branch { cond, lhs, rhs, .. }
        | Op::Binary { op: BinOp::Compare(cond), lhs, rhs, .. } => Some((cond, lhs, rhs)),
        _ => None,
    }
}

/// The instruction that has just written `reg`, if it could run again here.
fn recent_writer(walk: &Walk, reg: Reg) -> Option<Inst> {
    let writer = *walk.writer_of(reg)?;
    (walk.is_recent(reg) && walk.is_fresh(reg)).then_some(writer)
}

/// An instruction that reads only the low bits does not care how they were extended.
pub fn skip_extensions(walk: &Walk, inst: &mut Inst) {
    let needed = inst.width;
    let skip = |reg: &mut Reg| {
        if let Some(Inst { op, width, .. }) = recent_writer(walk, *reg)
            && let Op::Unary { op: UnOp::Convert { from, .. }, src, .. } = op
            && (needed..Width::I64).contains(&from)
            && !width.is_float()
        {
            *reg = src;
        }
    };
    match &mut inst.op {
        Op::Binary { .. } | Op::Branch { .. } => inst.op.uses_mut(skip),
        Op::Store { src: Operand::Reg(src), .. } => skip(src),
        _ => {}
    }
}

/// `inst` asking the earlier comparison's question, if it only tells that one's 1 from its 0.
pub fn direct_test(walk: &Walk, inst: Inst) -> Option<Inst> {
    let (outer, tested, Operand::Imm(constant)) = compared(inst.op)? else { return None };
    let origin = recent_writer(walk, tested)?;
    let (cond, lhs, rhs) = compared(origin.op)?;
    let answer = |truth: i64| BinOp::Compare(outer).eval(inst.width, truth, constant.into());
    if answer(0) == answer(1) {
        return None;
    }
    let agrees = answer(1)? == 1;
    let op = match inst.op {
        Op::Branch { when, target, .. } => {
            Op::Branch { cond, when: when == agrees, lhs, rhs, target, odds: Odds::Even }
        }
        // With a NaN, no condition is the opposite of `<`.
        _ if !agrees && origin.width.is_float() => return None,
        op => {
            let cond = if agrees { cond } else { cond.negated() };
            Op::Binary { op: BinOp::Compare(cond), dst: op.def()?, lhs, rhs }
        }
    };
    Some(Inst { op, width: origin.width, ..inst })
}

/// `(c >= 48) & (c <= 57)` is one test, as `ranges` makes it of `&&`. So is its opposite, with `|`.
pub fn range_test(walk: &mut Walk, inst: Inst) -> Option<Inst> {
    let Op::Binary { op: op @ (BinOp::And | BinOp::Or), dst, lhs, rhs: Operand::Reg(rhs) } =
        inst.op
    else {
        return None;
    };
    let bound = |reg: Reg| {
        let writer = recent_writer(walk, reg).filter(|it| it.width >= Width::I32)?;
        let (cond, tested, Operand::Imm(limit)) = compared(writer.op)? else { return None };
        let inside = if op == BinOp::And { cond } else { cond.negated() };
        Some(((tested, writer.width), (inside, limit)))
    };
    let ((tested, width), first) = bound(lhs)?;
    let (_, second) = bound(rhs).filter(|&(other, _)| other == (tested, width))?;
    let (low, span) = between([first, second])?;
    let subtract = |dst| Op::Binary { op: BinOp::Sub, dst, lhs: tested, rhs: Operand::Imm(low) };
    let distance = walk.insert(type_of(width), subtract);
    let cond = if op == BinOp::And { Cond::ULe } else { Cond::UGt };
    let op = Op::Binary { op: BinOp::Compare(cond), dst, lhs: distance, rhs: Operand::Imm(span) };
    Some(Inst { op, width, ..inst })
}
