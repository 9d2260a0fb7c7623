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

use super::truth::{direct_test, range_test, skip_extensions};
use super::walk::Walk;
use crate::abi::{Place, XMM0};
use crate::arith::Width::{self, I8, I16, I32, I64};
use crate::arith::{BinOp, Cond};
use crate::ir::{Address, Base, Inst, Odds, Op, Operand, Reg};
use crate::types::Type;

pub fn select(walk: &mut Walk, inst: &mut Inst) {
    if let Some(addr) = inst.op.address_mut() {
        while let Some(wider) = wider_base(walk, *addr).or_else(|| wider_index(walk, *addr)) {
            *addr = wider;
        }
    }
    if inst.width.is_float() {
        return;
    }
    immediates(walk, inst);
    skip_extensions(walk, inst);
    let better = direct_test(walk, *inst)
        .or_else(|| range_test(walk, *inst))
        .or_else(|| parity_test(walk, *inst))
        .or_else(|| joined_sum(walk, *inst));
    if let Some(better) = better {
        *inst = better;
    }
}

/// A constant on the right, if it fits in 32 bits, becomes part of the instruction.
fn immediates(walk: &Walk, inst: &mut Inst) {
    // x86 cannot put a constant in an xmm register. It would go through rax, which may hold a result.
    if let Op::Arg { place: Place::Register(register), .. } = inst.op
        && register.0 >= XMM0.0
    {
        return;
    }
    // Whoever receives a narrow value may look at it as an `int`, as `printf` does.
    let is_sent = matches!(inst.op, Op::Arg { .. } | Op::Return(_));
    let width = if is_sent { inst.width.max(I32) } else { inst.width };
    let immediate = |operand: Operand| {
        let value = width.extend(walk.literal(operand)?, true);
        i32::try_from(value).ok()
    };
    // A constant on the left first changes sides, where it may.
    match &mut inst.op {
        Op::Binary { op: BinOp::Compare(cond), lhs, rhs: Operand::Reg(rhs), .. }
        | Op::Branch { cond, lhs, rhs: Operand::Reg(rhs), .. }
            if immediate(Operand::Reg(*lhs)).is_some() =>
        {
            *cond = cond.mirrored();
            std::mem::swap(lhs, rhs);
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

/// The arithmetic that made a temporary. Looking through a variable would keep both it and its
/// operands alive.
fn arithmetic(walk: &Walk, reg: Reg, width: Width) -> Option<(BinOp, Reg, Operand)> {
    let origin = walk.writer_of(reg)?;
    let Op::Binary { op, lhs, rhs, .. } = origin.op else { return None };
    if origin.width != width || !walk.is_temporary(reg) || !walk.is_fresh(reg) {
        return None;
    }
    Some((op, lhs, rhs))
}

/// `reg` as another register plus a constant.
fn displaced(walk: &Walk, reg: Reg, width: Width) -> Option<(Reg, i64)> {
    match arithmetic(walk, reg, width)? {
        (BinOp::Add, lhs, Operand::Imm(value)) => Some((lhs, value.into())),
        (BinOp::Sub, lhs, Operand::Imm(value)) => Some((lhs, -i64::from(value))),
        _ => None,
    }
}

/// `addr`, taking over the work that computed its base.
fn wider_base(walk: &Walk, addr: Address) -> Option<Address> {
    let Base::Reg(reg) = addr.base else { return None };
    if let Some((base, bytes)) = displaced(walk, reg, I64) {
        return Address { base: Base::Reg(base), ..addr }.plus(bytes);
    }
    let inner = as_address(walk, reg)?;
    // There is room for one index, and for none in an address that counts from the instruction.
    let can_take_index = inner.index.is_none() && !matches!(inner.base, Base::Global(_));
    if addr.index.is_some() && !can_take_index {
        return None;
    }
    let index = inner.index.or(addr.index);
    Address { index, ..inner }.plus(addr.offset.into())
}

/// An address with the value of `reg`, if using it keeps few other registers alive.
fn as_address(walk: &Walk, reg: Reg) -> Option<Address> {
    if let Op::Lea { addr, .. } = walk.writer_of(reg)?.op {
        let needs_no_register = !matches!(addr.base, Base::Reg(_)) && addr.index.is_none();
        let is_cheap = walk.is_temporary(reg) || needs_no_register;
        return (is_cheap && walk.is_fresh(reg)).then_some(addr);
    }
    match arithmetic(walk, reg, I64)? {
        (BinOp::Add, base, Operand::Reg(index)) if walk.is_recent(reg) => {
            Some(Address { base: Base::Reg(base), index: Some((index, I8)), offset: 0 })
        }
        _ => None,
    }
}

/// `addr`, taking over the work that computed its index.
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
    let step = bytes(factor.into())?;
    let scale = [I8, I16, I32, I64].into_iter().find(|scale| scale.bytes() as i64 == step)?;
    Some(Address { index: Some((index, scale)), ..addr })
}

/// The register that a branch compares with zero, and whether it jumps if that is zero.
fn zero_test(op: Op) -> Option<(Reg, bool)> {
    let Op::Branch { cond, when, lhs, rhs: Operand::Imm(0), .. } = op else { return None };
    match cond {
        Cond::Eq => Some((lhs, when)),
        Cond::Ne => Some((lhs, !when)),
        _ => None,
    }
}

/// Whether a remainder by a power of two is zero depends on the low bits alone, whatever the sign.
fn parity_test(walk: &mut Walk, inst: Inst) -> Option<Inst> {
    let Op::Branch { cond, when, rhs, target, .. } = inst.op else { return None };
    let (tested, _) = zero_test(inst.op)?;
    let (BinOp::Rem, value, Operand::Imm(divisor)) = arithmetic(walk, tested, inst.width)? else {
        return None;
    };
    if divisor < 2 || !(divisor as u32).is_power_of_two() {
        return None;
    }
    let mask = Operand::Imm(divisor - 1);
    let low_bits =
        walk.insert(Type::LONG, |dst| Op::Binary { op: BinOp::And, dst, lhs: value, rhs: mask });
    Some(Inst {
        op: Op::Branch { cond, when, lhs: low_bits, rhs, target, odds: Odds::Even },
        ..inst
    })
}

/// `(a + 1) + 2` is `a + 3`.
fn joined_sum(walk: &Walk, inst: Inst) -> Option<Inst> {
    let Op::Binary { op, dst, lhs, rhs: Operand::Imm(outer) } = inst.op else { return None };
    if !matches!(op, BinOp::Add | BinOp::Sub) {
        return None;
    }
    let (lhs, inner) = displaced(walk, lhs, inst.width)?;
    let sum = op.eval(inst.width, inner, outer.into())?;
    let rhs = Operand::Imm(i32::try_from(sum).ok()?);
    Some(Inst { op: Op::Binary { op: BinOp::Add, dst, lhs, rhs }, ..inst })
}
