//! Puts into words where a value lives and why, from what the allocator recorded.
//!
//!     c : int -> spill slot [rbp-8]    weight 2 = 2 uses x 1; lost rdi to a (weight 9)

use super::steps;
use super::study::Study;
use super::weights::{better_claim, costs, passed_over, worked_claim};
use crate::alloc_regs::{Home, Reason, pool};
use crate::ir::Slot;
use crate::toolbox::x86::allocators::Method;
use crate::types::{Shape, Type};
use crate::{abi::Register, arith::Width, machine::Loc, names::EMPTY};

/// How many of the calls that a value crosses are named.
const MOST_CALLS: usize = 4;

pub struct Verdict {
    pub name: String,
    pub ty: String,
    pub home: String,
    pub why: String,
}

/// For a virtual register that is live somewhere.
pub fn of_value(study: &Study, reg: usize) -> Verdict {
    let name = study.names[reg].clone();
    let ty = study.program.ast.types.spell(study.f.regs[reg].ty);
    let place = place(study.frame.homes[reg]);
    if let Some(row) = fused_away(study, reg) {
        let why = format!(
            "fuse joined row {row} to the next, so it is never put in {place}, \
             which the allocator had set aside"
        );
        return Verdict { name, ty, home: "nowhere".into(), why };
    }
    let is_spilled = study.allocation.homes[reg] == Home::Spilled;
    let kind = if is_spilled { "spill slot" } else { "register" };
    Verdict { name, ty, home: format!("{kind} {place}"), why: reasons(study, reg).join("; ") }
}

/// The row in which the value is born, if all its life is inside fused instructions.
pub fn fused_away(study: &Study, reg: usize) -> Option<usize> {
    let first = study.life(reg).next()?;
    let is_swallowed = study.life(reg).all(|range| study.is_swallowed(range));
    is_swallowed.then(|| study.row_of(first.start as usize / 2))
}

fn reasons(study: &Study, reg: usize) -> Vec<String> {
    if study.f.regs[reg].ty.width() == Width::F80 {
        return vec!["a long double always lives in memory".into()];
    }
    let is_by_priority = study.allocator.method == Method::Priority;
    let mut why = Vec::from_iter(crossing(study, reg));
    if is_by_priority {
        why.extend(by_priority(study, reg));
    } else {
        why.push(steps::reason(study, reg));
    }
    let lost = |&(register, rival): &(Register, usize)| {
        let loss = format!("{} to {}", register.name(Width::I64), study.names[rival]);
        if is_by_priority { format!("{loss} ({})", better_claim(study, rival, reg)) } else { loss }
    };
    let losses: Vec<String> = rivals(study, reg).iter().map(lost).collect();
    if !losses.is_empty() {
        why.push(format!("lost {}", losses.join(", ")));
    }
    why
}

/// The grounds of minic's own allocator.
fn by_priority(study: &Study, reg: usize) -> Vec<String> {
    let all = &study.allocation;
    let mut why = vec![worked_claim(study, reg)];
    match all.reasons[reg] {
        Reason::Free if crossing(study, reg).is_none() => {
            why.insert(0, "the register was free".into())
        }
        Reason::TooManyCalls if study.f.calls_setjmp => {
            why.push("setjmp forbids saving a register around calls".into())
        }
        Reason::SavedAroundCalls | Reason::TooManyCalls => {
            why.push(costs(study, reg));
            why.extend(passed_over(study, reg));
        }
        Reason::AllTaken if study.allocator.registers == 0 => why.push("the pool is empty".into()),
        Reason::Free | Reason::AllTaken => {}
    }
    why
}

/// Each register that `reg` would rather have had, with the first value to choose that kept it out.
pub fn rivals(study: &Study, reg: usize) -> Vec<(Register, usize)> {
    if study.allocator.method != Method::Priority {
        return steps::rivals(study, reg);
    }
    let all = &study.allocation;
    let mut earlier = study.meeting(&all.ranges[reg]);
    earlier.retain(|&other| study.turns[other] < study.turns[reg]);
    earlier.sort_by_key(|&other| study.turns[other]);
    let mut rivals = Vec::new();
    for &register in pool(study.f.regs[reg].ty.width()).iter().take(study.allocator.registers) {
        let is_wanted = match all.reasons[reg] {
            Reason::Free => false,
            Reason::SavedAroundCalls | Reason::TooManyCalls => register.survives_calls(),
            Reason::AllTaken => true,
        };
        let is_in_the_way = |&&other: &&usize| all.homes[other] == Home::Register(register);
        if is_wanted && let Some(&rival) = earlier.iter().find(is_in_the_way) {
            rivals.push((register, rival));
        }
    }
    rivals
}

fn crossing(study: &Study, reg: usize) -> Option<String> {
    let all = &study.allocation;
    let mut calls = all.ranges[reg].iter().flat_map(|&range| all.calls_within(range));
    let row = |call: usize| study.row_of(all.calls[call].at as usize).to_string();
    let rows: Vec<String> = calls.by_ref().take(MOST_CALLS).map(row).collect();
    let more = calls.count();
    let list = rows.join(", ");
    match rows.len() {
        0 => None,
        1 => Some(format!("live across the call at {list}")),
        _ if more == 0 => Some(format!("live across the calls at {list}")),
        _ => Some(format!("live across the calls at {list} and {more} more")),
    }
}

/// For what never came before the allocator: the slots, and the variables that no code mentions.
pub fn of_the_rest(study: &Study) -> Vec<Verdict> {
    let types = &study.program.ast.types;
    let variables = study.f.regs.iter().filter(|reg| reg.name != EMPTY).count();
    let is_crowded = variables + study.f.slots.len() > crate::limits::MOST_IN_REGISTERS as usize;
    let mut verdicts = Vec::new();
    for (index, slot) in study.f.slots.iter().enumerate() {
        verdicts.push(Verdict {
            name: study.naming.slot(index as u32).into(),
            ty: types.spell(slot.ty),
            home: format!("frame slot {}", place(study.frame.slots[index])),
            why: why_in_memory(study, slot, is_crowded).into(),
        });
    }
    for (reg, info) in study.f.regs.iter().enumerate() {
        if study.allocation.homes[reg] == Home::Unused && info.name != EMPTY {
            verdicts.push(Verdict {
                name: study.names[reg].clone(),
                ty: types.spell(info.ty),
                home: "nowhere".into(),
                why: "no instruction mentions it".into(),
            });
        }
    }
    verdicts
}

fn why_in_memory(study: &Study, slot: &Slot, is_crowded: bool) -> &'static str {
    let types = &study.program.ast.types;
    match types.shape(slot.ty) {
        _ if slot.argument.is_some() => "an aggregate that the caller passes in memory",
        Shape::Array(..) => "an aggregate (an array)",
        Shape::Record(_) => "an aggregate (a struct or a union)",
        _ if slot.ty.has(Type::ATOMIC) => "it is atomic",
        _ if slot.ty.has(Type::VOLATILE) => "it is volatile",
        _ if slot.name == EMPTY => "room for an object that has no name",
        _ if types.align(slot.ty) > 16 => "it is aligned more strictly than the stack",
        _ if study.f.calls_setjmp => "the function calls setjmp, which restores old registers",
        _ if is_crowded => "its address is taken, or over 500 variables are in scope",
        _ => "its address is taken",
    }
}

/// `r12` or `[rbp-8]`.
pub fn place(home: Loc) -> String {
    match home {
        Loc::Reg(register) => register.name(Width::I64).into(),
        Loc::Mem { base, offset, .. } => format!("[{}{offset:+}]", base.name(Width::I64)),
        _ => unreachable!("a home is a register or a place in the frame"),
    }
}

pub fn round(weight: f32) -> f32 {
    (weight * 1000.0).round() / 1000.0
}
