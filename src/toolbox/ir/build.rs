//! The one way for a pass to write new instructions.
//!
//!     let sum = out.compute(Add, a, Imm(8));        t.0 = a + 8

use crate::aggregates::pieces;
use crate::arith::Width::{self, I64};
use crate::arith::{BinOp, Cond, UnOp};
use crate::ir::{Address, Function, Inst, Label, Odds, Op, Operand, Reg};
use crate::memory::past;
use crate::source::Pos;
use crate::types::{INTEGERS, Type};

pub trait Builder {
    fn new_reg(&mut self, ty: Type) -> Reg;

    fn push(&mut self, width: Width, op: Op);

    /// An instruction whose result goes to a new register.
    fn value(&mut self, width: Width, op: impl FnOnce(Reg) -> Op) -> Reg {
        let dst = self.new_reg(type_of(width));
        self.push(width, op(dst));
        dst
    }

    fn constant(&mut self, value: i64) -> Reg {
        self.value(I64, |dst| Op::Imm { dst, value })
    }

    /// In all 64 bits.
    fn compute(&mut self, op: BinOp, lhs: Reg, rhs: Operand) -> Reg {
        self.value(I64, |dst| Op::Binary { op, dst, lhs, rhs })
    }

    fn add_to(&mut self, reg: Reg, rhs: Operand) {
        self.push(I64, Op::Binary { op: BinOp::Add, dst: reg, lhs: reg, rhs });
    }

    fn in_reg(&mut self, operand: Operand) -> Reg {
        match operand {
            Operand::Reg(reg) => reg,
            Operand::Imm(value) => self.constant(value.into()),
        }
    }

    /// The low bits of `src`, extended to 64.
    fn extended(&mut self, src: Reg, from: Width, signed: bool) -> Reg {
        self.value(I64, |dst| Op::Unary { op: UnOp::Convert { from, signed }, dst, src })
    }

    fn load(&mut self, width: Width, addr: Address, signed: bool) -> Reg {
        self.value(width, |dst| Op::Load { dst, addr, signed, volatile: false })
    }

    fn jump_if(&mut self, width: Width, lhs: Reg, cond: Cond, rhs: Operand, target: Label) {
        self.push(width, Op::Branch { cond, when: true, lhs, rhs, target, odds: Odds::Even });
    }

    /// Copies `size` bytes through registers. With no `from`, stores zeros.
    fn copy_in_pieces(&mut self, to: Address, from: Option<Address>, size: u64) {
        for (offset, ty) in pieces(size) {
            let mut src = Operand::Imm(0);
            if let Some(from) = from {
                let dst = self.new_reg(ty);
                let addr = past(from, offset);
                self.push(ty.width(), Op::Load { dst, addr, signed: false, volatile: false });
                src = Operand::Reg(dst);
            }
            self.push(ty.width(), Op::Store { addr: past(to, offset), src, volatile: false });
        }
    }
}

/// Writes at the end of a function, as if from the place `pos` in the source.
pub struct Append<'a> {
    pub f: &'a mut Function,
    pub pos: Pos,
}

impl Builder for Append<'_> {
    fn new_reg(&mut self, ty: Type) -> Reg {
        self.f.new_reg(ty)
    }

    fn push(&mut self, width: Width, op: Op) {
        self.f.insts.push(Inst { op, width, pos: self.pos });
    }
}

pub fn type_of(width: Width) -> Type {
    match width {
        Width::F32 => Type::FLOAT,
        Width::F64 => Type::DOUBLE,
        Width::F80 => Type::LONG_DOUBLE,
        integer => INTEGERS[integer as usize],
    }
}
