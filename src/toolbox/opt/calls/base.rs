//! The part of `inline` that tests a recursive function's base cases at the call.
//!
//!     if n < 2 return n                           if n < 2 return n
//!     return fib(n - 1) + fib(n - 2)              return fib(n)
//!
//! The right side does what the left does, and is short enough to inline. Most calls in a tree are
//! leaves, and those then need no frame.

use crate::flow::Cfg;
use crate::ir::{Function, Inst, Op, Operand};
use crate::toolbox::ir::build::type_of;
use crate::toolbox::ir::runs::leading_params;
use crate::toolbox::opt::control::jumps::simplify;

/// The most instructions that the tests and the call may have together.
const LONGEST: usize = 32;

/// `f`, but calling itself anew before it would have any effect. `call` is the call that this is
/// to replace, with its results. Returns `None` if `f` has no quick way out.
pub fn base_cases(f: &Function, call: &[Inst]) -> Option<Function> {
    let mut short = f.clone();
    let anew = short.new_label();
    let cfg = Cfg::new(f);
    for block in cfg.blocks() {
        let insts = &mut short.insts[cfg.insts(block)];
        let goes_round = cfg.succs[block].iter().any(|&next| next <= block);
        if goes_round || insts.iter().any(|inst| has_effect(inst.op)) {
            let is_work = |inst: &&mut Inst| !matches!(inst.op, Op::Label(_) | Op::Param { .. });
            insts.iter_mut().find(is_work)?.op = Op::Jump(anew);
        }
    }
    short.insts.push(Inst { op: Op::Label(anew), ..call[0] });
    call_anew(&mut short, f, call)?;
    simplify(&mut short);
    let returns = short.insts.iter().filter(|inst| matches!(inst.op, Op::Return(_))).count();
    (returns > 1 && short.insts.len() <= LONGEST).then_some(short)
}

/// Whether doing `op` twice could be told from doing it once.
fn has_effect(op: Op) -> bool {
    let is_write = matches!(op, Op::Store { .. } | Op::Copy { .. });
    is_write || matches!(op, Op::Call { .. } | Op::Load { volatile: true, .. })
}

/// Appends the call, with the parameters as they came, and a return of its results.
fn call_anew(short: &mut Function, f: &Function, call: &[Inst]) -> Option<()> {
    let params = leading_params(&f.insts);
    for param in params {
        let Op::Param { dst: src, place } = param.op else { return None };
        let dst = short.new_reg(f.regs[src.index()].ty);
        short.insts.insert(params.len(), Inst { op: Op::Mov { dst, src }, ..*param });
        short.insts.push(Inst { op: Op::Arg { src: Operand::Reg(dst), place }, ..*param });
    }
    short.insts.push(call[0]);
    let mut returned = Vec::new();
    for result in leading_params(&call[1..]) {
        let Op::Param { place, .. } = result.op else { return None };
        let dst = short.new_reg(type_of(result.width));
        short.insts.push(Inst { op: Op::Param { dst, place }, ..*result });
        returned.push(Inst { op: Op::Arg { src: Operand::Reg(dst), place }, ..*result });
    }
    short.insts.extend(returned);
    short.insts.push(Inst { op: Op::Return(None), ..call[0] });
    Some(())
}
