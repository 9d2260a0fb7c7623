//! Webs: gives each value that a variable has in a crowded block a register of its own.
//!
//!     a = a + b               a.2 = a + b
//!     a = a ^ c               a.3 = a.2 ^ c
//!     ...                     ...
//!     a = a + d               a = a.3 + d
//!
//! A register has one home for life. With more variables than homes, some would be worked on in the
//! frame throughout. Now only a value that has to wait goes there, and the busy ones never do.

use crate::alloc_regs::POOL;
use crate::flow::Cfg;
use crate::ir::{Function, Reg};
use crate::names::FastMap;
use std::ops::Range;

/// A variable that one block writes this often is worth the trouble.
const BUSY: u32 = 3;

pub fn split_webs(f: &mut Function) {
    let least_len = BUSY as usize * POOL.len();
    if f.insts.len() <= least_len {
        return;
    }
    let cfg = Cfg::new(f);
    for block in cfg.blocks().filter(|&block| cfg.insts(block).len() > least_len) {
        let writes = busy_variables(f, cfg.insts(block));
        if writes.len() > POOL.len() {
            rename(f, cfg.insts(block), writes);
        }
    }
}

/// How often the block writes each.
fn busy_variables(f: &Function, block: Range<usize>) -> FastMap<Reg, u32> {
    let mut writes: FastMap<Reg, u32> = FastMap::default();
    for reg in f.insts[block].iter().filter_map(|inst| inst.op.def()) {
        *writes.entry(reg).or_default() += 1;
    }
    writes.retain(|reg, count| *count >= BUSY && !f.regs[reg.index()].ty.is_float());
    writes
}

/// The last write keeps the old name, for the other blocks to read.
fn rename(f: &mut Function, block: Range<usize>, mut writes_left: FastMap<Reg, u32>) {
    let mut present: FastMap<Reg, Reg> = FastMap::default();
    for at in block {
        let mut op = f.insts[at].op;
        op.uses_mut(|reg| *reg = *present.get(reg).unwrap_or(reg));
        if let Some(dst) = op.def_mut()
            && let Some(left) = writes_left.get_mut(dst)
        {
            *left -= 1;
            let info = f.regs[dst.index()];
            let new = if *left == 0 { *dst } else { f.new_variable(info.ty, info.name) };
            present.insert(*dst, new);
            *dst = new;
        }
        f.insts[at].op = op;
    }
}
