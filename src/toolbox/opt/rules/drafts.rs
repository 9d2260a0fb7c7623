//! Tells the story of a walk one rule at a time, with each cause before its effect.
//!
//! A walk applies all its rules to one instruction before the next, so an early rule profits from
//! what a later one did further up. To show that, the rules take turns in rounds, and each change
//! waits for the changes that made the values which it looked at.
//!
//!     t.1 = a + b         cse: t.1 = t.0
//!     x = t.1 * 2                                 copyprop, in the next round: x = t.0 * 2

use super::walk::{Walk, settle};
use crate::ir::{Function, Inst, Op};
use std::collections::BTreeMap;

/// Each turn costs a copy of the function, so the last round takes all that is left of a long chain.
const MOST_ROUNDS: usize = 8;

/// The code after a turn of the rule with this index.
pub struct Draft {
    pub rule: usize,
    pub insts: Vec<Inst>,
}

/// Turns are ordered by round, and then by the index of the rule.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
struct Turn {
    round: usize,
    rule: usize,
}

impl Turn {
    /// The first turn of `rule` that is not before this one.
    fn wait_for(self, rule: usize) -> Turn {
        let round = if self.rule <= rule { self.round } else { self.round + 1 };
        Turn { round: round.min(MOST_ROUNDS - 1), rule }
    }
}

struct Change {
    at: usize,
    inst: Inst,
}

pub struct Drafts {
    original: Vec<Inst>,
    /// For each instruction, the turn by which it and all that it reads have their final form.
    ready: Vec<Turn>,
    changes: BTreeMap<Turn, Vec<Change>>,
}

impl Drafts {
    pub fn new(f: &Function) -> Drafts {
        let ready = vec![Turn::default(); f.insts.len()];
        Drafts { original: f.insts.clone(), ready, changes: BTreeMap::new() }
    }

    /// Notes that `rule` turned `old` into `new`, perhaps with instructions before it.
    pub fn changed(&mut self, walk: &Walk, rule: usize, old: Inst, new: Inst) {
        let before = inputs(walk, old);
        let after = inputs(walk, new);
        let mut causes = [&before[..], &after[..]].concat();
        // Where a rule swapped some inputs for others, those are the ones that it looked at.
        if before != after {
            causes.retain(|input| before.contains(input) != after.contains(input));
        }
        let turn = self.latest(walk.at, &causes).wait_for(rule);

        let changes = self.changes.entry(turn).or_default();
        for at in self.ready.len()..walk.f.insts.len() {
            changes.push(Change { at, inst: walk.f.insts[at] });
            self.ready.push(turn);
        }
        changes.push(Change { at: walk.at, inst: new });
        self.ready[walk.at] = turn;
    }

    /// Notes that all the rules have seen `inst`.
    pub fn finished(&mut self, walk: &Walk, inst: Inst) {
        self.ready[walk.at] = self.latest(walk.at, &inputs(walk, inst));
    }

    /// The turn by which an instruction and its `causes` are all ready.
    fn latest(&self, at: usize, causes: &[usize]) -> Turn {
        let turns = causes.iter().filter_map(|&cause| self.ready.get(cause).copied());
        turns.fold(self.ready[at], Turn::max)
    }

    /// The code after each turn that changed it.
    pub fn replay(self, added: &[usize]) -> Vec<Draft> {
        // An added instruction is a NOP until its turn comes.
        let mut insts = self.original;
        for &at in added {
            insts.push(Inst { op: Op::Nop, ..insts[at] });
        }
        let mut drafts = Vec::new();
        for (turn, changes) in self.changes {
            for change in changes {
                insts[change.at] = change.inst;
            }
            let mut draft = Draft { rule: turn.rule, insts: insts.clone() };
            settle(&mut draft.insts, added);
            drafts.push(draft);
        }
        drafts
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
