//! Prints the operations that only passes make, and that `gen_x86` can therefore do without.

use super::tables;
use crate::arith::{Cond, UnOp, Width};
use crate::floats::by_precision;
use crate::gen_x86::{AX, CX, X0, X86};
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

/// Takes `then` if the comparison holds.
pub fn select(x86: &mut X86, cond: Cond, width: Width, compared: [Loc; 2], choice: Choice) {
    x86.compare(width, compared);
    move_if(x86, [Flags::of(cond), Flags::of(cond.negated())], choice);
}

/// The same for floats, unless it would take more than one flag to tell.
pub fn select_by_floats(
    x86: &mut X86,
    cond: Cond,
    width: Width,
    compared: [Loc; 2],
    choice: Choice,
) -> Option<()> {
    let Choice { dst, then, otherwise } = choice;
    let [lhs, rhs] = compared;
    match cond {
        _ if width == Width::F80 => return None,
        // `minsd a, b` is `a < b ? a : b` to the letter, also for a NaN and for -0.0.
        Cond::Lt | Cond::Gt if [then, otherwise] == compared || [otherwise, then] == compared => {
            let is_least = (cond == Cond::Lt) == (then == lhs);
            let least = by_precision(width, Mnemonic::Minss, Mnemonic::Minsd);
            let greatest = by_precision(width, Mnemonic::Maxss, Mnemonic::Maxsd);
            x86.two_address(if is_least { least } else { greatest }, width, dst, then, otherwise);
        }
        Cond::Lt | Cond::Gt => {
            x86.float_compare(cond, width, [lhs, rhs]);
            move_if(x86, [Flags::Above, Flags::BelowOrEqual], choice);
        }
        Cond::Le | Cond::Ge => {
            x86.float_compare(cond, width, [lhs, rhs]);
            move_if(x86, [Flags::AboveOrEqual, Flags::Below], choice);
        }
        _ => return None,
    }
    Some(())
}

/// Chooses by the flags, which say either that a comparison `holds` or that it `fails`. A `mov`
/// leaves them alone.
fn move_if(x86: &mut X86, [mut holds, fails]: [Flags; 2], choice: Choice) {
    let Choice { dst, mut then, mut otherwise } = choice;
    // `otherwise` is copied first, and must not overwrite `then`.
    if dst == then && dst != otherwise {
        std::mem::swap(&mut then, &mut otherwise);
        holds = fails;
    }
    // `cmov` cannot reach an xmm register.
    let work = if dst.is_xmm() { AX } else { dst.reg_or(AX) };
    let then = if then.is_xmm() { x86.load(CX, then) } else { then };
    x86.mov(work, otherwise);
    x86.ins(Mnemonic::MoveIf(holds), Width::I64, [work, then]);
    x86.mov(dst, work);
}
