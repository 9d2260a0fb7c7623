//! A bound on the steps of an analysis, in proportion to the function's size.
//!
//! Thousands of loops that all overlap have millions of places where paths meet. No real function
//! comes near that, so it is better to leave such a one as it is than to take minutes over it.
//!
//!     effort.spend()?        gives up once there is none left

use crate::ir::Function;

const STEPS_FOR_ANY: usize = 100_000;
const STEPS_FOR_EACH_INST: usize = 16;

pub struct Effort {
    steps_left: usize,
}

impl Effort {
    pub fn new(f: &Function) -> Effort {
        Effort { steps_left: STEPS_FOR_ANY + STEPS_FOR_EACH_INST * f.insts.len() }
    }

    pub fn spend(&mut self) -> Option<()> {
        self.spend_many(1)
    }

    pub fn spend_many(&mut self, steps: usize) -> Option<()> {
        self.steps_left = self.steps_left.checked_sub(steps)?;
        Some(())
    }
}
