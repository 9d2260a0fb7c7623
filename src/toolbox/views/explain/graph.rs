//! The flow graph of a listing, with its loops. `script/graph.js` lays it out.
//!
//!     {"id": 2, "lines": [4, 9], "succs": [3, 2]}        a block, and the lines that it holds

use super::json::Json;
use crate::flow::Cfg;
use crate::ir::{Function, Op};
use crate::toolbox::ir::loops::{Loop, LoopTree};
use crate::toolbox::views::study::{Row, Study};

/// Nobody could follow the arrows of a larger graph.
const MOST_BLOCKS: usize = 500;

/// The graph of the final rows. The allocator's KILLs, now NOPs, would make blocks of their own.
pub fn of_rows(study: &Study) -> Option<Json> {
    let mut f = study.f.clone();
    let kept: Vec<usize> = (0..f.insts.len()).filter(|&at| f.insts[at].op != Op::Nop).collect();
    f.insts.retain(|inst| inst.op != Op::Nop);
    let new_index = |row: &Row| kept.partition_point(|&at| at < row.at);
    let insts: Vec<usize> = study.rows.iter().map(new_index).collect();
    of_listing(&f, &insts)
}

/// `insts` has the index of the instruction on each line of a listing of `f`.
pub fn of_listing(f: &Function, insts: &[usize]) -> Option<Json> {
    let cfg = Cfg::new(f);
    if cfg.blocks().len() > MOST_BLOCKS {
        return None;
    }
    let tree = LoopTree::new(f, &cfg);
    let mut blocks = Vec::new();
    for block in cfg.blocks() {
        let start = insts.partition_point(|&at| at < cfg.insts(block).start);
        let end = insts.partition_point(|&at| at < cfg.insts(block).end);
        let is_dead = !cfg.is_reachable(block);
        if is_dead && start == end {
            continue;
        }
        blocks.push(Json::object([
            ("id", block.into()),
            ("lines", Json::array([start, end])),
            ("succs", Json::array(cfg.succs[block].iter().copied())),
            ("loop", tree.innermost[block].into()),
            ("isDead", is_dead.then_some(true).into()),
        ]));
    }
    let loops = Json::array(tree.loops.iter().map(describe_loop));
    Some(Json::object([("blocks", Json::array(blocks)), ("loops", loops)]))
}

fn describe_loop(found: &Loop) -> Json {
    Json::object([
        ("header", found.header.into()),
        ("latches", Json::array(found.latches.iter().copied())),
        ("parent", found.parent.into()),
    ])
}
