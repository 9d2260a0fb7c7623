//! Carries to the next round, in a register, what one round stores and the next loads.
//!
//!                                     t.2 = [a + i*4 - 4]
//!     L1: t.0 = [a + i*4 - 4]         L1: t.0 = t.2
//!     t.1 = t.0 + x                   t.1 = t.0 + x
//!     [a + i*4] = t.1                 t.2 = t.1
//!                                     [a + i*4] = t.1
//!
//! Running sums and the tables of dynamic programming wait for that load in every round. No store
//! may lie between the two, so it does not matter what else points at the array.

use super::body::Body;
use super::edits::Edits;
use super::keep::hold_in_register;
use super::nest::Nest;
use crate::ir::{Op, Operand, Reg};
use crate::toolbox::ir::loops::LoopId;

pub fn carry(nest: &Nest, edits: &mut Edits) {
    for &id in &nest.open {
        // In one block, each instruction runs in each round.
        if let [block] = nest.tree.loops[id].blocks[..]
            && nest.tree.loops[id].children.is_empty()
        {
            carry_in(nest, id, block, edits);
        }
    }
}

fn carry_in(nest: &Nest, id: LoopId, block: usize, edits: &mut Edits) -> Option<()> {
    let insts = &nest.f.insts;
    let writes_memory = |&at: &usize| matches!(insts[at].op, Op::Store { .. } | Op::Copy { .. });
    let first_store = nest.cfg.insts(block).find(writes_memory)?;
    let last_store = nest.cfg.insts(block).rfind(writes_memory)?;
    let store = insts[last_store];
    let Op::Store { addr: stored, src: Operand::Reg(src), .. } = store.op else { return None };
    let evolution = nest.evolution(id)?;
    let stride = evolution.of_address(stored, last_store)?.stride;
    // How the next round spells that address.
    let cell = evolution.at_start_of_round(stored, last_store)?.plus(-stride)?;
    let is_its_load = |&at: &usize| {
        let Op::Load { addr, .. } = insts[at].op else { return false };
        insts[at].width == store.width && evolution.at_start_of_round(addr, at) == Some(cell)
    };
    let load_at = (nest.cfg.starts[block]..first_store).find(is_its_load)?;
    let mut load = insts[load_at];
    *load.op.address_mut()? = cell;
    let dst = load.op.def()?;

    let body = Body::new(nest, id);
    let is_like = |reg: Reg| nest.f.regs[reg.index()].ty.is_float() == load.width.is_float();
    if stride == 0 || body.stores.lets_others_write || !is_like(src) || !is_like(dst) {
        return None;
    }
    hold_in_register(nest, id, load, &[load_at, last_store], edits);
    Some(())
}
