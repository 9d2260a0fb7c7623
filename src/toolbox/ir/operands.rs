//! One walk over all the registers of an instruction, for the passes and the views.

use crate::ir::{Op, Reg};

/// How an instruction mentions a register.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Role {
    Use,
    Def,
}

impl Op {
    /// Shows `see` each register that is read, then the one that is written.
    #[inline]
    pub fn visit(&mut self, mut see: impl FnMut(&mut Reg, Role)) {
        self.uses_mut(|reg| see(reg, Role::Use));
        if let Some(dst) = self.def_mut() {
            see(dst, Role::Def);
        }
    }
}
