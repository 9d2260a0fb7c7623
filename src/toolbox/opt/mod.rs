//! The optimiser: passes that turn a function's IR into better IR, one file each.
//!
//! Every pass takes any valid IR and leaves valid IR, so they run alone and in any order.

mod dead;

use crate::ir::Function;

pub struct Pass {
    pub name: &'static str,
    work: Work,
}

#[derive(Clone, Copy)]
enum Work {
    /// Rewrites a function as a whole.
    Function(fn(&mut Function)),
}

pub const PASSES: &[Pass] = &[Pass { name: "dce", work: Work::Function(dead::remove) }];

/// What `-O` runs. A pass may come again, to clean up after others.
const PIPELINE: &str = "dce";

pub fn named(name: &str) -> Option<&'static Pass> {
    PASSES.iter().find(|pass| pass.name == name)
}

/// The pipeline, without the passes that are switched off. The last switch for a pass counts.
pub fn chosen(by_default: bool, switches: &[(&str, bool)]) -> Vec<&'static Pass> {
    let is_on = |name: &&str| {
        switches.iter().rfind(|(switch, _)| switch == name).map_or(by_default, |&(_, on)| on)
    };
    PIPELINE.split_whitespace().filter(is_on).filter_map(named).collect()
}

pub fn optimize(f: &mut Function, passes: &[&Pass]) {
    for pass in passes {
        match pass.work {
            Work::Function(run) => run(f),
        }
    }
}

/// How many instructions read each register.
fn count_reads(f: &Function) -> Vec<u32> {
    let mut reads = vec![0; f.regs.len()];
    f.insts.iter().for_each(|inst| inst.op.uses(|reg| reads[reg.index()] += 1));
    reads
}
