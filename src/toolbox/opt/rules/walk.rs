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

use super::common::{Holder, Key};
use super::drafts::{Draft, Drafts};
use super::versions::{CALLS, Cell, MEMORY, UNSET, Version, Write};
use super::versions::{cell_of, count_cells, meetings, written};
use super::votes::{MOST_VOTERS, Votes};
use crate::flow::Cfg;
use crate::ir::{Callee, Function, Inst, Op, Operand, Reg};
use crate::names::FastMap;
use crate::toolbox::ir::alias::{Aliases, FileFacts};
use crate::toolbox::ir::dominators::Dominators;
use crate::toolbox::ir::effort::Effort;
use crate::toolbox::opt::survey::{insert_all, is_temporary};
use crate::types::Type;
use std::cell::OnceCell;

/// A pass that looks at one instruction at a time, and may change it for one of the same effect.
/// It is not shown labels and jumps, nor what only brings in a value, such as a constant.
pub type Rule = fn(&mut Walk, &mut Inst);

/// The most registers that one instruction reads.
const MOST_INPUTS: usize = 3;
/// How many instructions back a write still counts as recent.
const RECENT: usize = 12;

pub struct Walk<'a> {
    pub f: &'a mut Function,
    /// The index of the instruction that is being visited.
    pub at: usize,
    /// Where each computation's result was last put.
    pub computed: FastMap<Key, Holder>,
    /// For each instruction, the first version that is known to have the same value as its result.
    pub originals: Vec<Version>,
    /// The present version of each cell.
    versions: Vec<Version>,
    /// For each instruction, the version of memory before it.
    memories: Vec<Version>,
    /// For each instruction, the versions that it read.
    inputs: Vec<[Version; MOST_INPUTS]>,
    /// The versions that were replaced, to be put back.
    undo: Vec<Write>,
    /// New instructions wait at the end of the function. This is the index that each belongs before.
    added: Vec<usize>,
    /// Where a new instruction belongs just now. Nothing may come between a call's arguments.
    gap: usize,
    pub file: FileFacts<'a>,
    aliases: OnceCell<Aliases<'a>>,
}

/// Applies all the rules to one instruction before going on to the next, so that each profits at
/// once from what the others found.
///
/// With `keep_drafts`, returns the steps to the result.
pub fn apply(f: &mut Function, file: FileFacts, rules: &[Rule], keep_drafts: bool) -> Vec<Draft> {
    let mut drafts = keep_drafts.then(|| Drafts::new(f));
    let cfg = Cfg::new(f);
    let effort = &mut Effort::new(f);
    let Some(dominators) = Dominators::new(&cfg, effort) else { return Vec::new() };
    let Some(meetings) = meetings(f, &cfg, &dominators, effort) else { return Vec::new() };
    let children = dominators.children();
    let mut walk = Walk::new(f, file);
    let mut votes = Votes::default();
    // The blocks to visit, each with the walk's age at the end of its parent.
    let mut work = Vec::with_capacity(cfg.blocks().len());
    work.push((0, 0));
    while let Some((block, age)) = work.pop() {
        walk.go_back_to(age);
        for &meeting in &meetings[block] {
            walk.write(meeting.cell, votes.outcome(meeting, cfg.preds[block].len()));
        }
        walk.gap = cfg.starts[block];
        for at in cfg.insts(block) {
            walk.visit(at, rules, &mut drafts);
        }
        for &next in cfg.succs[block].iter().filter(|&&next| cfg.preds[next].len() <= MOST_VOTERS) {
            for &meeting in &meetings[next] {
                votes.cast(meeting, walk.versions[meeting.cell], &walk.f.insts);
            }
        }
        for &child in children[block].iter().rev() {
            work.push((child, walk.age()));
        }
    }
    settle(&mut walk.f.insts, &walk.added);
    match drafts {
        Some(drafts) => drafts.replay(&walk.added),
        None => Vec::new(),
    }
}

/// Whether `op` reads no register and computes nothing. No rule can better it.
fn is_given(op: Op) -> bool {
    matches!(
        op,
        Op::Imm { .. }
            | Op::Param { .. }
            | Op::Undef(_)
            | Op::Call { callee: Callee::Direct(_), .. }
    )
}

/// Moves the added instructions from the end to where they belong.
pub fn settle(insts: &mut Vec<Inst>, added: &[usize]) {
    let new = insts.split_off(insts.len() - added.len());
    insert_all(insts, added.iter().copied().zip(new).collect());
}

impl<'a> Walk<'a> {
    fn new(f: &'a mut Function, file: FileFacts<'a>) -> Walk<'a> {
        // Room from the start, since growing a vector again and again costs more than using it.
        let len = f.insts.len();
        Walk {
            at: 0,
            computed: FastMap::with_capacity_and_hasher(len / 3, Default::default()),
            originals: (0..len as Version).collect(),
            versions: vec![UNSET; count_cells(f)],
            memories: vec![UNSET; len],
            inputs: vec![[UNSET; MOST_INPUTS]; len],
            undo: Vec::with_capacity(len),
            added: Vec::new(),
            gap: 0,
            file,
            aliases: OnceCell::new(),
            f,
        }
    }

    fn visit(&mut self, at: usize, rules: &[Rule], drafts: &mut Option<Drafts>) {
        self.at = at;
        let mut inst = self.f.insts[at];
        // These neither read nor write, so no rule has anything to say about them.
        if matches!(inst.op, Op::Label(_) | Op::Jump(_)) {
            self.gap = at + 1;
            return;
        }
        let rules = if is_given(inst.op) { &[] } else { rules };
        if let Some(drafts) = drafts {
            self.apply_and_note(rules, &mut inst, drafts);
        } else {
            for rule in rules {
                rule(self, &mut inst);
            }
        }
        self.f.insts[at] = inst;
        self.inputs[at] = self.versions_read(inst.op);
        self.memories[at] = self.memory();
        if !matches!(inst.op, Op::Arg { .. } | Op::Nop) {
            self.gap = at + 1;
        }
        for cell in written(inst.op) {
            self.write(cell, at as Version);
        }
    }

    fn apply_and_note(&mut self, rules: &[Rule], inst: &mut Inst, drafts: &mut Drafts) {
        for (index, rule) in rules.iter().enumerate() {
            let old = *inst;
            let added_before = self.added.len();
            rule(self, inst);
            if *inst != old || self.added.len() != added_before {
                drafts.changed(self, index, old, *inst);
            }
        }
        drafts.finished(self, *inst);
    }

    fn write(&mut self, cell: Cell, version: Version) {
        self.undo.push(Write { cell, version: self.versions[cell] });
        self.versions[cell] = version;
    }

    /// Forgets the writes since the walk had this age.
    fn go_back_to(&mut self, age: usize) {
        for old in self.undo.drain(age..).rev() {
            self.versions[old.cell] = old.version;
        }
    }

    fn versions_read(&self, op: Op) -> [Version; MOST_INPUTS] {
        let mut versions = [0; MOST_INPUTS];
        let mut count = 0;
        op.uses(|reg| {
            versions[count] = self.version(reg);
            count += 1;
        });
        versions
    }

    pub fn version(&self, reg: Reg) -> Version {
        self.versions[cell_of(reg)]
    }

    /// One name for all the versions that are known to be equal.
    pub fn original(&self, version: Version) -> Version {
        self.originals.get(version as usize).copied().unwrap_or(version)
    }

    /// The instruction that made a version. One that stands for several writes has none.
    pub fn writer(&self, version: Version) -> Option<&Inst> {
        self.f.insts.get(version as usize)
    }

    /// The instruction that gave `reg` its value.
    pub fn writer_of(&self, reg: Reg) -> Option<&Inst> {
        self.writer(self.version(reg))
    }

    /// Whether the writer of `reg` could run again here, with the same result unless it reads memory.
    pub fn is_fresh(&self, reg: Reg) -> bool {
        self.still_stands(self.version(reg))
    }

    /// Whether the registers that an earlier instruction read still have the same values.
    pub fn still_stands(&self, at: Version) -> bool {
        let inputs = self.inputs[at as usize];
        !inputs.contains(&UNSET) && self.versions_read(self.f.insts[at as usize].op) == inputs
    }

    /// An earlier instruction, with the versions that it read in place of those registers.
    pub fn as_read(&self, at: Version) -> Op {
        let mut op = self.f.insts[at as usize].op;
        let mut inputs = self.inputs[at as usize].into_iter();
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

    /// The instruction that made this version, and the version of memory before it.
    pub fn store(&self, memory: Version) -> Option<(Inst, Version)> {
        let store = *self.writer(memory)?;
        let memory_before = *self.memories.get(memory as usize)?;
        Some((store, memory_before))
    }

    /// No rule changes the value of a register, so the answers hold for the rest of the walk.
    pub fn aliases(&self) -> &Aliases<'a> {
        self.aliases.get_or_init(|| Aliases::within(self.f, self.file))
    }

    pub fn is_temporary(&self, reg: Reg) -> bool {
        is_temporary(self.f, reg)
    }

    /// Whether `reg` was written just now, so that keeping its operands instead costs little.
    pub fn is_recent(&self, reg: Reg) -> bool {
        let written_at = self.version(reg) as usize;
        written_at <= self.at && self.at - written_at <= RECENT
    }

    /// The constant that `reg` holds here.
    pub fn constant(&self, reg: Reg) -> Option<i64> {
        match self.writer_of(reg)?.op {
            Op::Imm { value, .. } => Some(value),
            _ => None,
        }
    }

    /// The constant that an operand is. A variable does not count, even if its value is known.
    pub fn literal(&self, operand: Operand) -> Option<i64> {
        match operand {
            Operand::Imm(value) => Some(value.into()),
            Operand::Reg(reg) if self.is_temporary(reg) => self.constant(reg),
            Operand::Reg(_) => None,
        }
    }

    /// Puts an instruction before the one that is being visited, and returns its result.
    pub fn insert(&mut self, ty: Type, op: impl FnOnce(Reg) -> Op) -> Reg {
        let dst = self.f.new_reg(ty);
        let op = op(dst);
        self.added.push(self.gap);
        self.versions.push(UNSET);
        self.write(cell_of(dst), self.f.insts.len() as Version);
        self.inputs.push(self.versions_read(op));
        self.memories.push(self.memory());
        self.f.insts.push(Inst { op, width: ty.width(), pos: self.f.insts[self.at].pos });
        dst
    }

    pub fn new_constant(&mut self, value: i64, ty: Type) -> Reg {
        self.insert(ty, |dst| Op::Imm { dst, value })
    }
}
