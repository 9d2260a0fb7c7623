//! `malloc` and its family. Each block is an object of its own, and `realloc` always moves it, so
//! that a pointer to the old place is caught.
//!
//!     free(p); free(p);        error: free: double free: the block was freed before

use super::{Family, errno::ENOMEM};
use crate::toolbox::machines::process::{Process, object::Kind, stop::Result};

pub const FUNCTIONS: Family = &[
    ("malloc", |m| m.malloc(m.size(0))),
    ("calloc", |m| calloc(m, m.size(0).saturating_mul(m.size(1)))),
    ("aligned_alloc", |m| m.malloc(m.size(1))),
    ("realloc", |m| realloc(m, m.size(1))),
    ("reallocarray", |m| realloc(m, m.size(1).saturating_mul(m.size(2)))),
    ("free", |m| free(m, m.word(0))),
];

impl Process<'_> {
    pub(super) fn malloc(&mut self, size: usize) -> Result<i64> {
        self.memory.allocate_unset(Kind::Heap, b"", size as u64).or_else(|_| self.fail(ENOMEM, 0))
    }
}

fn calloc(m: &mut Process, size: usize) -> Result<i64> {
    m.memory.allocate(Kind::Heap, b"", size as u64).or_else(|_| m.fail(ENOMEM, 0))
}

pub fn free(m: &mut Process, block: i64) -> Result<i64> {
    if block != 0 {
        m.memory.heap_block(block)?;
        m.memory.release(block);
    }
    Ok(0)
}

fn realloc(m: &mut Process, size: usize) -> Result<i64> {
    let old = m.word(0);
    if old == 0 {
        return m.malloc(size);
    }
    let kept = m.memory.heap_block(old)?.min(size);
    if size == 0 {
        return free(m, old);
    }
    let new = m.malloc(size)?;
    if new != 0 {
        m.memory.copy(new, old, kept)?;
        free(m, old)?;
    }
    Ok(new)
}
