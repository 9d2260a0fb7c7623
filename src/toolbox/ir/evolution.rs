//! Scalar evolution: how the values of a loop change from one round to the next.
//!
//!     L1: t.0 = row + i           starts at its own first value, and moves by 1 a round
//!     t.1 = i64 convert(t.0)      the same, unless t.0 wraps
//!     [p + t.1*4] = 0             an address that moves by 4
//!     i = i + 1                   i is a variable with the step 1, and is now 1 past its start
//!     if i < n goto L1            so i is the counter
//!
//! Every loop pass asks here, before registers are given out and after.

use crate::arith::{BinOp, Cond, UnOp, Width};
use crate::ir::{Address, Base, Inst, Op, Operand, Reg};
use crate::names::FastMap;
use std::ops::Range;

/// No stride or offset is longer, so that no product of one with a number of rounds overflows.
const LONGEST_STRIDE: u64 = 1 << 20;
/// Through how many instructions a value is followed.
const DEPTH: u32 = 8;

/// In round k, counted from 0, a value is `start + offset + k * stride`.
#[derive(Clone, Copy)]
pub struct Recurrence {
    /// The register whose first value is the start. A variable has that as the loop is entered.
    pub start: Option<Reg>,
    pub offset: i64,
    pub stride: i64,
    /// This holds only of so many low bits.
    pub width: Width,
    /// Whether it was extended from 32 bits, so that it holds only as long as those do not wrap.
    pub may_wrap: bool,
}

impl Recurrence {
    fn fixed(start: Option<Reg>, offset: i64) -> Recurrence {
        Recurrence { start, offset, stride: 0, width: Width::I64, may_wrap: false }
    }

    /// `self + other * factor`, with a start that has no name. Two wraps could hide each other, so
    /// only one may occur.
    fn plus(self, other: Recurrence, factor: i64) -> Option<Recurrence> {
        let stride = self.stride + other.stride * factor;
        let has_vanished = stride == 0 && other.stride != 0;
        let is_sound = !(has_vanished || self.may_wrap && other.may_wrap);
        (is_sound && stride.unsigned_abs() <= LONGEST_STRIDE).then_some(Recurrence {
            start: None,
            offset: 0,
            stride,
            width: self.width.min(other.width),
            may_wrap: self.may_wrap || other.may_wrap,
        })
    }
}

/// A register that takes one constant step in each round: an induction variable.
#[derive(Clone, Copy)]
pub struct Variable {
    pub reg: Reg,
    pub step: i64,
    /// The indices of the addition, and of the write to `reg`. They differ if a copy lies between.
    pub add_at: usize,
    pub write_at: usize,
}

pub struct Evolution<'a> {
    insts: &'a [Inst],
    /// The block that ends each round.
    latch: Range<usize>,
    /// For each register that the loop writes: where, unless that is in doubt.
    writes: FastMap<Reg, Option<usize>>,
    pub variables: Vec<Variable>,
    /// The results that a pass knows, or hopes, to be the same in every round.
    fixed: Vec<Reg>,
}

impl<'a> Evolution<'a> {
    /// `body` has the indices of all that is in the loop. `comes_first` says of a register with one
    /// write whether that is sure to run before the reads that stand after it.
    pub fn new(
        insts: &'a [Inst],
        body: &[usize],
        latch: Range<usize>,
        comes_first: impl Fn(Reg) -> bool,
    ) -> Evolution<'a> {
        let mut writes = FastMap::with_capacity_and_hasher(body.len(), Default::default());
        for &at in body {
            let Some(reg) = insts[at].op.def() else { continue };
            let is_sure = !writes.contains_key(&reg) && (latch.contains(&at) || comes_first(reg));
            writes.insert(reg, is_sure.then_some(at));
        }
        let mut it = Evolution { insts, latch, writes, variables: Vec::new(), fixed: Vec::new() };
        it.variables = it.latch.clone().filter_map(|at| it.variable_written_at(at)).collect();
        it
    }

    /// Follows copies and one addition back from the write at `write_at`, to its own register.
    fn variable_written_at(&self, write_at: usize) -> Option<Variable> {
        let reg = self.insts[write_at].op.def()?;
        self.writes[&reg]?;
        let mut addition = None;
        let mut at = write_at;
        for _ in 0..DEPTH {
            let (src, amount) = sum(&self.insts[at])?;
            if amount != 0 && addition.replace((amount, at)).is_some() {
                return None;
            }
            if src == reg {
                return addition.map(|(step, add_at)| Variable { reg, step, add_at, write_at });
            }
            at = self.writer(src, at)?;
        }
        None
    }

    /// The instruction that has written `reg` in this round, when that at `at` reads it.
    fn writer(&self, reg: Reg, at: usize) -> Option<usize> {
        let write = (*self.writes.get(&reg)?)?;
        let is_earlier = write < at && (self.latch.contains(&at) || !self.latch.contains(&write));
        is_earlier.then_some(write)
    }

    pub fn variable(&self, reg: Reg) -> Option<Variable> {
        self.variables.iter().copied().find(|variable| variable.reg == reg)
    }

    /// Whether the loop leaves `reg` alone.
    pub fn is_invariant(&self, reg: Reg) -> bool {
        !self.writes.contains_key(&reg)
    }

    pub fn take_as_fixed(&mut self, reg: Reg) {
        self.fixed.push(reg);
    }

    /// That of an operand of the instruction at `at`.
    pub fn of(&self, operand: Operand, at: usize) -> Option<Recurrence> {
        self.follow(operand, at, DEPTH)
    }

    /// That of what the instruction at `at` writes.
    pub fn of_result(&self, at: usize) -> Option<Recurrence> {
        self.result(at, DEPTH)
    }

    pub fn of_address(&self, addr: Address, at: usize) -> Option<Recurrence> {
        self.address(addr, at, DEPTH).filter(|it| it.width == Width::I64)
    }

    /// `addr` in terms of the registers as they are at the start of a round.
    pub fn at_start_of_round(&self, addr: Address, at: usize) -> Option<Address> {
        let at_start = |reg: Reg| {
            let value = self.of(Operand::Reg(reg), at).filter(|it| it.width == Width::I64)?;
            let start = value.start?;
            (self.is_invariant(start) || self.variable(start).is_some())
                .then_some((start, value.offset))
        };
        let mut new = addr;
        if let Base::Reg(base) = addr.base {
            let (start, offset) = at_start(base)?;
            new = Address { base: Base::Reg(start), ..new.plus(offset)? };
        }
        if let Some((index, scale)) = addr.index {
            let (start, offset) = at_start(index)?;
            new =
                Address { index: Some((start, scale)), ..new.plus(offset * scale.bytes() as i64)? };
        }
        Some(new)
    }

    /// Whether the instruction at `at` does no more than step a variable, or copy one.
    pub fn is_step(&self, at: usize) -> bool {
        let start = || self.of_result(at)?.start;
        sum(&self.insts[at]).is_some() && start().is_some_and(|reg| self.variable(reg).is_some())
    }

    fn follow(&self, operand: Operand, at: usize, depth: u32) -> Option<Recurrence> {
        let reg = match operand {
            Operand::Imm(value) => return Some(Recurrence::fixed(None, value.into())),
            Operand::Reg(reg) => reg,
        };
        if self.is_invariant(reg) || self.fixed.contains(&reg) {
            return Some(Recurrence::fixed(Some(reg), 0));
        }
        let Some(variable) = self.variable(reg) else {
            return self.result(self.writer(reg, at)?, depth.checked_sub(1)?);
        };
        let offset = if self.writer(reg, at).is_some() { variable.step } else { 0 };
        let width = self.insts[variable.add_at].width;
        Some(Recurrence { start: Some(reg), offset, stride: variable.step, width, may_wrap: false })
    }

    fn result(&self, at: usize, depth: u32) -> Option<Recurrence> {
        let inst = &self.insts[at];
        let of = |reg: Reg| self.follow(Operand::Reg(reg), at, depth);
        let times = |reg: Reg, factor: i64| Recurrence::fixed(None, 0).plus(of(reg)?, factor);
        let own = |value: Recurrence| Recurrence { start: inst.op.def(), offset: 0, ..value };
        let value = match inst.op {
            _ if inst.width.is_float() => return None,
            Op::Mov { src, .. } => return of(src),
            _ if let Some((src, amount)) = sum(inst) => {
                let value = of(src)?;
                Recurrence { offset: value.offset + amount, ..value }
            }
            Op::Lea { addr, .. } => own(self.address(addr, at, depth)?),
            Op::Unary { op: UnOp::Convert { from: Width::I32, .. }, src, .. } => {
                let value = of(src).filter(|it| !it.may_wrap && it.width >= Width::I32)?;
                return Some(own(Recurrence {
                    width: Width::I64,
                    may_wrap: value.stride != 0,
                    ..value
                }));
            }
            Op::Binary { op, lhs, rhs, .. } => own(match (op, rhs) {
                (BinOp::Add, _) => of(lhs)?.plus(self.follow(rhs, at, depth)?, 1)?,
                (BinOp::Sub, _) => of(lhs)?.plus(self.follow(rhs, at, depth)?, -1)?,
                (BinOp::Mul, Operand::Imm(factor)) => times(lhs, factor.into())?,
                (BinOp::Shl, Operand::Imm(places @ 0..32)) => times(lhs, 1 << places)?,
                _ => return None,
            }),
            _ => return None,
        };
        Some(Recurrence { width: value.width.min(inst.width), ..value })
    }

    fn address(&self, addr: Address, at: usize, depth: u32) -> Option<Recurrence> {
        let base = match addr.base {
            Base::Reg(reg) => self.follow(Operand::Reg(reg), at, depth)?,
            _ => Recurrence::fixed(None, 0),
        };
        let Some((index, scale)) = addr.index else { return Some(base) };
        base.plus(self.follow(Operand::Reg(index), at, depth)?, scale.bytes() as i64)
    }

    /// The variable that the latch's branch tests. The caller knows that this jumps to the top of
    /// the loop, or else leaves it.
    pub fn counter(&self) -> Option<Counter> {
        let test_at = self.latch.end - 1;
        let Inst { op, width, .. } = self.insts[test_at];
        let Op::Branch { cond, when, lhs, rhs, .. } = op else { return None };
        let cond = if when { cond } else { cond.negated() };
        let testing = |tested: Operand, cond: Cond, bound: Operand| {
            let value = self.of(tested, test_at)?;
            let variable = self.variable(value.start?)?;
            let is_whole = matches!(width, Width::I32 | Width::I64) && value.width >= width;
            is_whole.then_some(Counter {
                variable,
                offset: value.offset,
                cond,
                bound,
                width,
                test_at,
            })
        };
        let lhs = Operand::Reg(lhs);
        testing(lhs, cond, rhs).or_else(|| testing(rhs, cond.mirrored(), lhs))
    }
}

/// The register and the constant that `inst` adds up. A copy adds 0.
pub fn sum(inst: &Inst) -> Option<(Reg, i64)> {
    let (reg, amount) = match inst.op {
        _ if inst.width.is_float() => return None,
        Op::Mov { src, .. } => (src, 0),
        Op::Binary { op: BinOp::Add, lhs, rhs: Operand::Imm(amount), .. } => (lhs, amount.into()),
        Op::Binary { op: BinOp::Sub, lhs, rhs: Operand::Imm(amount), .. } => {
            (lhs, -i64::from(amount))
        }
        _ => return None,
    };
    (i64::unsigned_abs(amount) <= LONGEST_STRIDE).then_some((reg, amount))
}

/// There is another round if `cond` holds, at `width`, of `bound` and of the variable as the round
/// found it, plus `offset`.
#[derive(Clone, Copy)]
pub struct Counter {
    pub variable: Variable,
    pub offset: i64,
    pub cond: Cond,
    /// It may vary.
    pub bound: Operand,
    pub width: Width,
    pub test_at: usize,
}

impl Counter {
    /// Whether it is the value for the next round that is tested.
    pub fn tests_next(&self) -> bool {
        self.offset == self.variable.step
    }

    /// Whether it goes towards its bound.
    pub fn closes_in(&self) -> bool {
        match self.cond {
            Cond::Lt | Cond::Le | Cond::ULt | Cond::ULe => self.variable.step > 0,
            Cond::Gt | Cond::Ge | Cond::UGt | Cond::UGe => self.variable.step < 0,
            Cond::Ne => true,
            Cond::Eq => false,
        }
    }

    /// Whether it goes there one at a time, and so cannot pass it unseen.
    pub fn meets_bound(&self) -> bool {
        self.closes_in() && self.variable.step.abs() == 1
    }

    /// The trip count, if the value that is tested first is `distance` short of the bound and
    /// passes that test. One that may equal its bound goes on for ever if that is the type's last.
    pub fn rounds_over(&self, distance: i64) -> Option<i64> {
        let steps = distance.checked_div(self.variable.step)?;
        let is_exact = steps >= 0 && steps * self.variable.step == distance;
        if self.may_equal_bound() {
            return (is_exact && self.meets_bound()).then_some(steps + 2);
        }
        (is_exact && self.closes_in()).then_some(steps + 1)
    }

    pub fn may_equal_bound(&self) -> bool {
        matches!(self.cond, Cond::Le | Cond::ULe | Cond::Ge | Cond::UGe)
    }

    /// The trip count from `start`, unless the loop is left early, if that is a constant.
    pub fn rounds(&self, start: i64) -> Option<i64> {
        let Operand::Imm(bound) = self.bound else { return None };
        let step = self.variable.step;
        // Round k tests this plus k steps, counted from 1.
        let start = self.width.extend(start, true).checked_add(self.offset - step)?;
        let distance = i64::from(bound).checked_sub(start)?;
        let goes_on = |rounds: i64| {
            // A counter that stays within `int` never wraps, and is tested in its true order.
            let value = i32::try_from(rounds.checked_mul(step)?.checked_add(start)?).ok()?;
            let keeps_order = !self.cond.is_unsigned() || (value >= 0 && start >= 0 && bound >= 0);
            let holds = BinOp::Compare(self.cond).eval(self.width, value.into(), bound.into())?;
            keeps_order.then_some(holds == 1)
        };
        // Only where it passes the bound can the answer change.
        let near = distance.checked_div(step)?.max(1);
        let last =
            [near, near.checked_add(1)?].into_iter().find(|&it| goes_on(it) == Some(false))?;
        let gets_there = last == 1 || (goes_on(1)? && goes_on(last - 1)?);
        gets_there.then_some(last)
    }
}
