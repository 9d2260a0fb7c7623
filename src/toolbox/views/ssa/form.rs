//! Puts a function into static single assignment form, by the method of Cytron and others.
//!
//! First, a register gets a φ-function wherever paths with different writes of it meet, if it is
//! live there. Then a walk down the dominator tree gives each write a register of its own, and has
//! each read take the nearest write above it.

use crate::flow::Cfg;
use crate::ir::{Function, Reg};
use crate::liveness::live_in;
use crate::toolbox::ir::dominators::Dominators;
use crate::toolbox::ir::effort::Effort;
use crate::toolbox::opt::rules::versions::{cell_of, meetings};

pub struct Ssa {
    /// Each register is written once, by an instruction or by a φ-function.
    pub f: Function,
    pub cfg: Cfg,
    /// For each block.
    pub phis: Vec<Vec<Phi>>,
    /// For each register, the one of the original function of which it is a version.
    pub originals: Vec<Reg>,
}

pub struct Phi {
    pub dst: Reg,
    /// Each predecessor, with the version that it brings.
    pub sources: Vec<(usize, Reg)>,
}

/// Every path to a read must have a write on it. Gives up if it takes too much effort.
pub fn into_ssa(f: Function) -> Option<Ssa> {
    let effort = &mut Effort::new(&f);
    let cfg = Cfg::new(&f);
    let dominators = Dominators::new(&cfg, effort)?;
    let phis = place_phis(&f, &cfg, &dominators, effort)?;
    let originals = (0..f.regs.len() as u32).map(Reg).collect();
    let stacks = vec![Vec::new(); f.regs.len()];
    let mut renamer = Renamer { ssa: Ssa { f, cfg, phis, originals }, stacks, pushed: Vec::new() };
    renamer.walk(&dominators);
    Some(renamer.ssa)
}

/// The places are those at which the passes give a register a new version.
fn place_phis(
    f: &Function,
    cfg: &Cfg,
    dominators: &Dominators,
    effort: &mut Effort,
) -> Option<Vec<Vec<Phi>>> {
    let meetings = meetings(f, cfg, dominators, effort)?;
    let live_in = live_in(f, cfg);
    let mut phis = Vec::new();
    for block in cfg.blocks() {
        let mut of_block = Vec::new();
        for &reg in &live_in[block] {
            if meetings[block].binary_search_by_key(&cell_of(reg), |write| write.cell).is_ok() {
                cfg.preds[block].iter().try_for_each(|_| effort.spend())?;
                of_block.push(Phi { dst: reg, sources: Vec::new() });
            }
        }
        phis.push(of_block);
    }
    Some(phis)
}

struct Renamer {
    ssa: Ssa,
    /// For each original register, its versions on the way down to this block.
    stacks: Vec<Vec<Reg>>,
    /// The original of each of those versions, in order.
    pushed: Vec<Reg>,
}

impl Renamer {
    /// Each block waits with the number of versions that there were at the end of its parent.
    fn walk(&mut self, dominators: &Dominators) {
        let children = dominators.children();
        let mut work = vec![(0, 0)];
        while let Some((block, inherited)) = work.pop() {
            for original in self.pushed.drain(inherited..) {
                self.stacks[original.index()].pop();
            }
            self.rename(block);
            self.feed_successors(block);
            work.extend(children[block].iter().map(|&child| (child, self.pushed.len())));
        }
    }

    fn rename(&mut self, block: usize) {
        for index in 0..self.ssa.phis[block].len() {
            self.ssa.phis[block][index].dst = self.new_version(self.ssa.phis[block][index].dst);
        }
        for at in self.ssa.cfg.insts(block) {
            let mut op = self.ssa.f.insts[at].op;
            op.uses_mut(|reg| *reg = latest(&self.stacks, *reg));
            if let Some(dst) = op.def_mut() {
                *dst = self.new_version(*dst);
            }
            self.ssa.f.insts[at].op = op;
        }
    }

    fn feed_successors(&mut self, block: usize) {
        for &succ in &self.ssa.cfg.succs[block] {
            for phi in &mut self.ssa.phis[succ] {
                let original = self.ssa.originals[phi.dst.index()];
                phi.sources.push((block, latest(&self.stacks, original)));
            }
        }
    }

    fn new_version(&mut self, original: Reg) -> Reg {
        let info = self.ssa.f.regs[original.index()];
        let version = self.ssa.f.new_variable(info.ty, info.name);
        self.ssa.originals.push(original);
        self.stacks[original.index()].push(version);
        self.pushed.push(original);
        version
    }
}

fn latest(stacks: &[Vec<Reg>], original: Reg) -> Reg {
    *stacks[original.index()].last().expect("a write dominates each read")
}
