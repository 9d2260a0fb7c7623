//! Follows the variables that take a constant step in each round of a loop with no branch inside.
//!
//!     L1: t.0 = p                 p, as the round found it
//!     p = p + 4                   p + 4, so its step is 4
//!     [t.0] = 0                   an access through p + 0

use super::body::Body;
use super::nest::Nest;
use crate::arith::{BinOp, Width};
use crate::ir::{Address, Base, Inst, Op, Operand, Reg};
use std::ops::Range;

/// Larger amounts are not followed, so that no sum of them overflows.
const LARGEST: u32 = 1 << 16;

/// What `variable` held at the start of the round, plus `offset`, in the bits of `width`.
#[derive(Clone, Copy)]
pub struct Stepped {
    pub variable: Reg,
    pub step: i64,
    pub offset: i64,
    pub width: Width,
}

#[derive(Default)]
pub struct Steps {
    pub variables: Vec<Stepped>,
    /// The indices of the steps, and of the instructions that take copies on the way.
    pub writes: Vec<usize>,
    /// The index of each load or store through a stepped value, and that value.
    pub pointers: Vec<(usize, Stepped)>,
    values: Vec<(Reg, Stepped)>,
}

impl Steps {
    /// `None` if one of `insts` needs a stepped value for more than an address.
    pub fn of(nest: &Nest, insts: Range<usize>, body: &Body) -> Option<Steps> {
        let mut steps = Steps::default();
        for inst in &nest.f.insts[insts.clone()] {
            if let Some((variable, step)) = sum(inst)
                && inst.op.def() == Some(variable)
                && body.writes(variable) == 1
                && step != 0
            {
                let start = Stepped { variable, step, offset: 0, width: inst.width };
                steps.variables.push(start);
                steps.values.push((variable, start));
            }
        }
        for at in insts {
            steps.follow(nest, at, body)?;
        }
        Some(steps)
    }

    /// What `reg` holds after the instructions so far.
    pub fn value(&self, reg: Reg) -> Option<Stepped> {
        self.values.iter().rfind(|(holder, _)| *holder == reg).map(|&(_, value)| value)
    }

    fn follow(&mut self, nest: &Nest, at: usize, body: &Body) -> Option<()> {
        let inst = &nest.f.insts[at];
        let mut reads = 0;
        inst.op.uses(|reg| reads += usize::from(self.value(reg).is_some()));
        match inst.op {
            _ if reads == 0 => Some(()),
            Op::Load { addr, .. } | Op::Store { addr, .. } if reads == 1 => {
                let Address { base: Base::Reg(base), index: None, .. } = addr else { return None };
                let pointer = self.value(base).filter(|value| value.width == Width::I64)?;
                self.pointers.push((at, pointer));
                Some(())
            }
            op => {
                let (src, amount) = sum(inst)?;
                let dst = op.def().filter(|&dst| dst == src || body.is_local(dst, nest))?;
                let mut value = self.value(src)?;
                value.offset += amount;
                value.width = value.width.min(inst.width);
                self.values.push((dst, value));
                self.writes.push(at);
                (body.writes(dst) == 1).then_some(())
            }
        }
    }
}

/// The register and the constant that `inst` adds up. A copy adds 0.
fn sum(inst: &Inst) -> Option<(Reg, i64)> {
    let (reg, amount) = match inst.op {
        _ if inst.width.is_float() => return None,
        Op::Mov { src, .. } => (src, 0),
        Op::Binary { op: BinOp::Add, lhs, rhs: Operand::Imm(amount), .. } => (lhs, amount),
        Op::Binary { op: BinOp::Sub, lhs, rhs: Operand::Imm(amount), .. } => {
            (lhs, amount.checked_neg()?)
        }
        _ => return None,
    };
    (amount.unsigned_abs() <= LARGEST).then_some((reg, amount.into()))
}
