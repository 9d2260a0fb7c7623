//! Jump simplification: goes straight to where a chain of jumps ends, and drops needless ones.
//!
//!     if a < b goto L1
//!     goto L2                 if a >= b goto L3
//!     L1: ...                 ...
//!     L2: goto L3

use crate::ir::{Function, Inst, Label, Op};
use crate::toolbox::opt::survey::drop_unreachable;

pub fn simplify(f: &mut Function) {
    let ends = chain_ends(f);
    retarget(f, |label| ends[label.0 as usize]);
    let jumps = drop_unreachable(f);
    close_up(f, jumps);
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

/// Drops NOPs, needless jumps, and the labels that none of the `jumps` is left for.
fn close_up(f: &mut Function, mut jumps: Vec<u32>) {
    let mut kept = 0;
    for at in 0..f.insts.len() {
        match f.insts[at].op {
            Op::Nop => continue,
            Op::Label(label) => {
                let dropped = fall_into(label, &mut f.insts[..kept]);
                kept -= dropped;
                jumps[label.0 as usize] -= dropped as u32;
                if jumps[label.0 as usize] == 0 {
                    continue;
                }
            }
            _ => {}
        }
        f.insts[kept] = f.insts[at];
        kept += 1;
    }
    f.insts.truncate(kept);
}

/// How many jumps at the end of `code` are needless, given that `next` comes right after it.
fn fall_into(next: Label, mut code: &mut [Inst]) -> usize {
    let mut needless = 0;
    while let Some((last, earlier)) = code.split_last_mut() {
        match last.op {
            Op::Jump(target) | Op::Branch { target, .. } if target == next => {}
            // A branch over a jump becomes the opposite branch.
            Op::Jump(elsewhere) => {
                let Some(before) = earlier.last_mut() else { break };
                let Op::Branch { when, target, .. } = &mut before.op else { break };
                if *target != next {
                    break;
                }
                *when = !*when;
                *target = elsewhere;
            }
            _ => break,
        }
        needless += 1;
        code = earlier;
    }
    needless
}
