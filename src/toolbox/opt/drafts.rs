//! Tells the story of a walk one rule at a time, with each cause before its effect.
//!
//! A walk applies all its rules to one instruction before the next, so an early rule profits from
//! what a later one did further up. To show that, the rules take turns in rounds, and each change
//! waits for the changes that made the values which it looked at.
//!
//!     t.1 = a + b         cse: t.1 = t.0
//!     x = t.1 * 2                                 copyprop, in the next round: x = t.0 * 2

use super::walk::{Walk, settle};
use crate::ir::*;
use std::collections::BTreeMap;

/// Each turn costs a copy of the function, so the last round takes all that is left of a long chain.
const MOST_ROUNDS: usize = 8;

/// A round, and the index of a rule.
type Turn = (usize, usize);

pub struct Drafts {
    original: Vec<Inst>,
    /// For each instruction, the turn by which it and all that it reads have their final form.
    ready: Vec<Turn>,
    /// The instructions that each turn writes, with their indices.
    changes: BTreeMap<Turn, Vec<(usize, Inst)>>,
}

impl Drafts {
    pub fn new(f: &Function) -> Drafts {
        let ready = vec![(0, 0); f.insts.len()];
        Drafts { original: f.insts.clone(), ready, changes: BTreeMap::new() }
    }

    /// Notes that `rule` turned `old` into `new`, perhaps with instructions before it.
    pub fn changed(&mut self, walk: &Walk, rule: usize, old: Inst, new: Inst) {
        let (before, after) = (inputs(walk, old), inputs(walk, new));
        // Where a rule swapped some inputs for others, those are the ones that it looked at.
        let is_cause =
            |input: &&usize| before == after || before.contains(input) != after.contains(input);
        let (round, last) =
            self.latest(before.iter().chain(&after).filter(is_cause).chain([&walk.at]));
        let turn = (if last <= rule { round } else { (round + 1).min(MOST_ROUNDS - 1) }, rule);
        let added = (self.ready.len()..walk.f.insts.len()).map(|at| (at, walk.f.insts[at]));
        self.changes.entry(turn).or_default().extend(added.chain([(walk.at, new)]));
        self.ready.resize(walk.f.insts.len(), turn);
        self.ready[walk.at] = turn;
    }

    /// Notes that all the rules have seen `inst`.
    pub fn finished(&mut self, walk: &Walk, inst: Inst) {
        self.ready[walk.at] = self.latest(inputs(walk, inst).iter().chain([&walk.at]));
    }

    fn latest<'a>(&self, insts: impl Iterator<Item = &'a usize>) -> Turn {
        insts.filter_map(|&at| self.ready.get(at).copied()).max().unwrap_or_default()
    }

    /// The code after each turn that changed it, with the index of the rule.
    pub fn replay(self, added: &[usize]) -> Vec<(usize, Vec<Inst>)> {
        let mut insts = self.original;
        insts.extend(added.iter().map(|&at| Inst { op: Op::Nop, ..insts[at] }).collect::<Vec<_>>());
        let draft = |((_, rule), changes): (Turn, Vec<(usize, Inst)>)| {
            changes.into_iter().for_each(|(at, inst)| insts[at] = inst);
            let mut draft = insts.clone();
            settle(&mut draft, added);
            (rule, draft)
        };
        self.changes.into_iter().map(draft).collect()
    }
}

/// The versions that an instruction builds on. That of a write is its index.
fn inputs(walk: &Walk, inst: Inst) -> Vec<usize> {
    let mut versions = Vec::new();
    inst.op.uses(|reg| versions.push(walk.version(reg) as usize));
    if matches!(inst.op, Op::Load { .. } | Op::Store { .. }) {
        versions.push(walk.memory() as usize);
    }
    versions
}
