//! Inlining: puts a function's body in place of a call to it.
//!
//!     t.1 = call twice(a)         n = a
//!                                 t.1 = n + n
//!
//! That saves the call, but above all lets the other passes see the arguments, and spares the
//! caller's values from crossing a call.

use super::splice::{sent, splice};
use crate::ast::{Ast, GlobalId};
use crate::flow::Cfg;
use crate::ir::{Base, Callee, Function, Inst, Op};
use crate::toolbox::ir::loops::LoopTree;
use crate::toolbox::ir::runs::{leading_params, trailing_args};

/// A body of this many instructions is always worth it, and one of `LONGER` inside a loop, or if
/// the program says `inline`.
const SHORT: usize = 20;
const LONGER: usize = 60;
/// A static function that is called once disappears, so it may be this long.
const ONCE: usize = 300;
/// How many bytes a body may add to its caller's frame, which might recurse deeply.
const MOST_BYTES: u64 = 256;
/// However many calls it has, a function stays within about this many times its size.
const MOST_GROWTH: usize = 4;

pub fn inline(functions: &mut Vec<Function>, ast: &Ast) {
    let mut index_of = vec![None; ast.globals.len()];
    for (index, f) in functions.iter().enumerate() {
        index_of[f.global.index()] = Some(index);
    }
    let mentions_before = count_mentions(functions, ast);
    // A function is offered to its callers only when its own calls have been dealt with.
    let mut is_offered = vec![false; functions.len()];
    for caller in callees_first(functions, &index_of) {
        let mut f = std::mem::take(&mut functions[caller]);
        let body_for = |id: GlobalId, in_loop: bool| {
            let index = index_of[id.index()]?;
            let global = &ast.globals[id.index()];
            let is_only_call = global.is_static && mentions_before[id.index()] == 1;
            let longest = longest_body(is_only_call, in_loop || global.is_inline);
            let is_short = functions[index].insts.len() <= longest;
            (is_offered[index] && is_short).then_some(&functions[index])
        };
        let may_expand = |inst: &Inst| match inst.op {
            Op::Call { callee: Callee::Direct(id), .. } => body_for(id, true).is_some(),
            _ => false,
        };
        if !f.calls_setjmp && f.insts.iter().any(may_expand) {
            expand(&mut f, body_for);
        }
        is_offered[caller] = is_allowed(f.global, ast) && can_move(&f);
        functions[caller] = f;
    }

    let mentions_after = count_mentions(functions, ast);
    functions.retain(|f| {
        let id = f.global.index();
        let is_private = ast.globals[id].is_static && !ast.globals[id].is_used;
        let has_lost_its_callers = mentions_before[id] > 0 && mentions_after[id] == 0;
        !(is_private && has_lost_its_callers)
    });
}

fn longest_body(is_only_call: bool, may_run_often: bool) -> usize {
    if is_only_call {
        ONCE
    } else if may_run_often {
        LONGER
    } else {
        SHORT
    }
}

/// Not if the program forbids it, nor if the linker or the loader may pick another definition.
fn is_allowed(id: GlobalId, ast: &Ast) -> bool {
    let global = &ast.globals[id.index()];
    ast.is_near(id) && !global.is_weak && !global.is_noinline
}

fn mentioned(op: Op) -> Option<GlobalId> {
    if let Op::Call { callee: Callee::Direct(id), .. } = op {
        return Some(id);
    }
    match op.address()?.base {
        Base::Global(id) | Base::Got(id) => Some(id),
        _ => None,
    }
}

/// How often code or data names each global.
fn count_mentions(functions: &[Function], ast: &Ast) -> Vec<u32> {
    let mut counts = vec![0; ast.globals.len()];
    for f in functions {
        for id in f.insts.iter().filter_map(|inst| mentioned(inst.op)) {
            counts[id.index()] += 1;
        }
    }
    for global in &ast.globals {
        for id in global.data.pointers.values() {
            counts[id.index()] += 1;
        }
    }
    counts
}

/// An order in which a function comes after those that it calls, recursion aside.
fn callees_first(functions: &[Function], index_of: &[Option<usize>]) -> Vec<usize> {
    enum Visit {
        Enter(usize),
        Leave(usize),
    }
    let mut order = Vec::new();
    let mut is_seen = vec![false; functions.len()];
    let mut work: Vec<Visit> = (0..functions.len()).rev().map(Visit::Enter).collect();
    while let Some(visit) = work.pop() {
        match visit {
            Visit::Enter(index) if is_seen[index] => {}
            Visit::Enter(index) => {
                is_seen[index] = true;
                work.push(Visit::Leave(index));
                for id in functions[index].insts.iter().filter_map(|inst| mentioned(inst.op)) {
                    if let Some(callee) = index_of[id.index()] {
                        work.push(Visit::Enter(callee));
                    }
                }
            }
            Visit::Leave(index) => order.push(index),
        }
    }
    order
}

/// Whether a body would work as well in another function's frame.
fn can_move(f: &Function) -> bool {
    !f.calls_setjmp
        && f.slots.iter().all(|slot| slot.argument.is_none())
        && f.slots.iter().map(|slot| slot.size).sum::<u64>() <= MOST_BYTES
        && !f.insts.iter().any(|inst| matches!(inst.op, Op::SetStack(_)))
}

/// Replaces each call for which `body_for` has a body. That is told whether the call is in a loop.
fn expand<'a>(f: &mut Function, body_for: impl Fn(GlobalId, bool) -> Option<&'a Function>) {
    let in_loop = in_loops(f);
    let old = std::mem::take(&mut f.insts);
    let budget = MOST_GROWTH * old.len() + 2 * ONCE;
    f.insts.reserve(old.len());
    let mut at = 0;
    while at < old.len() {
        if let Op::Call { callee: Callee::Direct(id), .. } = old[at].op
            && f.insts.len() < budget
            && let Some(callee) = body_for(id, in_loop[at])
            && let args = trailing_args(&old[..at])
            && leading_params(&callee.insts).iter().all(|param| sent(args, param).is_some())
        {
            let results = leading_params(&old[at + 1..]);
            // The ARGs have been copied already.
            f.insts.truncate(f.insts.len() - args.len());
            splice(f, callee, args, results);
            at += results.len();
        } else {
            f.insts.push(old[at]);
        }
        at += 1;
    }
}

/// Whether each instruction is in a loop.
fn in_loops(f: &Function) -> Vec<bool> {
    let cfg = Cfg::new(f);
    let tree = LoopTree::new(f, &cfg);
    let mut in_loop = vec![false; f.insts.len()];
    for block in cfg.blocks() {
        in_loop[cfg.insts(block)].fill(tree.innermost[block].is_some());
    }
    in_loop
}
