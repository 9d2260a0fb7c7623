//! Available expressions: those that every path has worked out, with no change to an operand since.
//!
//!     t = a + b               gen  = {a + b}
//!     c = c * 2               kill = {c * 2}     and all else that mentions c or t
//!
//! A load is an expression too, and memory is one of its operands: a store or a call kills it,
//! unless `alias` shows that it cannot touch those bytes. A call or a volatile load may give a new
//! answer each time, and so is never available.

use super::{Analysis, Direction, Meet, Problem, Set, Transfer};
use crate::flow::Cfg;
use crate::ir::{Inst, Op};
use crate::toolbox::ir::alias::{Access, Aliases};
use crate::toolbox::ir::runs::leading_params;
use crate::toolbox::ir::tac::print::Printer;
use std::collections::HashMap;

pub const ANALYSIS: Analysis = Analysis {
    name: "available",
    title: "available expressions",
    direction: Direction::Forwards,
    meet: Meet::Intersection,
    state,
};

/// A fact is an expression. As on paper, two are the same if they are spelt the same.
fn state(printer: &Printer, cfg: &Cfg) -> Problem {
    let f = printer.f;
    let mut facts = Vec::new();
    // For each fact, the first instruction that works it out; and the other way round, for all.
    let mut examples = Vec::new();
    let mut fact_at = vec![None; f.insts.len()];
    let mut numbers = HashMap::new();
    for (at, inst) in f.insts.iter().enumerate() {
        if is_expression(inst.op) && cfg.is_reachable(cfg.block_holding(at)) {
            let text = printer.value(inst.op, inst.width);
            let fact = *numbers.entry(text.clone()).or_insert(facts.len());
            if fact == facts.len() {
                facts.push(text);
                examples.push(inst);
            }
            fact_at[at] = Some(fact);
        }
    }
    let judge = Judge { printer, aliases: Aliases::new(f, &printer.program.ast) };
    // The caller writes the parameters, before any expression is worked out.
    let params = leading_params(&f.insts).len();
    let mut transfers = Vec::new();
    for block in cfg.blocks() {
        let mut transfer = Transfer::default();
        for at in cfg.insts(block).filter(|&at| at >= params) {
            // In this order, `i = i + 1` kills its own expression.
            if let Some(fact) = fact_at[at] {
                transfer.generate(fact);
            }
            for (fact, example) in examples.iter().enumerate() {
                if judge.spoils(&f.insts[at], example) {
                    transfer.kill(fact);
                }
            }
        }
        transfers.push(transfer);
    }
    Problem { facts, key: Vec::new(), boundary: Set::new(), transfers }
}

fn is_expression(op: Op) -> bool {
    match op {
        Op::Unary { .. } | Op::Binary { .. } | Op::Select { .. } | Op::Lea { .. } => true,
        Op::Load { volatile, .. } => !volatile,
        _ => false,
    }
}

struct Judge<'a> {
    printer: &'a Printer<'a>,
    aliases: Aliases<'a>,
}

impl Judge<'_> {
    /// Whether `expression` may have another value after `inst`.
    fn spoils(&self, inst: &Inst, expression: &Inst) -> bool {
        if let Some(written) = inst.op.def() {
            let mut is_operand = false;
            expression.op.uses(|reg| is_operand |= reg == written);
            return is_operand && self.printer.naming.constant(written).is_none();
        }
        let Some(load) = Access::of(expression) else { return false };
        if let Some(store) = Access::of(inst) {
            let may_share = || self.aliases.may_share_object(load.addr, store.addr);
            return load.overlaps_by_offset(store).unwrap_or_else(may_share);
        }
        // `setjmp` returns a second time, after any of the function's own stores.
        matches!(inst.op, Op::Call { .. })
            && (self.printer.f.calls_setjmp || self.aliases.may_change_elsewhere(load.addr))
    }
}
