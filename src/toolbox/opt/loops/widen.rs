//! Widening: counts in 64 bits, so that an `int` index need not be extended in every round.
//!
//!                                 i = i64 convert(i)
//!     L1: t.0 = i - 1             L1: t.0 = i64 i - 1
//!     t.1 = i64 convert(t.0)      t.1 = t.0
//!     x = [p + t.1*4]             x = [p + t.1*4]
//!     i = i + 1                   i = i64 i + 1
//!     if i < n goto L1            if i < n goto L1
//!
//! The low 32 bits stay what they were, so no other reader notices. An extension goes only where
//! the bounds of the counter show that nothing on the way to it wraps.
//!
//! After `i <= n` the step itself may wrap. Then the test is made in 64 bits, where it fails at
//! that point, and the old test behind it starts the loop afresh with the wrapped value.

use super::bounds::{Bounds, counter_bounds};
use super::edits::Edits;
use super::index::give_index;
use super::nest::{MOST_LEVELS, Nest};
use crate::arith::{BinOp, Cond, UnOp, Width};
use crate::ir::{Inst, Odds, Op, Operand, Reg};
use crate::names::FastMap;
use crate::toolbox::ir::build::Builder;
use crate::toolbox::ir::evolution::{Counter, Variable};
use crate::toolbox::ir::loops::LoopId;

/// A register that would hold a number within `bounds`, in all 64 bits, if its source were widened.
#[derive(Clone, Copy)]
struct Known {
    bounds: Bounds,
    source: Source,
}

#[derive(Clone, Copy)]
enum Source {
    Counter(LoopId),
    /// An instruction, and the loop that it is in.
    Inst(usize, LoopId),
}

/// A counter, and its values before its step.
#[derive(Clone, Copy)]
struct Counted {
    counter: Counter,
    bounds: Bounds,
    may_wrap: bool,
}

struct Widener<'a, 'f> {
    nest: &'a Nest<'f>,
    counters: FastMap<LoopId, Counted>,
    results: FastMap<Reg, Known>,
    is_widened: Vec<bool>,
}

pub fn widen(nest: &Nest, edits: &mut Edits) {
    let mut counters = FastMap::default();
    for &id in &nest.open {
        if give_index(nest, id, edits).is_none() {
            counters.extend(counted(nest, id).map(|it| (id, it)));
        }
    }
    if counters.is_empty() {
        return;
    }
    let is_widened = vec![false; nest.f.insts.len()];
    let mut widener = Widener { nest, counters, results: FastMap::default(), is_widened };
    for block in nest.cfg.blocks() {
        let Some(id) = nest.tree.innermost[block] else { continue };
        for at in nest.cfg.insts(block) {
            widener.visit(at, id, edits);
        }
    }
}

fn counted(nest: &Nest, id: LoopId) -> Option<Counted> {
    let evolution = nest.evolution(id)?;
    let counter = nest.counter(id, &evolution).filter(Counter::tests_next)?;
    if nest.f.insts[counter.variable.add_at].width != Width::I32 {
        return None;
    }
    if let Some(bounds) = counter_bounds(nest, id, &counter) {
        return Some(Counted { counter, bounds, may_wrap: false });
    }
    let is_bound_fixed =
        !matches!(counter.bound, Operand::Reg(reg) if !evolution.is_invariant(reg));
    let can_restart = counter.closes_in() && counter.cond != Cond::Ne && is_bound_fixed;
    // An unsigned counter that goes below zero would seem huge in 64 bits, and not fail.
    let is_ordered = !counter.cond.is_unsigned() || counter.variable.step > 0;
    let bounds = Bounds::of_int(!counter.cond.is_unsigned());
    (can_restart && is_ordered).then_some(Counted { counter, bounds, may_wrap: true })
}

impl Widener<'_, '_> {
    fn visit(&mut self, at: usize, id: LoopId, edits: &mut Edits) -> Option<()> {
        let inst = self.nest.f.insts[at];
        match inst.op {
            Op::Binary { op, dst, lhs, rhs } if inst.width == Width::I32 => {
                let left = self.known(lhs, at, id)?.bounds;
                let right = match rhs {
                    Operand::Imm(value) => Bounds::exactly(value.into()),
                    Operand::Reg(reg) => self.known(reg, at, id)?.bounds,
                };
                let bounds = left.combined(op, right)?;
                if self.nest.is_written_once(dst) {
                    self.results.insert(dst, Known { bounds, source: Source::Inst(at, id) });
                }
            }
            Op::Unary { op: UnOp::Convert { from: Width::I32, signed }, dst, src } => {
                let known = self.known(src, at, id)?;
                if !inst.width.is_float() && Bounds::of_int(signed).contains(known.bounds) {
                    edits.replace(at, Inst { op: Op::Mov { dst, src }, ..inst });
                    self.widen_up_to(known.source, edits);
                }
            }
            _ => {}
        }
        Some(())
    }

    /// What is known of `reg` for the instruction at `at`, which is in the loop `id`.
    fn known(&self, reg: Reg, at: usize, id: LoopId) -> Option<Known> {
        let around = std::iter::successors(Some(id), |&id| self.nest.tree.loops[id].parent);
        for id in around.take(MOST_LEVELS) {
            if let Some(&Counted { counter, mut bounds, .. }) = self.counters.get(&id)
                && counter.variable.reg == reg
            {
                if counter.variable.write_at < at && at <= counter.test_at {
                    bounds = bounds.combined(BinOp::Add, Bounds::exactly(counter.variable.step))?;
                }
                return Some(Known { bounds, source: Source::Counter(id) });
            }
        }
        self.results.get(&reg).copied()
    }

    /// Widens `source`, and all that it is computed from.
    fn widen_up_to(&mut self, source: Source, edits: &mut Edits) {
        let insts = &self.nest.f.insts;
        let mut work = vec![source];
        while let Some(source) = work.pop() {
            match source {
                Source::Inst(at, id) if !std::mem::replace(&mut self.is_widened[at], true) => {
                    edits.replace(at, Inst { width: Width::I64, ..insts[at] });
                    insts[at]
                        .op
                        .uses(|reg| work.extend(self.known(reg, at, id).map(|it| it.source)));
                }
                Source::Counter(id) => self.widen_counter(id, edits),
                Source::Inst(..) => {}
            }
        }
    }

    /// The mark on its test says that a counter has been dealt with.
    fn widen_counter(&mut self, id: LoopId, edits: &mut Edits) {
        let Counted { counter, may_wrap, .. } = self.counters[&id];
        let Variable { reg, add_at, .. } = counter.variable;
        if std::mem::replace(&mut self.is_widened[counter.test_at], true) {
            return;
        }
        if may_wrap {
            self.restart_if_wrapped(id, counter, edits);
        }
        let add = Inst { width: Width::I64, ..self.nest.f.insts[add_at] };
        let op = UnOp::Convert { from: Width::I32, signed: !counter.cond.is_unsigned() };
        edits.insert(self.nest.entry(id), Inst { op: Op::Unary { op, dst: reg, src: reg }, ..add });
        edits.replace(add_at, add);
    }

    fn restart_if_wrapped(&self, id: LoopId, counter: Counter, edits: &mut Edits) {
        let test = self.nest.f.insts[counter.test_at];
        let Op::Branch { target, .. } = test.op else { return };
        let cond = counter.cond;
        let lhs = counter.variable.reg;
        let afresh = edits.new_label();
        let mut before = edits.before(self.nest.entry(id), test.pos);
        let bound = before.in_reg(counter.bound);
        let rhs = Operand::Reg(before.extended(bound, Width::I32, !cond.is_unsigned()));
        before.push(Width::I64, Op::Label(afresh));
        edits.before(counter.test_at, test.pos).jump_if(Width::I64, lhs, cond, rhs, target);
        let op = Op::Branch { cond, when: true, odds: Odds::Hardly, lhs, rhs, target: afresh };
        edits.replace(counter.test_at, Inst { op, ..test });
    }
}
