//! Copy propagation: reads the original instead of its copy, so that the copy may die.
//!
//!     b = a               b = a
//!     c = b + 1           c = a + 1

use super::walk::Walk;
use crate::ir::{Inst, Op};

pub fn propagate(walk: &mut Walk, inst: &mut Inst) {
    inst.op.uses_mut(|reg| {
        if let Some(&Inst { op: Op::Mov { src, .. }, .. }) = walk.writer_of(*reg)
            && walk.is_fresh(*reg)
        {
            *reg = src;
        }
    });
}
