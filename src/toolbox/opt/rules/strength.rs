//! Strength reduction: multiplies and divides by constants with cheaper instructions.
//!
//!     t.0 = a * 8             t.0 = a << 3
//!     t.1 = u % 8             t.1 = u & 7
//!     t.2 = u / 10            t.2 = the top half of u * (2^64 / 10 + 1)
//!
//! Dividing by `d` is multiplying by `2^n / d` and dropping `n` bits. Granlund and Montgomery
//! showed how large `n` must be for the rounded-up factor to be right for every dividend.

use super::walk::Walk;
use crate::arith::BinOp::{
    self, Add, And, Div, Mul, MulHigh, Rem, Shl, Shr, Sub, UDiv, URem, UShr,
};
use crate::arith::{UnOp, Width};
use crate::ir::{Address, Base, Inst, Op, Operand, Reg};
use crate::types::Type;

/// The bits of a `double` below its exponent.
const FRACTION: u64 = (1 << 52) - 1;

pub fn reduce(walk: &mut Walk, inst: &mut Inst) {
    let Op::Binary { op, dst, lhs, rhs } = inst.op else { return };
    if !matches!(op, Mul | Div | UDiv | Rem | URem) {
        return;
    }
    let Some(bits) = walk.literal(rhs) else { return };
    if op == Div && inst.width == Width::F64 {
        if let Some(reciprocal) = exact_reciprocal(f64::from_bits(bits as u64)) {
            let factor = walk.new_constant(reciprocal.to_bits() as i64, Type::DOUBLE);
            inst.op = Op::Binary { op: Mul, dst, lhs, rhs: Operand::Reg(factor) };
        }
        return;
    }
    let ty = match inst.width {
        Width::I32 => Type::INT,
        Width::I64 => Type::LONG,
        _ => return,
    };
    let signed = matches!(op, Mul | Div | Rem);
    let constant = inst.width.extend(bits, signed);
    if constant < 2 {
        return;
    }
    if op == Mul
        && let Some(addr) = product_as_address(lhs, constant)
    {
        inst.op = Op::Lea { dst, addr };
        inst.width = Width::I64;
        return;
    }

    let mut code = Code { walk, ty };
    let last = match op {
        Mul if is_power_of_two(constant) => Step::shift(Shl, lhs, constant.ilog2()),
        UDiv if is_power_of_two(constant) => Step::shift(UShr, lhs, constant.ilog2()),
        URem if is_power_of_two(constant) => {
            Step { op: And, lhs, rhs: code.constant(constant - 1) }
        }
        Div | UDiv => code.quotient(lhs, constant, signed),
        Rem | URem => code.remainder(lhs, constant, signed),
        _ => return,
    };
    inst.op = last.to(dst);
}

fn is_power_of_two(value: i64) -> bool {
    value.count_ones() == 1
}

/// Only a power of two has one.
fn exact_reciprocal(value: f64) -> Option<f64> {
    let reciprocal = 1.0 / value;
    let is_exact = value.to_bits() & FRACTION == 0 && value.is_normal() && reciprocal.is_normal();
    is_exact.then_some(reciprocal)
}

/// `x * 5` is the address `x + x*4`.
fn product_as_address(x: Reg, factor: i64) -> Option<Address> {
    let scale = match factor {
        3 => Width::I16,
        5 => Width::I32,
        9 => Width::I64,
        _ => return None,
    };
    Some(Address { base: Base::Reg(x), index: Some((x, scale)), offset: 0 })
}

/// `2^power / divisor`, rounded up. Only its low 64 bits are kept.
fn magic_factor(power: u32, divisor: i64) -> i64 {
    ((1u128 << power) / divisor as u128 + 1) as i64
}

/// The logarithm to base 2, rounded up.
fn ceiling_log(value: i64) -> u32 {
    (value - 1).ilog2() + 1
}

/// An operation that has no result register yet. The last one takes the old instruction's.
struct Step {
    op: BinOp,
    lhs: Reg,
    rhs: Operand,
}

impl Step {
    fn shift(op: BinOp, lhs: Reg, places: u32) -> Step {
        Step { op, lhs, rhs: Operand::Imm(places as i32) }
    }

    fn to(&self, dst: Reg) -> Op {
        Op::Binary { op: self.op, dst, lhs: self.lhs, rhs: self.rhs }
    }
}

/// Writes instructions of one type before the one that is being replaced.
struct Code<'a, 'b> {
    walk: &'a mut Walk<'b>,
    ty: Type,
}

impl Code<'_, '_> {
    fn write(&mut self, step: Step) -> Reg {
        self.walk.insert(self.ty, |dst| step.to(dst))
    }

    fn op(&mut self, op: BinOp, lhs: Reg, rhs: Operand) -> Reg {
        self.write(Step { op, lhs, rhs })
    }

    fn shift(&mut self, op: BinOp, lhs: Reg, places: u32) -> Reg {
        self.write(Step::shift(op, lhs, places))
    }

    fn constant(&mut self, value: i64) -> Operand {
        match i32::try_from(value) {
            Ok(small) => Operand::Imm(small),
            Err(_) => Operand::Reg(self.walk.new_constant(value, Type::LONG)),
        }
    }

    /// `x - x / divisor * divisor`
    fn remainder(&mut self, x: Reg, divisor: i64, signed: bool) -> Step {
        let last = self.quotient(x, divisor, signed);
        let quotient = self.write(last);
        let whole = if is_power_of_two(divisor) {
            self.shift(Shl, quotient, divisor.ilog2())
        } else {
            let factor = self.constant(divisor);
            self.op(Mul, quotient, factor)
        };
        Step { op: Sub, lhs: x, rhs: Operand::Reg(whole) }
    }

    fn quotient(&mut self, x: Reg, divisor: i64, signed: bool) -> Step {
        if signed { self.signed_quotient(x, divisor) } else { self.unsigned_quotient(x, divisor) }
    }

    fn unsigned_quotient(&mut self, x: Reg, divisor: i64) -> Step {
        if self.ty.width() == Width::I32 {
            let high = self.wide_product(x, false, MulHigh, magic_factor(64, divisor));
            return Step::shift(UShr, high, 0);
        }
        // The factor needs 65 bits. Its top one is made up for by adding `x`, half at a time.
        let log = ceiling_log(divisor);
        let factor = self.constant(magic_factor(64 + log, divisor));
        let high = self.op(MulHigh, x, factor);
        let rest = self.op(Sub, x, Operand::Reg(high));
        let half = self.shift(UShr, rest, 1);
        let sum = self.op(Add, half, Operand::Reg(high));
        Step::shift(UShr, sum, log - 1)
    }

    /// Shifting rounds down but C rounds towards zero, so a negative dividend needs a nudge.
    fn signed_quotient(&mut self, x: Reg, divisor: i64) -> Step {
        let bits = self.ty.width().bits();
        let log = ceiling_log(divisor);
        // -1 for a negative dividend, and else 0.
        let sign = self.shift(Shr, x, bits - 1);
        if is_power_of_two(divisor) {
            let nudge = self.shift(UShr, sign, bits - log);
            let nudged = self.op(Add, nudge, Operand::Reg(x));
            return Step::shift(Shr, nudged, log);
        }
        let power = bits - 1 + log;
        let factor = magic_factor(power, divisor);
        let rounded_down = if bits == 32 {
            let product = self.wide_product(x, true, Mul, factor);
            Code { walk: self.walk, ty: Type::LONG }.shift(Shr, product, power)
        } else {
            // MulHigh takes a negative `x` for `x + 2^64`, which adds the factor once too often.
            let factor = self.constant(factor);
            let unsigned_high = self.op(MulHigh, x, factor);
            let excess = self.op(And, sign, factor);
            let high = self.op(Sub, unsigned_high, Operand::Reg(excess));
            self.shift(Shr, high, log - 1)
        };
        Step { op: Sub, lhs: rounded_down, rhs: Operand::Reg(sign) }
    }

    /// Multiplies a 32-bit `x` in 64 bits.
    fn wide_product(&mut self, x: Reg, signed: bool, multiply: BinOp, factor: i64) -> Reg {
        let extend = UnOp::Convert { from: Width::I32, signed };
        let wide_x = self.walk.insert(Type::LONG, |dst| Op::Unary { op: extend, dst, src: x });
        let factor = self.constant(factor);
        Code { walk: self.walk, ty: Type::LONG }.op(multiply, wide_x, factor)
    }
}
