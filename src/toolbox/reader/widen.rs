//! Turns 8- and 16-bit arithmetic into 32-bit arithmetic, as C does with `char` and `short`.
//!
//!     b = u8 a / 3            t.0 = convert(u8 a)
//!                             t.1 = u32 t.0 / 3
//!                             b = convert(i8 t.1)
//!
//! That is done while reading, so no pass and no machine has to know the narrow forms.

use super::body::Body;
use crate::arith::{BinOp, UnOp, Width};
use crate::ir::{Op, Operand, Reg};
use crate::toolbox::ir::tac::spelling::Mark;
use crate::types::Type;

impl Body<'_> {
    /// Emits `op`, or what stands for it if it is narrow arithmetic.
    pub fn emit_widened(&mut self, mark: Mark, op: Op) {
        let Op::Binary { op: operator, dst, lhs, rhs } = op else {
            return self.emit(mark.width, op);
        };
        if mark.width >= Width::I32 || matches!(operator, BinOp::Compare(_)) {
            return self.emit(mark.width, op);
        }
        let lhs = self.extended(lhs, mark);
        let rhs = match rhs {
            Operand::Reg(reg) => Operand::Reg(self.extended(reg, mark)),
            Operand::Imm(value) => {
                Operand::Imm(mark.width.extend(value.into(), mark.signed) as i32)
            }
        };
        let wide = self.f.new_reg(Type::INT);
        self.emit(Width::I32, Op::Binary { op: operator, dst: wide, lhs, rhs });

        // A lab prints its variables as `int`s, so the bits above the mark are seen too.
        let wrap = UnOp::Convert { from: mark.width, signed: true };
        self.emit(Width::I32, Op::Unary { op: wrap, dst, src: wide });
    }

    fn extended(&mut self, src: Reg, mark: Mark) -> Reg {
        let dst = self.f.new_reg(Type::INT);
        let op = UnOp::Convert { from: mark.width, signed: mark.signed };
        self.emit(Width::I32, Op::Unary { op, dst, src });
        dst
    }
}
