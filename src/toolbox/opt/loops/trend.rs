//! How each value of a counted loop changes from one round to the next.
//!
//!     L1: t.0 = [m + 8]           fixed, if no store changes the cell
//!     t.1 = row + i               linear, 1 a round
//!     t.2 = i64 convert(t.1)      linear, 1 a round, unless t.1 wraps
//!     [t.0 + t.2*4] = 0           linear, 4 a round
//!
//! The two "if"s are hopes. Whoever relies on them has to test them before the loop.

use super::body::Body;
use super::counter::Counter;
use super::early::{certain_ends, may_run_early};
use super::nest::Nest;
use super::stores::may_overlap;
use crate::arith::{BinOp, UnOp, Width};
use crate::ir::{Address, Base, Op, Operand, Reg};
use crate::names::FastMap;
use crate::toolbox::ir::alias::Access;
use crate::toolbox::ir::loops::LoopId;

/// No stride is longer, so that no product of one with a number of rounds overflows.
const LONGEST_STRIDE: u64 = 1 << 20;

#[derive(Clone, Copy, Default)]
pub struct Trend {
    /// What each round adds. A fixed value has 0.
    pub stride: i64,
    /// Whether it was extended from 32 bits, so that it jumps if those wrap.
    pub is_extended: bool,
    /// Whether it comes from a load in the loop.
    pub is_loaded: bool,
    /// Whether working it out could trap, if such a load were made too early.
    pub is_risky: bool,
}

impl Trend {
    /// That of `self + other * factor`. Two wraps could hide each other, so only one may occur.
    fn plus(self, other: Trend, factor: i64) -> Option<Trend> {
        let stride = self.stride + other.stride * factor;
        let has_vanished = stride == 0 && other.stride != 0;
        if stride.unsigned_abs() > LONGEST_STRIDE || has_vanished {
            return None;
        }
        (!self.is_extended || !other.is_extended).then_some(Trend {
            stride,
            is_extended: self.is_extended || other.is_extended,
            is_loaded: self.is_loaded || other.is_loaded,
            is_risky: self.is_risky || other.is_risky,
        })
    }
}

pub struct Trends<'a, 'f> {
    pub nest: &'a Nest<'f>,
    pub body: &'a Body,
    pub counter: &'a Counter,
    results: FastMap<Reg, Trend>,
}

impl<'a, 'f> Trends<'a, 'f> {
    /// The loop must be innermost. The loads at the indices in `changing` are not fixed.
    pub fn new(
        nest: &'a Nest<'f>,
        id: LoopId,
        body: &'a Body,
        counter: &'a Counter,
        changing: &[usize],
    ) -> Trends<'a, 'f> {
        let mut trends = Trends { nest, body, counter, results: FastMap::default() };
        for (&block, certain_end) in nest.tree.loops[id].blocks.iter().zip(certain_ends(nest, id)) {
            for at in nest.cfg.insts(block) {
                let inst = &nest.f.insts[at];
                if let Some(dst) = inst.op.def()
                    && may_run_early(inst, at < certain_end, false)
                    && !changing.contains(&at)
                    && let Some(trend) = trends.fixed(at).or_else(|| trends.linear(at))
                    && nest.is_written_once(dst)
                {
                    trends.results.insert(dst, trend);
                }
            }
        }
        trends
    }

    /// That of what the instruction at `at` writes.
    pub fn of_result(&self, at: usize) -> Option<Trend> {
        self.results.get(&self.nest.f.insts[at].op.def()?).copied()
    }

    /// Whether that result is fixed, and can be worked out before anything has been tested.
    pub fn is_safe(&self, at: usize) -> bool {
        self.of_result(at).is_some_and(|trend| trend.stride == 0 && !trend.is_risky)
    }

    /// That of an operand of the instruction at `at`. Past the counter's step, nothing is linear.
    pub fn of(&self, operand: Operand, at: usize) -> Option<Trend> {
        let trend = match operand {
            Operand::Reg(reg) if reg == self.counter.reg => {
                Trend { stride: self.counter.step, ..Trend::default() }
            }
            Operand::Reg(reg) if self.body.writes(reg) > 0 => *self.results.get(&reg)?,
            _ => Trend::default(),
        };
        (trend.stride == 0 || at < self.counter.write_at).then_some(trend)
    }

    pub fn of_address(&self, addr: Address, at: usize) -> Option<Trend> {
        let base = match addr.base {
            Base::Reg(reg) => self.of(Operand::Reg(reg), at)?,
            _ => Trend::default(),
        };
        let Some((index, scale)) = addr.index else { return Some(base) };
        base.plus(self.of(Operand::Reg(index), at)?, scale.bytes() as i64)
    }

    /// Whether the store at index `store` may change what the fixed load at `load` reads.
    pub fn may_disturb(&self, store: usize, load: usize) -> bool {
        let [written, read] = [store, load].map(|at| Access::of(&self.nest.f.insts[at]));
        written
            .zip(read)
            .is_some_and(|(written, read)| may_overlap(written, read, self.nest.aliases()))
    }

    fn fixed(&self, at: usize) -> Option<Trend> {
        let inst = &self.nest.f.insts[at];
        let mut all = Some(Trend::default());
        inst.op.uses(|reg| {
            let operand = self.of(Operand::Reg(reg), at).filter(|trend| trend.stride == 0);
            all = all.zip(operand).and_then(|(all, operand)| all.plus(operand, 1));
        });
        let mut trend = all?;
        trend.is_risky |= trend.is_loaded && !may_run_early(inst, false, false);
        trend.is_loaded |= matches!(inst.op, Op::Load { .. });
        Some(trend)
    }

    fn linear(&self, at: usize) -> Option<Trend> {
        let inst = &self.nest.f.insts[at];
        let of = |reg: Reg| self.of(Operand::Reg(reg), at);
        let times = |reg: Reg, factor: i64| Trend::default().plus(of(reg)?, factor);
        match inst.op {
            _ if !matches!(inst.width, Width::I32 | Width::I64) => None,
            Op::Mov { src, .. } => of(src),
            Op::Lea { addr, .. } => self.of_address(addr, at),
            Op::Unary { op: UnOp::Convert { from: Width::I32, .. }, src, .. } => {
                of(src)?.plus(Trend { is_extended: true, ..Trend::default() }, 1)
            }
            Op::Binary { op, lhs, rhs, .. } => match (op, rhs) {
                (BinOp::Add, _) => of(lhs)?.plus(self.of(rhs, at)?, 1),
                (BinOp::Sub, _) => of(lhs)?.plus(self.of(rhs, at)?, -1),
                (BinOp::Mul, Operand::Imm(factor)) => times(lhs, factor.into()),
                (BinOp::Shl, Operand::Imm(places @ 0..32)) => times(lhs, 1 << places),
                _ => None,
            },
            _ => None,
        }
    }
}
