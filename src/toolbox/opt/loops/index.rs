//! Indexing: gives a loop that steps through memory with pointers one index in their place.
//!
//!                                 (rounds = how many there will be);  k = 0
//!     L1: t.0 = [q]               L1: t.0 = [q + k*4]
//!     [p] = t.0                   [p + k*4] = t.0
//!     p = p + 4;  q = q + 4       k = k + 1
//!     n = n - 1                   if k != rounds goto L1
//!     if n > 0 goto L1            p = p + k*4;  q = q + k*4;  n = n - k
//!
//! One addition then does the work of three, and above all this is the form that `vectorise` knows.

use super::body::Body;
use super::edits::Edits;
use super::nest::Nest;
use super::steps::{Stepped, Steps};
use super::stretch::stretch;
use crate::arith::Width::{self, I8, I16, I32, I64};
use crate::arith::{BinOp, Cond};
use crate::ir::{Address, Base, Inst, Op, Operand, Reg};
use crate::toolbox::ir::build::Builder;
use crate::toolbox::ir::loops::LoopId;
use crate::toolbox::opt::rules::select::mirrored;

const LONGEST: usize = 40;

pub fn index(nest: &Nest, edits: &mut Edits) {
    for &id in &nest.open {
        if nest.tree.loops[id].blocks.len() == 1 {
            index_loop(nest, id, edits);
        }
    }
}

fn index_loop(nest: &Nest, id: LoopId, edits: &mut Edits) -> Option<()> {
    let insts = stretch(nest, id, LONGEST)?;
    let test_at = insts.end - 1;
    let test = nest.f.insts[test_at];
    let Op::Branch { target, .. } = test.op else { return None };
    let body = Body::new(nest, id);
    let steps = Steps::of(nest, insts.start..test_at, &body)?;
    let direction = steps.pointers.first()?.1.step.signum();
    let takes_next = |&(at, pointer): &(usize, Stepped)| {
        pointer.step == direction * nest.f.insts[at].width.bytes() as i64
    };
    if !steps.pointers.iter().all(takes_next) {
        return None;
    }
    let end = End::of(test, &steps, &body)?;
    let mut accesses = Vec::new();
    for &(at, pointer) in &steps.pointers {
        let mut inst = nest.f.insts[at];
        let addr = inst.op.address_mut()?;
        *addr = Address { base: Base::Reg(pointer.variable), ..addr.plus(pointer.offset)? };
        let scale = [I8, I16, I32, I64].into_iter().find(|it| it.bytes() == inst.width.bytes())?;
        accesses.push((at, inst, scale));
    }

    let mut before = edits.before(insts.start, test.pos);
    let rounds = count_rounds(end, &mut before);
    let last = before.compute(BinOp::Mul, rounds, number(direction));
    let index = before.constant(0);
    for (at, mut inst, scale) in accesses {
        inst.op.address_mut()?.index = Some((index, scale));
        edits.replace(at, inst);
    }
    for &at in &steps.writes {
        edits.remove(at, nest.f.insts[at]);
    }

    edits.remove(test_at, test);
    let mut bottom = edits.before(test_at, test.pos);
    bottom.add_to(index, number(direction));
    bottom.jump_if(I64, index, Cond::Ne, Operand::Reg(last), target);
    for variable in &steps.variables {
        let travel = bottom.compute(BinOp::Mul, index, number(variable.step * direction));
        bottom.add_to(variable.variable, Operand::Reg(travel));
    }
    Some(())
}

/// Steps and offsets are small.
fn number(value: i64) -> Operand {
    Operand::Imm(value as i32)
}

/// There is another round as long as `cond` holds of `tested` and `bound`.
struct End {
    tested: Stepped,
    cond: Cond,
    bound: Operand,
    width: Width,
}

impl End {
    /// `None` unless `tested` goes towards the bound, and cannot pass it unseen.
    fn of(test: Inst, steps: &Steps, body: &Body) -> Option<End> {
        let Op::Branch { cond, when, lhs, rhs, .. } = test.op else { return None };
        let cond = if when { cond } else { cond.negated() };
        let (tested, cond, bound) = match (steps.value(lhs), rhs) {
            (Some(tested), _) => (tested, cond, rhs),
            (None, Operand::Reg(rhs)) => (steps.value(rhs)?, mirrored(cond), Operand::Reg(lhs)),
            _ => return None,
        };
        let (cond, bound) = match (cond, bound) {
            (_, Operand::Reg(reg)) if body.writes(reg) > 0 => return None,
            (Cond::Ge, Operand::Imm(0)) => (Cond::Gt, Operand::Imm(-1)),
            other => other,
        };
        let closes_in = match cond {
            Cond::Lt | Cond::ULt => tested.step > 0,
            Cond::Gt | Cond::UGt => tested.step < 0,
            _ => cond == Cond::Ne,
        };
        // A pointer that stepped over its bound, or wrapped, would run out of memory and trap.
        let is_pointer = steps.pointers.iter().any(|(_, it)| it.variable == tested.variable);
        let cannot_pass = tested.step.abs() == 1 || (is_pointer && test.width == I64);
        let is_exact = (I32..=tested.width).contains(&test.width);
        (closes_in && cannot_pass && is_exact).then_some(End {
            tested,
            cond,
            bound,
            width: test.width,
        })
    }
}

/// One round, and another for each step from the first value that is tested to the bound.
fn count_rounds(End { tested, cond, bound, width }: End, out: &mut impl Builder) -> Reg {
    let first = out.compute(BinOp::Add, tested.variable, number(tested.offset));
    let limit = out.in_reg(bound);
    let [low, high] = if tested.step > 0 { [first, limit] } else { [limit, first] };
    let mut distance = out.compute(BinOp::Sub, high, Operand::Reg(low));
    if width == I32 {
        distance = out.extended(distance, I32, false);
    }
    if cond != Cond::Ne {
        let op = BinOp::Compare(cond);
        let test = out.value(width, |dst| Op::Binary { op, dst, lhs: first, rhs: bound });
        let otherwise = out.constant(0);
        distance = out.value(I64, |dst| Op::Select { dst, test, then: distance, otherwise });
    }
    let size = tested.step.abs();
    let rounded_up = out.compute(BinOp::Add, distance, number(2 * size - 1));
    out.compute(BinOp::UShr, rounded_up, number(size.ilog2().into()))
}
