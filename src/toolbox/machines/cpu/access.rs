//! Loads and stores. Those of bytes that are there and are set take a short way.

use super::guards::Way;
use super::instruction::Operand;
use super::state::Cpu;
use super::word::{Word, width};
use crate::abi::RSP;
use crate::toolbox::machines::process::origin::{Cause, Origin};
use crate::toolbox::machines::process::stop::Result;
use crate::toolbox::machines::process::value::Value;

impl Cpu<'_> {
    /// As `address`, for an operand that is about to be read or written.
    #[inline(always)]
    pub fn pointer(&mut self, operand: Operand) -> Result<i64> {
        let address = self.address(operand);
        Ok(self.require(address, "this address")? as i64)
    }

    #[inline(always)]
    pub fn load(&mut self, address: i64, size: u8, way: Way) -> Result<Word> {
        if !self.stack.overruns.is_empty() && way == Way::Other {
            self.check_overruns(address, size)?;
        }
        let memory = &self.process.memory;
        let bits = match size {
            1 => memory.peek(address).map(u8::from_le_bytes).map(u64::from),
            2 => memory.peek(address).map(u16::from_le_bytes).map(u64::from),
            4 => memory.peek(address).map(u32::from_le_bytes).map(u64::from),
            _ => memory.peek(address).map(u64::from_le_bytes),
        };
        match bits {
            Some(bits) => Ok(bits.into()),
            None => self.load_with_care(address, size),
        }
    }

    #[cold]
    fn load_with_care(&mut self, address: i64, size: u8) -> Result<Word> {
        let Value { bits, unset, origin } = self.process.memory.fetch(address, width(size))?;
        self.blame =
            if origin.is_known() { origin } else { Origin::new(Cause::Stack, self.site()) };
        Ok(Word { bits: bits as u64, unset })
    }

    #[inline(always)]
    pub fn store(&mut self, address: i64, size: u8, value: Word, way: Way) -> Result<()> {
        if self.stack.holds(address) {
            self.guard(address, size, value.bits, way)?;
        }
        if let Some(stores) = &mut self.stores {
            stores.push((address, size));
        }
        let memory = &mut self.process.memory;
        let Word { bits, unset } = value.cut(size);
        let stored = match size {
            _ if unset != 0 => None,
            1 => memory.poke(address, (bits as u8).to_le_bytes()),
            2 => memory.poke(address, (bits as u16).to_le_bytes()),
            4 => memory.poke(address, (bits as u32).to_le_bytes()),
            _ => memory.poke(address, bits.to_le_bytes()),
        };
        stored.map_or_else(|| self.store_with_care(address, size, value), Ok)
    }

    #[cold]
    fn store_with_care(&mut self, address: i64, size: u8, word: Word) -> Result<()> {
        if self.stack.holds(address) {
            self.stack.lowest_copy = self.stack.lowest_copy.min(address);
        }
        let rsp = self.word(RSP.0).bits as i64;
        let is_sunk = address >= rsp.wrapping_sub(8) && address < self.stack.start;
        if is_sunk
            && self.process.memory.rest(address).is_none()
            && self.stack.floor != self.stack.start
        {
            return Err(self.overflow());
        }
        let value = Value { bits: word.bits.into(), unset: word.unset, origin: self.blame };
        self.process.memory.deposit(address, width(size), value)
    }
}
