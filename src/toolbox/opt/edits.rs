//! Changes to a function that wait until a pass has looked at all of it, so that the indices of
//! the instructions stay valid meanwhile.

use crate::ir::{Function, Inst, Op};

#[derive(Default)]
pub struct Edits {
    /// Each with the index of the instruction that it goes before.
    inserted: Vec<(usize, Inst)>,
    replaced: Vec<(usize, Inst)>,
}

impl Edits {
    pub fn is_empty(&self) -> bool {
        self.inserted.is_empty() && self.replaced.is_empty()
    }

    /// Those that go before the same instruction keep their order.
    pub fn insert(&mut self, before: usize, inst: Inst) {
        self.inserted.push((before, inst));
    }

    pub fn replace(&mut self, at: usize, inst: Inst) {
        self.replaced.push((at, inst));
    }

    pub fn remove(&mut self, at: usize, old: Inst) {
        self.replace(at, Inst { op: Op::Nop, ..old });
    }

    pub fn apply(mut self, f: &mut Function) {
        for (at, inst) in self.replaced {
            f.insts[at] = inst;
        }
        self.inserted.sort_by_key(|&(before, _)| before);
        let old = std::mem::take(&mut f.insts);
        f.insts.reserve(old.len() + self.inserted.len());
        let mut copied = 0;
        for (before, inst) in self.inserted {
            f.insts.extend(&old[copied..before]);
            f.insts.push(inst);
            copied = before;
        }
        f.insts.extend(&old[copied..]);
        f.insts.retain(|inst| !matches!(inst.op, Op::Nop));
    }
}
