//! Catches a store that lands on something else in the stack.
//!
//! Each byte of the stack has a role. Nearly all stores find none, and need no closer look.
//!
//! A leaf may keep its variables below rsp, and a push may land on one that is dead. So a push over
//! a variable is only noted, and is a fault when the variable is read.

use super::instruction::Operand;
use super::state::Cpu;
use super::word::mask;
use crate::abi::{RBP, RSP};
use crate::toolbox::machines::process::stop::Site;
use crate::toolbox::machines::process::stop::{Finding, Result, fault};

/// The role of a return address, or of the saved rbp below it.
const LINK: u8 = 0x80;

/// Each is looked at for every access, so a program that has more gets no more checks of this kind.
const MOST_OVERRUNS: usize = 64;

const ROOM_HELP: &str = "make room for all the variables in the prologue, with 'sub rsp, N'";
const LINK_HELP: &str =
    "a store is wider than its variable, an offset is wrong, or a pop has had no push";

/// How a store or a load has found its address.
#[derive(Clone, Copy, PartialEq)]
pub enum Way {
    Push,
    FromRsp,
    Other,
}

/// A push that has landed on a variable.
pub struct Overrun {
    slot: i64,
    /// That of the variable.
    role: u8,
    site: Site,
}

impl Way {
    #[inline(always)]
    pub fn of(operand: Operand) -> Way {
        if operand.register == RSP.0 { Way::FromRsp } else { Way::Other }
    }
}

impl Overrun {
    fn meets(&self, address: i64, size: u8) -> bool {
        address < self.slot + 8 && self.slot < address.saturating_add(size.into())
    }
}

impl Cpu<'_> {
    /// The role of a variable that the running function has put below rsp.
    #[inline(always)]
    fn own_role(&self) -> u8 {
        1 + (self.frames.len() % 64) as u8
    }

    /// For a store to the stack.
    #[inline(always)]
    pub fn guard(&mut self, address: i64, size: u8, value: u64, way: Way) -> Result<()> {
        if address < self.stack.floor {
            return Err(self.overflow());
        }
        self.stack.lowest = self.stack.lowest.min(address);
        let roles = u64::from_le_bytes(*self.stack.roles_at(address)) & mask(size);
        if roles & u64::from_le_bytes([LINK; 8]) != 0 {
            self.guard_link(address, size, value)?;
        } else if way == Way::Push && roles != 0 {
            self.note_overrun(address);
        }
        if way != Way::Push && !self.stack.overruns.is_empty() {
            self.stack.overruns.retain(|overrun| !overrun.meets(address, size));
        }
        if way == Way::Other && address < self.word(RSP.0).bits as i64 {
            let role = self.own_role();
            self.stack.roles_at(address)[..size.into()].fill(role);
        }
        Ok(())
    }

    #[cold]
    fn note_overrun(&mut self, slot: i64) {
        let role = std::mem::take(self.stack.roles_at(slot)).into_iter().max().unwrap_or_default();
        if self.stack.overruns.len() < MOST_OVERRUNS {
            self.stack.overruns.push(Overrun { slot, role, site: self.site() });
        }
    }

    /// For a load, while there are overruns.
    #[cold]
    pub fn check_overruns(&self, address: i64, size: u8) -> Result<()> {
        let is_read =
            |overrun: &&Overrun| overrun.role == self.own_role() && overrun.meets(address, size);
        let Some(overrun) = self.stack.overruns.iter().find(is_read) else { return Ok(()) };
        let finding =
            Finding::from("this variable lay below rsp, and has been overwritten").help(ROOM_HELP);
        fault(finding.note(overrun.site, "this has pushed something over it"))
    }

    /// The running function's variables are about to die.
    #[inline(always)]
    pub fn drop_overruns(&mut self) {
        if !self.stack.overruns.is_empty() {
            let role = self.own_role();
            self.stack.overruns.retain(|overrun| overrun.role != role);
        }
    }

    /// Marks what has just been pushed as a part of the way back.
    #[inline(always)]
    pub fn mark_link(&mut self, slot: i64) {
        if self.stack.holds(slot) {
            *self.stack.roles_at(slot) = [LINK; 8];
        }
    }

    #[cold]
    fn guard_link(&mut self, address: i64, size: u8, value: u64) -> Result<()> {
        let old = self.process.memory.raw(address, size.into())?;
        if old == &value.to_le_bytes()[..size.into()] {
            return Ok(());
        }
        let end = address + i64::from(size);
        let depth = self.frames.partition_point(|frame| frame.entry + 8 > address);
        if let Some(frame) = self.frames[..depth].last() {
            // After `pop rbp`, its slot is free for a function that is jumped to.
            let is_rbp_back = depth == self.frames.len() && self.word(RBP.0) == frame.saved[1];
            if end > frame.entry || !is_rbp_back {
                let victim = if end > frame.entry { "a return address" } else { "a saved rbp" };
                return fault(Finding::from(format!("this writes over {victim}")).help(LINK_HELP));
            }
        }
        self.stack.roles_at(address)[..size.into()].fill(0);
        Ok(())
    }
}
