//! The primitives that atomic operations are made of. With one thread, nothing can come between.

use super::Family;
use crate::arith::Width;
use crate::toolbox::machines::process::{Process, stop::Result};

pub const FUNCTIONS: Family = &[
    ("minic.barrier minic.mfence", |_| Ok(0)),
    ("minic.swap1", |m| swap(m, Width::I8)),
    ("minic.swap2", |m| swap(m, Width::I16)),
    ("minic.swap4", |m| swap(m, Width::I32)),
    ("minic.swap8", |m| swap(m, Width::I64)),
];

fn swap(m: &mut Process, width: Width) -> Result<i64> {
    let address = m.word(0);
    let found = width.extend(m.memory.load(address, width)? as i64, true);
    if found == m.integer(1, width) {
        m.memory.store(address, width, m.integer(2, width) as u128)?;
    }
    Ok(found)
}
