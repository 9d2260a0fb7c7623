//! The stack, and the instructions that push and pop.

use super::guards::{Overrun, Way};
use super::instruction::{self, Operand, Row, row};
use super::often::often;
use super::state::Cpu;
use super::word::Word;
use crate::abi::{RBP, RSP};
use crate::toolbox::machines::process::memory::Memory;
use crate::toolbox::machines::process::object::Kind;
use crate::toolbox::machines::process::stop::Result;

/// What Linux usually gives, and what `overflow` needs below that.
const BYTES: usize = (8 << 20) + RESERVE;
const RESERVE: usize = 64 << 10;
/// What is left above `main`'s frame, where the C library's own frames would be.
const ABOVE: i64 = 256;

pub const ROWS: &[Row] = &[
    often!(single, "push", "rmi", &[8], |cpu, to, _, _| push(cpu, to)),
    often!(single, "pop", "rm", &[8], |cpu, to, _, _| pop(cpu, to)),
    row("leave", "", &[], |cpu, _| {
        let frame = cpu.get(RBP.0, 8);
        cpu.set(RSP.0, 8, frame);
        pop(cpu, Operand::register(RBP, 8))
    }),
];

pub struct Stack {
    /// Its lowest address.
    pub start: i64,
    /// To store below this is an overflow.
    pub floor: i64,
    /// All below the first is unset, and no unset value has been copied to below the second.
    pub lowest: i64,
    pub lowest_copy: i64,
    /// One for each byte, as `guards` has them, and eight to spare.
    roles: Vec<u8>,
    pub overruns: Vec<Overrun>,
}

impl Stack {
    pub fn new(memory: &mut Memory) -> Result<Stack> {
        let start = memory.allocate_unset(Kind::Stack, b"", BYTES as u64)?;
        Ok(Stack {
            start,
            floor: start + RESERVE as i64,
            lowest: i64::MAX,
            lowest_copy: i64::MAX,
            roles: vec![0; BYTES + 8],
            overruns: Vec::new(),
        })
    }

    #[inline(always)]
    pub fn holds(&self, address: i64) -> bool {
        (address.wrapping_sub(self.start) as u64) < BYTES as u64
    }

    /// For an address that it holds.
    #[inline(always)]
    pub fn roles_at(&mut self, address: i64) -> &mut [u8; 8] {
        self.roles[(address - self.start) as usize..].first_chunk_mut().expect("eight are spare")
    }

    /// Takes the roles from all that has been written below `top`.
    #[inline(always)]
    pub fn clear_roles(&mut self, top: i64) {
        self.roles[(self.lowest - self.start) as usize..(top - self.start) as usize].fill(0);
    }

    /// Where rsp starts.
    pub fn top(&self) -> i64 {
        self.start + BYTES as i64 - ABOVE
    }
}

#[inline(always)]
fn push(cpu: &mut Cpu, from: Operand) -> Result<()> {
    let value = cpu.read(from)?;
    let slot = cpu.push(value)?;
    let is_rbp = from.kind == instruction::Kind::Register && from.register == RBP.0;
    if is_rbp && cpu.frames.last().is_some_and(|frame| frame.entry == slot + 8) {
        cpu.mark_link(slot);
    }
    Ok(())
}

#[inline(always)]
fn pop(cpu: &mut Cpu, to: Operand) -> Result<()> {
    let value = cpu.pop()?;
    cpu.write(to, value)
}

impl Cpu<'_> {
    #[inline(always)]
    pub fn rsp(&mut self) -> Result<i64> {
        let rsp = self.get(RSP.0, 8);
        Ok(self.require(rsp, "the stack pointer")? as i64)
    }

    /// Returns where it has put the value.
    #[inline(always)]
    pub fn push(&mut self, value: Word) -> Result<i64> {
        let slot = self.rsp()?.wrapping_sub(8);
        self.store(slot, 8, value, Way::Push)?;
        self.set(RSP.0, 8, slot.into());
        Ok(slot)
    }

    /// What lies below `top` has been a function's that has returned.
    #[inline(always)]
    pub fn abandon(&mut self, top: i64) {
        let Stack { lowest, lowest_copy, .. } = self.stack;
        if lowest < top && self.stack.holds(top) {
            self.process.memory.forget(lowest..top);
            self.stack.clear_roles(top);
            self.stack.lowest = top;
        }
        if lowest_copy < top {
            self.process.memory.forget_copies(lowest_copy..top);
            self.stack.lowest_copy = top;
        }
    }

    #[inline(always)]
    pub fn pop(&mut self) -> Result<Word> {
        let slot = self.rsp()?;
        let value = self.load(slot, 8, Way::FromRsp)?;
        self.set(RSP.0, 8, (slot + 8).into());
        Ok(value)
    }
}
