//! The choice of a register allocator.

use crate::alloc_regs::{Allocation, alloc_regs};
use crate::ir::Function;

#[derive(Clone, Copy)]
pub struct Allocator {
    /// How many registers of each pool it may use.
    pub registers: usize,
}

impl Allocator {
    pub fn allocate(self, f: &mut Function) -> Allocation {
        alloc_regs(f, self.registers)
    }
}
