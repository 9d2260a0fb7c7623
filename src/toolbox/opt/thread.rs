//! Jump threading: skips a test whose answer is known on the way in.
//!
//!     r = 0                   r = 0
//!     goto L1                 goto L3
//!     ...                     ...
//!     L1: if r != 0 goto L2   L1: if r != 0 goto L2
//!                             L3:
//!
//! An inlined function's `return 0`, followed by the caller's test of it, has just this shape.

use super::survey::label_places;
use crate::arith::BinOp;
use crate::ir::{Function, Inst, Op, Operand, Reg};

/// A new instruction, to go after the one at an index.
struct Addition {
    after: usize,
    op: Op,
}

pub fn thread(f: &mut Function) {
    let places = label_places(f);
    let past_labels = past_labels(f);
    let mut additions = Vec::new();
    for at in 1..f.insts.len() {
        let Op::Imm { dst, value } = f.insts[at - 1].op else { continue };
        let (Op::Jump(label) | Op::Label(label)) = f.insts[at].op else { continue };
        let start = places[label.0 as usize];
        // A jump backwards closes a loop, which is best left with one top.
        if start < at {
            continue;
        }
        let test_at = past_labels[start];
        let Some(&test) = f.insts.get(test_at) else { continue };
        let Op::Branch { target, .. } = test.op else { continue };
        let Some(is_taken) = is_taken(test, dst, value) else { continue };
        let destination = if is_taken {
            target
        } else {
            let past_test = f.new_label();
            additions.push(Addition { after: test_at, op: Op::Label(past_test) });
            past_test
        };
        match &mut f.insts[at].op {
            Op::Jump(label) => *label = destination,
            _ => additions.push(Addition { after: at - 1, op: Op::Jump(destination) }),
        }
    }
    if !additions.is_empty() {
        add(f, additions);
    }
}

/// For each instruction, the first from there on that is not a label.
fn past_labels(f: &Function) -> Vec<usize> {
    let mut past: Vec<usize> = (0..=f.insts.len()).collect();
    for (at, inst) in f.insts.iter().enumerate().rev() {
        if let Op::Label(_) = inst.op {
            past[at] = past[at + 1];
        }
    }
    past
}

/// Whether `branch` jumps, if that follows from `reg` holding `value`.
fn is_taken(branch: Inst, reg: Reg, value: i64) -> Option<bool> {
    let Op::Branch { cond, when, lhs, rhs: Operand::Imm(rhs), .. } = branch.op else { return None };
    if lhs != reg {
        return None;
    }
    let holds = BinOp::Compare(cond).eval(branch.width, value, rhs.into())? == 1;
    Some(holds == when)
}

fn add(f: &mut Function, mut additions: Vec<Addition>) {
    additions.sort_by_key(|addition| addition.after);
    let old = std::mem::take(&mut f.insts);
    let mut copied = 0;
    for Addition { after, op } in additions {
        f.insts.extend(&old[copied..after + 1]);
        f.insts.push(Inst { op, ..old[after] });
        copied = after + 1;
    }
    f.insts.extend(&old[copied..]);
}
