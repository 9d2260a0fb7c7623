//! Copy propagation: reads the original instead of its copy, so that the copy may die.
//!
//!     b = a               b = a
//!     c = b + 1           c = a + 1

use super::walk::Walk;
use crate::ir::*;
use crate::toolbox::ir::operands::Role;

pub fn propagate(walk: &mut Walk, inst: &mut Inst) {
    inst.op.visit(|reg, role| {
        if role == Role::Use
            && let Some(Inst { op: Op::Mov { src, .. }, .. }) = walk.origin(*reg)
        {
            *reg = src;
        }
    });
}
