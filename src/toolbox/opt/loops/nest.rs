//! What the loop passes know of a function. Neighbours in the pipeline share one survey, until one
//! of them changes the code.

use super::edits::Edits;
use crate::arith::Width;
use crate::flow::Cfg;
use crate::ir::{Function, Op, Operand, Reg};
use crate::toolbox::ir::alias::{Aliases, FileFacts};
use crate::toolbox::ir::dominators::Dominators;
use crate::toolbox::ir::effort::Effort;
use crate::toolbox::ir::evolution::{Counter, Evolution, sum};
use crate::toolbox::ir::loops::{Loop, LoopId, LoopTree};
use crate::toolbox::ir::writers::Writers;
use crate::toolbox::opt::survey::{count_reads, jumps_backwards, written_once};
use std::cell::OnceCell;

/// A pass that looks at a function's loops, and says what to change.
pub type LoopPass = fn(&Nest, &mut Edits);

/// Each loop is surveyed with all that is inside it, so one with more levels inside is left alone.
pub const MOST_LEVELS: usize = 8;

/// Most loops have no more instructions than this.
const USUAL_LENGTH: usize = 100;

pub struct Nest<'a> {
    pub f: &'a Function,
    pub cfg: Cfg,
    pub tree: LoopTree,
    /// The loops that can be worked on, each before those around it.
    pub open: Vec<LoopId>,
    pub file: FileFacts<'a>,
    dominators: Dominators,
    reads: OnceCell<Vec<u32>>,
    written_once: OnceCell<Vec<bool>>,
    writers: OnceCell<Writers>,
    aliases: OnceCell<Aliases<'a>>,
}

impl<'a> Nest<'a> {
    /// `None` if there is no loop to work on.
    pub fn of(f: &'a Function, file: FileFacts<'a>) -> Option<Nest<'a>> {
        if !jumps_backwards(f) {
            return None;
        }
        let cfg = Cfg::new(f);
        let dominators = Dominators::new(&cfg, &mut Effort::new(f))?;
        let tree = LoopTree::from_dominators(&cfg, &dominators);
        let mut open = Vec::new();
        let mut levels = Vec::new();
        for (id, found) in tree.loops.iter().enumerate() {
            let inside = found.children.iter().map(|&child| levels[child]).max();
            levels.push(1 + inside.unwrap_or(0));
            if levels[id] <= MOST_LEVELS && is_entered_from_above(found, f, &cfg) {
                open.push(id);
            }
        }
        if open.is_empty() {
            return None;
        }
        Some(Nest {
            f,
            cfg,
            tree,
            open,
            file,
            dominators,
            reads: OnceCell::new(),
            written_once: OnceCell::new(),
            writers: OnceCell::new(),
            aliases: OnceCell::new(),
        })
    }

    /// How often the whole function reads `reg`.
    pub fn reads(&self, reg: Reg) -> u32 {
        self.reads.get_or_init(|| count_reads(self.f))[reg.index()]
    }

    /// Whether one instruction gives `reg` its value, and runs before every read.
    pub fn is_written_once(&self, reg: Reg) -> bool {
        let survey = || written_once(self.f, &self.cfg, &self.dominators);
        self.written_once.get_or_init(survey)[reg.index()]
    }

    pub fn writers(&self) -> &Writers {
        self.writers.get_or_init(|| Writers::new(self.f))
    }

    pub fn aliases(&self) -> &Aliases<'a> {
        self.aliases.get_or_init(|| Aliases::within(self.f, self.file))
    }

    /// `None` unless each round ends in one block, which is in no inner loop.
    pub fn evolution(&self, id: LoopId) -> Option<Evolution<'a>> {
        let [latch] = self.tree.loops[id].latches[..] else { return None };
        if self.tree.innermost[latch] != Some(id) {
            return None;
        }
        let comes_first = |reg| self.is_written_once(reg);
        Some(Evolution::new(&self.f.insts, &self.insts(id), self.cfg.insts(latch), comes_first))
    }

    /// The variable whose test at the bottom ends the loop.
    pub fn counter(&self, id: LoopId, evolution: &Evolution) -> Option<Counter> {
        let found = &self.tree.loops[id];
        let latch = found.latches[0];
        let test = self.f.insts[self.cfg.insts(latch).end - 1];
        let Op::Branch { target, .. } = test.op else { return None };
        let goes_back = self.cfg.block_of_label[target.0 as usize] == found.header;
        // If a failed test stayed in the loop, one round could take any number of steps.
        evolution.counter().filter(|_| goes_back && self.tree.is_exit(latch, latch + 1))
    }

    /// What `reg` holds as the loop is entered, if that is a constant.
    pub fn start(&self, id: LoopId, reg: Reg) -> Option<i64> {
        match self.f.insts[self.writers().before(self.entry(id), reg)?].op {
            Op::Imm { value, .. } => Some(value),
            _ => None,
        }
    }

    /// How many rounds there are unless the loop is left early, if that is a constant.
    pub fn rounds(&self, id: LoopId, counter: &Counter) -> Option<i64> {
        counter.rounds(self.start(id, counter.variable.reg)?)
    }

    /// How far the bound is from the value that is tested first, if both are one register plus a
    /// constant. This holds only of the bits that are tested.
    pub fn distance(&self, id: LoopId, counter: &Counter, evolution: &Evolution) -> Option<i64> {
        let Operand::Reg(_) = counter.bound else { return None };
        let bound = evolution.of(counter.bound, counter.test_at)?;
        let fixed = bound.start.filter(|&reg| evolution.is_invariant(reg))?;
        let (start_base, start) = self.as_sum(id, counter.variable.reg, counter.width);
        let (end_base, end) = self.as_sum(id, fixed, counter.width);
        let is_related = start_base == end_base && bound.width >= counter.width;
        is_related.then_some(end + bound.offset - start - counter.offset)
    }

    /// `reg` as the loop is entered: a register as it is then, plus a constant.
    fn as_sum(&self, id: LoopId, mut reg: Reg, width: Width) -> (Reg, i64) {
        let writer = |reg: Reg| self.writers().before(self.entry(id), reg);
        let mut total = 0;
        while let Some(at) = writer(reg)
            && let Some((src, amount)) = sum(&self.f.insts[at])
            && self.f.insts[at].width >= width
            && writer(src) < Some(at)
        {
            reg = src;
            total += amount;
        }
        (reg, total)
    }

    /// What is put before this instruction runs once each time that an open loop is entered.
    pub fn entry(&self, id: LoopId) -> usize {
        self.cfg.starts[self.tree.loops[id].header]
    }

    /// The index of each instruction of a loop, and then of the loops inside it.
    pub fn insts(&self, id: LoopId) -> Vec<usize> {
        let mut insts = Vec::with_capacity(USUAL_LENGTH);
        let mut work = vec![id];
        while let Some(id) = work.pop() {
            for &block in &self.tree.loops[id].blocks {
                insts.extend(self.cfg.insts(block));
            }
            work.extend(&self.tree.loops[id].children);
        }
        insts
    }
}

/// Whether control enters only by falling into the header, so that code just above it runs first.
fn is_entered_from_above(found: &Loop, f: &Function, cfg: &Cfg) -> bool {
    let above = found.header - 1;
    let preds = &cfg.preds[found.header];
    let has_one_entry = preds.len() == found.latches.len() + 1;
    if !has_one_entry || !preds.contains(&above) || found.latches.contains(&above) {
        return false;
    }
    let Some(last) = f.insts[cfg.insts(above)].last() else { return true };
    f.targets(&last.op).iter().all(|label| cfg.block_of_label[label.0 as usize] != found.header)
}
