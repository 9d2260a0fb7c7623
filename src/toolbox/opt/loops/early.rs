//! Which instructions of a loop may run before it.
//!
//! The loop might not reach an instruction at all, so one that may trap moves only if it is sure to
//! run. That includes floating arithmetic, which raises flags that a program can test or trap on.

use super::nest::Nest;
use crate::arith::{BinOp, UnOp, Width};
use crate::ir::{Address, Base, Inst, Op};
use crate::toolbox::ir::loops::LoopId;
use std::collections::BTreeSet;

/// For each of a loop's own blocks, up to which index the code is sure to run in the first round,
/// before any effect that a trap must not overtake. One past the block's end means that what
/// follows the block is sure to run too.
pub fn certain_ends(nest: &Nest, id: LoopId) -> Vec<usize> {
    let mut ends = Vec::new();
    let mut is_past_effect = false;
    // Where the blocks so far may go on to. Each of those that is not the next block may skip it.
    let mut awaited: BTreeSet<usize> = BTreeSet::new();
    for &block in &nest.tree.loops[id].blocks {
        awaited.remove(&block);
        let insts = nest.cfg.insts(block);
        let effect = insts.clone().find(|&at| must_not_be_overtaken(nest.f.insts[at].op));
        let succs = &nest.cfg.succs[block];
        ends.push(match effect {
            _ if is_past_effect || !awaited.is_empty() => insts.start,
            Some(at) => at,
            None if succs == [block + 1] => insts.end + 1,
            None => insts.end,
        });
        is_past_effect |= effect.is_some();
        awaited.extend(succs);
    }
    ends
}

fn must_not_be_overtaken(op: Op) -> bool {
    match op {
        Op::Call { .. } | Op::Copy { .. } => true,
        Op::Load { volatile, .. } | Op::Store { volatile, .. } => volatile,
        _ => false,
    }
}

/// An instruction that `is_certain` to run may trap, since it would have trapped anyway.
pub fn may_run_early(inst: &Inst, is_certain: bool, has_calls: bool) -> bool {
    match inst.op {
        _ if inst.width == Width::F80 => false,
        // A call may clear the flags, or change the rounding, for the next round.
        _ if may_raise_a_flag(inst) => is_certain && !has_calls,
        Op::Binary { op: BinOp::Div | BinOp::UDiv | BinOp::Rem | BinOp::URem, .. } => is_certain,
        Op::Load { volatile: false, addr, .. } => is_certain || is_always_there(addr),
        Op::Imm { .. } | Op::Mov { .. } | Op::Select { .. } => true,
        Op::Unary { .. } | Op::Binary { .. } | Op::Lea { .. } => true,
        _ => false,
    }
}

fn is_always_there(addr: Address) -> bool {
    matches!(addr, Address { base: Base::Global(_) | Base::Got(_), index: None, offset: 0 })
}

/// Whether `inst` can raise a floating-point exception, such as "inexact" or "invalid".
fn may_raise_a_flag(inst: &Inst) -> bool {
    match inst.op {
        // Every `int` is a `double` exactly.
        Op::Unary { op: UnOp::Convert { from: Width::I32, .. }, .. } => inst.width == Width::F32,
        Op::Unary { op: UnOp::Convert { from, .. }, .. } => {
            from.is_float() || inst.width.is_float()
        }
        Op::Binary { op: BinOp::And, .. } => false,
        Op::Unary { op: UnOp::Sqrt, .. } | Op::Binary { .. } => inst.width.is_float(),
        _ => false,
    }
}
