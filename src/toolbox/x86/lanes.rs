//! Finds the loops whose rounds could run side by side, each in one lane of an xmm register.
//!
//!     L1: t.0 = [p + i*4]         every access takes the next element
//!     t.1 = t.0 + k               k is the same in every round
//!     [q + i*4] = t.1
//!     sum = sum + t.1             integers may be added up in any order
//!     i = i64 i + 1
//!     if i < n goto L1            there is no other jump
//!
//! No round may read a register that an earlier round wrote, but for the counter and the sums.

use crate::arith::{BinOp, Cond, Width};
use crate::ir::{Address, Base, Inst, Op, Operand, Reg};

/// The bytes in an xmm register.
pub const VECTOR: i64 = 16;
/// The most instructions in a round.
const LONGEST: usize = 48;
/// The most tests for overlap that are worth making before a loop.
const MOST_TESTS: usize = 8;

pub struct Rounds {
    /// Without the step and the test.
    pub body: Vec<Inst>,
    pub counter: Reg,
    /// 1 or -1.
    pub step: i64,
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
        let Op::Branch { cond, when, lhs, rhs, target, .. } = insts[end].op else { return None };
        if target != label || insts[end].width.is_float() {
            return None;
        }
        let mut body = insts[1..end].to_vec();
        body.retain(|inst| inst.op != Op::Nop);
        let (counter, step) = counter_of(body.pop()?)?;
        let cond = if when { cond } else { cond.negated() };
        let (cond, bound) = match rhs {
            _ if lhs == counter => (cond, rhs),
            Operand::Reg(reg) if reg == counter => (cond.mirrored(), Operand::Reg(lhs)),
            _ => return None,
        };
        let cond = match (cond, step) {
            (Cond::Lt | Cond::Le, 1) => Cond::Lt,
            (Cond::ULt | Cond::ULe, 1) => Cond::ULt,
            (Cond::Gt | Cond::Ge, -1) => Cond::Gt,
            (Cond::UGt | Cond::UGe, -1) => Cond::UGt,
            (Cond::Ne, _) => Cond::Ne,
            _ => return None,
        };
        let lane = body.iter().filter_map(|inst| Some(inst.op.address()?.index?.1)).max()?;
        let test_width = insts[end].width;
        let rounds = Rounds { body, counter, step, cond, bound, test_width, lane };
        rounds.are_independent().then_some(rounds)
    }

    /// How many rounds fit in a register.
    pub fn at_once(&self) -> i64 {
        VECTOR / self.lane.bytes() as i64
    }

    /// How far from this round's element the lowest one of a vector lies.
    pub fn to_lowest(&self, element: Width) -> i64 {
        self.step.min(0) * (self.at_once() - 1) * element.bytes() as i64
    }

    pub fn is_invariant(&self, reg: Reg) -> bool {
        reg != self.counter && self.body.iter().all(|inst| inst.op.def() != Some(reg))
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

    fn are_independent(&self) -> bool {
        let is_bound_fixed = match self.bound {
            Operand::Reg(reg) => self.is_invariant(reg),
            Operand::Imm(_) => true,
        };
        let is_fit = |inst: &Inst| match inst.op {
            _ if inst.op.def() == Some(self.counter) => false,
            Op::Load { addr, volatile, .. } | Op::Store { addr, volatile, .. } => {
                !volatile && self.takes_next(addr, inst.width)
            }
            _ => true,
        };
        let is_whole_word = self.test_width >= Width::I32;
        self.body.len() <= LONGEST
            && is_whole_word
            && is_bound_fixed
            && self.body.iter().all(is_fit)
    }

    /// Whether `addr` moves on by one element in each round.
    fn takes_next(&self, addr: Address, element: Width) -> bool {
        let Some((index, scale)) = addr.index else { return false };
        let is_base_fixed = match addr.base {
            Base::Reg(base) => self.is_invariant(base),
            _ => true,
        };
        is_base_fixed && index == self.counter && scale.bytes() == element.bytes()
    }

    /// The pairs of addresses, the earlier one first, that have to be tested before the loop.
    /// `None` if they are too many, or one is sure to fail.
    ///
    /// Side by side, an access is made for several rounds before the next is made for any. That
    /// changes the result only if the later one lies less than a vector ahead of the earlier.
    /// In a loop that goes down, "ahead" is below, so there each pair is turned round.
    pub fn hazards(&self) -> Option<Vec<[Address; 2]>> {
        let is_store = |inst: &Inst| matches!(inst.op, Op::Store { .. });
        let mut hazards = Vec::new();
        for (at, second) in self.body.iter().enumerate() {
            let Some(later) = second.op.address() else { continue };
            for first in self.body[..at].iter().filter(|first| is_store(first) || is_store(second))
            {
                let Some(earlier) = first.op.address() else { continue };
                // Elements of different sizes drift, and might meet in any round.
                if earlier.index != later.index {
                    return None;
                }
                let [low, high] = if self.step > 0 { [earlier, later] } else { [later, earlier] };
                let ahead = i64::from(high.offset) - i64::from(low.offset);
                if low.base == high.base && (1..VECTOR).contains(&ahead) {
                    return None;
                }
                if low.base != high.base && !hazards.contains(&[low, high]) {
                    hazards.push([low, high]);
                }
            }
        }
        (hazards.len() <= MOST_TESTS).then_some(hazards)
    }
}

/// The register that `inst` counts up or down by one, and the step.
fn counter_of(inst: Inst) -> Option<(Reg, i64)> {
    let Op::Binary { op, dst, lhs, rhs: Operand::Imm(amount @ (1 | -1)) } = inst.op else {
        return None;
    };
    let step = match op {
        BinOp::Add => amount,
        BinOp::Sub => -amount,
        _ => return None,
    };
    (dst == lhs && inst.width == Width::I64).then_some((dst, step.into()))
}
