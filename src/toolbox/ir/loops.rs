//! The loops of a function, and how they nest.
//!
//! An edge back to a block that dominates its source closes a loop. That block is the loop's
//! header, the only way in, and the source is a latch. The body is all that reaches a latch without
//! passing the header. Where the blocks stand in the code does not matter.
//!
//!     L1: if i >= n goto L3       header, with an exit to L3
//!     if a != i goto L2           body
//!     return i                    not in the loop: it never comes round again
//!     L2: i = i + 1;  goto L1     latch
//!     L3:
//!
//! A cycle with two ways in, which takes a `goto` or a `case` label to make, has no header and is
//! not a loop. Its blocks belong to the loop around it, if there is one.

use super::dominators::Dominators;
use super::effort::Effort;
use crate::flow::Cfg;
use crate::ir::Function;

/// An index into `LoopTree::loops`.
pub type LoopId = usize;

pub struct Loop {
    pub header: usize,
    /// The blocks that go back to the header.
    pub latches: Vec<usize>,
    /// The header, and then the rest of the body in the order of the code, without inner loops.
    pub blocks: Vec<usize>,
    /// The nearest loop around this one.
    pub parent: Option<LoopId>,
    /// The loops whose parent this is.
    pub children: Vec<LoopId>,
}

pub struct LoopTree {
    /// Each comes before those around it.
    pub loops: Vec<Loop>,
    /// For each block, the smallest loop that it is in.
    pub innermost: Vec<Option<LoopId>>,
}

impl LoopTree {
    /// A function whose dominators take too much effort is taken to have no loops.
    pub fn new(f: &Function, cfg: &Cfg) -> LoopTree {
        if may_have_a_cycle(cfg)
            && let Some(dominators) = Dominators::new(cfg, &mut Effort::new(f))
        {
            return LoopTree::from_dominators(cfg, &dominators);
        }
        LoopTree::empty(cfg)
    }

    pub fn from_dominators(cfg: &Cfg, dominators: &Dominators) -> LoopTree {
        let mut tree = LoopTree::empty(cfg);
        tree.find_loops(cfg, dominators);
        tree
    }

    fn empty(cfg: &Cfg) -> LoopTree {
        LoopTree { loops: Vec::new(), innermost: vec![None; cfg.blocks().len()] }
    }

    /// Whether this edge leaves the smallest loop that `from` is in.
    pub fn is_exit(&self, from: usize, to: usize) -> bool {
        let Some(left) = self.innermost[from] else { return false };
        let Some(entered) = self.innermost[to] else { return true };
        // Each loop has a header of its own, so one edge goes at most one level deeper.
        entered != left && self.loops[entered].parent != Some(left)
    }

    /// A header dominates the headers inside its loop, so going backwards finds inner loops first.
    fn find_loops(&mut self, cfg: &Cfg, dominators: &Dominators) {
        let subtrees = dominators.subtrees();
        let mut merged = Merged { into: cfg.blocks().collect() };
        for &header in dominators.order.iter().rev() {
            let preds = &cfg.preds[header];
            let is_latch = |pred: &usize| subtrees.dominates(header, *pred);
            if preds.len() > 1 && preds.iter().any(is_latch) {
                let latches = preds.iter().copied().filter(is_latch).collect();
                self.add_loop(header, latches, cfg, &mut merged);
            }
        }
        for block in cfg.blocks() {
            if let Some(id) = self.innermost[block]
                && block != self.loops[id].header
            {
                self.loops[id].blocks.push(block);
            }
        }
    }

    /// Searches backwards from the latches as far as the header.
    fn add_loop(&mut self, header: usize, latches: Vec<usize>, cfg: &Cfg, merged: &mut Merged) {
        let id = self.loops.len();
        self.innermost[header] = Some(id);
        let mut children = Vec::new();
        let mut work = latches.clone();
        while let Some(block) = work.pop() {
            let block = merged.stand_in(block);
            if block == header {
                continue;
            }
            merged.into[block] = header;
            work.extend(&cfg.preds[block]);
            if let Some(inner) = self.innermost[block] {
                self.loops[inner].parent = Some(id);
                children.push(inner);
            } else {
                self.innermost[block] = Some(id);
            }
        }
        self.loops.push(Loop { header, latches, blocks: vec![header], parent: None, children });
    }
}

/// Most functions have no jump backwards, and are spared the search.
fn may_have_a_cycle(cfg: &Cfg) -> bool {
    cfg.blocks().any(|block| cfg.succs[block].iter().any(|&succ| succ <= block))
}

/// A loop that has been found counts as one block, its header. So each block is searched once,
/// however deep it lies.
struct Merged {
    /// For each block, itself or the header of some loop around it.
    into: Vec<usize>,
}

impl Merged {
    /// The header of the largest loop so far around `block`; with none, the block itself.
    fn stand_in(&mut self, mut block: usize) -> usize {
        while self.into[block] != block {
            // Skipping a step halves the way for the next search.
            self.into[block] = self.into[self.into[block]];
            block = self.into[block];
        }
        block
    }
}

#[cfg(test)]
mod tests {
    use super::LoopTree;
    use crate::flow::{Cfg, Lists};
    use crate::toolbox::base::sample::sample;
    use std::collections::BTreeSet;

    /// The blocks that can be reached from `starts` along `edges` without touching `barred`.
    fn reached(edges: &Lists<usize>, starts: &[usize], barred: usize) -> BTreeSet<usize> {
        let mut seen = BTreeSet::new();
        let mut work = starts.to_vec();
        while let Some(block) = work.pop() {
            if block != barred && seen.insert(block) {
                work.extend(&edges[block]);
            }
        }
        seen
    }

    /// The body of the loop with this header, straight from the definition.
    fn body_by_definition(cfg: &Cfg, header: usize) -> Option<BTreeSet<usize>> {
        let undominated = reached(&cfg.succs, &[0], header);
        let mut latches = cfg.preds[header].to_vec();
        latches.retain(|pred| !undominated.contains(pred));
        let mut body = reached(&cfg.preds, &latches, header);
        body.insert(header);
        (!latches.is_empty()).then_some(body)
    }

    fn body_in_tree(tree: &LoopTree, id: usize) -> BTreeSet<usize> {
        let mut body = BTreeSet::from_iter(tree.loops[id].blocks.clone());
        for child in (0..id).filter(|&child| tree.loops[child].parent == Some(id)) {
            body.extend(body_in_tree(tree, child));
        }
        body
    }

    #[test]
    fn every_graph_of_four_branches_has_the_loops_of_the_definition() {
        const LABELS: usize = 5;
        for graph in 0..LABELS.pow(4) {
            let mut code = String::new();
            for line in 0..4 {
                let target = graph / LABELS.pow(line) % LABELS;
                code += &format!("l{line}: if (x--) goto l{target};");
            }
            let f = sample(&format!("int f(int x) {{ {code} l4: return x; }}"));
            let cfg = Cfg::new(&f);
            let tree = LoopTree::new(&f, &cfg);
            for header in cfg.blocks() {
                let id = tree.loops.iter().position(|found| found.header == header);
                let body = id.map(|id| body_in_tree(&tree, id));
                assert_eq!(body, body_by_definition(&cfg, header), "{code}");
            }
            for (id, found) in tree.loops.iter().enumerate() {
                let body = body_in_tree(&tree, id);
                for &from in &found.blocks {
                    for &to in &cfg.succs[from] {
                        assert_eq!(tree.is_exit(from, to), !body.contains(&to), "{code}");
                    }
                }
            }
        }
    }
}
