//! The shape of a function as text. In a tree, a child is indented below its parent.
//!
//!     dominator tree:             loop tree:
//!       B0                          header B1, latches {B2}, body {B1, B2}
//!         B1

use super::{Shape, name, set_of};
use crate::flow::Lists;
use crate::toolbox::views::graphs::lines_by_block;

/// A tree is indented only this deep, or a long chain would fill the square of its length.
const DEEPEST: usize = 24;

pub fn report(shape: &Shape) -> String {
    let mut out = blocks(shape);
    out += &section("dominator tree", &dominator_tree(shape));
    out += &section("dominance frontiers", &frontiers(shape));
    out += &section("loop tree", &loop_tree(shape));
    out
}

pub fn section(title: &str, lines: &[String]) -> String {
    let body: String = lines.iter().map(|line| format!("    {line}\n")).collect();
    if body.is_empty() { format!("  {title}: none\n") } else { format!("  {title}:\n{body}") }
}

/// The function's name, and each block with its edges and its code.
pub fn blocks(shape: &Shape) -> String {
    let cfg = &shape.cfg;
    let mut lines = Vec::new();
    for (block, code) in lines_by_block(&shape.printer(), cfg).into_iter().enumerate() {
        let from = if block == 0 { "the entry".into() } else { set_of(&cfg.preds[block]) };
        let to = match &cfg.succs[block] {
            [] => "the exit".into(),
            succs => set_of(succs),
        };
        if cfg.is_reachable(block) {
            lines.push(format!("{}  from {from}  to {to}", name(block)));
        } else {
            lines.push(format!("{}  cannot be reached", name(block)));
        }
        lines.extend(code.iter().map(|text| format!("  {text}")));
    }
    format!("{}:\n{}", shape.symbol(), section("blocks", &lines))
}

fn dominator_tree(shape: &Shape) -> Vec<String> {
    outline(&shape.dominators.children(), &[0], name)
}

fn frontiers(shape: &Shape) -> Vec<String> {
    let reachable = shape.cfg.blocks().filter(|&block| shape.cfg.is_reachable(block));
    let line = |block| format!("{} : {}", name(block), set_of(&shape.frontiers[block]));
    reachable.map(line).collect()
}

/// Here a loop is known by its header.
fn loop_tree(shape: &Shape) -> Vec<String> {
    let loops = &shape.loops.loops;
    let mut roots = Vec::new();
    let mut nested = Vec::new();
    for inner in loops {
        match inner.parent {
            Some(outer) => nested.push((loops[outer].header, inner.header)),
            None => roots.push(inner.header),
        }
    }
    let children = Lists::group(shape.cfg.blocks().len(), &nested);
    let mut lines = outline(&children, &roots, |header| loop_facts(shape, header).join(", "));
    for (from, to) in shape.irreducible_edges() {
        let edge = format!("{} -> {}", name(from), name(to));
        lines.push(format!("irreducible: {edge} closes a cycle that has several ways in"));
    }
    lines
}

pub fn loop_facts(shape: &Shape, header: usize) -> [String; 3] {
    let id = shape.loops.innermost[header].expect("a header is in its loop");
    [
        format!("header {}", name(header)),
        format!("latches {}", set_of(&shape.loops.loops[id].latches)),
        format!("body {}", set_of(&shape.bodies[id])),
    ]
}

/// A line for each block of a tree. Siblings come in the order of the code.
fn outline(
    children: &Lists<usize>,
    roots: &[usize],
    text: impl Fn(usize) -> String,
) -> Vec<String> {
    let last_first = |blocks: &[usize], depth: usize| {
        let mut entries: Vec<_> = blocks.iter().map(|&block| (block, depth)).collect();
        entries.sort_by(|first, second| second.cmp(first));
        entries
    };
    let mut lines = Vec::new();
    let mut work = last_first(roots, 0);
    while let Some((block, depth)) = work.pop() {
        let indent = "  ".repeat(depth.min(DEEPEST));
        let note = if depth > DEEPEST { format!(" (at depth {depth})") } else { String::new() };
        lines.push(format!("{indent}{}{note}", text(block)));
        work.extend(last_first(&children[block], depth + 1));
    }
    lines
}
