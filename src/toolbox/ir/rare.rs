//! Guesses which blocks seldom run, by what lies on each side of a branch.
//!
//!     while (*p) {
//!         if (*p == '!') abort();         ends the program
//!         if (*p == '\n') return p;       leaves the loop
//!         if (*p == '\t') tab();          calls a function
//!
//! A wrong guess costs two jumps, and each of these costs more than that anyway. The rules are
//! among those that Ball and Larus found to hold across real programs.

use super::loops::LoopTree;
use crate::ast::Ast;
use crate::flow::Cfg;
use crate::ir::{Callee, Function, Inst, Op};

/// Why a way may be rare, from the weakest reason to the strongest.
#[derive(PartialEq, PartialOrd)]
enum Doubt {
    None,
    Calls,
    LeavesLoop,
    NeverReturns,
}

/// A block is rare if each way down to it is: from a rare block, or through a branch that would
/// more likely have jumped.
pub fn rare_blocks(f: &Function, cfg: &Cfg, ast: &Ast) -> Vec<bool> {
    let loops = LoopTree::new(f, cfg);
    let is_doomed = doomed(f, cfg, ast);
    let doubt = |from: usize, to: usize| {
        if is_doomed[to] {
            Doubt::NeverReturns
        } else if loops.is_exit(from, to) {
            Doubt::LeavesLoop
        } else if cfg.preds[to].len() == 1 && has_call(&f.insts[cfg.insts(to)]) {
            Doubt::Calls
        } else {
            Doubt::None
        }
    };
    // A jump backwards closes a loop, and what follows that runs as often as the loop is entered.
    let seldom_falls_through = |block: usize| match cfg.succs[block] {
        [next, target] if next == block + 1 && target > next => {
            doubt(block, next) > doubt(block, target)
        }
        _ => false,
    };
    let mut is_rare = vec![false; cfg.blocks().len()];
    for block in cfg.blocks() {
        let mut above = cfg.preds[block].iter().filter(|&&pred| pred < block).peekable();
        let is_rare_way =
            |&pred: &usize| is_rare[pred] || (pred + 1 == block && seldom_falls_through(pred));
        is_rare[block] = above.peek().is_some() && above.all(is_rare_way);
    }
    is_rare
}

fn has_call(insts: &[Inst]) -> bool {
    insts.iter().any(|inst| matches!(inst.op, Op::Call { .. }))
}

/// For each block, whether every way on from it comes to a call that never returns.
fn doomed(f: &Function, cfg: &Cfg, ast: &Ast) -> Vec<bool> {
    let never_returns = |inst: &Inst| match inst.op {
        Op::Call { callee: Callee::Direct(id), .. } => ast[id].is_noreturn,
        _ => false,
    };
    let mut is_doomed = vec![false; cfg.blocks().len()];
    for block in cfg.blocks().rev() {
        let succs = &cfg.succs[block];
        let leads_to_doom = !succs.is_empty() && succs.iter().all(|&succ| is_doomed[succ]);
        is_doomed[block] = leads_to_doom || f.insts[cfg.insts(block)].iter().any(never_returns);
    }
    is_doomed
}
