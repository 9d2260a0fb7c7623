//! Keeps in a register what one round of a loop stores, and the next loads.
//!
//!                                 t.2 = [p]
//!     L1: t.0 = [p]               L1: t.0 = t.2
//!     t.1 = t.0 + x               t.1 = t.0 + x
//!     [p] = t.1                   t.2 = t.1
//!                                 [p] = t.1
//!
//! The cell may stay where it is, or move on as in `a[i] = a[i - 1] + x`.
//! A round then need not wait for the last one's store. The store stays, since nothing waits for it
//! now: so memory is right at every moment, for other pointers, for a signal and at every exit.

use super::body::Body;
use super::early::{certain_ends, may_run_early};
use super::edits::Edits;
use super::nest::Nest;
use super::stores::may_overlap;
use crate::arith::Width;
use crate::ir::{Inst, Op, Operand, Reg, RegInfo};
use crate::names::EMPTY;
use crate::toolbox::ir::alias::Access;
use crate::toolbox::ir::loops::LoopId;
use crate::toolbox::opt::rules::common::as_if_loaded;
use crate::types::Type;

/// Each access is held against each other one.
const LONGEST: usize = 200;

pub fn keep(nest: &Nest, edits: &mut Edits) {
    for &id in &nest.open {
        if nest.tree.loops[id].children.is_empty() {
            keep_in(nest, id, edits);
        }
    }
}

fn keep_in(nest: &Nest, id: LoopId, edits: &mut Edits) {
    let insts = nest.insts(id);
    let is_call = |&at: &usize| matches!(nest.f.insts[at].op, Op::Call { .. });
    let is_store = |&at: &usize| matches!(nest.f.insts[at].op, Op::Store { .. });
    if insts.len() > LONGEST || insts.iter().any(is_call) || !insts.iter().any(is_store) {
        return;
    }
    let body = Body::new(nest, id);
    if body.stores.lets_others_write {
        return;
    }
    keep_moving_cell(nest, id, edits);
    let mut room = body.room(nest);
    let mut kept = Vec::new();
    for (&block, certain_end) in nest.tree.loops[id].blocks.iter().zip(certain_ends(nest, id)) {
        for at in nest.cfg.insts(block) {
            let load = nest.f.insts[at];
            if let Op::Load { signed, .. } = load.op
                && let Some(cell) = Access::of(&load)
                && *room.for_kind(load.width) > 0
                && may_run_early(&load, at < certain_end, false)
                && !kept.contains(&cell)
                && is_written_only_by_name(cell, &body, nest)
                && insts.iter().all(|&at| agrees(&nest.f.insts[at], &load, signed, nest))
            {
                *room.for_kind(load.width) -= 1;
                kept.push(cell);
                let is_of_cell = |&at: &usize| Access::of(&nest.f.insts[at]) == Some(cell);
                let accesses: Vec<usize> = insts.iter().copied().filter(is_of_cell).collect();
                hold_in_register(nest, id, load, &accesses, edits);
            }
        }
    }
}

/// With no store between the last of one round and the load in the next, it does not matter what
/// else points at the array. The loop must be one block, so that both run in each round.
fn keep_moving_cell(nest: &Nest, id: LoopId, edits: &mut Edits) -> Option<()> {
    let [block] = nest.tree.loops[id].blocks[..] else { return None };
    let insts = &nest.f.insts;
    let writes_memory = |&at: &usize| matches!(insts[at].op, Op::Store { .. } | Op::Copy { .. });
    let first_store = nest.cfg.insts(block).find(writes_memory)?;
    let last_store = nest.cfg.insts(block).rfind(writes_memory)?;
    let store = insts[last_store];
    let Op::Store { addr: stored, src: Operand::Reg(src), .. } = store.op else { return None };
    let evolution = nest.evolution(id)?;
    let stride = evolution.of_address(stored, last_store).filter(|it| it.stride != 0)?.stride;
    // How the next round spells that address.
    let cell = evolution.at_start_of_round(stored, last_store)?.plus(-stride)?;
    let is_its_load = |&at: &usize| {
        let Op::Load { addr, .. } = insts[at].op else { return false };
        insts[at].width == store.width && evolution.at_start_of_round(addr, at) == Some(cell)
    };
    let load_at = (nest.cfg.starts[block]..first_store).find(is_its_load)?;
    let mut load = insts[load_at];
    *load.op.address_mut()? = cell;
    let is_like = |reg: Reg| nest.f.regs[reg.index()].ty.is_float() == load.width.is_float();
    if is_like(src) && is_like(load.op.def()?) {
        hold_in_register(nest, id, load, &[load_at, last_store], edits);
    }
    Some(())
}

/// Whether the loop writes `cell`, which stays where it is, and no store with another address can.
fn is_written_only_by_name(cell: Access, body: &Body, nest: &Nest) -> bool {
    let stores = &body.stores.written;
    let is_harmless = |&store: &Access| store == cell || !may_overlap(store, cell, nest.aliases());
    body.is_fixed(cell.addr) && stores.contains(&cell) && stores.iter().all(is_harmless)
}

/// Whether `inst`, if it touches the cell of `load`, takes it for the same kind of number.
fn agrees(inst: &Inst, load: &Inst, is_signed: bool, nest: &Nest) -> bool {
    let is_float = load.width.is_float();
    let is_like = |reg: Reg| nest.f.regs[reg.index()].ty.is_float() == is_float;
    match inst.op {
        _ if Access::of(inst) != Access::of(load) => true,
        _ if inst.width != load.width => false,
        Op::Load { dst, signed, .. } => signed == is_signed && is_like(dst),
        Op::Store { src: Operand::Reg(src), .. } => is_like(src),
        Op::Store { .. } => !is_float,
        _ => false,
    }
}

/// Does `load` once, before the loop, into a new register. Of the `accesses`, the loads then read
/// that register, and the stores write it as well.
fn hold_in_register(nest: &Nest, id: LoopId, load: Inst, accesses: &[usize], edits: &mut Edits) {
    let Op::Load { dst, addr, signed, .. } = load.op else { return };
    let ty = if load.width.is_float() { nest.f.regs[dst.index()].ty } else { Type::LONG };
    let reg = edits.new_reg_like(RegInfo { name: EMPTY, ty });
    let op = Op::Load { dst: reg, addr, signed, volatile: false };
    edits.insert(nest.entry(id), Inst { op, ..load });
    for &at in accesses {
        use_register(at, nest.f.insts[at], reg, signed, edits);
    }
}

/// `reg` is to hold at all times what a load would give.
fn use_register(at: usize, inst: Inst, reg: Reg, signed: bool, edits: &mut Edits) {
    match inst.op {
        Op::Load { dst, .. } => {
            let width = inst.width.max(Width::I64);
            edits.replace(at, Inst { op: Op::Mov { dst, src: reg }, width, ..inst });
        }
        Op::Store { src, .. } => {
            let (op, width) = as_if_loaded(reg, src, inst.width, signed);
            edits.insert(at, Inst { op, width, ..inst });
        }
        _ => {}
    }
}
