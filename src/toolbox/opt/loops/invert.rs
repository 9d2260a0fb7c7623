//! Loop inversion: tests at the bottom of a loop, so that each round takes one jump and not two.
//!
//!     L1: if i >= n goto L2       if i >= n goto L2
//!     ...                         L3: ...
//!     goto L1                     if i < n goto L3
//!     L2:                         L2:

use crate::flow::Cfg;
use crate::ir::{Function, Inst, Label, Odds, Op};
use crate::toolbox::ir::loops::LoopTree;
use crate::toolbox::opt::survey::{count_reads, jumps_backwards, rename_temporaries};
use std::ops::Range;

/// The most instructions that a test may have, since it is copied.
const LONGEST_TEST: usize = 16;

/// What happens at one instruction.
#[derive(Clone)]
enum Edit {
    Keep,
    /// It ends a test, and the body after it gets this label.
    LabelAfter(Label),
    /// It jumps back to a test, and gives way to a copy of that.
    Repeat {
        test: Range<usize>,
        body: Label,
    },
}

pub fn invert(f: &mut Function) {
    if !jumps_backwards(f) {
        return;
    }
    let cfg = Cfg::new(f);
    let tree = LoopTree::new(f, &cfg);
    let edits = plan(f, &cfg, &tree);
    let reads = count_reads(f);
    let old = std::mem::take(&mut f.insts);
    f.insts.reserve(old.len() + tree.loops.len() * LONGEST_TEST);
    for (&inst, edit) in old.iter().zip(edits) {
        match edit {
            Edit::Keep => f.insts.push(inst),
            Edit::LabelAfter(body) => f.insts.extend([inst, Inst { op: Op::Label(body), ..inst }]),
            Edit::Repeat { test, body } => repeat_test(f, &old[test], body, &reads),
        }
    }
}

fn plan(f: &mut Function, cfg: &Cfg, tree: &LoopTree) -> Vec<Edit> {
    let mut edits = vec![Edit::Keep; f.insts.len()];
    for found in &tree.loops {
        let Some(test) = exit_test(f, cfg, tree, found.header) else { continue };
        let mut body = None;
        for &latch in &found.latches {
            let last = cfg.insts(latch).end - 1;
            if let Op::Jump(_) = f.insts[last].op {
                let body = *body.get_or_insert_with(|| f.new_label());
                edits[test.end - 1] = Edit::LabelAfter(body);
                edits[last] = Edit::Repeat { test: test.clone(), body };
            }
        }
    }
    edits
}

/// A header's instructions after its labels, if they are cheap and end by branching out of the loop.
fn exit_test(f: &Function, cfg: &Cfg, tree: &LoopTree, header: usize) -> Option<Range<usize>> {
    let mut test = cfg.insts(header);
    let Op::Branch { target, .. } = f.insts[test.end - 1].op else { return None };
    while let Op::Label(_) = f.insts[test.start].op {
        test.start += 1;
    }
    let has_call = f.insts[test.clone()].iter().any(|inst| matches!(inst.op, Op::Call { .. }));
    let leaves = tree.is_exit(header, cfg.block_of_label[target.0 as usize]);
    (leaves && !has_call && test.len() <= LONGEST_TEST).then_some(test)
}

/// Appends a copy of `test` that goes back to `body` where the original falls into it.
fn repeat_test(f: &mut Function, test: &[Inst], body: Label, reads: &[u32]) {
    let mut copy = test.to_vec();
    rename_temporaries(&mut copy, f, reads);
    for inst in copy {
        if let Op::Branch { cond, when, lhs, rhs, target: exit, .. } = inst.op {
            let again = Op::Branch { cond, when: !when, lhs, rhs, target: body, odds: Odds::Even };
            f.insts.push(Inst { op: again, ..inst });
            f.insts.push(Inst { op: Op::Jump(exit), ..inst });
        } else {
            f.insts.push(inst);
        }
    }
}
