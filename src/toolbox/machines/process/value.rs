//! A value, and which of its bits the program has never set.
//!
//! Computing with unset bits is no fault yet, or no struct with padding could be copied and no
//! bit-field assigned to. They only spread, to each bit of the result that they could change:
//!
//!     ????_0101 & 0011_0011  =  00??_0001
//!     0000_0?00 + 0000_0001  =  ????_??01

use super::numbers;
use super::origin::Origin;
use super::stop::{Result, Stop};
use crate::arith::{BinOp, Cond, UnOp, Width};

#[derive(Clone, Copy, Default)]
pub struct Value {
    pub bits: u128,
    /// A `long double` has more bits than this, and so is unset wholly or not at all.
    pub unset: u64,
    /// Where the unset bits came from.
    pub origin: Origin,
}

impl From<u128> for Value {
    fn from(bits: u128) -> Value {
        Value { bits, ..Value::default() }
    }
}

impl From<i64> for Value {
    fn from(word: i64) -> Value {
        Value::from(word as u128)
    }
}

impl Value {
    pub fn unset(origin: Origin) -> Value {
        Value { bits: 0, unset: u64::MAX, origin }
    }

    /// The bits above a width mean nothing, so it is no matter if they are unset.
    pub fn within(self, width: Width) -> Value {
        Value { unset: self.unset & mask(width), ..self }
    }

    /// The bits, for a `user` whose effect would show them, such as "this condition".
    pub fn require(self, user: &str) -> Result<u128> {
        if self.unset == 0 { Ok(self.bits) } else { Err(Stop::unset(user, self.origin)) }
    }

    pub fn unary(self, op: UnOp, width: Width) -> Value {
        let unset = match op {
            UnOp::Convert { from, .. } if from.is_float() || width.is_float() => {
                everywhere(self.within(from).unset)
            }
            UnOp::Convert { from, signed } => from.extend(self.unset as i64, signed) as u64,
            _ if width.is_float() => everywhere(self.within(width).unset),
            UnOp::Not => self.unset,
            UnOp::Neg => upwards(self.unset),
            UnOp::Sqrt | UnOp::Swap | UnOp::Log | UnOp::Bits => everywhere(self.unset),
        };
        Value { bits: numbers::unary(op, width, self.bits), unset, ..self }
    }

    pub fn binary(self, op: BinOp, width: Width, other: Value) -> Result<Value> {
        let lhs = self.within(width);
        let rhs = other.within(width);
        if matches!(op, BinOp::Div | BinOp::UDiv | BinOp::Rem | BinOp::URem) && !width.is_float() {
            rhs.require("this divisor")?;
        }
        let bits = numbers::binary(op, width, lhs.bits, rhs.bits)?;
        let origin = if lhs.unset != 0 { lhs.origin } else { rhs.origin };
        Ok(Value { bits, unset: spread(op, width, lhs, rhs), origin }.within(width))
    }

    /// The bits that are set, and are 1.
    fn ones(self) -> u64 {
        self.bits as u64 & !self.unset
    }

    fn zeros(self) -> u64 {
        !self.bits as u64 & !self.unset
    }
}

/// The unset bits of `lhs op rhs`.
fn spread(op: BinOp, width: Width, lhs: Value, rhs: Value) -> u64 {
    let either = lhs.unset | rhs.unset;
    if either == 0 {
        return 0;
    }
    if op == BinOp::Mul && lhs.unset == 0 {
        return spread(op, width, rhs, lhs);
    }
    if let Some(unset) = spread_by_power(op, width, lhs, rhs) {
        return unset;
    }
    let is_zero = |value: Value| value.zeros() & mask(width) == mask(width);
    let differing = (lhs.ones() & rhs.zeros()) | (lhs.zeros() & rhs.ones());
    match op {
        BinOp::Compare(Cond::Eq | Cond::Ne)
            if !width.is_float() && differing & mask(width) != 0 =>
        {
            0
        }
        BinOp::Compare(_) => (either != 0).into(),
        _ if width.is_float() => everywhere(either),
        BinOp::And => either & !lhs.zeros() & !rhs.zeros(),
        BinOp::Or => either & !lhs.ones() & !rhs.ones(),
        BinOp::Xor => either,
        BinOp::Mul if is_zero(lhs) || is_zero(rhs) => 0,
        BinOp::Add | BinOp::Sub | BinOp::Mul => upwards(either),
        BinOp::Shl | BinOp::Shr | BinOp::UShr if rhs.unset == 0 => {
            op.eval(width, lhs.unset as i64, rhs.bits as i64).unwrap_or_default() as u64
        }
        _ => everywhere(either),
    }
}

/// The unset bits of a product, a quotient or a remainder by a power of two, which only moves bits
/// or masks them.
fn spread_by_power(op: BinOp, width: Width, lhs: Value, rhs: Value) -> Option<u64> {
    let power = rhs.ones() & mask(width);
    let sign = mask(width) ^ (mask(width) >> 1);
    if width.is_float() || rhs.unset != 0 || !power.is_power_of_two() {
        return None;
    }
    let low = power - 1;
    let is_natural = lhs.zeros() & sign != 0 && power != sign;
    match op {
        BinOp::Mul => Some(lhs.unset << power.ilog2()),
        BinOp::UDiv => Some(lhs.unset >> power.ilog2()),
        BinOp::Div if is_natural => Some(lhs.unset >> power.ilog2()),
        BinOp::URem => Some(lhs.unset & low),
        BinOp::Rem if is_natural || lhs.zeros() & low == low => Some(lhs.unset & low),
        // Unless it is zero, the remainder has the sign of `lhs` in all its upper bits.
        BinOp::Rem => Some((lhs.unset & low) | (everywhere(lhs.unset & (low | sign)) & !low)),
        _ => None,
    }
}

fn mask(width: Width) -> u64 {
    u64::MAX >> 64u32.saturating_sub(width.bits())
}

/// A carry may reach any bit above the lowest unset one.
pub fn upwards(unset: u64) -> u64 {
    unset | unset.wrapping_neg()
}

pub fn everywhere(unset: u64) -> u64 {
    if unset == 0 { 0 } else { u64::MAX }
}
