//! The part of `dce` that removes a store if another is sure to overwrite it unread.
//!
//!     [p + 4] = 0
//!     [q] = x                 [q] = x
//!     [p] = i64 y             [p] = i64 y

use crate::arith::Width;
use crate::ir::{Function, Op, Reg};
use crate::toolbox::ir::alias::Access;

/// How many stores are kept in mind at once.
const MOST_STORES: usize = 16;

pub fn remove_stores(f: &mut Function) {
    // What is sure to be stored to below this point, before anything may read it.
    let mut doomed: Vec<Access> = Vec::new();
    for inst in f.insts.iter_mut().rev() {
        if let Some(reg) = inst.op.def() {
            doomed.retain(|&later| !depends_on(later, reg));
        }
        match (inst.op, Access::of(inst)) {
            (Op::Store { volatile: false, .. }, Some(stored)) => {
                // A long double leaves some of its bytes as they were.
                let is_whole = inst.width != Width::F80;
                if doomed.iter().any(|&later| covers(later, stored)) {
                    inst.op = Op::Nop;
                } else if is_whole && doomed.len() < MOST_STORES {
                    doomed.push(stored);
                }
            }
            (Op::Load { volatile: false, .. }, Some(loaded)) => {
                doomed.retain(|later| later.overlaps_by_offset(loaded) == Some(false));
            }
            (op, _) if only_computes(op) => {}
            _ => doomed.clear(),
        }
    }
}

fn only_computes(op: Op) -> bool {
    let is_copy = matches!(op, Op::Nop | Op::Imm { .. } | Op::Mov { .. });
    is_copy || matches!(op, Op::Unary { .. } | Op::Binary { .. } | Op::Lea { .. })
}

fn depends_on(access: Access, reg: Reg) -> bool {
    let mut is_used = false;
    access.addr.uses(|used| is_used |= used == reg);
    is_used
}

fn covers(outer: Access, inner: Access) -> bool {
    let end = |access: Access| i64::from(access.addr.offset) + access.size as i64;
    let is_inside = outer.addr.offset <= inner.addr.offset && end(inner) <= end(outer);
    is_inside && outer.overlaps_by_offset(inner).is_some()
}
