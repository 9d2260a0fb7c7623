//! The first step of `licm`: calls a `const` function before a loop, and not in each round.
//!
//!                                         t.1 = call __ctype_b_loc()
//!     L:  t.0 = call __ctype_b_loc()      L:  t.0 = t.1
//!
//! Such a function depends on nothing but its arguments. `isdigit` and its kin are macros that call
//! this one. With the call gone, the loop can be seen to leave memory and registers alone.

use super::body::Body;
use super::early::certain_ends;
use super::edits::Edits;
use super::nest::Nest;
use crate::arith::Width;
use crate::ir::{Callee, Inst, Op, Reg};
use crate::names::FastMap;
use crate::toolbox::ir::build::Builder;
use crate::toolbox::ir::loops::LoopId;
use crate::toolbox::ir::runs::{leading_params, trailing_args};
use std::cell::OnceCell;
use std::iter::successors;

pub fn hoist_calls(nest: &Nest, edits: &mut Edits) {
    // The result of each call that has been put before a loop.
    let mut results: FastMap<(LoopId, Vec<Op>), Reg> = FastMap::default();
    for &id in &nest.open {
        let survey = OnceCell::new();
        for (place, &block) in nest.tree.loops[id].blocks.iter().enumerate() {
            for at in nest.cfg.insts(block) {
                let Some((call, result)) = const_call(nest, at) else { continue };
                let start = at + 1 - call.len();
                let (body, ends) =
                    survey.get_or_init(|| (Body::new(nest, id), certain_ends(nest, id)));
                // Some arguments may make it trap. With none, it does the same wherever it is called.
                let target = match call.len() {
                    1 => outermost(nest, id),
                    _ if start < ends[place] && is_invariant(call, body) => id,
                    _ => continue,
                };
                let Op::Param { dst, place } = result.op else { continue };
                let key = (target, call.iter().map(|inst| inst.op).collect());
                let src = *results.entry(key).or_insert_with(|| {
                    let mut before = edits.before(nest.entry(target), result.pos);
                    for inst in call {
                        before.push(inst.width, inst.op);
                    }
                    before.value(result.width, |dst| Op::Param { dst, place })
                });
                for at in start..=at {
                    edits.remove(at, result);
                }
                edits.replace(at + 1, Inst { op: Op::Mov { dst, src }, ..result });
            }
        }
    }
}

/// The ARGs and the CALL at `at`, and its one result, if it is of a `const` function of registers.
fn const_call<'a>(nest: &Nest<'a>, at: usize) -> Option<(&'a [Inst], Inst)> {
    let insts = &nest.f.insts;
    let Op::Call { callee: Callee::Direct(id), stack: 0, .. } = insts[at].op else { return None };
    let &[result] = leading_params(&insts[at + 1..]) else { return None };
    let call = &insts[at - trailing_args(&insts[..at]).len()..=at];
    // A weak function may be missing, and the loop may test for that.
    let global = &nest.file.ast[id];
    (global.is_const && !global.is_weak && result.width != Width::F80).then_some((call, result))
}

fn is_invariant(call: &[Inst], body: &Body) -> bool {
    let mut is_invariant = true;
    for inst in call {
        inst.op.uses(|reg| is_invariant &= body.writes(reg) == 0);
    }
    is_invariant
}

/// The largest open loop around `id`, through open loops alone.
fn outermost(nest: &Nest, id: LoopId) -> LoopId {
    let is_open = |id: &LoopId| nest.open.binary_search(id).is_ok();
    let around = successors(Some(id), |&id| nest.tree.loops[id].parent.filter(is_open));
    around.last().unwrap_or(id)
}
