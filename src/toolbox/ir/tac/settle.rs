//! Puts a lab's variables back in place at each exit, after passes have been at work.
//!
//! To a pass, an exit is one more reader. It may have it read 3 instead of `a`, and then drop
//! `a = 3`. But the text has no way to say "a is 3 at the end" other than to assign it.
//!
//!     ARG 3      (for a)          x = a
//!     ARG a      (for x)          a = 3
//!
//! As that shows, these copies have to act as if they happened all at once.

use super::lab::Lab;
use super::naming::constants;
use crate::arith::Width::I32;
use crate::ir::{Function, Inst, Op, Operand, Reg};
use crate::names::EMPTY;
use crate::parallel::in_order;
use crate::types::Type;
use std::collections::HashMap;

pub fn settle(lab: &Lab, f: &mut Function) {
    // The variables of an inlined function are not live at the end.
    for info in &mut f.regs[lab.regs..] {
        info.name = EMPTY;
    }
    let constants = constants(f);
    // Where each register was last written, since the last label.
    let mut writes: HashMap<Reg, usize> = HashMap::new();
    for mut inst in std::mem::take(&mut f.insts).into_iter().filter(|inst| inst.op != Op::Nop) {
        if let Op::Return(result) = &mut inst.op {
            let mut args = f.insts.split_off(f.insts.len() - lab.results.len());
            let mut copies = Vec::new();
            for (arg, &dst) in args.iter_mut().zip(&lab.results) {
                let Op::Arg { src, .. } = &mut arg.op else {
                    unreachable!("exits keep their ARGs")
                };
                let value = plain(*src, &constants);
                *src = Operand::Reg(dst);
                let present = held(dst, &writes, &f.insts).map(|it| plain(it, &constants));
                if value != Operand::Reg(dst) && present != Some(value) {
                    copies.push((dst, value));
                }
            }
            let ops = in_sequence(f, copies, result);
            f.insts.extend(ops.into_iter().map(|op| Inst { op, width: I32, pos: inst.pos }));
            f.insts.extend(args);
        }
        if matches!(inst.op, Op::Label(_) | Op::Return(_)) {
            writes = HashMap::new();
        }
        if let Some(dst) = inst.op.def() {
            writes.insert(dst, f.insts.len());
        }
        f.insts.push(inst);
    }
}

/// A register that only holds a constant is that constant.
fn plain(operand: Operand, constants: &[Option<i64>]) -> Operand {
    match operand {
        Operand::Reg(reg) if let Some(value) = constants[reg.index()] => Operand::Imm(value as i32),
        other => other,
    }
}

/// The constant, or the other register, that `variable` is known to equal.
fn held(variable: Reg, writes: &HashMap<Reg, usize>, insts: &[Inst]) -> Option<Operand> {
    let at = writes.get(&variable)?;
    match insts[*at].op {
        Op::Imm { value, .. } => Some(Operand::Imm(value as i32)),
        Op::Mov { src, .. } if writes.get(&src) < Some(at) => Some(Operand::Reg(src)),
        _ => None,
    }
}

/// Orders the copies so that none overwrites what another, or the `result`, has yet to read.
fn in_sequence(
    f: &mut Function,
    copies: Vec<(Reg, Operand)>,
    result: &mut Option<Operand>,
) -> Vec<Op> {
    let mut moves: Vec<_> = copies.iter().map(|&(dst, src)| (Operand::Reg(dst), src)).collect();
    if let Some(Operand::Reg(result)) = result
        && copies.iter().any(|(dst, _)| dst == result)
    {
        let saved = f.new_reg(Type::INT);
        moves.insert(0, (Operand::Reg(saved), Operand::Reg(*result)));
        *result = saved;
    }
    let ordered = in_order(&moves, || Operand::Reg(f.new_reg(Type::INT)));
    ordered
        .into_iter()
        .map(|(to, from)| match (to, from) {
            (Operand::Reg(dst), Operand::Reg(src)) => Op::Mov { dst, src },
            (Operand::Reg(dst), Operand::Imm(value)) => Op::Imm { dst, value: value.into() },
            (Operand::Imm(_), _) => unreachable!("only registers are written"),
        })
        .collect()
}

#[test]
fn copies_in_a_cycle_go_through_a_temporary() {
    let mut f = Function::default();
    let [a, b, c] = [Type::INT; 3].map(|ty| f.new_reg(ty));
    let copies = [(a, b), (b, a), (c, a)].map(|(dst, src)| (dst, Operand::Reg(src)));
    let expected =
        [(c, a), (Reg(3), a), (a, b), (b, Reg(3))].map(|(dst, src)| Op::Mov { dst, src });
    assert_eq!(in_sequence(&mut f, copies.into(), &mut None), expected);
}
