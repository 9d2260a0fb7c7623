//! Gathers all that is known of one function's graph.

use crate::flow::{Cfg, Lists};
use crate::ir::Function;
use crate::toolbox::base::message::complaint;
use crate::toolbox::ir::dominators::Dominators;
use crate::toolbox::ir::effort::Effort;
use crate::toolbox::ir::loops::LoopTree;
use crate::toolbox::ir::program::Program;
use crate::toolbox::ir::tac::{naming::Naming, print::Printer};
use crate::toolbox::views::placed::Placed;

pub struct Shape<'a> {
    program: &'a Program,
    pub f: &'a Function,
    naming: Naming,
    pub cfg: Cfg,
    pub dominators: Dominators,
    pub frontiers: Lists<usize>,
    pub loops: LoopTree,
    /// For each loop, its blocks and those of the loops inside it.
    pub bodies: Lists<usize>,
}

impl<'a> Shape<'a> {
    pub fn new(program: &'a Program, f: &'a Function) -> Result<Self, String> {
        Shape::within(program, f, &mut Effort::new(f)).ok_or_else(|| too_tangled(program, f))
    }

    fn within(program: &'a Program, f: &'a Function, effort: &mut Effort) -> Option<Self> {
        let cfg = Cfg::new(f);
        let dominators = Dominators::new(&cfg, effort)?;
        let frontiers = dominators.frontiers(&cfg, effort)?;
        let loops = LoopTree::new(f, &cfg);
        let bodies = bodies(&loops, effort)?;
        let naming = Naming::new(program, f);
        Some(Shape { program, f, naming, cfg, dominators, frontiers, loops, bodies })
    }

    pub fn printer(&self) -> Printer<'_> {
        Printer { program: self.program, f: self.f, naming: &self.naming }
    }

    /// A line that is about all of a block.
    pub fn about(&self, block: usize, text: String) -> Placed {
        Placed::new(text, self.f.insts[self.cfg.insts(block)].iter().map(|inst| inst.pos))
    }

    pub fn symbol(&self) -> &str {
        self.program.symbol(self.f.global)
    }

    /// The edges that close a cycle but no loop, as their target does not dominate their source.
    pub fn irreducible_edges(&self) -> Vec<(usize, usize)> {
        let subtrees = self.dominators.subtrees();
        let mut is_passed = vec![false; self.cfg.blocks().len()];
        let mut edges = Vec::new();
        for &from in &self.dominators.order {
            is_passed[from] = true;
            for &to in &self.cfg.succs[from] {
                if is_passed[to] && !subtrees.dominates(to, from) {
                    edges.push((from, to));
                }
            }
        }
        edges
    }
}

/// What to say when an analysis runs out of `Effort`.
pub fn too_tangled(program: &Program, f: &Function) -> String {
    let name = program.symbol(f.global);
    complaint(format!("'{name}' has too many overlapping paths to show in 100,000 steps"))
}

fn bodies(tree: &LoopTree, effort: &mut Effort) -> Option<Lists<usize>> {
    let mut pairs = Vec::new();
    for (block, &innermost) in tree.innermost.iter().enumerate() {
        let mut around = innermost;
        while let Some(id) = around {
            effort.spend()?;
            pairs.push((id, block));
            around = tree.loops[id].parent;
        }
    }
    Some(Lists::group(tree.loops.len(), &pairs))
}
