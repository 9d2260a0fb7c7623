//! The values of a counted loop that may be the same in every round, if no store changes them.
//!
//!     L1: t.0 = [m + 8]           fixed, if no store changes the cell
//!     t.1 = t.0 * 4               fixed too, and comes from a load
//!
//! That is a hope. Whoever relies on it has to test it before the loop.

use super::body::Body;
use super::early::{certain_ends, may_run_early};
use super::nest::Nest;
use super::stores::may_overlap;
use crate::ir::{Op, Operand, Reg};
use crate::names::FastMap;
use crate::toolbox::ir::alias::Access;
use crate::toolbox::ir::evolution::{Counter, Evolution};
use crate::toolbox::ir::loops::LoopId;

#[derive(Clone, Copy, Default)]
pub struct Fixed {
    /// Whether it comes from a load in the loop.
    pub is_loaded: bool,
    /// Whether working it out could trap, if such a load were made too early.
    pub is_risky: bool,
}

pub struct Hopes<'a, 'f> {
    pub nest: &'a Nest<'f>,
    pub body: &'a Body,
    pub counter: Counter,
    /// It takes the hopes for true.
    pub evolution: Evolution<'f>,
    results: FastMap<Reg, Fixed>,
}

impl<'a, 'f> Hopes<'a, 'f> {
    /// The loop must be innermost. The loads at the indices in `changing` are not fixed.
    pub fn new(nest: &'a Nest<'f>, id: LoopId, body: &'a Body, changing: &[usize]) -> Option<Self> {
        let evolution = nest.evolution(id)?;
        let counter = nest.counter(id, &evolution)?;
        let mut hopes = Hopes { nest, body, counter, evolution, results: FastMap::default() };
        for (&block, certain_end) in nest.tree.loops[id].blocks.iter().zip(certain_ends(nest, id)) {
            for at in nest.cfg.insts(block) {
                let inst = &nest.f.insts[at];
                if let Some(dst) = inst.op.def()
                    && may_run_early(inst, at < certain_end, false)
                    && !changing.contains(&at)
                    && let Some(fixed) = hopes.of_operands(at)
                    && nest.is_written_once(dst)
                {
                    hopes.results.insert(dst, fixed);
                    hopes.evolution.take_as_fixed(dst);
                }
            }
        }
        Some(hopes)
    }

    /// If what the instruction at `at` writes is fixed.
    pub fn of_result(&self, at: usize) -> Option<Fixed> {
        self.results.get(&self.nest.f.insts[at].op.def()?).copied()
    }

    /// Whether that result is fixed, and can be worked out before anything has been tested.
    pub fn is_safe(&self, at: usize) -> bool {
        self.of_result(at).is_some_and(|fixed| !fixed.is_risky)
    }

    pub fn of(&self, operand: Operand) -> Option<Fixed> {
        match operand {
            Operand::Reg(reg) if !self.evolution.is_invariant(reg) => {
                self.results.get(&reg).copied()
            }
            _ => Some(Fixed::default()),
        }
    }

    /// Whether the store at index `store` may change what the fixed load at `load` reads.
    pub fn may_disturb(&self, store: usize, load: usize) -> bool {
        let [written, read] = [store, load].map(|at| Access::of(&self.nest.f.insts[at]));
        written
            .zip(read)
            .is_some_and(|(written, read)| may_overlap(written, read, self.nest.aliases()))
    }

    fn of_operands(&self, at: usize) -> Option<Fixed> {
        let inst = &self.nest.f.insts[at];
        let mut all = Fixed::default();
        let mut are_fixed = true;
        inst.op.uses(|reg| match self.of(Operand::Reg(reg)) {
            Some(operand) => {
                all.is_loaded |= operand.is_loaded;
                all.is_risky |= operand.is_risky;
            }
            None => are_fixed = false,
        });
        all.is_risky |= all.is_loaded && !may_run_early(inst, false, false);
        all.is_loaded |= matches!(inst.op, Op::Load { .. });
        are_fixed.then_some(all)
    }
}
