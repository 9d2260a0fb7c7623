//! The other half of `widen`: gives a loop that steps through memory with pointers one index in
//! their place.
//!
//!                                 (rounds = how many there will be);  k = 0
//!     L1: t.0 = [q]               L1: t.0 = [q + k*4]
//!     [p] = t.0                   [p + k*4] = t.0
//!     p = p + 4;  q = q + 4       k = k + 1
//!     n = n - 1                   if k != rounds goto L1
//!     if n > 0 goto L1            p = p + k*4;  q = q + k*4;  n = n - k
//!
//! One addition then does the work of three, and a loop that ends at a pointer has a counter.

use super::body::Body;
use super::edits::Edits;
use super::nest::Nest;
use super::stretch::stretch;
use crate::arith::Width::{F80, I32, I64};
use crate::arith::{BinOp, Cond};
use crate::ir::{Base, Inst, Op, Operand, Reg};
use crate::toolbox::ir::build::Builder;
use crate::toolbox::ir::evolution::{Counter, Evolution};
use crate::toolbox::ir::loops::LoopId;
use crate::toolbox::opt::survey::reads_in;
use std::ops::Range;

const LONGEST: usize = 40;

/// Returns `None`, with nothing changed, if the loop is of another kind.
pub fn give_index(nest: &Nest, id: LoopId, edits: &mut Edits) -> Option<()> {
    let insts = stretch(nest, id, LONGEST).filter(|_| nest.tree.loops[id].blocks.len() == 1)?;
    let evolution = nest.evolution(id)?;
    let counter = nest.counter(id, &evolution)?;
    let test_at = counter.test_at;
    let test = nest.f.insts[test_at];
    let Op::Branch { target, .. } = test.op else { return None };
    let Uses { steps, accesses, direction } = uses(nest, id, &evolution, insts.start..test_at)?;
    let pointer = Base::Reg(counter.variable.reg);
    let is_pointer =
        accesses.iter().any(|(_, inst)| inst.op.address().is_some_and(|it| it.base == pointer));
    let end = strict(counter, &evolution, is_pointer)?;

    let mut before = edits.before(insts.start, test.pos);
    let rounds = count_rounds(end, &mut before);
    let last = before.compute(BinOp::Mul, rounds, number(direction));
    let index = before.constant(0);
    for (at, mut inst) in accesses {
        let scale = if inst.width.is_float() { inst.width.other_kind() } else { inst.width };
        inst.op.address_mut()?.index = Some((index, scale));
        edits.replace(at, inst);
    }
    for at in steps {
        edits.remove(at, nest.f.insts[at]);
    }

    edits.remove(test_at, test);
    let mut bottom = edits.before(test_at, test.pos);
    bottom.add_to(index, number(direction));
    bottom.jump_if(I64, index, Cond::Ne, Operand::Reg(last), target);
    for variable in &evolution.variables {
        let travel = bottom.compute(BinOp::Mul, index, number(variable.step * direction));
        bottom.add_to(variable.reg, Operand::Reg(travel));
    }
    Some(())
}

/// Steps and offsets are small.
fn number(value: i64) -> Operand {
    Operand::Imm(value as i32)
}

/// What a round does with the variables that step.
#[derive(Default)]
struct Uses {
    /// The indices of the steps, and of the copies that are taken on the way.
    steps: Vec<usize>,
    /// Each load or store through one, with its address as at the start of the round.
    accesses: Vec<(usize, Inst)>,
    /// 1 if those go up, and -1 if down.
    direction: i64,
}

/// `None` unless the variables serve only as pointers that all go from one element to the next.
fn uses(nest: &Nest, id: LoopId, evolution: &Evolution, insts: Range<usize>) -> Option<Uses> {
    let body = Body::new(nest, id);
    let mut found = Uses::default();
    let mut moving: Vec<Reg> = evolution.variables.iter().map(|variable| variable.reg).collect();
    for at in insts {
        let mut inst = nest.f.insts[at];
        let reads: u32 = moving.iter().map(|&reg| reads_in(&[inst], reg)).sum();
        match inst.op {
            _ if reads == 0 => {}
            Op::Load { addr, .. } | Op::Store { addr, .. }
                if reads == 1 && addr.index.is_none() =>
            {
                let stride = evolution.of_address(addr, at)?.stride;
                if found.direction == 0 {
                    found.direction = stride.signum();
                }
                let takes_next = stride == found.direction * inst.width.bytes() as i64;
                let addr = evolution.at_start_of_round(addr, at)?;
                *inst.op.address_mut()? = addr;
                found
                    .accesses
                    .push((takes_next && stride != 0 && inst.width != F80).then_some((at, inst))?);
            }
            op if evolution.is_step(at) => {
                let dst = op.def()?;
                if evolution.variable(dst).is_none() {
                    moving.push(body.is_local(dst, nest).then_some(dst)?);
                }
                found.steps.push(at);
            }
            _ => return None,
        }
    }
    (found.direction != 0).then_some(found)
}

/// The counter with a test that has no "or equal", if the rounds can be counted beforehand.
fn strict(mut counter: Counter, evolution: &Evolution, is_pointer: bool) -> Option<Counter> {
    match (counter.cond, counter.bound) {
        (_, Operand::Reg(reg)) if !evolution.is_invariant(reg) => return None,
        (Cond::Ge, Operand::Imm(0)) => {
            counter.cond = Cond::Gt;
            counter.bound = Operand::Imm(-1);
        }
        (Cond::Le | Cond::ULe | Cond::Ge | Cond::UGe, _) => return None,
        _ => {}
    }
    // A pointer that stepped over its bound, or wrapped, would run out of memory and trap.
    let must_stop = is_pointer && counter.width == I64 && counter.closes_in();
    (counter.meets_bound() || must_stop).then_some(counter)
}

/// One round, and another for each step from the first value that is tested to the bound.
fn count_rounds(counter: Counter, out: &mut impl Builder) -> Reg {
    let Counter { variable, offset, cond, bound, width, .. } = counter;
    let first = out.compute(BinOp::Add, variable.reg, number(offset));
    let limit = out.in_reg(bound);
    let [low, high] = if variable.step > 0 { [first, limit] } else { [limit, first] };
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
    let size = variable.step.abs();
    let rounded_up = out.compute(BinOp::Add, distance, number(2 * size - 1));
    out.compute(BinOp::UShr, rounded_up, number(size.ilog2().into()))
}
