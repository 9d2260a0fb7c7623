//! Puts into words what an allocator of the textbooks did, from the steps that it recorded.
//!
//!     take     a [0, 3]    gets rdi; active={a:rdi}
//!     evict    c [1, 2]    gets rdi from a, which ends last; active={c:rdi}

use super::alloc::column;
use super::study::Study;
use crate::abi::Register;
use crate::alloc_regs::pool;
use crate::arith::Width;
use crate::toolbox::x86::allocators::{Action, Holder, Step};

/// The first `most` steps.
pub fn lines(study: &Study, most: usize) -> Vec<String> {
    let steps = &study.steps[..study.steps.len().min(most)];
    let width = column(steps.iter().map(|step| subject(study, step.reg).len()));
    let line = |step: &Step| {
        let (verb, outcome) = words(study, step);
        let active = match step.action {
            Action::Bar => String::new(),
            _ => format!("; active={}", holders(study, &step.holders)),
        };
        format!("{verb:9} {:width$}  {outcome}{active}", subject(study, step.reg))
    };
    steps.iter().map(line).collect()
}

/// A value, with the first and the last row of its interval.
fn subject(study: &Study, reg: usize) -> String {
    let ranges = &study.allocation.ranges[reg];
    let first = study.halves(ranges[0]).start / 2;
    let last = (study.halves(ranges[ranges.len() - 1]).end - 1) / 2;
    format!("{} [{first}, {last}]", study.names[reg])
}

fn words(study: &Study, step: &Step) -> (&'static str, String) {
    match step.action {
        Action::Bar => ("spill", why_barred(study, step.reg).into()),
        Action::Expire(register) => ("expire", format!("frees {}", name(register))),
        Action::Take(register) => ("take", format!("gets {}, the first free", name(register))),
        Action::Evict((register, loser)) => {
            let loser = &study.names[loser];
            ("evict", format!("gets {} from {loser}, which ends last", name(register)))
        }
        Action::Spill => ("spill", "finds none free, and no holder ends later".into()),
    }
}

fn why_barred(study: &Study, reg: usize) -> &'static str {
    if pool(study.f.regs[reg].ty.width()).is_empty() {
        "a long double always lives in memory"
    } else if study.allocator.registers == 0 {
        "the pool is empty"
    } else {
        "no register of its pool survives a call"
    }
}

/// The step that settled the value's home.
fn last_word<'a>(study: &'a Study, reg: usize) -> &'a Step {
    let settles = |step: &&Step| match step.action {
        Action::Expire(_) => false,
        Action::Evict((_, loser)) => step.reg == reg || loser == reg,
        _ => step.reg == reg,
    };
    study.steps.iter().rfind(settles).expect("each value has a step")
}

/// Why the value lives where it does, but for the registers that it lost.
pub fn reason(study: &Study, reg: usize) -> String {
    let step = last_word(study, reg);
    if step.reg == reg { words(study, step).1 } else { "of the holders, it ends last".into() }
}

/// The values that kept `reg` out of a register.
pub fn rivals(study: &Study, reg: usize) -> Vec<Holder> {
    let step = last_word(study, reg);
    match step.action {
        Action::Evict((register, loser)) if loser == reg => vec![(register, step.reg)],
        Action::Spill => {
            let choices = study.allocator.choices(&study.f, &study.allocation, reg);
            step.holders.iter().copied().filter(|(held, _)| choices.contains(held)).collect()
        }
        _ => Vec::new(),
    }
}

/// `{a:rdi, b:rsi}`
fn holders(study: &Study, holders: &[Holder]) -> String {
    let pair = |&(register, reg): &Holder| format!("{}:{}", study.names[reg], name(register));
    let pairs: Vec<String> = holders.iter().map(pair).collect();
    format!("{{{}}}", pairs.join(", "))
}

fn name(register: Register) -> &'static str {
    register.name(Width::I64)
}
