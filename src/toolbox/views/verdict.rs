//! Puts into words where a value lives and why, from what the allocator recorded.
//!
//!     c : int -> spill slot [rbp-8]    weight 2; lost rdi to a (weight 9), rsi to b (weight 4)

use super::study::{Study, meets};
use crate::{abi::Register, alloc_regs::*, arith::Width, asm::Loc, names::EMPTY, types::*};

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
    let Study { allocation: all, f, .. } = study;
    let (ty, at) = (f.regs[reg].ty, place(study.frame.homes[reg]));
    let mut why: Vec<String> = crossing(study, reg).into_iter().collect();
    why.push(format!("weight {}", round(all.priority(reg))));
    let calls = round(all.calls_crossed(reg));
    match all.reasons[reg] {
        _ if ty.width() == Width::F80 => why = vec!["a long double always lives in memory".into()],
        Reason::Free if why.len() == 1 => why.insert(0, "the register was free".into()),
        Reason::Free => {}
        Reason::SavedAroundCalls => {
            why.push(format!("worth saving around calls ({calls} expected)"))
        }
        Reason::TooManyCalls if f.calls_setjmp => {
            why.push("setjmp forbids saving a register around calls".into())
        }
        Reason::TooManyCalls => {
            why.push(format!("not worth saving around calls ({calls} expected)"))
        }
        Reason::AllTaken if study.registers == 0 => why.push("the pool is empty".into()),
        Reason::AllTaken => {}
    }
    let lost = |&(register, rival): &(Register, usize)| {
        let (name, weight) = (&study.names[rival], round(all.priority(rival)));
        format!("{} to {name} (weight {weight})", register.name(Width::I64))
    };
    let losses: Vec<String> = rivals(study, reg).iter().map(lost).collect();
    if !losses.is_empty() {
        why.push(format!("lost {}", losses.join(", ")));
    }
    let kind = if all.homes[reg] == Home::Spilled { "spill slot" } else { "register" };
    let (name, ty) = (study.names[reg].clone(), study.program.ast.types.spell(ty));
    Verdict { name, ty, home: format!("{kind} {at}"), why: why.join("; ") }
}

/// Each register that `reg` would rather have had, with the first value to choose that kept it out.
pub fn rivals(study: &Study, reg: usize) -> Vec<(Register, usize)> {
    let all = &study.allocation;
    let is_wanted = |register: &&Register| match all.reasons[reg] {
        Reason::Free => false,
        Reason::SavedAroundCalls | Reason::TooManyCalls => register.survives_calls(),
        Reason::AllTaken => true,
    };
    let rival = |&register: &Register| {
        let mut earlier = study.queue.iter().copied().take_while(|&other| other != reg);
        let rival = earlier.find(|&other| {
            all.homes[other] == Home::Register(register)
                && all.ranges[other].iter().any(|&range| meets(&all.ranges[reg], range))
        });
        Some((register, rival?))
    };
    let pool = pool(study.f.regs[reg].ty.width()).iter().take(study.registers);
    pool.filter(is_wanted).filter_map(rival).collect()
}

fn crossing(study: &Study, reg: usize) -> Option<String> {
    let all = &study.allocation;
    let mut calls = all.ranges[reg].iter().flat_map(|&range| all.calls_within(range));
    let row = |call: usize| study.row_of(all.calls[call].0 as usize).to_string();
    let rows: Vec<String> = calls.by_ref().take(MOST_CALLS).map(row).collect();
    Some(match (&rows[..], calls.count()) {
        ([], _) => return None,
        ([row], _) => format!("live across the call at {row}"),
        (_, 0) => format!("live across the calls at {}", rows.join(", ")),
        (_, more) => format!("live across the calls at {} and {more} more", rows.join(", ")),
    })
}

/// For what never came before the allocator: the slots, and the variables that no code mentions.
pub fn of_the_rest(study: &Study) -> impl Iterator<Item = Verdict> {
    let types = &study.program.ast.types;
    let variables = study.f.regs.iter().filter(|reg| reg.name != EMPTY).count();
    let is_crowded = variables + study.f.slots.len() > crate::limits::MOST_IN_REGISTERS as usize;
    let slots = (0..).zip(&study.f.slots).map(move |(index, slot)| {
        let why = match types.shape(slot.ty) {
            _ if slot.argument.is_some() => "an aggregate that the caller passes in memory",
            Shape::Array(..) => "an aggregate (an array)",
            Shape::Record(_) => "an aggregate (a struct or a union)",
            _ if slot.ty.has(Type::VOLATILE) => "it is volatile",
            _ if slot.name == EMPTY => "room for an object that has no name",
            _ if types.align(slot.ty) > 16 => "it is aligned more strictly than the stack",
            _ if study.f.calls_setjmp => "the function calls setjmp, which restores old registers",
            _ if is_crowded => "its address is taken, or over 500 variables are in scope",
            _ => "its address is taken",
        };
        let home = format!("frame slot {}", place(study.frame.slots[index as usize]));
        let name = study.naming.slot(index).into();
        Verdict { name, ty: types.spell(slot.ty), home, why: why.into() }
    });
    let is_idle = |&reg: &usize| {
        study.allocation.homes[reg] == Home::Unused && study.f.regs[reg].name != EMPTY
    };
    slots.chain((0..study.names.len()).filter(is_idle).map(|reg| Verdict {
        name: study.names[reg].clone(),
        ty: types.spell(study.f.regs[reg].ty),
        home: "nowhere".into(),
        why: "no instruction mentions it".into(),
    }))
}

/// `r12` or `[rbp-8]`.
pub fn place(home: Loc) -> String {
    match home {
        Loc::Reg(register) => register.name(Width::I64).into(),
        Loc::Mem { base, offset, .. } => format!("[{}{offset:+}]", base.name(Width::I64)),
        _ => unreachable!("a home is a register or a place in the frame"),
    }
}

fn round(weight: f32) -> f32 {
    (weight * 100.0).round() / 100.0
}
