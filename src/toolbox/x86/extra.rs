//! Prints the operations that only passes make, and that `gen_x86` can therefore do without.

use super::tables;
use crate::arith::{Cond, UnOp, Width};
use crate::floats::by_precision;
use crate::gen_x86::{AX, X0, X86};
use crate::ir::{Function, Inst, Op, Reg};
use crate::machine::{Flags, Loc, Mnemonic};

/// Any instruction of `f`.
pub fn print(x86: &mut X86, f: &Function, inst: &Inst) {
    match inst.op {
        Op::Switch { src, table } if !f.switches[table as usize].dense.is_empty() => {
            tables::print(x86, x86.home(src), &f.switches[table as usize])
        }
        Op::Select { dst, test, then, otherwise } => {
            let choice = Choice::of(x86, dst, then, otherwise);
            select(x86, Cond::Ne, Width::I32, [x86.home(test), Loc::Imm(0)], choice);
        }
        Op::Unary { op: UnOp::Bits, dst, src } => x86.mov(x86.home(dst), x86.home(src)),
        Op::Unary { op: UnOp::Swap, dst, src } => {
            let dst = x86.home(dst);
            let work = dst.reg_or(AX);
            x86.mov(work, x86.home(src));
            x86.ins(Mnemonic::Bswap, Width::I64, [work]);
            x86.mov(dst, work);
        }
        Op::Unary { op: UnOp::Sqrt, dst, src } => {
            let dst = x86.home(dst);
            let mnemonic = by_precision(inst.width, Mnemonic::Sqrtss, Mnemonic::Sqrtsd);
            let work = dst.reg_or(X0);
            x86.mov(work, x86.home(src));
            x86.ins(mnemonic, inst.width, [work, work]);
            x86.mov(dst, work);
        }
        _ => x86.inst(inst),
    }
}

/// `dst` is to get one of two values.
pub struct Choice {
    dst: Loc,
    then: Loc,
    otherwise: Loc,
}

impl Choice {
    pub fn of(x86: &X86, dst: Reg, then: Reg, otherwise: Reg) -> Choice {
        Choice { dst: x86.home(dst), then: x86.home(then), otherwise: x86.home(otherwise) }
    }
}

/// Takes `then` if the comparison holds. A `mov` leaves the flags alone.
pub fn select(x86: &mut X86, mut cond: Cond, width: Width, compared: [Loc; 2], choice: Choice) {
    let Choice { dst, mut then, mut otherwise } = choice;
    // `otherwise` is copied first, and must not overwrite `then`.
    if dst == then && dst != otherwise {
        std::mem::swap(&mut then, &mut otherwise);
        cond = cond.negated();
    }
    let work = dst.reg_or(AX);
    x86.compare(width, compared);
    x86.mov(work, otherwise);
    x86.ins(Mnemonic::MoveIf(Flags::of(cond)), Width::I64, [work, then]);
    x86.mov(dst, work);
}
