//! Which opcode says each instruction. The numbers are those of Intel's manual, volume 2.

use super::form::Form;
use crate::abi::{RAX, RCX, Register};
use crate::arith::Width::{self, I8};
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
        Test => test(to, from, width),
        Shl => shift(4, to, from, width),
        Shr => shift(5, to, from, width),
        Sar => shift(7, to, from, width),
        Imul => multiply(to, from, width),
        ImulBy(factor) => multiply_by(factor.into(), to, from, width),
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
    match (to, from) {
        (_, Loc::Reg(_)) => Form::two(0x89, from, to).any_size(width),
        (Loc::Reg(register), Loc::Imm(value)) => load_constant(register, value, width),
        (_, Loc::Imm(value)) => Form::one(0xc7, 0, to).any_size(width).full_immediate(value, width),
        _ => Form::two(0x8b, to, from).any_size(width),
    }
}

/// The one instruction whose immediate can have all 64 bits.
fn load_constant(register: Register, value: i64, width: Width) -> Form {
    if width.bytes() == 8 && i32::try_from(value).is_ok() {
        return Form::one(0xc7, 0, Loc::Reg(register)).sized(width).full_immediate(value, width);
    }
    let opcode = if width == I8 { 0xb0 } else { 0xb8 };
    Form::in_opcode(opcode, register).sized(width).immediate(value, width)
}

/// Eight operations share one pattern of opcodes, and `operation` says which is meant.
fn arithmetic(operation: u8, to: Loc, from: Loc, width: Width) -> Form {
    let row = 8 * u16::from(operation);
    match from {
        Loc::Reg(_) => Form::two(row + 1, from, to).any_size(width),
        Loc::Imm(value) if width != I8 && fits_byte(value, width) => {
            Form::one(0x83, operation, to).sized(width).immediate(value, I8)
        }
        // rax, the old accumulator, has opcodes that need no ModRM.
        Loc::Imm(value) if to == Loc::Reg(RAX) => {
            Form::bare(row + 5).any_size(width).full_immediate(value, width)
        }
        Loc::Imm(value) => {
            Form::one(0x81, operation, to).any_size(width).full_immediate(value, width)
        }
        _ => Form::two(row + 3, to, from).any_size(width),
    }
}

/// Whether the processor gets `value` back by extending the sign of its low byte.
fn fits_byte(value: i64, width: Width) -> bool {
    i8::try_from(width.extend(value, true)).is_ok()
}

fn test(to: Loc, from: Loc, width: Width) -> Form {
    let form = match from {
        Loc::Reg(_) => Form::two(0x85, from, to),
        Loc::Imm(value) if to == Loc::Reg(RAX) => Form::bare(0xa9).full_immediate(value, width),
        Loc::Imm(value) => Form::one(0xf7, 0, to).full_immediate(value, width),
        _ => Form::two(0x85, to, from),
    };
    form.any_size(width)
}

fn shift(operation: u8, to: Loc, count: Loc, width: Width) -> Form {
    let form = match count {
        Loc::Imm(1) => Form::one(0xd1, operation, to),
        Loc::Imm(count) => Form::one(0xc1, operation, to).immediate(count, I8),
        Loc::Reg(RCX) => Form::one(0xd3, operation, to),
        _ => unreachable!("a count must be a constant or cl, not {count:?}"),
    };
    form.any_size(width)
}

fn multiply(to: Loc, from: Loc, width: Width) -> Form {
    match from {
        Loc::Imm(factor) => multiply_by(factor, to, to, width),
        _ => Form::two(0x0faf, to, from).sized(width),
    }
}

fn multiply_by(factor: i64, to: Loc, from: Loc, width: Width) -> Form {
    if fits_byte(factor, width) {
        return Form::two(0x6b, to, from).sized(width).immediate(factor, I8);
    }
    Form::two(0x69, to, from).sized(width).full_immediate(factor, width)
}

fn push(operand: Loc) -> Form {
    match operand {
        Loc::Reg(register) => Form::in_opcode(0x50, register),
        _ => Form::one(0xff, 6, operand),
    }
}
