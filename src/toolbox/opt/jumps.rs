//! Jump simplification: goes straight to where a chain of jumps ends, and drops needless ones.
//!
//!     if a < b goto L1
//!     goto L2                 if a >= b goto L3
//!     L1: ...                 ...
//!     L2: goto L3

use crate::{flow::Cfg, ir::*};

pub fn simplify(f: &mut Function) {
    let ends = chain_ends(f);
    retarget(f, |label| ends[label.0 as usize]);
    let cfg = Cfg::new(f);
    for block in cfg.blocks().filter(|&block| !cfg.is_reachable(block)) {
        f.insts[cfg.insts(block)].iter_mut().for_each(|inst| inst.op = Op::Nop);
    }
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
    for inst in f.insts.iter().rev().filter(|inst| inst.op != Op::Nop) {
        if let (Op::Label(label), Op::Label(to) | Op::Jump(to)) = (inst.op, following) {
            next[label.0 as usize] = to;
        }
        following = inst.op;
    }
    // Each round doubles the length of chain that is skipped, and an endless loop does no harm.
    for _ in 0..=f.labels.max(1).ilog2() {
        let mut changed = false;
        for at in 0..next.len() {
            let further = next[next[at].0 as usize];
            changed |= std::mem::replace(&mut next[at], further) != further;
        }
        if !changed {
            break;
        }
    }
    next
}

fn drop_unused_labels(f: &mut Function) {
    let uses = super::survey::count_jumps(f);
    f.insts.retain(|inst| match inst.op {
        Op::Label(label) => uses[label.0 as usize] > 0,
        op => op != Op::Nop,
    });
}

fn fall_through(f: &mut Function) {
    let mut kept: Vec<Inst> = Vec::with_capacity(f.insts.len());
    for &inst in &f.insts {
        while let Op::Label(here) = inst.op {
            match &mut kept[..] {
                [.., Inst { op: Op::Jump(target) | Op::Branch { target, .. }, .. }]
                    if *target == here => {}
                [
                    ..,
                    Inst { op: Op::Branch { when, target, .. }, .. },
                    Inst { op: Op::Jump(other), .. },
                ] if *target == here => (*when, *target) = (!*when, *other),
                _ => break,
            }
            kept.pop();
        }
        kept.push(inst);
    }
    f.insts = kept;
}
