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

use super::bounds::{Bounds, counter_bounds};
use super::edits::Edits;
use super::nest::{MOST_LEVELS, Nest};
use crate::arith::{BinOp, UnOp, Width};
use crate::ir::{Inst, Op, Operand, Reg};
use crate::names::FastMap;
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

struct Widener<'a, 'f> {
    nest: &'a Nest<'f>,
    counters: FastMap<LoopId, (Counter, Bounds)>,
    results: FastMap<Reg, Known>,
    is_widened: Vec<bool>,
}

pub fn widen(nest: &Nest, edits: &mut Edits) {
    let mut counters = FastMap::default();
    for &id in &nest.open {
        if let Some(evolution) = nest.evolution(id)
            && let Some(counter) = nest.counter(id, &evolution).filter(Counter::tests_next)
            && nest.f.insts[counter.variable.add_at].width == Width::I32
            && let Some(bounds) = counter_bounds(nest, id, &counter)
        {
            counters.insert(id, (counter, bounds));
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
            if let Some(&(ref counter, mut bounds)) = self.counters.get(&id)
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

    /// The test stays as it is, but its mark says that the counter has been dealt with.
    fn widen_counter(&mut self, id: LoopId, edits: &mut Edits) {
        let Counter { variable, test_at, cond, .. } = self.counters[&id].0;
        let Variable { reg, add_at, .. } = variable;
        if std::mem::replace(&mut self.is_widened[test_at], true) {
            return;
        }
        let add = Inst { width: Width::I64, ..self.nest.f.insts[add_at] };
        let op = UnOp::Convert { from: Width::I32, signed: !cond.is_unsigned() };
        edits.insert(self.nest.entry(id), Inst { op: Op::Unary { op, dst: reg, src: reg }, ..add });
        edits.replace(add_at, add);
    }
}
