//! The registers that cross from one block into another, found without listing where each is live.
//!
//! Liveness costs as much as values times blocks. C's parser limits the variables that it keeps in
//! registers, but three-address code may have ten thousand, and as many branches.

use crate::flow::{Cfg, Lists};
use crate::ir::{Function, Reg};
use crate::liveness::reads_and_writes;
use std::collections::BinaryHeap;

/// One bit for each register of a group.
type Set = u128;

pub struct Crossing {
    /// Those that some block reads before it writes them, in rising order.
    pub regs: Vec<Reg>,
    /// For each register, the blocks that do so, once for each such read.
    readers: Lists<usize>,
    /// For each of them, the blocks that write it.
    writers: Lists<usize>,
}

impl Crossing {
    pub fn new(f: &Function, cfg: &Cfg) -> Crossing {
        let (readers, writers) = reads_and_writes(f, cfg);
        let all = (0..f.regs.len() as u32).map(Reg);
        let regs = all.filter(|reg| !readers[reg.index()].is_empty()).collect();
        Crossing { regs, readers, writers }
    }

    /// Which of `group` are live at the entry. They flow backwards from their reads all together.
    fn live_at_entry(&self, group: &[Reg], cfg: &Cfg) -> Set {
        let mut live: Vec<Set> = vec![0; cfg.blocks().len()];
        let mut written = live.clone();
        let mut changed = BinaryHeap::new();
        for (bit, reg) in group.iter().enumerate() {
            for &block in &self.writers[reg.index()] {
                written[block] |= 1 << bit;
            }
            for &block in &self.readers[reg.index()] {
                live[block] |= 1 << bit;
                changed.push(block);
            }
        }
        while let Some(block) = changed.pop() {
            for &pred in &cfg.preds[block] {
                let new = live[block] & !written[pred] & !live[pred];
                if new != 0 {
                    live[pred] |= new;
                    changed.push(pred);
                }
            }
        }
        live[0]
    }
}

/// The registers that may be read before they are written, in rising order.
pub fn read_first(f: &Function) -> Vec<Reg> {
    let cfg = Cfg::new(f);
    let crossing = Crossing::new(f, &cfg);
    let mut found = Vec::new();
    for group in crossing.regs.chunks(Set::BITS as usize) {
        let live = crossing.live_at_entry(group, &cfg);
        for (bit, &reg) in group.iter().enumerate() {
            if live >> bit & 1 == 1 {
                found.push(reg);
            }
        }
    }
    found
}

#[test]
fn the_answer_is_that_of_liveness() {
    let each = |text: &str| (0..200).map(|n| text.replace('@', &n.to_string())).collect::<String>();
    let f = crate::toolbox::base::sample::sample(&format!(
        "int f(int c) {{ goto on; {} on: {} return c; }}",
        each("int a@, b@;"),
        each("b@ = 1; while (c--) { if (c & 1) a@ = c; c += a@ + b@; }")
    ));
    assert_eq!(read_first(&f).len(), 200);
    assert_eq!(read_first(&f), crate::liveness::live_in(&f, &Cfg::new(&f))[0]);
}
