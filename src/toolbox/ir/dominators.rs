//! Dominators: block A dominates block B if every path from the entry to B goes through A.
//!
//! Whatever A computed is then sure to have been computed when B runs, which is what lets a pass
//! carry facts from one block into another.

use super::effort::Effort;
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
    pub fn new(cfg: &Cfg, effort: &mut Effort) -> Option<Dominators> {
        let order = reverse_postorder(cfg);
        let (mut rank, mut parent) =
            (vec![UNKNOWN; cfg.starts.len()], vec![UNKNOWN; cfg.starts.len()]);
        order.iter().enumerate().for_each(|(at, &block)| rank[block] = at);
        parent[0] = 0;
        // Each search marks the blocks that it passes, so that a block with thousands of
        // predecessors climbs each part of the tree only once.
        let (mut changed, mut passed, mut search) = (true, vec![0; cfg.starts.len()], 0);
        while std::mem::take(&mut changed) {
            for &block in &order[1..] {
                let mut preds = cfg.preds[block].iter().filter(|&&pred| parent[pred] != UNKNOWN);
                let mut ancestor = *preds.next()?;
                search += 1;
                passed[ancestor] = search;
                for mut other in preds.copied() {
                    while passed[other] != search {
                        effort.spend()?;
                        if rank[ancestor] > rank[other] {
                            ancestor = parent[ancestor];
                            passed[ancestor] = search;
                        } else {
                            passed[other] = search;
                            other = parent[other];
                        }
                    }
                }
                changed |= std::mem::replace(&mut parent[block], ancestor) != ancestor;
                effort.spend()?;
            }
        }
        Some(Dominators { order, parent })
    }

    pub fn children(&self) -> Lists<usize> {
        let pairs: Vec<_> =
            self.order[1..].iter().map(|&block| (self.parent[block], block)).collect();
        Lists::group(self.parent.len(), &pairs)
    }

    /// For each block, the blocks where its dominance ends: where its paths meet others.
    pub fn frontiers(&self, cfg: &Cfg, effort: &mut Effort) -> Option<Lists<usize>> {
        let (mut pairs, mut latest) = (Vec::new(), vec![UNKNOWN; self.parent.len()]);
        for &join in &self.order {
            for mut block in cfg.preds[join].iter().copied() {
                while block != self.parent[join]
                    && std::mem::replace(&mut latest[block], join) != join
                {
                    effort.spend()?;
                    pairs.push((block, join));
                    block = self.parent[block];
                }
            }
        }
        Some(Lists::group(self.parent.len(), &pairs))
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

#[test]
fn many_exits_are_little_work_and_many_overlapping_loops_too_much() {
    let is_done = |body: String| {
        let f = crate::toolbox::sample(&format!("int f(int x) {{ {body} end: return x; }}"));
        let (cfg, effort) = (Cfg::new(&f), &mut Effort::new(&f));
        Dominators::new(&cfg, effort).and_then(|all| all.frontiers(&cfg, effort)).is_some()
    };
    let each =
        |text: &str| (0..2000).map(|n| text.replace('@', &n.to_string())).collect::<String>();
    assert!(is_done(each("if (x == @) { x++; goto end; }")));
    assert!(is_done(each("if (x == @) x++; else ") + ";"));
    assert!(!is_done(each("top@: x++;") + &each("if (x == @) goto top@;")));
}
