//! Which opcode says each instruction. The numbers are those of Intel's manual, volume 2.

use super::form::Form;
use crate::arith::Width;
use crate::machine::{Instruction, Loc, Mnemonic};

pub fn choose(instruction: &Instruction) -> Form {
    use Mnemonic::*;
    // An operand that is not there is never looked at.
    let to = instruction.operands[0].unwrap_or(Loc::Imm(0));
    let from = instruction.operands[1].unwrap_or(Loc::Imm(0));
    let width = instruction.widths[0];
    match instruction.mnemonic {
        Mov => mov(to, from, width),
        Lea => Form::two(0x8d, to, from).sized(width),
        Add => arithmetic(0, to, from, width),
        Or => arithmetic(1, to, from, width),
        And => arithmetic(4, to, from, width),
        Sub => arithmetic(5, to, from, width),
        Xor => arithmetic(6, to, from, width),
        Cmp => arithmetic(7, to, from, width),
        Not => Form::one(0xf7, 2, to).any_size(width),
        Neg => Form::one(0xf7, 3, to).any_size(width),
        Mul => Form::one(0xf7, 4, to).any_size(width),
        Div => Form::one(0xf7, 6, to).any_size(width),
        Idiv => Form::one(0xf7, 7, to).any_size(width),
        Cdq => Form::bare(0x99),
        Cqo => Form::bare(0x99).sized(Width::I64),
        Push => push(to),
        Leave => Form::bare(0xc9),
        Ret => Form::bare(0xc3),
        other => unreachable!("{other:?} has no encoding"),
    }
}

fn mov(to: Loc, from: Loc, width: Width) -> Form {
    // Only `rm` can be memory, so each direction has its own opcode.
    match from {
        Loc::Reg(_) => Form::two(0x89, from, to).any_size(width),
        _ => Form::two(0x8b, to, from).any_size(width),
    }
}

/// Eight operations share one pattern of opcodes, and `operation` says which is meant.
fn arithmetic(operation: u8, to: Loc, from: Loc, width: Width) -> Form {
    let row = 8 * u16::from(operation);
    match from {
        Loc::Reg(_) => Form::two(row + 1, from, to).any_size(width),
        _ => Form::two(row + 3, to, from).any_size(width),
    }
}

fn push(operand: Loc) -> Form {
    match operand {
        Loc::Reg(register) => Form::in_opcode(0x50, register),
        _ => Form::one(0xff, 6, operand),
    }
}
