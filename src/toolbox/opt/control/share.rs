//! Code hoisting: computes before a branch what both of its arms begin by computing.
//!
//!                             t.0 = a * b
//!     if c goto L1            if c goto L1
//!     x = a * b               x = t.0
//!     goto L2                 goto L2
//!     L1: y = a * b           L1: y = t.0
//!     L2: z = a * b           L2: z = a * b
//!
//! No path does more work than before. And now one register has the result on both paths, so `cse`
//! can reuse it after they meet.

use crate::arith::BinOp::{Add, Compare, Div, Rem, Sub, UDiv, URem};
use crate::ir::{Function, Inst, Op, Operand, Reg};
use crate::toolbox::opt::survey::{count_jumps, insert_all, label_places, reads_in};
use std::ops::Range;

/// How many instructions of each arm are looked at.
const REACH: usize = 10;

pub fn share(f: &mut Function) {
    let jumps = count_jumps(f);
    let places = label_places(f);
    let mut hoisted = Vec::new();
    for at in 0..f.insts.len() {
        let Op::Branch { target, .. } = f.insts[at].op else { continue };
        let label = places[target.0 as usize];
        // The branch has to be the only way into either arm.
        if label <= at || jumps[target.0 as usize] != 1 || f.insts[label - 1].op.falls_through() {
            continue;
        }
        let first = opening(f, at + 1);
        let second = opening(f, label + 1);
        for one in first.clone() {
            let Some(mut inst) = movable(&f.insts[first.start..=one]) else { continue };
            let is_twin = |&other: &usize| {
                is_same(inst, f.insts[other]) && movable(&f.insts[second.start..=other]).is_some()
            };
            let Some(other) = second.clone().find(is_twin) else { continue };
            let Some(dst) = inst.op.def_mut() else { continue };
            *dst = f.new_reg(f.regs[dst.index()].ty);
            take_from(*dst, f, one..first.end);
            take_from(*dst, f, other..second.end);
            hoisted.push((at, inst));
        }
    }
    insert_all(&mut f.insts, hoisted);
}

/// The instructions from `start` on that are sure to run, one after another.
fn opening(f: &Function, start: usize) -> Range<usize> {
    let goes_on = |inst: &&Inst| {
        !inst.op.ends_block() && !matches!(inst.op, Op::Label(_) | Op::Arg { .. } | Op::Call { .. })
    };
    start..start + f.insts[start..].iter().take(REACH).take_while(goes_on).count()
}

/// The last of `arm`, if it is worth sharing and could as well be the first.
fn movable(arm: &[Inst]) -> Option<Inst> {
    let (&last, before) = arm.split_last()?;
    let may_trap = match last.op {
        // These cost no more than the copy would, or become part of a branch.
        Op::Binary { op: Add | Sub, rhs: Operand::Imm(_), .. }
        | Op::Binary { op: Compare(_), .. } => return None,
        Op::Binary { op, .. } => matches!(op, Div | Rem | UDiv | URem),
        _ => return None,
    };
    let is_in_the_way = |inst: &Inst| match inst.op.def() {
        Some(reg) if reads_in(&[last], reg) > 0 => true,
        Some(_) => may_trap && matches!(inst.op, Op::Load { volatile: true, .. }),
        None => may_trap,
    };
    (!before.iter().any(is_in_the_way)).then_some(last)
}

fn is_same(one: Inst, other: Inst) -> bool {
    let Op::Binary { op, lhs, rhs, .. } = one.op else { return false };
    let Op::Binary { op: other_op, lhs: left, rhs: right, .. } = other.op else { return false };
    let is_mirrored = op.commutes() && Operand::Reg(lhs) == right && rhs == Operand::Reg(left);
    op == other_op && one.width == other.width && ((lhs, rhs) == (left, right) || is_mirrored)
}

/// Makes the first of `code` a copy of `shared`. The rest read that too, and so may follow it up.
fn take_from(shared: Reg, f: &mut Function, code: Range<usize>) {
    let Some((first, rest)) = f.insts[code].split_first_mut() else { return };
    let Some(dst) = first.op.def() else { return };
    first.op = Op::Mov { dst, src: shared };
    for inst in rest {
        inst.op.uses_mut(|reg| {
            if *reg == dst {
                *reg = shared;
            }
        });
        if inst.op.def() == Some(dst) {
            break;
        }
    }
}
