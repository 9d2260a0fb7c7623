//! Follows each byte of a value back through the shifts, masks and ors that only moved it.
//!
//!     t.0 = a & 255           0  0  0  a0
//!     t.1 = t.0 << 8          0  0  a0 0
//!     t.2 = u32 b >> 24       0  0  0  b3
//!     t.3 = t.1 | t.2         0  0  a0 b3

use super::versions::Version;
use super::walk::Walk;
use crate::arith::{BinOp, UnOp};
use crate::ir::{Op, Operand, Reg};
use std::array::from_fn;

/// How many instructions one search may look at: enough for eight bytes that came one by one.
const FUEL: u32 = 96;

/// What a register held after one write.
#[derive(Clone, Copy, PartialEq)]
pub struct Value {
    pub reg: Reg,
    pub version: Version,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Byte {
    Zero,
    /// Byte 0 is the lowest.
    Of(Value, u8),
    Unknown,
}

pub type Bytes = [Byte; 8];

pub struct Search<'a, 'f> {
    walk: &'a Walk<'f>,
    fuel: u32,
    /// Whether to stop at a word that is being taken apart, and not ask how it was made.
    stops_at_words: bool,
}

impl<'a, 'f> Search<'a, 'f> {
    pub fn new(walk: &'a Walk<'f>) -> Self {
        Search { walk, fuel: FUEL, stops_at_words: false }
    }

    pub fn shallow(walk: &'a Walk<'f>) -> Self {
        Search { stops_at_words: true, ..Search::new(walk) }
    }

    /// The bytes that `reg` has now.
    pub fn present(&mut self, reg: Reg) -> Bytes {
        self.bytes(Value { reg, version: self.walk.version(reg) })
    }

    /// A byte that cannot be followed further is the value's own.
    pub fn bytes(&mut self, value: Value) -> Bytes {
        let found = self.follow(value.version).unwrap_or([Byte::Unknown; 8]);
        from_fn(|at| if found[at] == Byte::Unknown { Byte::Of(value, at as u8) } else { found[at] })
    }

    /// The bytes of a value of which only some are kept.
    fn taken_apart(&mut self, value: Value) -> Bytes {
        let is_piece = matches!(
            self.walk.writer(value.version).map(|inst| inst.op),
            Some(Op::Unary { op: UnOp::Convert { .. }, .. })
                | Some(Op::Binary { op: BinOp::Shr | BinOp::UShr, .. })
        );
        if self.stops_at_words && !is_piece {
            return from_fn(|at| Byte::Of(value, at as u8));
        }
        self.bytes(value)
    }

    fn follow(&mut self, version: Version) -> Option<Bytes> {
        self.fuel = self.fuel.checked_sub(1)?;
        let inst = self.walk.writer(version)?;
        if inst.width.is_float() && !matches!(inst.op, Op::Unary { op: UnOp::Bits, .. }) {
            return None;
        }
        let size = inst.width.bytes() as usize;
        let read = |reg: Reg, as_read: Reg| Value { reg, version: as_read.0 };
        match (inst.op, self.walk.as_read(version)) {
            (Op::Imm { value, .. }, _) => Some(lowest(constant(value), size, Byte::Unknown)),
            (Op::Load { signed: false, .. }, _) => {
                Some(lowest([Byte::Unknown; 8], size, Byte::Zero))
            }
            (Op::Unary { op, src, .. }, Op::Unary { src: old, .. }) => {
                self.unary(op, read(src, old), size)
            }
            (Op::Binary { op, lhs, rhs, .. }, Op::Binary { lhs: old_lhs, rhs: old_rhs, .. }) => {
                let left = read(lhs, old_lhs);
                let bytes = match (op, rhs, old_rhs) {
                    (BinOp::Or, Operand::Reg(rhs), Operand::Reg(old)) => {
                        either(self.bytes(left), self.bytes(read(rhs, old)))
                    }
                    (_, Operand::Imm(number), _) => self.with_constant(op, left, number, size)?,
                    _ => return None,
                };
                Some(lowest(bytes, size, Byte::Unknown))
            }
            _ => None,
        }
    }

    fn unary(&mut self, op: UnOp, src: Value, size: usize) -> Option<Bytes> {
        match op {
            UnOp::Bits => Some(lowest(self.bytes(src), size, Byte::Unknown)),
            UnOp::Convert { from, signed } if !from.is_float() => {
                let above = if signed { Byte::Unknown } else { Byte::Zero };
                Some(lowest(self.taken_apart(src), from.bytes() as usize, above))
            }
            UnOp::Swap => {
                let mut bytes = self.bytes(src);
                bytes.reverse();
                Some(bytes)
            }
            _ => None,
        }
    }

    fn with_constant(&mut self, op: BinOp, src: Value, number: i32, size: usize) -> Option<Bytes> {
        let moved = number as usize / 8;
        let is_whole_bytes = number % 8 == 0 && moved < size;
        match op {
            BinOp::Or => Some(either(self.bytes(src), constant(number.into()))),
            BinOp::And => {
                let bytes = self.bytes(src);
                let mask = i64::from(number).to_le_bytes();
                Some(from_fn(|at| match (mask[at], bytes[at]) {
                    (0, _) | (_, Byte::Zero) => Byte::Zero,
                    (255, byte) => byte,
                    _ => Byte::Unknown,
                }))
            }
            BinOp::Shl if is_whole_bytes => {
                let bytes = self.bytes(src);
                Some(from_fn(|at| if at < moved { Byte::Zero } else { bytes[at - moved] }))
            }
            BinOp::Shr | BinOp::UShr if is_whole_bytes => {
                let bytes = self.taken_apart(src);
                let above = if op == BinOp::UShr { Byte::Zero } else { Byte::Unknown };
                Some(from_fn(|at| if at + moved < size { bytes[at + moved] } else { above }))
            }
            _ => None,
        }
    }
}

/// The bytes of `left | right`.
pub fn either(left: Bytes, right: Bytes) -> Bytes {
    from_fn(|at| match (left[at], right[at]) {
        (Byte::Zero, byte) | (byte, Byte::Zero) => byte,
        _ => Byte::Unknown,
    })
}

fn constant(value: i64) -> Bytes {
    value.to_le_bytes().map(|byte| if byte == 0 { Byte::Zero } else { Byte::Unknown })
}

/// The lowest `count` of `bytes`, with `above` in place of the rest.
fn lowest(mut bytes: Bytes, count: usize, above: Byte) -> Bytes {
    bytes[count..].fill(above);
    bytes
}
