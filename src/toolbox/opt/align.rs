//! Alignment: starts functions and short loops at the start of one of the processor's fetch blocks.
//!
//!     .L3:                    .p2align 5
//!       add rdi, 1            .L3:
//!       ...                     add rdi, 1
//!       jl .L3                  ...
//!
//! A loop that straddles two blocks takes two fetches for each round.

use crate::ir::*;

/// A longer loop spans several blocks wherever it starts.
const LONGEST: usize = 40;

/// Whether each label is the top of a short loop.
pub fn loop_tops(f: &Function) -> Vec<bool> {
    let (mut places, mut is_top) = (vec![None; f.labels as usize], vec![false; f.labels as usize]);
    for (at, inst) in f.insts.iter().filter(|inst| !matches!(inst.op, Op::Nop)).enumerate() {
        match inst.op {
            Op::Label(label) => places[label.0 as usize] = Some(at),
            Op::Jump(target) | Op::Branch { target, .. } => {
                is_top[target.0 as usize] |=
                    places[target.0 as usize].is_some_and(|top| at - top <= LONGEST)
            }
            _ => {}
        }
    }
    is_top
}
