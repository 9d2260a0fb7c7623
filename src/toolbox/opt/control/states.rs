//! The part of `thread` that jumps from where a state is set to its case in the loop's next round.
//!
//!     L1: switch state                L1: switch state
//!     ...                             ...
//!     state = 2;  goto L2             state = 2;  goto L3
//!     L2: p = p + 1;  goto L1         L3: p = p + 1;  (falls into case 2)
//!
//! Each case gets its own copy of the way round. The loop then has many tops, so the loop passes
//! leave it alone. That costs less than the jump through a table did.

use super::jumps::simplify;
use super::way::Way;
use crate::flow::Cfg;
use crate::ir::{Function, Inst, Label, Op};
use crate::toolbox::ir::loops::LoopTree;
use crate::toolbox::opt::survey::{count_reads, insert_all};
use std::collections::BTreeMap;

/// How many blocks the search for one edge's state may look at.
const FUEL: u32 = 24;

/// Changes that wait until every switch has been looked at, each with the index of an instruction.
#[derive(Default)]
struct Changes {
    retargeted: Vec<(usize, Label)>,
    jumps: Vec<(usize, Inst)>,
    copies: Vec<(usize, Inst)>,
}

pub fn thread_states(f: &mut Function) {
    if f.switches.is_empty() {
        return;
    }
    // A jump to a jump would hide an arm's own edge behind a meeting of paths.
    simplify(f);
    let cfg = Cfg::new(f);
    let loops = LoopTree::new(f, &cfg);
    let reads = count_reads(f);
    let mut changes = Changes::default();
    for block in cfg.blocks().filter(|&block| loops.innermost[block].is_some()) {
        if let Some(way) = Way::to_switch(block, f, &cfg, &loops) {
            bypass(&way, f, &cfg, &reads, &mut changes);
        }
    }
    for (at, copy) in changes.retargeted {
        if let Op::Jump(target) | Op::Branch { target, .. } = &mut f.insts[at].op {
            *target = copy;
        }
    }
    // In a gap that has both, the jump belongs to the block above.
    changes.jumps.extend(changes.copies);
    insert_all(&mut f.insts, changes.jumps);
}

/// Leads each edge into the `way` whose case is known to a copy that ends at that case.
fn bypass(way: &Way, f: &mut Function, cfg: &Cfg, reads: &[u32], changes: &mut Changes) {
    let start = way.blocks[0];
    let mut copies: BTreeMap<usize, Label> = BTreeMap::new();
    for &from in &cfg.preds[start] {
        let last = cfg.insts(from).end - 1;
        let exit = f.insts[last];
        if let Op::Switch { .. } = exit.op {
            continue;
        }
        let mut fuel = FUEL;
        let Some(case) = case_on_edge(way, f, cfg, [from, start], &mut fuel) else { continue };
        let copy = *copies
            .entry(case)
            .or_insert_with(|| way.copy_before(case, f, cfg, reads, &mut changes.copies));
        if f.targets(&exit.op).iter().any(|label| cfg.block_of_label[label.0 as usize] == start) {
            changes.retargeted.push((last, copy));
        } else {
            changes.jumps.push((last + 1, Inst { op: Op::Jump(copy), ..exit }));
        }
    }
}

/// The block that the switch would choose for the state as it is on this edge.
fn case_on_edge(
    way: &Way,
    f: &Function,
    cfg: &Cfg,
    [from, to]: [usize; 2],
    fuel: &mut u32,
) -> Option<usize> {
    *fuel = fuel.checked_sub(1)?;
    // An arm that leaves the state alone comes round to itself.
    if way.blocks.last() == Some(&from) {
        return Some(to);
    }
    let insts = &f.insts[cfg.insts(from)];
    if let Some(write) = insts.iter().rfind(|inst| inst.op.def() == Some(way.state)) {
        let Op::Imm { value, .. } = write.op else { return None };
        return Some(cfg.block_of_label[way.case_for(value, f).0 as usize]);
    }
    let mut cases =
        cfg.preds[from].iter().map(|&pred| case_on_edge(way, f, cfg, [pred, from], fuel));
    let first = cases.next()??;
    cases.all(|case| case == Some(first)).then_some(first)
}
