//! Constant propagation: reads a constant instead of a variable that is known to hold it.
//!
//!     n = 4               n = 4
//!     x = n * a           x = 4 * a

use super::walk::Walk;
use crate::ir::Inst;

pub fn propagate(walk: &mut Walk, inst: &mut Inst) {
    inst.op.uses_mut(|reg| {
        let ty = walk.f.regs[reg.index()].ty;
        // A floating constant takes two instructions to make, so it is better kept in its variable.
        if !walk.is_temporary(*reg)
            && !ty.is_float()
            && let Some(value) = walk.constant(*reg)
        {
            *reg = walk.new_constant(value, ty);
        }
    });
}
