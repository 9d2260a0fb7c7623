//! Puts into words what an allocator of the textbooks did, from the steps that it recorded.
//!
//!     simplify  a         1 neighbour < 2 registers
//!     select    a         gets rsi, the first free; neighbours={b:rdi}
//!
//!     take      a [0, 3]  gets rdi, the first free; active={a:rdi}
//!     evict     c [1, 2]  gets rdi from a, which ends last; active={c:rdi}

use super::alloc::column;
use super::study::Study;
use super::verdict::round;
use crate::abi::Register;
use crate::alloc_regs::pool;
use crate::arith::Width;
use crate::toolbox::base::message::counted;
use crate::toolbox::x86::allocators::colouring::MOST_LIVE;
use crate::toolbox::x86::allocators::{Action, Holder, Method, Step};

/// The first `most` steps.
pub fn lines(study: &Study, most: usize) -> Vec<String> {
    let steps = &study.steps[..study.steps.len().min(most)];
    let width = column(steps.iter().map(|step| subject(study, step.reg).len()));
    let line = |step: &Step| {
        let (verb, outcome) = words(study, step);
        let held = holders(study, &step.holders);
        let others = match step.action {
            Action::Bar | Action::Crowd | Action::Simplify { .. } | Action::Risk { .. } => "",
            _ if is_scan(study) => &format!("; active={held}"),
            _ => &format!("; neighbours={held}"),
        };
        // That is why it has fewer choices than the others.
        let is_limited = study.allocation.calls_crossed(step.reg) > 0.0
            && !matches!(step.action, Action::Expire(_));
        let note = if is_limited { "across a call: " } else { "" };
        format!("{verb:9} {:width$}  {note}{outcome}{others}", subject(study, step.reg))
    };
    steps.iter().map(line).collect()
}

fn is_scan(study: &Study) -> bool {
    study.allocator.method == Method::LinearScan
}

/// A value; in a linear scan, with the first and the last row of its interval.
fn subject(study: &Study, reg: usize) -> String {
    if !is_scan(study) {
        return study.names[reg].clone();
    }
    let ranges = &study.allocation.ranges[reg];
    let first = study.halves(ranges[0]).start / 2;
    let last = (study.halves(ranges[ranges.len() - 1]).end - 1) / 2;
    format!("{} [{first}, {last}]", study.names[reg])
}

fn words(study: &Study, step: &Step) -> (&'static str, String) {
    let colours = study.allocator.choices(&study.f, &study.allocation, step.reg).len();
    let compared = |degree: usize, sign: &str| {
        format!("{} {sign} {}", counted(degree, "neighbour"), counted(colours, "register"))
    };
    match step.action {
        Action::Bar => ("spill", why_barred(study, step.reg).into()),
        Action::Crowd => {
            ("spill", format!("{MOST_LIVE} other values are live, too many to colour"))
        }
        Action::Simplify { degree } => ("simplify", compared(degree, "<")),
        Action::Risk { degree } => {
            ("candidate", format!("{}; {}", compared(degree, ">="), cost(study, step.reg, degree)))
        }
        Action::Expire(register) => ("expire", format!("frees {}", name(register))),
        Action::Take(register) => {
            let verb = if is_scan(study) { "take" } else { "select" };
            (verb, format!("gets {}, the first free", name(register)))
        }
        Action::Evict((register, loser)) => {
            let loser = &study.names[loser];
            ("evict", format!("gets {} from {loser}, which ends last", name(register)))
        }
        Action::Spill if is_scan(study) => {
            ("spill", "finds none free, and no holder ends later".into())
        }
        Action::Spill => ("spill", "finds none free".into()),
    }
}

fn cost(study: &Study, reg: usize, degree: usize) -> String {
    let weight = study.allocation.weights[reg];
    let each = round(weight / degree as f32);
    format!("weight {} / {degree} = {each}, and none is cheaper", round(weight))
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
    let settles = |step: &&Step| !matches!(step.action, Action::Expire(_));
    study.steps_about(reg).rfind(settles).expect("each value has a step")
}

/// Why the value lives where it does, but for the registers that it lost.
pub fn reason(study: &Study, reg: usize) -> String {
    let step = last_word(study, reg);
    if step.reg != reg {
        return "of the holders, it ends last".into();
    }
    let (_, outcome) = words(study, step);
    let risk = |step: &&Step| matches!(step.action, Action::Risk { .. });
    match study.steps_about(reg).find(risk) {
        Some(risk) => format!("a candidate for spilling ({}); {outcome}", words(study, risk).1),
        None => outcome,
    }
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
