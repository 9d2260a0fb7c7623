//! Dominators: block A dominates block B if every path from the entry to B goes through A.
//!
//! Whatever A computed is then sure to have been computed when B runs, which is what lets a pass
//! carry facts from one block into another.

use crate::flow::{Cfg, Lists};

pub struct Dominators {
    /// The reachable blocks, each before its successors except along a jump that closes a loop.
    pub order: Vec<usize>,
    /// Each block's nearest dominator; the entry is its own.
    pub parent: Vec<usize>,
}

const UNKNOWN: usize = usize::MAX;

impl Dominators {
    /// A block's parent is the nearest common ancestor of its predecessors. Repeating that until
    /// nothing changes (the method of Cooper, Harvey and Kennedy) usually takes two rounds.
    pub fn new(cfg: &Cfg) -> Dominators {
        let order = reverse_postorder(cfg);
        let (mut rank, mut parent) =
            (vec![UNKNOWN; cfg.starts.len()], vec![UNKNOWN; cfg.starts.len()]);
        order.iter().enumerate().for_each(|(at, &block)| rank[block] = at);
        parent[0] = 0;
        let (mut changed, mut preds) = (true, Vec::new());
        while std::mem::take(&mut changed) {
            for &block in &order[1..] {
                preds.clear();
                preds.extend(cfg.preds[block].iter().filter(|&&pred| parent[pred] != UNKNOWN));
                // Deepest first, so that the end of a long else-if chain climbs the tree only once.
                preds.sort_unstable_by_key(|&pred: &usize| !rank[pred]);
                let ancestor = preds.iter().copied().reduce(|mut a, mut b| {
                    while a != b {
                        if rank[a] > rank[b] { a = parent[a] } else { b = parent[b] }
                    }
                    a
                });
                let ancestor = ancestor.unwrap_or(UNKNOWN);
                changed |= std::mem::replace(&mut parent[block], ancestor) != ancestor;
            }
        }
        Dominators { order, parent }
    }

    pub fn children(&self) -> Lists<usize> {
        let pairs: Vec<_> =
            self.order[1..].iter().map(|&block| (self.parent[block], block)).collect();
        Lists::group(self.parent.len(), &pairs)
    }

    /// For each block, the blocks where its dominance ends: where its paths meet others.
    pub fn frontiers(&self, cfg: &Cfg) -> Lists<usize> {
        let (mut pairs, mut latest) = (Vec::new(), vec![UNKNOWN; self.parent.len()]);
        for &join in &self.order {
            for mut block in cfg.preds[join].iter().copied() {
                while block != self.parent[join]
                    && std::mem::replace(&mut latest[block], join) != join
                {
                    pairs.push((block, join));
                    block = self.parent[block];
                }
            }
        }
        Lists::group(self.parent.len(), &pairs)
    }
}

fn reverse_postorder(cfg: &Cfg) -> Vec<usize> {
    let (mut order, mut seen) = (Vec::new(), vec![false; cfg.starts.len()]);
    let mut path = vec![(0, cfg.succs[0].iter().rev())];
    while let Some((block, succs)) = path.last_mut() {
        match succs.find(|&&succ| !seen[succ]) {
            Some(&succ) => {
                seen[succ] = true;
                path.push((succ, cfg.succs[succ].iter().rev()));
            }
            None => {
                order.push(*block);
                path.pop();
            }
        }
    }
    order.reverse();
    order
}
