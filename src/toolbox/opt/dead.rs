//! Dead code elimination: removes what cannot run, and what computes a value that nobody reads.
//!
//!     t.0 = a * b
//!     x = t.0 + 1         x = 2
//!     x = 2               return x
//!     return x

use super::survey::count_reads;
use crate::abi::Place;
use crate::flow::{Cfg, Lists};
use crate::ir::{Function, Op, Reg};
use crate::liveness::live_in;
use crate::toolbox::ir::crowd::{crowd, disperse};

const NO_BLOCK: usize = usize::MAX;

/// Goes backwards through each block, since a value is live from its last read back to its write.
pub fn remove(f: &mut Function) {
    let cfg = Cfg::new(f);
    let (live_in, is_followed) = affordable_liveness(f, &cfg);
    // A register is live at the point that the walk has reached if it holds the block's number.
    let mut live = vec![NO_BLOCK; f.regs.len()];
    // Counting reads too lets a chain of dead values across blocks go in one sweep.
    let mut reads = count_reads(f);
    for block in cfg.blocks().rev() {
        for &succ in &cfg.succs[block] {
            for reg in &live_in[succ] {
                live[reg.index()] = block;
            }
        }
        for inst in f.insts[cfg.insts(block)].iter_mut().rev() {
            let is_dead = |reg: usize| (is_followed[reg] && live[reg] != block) || reads[reg] == 0;
            let is_unread = inst.op.def().is_some_and(|reg| is_dead(reg.index()));
            let is_idle = matches!(inst.op, Op::Mov { dst, src } if dst == src);
            if !cfg.is_reachable(block) || is_idle || (is_unread && !has_effect(inst.op)) {
                inst.op.uses(|reg| reads[reg.index()] -= 1);
                inst.op = Op::Nop;
            }
            if let Some(reg) = inst.op.def() {
                live[reg.index()] = NO_BLOCK;
            }
            inst.op.uses(|reg| live[reg.index()] = block);
        }
    }
    f.insts.retain(|inst| !matches!(inst.op, Op::Nop));
}

/// What is live at the head of each block, and whether that is known of each register.
fn affordable_liveness(f: &Function, cfg: &Cfg) -> (Lists<Reg>, Vec<bool>) {
    let mut is_followed = vec![true; f.regs.len()];
    let crowd = crowd(f, cfg);
    if crowd.is_empty() {
        return (live_in(f, cfg), is_followed);
    }
    for reg in crowd {
        is_followed[reg.index()] = false;
    }
    let mut dispersed = f.clone();
    disperse(&mut dispersed);
    (live_in(&dispersed, &Cfg::new(&dispersed)), is_followed)
}

/// Whether an instruction that has a result does anything besides.
fn has_effect(op: Op) -> bool {
    match op {
        Op::Imm { .. }
        | Op::Select { .. }
        | Op::Mov { .. }
        | Op::Unary { .. }
        | Op::Binary { .. }
        | Op::Lea { .. }
        | Op::Undef(_) => false,
        Op::Load { volatile, .. } => volatile,
        // Taking a long double result also takes it off the x87's stack.
        Op::Param { place, .. } => place == Place::X87,
        _ => true,
    }
}
