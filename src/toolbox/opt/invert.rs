//! Loop inversion: tests at the bottom of a loop, so that each round takes one jump and not two.
//!
//!     L1: if i >= n goto L2       if i >= n goto L2
//!     ...                         L3: ...
//!     goto L1                     if i < n goto L3
//!     L2:                         L2:

use super::survey::reads_in;
use crate::toolbox::ir::operands::Role;
use crate::{ir::*, names::EMPTY};

/// The most instructions that a test may have, since it is copied.
const LONGEST_TEST: usize = 16;

pub fn invert(f: &mut Function) {
    let (old, reads) = (f.insts.clone(), super::survey::count_reads(f));
    let places = super::survey::label_places(f);
    // For each test's branch, the label of what follows it.
    let mut bodies = vec![None; old.len()];
    let mut tests = vec![None; old.len()];
    for (at, inst) in old.iter().enumerate() {
        let Op::Jump(top) = inst.op else { continue };
        let start = places[top.0 as usize] + 1;
        let stops =
            |inst: &Inst| inst.op.ends_block() || matches!(inst.op, Op::Label(_) | Op::Call { .. });
        let Some(len) =
            old.get(start..at).and_then(|inside| inside.iter().take(LONGEST_TEST).position(stops))
        else {
            continue;
        };
        if matches!(old[start + len].op, Op::Branch { target, .. } if places[target.0 as usize] > at)
        {
            tests[at] = Some((
                start..start + len + 1,
                *bodies[start + len].get_or_insert_with(|| f.new_label()),
            ));
        }
    }
    f.insts.clear();
    for (at, &inst) in old.iter().enumerate() {
        match tests[at].take() {
            Some((test, body)) => repeat_test(f, &old[test], body, &reads),
            None => f.insts.push(inst),
        }
        f.insts.extend(bodies[at].map(|body| Inst { op: Op::Label(body), ..inst }));
    }
}

/// Appends a copy of `test` that goes back to `body` where the original falls into it.
fn repeat_test(f: &mut Function, test: &[Inst], body: Label, reads: &[u32]) {
    let mut renamed: Vec<(Reg, Reg)> = Vec::new();
    for (at, mut inst) in test.iter().copied().enumerate() {
        inst.op.visit(|reg, role| {
            if role == Role::Def
                && f.regs[reg.index()].name == EMPTY
                && reads[reg.index()] == reads_in(&test[at + 1..], *reg)
            {
                renamed.push((*reg, f.new_reg(f.regs[reg.index()].ty)));
            }
            renamed
                .iter()
                .rfind(|(old, _)| old == reg)
                .into_iter()
                .for_each(|&(_, new)| *reg = new);
        });
        let exit = if let Op::Branch { when, target, .. } = &mut inst.op {
            *when = !*when;
            Some(std::mem::replace(target, body))
        } else {
            None
        };
        f.insts.push(inst);
        f.insts.extend(exit.map(|exit| Inst { op: Op::Jump(exit), ..inst }));
    }
}
