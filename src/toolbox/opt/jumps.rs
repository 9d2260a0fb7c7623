//! Jump simplification: goes straight to where a chain of jumps ends, and drops needless ones.
//!
//!     if a < b goto L1
//!     goto L2                 if a >= b goto L3
//!     L1: ...                 ...
//!     L2: goto L3

use super::survey::count_jumps;
use crate::flow::Cfg;
use crate::ir::{Function, Inst, Label, Op};

pub fn simplify(f: &mut Function) {
    let ends = chain_ends(f);
    retarget(f, |label| ends[label.0 as usize]);
    drop_unreachable_blocks(f);
    drop_unused_labels(f);
    fall_through(f);
    drop_unused_labels(f);
}

/// Changes where every jump goes.
pub fn retarget(f: &mut Function, new: impl Fn(Label) -> Label) {
    for inst in &mut f.insts {
        if let Op::Jump(target) | Op::Branch { target, .. } = &mut inst.op {
            *target = new(*target);
        }
    }
    for switch in &mut f.switches {
        for target in &mut switch.targets {
            *target = new(*target);
        }
    }
}

/// For each label, the last label that control passes before it does any work.
fn chain_ends(f: &Function) -> Vec<Label> {
    let mut next: Vec<Label> = (0..f.labels).map(Label).collect();
    let mut following = Op::Nop;
    for inst in f.insts.iter().rev().filter(|inst| !matches!(inst.op, Op::Nop)) {
        if let Op::Label(label) = inst.op
            && let Op::Label(to) | Op::Jump(to) = following
        {
            next[label.0 as usize] = to;
        }
        following = inst.op;
    }
    // Each round doubles the length of chain that is skipped, and an endless loop does no harm.
    for _ in 0..=f.labels.max(1).ilog2() {
        let mut changed = false;
        for at in 0..next.len() {
            let further = next[next[at].0 as usize];
            changed |= next[at] != further;
            next[at] = further;
        }
        if !changed {
            break;
        }
    }
    next
}

fn drop_unreachable_blocks(f: &mut Function) {
    let cfg = Cfg::new(f);
    for block in cfg.blocks().filter(|&block| !cfg.is_reachable(block)) {
        for inst in &mut f.insts[cfg.insts(block)] {
            inst.op = Op::Nop;
        }
    }
}

/// The NOPs go with them.
fn drop_unused_labels(f: &mut Function) {
    let uses = count_jumps(f);
    f.insts.retain(|inst| match inst.op {
        Op::Label(label) => uses[label.0 as usize] > 0,
        Op::Nop => false,
        _ => true,
    });
}

fn fall_through(f: &mut Function) {
    let mut kept: Vec<Inst> = Vec::with_capacity(f.insts.len());
    for &inst in &f.insts {
        if let Op::Label(label) = inst.op {
            fall_into(label, &mut kept);
        }
        kept.push(inst);
    }
    f.insts = kept;
}

/// Drops the needless jumps at the end of `code`, given that `next` comes right after it.
fn fall_into(next: Label, code: &mut Vec<Inst>) {
    while let Some((last, earlier)) = code.split_last_mut() {
        match last.op {
            Op::Jump(target) | Op::Branch { target, .. } if target == next => {}
            // A branch over a jump becomes the opposite branch.
            Op::Jump(elsewhere) => {
                let Some(before) = earlier.last_mut() else { return };
                let Op::Branch { when, target, .. } = &mut before.op else { return };
                if *target != next {
                    return;
                }
                *when = !*when;
                *target = elsewhere;
            }
            _ => return,
        }
        code.pop();
    }
}
