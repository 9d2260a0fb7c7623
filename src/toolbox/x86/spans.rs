//! Finds how narrow a lane may be, although C computes in `int`.
//!
//!     t.0 = u8 [p]            0 to 255
//!     t.1 = t.0 * 200         0 to 51,000
//!     t.2 = t.1 >> 8          fits 16 bits with no sign
//!     [q] = i8 t.2            and only 8 bits of it are needed
//!
//! Either reason lets the shift work in a lane of 16 bits.

use crate::arith::{BinOp, UnOp, Width};
use crate::ir::{Inst, Op, Operand, Reg};

/// The least and the greatest that a value may be, if its low 32 bits are read as an `int`.
#[derive(Clone, Copy)]
pub struct Span(i64, i64);

const ANY: Span = Span(i32::MIN as i64, i32::MAX as i64);

impl Span {
    /// All that this many bits can hold.
    fn of(width: Width, signed: bool) -> Span {
        match (width, signed) {
            (Width::I8 | Width::I16, true) => {
                Span(-1 << (width.bits() - 1), (1 << (width.bits() - 1)) - 1)
            }
            (Width::I8 | Width::I16, false) => Span(0, (1 << width.bits()) - 1),
            _ => ANY,
        }
    }

    pub fn fits(self, width: Width, signed: bool) -> bool {
        let room = Span::of(width, signed);
        room.0 <= self.0 && self.1 <= room.1
    }

    fn around(values: [i64; 4]) -> Span {
        let least = values.into_iter().fold(i64::MAX, i64::min);
        let greatest = values.into_iter().fold(i64::MIN, i64::max);
        Some(Span(least, greatest)).filter(|it| it.fits(Width::I32, true)).unwrap_or(ANY)
    }
}

/// What is known of the values in a round, by the index of the instruction that makes each.
pub struct Spans<'a> {
    body: &'a [Inst],
    results: Vec<Span>,
    /// How many of the low bits matter to anything.
    pub needed: Vec<u32>,
}

impl<'a> Spans<'a> {
    pub fn new(body: &'a [Inst]) -> Spans<'a> {
        let mut spans = Spans { body, results: Vec::new(), needed: vec![0; body.len()] };
        for at in 0..body.len() {
            spans.results.push(spans.result(at));
        }
        for at in (0..body.len()).rev() {
            let bits = spans.needs(at);
            body[at].op.uses(|reg| {
                if let Some(writer) = spans.writer(reg, at) {
                    spans.needed[writer] = bits.max(spans.needed[writer]);
                }
            });
        }
        spans
    }

    /// That of an operand of the instruction at `at`.
    pub fn of(&self, operand: Operand, at: usize) -> Span {
        match operand {
            Operand::Imm(value) => Span(value.into(), value.into()),
            Operand::Reg(reg) => self.writer(reg, at).map_or(ANY, |writer| self.results[writer]),
        }
    }

    fn writer(&self, reg: Reg, at: usize) -> Option<usize> {
        self.body[..at].iter().rposition(|inst| inst.op.def() == Some(reg))
    }

    fn result(&self, at: usize) -> Span {
        let Inst { op, width, .. } = self.body[at];
        let of = |reg: Reg| self.of(Operand::Reg(reg), at);
        match op {
            Op::Binary { op: BinOp::Compare(_), .. } => Span(0, 1),
            Op::Load { signed, .. } => Span::of(width, signed),
            Op::Unary { op: UnOp::Convert { from, signed }, .. } => Span::of(from, signed),
            _ if !matches!(width, Width::I32 | Width::I64) => ANY,
            Op::Imm { value, .. } => Span::around([value; 4]),
            Op::Mov { src, .. } => of(src),
            Op::Select { then, otherwise, .. } => {
                Span::around([of(then).0, of(then).1, of(otherwise).0, of(otherwise).1])
            }
            Op::Binary { op, lhs, rhs, .. } => {
                let (Span(a, b), Span(c, d)) = (of(lhs), self.of(rhs, at));
                match (op, rhs) {
                    (BinOp::Add, _) => Span::around([a + c, a + d, b + c, b + d]),
                    (BinOp::Sub, _) => Span::around([a - c, a - d, b - c, b - d]),
                    (BinOp::Mul, _) => Span::around([a * c, a * d, b * c, b * d]),
                    (BinOp::And, _) if c >= 0 => Span(0, d),
                    (BinOp::Shr, Operand::Imm(0..32)) if width == Width::I32 => {
                        Span(a >> c, b >> c)
                    }
                    _ => ANY,
                }
            }
            _ => ANY,
        }
    }

    /// How many low bits of its operands the instruction at `at` needs.
    fn needs(&self, at: usize) -> u32 {
        use BinOp::{Add, And, Mul, Or, Shl, Shr, Sub, UShr, Xor};
        let Inst { op, width, .. } = self.body[at];
        // What is read in the next round, as a sum is, is needed whole.
        let own = if self.needed[at] == 0 { 64 } else { self.needed[at] };
        match op {
            _ if width.is_float() => 64,
            Op::Store { .. } => width.bits(),
            Op::Mov { .. } | Op::Binary { op: Add | Sub | Mul | And | Or | Xor | Shl, .. } => own,
            Op::Binary { op: Shr | UShr, rhs: Operand::Imm(places @ 0..32), .. } => {
                own + places as u32
            }
            Op::Unary { op: UnOp::Convert { from, .. }, .. } if !from.is_float() => {
                own.min(from.bits())
            }
            _ => 64,
        }
    }
}
