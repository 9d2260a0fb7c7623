//! `minic alloc`: each value's home, and the liveness that led to it.
//!
//!     a   : int -> register r12    live across the call at 1; weight 3
//!     0 add [t.0 = a + b] use={a, b} in={a, b} out={a, t.0}
//!     a : {b, t.0}

use super::chart::{HEADINGS, chart};
use super::frame;
use super::legend::legend;
use super::steps;
use super::study::Study;
use super::tree::variant;
use super::verdict::{self, Verdict};
use crate::{arith::BinOp, ir::Op};

/// With n values live at once, there are n sets of n names each.
#[derive(Clone, Copy)]
pub struct Limits {
    pub lines: usize,
    pub names: usize,
}

pub const LIMITS: Limits = Limits { lines: 500, names: 24 };
pub const NO_LIMITS: Limits = Limits { lines: usize::MAX, names: usize::MAX };

pub fn report(study: &Study, limits: Limits, has_legend: bool) -> String {
    let set = |regs: Vec<usize>| set(study, &regs, limits);
    let flow = study.rows.iter().enumerate().map(|(number, row)| {
        let name = mnemonic(study.f.insts[row.at].op);
        let uses = set(study.uses(row));
        let before = set(study.live_in(row));
        let after = set(study.live_out(row));
        format!("{number} {name} [{}] use={uses} in={before} out={after}", row.text)
    });
    let neighbours = study.values.iter().map(|&reg| {
        let others = set(study.neighbours(reg));
        format!("{} : {others}", study.names[reg])
    });
    let count = study.values.len();
    let rest = verdict::of_the_rest(study).len();

    let mut out = format!("{}:\n", study.program.symbol(study.f.global));
    out += &section("values", values(study, limits).into_iter(), count + rest, limits);
    if has_legend {
        let lines = legend(study.allocator.method);
        out += &section("legend", lines.iter().cloned(), lines.len(), limits);
    }
    out += &section("flow", flow, study.rows.len(), limits);
    out += &section("interference", neighbours, count, limits);
    if !study.steps.is_empty() {
        let lines = steps::lines(study, limits.lines).into_iter();
        out += &section("steps", lines, study.steps.len(), limits);
    }
    let rooms = frame::drawing(study, limits.names);
    out += &section("frame", rooms.iter().cloned(), rooms.len(), limits);
    out += &section("ranges", chart(study, limits.lines).into_iter(), HEADINGS + count, limits);
    out += &format!("  frame-bytes={} spill-count={}\n", study.frame.size, study.spill_count());
    out
}

/// `{a, b, ... 7 more}`
fn set(study: &Study, regs: &[usize], limits: Limits) -> String {
    let shown = regs.iter().take(limits.names);
    let mut names: Vec<String> = shown.map(|&reg| study.names[reg].clone()).collect();
    if regs.len() > names.len() {
        names.push(format!("... {} more", regs.len() - names.len()));
    }
    format!("{{{}}}", names.join(", "))
}

/// Only the lines that are shown are worked out.
fn section(title: &str, lines: impl Iterator<Item = String>, all: usize, limits: Limits) -> String {
    let shown: String = lines.take(limits.lines).map(|line| format!("    {line}\n")).collect();
    match all.saturating_sub(limits.lines) {
        0 => format!("  {title}:\n{shown}"),
        more => format!("  {title}:\n{shown}    ... {more} more, which --all shows\n"),
    }
}

fn values(study: &Study, limits: Limits) -> Vec<String> {
    let verdicts = study.values.iter().map(|&reg| verdict::of_value(study, reg));
    let verdicts: Vec<_> = verdicts.chain(verdict::of_the_rest(study)).take(limits.lines).collect();
    let name_width = column(verdicts.iter().map(|verdict| verdict.name.len()));
    let head = |verdict: &Verdict| {
        format!("{:name_width$} : {} -> {}", verdict.name, verdict.ty, verdict.home)
    };
    let width = column(verdicts.iter().map(|verdict| head(verdict).len()));
    verdicts.iter().map(|verdict| format!("{:width$}    {}", head(verdict), verdict.why)).collect()
}

/// The width of a column, which one very long entry does not stretch.
pub fn column(widths: impl Iterator<Item = usize>) -> usize {
    const WIDEST: usize = 56;
    widths.filter(|&width| width <= WIDEST).max().unwrap_or(0)
}

fn mnemonic(op: Op) -> String {
    let name = match op {
        Op::Binary { op: BinOp::Compare(cond), .. } => variant(cond),
        Op::Binary { op, .. } => variant(op),
        Op::Unary { op, .. } => variant(op),
        _ => variant(op),
    };
    name.to_lowercase()
}
