//! Constant propagation: reads a constant instead of a variable that is known to hold it.
//!
//!     n = 4               n = 4
//!     x = n * a           x = 4 * a

use super::walk::Walk;
use crate::ir::*;
use crate::toolbox::ir::operands::Role;

pub fn propagate(walk: &mut Walk, inst: &mut Inst) {
    // A floating constant takes two instructions to make, so it is better kept in its variable.
    let is_float = |walk: &Walk, reg: Reg| walk.f.regs[reg.index()].ty.is_float();
    inst.op.visit(|reg, role| {
        if role == Role::Use
            && !walk.is_temporary(*reg)
            && !is_float(walk, *reg)
            && let Some(value) = walk.constant(*reg)
        {
            *reg = walk.new_constant(value, walk.f.regs[reg.index()].ty);
        }
    });
}
