//! Dead code elimination: removes what cannot run, and what computes a value that nobody needs.
//!
//!     t.0 = a * b
//!     x = t.0 + 1         x = 2
//!     x = 2               return x
//!     return x
//!
//! An instruction is taken for dead until it has an effect or a needed one reads its result. So a
//! counter that only feeds itself goes too.

use super::memory::overwritten::remove_stores;
use super::survey::drop_unreachable;
use crate::abi::Place;
use crate::ir::{Function, Inst, Label, Op, Reg};
use crate::toolbox::ir::effort::Effort;
use std::ops::Range;

/// How many pairs of a label and a register may be followed.
const MOST_PAIRS: usize = 1 << 25;

/// Goes backwards through the code, since a value is live from its last read back to its write.
/// A jump to further up reads a label's set before that is known, so a loop is gone through again
/// until its set stops growing.
pub fn remove(f: &mut Function) {
    drop_unreachable(f);
    remove_stores(f);
    let mut live = Live::new(f);
    let mut is_needed = vec![false; f.insts.len()];
    let mut effort = Effort::new(f);
    let mut end = f.insts.len();
    while let Some(again) = live.mark(f, end, &mut is_needed) {
        end = again.end;
        // If that takes too long, all counts as live at every label.
        if effort.spend_many(again.len()).is_none() {
            live.at_labels.fill(Word::MAX);
            end = f.insts.len();
        }
    }
    let mut is_needed = is_needed.into_iter();
    f.insts.retain(|_| is_needed.next() == Some(true));
}

/// Part of a set of registers, with a bit for each.
type Word = u64;
const WORD_BITS: usize = Word::BITS as usize;

/// How a register's liveness is known. Most are written once, above all their reads, and for those
/// it is enough to know whether any needed instruction reads them.
#[derive(Clone, Copy, PartialEq)]
enum State {
    Unwritten,
    Unread,
    Read,
    /// The sets have this bit for it.
    Followed(u32),
}

struct Live {
    states: Vec<State>,
    /// The set that is live at the point that the walk has reached.
    here: Vec<Word>,
    /// The set that is live at each label, one after another.
    at_labels: Vec<Word>,
    /// For each label, the index of the first label below all the jumps to it that have been seen.
    below_jumps: Vec<usize>,
}

impl Live {
    fn new(f: &Function) -> Live {
        let labels = f.labels as usize;
        let most = (MOST_PAIRS / labels.max(1)) as u32;
        let mut count = 0;
        let mut follow = |state: &mut State| {
            *state = if count < most { State::Followed(count) } else { State::Read };
            count = most.min(count + 1);
        };
        let mut states = vec![State::Unwritten; f.regs.len()];
        for inst in &f.insts {
            inst.op.uses(|reg| {
                if states[reg.index()] == State::Unwritten {
                    follow(&mut states[reg.index()]);
                }
            });
            let Some(reg) = inst.op.def() else { continue };
            match states[reg.index()] {
                State::Unwritten => states[reg.index()] = State::Unread,
                State::Unread => follow(&mut states[reg.index()]),
                State::Read | State::Followed(_) => {}
            }
        }
        let words = (count as usize).div_ceil(WORD_BITS);
        let at_labels = vec![0; words * labels];
        Live { states, here: vec![0; words], at_labels, below_jumps: vec![0; labels] }
    }

    /// Goes up from `end`, which is at a label or at the end of the function. Stops if it has read
    /// a set that was not complete, and returns the code that has to be gone through again.
    fn mark(&mut self, f: &Function, end: usize, is_needed: &mut [bool]) -> Option<Range<usize>> {
        self.here.fill(0);
        if let Some(&Inst { op: Op::Label(label), .. }) = f.insts.get(end) {
            self.consult(label);
        }
        let mut label_below = end;
        for (at, (inst, is_needed)) in f.insts[..end].iter().zip(is_needed).enumerate().rev() {
            match inst.op {
                Op::Nop => continue,
                Op::Mov { dst, src } if dst == src => continue,
                Op::Label(label) => {
                    let has_grown = self.record(label);
                    let below_jumps = self.below_jumps[label.0 as usize];
                    if has_grown && below_jumps > at {
                        return Some(at..below_jumps);
                    }
                    label_below = at;
                }
                op if op.ends_block() => {
                    if !op.falls_through() {
                        self.here.fill(0);
                    }
                    for &label in f.targets(&inst.op) {
                        self.consult(label);
                        let below_jumps = &mut self.below_jumps[label.0 as usize];
                        *below_jumps = label_below.max(*below_jumps);
                    }
                }
                op => {
                    if op.def().is_some_and(|reg| !self.write(reg)) && !has_effect(op) {
                        continue;
                    }
                }
            }
            *is_needed = true;
            inst.op.uses(|reg| self.read(reg));
        }
        None
    }

    /// Adds what is live here to the set of `label`. Returns whether that has grown.
    fn record(&mut self, label: Label) -> bool {
        let set = &mut self.at_labels[label.0 as usize * self.here.len()..];
        let mut has_grown = false;
        for (word, here) in set.iter_mut().zip(&self.here) {
            has_grown |= here & !*word != 0;
            *word |= here;
        }
        has_grown
    }

    fn consult(&mut self, label: Label) {
        let set = &self.at_labels[label.0 as usize * self.here.len()..];
        for (here, word) in self.here.iter_mut().zip(set) {
            *here |= word;
        }
    }

    fn read(&mut self, reg: Reg) {
        match self.states[reg.index()] {
            State::Followed(bit) => self.here[bit as usize / WORD_BITS] |= mask(bit),
            _ => self.states[reg.index()] = State::Read,
        }
    }

    /// Returns whether the value that is written is live. Above its write it is not.
    fn write(&mut self, reg: Reg) -> bool {
        let State::Followed(bit) = self.states[reg.index()] else {
            return self.states[reg.index()] == State::Read;
        };
        let word = &mut self.here[bit as usize / WORD_BITS];
        let is_live = *word & mask(bit) != 0;
        *word &= !mask(bit);
        is_live
    }
}

fn mask(bit: u32) -> Word {
    1 << (bit % Word::BITS)
}

/// Whether an instruction that has a result does anything besides.
fn has_effect(op: Op) -> bool {
    match op {
        Op::Imm { .. }
        | Op::Select { .. }
        | Op::Mov { .. }
        | Op::Unary { .. }
        | Op::Binary { .. }
        | Op::Lea { .. }
        | Op::Undef(_) => false,
        Op::Load { volatile, .. } => volatile,
        // Taking a long double result also takes it off the x87's stack.
        Op::Param { place, .. } => place == Place::X87,
        _ => true,
    }
}
