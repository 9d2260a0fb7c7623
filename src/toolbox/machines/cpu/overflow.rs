//! Says why the stack is full: the calls are too deep, or one function lets it drift.
//!
//! The push that finds no room may be any of a loop's. To find the one that has no pop, the program
//! runs on for a few rounds, in a part of the stack that is kept for this.

use super::state::Cpu;
use crate::abi::RSP;
use crate::toolbox::machines::process::stop::{Finding, Stop};
use crate::toolbox::machines::process::too_deep;

/// A frame this large that is full of pushes is no honest one.
const HUGE_FRAME: i64 = 1 << 20;
const MOST_STEPS: usize = 4096;

const DRIFT_HELP: &str =
    "each push needs its pop in the same round; is a statement's value left behind?";
const FRAME_HELP: &str = "the stack has 8 MiB; make a large array static, or get it from malloc";

impl Cpu<'_> {
    #[cold]
    pub fn overflow(&mut self) -> Box<Stop> {
        let entry = self.frames.iter().rev().map(|frame| frame.entry).chain([self.stack.top()]);
        let lows = [self.bare_rsp()].into_iter().chain(entry.clone());
        let Some(inner) =
            entry.zip(lows).position(|(entry, low)| entry.wrapping_sub(low) > HUGE_FRAME)
        else {
            return too_deep(self.frames.len());
        };
        let depth = self.frames.len().saturating_sub(inner);
        let Some(leak) = self.find_leak(depth) else {
            return Stop::fault("stack overflow: a frame is too large").help(FRAME_HELP);
        };
        self.frames.truncate(depth);
        self.next = leak + 1;
        let message =
            "stack overflow: in each round of a loop, this takes room that is not given back";
        Stop::fault(Finding::from(message).help(DRIFT_HELP))
    }

    fn bare_rsp(&self) -> i64 {
        self.word(RSP.0).bits as i64
    }

    /// The step that keeps lowering rsp for good, in the function with so many calls around it.
    fn find_leak(&mut self, depth: usize) -> Option<usize> {
        let start = self.next;
        // The steps whose room is still taken, each with the rsp that it made.
        let mut taken: Vec<(usize, i64)> = Vec::new();
        self.stack.floor = self.stack.start;
        self.next -= 1;
        for _ in 0..MOST_STEPS {
            let index = self.next;
            let before = self.bare_rsp();
            if self.step().is_err() || self.frames.len() < depth {
                break;
            }
            let rsp = self.bare_rsp();
            while taken.pop_if(|&mut (_, made)| made < rsp).is_some() {}
            if rsp < before && self.frames.len() == depth {
                taken.push((index, rsp));
            }
        }
        let leak = taken.get(taken.len() / 2).map(|&(index, _)| index);
        self.next = start;
        leak.filter(|&leak| taken.iter().filter(|&&(index, _)| index == leak).count() > 2)
    }
}
