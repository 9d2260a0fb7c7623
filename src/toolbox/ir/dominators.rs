//! Dominators: block A dominates block B if every path from the entry to B goes through A.
//!
//! Whatever A computed is then sure to have been computed when B runs, which is what lets a pass
//! carry facts from one block into another.

use super::effort::Effort;
use crate::flow::{Cfg, Lists};
use std::ops::Range;

pub struct Dominators {
    /// The reachable blocks, each before its successors except along a jump that closes a loop.
    pub order: Vec<usize>,
    /// Each block's nearest dominator; the entry is its own.
    pub parent: Vec<usize>,
}

const ENTRY: usize = 0;
const UNKNOWN: usize = usize::MAX;

impl Dominators {
    /// Gives up, with `None`, on a function that takes too much effort.
    pub fn new(cfg: &Cfg, effort: &mut Effort) -> Option<Dominators> {
        let order = reverse_postorder(cfg);
        let parent = parents(cfg, &order, effort)?;
        Some(Dominators { order, parent })
    }

    pub fn children(&self) -> Lists<usize> {
        let with_parent = |&block: &usize| (self.parent[block], block);
        let pairs: Vec<_> = self.order[1..].iter().map(with_parent).collect();
        Lists::group(self.parent.len(), &pairs)
    }

    pub fn subtrees(&self) -> Subtrees {
        let mut sizes = vec![1; self.parent.len()];
        for &block in self.order[1..].iter().rev() {
            sizes[self.parent[block]] += sizes[block];
        }
        // Each range starts with its own block's number, and grows by one child's range at a time.
        let mut ranges = vec![0..1; self.parent.len()];
        for &block in &self.order[1..] {
            let parent = self.parent[block];
            let number = ranges[parent].end;
            ranges[parent].end += sizes[block];
            ranges[block] = number..number + 1;
        }
        Subtrees { ranges }
    }

    /// For each block, the blocks where its dominance ends: where its paths meet others.
    pub fn frontiers(&self, cfg: &Cfg, effort: &mut Effort) -> Option<Lists<usize>> {
        let mut pairs = Vec::with_capacity(2 * self.order.len());
        let mut latest_join = vec![UNKNOWN; self.parent.len()];
        for &join in &self.order {
            for &pred in &cfg.preds[join] {
                let mut block = pred;
                while block != self.parent[join] && latest_join[block] != join {
                    effort.spend()?;
                    latest_join[block] = join;
                    pairs.push((block, join));
                    block = self.parent[block];
                }
            }
        }
        Some(Lists::group(self.parent.len(), &pairs))
    }
}

/// Numbers the blocks so that those which one dominates follow it, and a test need not climb.
pub struct Subtrees {
    ranges: Vec<Range<usize>>,
}

impl Subtrees {
    /// Both blocks must be reachable.
    pub fn dominates(&self, block: usize, other: usize) -> bool {
        self.ranges[block].contains(&self.ranges[other].start)
    }
}

/// A block's parent is the nearest common ancestor of its predecessors. Repeating that until
/// nothing changes is the method of Cooper, Harvey and Kennedy.
fn parents(cfg: &Cfg, order: &[usize], effort: &mut Effort) -> Option<Vec<usize>> {
    let mut tree = Guess::new(cfg, order);
    loop {
        // Only a block with a predecessor yet to come can be wrong, and mostly it is right too.
        let mut doubtful = Vec::new();
        for &block in &order[1..] {
            effort.spend()?;
            let preds = &cfg.preds[block];
            if let [only] = *preds {
                tree.parent[block] = only;
                continue;
            }
            tree.parent[block] = tree.common_ancestor(preds, effort)?;
            if preds.iter().any(|&pred| tree.rank[pred] >= tree.rank[block]) {
                doubtful.push(block);
            }
        }
        let mut is_settled = true;
        for block in doubtful {
            is_settled &= tree.common_ancestor(&cfg.preds[block], effort)? == tree.parent[block];
        }
        if is_settled {
            return Some(tree.parent);
        }
    }
}

/// The tree as far as it is known.
struct Guess {
    parent: Vec<usize>,
    /// Each block's place in the order. A parent's is less than its child's.
    rank: Vec<usize>,
    /// The last search that passed each block. With it, a block that has thousands of predecessors
    /// climbs each part of the tree only once.
    passed_by: Vec<usize>,
    search: usize,
}

impl Guess {
    fn new(cfg: &Cfg, order: &[usize]) -> Guess {
        let count = cfg.blocks().len();
        let mut rank = vec![UNKNOWN; count];
        for (at, &block) in order.iter().enumerate() {
            rank[block] = at;
        }
        let mut parent = vec![UNKNOWN; count];
        parent[ENTRY] = ENTRY;
        Guess { parent, rank, passed_by: vec![0; count], search: 0 }
    }

    /// Of those `blocks` that are in the tree so far. The later of two climbs until they meet.
    fn common_ancestor(&mut self, blocks: &[usize], effort: &mut Effort) -> Option<usize> {
        let mut known = blocks.iter().copied().filter(|&block| self.parent[block] != UNKNOWN);
        let mut ancestor = known.next()?;
        self.search += 1;
        self.passed_by[ancestor] = self.search;
        for mut other in known {
            while self.passed_by[other] != self.search {
                effort.spend()?;
                if self.rank[ancestor] > self.rank[other] {
                    ancestor = self.parent[ancestor];
                    self.passed_by[ancestor] = self.search;
                } else {
                    self.passed_by[other] = self.search;
                    other = self.parent[other];
                }
            }
        }
        Some(ancestor)
    }
}

/// Searches depth first, with a stack of its own, since a path may be thousands of blocks long.
fn reverse_postorder(cfg: &Cfg) -> Vec<usize> {
    let mut order = Vec::with_capacity(cfg.blocks().len());
    let mut is_seen = vec![false; cfg.blocks().len()];
    // Each block on the way here, with the successors that it has yet to try.
    let mut path = Vec::with_capacity(cfg.blocks().len());
    path.push((ENTRY, cfg.succs[ENTRY].iter().rev()));
    while let Some((block, untried)) = path.last_mut() {
        if let Some(&succ) = untried.find(|&&succ| !is_seen[succ]) {
            is_seen[succ] = true;
            path.push((succ, cfg.succs[succ].iter().rev()));
        } else {
            order.push(*block);
            path.pop();
        }
    }
    order.reverse();
    order
}

#[test]
fn many_exits_are_little_work_and_many_overlapping_loops_too_much() {
    let is_done = |body: String| {
        let f = crate::toolbox::base::sample::sample(&format!(
            "int f(int x) {{ {body} end: return x; }}"
        ));
        let cfg = Cfg::new(&f);
        let effort = &mut Effort::new(&f);
        Dominators::new(&cfg, effort).and_then(|tree| tree.frontiers(&cfg, effort)).is_some()
    };
    let each =
        |text: &str| (0..2000).map(|n| text.replace('@', &n.to_string())).collect::<String>();
    assert!(is_done(each("if (x == @) { x++; goto end; }")));
    assert!(is_done(each("if (x == @) x++; else ") + ";"));
    assert!(!is_done(each("top@: x++;") + &each("if (x == @) goto top@;")));
}
