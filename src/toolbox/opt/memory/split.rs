//! The first step of `promote`: splits the copy of a small struct into loads and stores, if only
//! copies need its address.
//!
//!     t.0 = &[%v]             t.1 = [p]
//!     copy t.0, p, 16         [%v] = t.1
//!                             t.2 = [p + 8]
//!                             [%v + 8] = t.2
//!
//! That is more code, but now nothing takes the slot's address.

use crate::aggregates::MOST_SPLIT;
use crate::ir::{Address, Base, Function, Op, Reg};
use crate::toolbox::ir::build::{Append, Builder};
use crate::toolbox::opt::survey::count_reads;

pub fn split(f: &mut Function) {
    if !f.insts.iter().any(|inst| is_small_copy(inst.op)) {
        return;
    }
    let addresses = copied_addresses(f);
    let is_pinned = pinned_slots(f, &addresses);
    let loose_address = |reg: Reg| {
        let addr = addresses[reg.index()]?;
        matches!(addr.base, Base::Slot(slot) if !is_pinned[slot as usize]).then_some(addr)
    };
    let is_loose = |reg: Reg| loose_address(reg).is_some();
    let address = |reg: Reg| loose_address(reg).unwrap_or(Address::of(Base::Reg(reg)));
    for inst in std::mem::take(&mut f.insts) {
        match inst.op {
            Op::Lea { dst, .. } if is_loose(dst) => {}
            Op::Copy { dst, src, size } if is_loose(dst) || src.is_some_and(is_loose) => {
                Append { f, pos: inst.pos }.copy_in_pieces(
                    address(dst),
                    src.map(address),
                    size.into(),
                );
            }
            _ => f.insts.push(inst),
        }
    }
}

/// No volatile object has such a copy: `gen_ir` does those in pieces itself.
fn is_small_copy(op: Op) -> bool {
    matches!(op, Op::Copy { size, .. } if u64::from(size) <= MOST_SPLIT)
}

/// For each register that always points to one place in a slot, and only for small copies, that place.
fn copied_addresses(f: &Function) -> Vec<Option<Address>> {
    let mut other_reads = count_reads(f);
    for inst in f.insts.iter().filter(|inst| is_small_copy(inst.op)) {
        inst.op.uses(|reg| other_reads[reg.index()] -= 1);
    }
    let mut addresses = vec![None; f.regs.len()];
    let mut is_written = vec![false; f.regs.len()];
    for inst in &f.insts {
        let Some(reg) = inst.op.def() else { continue };
        let is_wanted = !is_written[reg.index()] && other_reads[reg.index()] == 0;
        is_written[reg.index()] = true;
        addresses[reg.index()] = match inst.op {
            Op::Lea { addr, .. } if is_wanted && addr.index.is_none() => Some(addr),
            _ => None,
        };
    }
    addresses
}

/// For each slot, whether it would have to stay in memory anyway.
fn pinned_slots(f: &Function, addresses: &[Option<Address>]) -> Vec<bool> {
    let mut is_pinned: Vec<bool> =
        f.slots.iter().map(|slot| slot.argument.is_some() || slot.size > MOST_SPLIT).collect();
    for inst in &f.insts {
        let Some(Address { base: Base::Slot(slot), index, .. }) = inst.op.address() else {
            continue;
        };
        is_pinned[slot as usize] |= match inst.op {
            Op::Lea { dst, .. } => addresses[dst.index()].is_none(),
            Op::Load { volatile, .. } | Op::Store { volatile, .. } => volatile || index.is_some(),
            _ => true,
        };
    }
    is_pinned
}
