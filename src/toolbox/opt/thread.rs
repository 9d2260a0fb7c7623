//! Jump threading: skips a test whose answer is known on the way in.
//!
//!     r = 0                   r = 0
//!     goto L1                 goto L3
//!     ...                     ...
//!     L1: if r != 0 goto L2   L1: if r != 0 goto L2
//!                             L3:
//!
//! An inlined function's `return 0`, followed by the caller's test of it, has just this shape.

use crate::{arith::*, ir::*};

pub fn thread(f: &mut Function) {
    let places = super::survey::label_places(f);
    // For each instruction, the first from there on that is not a label.
    let mut past_labels: Vec<usize> = (0..=f.insts.len()).collect();
    for (at, inst) in f.insts.iter().enumerate().rev() {
        if let Op::Label(_) = inst.op {
            past_labels[at] = past_labels[at + 1];
        }
    }
    // New instructions, each to go after the one at its index.
    let mut added: Vec<(usize, Op)> = Vec::new();
    for at in 1..f.insts.len() {
        let Op::Imm { dst, value } = f.insts[at - 1].op else { continue };
        let (Op::Jump(label) | Op::Label(label)) = f.insts[at].op else { continue };
        let start = places[label.0 as usize];
        let test = past_labels[start];
        let Some(&Inst {
            op: Op::Branch { cond, when, lhs, rhs: Operand::Imm(rhs), target },
            width,
            ..
        }) = f.insts.get(test)
        else {
            continue;
        };
        // A jump backwards closes a loop, which is best left with one top.
        if lhs != dst || start < at {
            continue;
        }
        let target = if BinOp::Compare(cond).eval(width, value, rhs.into()) == Some(when.into()) {
            target
        } else {
            let past = f.new_label();
            added.push((test, Op::Label(past)));
            past
        };
        match &mut f.insts[at].op {
            Op::Jump(label) => *label = target,
            _ => added.push((at - 1, Op::Jump(target))),
        }
    }
    if added.is_empty() {
        return;
    }
    added.sort_by_key(|&(at, _)| at);
    let (old, mut added) = (std::mem::take(&mut f.insts), added.into_iter().peekable());
    for (at, inst) in old.into_iter().enumerate() {
        f.insts.push(inst);
        while let Some((_, op)) = added.next_if(|&(after, _)| after == at) {
            f.insts.push(Inst { op, ..inst });
        }
    }
}
