//! Finds a loop's counter: a variable that takes one constant step in each round, and is tested
//! at the bottom. When that test fails, the loop is over.
//!
//!     i = 0                       start
//!     L1: ...
//!     i = i + 1                   step
//!     if i < n goto L1            cond, bound

use super::nest::Nest;
use crate::arith::{BinOp, Cond, Width};
use crate::ir::{Inst, Op, Operand, Reg};
use crate::toolbox::ir::loops::LoopId;
use crate::toolbox::opt::rules::select::mirrored;

pub struct Counter {
    pub reg: Reg,
    pub step: i64,
    /// The indices of the addition, of the write to `reg`, which is mostly the same, and of the test.
    pub add_at: usize,
    pub write_at: usize,
    pub test_at: usize,
    /// There is another round if this holds of the new value and `bound`, which may vary.
    pub cond: Cond,
    pub bound: Operand,
    /// That of the test. The addition may be wider.
    pub width: Width,
}

impl Counter {
    pub fn of(nest: &Nest, id: LoopId) -> Option<Counter> {
        let found = &nest.tree.loops[id];
        let [latch] = found.latches[..] else { return None };
        let test_at = nest.cfg.insts(latch).end - 1;
        let Inst { op, width, .. } = nest.f.insts[test_at];
        let Op::Branch { cond, when, lhs, rhs, target, .. } = op else { return None };
        let goes_back = nest.cfg.block_of_label[target.0 as usize] == found.header;
        let is_in_inner_loop = nest.tree.innermost[latch] != Some(id);
        // If a failed test stayed in the loop, one round could take any number of steps.
        let ends_the_loop = nest.tree.is_exit(latch, latch + 1);
        let is_whole_word = matches!(width, Width::I32 | Width::I64);
        if !goes_back || is_in_inner_loop || !ends_the_loop || !is_whole_word {
            return None;
        }
        let cond = if when { cond } else { cond.negated() };
        let test = Test { at: test_at, width, tested: lhs, cond, bound: rhs };
        test.counter(nest, id).or_else(|| test.mirrored()?.counter(nest, id))
    }

    /// The value in the first round, if it is a constant.
    pub fn start(&self, nest: &Nest, id: LoopId) -> Option<i64> {
        match nest.f.insts[nest.writers().before(nest.entry(id), self.reg)?].op {
            Op::Imm { value, .. } => Some(value),
            _ => None,
        }
    }

    /// How many rounds there are unless the loop is left early, if that is a constant.
    pub fn rounds(&self, nest: &Nest, id: LoopId) -> Option<i64> {
        let Operand::Imm(bound) = self.bound else { return None };
        let start = self.width.extend(self.start(nest, id)?, true);
        let distance = i64::from(bound).checked_sub(start)?;
        let goes_on = |rounds: i64| {
            // A counter that stays within `int` never wraps, and is tested in its true order.
            let value = i32::try_from(rounds.checked_mul(self.step)?.checked_add(start)?).ok()?;
            let keeps_order = !self.cond.is_unsigned() || (value >= 0 && start >= 0 && bound >= 0);
            let holds = BinOp::Compare(self.cond).eval(self.width, value.into(), bound.into())?;
            keeps_order.then_some(holds == 1)
        };
        // Only where it passes the bound can the answer change.
        let near = distance.checked_div(self.step)?.max(1);
        let last =
            [near, near.checked_add(1)?].into_iter().find(|&it| goes_on(it) == Some(false))?;
        let gets_there = last == 1 || (goes_on(1)? && goes_on(last - 1)?);
        gets_there.then_some(last)
    }
}

/// The branch at the bottom of a loop.
#[derive(Clone, Copy)]
struct Test {
    at: usize,
    width: Width,
    tested: Reg,
    cond: Cond,
    bound: Operand,
}

impl Test {
    fn mirrored(self) -> Option<Test> {
        let Operand::Reg(tested) = self.bound else { return None };
        Some(Test { tested, cond: mirrored(self.cond), bound: Operand::Reg(self.tested), ..self })
    }

    /// If the body needs the next value too, the step has become `t = i + 1;  ...;  i = t`.
    fn counter(self, nest: &Nest, id: LoopId) -> Option<Counter> {
        let insts = &nest.f.insts;
        let body = nest.insts(id);
        let only_write = |reg: Reg| {
            let mut writes = body.iter().filter(|&&at| insts[at].op.def() == Some(reg));
            writes.next().copied().filter(|_| writes.next().is_none())
        };
        let mut add_at = only_write(self.tested)?;
        if let Op::Mov { src, .. } = insts[add_at].op {
            add_at = only_write(src)?;
        }
        let Op::Binary { op, dst, lhs: reg, rhs: Operand::Imm(amount) } = insts[add_at].op else {
            return None;
        };
        let step = match op {
            BinOp::Add => i64::from(amount),
            BinOp::Sub => -i64::from(amount),
            _ => return None,
        };
        let write_at = only_write(reg)?;
        let is_copied = insts[write_at].op == Op::Mov { dst: reg, src: dst };
        let is_stepped = dst == reg || (is_copied && nest.is_written_once(dst));
        let latch = nest.cfg.insts(nest.tree.loops[id].latches[0]);
        let is_sound = is_stepped
            && step != 0
            && latch.contains(&write_at)
            && [reg, dst].contains(&self.tested)
            && insts[add_at].width >= self.width;
        let Test { at: test_at, cond, bound, width, .. } = self;
        is_sound.then_some(Counter { reg, step, add_at, write_at, test_at, cond, bound, width })
    }
}
