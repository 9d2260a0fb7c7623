//! Instruction selection: lets one x86 instruction do the work of several IR ones.
//!
//!     t.0 = i * 4
//!     t.1 = p + t.0           t.2 = [p + i*4]
//!     t.2 = [t.1]
//!     t.3 = t.2 < 10          if t.2 < 10 goto L
//!     if t.3 != 0 goto L
//!
//! It only makes the later instruction reach further back. Those that it passes over are left for
//! dead code elimination.

use super::walk::Walk;
use crate::{arith::Width::*, arith::*, ir::*};

pub fn select(walk: &mut Walk, inst: &mut Inst) {
    if let Op::Lea { addr, .. } | Op::Load { addr, .. } | Op::Store { addr, .. } = &mut inst.op {
        while let Some(wider) = wider_base(walk, *addr).or_else(|| wider_index(walk, *addr)) {
            *addr = wider;
        }
    }
    if inst.width.is_float() {
        return;
    }
    immediates(walk, inst);
    if let Some((op, width)) = direct_branch(walk, inst)
        .or_else(|| parity_test(walk, inst))
        .or_else(|| joined_sum(walk, inst))
    {
        (inst.op, inst.width) = (op, width);
    }
}

/// A constant on the right, if it fits in 32 bits, becomes part of the instruction.
fn immediates(walk: &Walk, inst: &mut Inst) {
    // Whoever receives a narrow value may look at it as an `int`, as `printf` does.
    let is_sent = matches!(inst.op, Op::Arg { .. } | Op::Return(_));
    let width = if is_sent { inst.width.max(I32) } else { inst.width };
    let immediate =
        |operand: Operand| i32::try_from(width.extend(walk.literal(operand)?, true)).ok();
    match &mut inst.op {
        Op::Binary { op: BinOp::Compare(cond), lhs, rhs: Operand::Reg(rhs), .. }
        | Op::Branch { cond, lhs, rhs: Operand::Reg(rhs), .. }
            if immediate(Operand::Reg(*lhs)).is_some() =>
        {
            (*cond, *lhs, *rhs) = (mirrored(*cond), *rhs, *lhs);
        }
        Op::Binary { op, lhs, rhs: Operand::Reg(rhs), .. }
            if op.commutes() && immediate(Operand::Reg(*lhs)).is_some() =>
        {
            std::mem::swap(lhs, rhs)
        }
        _ => {}
    }
    if let Op::Binary { rhs: operand, .. }
    | Op::Branch { rhs: operand, .. }
    | Op::Store { src: operand, .. }
    | Op::Arg { src: operand, .. }
    | Op::Return(Some(operand)) = &mut inst.op
        && let Some(value) = immediate(*operand)
    {
        *operand = Operand::Imm(value);
    }
}

/// The condition that says the same when the operands change sides.
pub fn mirrored(cond: Cond) -> Cond {
    use Cond::*;
    [Eq, Ne, Gt, Ge, Lt, Le, UGt, UGe, ULt, ULe][cond as usize]
}

/// The arithmetic that made a temporary. Looking through a variable would keep both it and its
/// operands alive.
fn arithmetic(walk: &Walk, reg: Reg, width: Width) -> Option<(BinOp, Reg, Operand)> {
    match walk.origin(reg)? {
        Inst { op: Op::Binary { op, lhs, rhs, .. }, width: own, .. }
            if own == width && walk.is_temporary(reg) =>
        {
            Some((op, lhs, rhs))
        }
        _ => None,
    }
}

/// `reg` as another register plus a constant.
fn displaced(walk: &Walk, reg: Reg, width: Width) -> Option<(Reg, i64)> {
    match arithmetic(walk, reg, width)? {
        (BinOp::Add, lhs, Operand::Imm(value)) => Some((lhs, value.into())),
        (BinOp::Sub, lhs, Operand::Imm(value)) => Some((lhs, -i64::from(value))),
        _ => None,
    }
}

fn wider_base(walk: &Walk, addr: Address) -> Option<Address> {
    let Base::Reg(reg) = addr.base else { return None };
    if let Some((base, bytes)) = displaced(walk, reg, I64) {
        return Address { base: Base::Reg(base), ..addr }.plus(bytes);
    }
    let inner = match walk.origin(reg)?.op {
        // An address that counts from the instruction cannot have an index as well.
        Op::Lea { addr: Address { base: Base::Global(_), .. }, .. } if addr.index.is_some() => {
            return None;
        }
        Op::Lea { addr: inner, .. }
            if walk.is_temporary(reg)
                || !matches!(inner.base, Base::Reg(_)) && inner.index.is_none() =>
        {
            inner
        }
        _ => match arithmetic(walk, reg, I64)? {
            (BinOp::Add, base, Operand::Reg(index)) if walk.is_recent(reg) => {
                Address { base: Base::Reg(base), index: Some((index, I8)), offset: 0 }
            }
            _ => return None,
        },
    };
    if inner.index.is_some() && addr.index.is_some() {
        return None;
    }
    Address { index: inner.index.or(addr.index), ..inner }.plus(addr.offset.into())
}

fn wider_index(walk: &Walk, addr: Address) -> Option<Address> {
    let (reg, scale) = addr.index?;
    let bytes = |count: i64| count.checked_mul(scale.bytes() as i64);
    if let Some(count) = walk.literal(Operand::Reg(reg)) {
        return Address { index: None, ..addr }.plus(bytes(count)?);
    }
    if let Some((index, count)) = displaced(walk, reg, I64) {
        return Address { index: Some((index, scale)), ..addr }.plus(bytes(count)?);
    }
    let (index, factor) = match arithmetic(walk, reg, I64)? {
        (BinOp::Mul, index, Operand::Imm(factor)) => (index, factor),
        (BinOp::Shl, index, Operand::Imm(places @ 0..4)) => (index, 1 << places),
        _ => return None,
    };
    let scale = [I8, I16, I32, I64]
        .into_iter()
        .find(|wider| Some(wider.bytes() as i64) == bytes(factor.into()))?;
    Some(Address { index: Some((index, scale)), ..addr })
}

/// A branch on the 1 or 0 of a comparison branches on the comparison.
fn direct_branch(walk: &Walk, inst: &Inst) -> Option<(Op, Width)> {
    let Op::Branch { cond: test @ (Cond::Eq | Cond::Ne), when, lhs, rhs: Operand::Imm(0), target } =
        inst.op
    else {
        return None;
    };
    let Inst { op: Op::Binary { op: BinOp::Compare(cond), lhs, rhs, .. }, width, .. } =
        walk.origin(lhs).filter(|_| walk.is_recent(lhs))?
    else {
        return None;
    };
    Some((Op::Branch { cond, when: when == (test == Cond::Ne), lhs, rhs, target }, width))
}

/// Whether a remainder by a power of two is zero depends on the low bits alone, whatever the sign.
fn parity_test(walk: &mut Walk, inst: &Inst) -> Option<(Op, Width)> {
    let Op::Branch {
        cond: cond @ (Cond::Eq | Cond::Ne),
        when,
        lhs,
        rhs: rhs @ Operand::Imm(0),
        target,
    } = inst.op
    else {
        return None;
    };
    let (BinOp::Rem, value, Operand::Imm(divisor @ 2..)) = arithmetic(walk, lhs, inst.width)?
    else {
        return None;
    };
    let ty = (divisor.count_ones() == 1).then_some(crate::types::Type::LONG)?;
    let lhs = walk.insert(ty, |dst| Op::Binary {
        op: BinOp::And,
        dst,
        lhs: value,
        rhs: Operand::Imm(divisor - 1),
    });
    Some((Op::Branch { cond, when, lhs, rhs, target }, inst.width))
}

/// `(a + 1) + 2` is `a + 3`.
fn joined_sum(walk: &Walk, inst: &Inst) -> Option<(Op, Width)> {
    let Op::Binary { op: op @ (BinOp::Add | BinOp::Sub), dst, lhs, rhs: Operand::Imm(outer) } =
        inst.op
    else {
        return None;
    };
    let (lhs, inner) = displaced(walk, lhs, inst.width)?;
    let sum = i32::try_from(op.eval(inst.width, inner, outer.into())?).ok()?;
    Some((Op::Binary { op: BinOp::Add, dst, lhs, rhs: Operand::Imm(sum) }, inst.width))
}
