//! The registers and the flags, with the variables that they hold.
//!
//!     {"place": "rdi", "name": "n", "value": "3"}

use super::own::Site;
use crate::abi::{Place, REGISTERS, Register, XMM0};
use crate::arith::Width;
use crate::ir::{Op, RegInfo};
use crate::names::EMPTY;
use crate::toolbox::machines::cpu::{
    Cpu,
    word::{Word, mask},
};
use crate::toolbox::machines::process::library::answer;
use crate::toolbox::views::explain::json::Json;
use crate::toolbox::views::study::Study;
use crate::types::Type;

/// A register or a piece of the stack, as the page shows it. A value may leave some of it unused.
pub fn cell(cpu: &Cpu, place: String, name: &str, word: Word, size: u8, ty: Option<Type>) -> Json {
    let size = ty.map_or(size, |ty| ty.width().bytes().min(8) as u8);
    let is_unset = word.cut(size).unset != 0;
    let value = match ty.map(Type::plain) {
        Some(Type::CHAR) if !is_unset => {
            let byte = word.bits as u8;
            format!("{} '{}'", byte as i8, byte.escape_ascii())
        }
        Some(ty) if ty.is_arithmetic() && !is_unset => answer::spell(word.bits.into(), ty),
        _ => cpu.spell(word, size),
    };
    Json::object([
        ("place", place.into()),
        ("name", name.into()),
        ("value", value.into()),
        ("isUnset", is_unset.into()),
    ])
}

/// The IR gives an address that it has worked out the type of a plain number.
pub fn type_to_show(study: &Study, reg: usize) -> Option<Type> {
    let RegInfo { ty, name } = study.f.regs[reg];
    let may_be_address = name == EMPTY && ty == Type::SIZE;
    (!may_be_address && ty.width() != Width::F80).then_some(ty)
}

/// An xmm register is left out until it has a value.
pub fn registers(cpu: &Cpu, site: Option<Site>) -> Json {
    let held = site.map(held).unwrap_or_default();
    let mut cells = Vec::new();
    for register in (0..REGISTERS as u8).map(Register) {
        let place = register.name(Width::I64).to_string();
        let word = cpu.word(register.0);
        let tenant = held.iter().find(|(home, _)| *home == register).zip(site);
        if let Some((&(_, reg), Site { study, .. })) = tenant {
            cells.push(cell(cpu, place, &study.names[reg], word, 8, type_to_show(study, reg)));
        } else if register.0 < XMM0.0 && word.unset == !mask(4) {
            let name = format!("only {} is set", register.name(Width::I32));
            cells.push(cell(cpu, place, &name, word, 4, None));
        } else if register.0 < XMM0.0 {
            cells.push(cell(cpu, place, "", word, 8, None));
        } else if word.unset != u64::MAX {
            let value = cpu.spell_vector(register, cpu.last_writer(register).text);
            cells.push(Json::object([("place", place.into()), ("value", value.into())]));
        }
    }
    Json::array(cells)
}

pub fn flags(cpu: &Cpu) -> Json {
    let flag = |(name, word): (&str, Word)| cell(cpu, name.into(), "", word, 1, None);
    Json::array(cpu.each_flag().map(flag))
}

/// Each register that surely holds a value before this instruction, and which one.
fn held(site: Site) -> Vec<(Register, usize)> {
    let study = site.study;
    let is_entry = |at: usize| {
        study.f.insts[..=at].iter().all(|it| matches!(it.op, Op::Param { .. } | Op::Nop))
    };
    let Some(at) = site.origin(site.line).filter(|&at| !is_entry(at)) else {
        return arriving(site);
    };
    let home = |reg: usize| Some((study.allocation.homes[reg].register()?, reg));
    let insts = study.extent_of(at);
    let mut values = study.live_at(2 * insts.start as u32);
    // In the midst of its instructions, only what an IR instruction leaves alone is sure.
    if site.previous().and_then(|line| site.origin(line)).is_some_and(|at| insts.contains(&at)) {
        let after = study.live_at(2 * insts.end as u32 - 1);
        let ops = || study.f.insts[insts.clone()].iter().map(|inst| inst.op);
        let is_call = ops().any(|op| matches!(op, Op::Call { .. }));
        values.retain(|&reg| {
            after.contains(&reg) && !ops().any(|op| op.def().is_some_and(|it| it.index() == reg))
        });
        values.retain(|&reg| !is_call || home(reg).is_some_and(|(it, _)| it.survives_calls()));
    }
    values.into_iter().filter_map(home).collect()
}

/// Until they have been moved home, the parameters are where the ABI has put them.
fn arriving(site: Site) -> Vec<(Register, usize)> {
    if site.previous().and_then(|line| site.origin(line)).is_some() {
        return Vec::new();
    }
    let Study { f, .. } = site.study;
    let entry = f.insts.iter().take_while(|inst| matches!(inst.op, Op::Param { .. } | Op::Nop));
    let in_register = |op| match op {
        Op::Param { dst, place: Place::Register(register) } => Some((register, dst.index())),
        _ => None,
    };
    entry.filter_map(|inst| in_register(inst.op)).collect()
}
