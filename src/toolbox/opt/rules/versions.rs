//! Finds where a register needs a new version, because paths with different writes of it meet.
//!
//! Those are the blocks where the dominance of a write ends, and then where theirs ends in turn.
//! SSA form puts its phi instructions at the same places.

use crate::flow::{Cfg, Lists};
use crate::ir::{Function, Op, Reg};
use crate::toolbox::ir::dominators::Dominators;
use crate::toolbox::ir::effort::Effort;
use std::ops::Range;

/// For a write, its instruction's index; for a meeting of paths, a number beyond them all.
pub type Version = u32;

/// The version of a register that may not have been written. It is not known to equal any other.
pub const UNSET: Version = u32::MAX;

/// Whatever has versions: all of memory, "no call since", and then each register.
pub type Cell = usize;

pub const MEMORY: Cell = 0;
pub const CALLS: Cell = 1;
const FIRST_REG: Cell = 2;

pub fn cell_of(reg: Reg) -> Cell {
    FIRST_REG + reg.index()
}

pub fn count_cells(f: &Function) -> usize {
    FIRST_REG + f.regs.len()
}

/// What `op` gives a new version to.
pub fn written(op: Op) -> Range<Cell> {
    match op {
        Op::Call { .. } => MEMORY..CALLS + 1,
        Op::Store { .. } | Op::Copy { .. } => MEMORY..MEMORY + 1,
        _ => match op.def() {
            Some(reg) => cell_of(reg)..cell_of(reg) + 1,
            None => 0..0,
        },
    }
}

#[derive(Clone, Copy)]
pub struct Write {
    pub cell: Cell,
    pub version: Version,
}

/// For each block, the new versions that it starts with.
pub fn meetings(
    f: &Function,
    cfg: &Cfg,
    dominators: &Dominators,
    effort: &mut Effort,
) -> Option<Lists<Write>> {
    let writers = writers(f, cfg, dominators);
    let frontiers = dominators.frontiers(cfg, effort)?;
    let mut found = Vec::with_capacity(2 * cfg.blocks().len());
    let mut work = Vec::with_capacity(cfg.blocks().len());
    let mut latest_cell = vec![None; cfg.blocks().len()];
    for cell in 0..count_cells(f) {
        // With a single write, a register has either that version or none.
        if cell >= FIRST_REG && writers[cell].len() <= 1 {
            continue;
        }
        work.extend(&writers[cell]);
        while let Some(block) = work.pop() {
            for &join in &frontiers[block] {
                effort.spend()?;
                if latest_cell[join] != Some(cell) {
                    latest_cell[join] = Some(cell);
                    let version = UNSET - 1 - found.len() as Version;
                    found.push((join, Write { cell, version }));
                    work.push(join);
                }
            }
        }
    }
    Some(Lists::group(cfg.blocks().len(), &found))
}

/// For each cell, the block of each write.
fn writers(f: &Function, cfg: &Cfg, dominators: &Dominators) -> Lists<usize> {
    let mut pairs = Vec::with_capacity(f.insts.len());
    for &block in &dominators.order {
        for inst in &f.insts[cfg.insts(block)] {
            for cell in written(inst.op) {
                pairs.push((cell, block));
            }
        }
    }
    Lists::group(count_cells(f), &pairs)
}
