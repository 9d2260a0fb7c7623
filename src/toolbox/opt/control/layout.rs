//! Guesses which branches mostly jump, by what lies on each side of them.
//!
//!     while (*p) {
//!         if (*p == '!') abort();         ends the program
//!         if (*p == '\n') return p;       leaves the loop
//!         if (*p == '\t') tab();          calls a function
//!
//! What such a branch skips counts for little when registers are given out, and its code is then
//! moved aside. A wrong guess costs two jumps, and each of these costs more than that anyway. The
//! rules are among those that Ball and Larus found to hold across real programs.

use crate::ast::Ast;
use crate::flow::Cfg;
use crate::ir::{Callee, Function, Inst, Odds, Op};
use crate::toolbox::ir::loops::LoopTree;

/// Why a way may be rare, from the weakest reason to the strongest.
#[derive(PartialEq, PartialOrd)]
enum Doubt {
    None,
    Calls,
    LeavesLoop,
    NeverReturns,
}

pub fn guess_odds(f: &mut Function, ast: &Ast) {
    let cfg = Cfg::new(f);
    let loops = LoopTree::new(f, &cfg);
    let is_doomed = doomed(f, &cfg, ast);
    for block in cfg.blocks() {
        let doubt = |to: usize| {
            if is_doomed[to] {
                Doubt::NeverReturns
            } else if loops.is_exit(block, to) {
                Doubt::LeavesLoop
            } else if cfg.preds[to].len() == 1 && has_call(&f.insts[cfg.insts(to)]) {
                Doubt::Calls
            } else {
                Doubt::None
            }
        };
        // A jump backwards closes a loop, and what follows that runs as often as the loop is entered.
        if let [next, target] = cfg.succs[block]
            && next == block + 1
            && target > next
            && doubt(next) > doubt(target)
            && let Op::Branch { odds: odds @ Odds::Even, .. } =
                &mut f.insts[cfg.insts(block).end - 1].op
        {
            *odds = Odds::Mostly;
        }
    }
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
