//! Live variables: those that some path will read before it writes them.
//!
//!     t = a + b               gen  = {a, b}      read before any write
//!     a = t * 2               kill = {t}         written before any read

use super::{Analysis, Direction, Meet, Problem, Set, Transfer};
use crate::flow::Cfg;
use crate::ir::{Op, Reg};
use crate::toolbox::ir::runs::leading_params;
use crate::toolbox::ir::tac::print::Printer;

pub const ANALYSIS: Analysis = Analysis {
    name: "live",
    title: "live variables",
    direction: Direction::Backwards,
    meet: Meet::Union,
    state,
};

/// A fact is a register's number.
fn state(printer: &Printer, cfg: &Cfg) -> Problem {
    let f = printer.f;
    // The caller writes the parameters, so those that are needed are live at the entry.
    let params = leading_params(&f.insts).len();
    let is_lab = printer.program.lab_of(f).is_some();
    let mut boundary = Set::new();
    let mut transfers = Vec::new();
    for block in cfg.blocks() {
        let mut transfer = Transfer::default();
        // The arguments that come before a lab's RETURN are its results: live after the code.
        let mut is_at_exit = false;
        for at in cfg.insts(block).rev().take_while(|&at| at >= params) {
            let op = f.insts[at].op;
            match op {
                Op::Return(_) => is_at_exit = is_lab,
                Op::Arg { .. } if is_at_exit => {}
                _ => is_at_exit = false,
            }
            if let Some(reg) = op.def().filter(|&reg| printer.naming.constant(reg).is_none()) {
                transfer.kill(reg.index());
            }
            op.uses(|reg| match op {
                _ if printer.naming.constant(reg).is_some() => {}
                Op::Arg { .. } if is_at_exit => _ = boundary.insert(reg.index()),
                _ => transfer.generate(reg.index()),
            });
        }
        transfers.push(transfer);
    }
    let facts = (0..f.regs.len() as u32).map(|reg| printer.name(Reg(reg))).collect();
    Problem { facts, key: Vec::new(), boundary, transfers }
}
