//! What the operators do to the bits in a register.
//!
//! Integers go to the compiler's own evaluator, and so does `long double`. For `float` and `double`
//! the processor gives the same answers sooner.

use super::stop::{Finding, Result, trap};
use crate::arith::{BinOp, Cond, UnOp, Width};
use crate::real::{Class, Real};

const OVERFLOW_HELP: &str = "use a wider type, or an unsigned one if the number is meant to wrap";

#[inline]
pub fn binary(op: BinOp, width: Width, lhs: u128, rhs: u128) -> Result<u128> {
    if width.is_float() {
        return Ok(float_binary(op, width, lhs, rhs));
    }
    match op.eval(width, lhs as i64, rhs as i64) {
        Some(value) => Ok(value as u128),
        None => Err(trap(width.extend(rhs as i64, true))),
    }
}

fn float_binary(op: BinOp, width: Width, lhs: u128, rhs: u128) -> u128 {
    if width == Width::F80 {
        let lhs = Real::unpack(lhs, width);
        let rhs = Real::unpack(rhs, width);
        return match op {
            BinOp::Compare(cond) => lhs.compare(cond, rhs).into(),
            _ => lhs.eval(op, rhs).pack(width),
        };
    }
    // A double has over twice the digits of a float, so rounding twice does no harm here.
    let a = to_double(lhs, width);
    let b = to_double(rhs, width);
    let result = match op {
        BinOp::Compare(cond) => {
            let holds = match a.partial_cmp(&b) {
                Some(order) => cond.holds(order),
                // A NaN is unequal to everything, and neither less nor greater.
                None => cond == Cond::Ne,
            };
            return holds.into();
        }
        BinOp::And => return lhs & rhs,
        BinOp::Add => a + b,
        BinOp::Sub => a - b,
        BinOp::Mul => a * b,
        _ => a / b,
    };
    from_double(result, width)
}

pub fn from_double(value: f64, width: Width) -> u128 {
    if width == Width::F32 { (value as f32).to_bits().into() } else { value.to_bits().into() }
}

pub fn to_double(bits: u128, width: Width) -> f64 {
    if width == Width::F32 {
        f32::from_bits(bits as u32).into()
    } else {
        f64::from_bits(bits as u64)
    }
}

#[inline]
pub fn unary(op: UnOp, width: Width, value: u128) -> u128 {
    match op {
        UnOp::Convert { from, signed } if from.is_float() || width.is_float() => {
            convert(value, from, signed, width)
        }
        UnOp::Neg if width.is_float() => value ^ sign_bit(width),
        UnOp::Bits => value & ((1 << width.bits()) - 1),
        UnOp::Sqrt => from_double(to_double(value, width).sqrt(), width),
        _ => op.eval(value as i64) as u128,
    }
}

/// A `long double` has 80 bits, though it takes the room of 128.
fn sign_bit(width: Width) -> u128 {
    1 << (width.bits().min(80) - 1)
}

fn convert(value: u128, from: Width, signed: bool, to: Width) -> u128 {
    if !from.is_float() {
        return Real::from_integer(from.extend(value as i64, signed).into()).pack(to);
    }
    let real = Real::unpack(value, from);
    if to.is_float() {
        return real.pack(to);
    }
    // For what does not fit, x86 gives the most negative number.
    let limit = 1 << (to.bits() - 1);
    let size = Real { negative: false, ..real };
    let fits = real.class == Class::Finite && size.compare(Cond::Lt, Real::from_integer(limit));
    if fits { real.to_integer() as u128 } else { -limit as u128 }
}

/// The warning for a signed sum, difference or product that does not fit.
pub fn overflow(op: BinOp, width: Width, lhs: i64, rhs: i64) -> Option<Finding> {
    let a = i128::from(lhs);
    let b = i128::from(rhs);
    let (sign, exact) = match op {
        BinOp::Add => ('+', a + b),
        BinOp::Sub => ('-', a - b),
        _ => ('*', a * b),
    };
    let wrapped = width.extend(exact as i64, true);
    if exact == wrapped.into() {
        return None;
    }
    let bits = width.bits();
    let message = format!(
        "signed overflow: {a} {sign} {b} does not fit in {bits} bits, and wraps to {wrapped}"
    );
    Some(Finding::from(message).help(OVERFLOW_HELP))
}
