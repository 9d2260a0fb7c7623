//! The shape of a function as text. In a tree, a child is indented below its parent.
//!
//!     dominator tree:             loop tree:
//!       B0                          header B1, latches {B2}, body {B1, B2}
//!         B1

use super::{Shape, name, set_of};
use crate::flow::Lists;
use crate::toolbox::views::placed::Placed;

/// A tree is indented only this deep, or a long chain would fill the square of its length.
const DEEPEST: usize = 24;

pub fn report(shape: &Shape) -> Vec<Placed> {
    let mut out = blocks(shape);
    out.extend(section("dominator tree", dominator_tree(shape)));
    out.extend(section("dominance frontiers", frontiers(shape)));
    out.extend(section("loop tree", loop_tree(shape)));
    out
}

pub fn section(title: &str, lines: Vec<impl Into<Placed>>) -> Vec<Placed> {
    let none = if lines.is_empty() { " none" } else { "" };
    let mut out = vec![format!("  {title}:{none}").into()];
    for Placed { text, places } in lines.into_iter().map(Into::into) {
        out.push(Placed::new(format!("    {text}"), places));
    }
    out
}

/// The function's name, and each block with its edges and its code.
pub fn blocks(shape: &Shape) -> Vec<Placed> {
    let cfg = &shape.cfg;
    let mut lines = Vec::new();
    let mut code = shape.printer().lines().into_iter().peekable();
    for block in cfg.blocks() {
        let from = if block == 0 { "the entry".into() } else { set_of(&cfg.preds[block]) };
        let to = match &cfg.succs[block] {
            [] => "the exit".into(),
            succs => set_of(succs),
        };
        let edges = if cfg.is_reachable(block) {
            &format!("from {from}  to {to}")
        } else {
            "cannot be reached"
        };
        lines.push(shape.about(block, format!("{}  {edges}", name(block))));
        while let Some((at, text)) = code.next_if(|&(at, _)| at < cfg.insts(block).end) {
            lines.push(Placed::new(format!("  {text}"), [shape.f.insts[at].pos]));
        }
    }
    let mut out = vec![format!("{}:", shape.symbol()).into()];
    out.extend(section("blocks", lines));
    out
}

fn dominator_tree(shape: &Shape) -> Vec<Placed> {
    outline(shape, &shape.dominators.children(), &[0], name)
}

fn frontiers(shape: &Shape) -> Vec<Placed> {
    let reachable = shape.cfg.blocks().filter(|&block| shape.cfg.is_reachable(block));
    let line = |block| format!("{} : {}", name(block), set_of(&shape.frontiers[block]));
    reachable.map(|block| shape.about(block, line(block))).collect()
}

/// Here a loop is known by its header.
fn loop_tree(shape: &Shape) -> Vec<Placed> {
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
    let mut lines =
        outline(shape, &children, &roots, |header| loop_facts(shape, header).join(", "));
    for (from, to) in shape.irreducible_edges() {
        let edge = format!("{} -> {}", name(from), name(to));
        lines.push(format!("irreducible: {edge} closes a cycle that has several ways in").into());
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
    shape: &Shape,
    children: &Lists<usize>,
    roots: &[usize],
    text: impl Fn(usize) -> String,
) -> Vec<Placed> {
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
        lines.push(shape.about(block, format!("{indent}{}{note}", text(block))));
        work.extend(last_first(&children[block], depth + 1));
    }
    lines
}
