//! What a loop does to memory, and so which loads would read the same in every round.

use crate::ir::{Inst, Op};
use crate::toolbox::ir::alias::{Access, Aliases};

/// Each load is held against each store, so a loop with more is taken to write everything.
const MOST_STORES: usize = 64;

#[derive(Default)]
pub struct Stores {
    pub written: Vec<Access>,
    /// Whether others get their turn: in a call, or in a thread that a volatile access waits for.
    pub lets_others_write: bool,
}

impl Stores {
    pub fn add(&mut self, inst: &Inst) {
        match inst.op {
            Op::Store { .. } | Op::Copy { .. } => self.written.extend(Access::of(inst)),
            _ => {}
        }
        self.lets_others_write |= matches!(
            inst.op,
            Op::Call { .. } | Op::Load { volatile: true, .. } | Op::Store { volatile: true, .. }
        );
    }

    /// The loop must not change the registers in the address of `read`.
    pub fn may_change(&self, read: Access, aliases: &Aliases) -> bool {
        if self.lets_others_write && aliases.may_change_elsewhere(read.addr) {
            return true;
        }
        if self.written.len() > MOST_STORES {
            return !aliases.is_read_only(read.addr);
        }
        self.written.iter().any(|&written| may_overlap(written, read, aliases))
    }
}

/// One of the two must have the same address in every round.
pub fn may_overlap(first: Access, second: Access, aliases: &Aliases) -> bool {
    match first.overlaps_by_offset(second) {
        Some(overlaps) => overlaps,
        None => aliases.may_share_object(first.addr, second.addr),
    }
}
