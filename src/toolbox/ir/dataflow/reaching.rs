//! Reaching definitions: the writes from which some path leads here with no other of that variable.
//!
//!     d1: i = 0               gen  = {d1}
//!                             kill = {d2}        every other write of i, wherever it is
//!     d2: i = i + 1

use super::{Analysis, Direction, Meet, Problem, Set, Transfer};
use crate::flow::{Cfg, Lists};
use crate::ir::{Op, Reg};
use crate::names::EMPTY;
use crate::toolbox::ir::crossing::Crossing;
use crate::toolbox::ir::runs::leading_params;
use crate::toolbox::ir::tac::print::Printer;

pub const ANALYSIS: Analysis = Analysis {
    name: "reaching",
    title: "reaching definitions",
    direction: Direction::Forwards,
    meet: Meet::Union,
    state,
};

struct Definition {
    reg: Reg,
    block: usize,
    text: String,
}

/// A fact is a definition: first the parameters, which the caller writes, and then the lines.
fn state(printer: &Printer, cfg: &Cfg) -> Problem {
    let definitions = definitions(printer, cfg);
    let mut facts = Vec::new();
    let mut writes = Vec::new();
    for reg in leading_params(&printer.f.insts).iter().filter_map(|inst| inst.op.def()) {
        // Of a parameter that is never written again, there is nothing to find out.
        if definitions.iter().any(|definition| definition.reg == reg) {
            writes.push((reg.index(), facts.len()));
            facts.push(format!("{}@entry", printer.name(reg)));
        }
    }
    let boundary = Set::from_iter(0..facts.len());
    let mut key = Vec::new();
    for (number, Definition { reg, block, text }) in (1..).zip(&definitions) {
        writes.push((reg.index(), facts.len()));
        facts.push(format!("d{number}"));
        key.push(format!("d{number} in B{block}: {text}"));
    }
    let writes = Lists::group(printer.f.regs.len(), &writes);
    let mut transfers: Vec<Transfer> = cfg.blocks().map(|_| Transfer::default()).collect();
    for (fact, definition) in (boundary.len()..).zip(&definitions) {
        let transfer = &mut transfers[definition.block];
        for &other in &writes[definition.reg.index()] {
            transfer.kill(other);
        }
        transfer.generate(fact);
    }
    Problem { facts, key, boundary, transfers }
}

/// The writes that the listing shows, but for those of temporaries that never leave their block.
fn definitions(printer: &Printer, cfg: &Cfg) -> Vec<Definition> {
    let f = printer.f;
    let crossing = Crossing::new(f, cfg).regs;
    let matters = |reg: &Reg| f.regs[reg.index()].name != EMPTY || crossing.contains(reg);
    let mut definitions = Vec::new();
    for (at, text) in printer.lines() {
        let block = cfg.block_holding(at);
        // What a call's line writes is written by the PARAMs after it.
        let writers = match f.insts[at].op {
            Op::Call { .. } => leading_params(&f.insts[at + 1..]),
            _ => &f.insts[at..=at],
        };
        for reg in writers.iter().filter_map(|inst| inst.op.def()).filter(matters) {
            if cfg.is_reachable(block) {
                definitions.push(Definition { reg, block, text: text.clone() });
            }
        }
    }
    definitions
}
