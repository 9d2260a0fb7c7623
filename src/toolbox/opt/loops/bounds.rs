//! Proves between which values a 32-bit counter stays.
//!
//! Overflow wraps, so that takes the loop's test. After `i < n` there is room for one more step,
//! whatever `n` is. After `i <= n` there may be none.

use super::nest::Nest;
use crate::arith::{BinOp, Cond, Width};
use crate::ir::{Op, Operand, Reg};
use crate::toolbox::ir::evolution::{Counter, Variable};
use crate::toolbox::ir::loops::LoopId;

/// The numbers from `low` to `high`, both included.
#[derive(Clone, Copy)]
pub struct Bounds {
    low: i64,
    high: i64,
}

impl Bounds {
    pub fn exactly(value: i64) -> Bounds {
        Bounds { low: value, high: value }
    }

    pub fn of_int(signed: bool) -> Bounds {
        if signed {
            Bounds { low: i32::MIN.into(), high: i32::MAX.into() }
        } else {
            Bounds { low: 0, high: u32::MAX.into() }
        }
    }

    pub fn contains(self, other: Bounds) -> bool {
        self.low <= other.low && other.high <= self.high
    }

    /// Those of `self op other`, worked out in 64 bits. The extremes are among the four corners.
    pub fn combined(self, op: BinOp, other: Bounds) -> Option<Bounds> {
        let apply = |left: i64, right: i64| match op {
            BinOp::Add => left.checked_add(right),
            BinOp::Sub => left.checked_sub(right),
            BinOp::Mul => left.checked_mul(right),
            BinOp::Shl if (0..32).contains(&right) => left.checked_mul(1 << right),
            _ => None,
        };
        let corners = [
            apply(self.low, other.low)?,
            apply(self.low, other.high)?,
            apply(self.high, other.low)?,
            apply(self.high, other.high)?,
        ];
        Some(Bounds { low: corners.into_iter().min()?, high: corners.into_iter().max()? })
    }

    /// Without the numbers of which `cond` cannot hold.
    fn passing(self, cond: Cond, bound: Operand) -> Bounds {
        let signed = !cond.is_unsigned();
        let bound = match bound {
            Operand::Imm(value) => Bounds::exactly(Width::I32.extend(value.into(), signed)),
            Operand::Reg(_) => Bounds::of_int(signed),
        };
        match cond {
            Cond::Lt | Cond::ULt => Bounds { high: self.high.min(bound.high - 1), ..self },
            Cond::Le | Cond::ULe => Bounds { high: self.high.min(bound.high), ..self },
            Cond::Gt | Cond::UGt => Bounds { low: self.low.max(bound.low + 1), ..self },
            Cond::Ge | Cond::UGe => Bounds { low: self.low.max(bound.low), ..self },
            Cond::Eq | Cond::Ne => self,
        }
    }
}

/// The counter's values before its step, if that never wraps. They have the sign of its test.
pub fn counter_bounds(nest: &Nest, id: LoopId, counter: &Counter) -> Option<Bounds> {
    let signed = !counter.cond.is_unsigned();
    let all = Bounds::of_int(signed);
    let Variable { reg, step, .. } = counter.variable;
    let first = match nest.start(id, reg) {
        Some(start) => Bounds::exactly(Width::I32.extend(start, signed)),
        None => guarded(nest, nest.entry(id), reg, signed),
    };
    let later = all.passing(counter.cond, counter.bound);
    let bounds = if step > 0 {
        Bounds { high: first.high.max(later.high), ..first }
    } else {
        Bounds { low: first.low.min(later.low), ..first }
    };
    let stepped = bounds.combined(BinOp::Add, Bounds::exactly(step))?;
    (bounds.low <= bounds.high && all.contains(stepped)).then_some(bounds)
}

/// What the branches on the way to `entry` have shown of `reg`, since none of them was taken.
fn guarded(nest: &Nest, entry: usize, reg: Reg, signed: bool) -> Bounds {
    let last_write = |reg: Reg| nest.writers().before(entry, reg);
    // Whether `reg` ends up with the value that `tested` has at index `at`.
    let ends_up_in_reg = |tested: Reg, at: usize| {
        let is_copy = |write: usize| {
            let copy = Op::Mov { dst: reg, src: tested };
            nest.f.insts[write].op == copy && last_write(tested) < Some(write)
        };
        last_write(tested) < Some(at) && (tested == reg || last_write(reg).is_some_and(is_copy))
    };
    let mut bounds = Bounds::of_int(signed);
    for at in nest.writers().run_before(entry) {
        let inst = nest.f.insts[at];
        let Op::Branch { cond, when, lhs, rhs, .. } = inst.op else { continue };
        if inst.width != Width::I32 || cond.is_unsigned() == signed {
            continue;
        }
        let cond = if when { cond.negated() } else { cond };
        if ends_up_in_reg(lhs, at) {
            bounds = bounds.passing(cond, rhs);
        } else if let Operand::Reg(rhs) = rhs
            && ends_up_in_reg(rhs, at)
        {
            bounds = bounds.passing(cond.mirrored(), Operand::Reg(lhs));
        }
    }
    bounds
}
