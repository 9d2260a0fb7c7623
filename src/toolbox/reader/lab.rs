//! Makes a function of the code that stands outside any, as `ir/tac/lab.rs` describes it.

use super::body::{Body, is_numbered};
use super::fragment;
use crate::abi::Place;
use crate::arith::Width::{I32, I64};
use crate::ir::{Function, Inst, Op, Operand, Reg, RegInfo};
use crate::names::{EMPTY, Names};
use crate::source::Result;
use crate::toolbox::ir::crossing::read_first;
use crate::toolbox::ir::tac::lab::Lab;
use crate::types::Type;
use std::collections::HashSet;

/// Each exit names every variable. If that would take more ARGs than this, the exits are shared.
const MOST_ARGS: usize = 10_000;

/// Whether a register holds `t1`, `t.1` or a constant.
pub fn is_temporary(info: &RegInfo, names: &Names) -> bool {
    info.name == EMPTY || is_numbered(&names.text(info.name), "t")
}

impl Lab {
    /// Gives the code its entry and its exits.
    pub fn new(body: &mut Body, names: &mut Names, wanted: Option<&[String]>) -> Result<Lab> {
        let promoted: HashSet<Reg> = fragment::promoted(body, names).into_iter().collect();
        let arrays: Vec<Reg> = body.arrays.values().map(|&(reg, _)| reg).collect();
        let regs = &body.f.regs;
        let is_wanted = |reg: &Reg| {
            let name = names.text(regs[reg.index()].name);
            wanted.is_some_and(|wanted| wanted.iter().any(|it| *it == name))
                && !arrays.contains(reg)
        };
        let is_variable = |reg: &Reg| {
            promoted.contains(reg)
                || is_wanted(reg)
                || !is_temporary(&regs[reg.index()], names) && !arrays.contains(reg)
        };
        let mut inputs = read_first(&body.f);
        inputs.retain(|reg| !arrays.contains(reg));
        if let Some(&temporary) = inputs.iter().find(|reg| !is_variable(reg)) {
            return body.unwritten(temporary);
        }
        let mut variables: Vec<Reg> = (0..regs.len() as u32).map(Reg).filter(is_variable).collect();
        variables.sort_by_key(|reg| names.bytes(regs[reg.index()].name));
        let mut results = variables.clone();
        results.retain(|reg| wanted.is_none() || is_wanted(reg));
        let exits = body.f.insts.iter().filter(|inst| matches!(inst.op, Op::Return(_))).count();
        if exits > 2 && exits * results.len() > MOST_ARGS {
            share_exits(&mut body.f);
        }
        for inst in std::mem::take(&mut body.f.insts) {
            if let Op::Return(_) = inst.op {
                for (index, &reg) in results.iter().enumerate() {
                    let op = Op::Arg { src: Operand::Reg(reg), place: place(index) };
                    body.f.insts.push(Inst { op, width: I32, ..inst });
                }
            }
            body.f.insts.push(inst);
        }
        // A variable that some path leaves alone keeps the value that it came with.
        let arriving = read_first(&body.f);
        let pos = body.f.insts[0].pos;
        let mut params = Vec::new();
        for (index, &dst) in variables.iter().enumerate() {
            if arriving.binary_search_by_key(&dst.0, |reg| reg.0).is_ok() {
                params.push(Inst { op: Op::Param { dst, place: place(index) }, width: I32, pos });
            }
        }
        for (index, &dst) in (variables.len()..).zip(&arrays) {
            params.push(Inst { op: Op::Param { dst, place: place(index) }, width: I64, pos });
        }
        body.f.restricted.clone_from(&arrays);
        body.f.insts.splice(0..0, params);
        Ok(Lab {
            global: body.f.global,
            variables,
            results,
            inputs,
            arrays,
            regs: body.f.regs.len(),
        })
    }
}

/// Leaves two RETURNs, one with a result and one without, and has all the others jump there.
fn share_exits(f: &mut Function) {
    let with_result = f.new_label();
    let without_result = f.new_label();
    let dst = f.new_reg(Type::INT);
    let pos = f.insts[f.insts.len() - 1].pos;
    for inst in std::mem::take(&mut f.insts) {
        let Op::Return(result) = inst.op else {
            f.insts.push(inst);
            continue;
        };
        let ops: &[Op] = match result {
            Some(Operand::Reg(src)) => &[Op::Mov { dst, src }, Op::Jump(with_result)],
            Some(Operand::Imm(it)) => &[Op::Imm { dst, value: it.into() }, Op::Jump(with_result)],
            None => &[Op::Jump(without_result)],
        };
        f.insts.extend(ops.iter().map(|&op| Inst { op, ..inst }));
    }
    for (label, result) in [(with_result, Some(Operand::Reg(dst))), (without_result, None)] {
        if f.insts.iter().any(|inst| inst.op == Op::Jump(label)) {
            f.insts.push(Inst { op: Op::Label(label), width: I32, pos });
            f.insts.push(Inst { op: Op::Return(result), width: I32, pos });
        }
    }
}

/// Not a register, which the allocator would take as a hint.
fn place(index: usize) -> Place {
    Place::Stack(8 * index as i32)
}
