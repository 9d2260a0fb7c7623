//! Copy propagation: reads the original instead of its copy, so that the copy may die.
//!
//!     b = a               b = a
//!     c = b + 1           c = a + 1

use super::walk::Walk;
use crate::ir::{Inst, Op};

pub fn propagate(walk: &mut Walk, inst: &mut Inst) {
    inst.op.uses_mut(|reg| {
        if let Some(origin) = walk.origin(*reg)
            && let Op::Mov { src, .. } = origin.op
        {
            *reg = src;
        }
    });
}
