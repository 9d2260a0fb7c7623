//! The control-flow graph and the interference graph, for Graphviz, with a frame for each function.
//!
//!     n0 [label="L0:\l" + "if n <= k goto L2\l"]
//!     n0 -> n2 [label=" yes"]

use super::{alloc::Limits, dot::Graph, study::Study, verdict::place};
use crate::alloc_regs::{Home, pool};
use crate::flow::Cfg;
use crate::ir::{Function, Op};
use crate::toolbox::ir::program::Program;
use crate::toolbox::ir::tac::{naming::Naming, print::Printer};

pub fn control_flow(program: &Program, functions: &[&Function]) -> String {
    let mut graph = Graph::new(true);
    // The number of this function's first node.
    let mut first = 0;
    for f in functions {
        let cfg = Cfg::new(f);
        let printer = Printer { program, f, naming: &Naming::new(program, f) };
        let mut labels = lines_by_block(&printer, &cfg);
        labels[0].insert(0, "(entry)".into());
        let title = if program.lab_of(f).is_some() { String::new() } else { printer.heading() };
        graph.open(&title);
        draw_blocks(&mut graph, first, f, &cfg, labels);
        graph.close();
        first += cfg.blocks().len();
    }
    graph.finish()
}

/// The three-address code of each block.
pub fn lines_by_block(printer: &Printer, cfg: &Cfg) -> Vec<Vec<String>> {
    let mut blocks = vec![Vec::new(); cfg.blocks().len()];
    for (at, text) in printer.lines() {
        blocks[cfg.block_holding(at)].push(text);
    }
    blocks
}

/// A node for each block, numbered from `first`, and the edges between them.
pub fn draw_blocks(
    graph: &mut Graph,
    first: usize,
    f: &Function,
    cfg: &Cfg,
    labels: Vec<Vec<String>>,
) {
    for (block, mut texts) in labels.into_iter().enumerate() {
        if texts.is_empty() {
            texts.push("(empty)".into());
        }
        let style = if cfg.is_reachable(block) { "" } else { " style=dashed" };
        graph.node(first + block, &texts, style);
        let last = f.insts[cfg.insts(block)].last().map(|inst| inst.op);
        let is_fork = matches!((last, &cfg.succs[block]), (Some(Op::Branch { .. }), [_, _]));
        for &succ in &cfg.succs[block] {
            let answer = if succ == block + 1 { "no" } else { "yes" };
            let label = if is_fork { answer } else { "" };
            graph.edge(first + block, first + succ, label);
        }
    }
}

/// Each register has a colour, so no edge joins two nodes of one colour. Spilled values have none.
pub fn interference<'a>(studies: impl Iterator<Item = Study<'a>>, limits: Limits) -> String {
    let mut graph = Graph::new(false);
    let mut first = 0;
    for study in studies {
        let all = study.values.len();
        let shown = &study.values[..all.min(limits.lines)];
        let mut title = study.program.symbol(study.f.global).to_string();
        if shown.len() < all {
            title += &format!(": {} of {all} values; --all draws the rest", shown.len());
        }
        graph.open(&title);
        let mut is_drawn = vec![false; study.names.len()];
        for &reg in shown {
            let style = match study.allocation.homes[reg] {
                Home::Register(register) => {
                    let pool = pool(study.f.regs[reg].ty.width());
                    let colour = pool.iter().take_while(|&&other| other != register).count() + 1;
                    format!(" style=\"rounded,filled\" fillcolor=\"/pastel28/{colour}\"")
                }
                _ => " style=dashed".into(),
            };
            graph.node(first + reg, &[&study.names[reg], &place(study.frame.homes[reg])], &style);
            for other in study.neighbours(reg).into_iter().filter(|&other| is_drawn[other]) {
                graph.edge(first + other, first + reg, "");
            }
            is_drawn[reg] = true;
        }
        graph.close();
        first += study.names.len();
    }
    graph.finish()
}
