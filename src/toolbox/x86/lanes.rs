//! Finds the loops whose rounds could run side by side, each in one lane of an xmm register.
//!
//!     L1: t.0 = [p + i*4]         every access takes the next element
//!     t.1 = t.0 + k               k is the same in every round
//!     [q + i*4] = t.1
//!     sum = sum + t.1             integers may be added up in any order
//!     i = i64 i + 1
//!     if i < n goto L1            there is no other jump
//!
//! No round may read a register that an earlier round wrote, but for the sums, and the variables
//! that step and serve only in addresses.

use crate::arith::Width::{I8, I16, I32, I64};
use crate::arith::{BinOp, Cond, Width};
use crate::ir::{Address, Inst, Op, Operand, Reg};
use crate::toolbox::ir::evolution::{Evolution, Variable};

/// The bytes in an xmm register.
pub const VECTOR: i64 = 16;
/// The most instructions in a round.
const LONGEST: usize = 48;
/// The most tests for overlap that are worth making before a loop.
const MOST_TESTS: usize = 8;

/// Two addresses that must lie far enough apart.
#[derive(Clone, Copy, PartialEq)]
pub struct Hazard {
    pub low: Address,
    pub high: Address,
    /// With none, `high` must not be less than a vector above `low`. With the size of `low`'s
    /// elements, it must not be among any that the loop will reach.
    pub element: Option<Width>,
}

pub struct Rounds {
    /// Without the steps and the test. Each address is as at the start of a round.
    pub body: Vec<Inst>,
    pub variables: Vec<Variable>,
    /// All the registers that a round writes.
    written: Vec<Reg>,
    pub counter: Reg,
    /// 1 or -1.
    pub step: i64,
    /// 1 if the accesses go up through memory, and -1 if down.
    direction: i64,
    /// There is surely another round if this holds of the counter and `bound`, at `test_width`.
    pub cond: Cond,
    pub bound: Operand,
    pub test_width: Width,
    /// The integer width of a lane. No element is wider.
    pub lane: Width,
}

impl Rounds {
    /// The loop that `insts` start with, if it is of this kind, with the narrowest lanes it could have.
    pub fn at_start_of(insts: &[Inst]) -> Option<Rounds> {
        let Op::Label(label) = insts[0].op else { return None };
        let is_straight = |inst: &Inst| !inst.op.ends_block() && !matches!(inst.op, Op::Label(_));
        let end = 1 + insts[1..].iter().position(|inst| !is_straight(inst))?;
        if !matches!(insts[end].op, Op::Branch { target, .. } if target == label) {
            return None;
        }
        let round: Vec<Inst> =
            insts[1..=end].iter().copied().filter(|it| it.op != Op::Nop).collect();
        if round.len() > LONGEST {
            return None;
        }
        let all: Vec<usize> = (0..round.len()).collect();
        let evolution = Evolution::new(&round, &all, 0..round.len(), |_| true);
        let counter = evolution.counter().filter(|it| it.meets_bound())?;
        let is_bound_fixed =
            !matches!(counter.bound, Operand::Reg(reg) if !evolution.is_invariant(reg));
        // Testing the old value only adds a round.
        if !is_bound_fixed || !counter.tests_next() && counter.offset != 0 {
            return None;
        }
        let (body, direction) = without_steps(&round[..counter.test_at], &evolution)?;
        let elements = body.iter().filter(|inst| inst.op.address().is_some());
        let lane = elements.map(|inst| inst.width.bytes()).max()?;
        Some(Rounds {
            lane: [I8, I16, I32, I64].into_iter().find(|width| width.bytes() == lane)?,
            body,
            written: round.iter().filter_map(|inst| inst.op.def()).collect(),
            counter: counter.variable.reg,
            step: counter.variable.step,
            direction,
            cond: without_equal(counter.cond),
            bound: counter.bound,
            test_width: counter.width,
            variables: evolution.variables,
        })
    }

    /// How many rounds fit in a register.
    pub fn at_once(&self) -> i64 {
        VECTOR / self.lane.bytes() as i64
    }

    /// How far from this round's element the lowest one of a vector lies.
    pub fn to_lowest(&self, element: Width) -> i64 {
        self.direction.min(0) * (self.at_once() - 1) * element.bytes() as i64
    }

    pub fn is_invariant(&self, reg: Reg) -> bool {
        !self.written.contains(&reg)
    }

    /// If `inst` is `sum = sum op term`, and the only one to mention `sum`: the term.
    pub fn term_of(&self, inst: &Inst) -> Option<Operand> {
        let Op::Binary { op, dst: sum, lhs, rhs } = inst.op else { return None };
        let mut mentions = 0;
        for mut other in self.body.iter().copied() {
            other.op.visit(|reg, _| mentions += u32::from(*reg == sum));
        }
        let can_be_regrouped = matches!(op, BinOp::Add | BinOp::Sub | BinOp::Or | BinOp::Xor);
        if mentions != 2 || !can_be_regrouped || inst.width != self.lane {
            return None;
        }
        if lhs == sum {
            return Some(rhs);
        }
        (rhs == Operand::Reg(sum) && op.commutes()).then_some(Operand::Reg(lhs))
    }

    /// The pairs of addresses, the earlier one first, that have to be tested before the loop.
    /// `None` if they are too many, or one is sure to fail.
    ///
    /// Side by side, an access is made for several rounds before the next is made for any. That
    /// changes the result only if the later one lies less than a vector ahead of the earlier.
    /// In a loop that goes down, "ahead" is below, so there each pair is turned round.
    pub fn hazards(&self) -> Option<Vec<Hazard>> {
        let is_store = |inst: &Inst| matches!(inst.op, Op::Store { .. });
        let mut hazards = Vec::new();
        for (at, second) in self.body.iter().enumerate() {
            let Some(later) = second.op.address() else { continue };
            for first in self.body[..at].iter().filter(|first| is_store(first) || is_store(second))
            {
                let Some(earlier) = first.op.address() else { continue };
                for hazard in self.between((earlier, first.width), (later, second.width))? {
                    if !hazards.contains(&hazard) {
                        hazards.push(hazard);
                    }
                }
            }
        }
        (hazards.len() <= MOST_TESTS).then_some(hazards)
    }

    fn between(&self, earlier: (Address, Width), later: (Address, Width)) -> Option<Vec<Hazard>> {
        // Elements of different sizes drift, and might meet in any round.
        if earlier.1.bytes() != later.1.bytes() {
            let both_ways = [(earlier, later.0), (later, earlier.0)];
            let apart =
                both_ways.map(|((low, size), high)| Hazard { low, high, element: Some(size) });
            return (self.direction > 0).then(|| apart.into());
        }
        let [low, high] =
            if self.direction > 0 { [earlier.0, later.0] } else { [later.0, earlier.0] };
        if low.base != high.base || low.index != high.index {
            return Some(vec![Hazard { low, high, element: None }]);
        }
        let ahead = i64::from(high.offset) - i64::from(low.offset);
        (!(1..VECTOR).contains(&ahead)).then(Vec::new)
    }
}

/// The work of a round, and the direction of its accesses, if each takes the next element.
fn without_steps(round: &[Inst], evolution: &Evolution) -> Option<(Vec<Inst>, i64)> {
    let mut body = Vec::new();
    let mut direction = None;
    for (at, mut inst) in round.iter().copied().enumerate() {
        match &mut inst.op {
            _ if evolution.is_step(at) => continue,
            Op::Load { addr, volatile, .. } | Op::Store { addr, volatile, .. } => {
                let stride = evolution.of_address(*addr, at)?.stride;
                let sign = *direction.get_or_insert(if stride < 0 { -1 } else { 1 });
                if *volatile || stride != sign * inst.width.bytes() as i64 {
                    return None;
                }
                *addr = evolution.at_start_of_round(*addr, at)?;
            }
            _ => {}
        }
        body.push(inst);
    }
    Some((body, direction?))
}

fn without_equal(cond: Cond) -> Cond {
    match cond {
        Cond::Le => Cond::Lt,
        Cond::ULe => Cond::ULt,
        Cond::Ge => Cond::Gt,
        Cond::UGe => Cond::UGt,
        _ => cond,
    }
}
