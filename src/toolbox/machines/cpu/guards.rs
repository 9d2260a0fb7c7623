//! Catches a store that lands on something else in the stack.
//!
//! Each byte of the stack has a role. Nearly all stores find none, and need no closer look.

use super::state::Cpu;
use super::word::mask;
use crate::abi::RBP;
use crate::toolbox::machines::process::stop::{Finding, Result, fault};

/// The role of a return address, or of the saved rbp below it.
const LINK: u8 = 0x80;

const LINK_HELP: &str =
    "a store is wider than its variable, an offset is wrong, or a pop has had no push";

impl Cpu<'_> {
    /// For a store to the stack.
    #[inline(always)]
    pub fn guard(&mut self, address: i64, size: u8, value: u64) -> Result<()> {
        self.stack.lowest = self.stack.lowest.min(address);
        let roles = u64::from_le_bytes(*self.stack.roles_at(address));
        if roles & mask(size) != 0 { self.look_closer(address, size, value) } else { Ok(()) }
    }

    /// Marks what has just been pushed as a part of the way back.
    #[inline(always)]
    pub fn mark_link(&mut self, slot: i64) {
        if self.stack.holds(slot) {
            *self.stack.roles_at(slot) = [LINK; 8];
        }
    }

    #[cold]
    fn look_closer(&mut self, address: i64, size: u8, value: u64) -> Result<()> {
        let old = self.process.memory.raw(address, size.into())?;
        if old == &value.to_le_bytes()[..size.into()] {
            return Ok(());
        }
        let end = address + i64::from(size);
        let depth = self.frames.partition_point(|frame| frame.entry + 8 > address);
        if let Some(frame) = self.frames[..depth].last() {
            // After `pop rbp`, its slot is free for a function that is jumped to.
            let is_rbp_back =
                depth == self.frames.len() && self.registers[RBP.0 as usize] == frame.saved[1];
            if end > frame.entry || !is_rbp_back {
                let victim = if end > frame.entry { "a return address" } else { "a saved rbp" };
                return fault(Finding::from(format!("this writes over {victim}")).help(LINK_HELP));
            }
        }
        self.stack.roles_at(address)[..size.into()].fill(0);
        Ok(())
    }
}
