//! Gives a function one exit, at its closing brace, so that a debugger can stop there.
//!
//!     return a          result = a; goto exit
//!     ...               ...
//!     return b          result = b; goto exit
//!                       exit: return result

use crate::ir::{Function, Inst, Op, Operand};
use crate::source::Pos;
use crate::toolbox::ir::runs::trailing_args;
use crate::types::Type;

pub fn share_exit(f: &mut Function, brace: Pos) {
    let exit = f.new_label();
    // The ARGs and the RETURN, as they are to stand at the end.
    let mut ending: Vec<Inst> = Vec::new();
    let mut insts = Vec::with_capacity(f.insts.len());
    for inst in std::mem::take(&mut f.insts) {
        insts.push(inst);
        if !matches!(inst.op, Op::Return(_)) {
            continue;
        }
        let args = trailing_args(&insts[..insts.len() - 1]).len();
        let own = insts.split_off(insts.len() - 1 - args);
        if !ending.iter().any(|part| sent(part.op).is_some()) {
            ending = own.iter().map(|&part| from_new_register(part, f, brace)).collect();
        }
        for (part, shared) in own.iter().zip(&ending) {
            insts.extend(hand_over(*part, shared.op));
        }
        insts.push(Inst { op: Op::Jump(exit), ..inst });
    }
    if let Some(&first) = ending.first() {
        insts.push(Inst { op: Op::Label(exit), ..first });
    }
    insts.extend(ending);
    f.insts = insts;
}

fn sent(op: Op) -> Option<Operand> {
    match op {
        Op::Arg { src, .. } | Op::Return(Some(src)) => Some(src),
        _ => None,
    }
}

fn from_new_register(mut part: Inst, f: &mut Function, pos: Pos) -> Inst {
    if let Op::Arg { src, .. } | Op::Return(Some(src)) = &mut part.op {
        let ty = if let Operand::Reg(reg) = *src { f.regs[reg.index()].ty } else { Type::INT };
        *src = Operand::Reg(f.new_reg(ty));
    }
    Inst { pos, ..part }
}

/// The move of what `part` sends to the register that `shared` does.
fn hand_over(part: Inst, shared: Op) -> Option<Inst> {
    let Operand::Reg(dst) = sent(shared)? else { return None };
    let op = match sent(part.op)? {
        Operand::Reg(src) => Op::Mov { dst, src },
        Operand::Imm(value) => Op::Imm { dst, value: value.into() },
    };
    Some(Inst { op, ..part })
}
