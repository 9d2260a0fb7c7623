//! Ends the life of a block's variables when control leaves it, by whatever way.
//!
//! `marks` has put a label at each end of the blocks that have variables in memory. So each label
//! lies in one scope, and reaching it ends and begins whatever it takes to be there:
//!
//!     L1:                 scope 1: `x` begins
//!       JUMP L3           a `break`
//!     L2:                 scope 0: `x` ends
//!     L3:                 scope 0: `x` ends, if it has not

use super::machine::Machine;
use super::marks::Marks;
use super::tidy::slot_register;
use crate::ir::{Function, Inst, Label, Op};

#[derive(Default)]
struct Scope<'a> {
    parent: usize,
    /// The scopes within it are numbered from its own number up to this.
    last: usize,
    slots: &'a [u32],
}

/// Scope 0 is the whole function.
pub struct Scopes<'a> {
    all: Vec<Scope<'a>>,
    of_label: Vec<usize>,
    /// Whether each label can be reached from another scope than its own.
    pub is_border: Vec<bool>,
}

impl<'a> Scopes<'a> {
    pub fn new(f: &Function, insts: &[Inst], marks: Option<&'a Marks>) -> Scopes<'a> {
        let mut all = vec![Scope { last: usize::MAX, ..Scope::default() }];
        let mut of_label = vec![0; f.labels as usize];
        let mut is_border = vec![false; f.labels as usize];
        let mut jumps = Vec::new();
        let mut current = 0;
        for inst in insts {
            jumps.extend(f.targets(&inst.op).iter().map(|target| (current, target.0 as usize)));
            let Op::Label(Label(label)) = inst.op else { continue };
            let before = current;
            match marks.and_then(|marks| marks.borders.get(&label)) {
                Some(Some(slots)) => {
                    all.push(Scope { parent: current, last: 0, slots });
                    current = all.len() - 1;
                }
                Some(None) => {
                    all[current].last = all.len() - 1;
                    current = all[current].parent;
                }
                None => {}
            }
            of_label[label as usize] = current;
            is_border[label as usize] = current != before;
        }
        for (from, label) in jumps {
            is_border[label] |= from != of_label[label];
        }
        Scopes { all, of_label, is_border }
    }
}

impl Machine<'_> {
    pub fn reach(&mut self, label: Label) {
        let scopes = &self.frame().code.scopes;
        let target = scopes.of_label[label.0 as usize];
        let mut shared = std::mem::replace(&mut self.frame_mut().scope, target);
        while !(shared..=scopes.all[shared].last).contains(&target) {
            for &slot in scopes.all[shared].slots {
                self.process.memory.object_mut(self.slot_address(slot)).suspend();
            }
            shared = scopes.all[shared].parent;
        }
        let mut entered = target;
        while entered != shared {
            for &slot in scopes.all[entered].slots {
                let variable = self.process.memory.object_mut(self.slot_address(slot));
                variable.begin();
                variable.forget();
            }
            entered = scopes.all[entered].parent;
        }
    }

    fn slot_address(&self, slot: u32) -> i64 {
        self.get(slot_register(slot as usize)).bits as i64
    }
}
