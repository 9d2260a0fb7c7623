//! The runs of ARGs and PARAMs around a call. Each acts all at once, so a pass keeps it whole.
//!
//!     ARG a, rdi;  ARG b, rsi;  CALL f;  PARAM x, rax

use crate::ir::{Inst, Op};

/// The run of ARGs that `insts` ends with.
pub fn trailing_args(insts: &[Inst]) -> &[Inst] {
    let count = insts.iter().rev().take_while(|inst| matches!(inst.op, Op::Arg { .. })).count();
    &insts[insts.len() - count..]
}

/// The run of PARAMs that `insts` starts with.
pub fn leading_params(insts: &[Inst]) -> &[Inst] {
    let count = insts.iter().take_while(|inst| matches!(inst.op, Op::Param { .. })).count();
    &insts[..count]
}
