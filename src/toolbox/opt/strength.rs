//! Strength reduction: multiplies and divides by constants with cheaper instructions.
//!
//!     t.0 = a * 8             t.0 = a << 3
//!     t.1 = u % 8             t.1 = u & 7
//!     t.2 = u / 10            t.2 = the top half of u * (2^64 / 10 + 1)
//!
//! Dividing by `d` is multiplying by `2^n / d` and dropping `n` bits. Granlund and Montgomery
//! showed how large `n` must be for the rounded-up factor to be right for every dividend.

use super::walk::Walk;
use crate::{arith::BinOp::*, arith::Width::*, arith::*, ir::*, types::Type};

pub fn reduce(walk: &mut Walk, inst: &mut Inst) {
    let Op::Binary { op: op @ (Mul | Div | UDiv | Rem | URem), dst, lhs, rhs } = inst.op else {
        return;
    };
    if let (Div, F64, Some(bits)) = (op, inst.width, walk.literal(rhs))
        && let Some(reciprocal) = exact_reciprocal(f64::from_bits(bits as u64))
    {
        inst.op = Op::Binary {
            op: Mul,
            dst,
            lhs,
            rhs: Operand::Reg(walk.new_constant(reciprocal.to_bits() as i64, Type::DOUBLE)),
        };
    }
    let Some(constant) = walk.literal(rhs).filter(|_| matches!(inst.width, I32 | I64)) else {
        return;
    };
    let constant @ 2.. = inst.width.extend(constant, matches!(op, Mul | Div | Rem)) else { return };
    let mut code = Code { ty: if inst.width == I32 { Type::INT } else { Type::LONG }, walk };
    let is_power = constant.count_ones() == 1;
    let (op, lhs, rhs) = match op {
        Mul | UDiv if is_power => {
            (if op == Mul { Shl } else { UShr }, lhs, Operand::Imm(constant.ilog2() as i32))
        }
        URem if is_power => (And, lhs, code.constant(constant - 1)),
        Mul if matches!(constant, 3 | 5 | 9) => {
            let index = Some((lhs, [I16, I32, I64][constant.ilog2() as usize - 1]));
            (inst.op, inst.width) =
                (Op::Lea { dst, addr: Address { base: Base::Reg(lhs), index, offset: 0 } }, I64);
            return;
        }
        Mul => return,
        Div | UDiv => code.quotient(lhs, constant, op == Div),
        _ => {
            let (op, left, right) = code.quotient(lhs, constant, op == Rem);
            let quotient = code.op(op, left, right);
            let whole = if is_power {
                code.shift(Shl, quotient, constant.ilog2())
            } else {
                let factor = code.constant(constant);
                code.op(Mul, quotient, factor)
            };
            (Sub, lhs, Operand::Reg(whole))
        }
    };
    inst.op = Op::Binary { op, dst, lhs, rhs };
}

/// Only a power of two has one.
fn exact_reciprocal(value: f64) -> Option<f64> {
    Some(value.recip()).filter(|reciprocal| {
        value.to_bits() << 12 == 0 && value.is_normal() && reciprocal.is_normal()
    })
}

/// Writes instructions of one type before the one that is being replaced.
struct Code<'a, 'b> {
    walk: &'a mut Walk<'b>,
    ty: Type,
}

/// An operation that has not been written yet.
type Last = (BinOp, Reg, Operand);

impl Code<'_, '_> {
    fn op(&mut self, op: BinOp, lhs: Reg, rhs: Operand) -> Reg {
        self.walk.insert(self.ty, |dst| Op::Binary { op, dst, lhs, rhs })
    }

    fn shift(&mut self, op: BinOp, lhs: Reg, places: u32) -> Reg {
        self.op(op, lhs, Operand::Imm(places as i32))
    }

    fn constant(&mut self, value: i64) -> Operand {
        i32::try_from(value)
            .map_or_else(|_| Operand::Reg(self.walk.new_constant(value, Type::LONG)), Operand::Imm)
    }

    fn quotient(&mut self, x: Reg, divisor: i64, signed: bool) -> Last {
        let (bits, log) = (self.ty.width().bits(), (divisor - 1).ilog2() + 1);
        let factor = |power: u32| ((1u128 << power) / divisor as u128 + 1) as i64;
        if !signed && bits == 64 {
            // The factor needs 65 bits. Its top one is made up for by adding `x`, half at a time.
            let factor = self.constant(factor(64 + log));
            let high = self.op(MulHigh, x, factor);
            let rest = self.op(Sub, x, Operand::Reg(high));
            let half = self.shift(UShr, rest, 1);
            return (UShr, self.op(Add, half, Operand::Reg(high)), Operand::Imm(log as i32 - 1));
        }
        if !signed {
            return (UShr, self.widened(x, false, MulHigh, factor(64), 0), Operand::Imm(0));
        }
        // Shifting rounds down but C rounds towards zero, so a negative dividend needs a nudge.
        let sign = self.shift(Shr, x, bits - 1);
        let rounded_down = match bits {
            _ if divisor.count_ones() == 1 => {
                let nudge = self.shift(UShr, sign, bits - log);
                return (Shr, self.op(Add, nudge, Operand::Reg(x)), Operand::Imm(log as i32));
            }
            32 => self.widened(x, true, Mul, factor(31 + log), 31 + log),
            _ => {
                let factor = self.constant(factor(63 + log));
                let (high, excess) = (self.op(MulHigh, x, factor), self.op(And, sign, factor));
                let high = self.op(Sub, high, Operand::Reg(excess));
                self.shift(Shr, high, log - 1)
            }
        };
        (Sub, rounded_down, Operand::Reg(sign))
    }

    /// Multiplies a 32-bit `x` and shifts the product, in 64 bits.
    fn widened(&mut self, x: Reg, signed: bool, multiply: BinOp, factor: i64, places: u32) -> Reg {
        let mut wide = Code { walk: self.walk, ty: Type::LONG };
        let x = wide.walk.insert(Type::LONG, |dst| Op::Unary {
            op: UnOp::Convert { from: I32, signed },
            dst,
            src: x,
        });
        let factor = wide.constant(factor);
        let product = wide.op(multiply, x, factor);
        if places == 0 { product } else { wide.shift(Shr, product, places) }
    }
}
