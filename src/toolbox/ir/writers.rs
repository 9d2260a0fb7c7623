//! Answers "which instruction gave this register its value?", where there is no other way in.
//!
//!     L1: x = 5
//!     if c goto L2
//!     y = x + 1           x comes from the first line
//!     L2: z = x           a label lets other paths in, so there is no answer

use crate::flow::Lists;
use crate::ir::{Function, Op, Reg};
use std::ops::Range;

pub struct Writers {
    /// For each register, the indices of its writes.
    writes: Lists<usize>,
    labels: Vec<usize>,
}

impl Writers {
    pub fn new(f: &Function) -> Writers {
        let mut writes = Vec::with_capacity(f.insts.len());
        let mut labels = Vec::new();
        for (at, inst) in f.insts.iter().enumerate() {
            if let Some(reg) = inst.op.def() {
                writes.push((reg.index(), at));
            } else if let Op::Label(_) = inst.op {
                labels.push(at);
            }
        }
        Writers { writes: Lists::group(f.regs.len(), &writes), labels }
    }

    /// The instructions that are sure to have run, one after another, on falling through to `at`.
    pub fn run_before(&self, at: usize) -> Range<usize> {
        let labels_before = self.labels.partition_point(|&label| label < at);
        self.labels[..labels_before].last().map_or(0, |label| label + 1)..at
    }

    /// The index of the last of those that writes `reg`.
    pub fn before(&self, at: usize, reg: Reg) -> Option<usize> {
        let writes = &self.writes[reg.index()];
        let last = *writes[..writes.partition_point(|&write| write < at)].last()?;
        self.run_before(at).contains(&last).then_some(last)
    }
}

#[test]
fn a_label_hides_the_writes_before_it() {
    let f = crate::toolbox::base::sample::sample("int f(int x) { x = 5; if (x) x = 6; return x; }");
    let writers = Writers::new(&f);
    let place = |wanted: fn(Op) -> bool| f.insts.iter().position(|inst| wanted(inst.op)).unwrap();
    let branch = place(|op| matches!(op, Op::Branch { .. }));
    assert_eq!(writers.before(branch, Reg(0)), Some(branch - 1));
    assert_eq!(writers.before(place(|op| matches!(op, Op::Return(_))), Reg(0)), None);
}
