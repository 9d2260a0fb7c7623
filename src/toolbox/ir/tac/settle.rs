//! Puts a lab's variables back in place at each exit, after passes have been at work.
//!
//! To a pass, an exit is one more reader. It may have it read 3 instead of `a`, and then drop
//! `a = 3`. But the text has no way to say "a is 3 at the end" other than to assign it.
//!
//!     ARG 3      (for a)          x = a
//!     ARG a      (for x)          a = 3
//!
//! As that shows, these copies have to act as if they happened all at once.

use super::{lab::Lab, naming::constants};
use crate::{arith::Width::I32, ir::*, names::EMPTY, types::Type};
use std::collections::HashMap;

pub fn settle(lab: &Lab, f: &mut Function) {
    // The variables of an inlined function are not live at the end.
    f.regs[lab.regs..].iter_mut().for_each(|info| info.name = EMPTY);
    let constants = constants(f);
    let plain = |operand| match operand {
        Operand::Reg(reg) if let Some(value) = constants[reg.index()] => Operand::Imm(value as i32),
        other => other,
    };
    // Where each register was last written, since the last label.
    let mut writes: HashMap<Reg, usize> = HashMap::new();
    for mut inst in std::mem::take(&mut f.insts).into_iter().filter(|inst| inst.op != Op::Nop) {
        if let Op::Return(result) = &mut inst.op {
            let mut args = f.insts.split_off(f.insts.len() - lab.variables.len());
            let mut copies = Vec::new();
            for (arg, &dst) in args.iter_mut().zip(&lab.variables) {
                let Op::Arg { src, .. } = &mut arg.op else {
                    unreachable!("exits keep their ARGs")
                };
                let src = plain(std::mem::replace(src, Operand::Reg(dst)));
                if src != Operand::Reg(dst) && held(dst, &writes, &f.insts).map(plain) != Some(src)
                {
                    copies.push((dst, src));
                }
            }
            let ops = in_sequence(f, copies, result.as_mut().and_then(Operand::reg_mut));
            f.insts.extend(ops.into_iter().map(|op| Inst { op, width: I32, pos: inst.pos }));
            f.insts.extend(args);
        }
        if matches!(inst.op, Op::Label(_) | Op::Return(_)) {
            writes = HashMap::new();
        }
        writes.extend(inst.op.def().map(|dst| (dst, f.insts.len())));
        f.insts.push(inst);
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
fn in_sequence(f: &mut Function, copies: Vec<(Reg, Operand)>, result: Option<&mut Reg>) -> Vec<Op> {
    let mut ops = Vec::new();
    let mut save = |src: Reg, ops: &mut Vec<Op>| {
        let dst = f.new_reg(Type::INT);
        ops.push(Op::Mov { dst, src });
        dst
    };
    let mut waiting: HashMap<Reg, Operand> = copies.iter().copied().collect();
    if let Some(result) = result.filter(|result| waiting.contains_key(result)) {
        *result = save(*result, &mut ops);
    }
    let mut readers: HashMap<Operand, usize> = HashMap::new();
    copies.iter().for_each(|&(_, src)| *readers.entry(src).or_default() += 1);
    // What is left after the first round is cycles. Saving one value opens each.
    for is_cycle in [false, true] {
        for &(first, _) in &copies {
            let is_stuck = is_cycle && waiting.contains_key(&first);
            let saved = is_stuck.then(|| save(first, &mut ops));
            let mut dst = first;
            while (is_cycle || readers.get(&Operand::Reg(dst)).is_none_or(|&count| count == 0))
                && let Some(from) = waiting.remove(&dst)
            {
                readers.entry(from).and_modify(|count| *count -= 1);
                match from {
                    Operand::Imm(value) => ops.push(Op::Imm { dst, value: value.into() }),
                    Operand::Reg(src) => {
                        ops.push(Op::Mov {
                            dst,
                            src: saved.filter(|_| src == first).unwrap_or(src),
                        });
                        dst = src;
                    }
                }
            }
        }
    }
    ops
}

#[test]
fn copies_in_a_cycle_go_through_a_temporary() {
    let mut f = Function::default();
    let [a, b, c] = [Type::INT; 3].map(|ty| f.new_reg(ty));
    let copies = [(a, b), (b, a), (c, a)].map(|(dst, src)| (dst, Operand::Reg(src)));
    let expected =
        [(c, a), (Reg(3), a), (a, b), (b, Reg(3))].map(|(dst, src)| Op::Mov { dst, src });
    assert_eq!(in_sequence(&mut f, copies.into(), None), expected);
}
