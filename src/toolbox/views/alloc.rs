//! `minic alloc`: each value's home, and the liveness that led to it.
//!
//!     a   : int -> register r12    live across the call at 1; weight 3
//!     0 add [t.0 = a + b] use={a, b} in={a, b} out={a, t.0}
//!     a : {b, t.0}

use super::{chart::chart, study::*, tree::variant, verdict, verdict::Verdict};
use crate::{arith::BinOp, ir::*};

/// With n values live at once, there are n sets of n names each.
#[derive(Clone, Copy)]
pub struct Limits {
    pub lines: usize,
    pub names: usize,
}

pub const LIMITS: Limits = Limits { lines: 500, names: 24 };
pub const NO_LIMITS: Limits = Limits { lines: usize::MAX, names: usize::MAX };

pub fn report(study: &Study, limits: Limits) -> String {
    let set = |regs: Vec<usize>| {
        let mut names: Vec<String> =
            regs.iter().take(limits.names).map(|&reg| study.names[reg].clone()).collect();
        if regs.len() > names.len() {
            names.push(format!("... {} more", regs.len() - names.len()));
        }
        format!("{{{}}}", names.join(", "))
    };
    let flow = study.rows.iter().enumerate().map(|(number, row)| {
        let [uses, before, after] =
            [study.uses(row), study.live_in(row), study.live_out(row)].map(set);
        let name = mnemonic(study.f.insts[row.at].op);
        format!("{number} {name} [{}] use={uses} in={before} out={after}", row.text)
    });
    let neighbours =
        |&reg: &usize| format!("{} : {}", study.names[reg], set(study.neighbours(reg)));
    let (count, rest) = (study.values.len(), verdict::of_the_rest(study).count());
    [
        format!("{}:\n", study.program.symbol(study.f.global)),
        section("values", values(study, limits).into_iter(), count + rest, limits),
        section("flow", flow, study.rows.len(), limits),
        section("interference", study.values.iter().map(neighbours), count, limits),
        section("ranges", chart(study, limits.lines).into_iter(), count + 2, limits),
        format!("  frame-bytes={} spill-count={}\n", study.frame.size, study.spill_count()),
    ]
    .concat()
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
    let head = |Verdict { name, ty, home, .. }: &_| format!("{name:name_width$} : {ty} -> {home}");
    let width = column(verdicts.iter().map(|verdict| head(verdict).len()));
    verdicts.iter().map(|verdict| format!("{:width$}    {}", head(verdict), verdict.why)).collect()
}

/// The width of a column, which one very long entry does not stretch.
pub fn column(widths: impl Iterator<Item = usize>) -> usize {
    widths.filter(|&width| width <= 56).max().unwrap_or(0)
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
