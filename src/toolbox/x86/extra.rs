//! Prints the operations that only passes make, and that `gen_x86` can therefore do without.

use super::tables;
use crate::arith::*;
use crate::floats::by_precision;
use crate::gen_x86::*;
use crate::ir::*;
use crate::machine::{Flags, Loc, Mnemonic};

/// Any instruction of `f`.
pub fn print(x86: &mut X86, f: &Function, inst: &Inst) {
    match inst.op {
        Op::Switch { src, table } if !f.switches[table as usize].dense.is_empty() => {
            tables::print(x86, x86.home(src), &f.switches[table as usize])
        }
        Op::Select { dst, test, then, otherwise } => {
            let values = [dst, then, otherwise].map(|reg| x86.home(reg));
            select(x86, Cond::Ne, Width::I32, [x86.home(test), Loc::Imm(0)], values);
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

/// Takes `then` if the comparison holds. A `mov` leaves the flags alone.
pub fn select(x86: &mut X86, cond: Cond, width: Width, of: [Loc; 2], values: [Loc; 3]) {
    let [dst, then, otherwise] = values;
    if dst == then && dst != otherwise {
        return select(x86, cond.negated(), width, of, [dst, otherwise, then]);
    }
    let work = dst.reg_or(AX);
    x86.compare(width, of);
    x86.mov(work, otherwise);
    x86.ins(Mnemonic::MoveIf(Flags::of(cond)), Width::I64, [work, then]);
    x86.mov(dst, work);
}
