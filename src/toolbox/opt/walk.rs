//! A walk over a function that knows, at each instruction, where each register's value came from.
//!
//! A variable is written many times, so "x is 5" holds only for a while. The walk gives every
//! write a version, and a new one wherever paths with different writes meet. It visits a block
//! after those that dominate it, and forgets a block's writes on the way back. So two equal
//! versions are the same value: what SSA form is used for, without rewriting the code.
//!
//!     x = 5               x: version 1
//!     if c goto L         x: version 1, so still 5
//!     x = 6               x: version 3
//!     L:                  x: a version that stands for "either"

use super::{
    common::{Holder, Key},
    drafts::{Draft, Drafts},
};
use crate::toolbox::ir::{dominators::Dominators, effort::Effort};
use crate::{flow::*, ir::*, names::*, types::Type};

/// A pass that looks at one instruction at a time, and may change it for one of the same effect.
pub type Rule = fn(&mut Walk, &mut Inst);

/// For a write, its instruction's index; for a meeting of paths, a number beyond them all.
pub type Version = u32;

/// The version of a register that may not have been written. It is not known to equal any other.
pub const UNSET: Version = u32::MAX;

/// Two things have versions as if they were registers: all of memory, and "no call since".
const MEMORY: usize = 0;
const CALLS: usize = 1;
const REGS: usize = 2;

/// What `op` gives a new version to.
fn written(op: Op) -> std::ops::Range<usize> {
    match (op, op.def()) {
        (Op::Call { .. }, _) => MEMORY..CALLS + 1,
        (Op::Store { .. } | Op::Copy { .. }, _) => MEMORY..MEMORY + 1,
        (_, Some(reg)) => REGS + reg.index()..REGS + reg.index() + 1,
        _ => 0..0,
    }
}

pub struct Walk<'a> {
    pub f: &'a mut Function,
    /// The index of the instruction that is being visited.
    pub at: usize,
    /// Where each computation's result was last put.
    pub computed: FastMap<Key, Holder>,
    /// First of `MEMORY` and `CALLS`, and then of each register.
    versions: Vec<Version>,
    /// For each instruction, the version of memory before it.
    memories: Vec<Version>,
    /// For each instruction, the versions that it read.
    inputs: Vec<[Version; 3]>,
    /// The versions that were replaced, to be put back.
    undo: Vec<(usize, Version)>,
    /// New instructions wait at the end of the function. This is the index that each belongs before.
    added: Vec<usize>,
    /// Where a new instruction belongs just now. Nothing may come between a call's arguments.
    gap: usize,
}

/// Applies all the rules to one instruction before going on to the next, so that each profits at
/// once from what the others found.
///
/// With `keep_drafts`, returns the steps to the result.
pub fn apply(f: &mut Function, rules: &[Rule], keep_drafts: bool) -> Vec<Draft> {
    let mut drafts = keep_drafts.then(|| Drafts::new(f));
    let (cfg, effort) = (Cfg::new(f), &mut Effort::new(f));
    let Some(dominators) = Dominators::new(&cfg, effort) else { return Vec::new() };
    let Some(meetings) = meetings(f, &cfg, &dominators, effort) else { return Vec::new() };
    let children = dominators.children();
    let (versions, inputs) = (vec![UNSET; REGS + f.regs.len()], vec![[UNSET; 3]; f.insts.len()]);
    let (computed, memories) = (FastMap::default(), vec![UNSET; f.insts.len()]);
    let mut walk = Walk {
        f,
        at: 0,
        computed,
        memories,
        versions,
        inputs,
        undo: Vec::new(),
        added: Vec::new(),
        gap: 0,
    };
    let mut work = vec![(0, 0)];
    while let Some((block, undo_len)) = work.pop() {
        walk.undo.drain(undo_len..).rev().for_each(|(reg, old)| walk.versions[reg] = old);
        meetings[block].iter().for_each(|&(reg, version)| walk.write(reg, version));
        walk.gap = cfg.starts[block];
        cfg.insts(block).for_each(|at| walk.visit(at, rules, &mut drafts));
        work.extend(children[block].iter().rev().map(|&child| (child, walk.undo.len())));
    }
    settle(&mut walk.f.insts, &walk.added);
    drafts.map_or(Vec::new(), |drafts| drafts.replay(&walk.added))
}

/// Moves the added instructions from the end to where they belong.
pub fn settle(insts: &mut Vec<Inst>, added: &[usize]) {
    if added.is_empty() {
        return;
    }
    let original = insts.len() - added.len();
    let mut order: Vec<usize> = (0..insts.len()).collect();
    order.sort_by_key(|&at| if at < original { 2 * at + 1 } else { 2 * added[at - original] });
    *insts = order.into_iter().map(|at| insts[at]).collect();
}

/// For each block, the registers whose different writes meet there, with a version for each.
fn meetings(
    f: &Function,
    cfg: &Cfg,
    dominators: &Dominators,
    effort: &mut Effort,
) -> Option<Lists<(usize, Version)>> {
    let mut writes = Vec::with_capacity(f.insts.len());
    for &block in &dominators.order {
        for inst in &f.insts[cfg.insts(block)] {
            writes.extend(written(inst.op).map(|reg| (reg, block)));
        }
    }
    let (writes, frontiers) =
        (Lists::group(REGS + f.regs.len(), &writes), dominators.frontiers(cfg, effort)?);
    let (mut found, mut work, mut latest) =
        (Vec::new(), Vec::new(), vec![usize::MAX; cfg.starts.len()]);
    // With a single write, a register has either that version or none.
    for reg in (0..REGS + f.regs.len()).filter(|&reg| reg < REGS || writes[reg].len() > 1) {
        work.extend(&writes[reg]);
        while let Some(block) = work.pop() {
            for &join in &frontiers[block] {
                effort.spend()?;
                if std::mem::replace(&mut latest[join], reg) != reg {
                    found.push((join, (reg, UNSET - 1 - found.len() as u32)));
                    work.push(join);
                }
            }
        }
    }
    Some(Lists::group(cfg.starts.len(), &found))
}

impl Walk<'_> {
    fn visit(&mut self, at: usize, rules: &[Rule], drafts: &mut Option<Drafts>) {
        self.at = at;
        let mut inst = self.f.insts[at];
        if let Some(drafts) = drafts {
            for (index, rule) in rules.iter().enumerate() {
                let old = (inst, self.added.len());
                rule(self, &mut inst);
                if old != (inst, self.added.len()) {
                    drafts.changed(self, index, old.0, inst);
                }
            }
            drafts.finished(self, inst);
        } else {
            rules.iter().for_each(|rule| rule(self, &mut inst));
        }
        (self.f.insts[at], self.inputs[at]) = (inst, self.versions_read(inst.op));
        self.memories[at] = self.memory();
        if !matches!(inst.op, Op::Arg { .. } | Op::Nop) {
            self.gap = at + 1;
        }
        written(inst.op).for_each(|reg| self.write(reg, at as Version));
    }

    fn write(&mut self, reg: usize, version: Version) {
        self.undo.push((reg, std::mem::replace(&mut self.versions[reg], version)));
    }

    fn versions_read(&self, op: Op) -> [Version; 3] {
        let (mut versions, mut count) = ([0; 3], 0);
        op.uses(|reg| {
            versions[count] = self.version(reg);
            count += 1;
        });
        versions
    }

    pub fn version(&self, reg: Reg) -> Version {
        self.versions[REGS + reg.index()]
    }

    /// The instruction that gave `reg` its value, if the registers that it read still have theirs.
    /// So it could be done again here, with the same result unless it reads memory.
    pub fn origin(&self, reg: Reg) -> Option<Inst> {
        let version = self.version(reg);
        self.f.insts.get(version as usize).copied().filter(|_| self.still_stands(version))
    }

    /// Whether the registers that an earlier instruction read still have the same values.
    pub fn still_stands(&self, at: Version) -> bool {
        let inputs = self.inputs[at as usize];
        !inputs.contains(&UNSET) && self.versions_read(self.f.insts[at as usize].op) == inputs
    }

    /// An earlier instruction, with the versions that it read in place of those registers.
    pub fn as_read(&self, at: Version) -> Op {
        let (mut op, mut inputs) =
            (self.f.insts[at as usize].op, self.inputs[at as usize].into_iter());
        op.visit(|reg, _| reg.0 = inputs.next().unwrap_or(UNSET));
        op
    }

    /// How many writes lie on the way here, in the blocks that every path goes through.
    pub fn age(&self) -> usize {
        self.undo.len()
    }

    pub fn memory(&self) -> Version {
        self.versions[MEMORY]
    }

    pub fn last_call(&self) -> Version {
        self.versions[CALLS]
    }

    /// The instruction that made this version of memory, and the version before it.
    pub fn store(&self, memory: Version) -> Option<(Inst, Version)> {
        Some((*self.f.insts.get(memory as usize)?, *self.memories.get(memory as usize)?))
    }

    pub fn is_temporary(&self, reg: Reg) -> bool {
        super::survey::is_temporary(self.f, reg)
    }

    /// Whether `reg` was written just now, so that keeping its operands instead costs little.
    pub fn is_recent(&self, reg: Reg) -> bool {
        self.at.checked_sub(self.version(reg) as usize).is_some_and(|distance| distance <= 12)
    }

    /// The constant that `reg` holds here.
    pub fn constant(&self, reg: Reg) -> Option<i64> {
        if let Op::Imm { value, .. } = self.f.insts.get(self.version(reg) as usize)?.op {
            Some(value)
        } else {
            None
        }
    }

    /// The constant that an operand is. A variable does not count, even if its value is known.
    pub fn literal(&self, operand: Operand) -> Option<i64> {
        match operand {
            Operand::Imm(value) => Some(value.into()),
            Operand::Reg(reg) => self.constant(reg).filter(|_| self.is_temporary(reg)),
        }
    }

    /// Puts an instruction before the one that is being visited, and returns its result.
    pub fn insert(&mut self, ty: Type, op: impl FnOnce(Reg) -> Op) -> Reg {
        let dst = self.f.new_reg(ty);
        let op = op(dst);
        self.added.push(self.gap);
        self.versions.push(UNSET);
        self.write(REGS + dst.index(), self.f.insts.len() as Version);
        self.inputs.push(self.versions_read(op));
        self.f.insts.push(Inst { op, width: ty.width(), pos: self.f.insts[self.at].pos });
        dst
    }

    pub fn new_constant(&mut self, value: i64, ty: Type) -> Reg {
        self.insert(ty, |dst| Op::Imm { dst, value })
    }
}
