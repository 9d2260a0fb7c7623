//! Puts the code that seldom runs at the end, so that the rest runs straight through.
//!
//!         if t.0 <= limit goto L1         if t.0 > limit goto L2
//!         call fail()                 L1: ...
//!     L1: ...                         L2: call fail();  goto L1
//!
//! The allocator guesses from the order of the code how often each block runs. This pass spoils
//! that order, so it leaves a guess of its own, in which the rare blocks count for little.

use crate::ast::Ast;
use crate::flow::Cfg;
use crate::frequency::frequencies;
use crate::ir::{Function, Inst, Label, Op};
use crate::toolbox::ir::rare::rare_blocks;

/// How much of its usual weight a rare block keeps.
const RARITY: f32 = 0.25;

pub fn lay_out(f: &mut Function, ast: &Ast) {
    let cfg = Cfg::new(f);
    let is_rare = rare_blocks(f, &cfg, ast);
    if !is_rare.contains(&true) {
        return;
    }
    let mut runs = frequencies(f, &cfg);
    for block in cfg.blocks().filter(|&block| is_rare[block]) {
        runs[block] *= RARITY;
    }
    let mut blocks: Vec<usize> = cfg.blocks().filter(|&block| cfg.is_reachable(block)).collect();
    blocks.sort_by_key(|&block| is_rare[block]);
    rewrite(f, &cfg, &blocks, &runs);
}

/// Writes the `blocks` in this order, with the jumps that it takes to keep their meaning.
fn rewrite(f: &mut Function, cfg: &Cfg, blocks: &[usize], runs: &[f32]) {
    let old = std::mem::take(&mut f.insts);
    f.insts.reserve(old.len() + blocks.len());
    f.frequencies = Vec::with_capacity(f.insts.capacity());
    let labels = new_labels(f, cfg, &old, blocks);
    let label_of = |block: usize| match old[cfg.starts[block]].op {
        Op::Label(label) => Some(label),
        _ => labels[block],
    };
    for (place, &block) in blocks.iter().enumerate() {
        let insts = &old[cfg.insts(block)];
        let Some(&last) = insts.last() else { continue };
        if let Some(label) = labels[block] {
            f.insts.push(Inst { op: Op::Label(label), ..insts[0] });
        }
        f.insts.extend(insts);
        let follower = blocks.get(place + 1).copied();
        let follows = |label: Label| follower == Some(cfg.block_of_label[label.0 as usize]);
        if let Op::Jump(target) = last.op
            && follows(target)
        {
            f.insts.pop();
        } else if is_parted(cfg, &old, block, follower)
            && let Some(next) = label_of(block + 1)
        {
            let end = f.insts.len() - 1;
            match &mut f.insts[end].op {
                Op::Branch { when, target, .. } if follows(*target) => {
                    *when = !*when;
                    *target = next;
                }
                _ => f.insts.push(Inst { op: Op::Jump(next), ..last }),
            }
        }
        f.frequencies.resize(f.insts.len(), runs[block]);
    }
}

/// Whether `block` runs on into one that no longer follows it.
fn is_parted(cfg: &Cfg, insts: &[Inst], block: usize, follower: Option<usize>) -> bool {
    let falls_through = insts[cfg.insts(block)].last().is_none_or(|last| last.op.falls_through());
    falls_through && block + 1 < cfg.blocks().len() && follower != Some(block + 1)
}

/// A label for each block that has none, and now has to be jumped to.
fn new_labels(f: &mut Function, cfg: &Cfg, insts: &[Inst], blocks: &[usize]) -> Vec<Option<Label>> {
    let mut labels = vec![None; cfg.blocks().len()];
    for (place, &block) in blocks.iter().enumerate() {
        if is_parted(cfg, insts, block, blocks.get(place + 1).copied())
            && !matches!(insts[cfg.starts[block + 1]].op, Op::Label(_))
        {
            labels[block + 1] = Some(f.new_label());
        }
    }
    labels
}
