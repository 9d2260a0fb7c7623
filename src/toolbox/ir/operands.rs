//! The registers and the address of any instruction, for the passes and the views.

use crate::arith::{Cond, Width};
use crate::ir::{Address, Op, Operand, Reg};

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

    /// The address that is loaded from, stored to or taken.
    pub fn address_mut(&mut self) -> Option<&mut Address> {
        match self {
            Op::Lea { addr, .. } | Op::Load { addr, .. } | Op::Store { addr, .. } => Some(addr),
            _ => None,
        }
    }

    pub fn address(mut self) -> Option<Address> {
        self.address_mut().copied()
    }
}

impl Cond {
    /// The same condition, with its operands the other way round.
    pub fn mirrored(self) -> Cond {
        use Cond::*;
        match self {
            Lt => Gt,
            Gt => Lt,
            Le => Ge,
            Ge => Le,
            ULt => UGt,
            UGt => ULt,
            ULe => UGe,
            UGe => ULe,
            Eq | Ne => self,
        }
    }
}

impl Width {
    /// The float that is as big as this integer, or the other way round: what `UnOp::Bits` reads.
    pub fn other_kind(self) -> Width {
        match self {
            Width::I32 => Width::F32,
            Width::I64 => Width::F64,
            Width::F32 => Width::I32,
            _ => Width::I64,
        }
    }
}

impl Address {
    /// Shows `see` its registers.
    pub fn uses(self, see: impl FnMut(Reg)) {
        Op::Store { addr: self, src: Operand::Imm(0), volatile: false }.uses(see);
    }
}

/// With `repr`, fields lie in the order in which they are written, so a small one should go first.
#[test]
fn an_op_wastes_no_room() {
    assert_eq!(size_of::<Op>(), 32);
}
