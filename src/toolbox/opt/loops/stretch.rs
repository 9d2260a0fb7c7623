//! A loop that is one piece of code from its header to its test, so that it can be copied.

use super::body::Body;
use super::edits::Edits;
use super::nest::Nest;
use crate::ir::{Inst, Label, Op, Reg};
use crate::names::FastMap;
use crate::toolbox::ir::loops::LoopId;
use std::ops::Range;

/// The indices of an innermost loop's instructions, if they lie together and are no more than
/// `longest`. One with a call or a switch is not worth copying.
pub fn stretch(nest: &Nest, id: LoopId, longest: usize) -> Option<Range<usize>> {
    let found = &nest.tree.loops[id];
    let [latch] = found.latches[..] else { return None };
    let insts = nest.entry(id)..nest.cfg.insts(latch).end;
    let is_whole = found.blocks.iter().copied().eq(found.header..=latch);
    if !found.children.is_empty() || !is_whole || insts.len() > longest {
        return None;
    }
    let is_heavy = |inst: &Inst| matches!(inst.op, Op::Call { .. } | Op::Switch { .. });
    (!nest.f.insts[insts.clone()].iter().any(is_heavy)).then_some(insts)
}

/// A copy of `insts` with its own labels, and its own registers for what is local to a round.
pub fn copy_of(insts: &[Inst], body: &Body, nest: &Nest, edits: &mut Edits) -> Vec<Inst> {
    let mut labels: FastMap<Label, Label> = FastMap::default();
    let mut regs: FastMap<Reg, Reg> = FastMap::default();
    for inst in insts {
        if let Op::Label(label) = inst.op {
            labels.insert(label, edits.new_label());
        }
        if let Some(reg) = inst.op.def()
            && body.is_local(reg, nest)
        {
            regs.insert(reg, edits.new_reg_like(nest.f.regs[reg.index()]));
        }
    }
    let mut copy = insts.to_vec();
    for inst in &mut copy {
        inst.op.visit(|reg, _| *reg = *regs.get(reg).unwrap_or(reg));
        if let Op::Label(label) | Op::Jump(label) | Op::Branch { target: label, .. } = &mut inst.op
        {
            *label = *labels.get(label).unwrap_or(label);
        }
    }
    copy
}
