//! Which opcode says each instruction. The numbers are those of Intel's manual, volume 2.

use super::form::Form;
use crate::abi::{RAX, RCX, RDX, Register};
use crate::arith::Width::{self, I8};
use crate::machine::{Flags, Instruction, Loc, Mnemonic};

/// The prefixes that make one opcode serve for a `float` and for a `double`.
const SINGLE: u8 = 0xf3;
pub const DOUBLE: u8 = 0xf2;
/// With this one it serves for two `double`s, or for several integers.
const PACKED: u8 = 0x66;

/// No other processor can come between this instruction's load and its store.
const LOCK: u8 = 0xf0;
/// It asks for 16 bits, which means nothing where a later prefix asks for 64.
const PADDING: u8 = 0x66;

pub fn choose(instruction: &Instruction) -> Form {
    use Mnemonic::*;
    // An operand that is not there is never looked at.
    let to = instruction.operands[0].unwrap_or(Loc::Imm(0));
    let from = instruction.operands[1].unwrap_or(Loc::Imm(0));
    let width = instruction.widths[0];
    let from_width = instruction.widths[1];
    let sse = |prefix, opcode| Form::two(opcode, to, from).prefixed(prefix);
    let shift_lanes = |opcode, operation| {
        let Loc::Imm(count) = from else { unreachable!("lanes are shifted by constants only") };
        Form::one(opcode, operation, to).prefixed(PACKED).immediate(count, I8)
    };
    match instruction.mnemonic {
        Mov => mov(to, from, width),
        Movzx => Form::two(0x0fb6 + u16::from(from_width != I8), to, from).sized(width),
        Movsx => Form::two(0x0fbe + u16::from(from_width != I8), to, from).sized(width),
        Movsxd => Form::two(0x63, to, from).sized(width),
        MoveIf(flags) => Form::two(0x0f40 + condition(flags), to, from).sized(width),
        SetIf(flags) => Form::one(0x0f90 + condition(flags), 0, to),
        Lea => Form::two(0x8d, to, from).sized(width),
        Add => arithmetic(0, to, from, width),
        Or => arithmetic(1, to, from, width),
        And => arithmetic(4, to, from, width),
        Sub => arithmetic(5, to, from, width),
        Xor => arithmetic(6, to, from, width),
        Cmp => arithmetic(7, to, from, width),
        Bswap => swap_bytes(to, width),
        Bsr => Form::two(0x0fbd, to, from).sized(width),
        Test => test(to, from, width),
        Rol => shift(0, to, from, width),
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
        Call => transfer(0xe8, 2, to),
        Jmp | TailJmp => transfer(0xe9, 4, to),
        UncheckedJmp => Form::one(0xff, 4, to).prefixed(0x3e),
        JumpIf(flags) => Form::distance(0x0f80 + condition(flags), to),
        Cmpxchg => {
            Form { second_prefix: Some(LOCK), ..Form::two(0x0fb1, from, to).any_size(width) }
        }
        PaddedLea => Form::two(0x8d, to, from).sized(width).prefixed(PADDING),
        PaddedCall => Form {
            second_prefix: Some(PADDING),
            ..Form::distance(0xe8, to).sized(width).prefixed(PADDING)
        },
        Mfence => Form::one(0x0fae, 6, Loc::Reg(RAX)),
        Leave => Form::bare(0xc9),
        Ret => Form::bare(0xc3),
        Endbr64 => Form::one(0x0f1e, 7, Loc::Reg(RDX)).prefixed(0xf3),

        Movq => move_word(to, from),
        Movss => move_float(0x0f10, to, from).prefixed(SINGLE),
        Movsd => move_float(0x0f10, to, from).prefixed(DOUBLE),
        Movups => move_float(0x0f10, to, from),
        Movaps => move_float(0x0f28, to, from),
        Andps => Form::two(0x0f54, to, from),
        Xorps => Form::two(0x0f57, to, from),
        Sqrtss => sse(SINGLE, 0x0f51),
        Sqrtsd => sse(DOUBLE, 0x0f51),
        Addss => sse(SINGLE, 0x0f58),
        Addsd => sse(DOUBLE, 0x0f58),
        Mulss => sse(SINGLE, 0x0f59),
        Mulsd => sse(DOUBLE, 0x0f59),
        Subss => sse(SINGLE, 0x0f5c),
        Subsd => sse(DOUBLE, 0x0f5c),
        Minss => sse(SINGLE, 0x0f5d),
        Minsd => sse(DOUBLE, 0x0f5d),
        Maxss => sse(SINGLE, 0x0f5f),
        Maxsd => sse(DOUBLE, 0x0f5f),
        Divss => sse(SINGLE, 0x0f5e),
        Divsd => sse(DOUBLE, 0x0f5e),
        Ucomiss => Form::two(0x0f2e, to, from),
        Ucomisd => sse(0x66, 0x0f2e),
        Cvtss2sd => sse(SINGLE, 0x0f5a),
        Cvtsd2ss => sse(DOUBLE, 0x0f5a),
        Cvtsi2ss => sse(SINGLE, 0x0f2a).sized(from_width),
        Cvtsi2sd => sse(DOUBLE, 0x0f2a).sized(from_width),
        Cvttss2si => sse(SINGLE, 0x0f2c).sized(width),
        Cvttsd2si => sse(DOUBLE, 0x0f2c).sized(width),

        Addps => Form::two(0x0f58, to, from),
        Mulps => Form::two(0x0f59, to, from),
        Subps => Form::two(0x0f5c, to, from),
        Divps => Form::two(0x0f5e, to, from),
        Addpd => sse(PACKED, 0x0f58),
        Mulpd => sse(PACKED, 0x0f59),
        Subpd => sse(PACKED, 0x0f5c),
        Divpd => sse(PACKED, 0x0f5e),
        Paddb => sse(PACKED, 0x0ffc),
        Paddw => sse(PACKED, 0x0ffd),
        Paddd => sse(PACKED, 0x0ffe),
        Paddq => sse(PACKED, 0x0fd4),
        Psubb => sse(PACKED, 0x0ff8),
        Psubw => sse(PACKED, 0x0ff9),
        Psubd => sse(PACKED, 0x0ffa),
        Psubq => sse(PACKED, 0x0ffb),
        Pmullw => sse(PACKED, 0x0fd5),
        Pmuludq => sse(PACKED, 0x0ff4),
        Pand => sse(PACKED, 0x0fdb),
        Por => sse(PACKED, 0x0feb),
        Pxor => sse(PACKED, 0x0fef),
        Pcmpeqd => sse(PACKED, 0x0f76),
        Pcmpgtd => sse(PACKED, 0x0f66),
        Pcmpeqw => sse(PACKED, 0x0f75),
        Pcmpgtw => sse(PACKED, 0x0f65),
        Punpcklbw => sse(PACKED, 0x0f60),
        Punpcklwd => sse(PACKED, 0x0f61),
        Punpckldq => sse(PACKED, 0x0f62),
        Punpcklqdq => sse(PACKED, 0x0f6c),
        Packsswb => sse(PACKED, 0x0f63),
        Packssdw => sse(PACKED, 0x0f6b),
        Psllw => shift_lanes(0x0f71, 6),
        Pslld => shift_lanes(0x0f72, 6),
        Psllq => shift_lanes(0x0f73, 6),
        Psraw => shift_lanes(0x0f71, 4),
        Psrlw => shift_lanes(0x0f71, 2),
        Psrad => shift_lanes(0x0f72, 4),
        Psrld => shift_lanes(0x0f72, 2),
        Psrlq => shift_lanes(0x0f73, 2),
        Psrldq => shift_lanes(0x0f73, 3),

        Fld | Fild | Fstp | Fisttp => move_x87(instruction.mnemonic, to, width),
        Fchs => Form::bare(0xd9e0),
        Faddp => Form::bare(0xdec1),
        Fmulp => Form::bare(0xdec9),
        Fsubp => Form::bare(0xdee9),
        Fdivp => Form::bare(0xdef9),
        Fucomip => Form::bare(0xdfe9),
        Fdrop => Form::bare(0xddd8),
    }
}

/// The opcode of a jump whose distance has one byte.
pub fn short_jump(mnemonic: Mnemonic) -> u8 {
    match mnemonic {
        Mnemonic::Jmp => 0xeb,
        Mnemonic::JumpIf(flags) => 0x70 + condition(flags) as u8,
        _ => unreachable!("only a jump can go to a label"),
    }
}

/// What is added to the opcode of an instruction that asks the flags.
fn condition(flags: Flags) -> u16 {
    match flags {
        Flags::Below => 2,
        Flags::AboveOrEqual => 3,
        Flags::Equal => 4,
        Flags::NotEqual => 5,
        Flags::BelowOrEqual => 6,
        Flags::Above => 7,
        Flags::NoSign => 9,
        Flags::Parity => 10,
        Flags::NoParity => 11,
        Flags::Less => 12,
        Flags::GreaterOrEqual => 13,
        Flags::LessOrEqual => 14,
        Flags::Greater => 15,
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

fn swap_bytes(to: Loc, width: Width) -> Form {
    let Loc::Reg(register) = to else { unreachable!("x86 needs a register, not {to:?}") };
    Form::in_opcode(0x0fc8, register).sized(width)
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

/// A call or a jump: to a place that is known, or else to the address that the operand holds.
fn transfer(direct: u16, indirect_digit: u8, target: Loc) -> Form {
    match target {
        Loc::Label(_) | Loc::Function(_) => Form::distance(direct, target),
        _ => Form::one(0xff, indirect_digit, target),
    }
}

fn push(operand: Loc) -> Form {
    match operand {
        Loc::Reg(register) => Form::in_opcode(0x50, register),
        _ => Form::one(0xff, 6, operand),
    }
}

/// The opcode after the one that loads is the one that stores.
fn move_float(load: u16, to: Loc, from: Loc) -> Form {
    if to.is_reg() { Form::two(load, to, from) } else { Form::two(load + 1, from, to) }
}

/// `movq` is four instructions under one name.
fn move_word(to: Loc, from: Loc) -> Form {
    let is_integer = |loc: Loc| loc.is_reg() && !loc.is_xmm();
    if is_integer(from) {
        Form::two(0x0f6e, to, from).prefixed(0x66).sized(Width::I64)
    } else if is_integer(to) {
        Form::two(0x0f7e, from, to).prefixed(0x66).sized(Width::I64)
    } else if to.is_xmm() {
        Form::two(0x0f7e, to, from).prefixed(0xf3)
    } else {
        Form::two(0x0fd6, from, to).prefixed(0x66)
    }
}

/// The x87 knows no prefix for sizes. Each kind of number in memory has an opcode of its own.
fn move_x87(mnemonic: Mnemonic, memory: Loc, width: Width) -> Form {
    match (mnemonic, width) {
        (Mnemonic::Fld, Width::F32) => Form::one(0xd9, 0, memory),
        (Mnemonic::Fld, Width::F64) => Form::one(0xdd, 0, memory),
        (Mnemonic::Fld, Width::F80) => Form::one(0xdb, 5, memory),
        (Mnemonic::Fstp, Width::F32) => Form::one(0xd9, 3, memory),
        (Mnemonic::Fstp, Width::F64) => Form::one(0xdd, 3, memory),
        (Mnemonic::Fstp, Width::F80) => Form::one(0xdb, 7, memory),
        (Mnemonic::Fild, Width::I16) => Form::one(0xdf, 0, memory),
        (Mnemonic::Fild, Width::I32) => Form::one(0xdb, 0, memory),
        (Mnemonic::Fild, Width::I64) => Form::one(0xdf, 5, memory),
        (Mnemonic::Fisttp, Width::I16) => Form::one(0xdf, 1, memory),
        (Mnemonic::Fisttp, Width::I32) => Form::one(0xdb, 1, memory),
        (Mnemonic::Fisttp, Width::I64) => Form::one(0xdd, 1, memory),
        _ => unreachable!("the x87 has no {mnemonic:?} for {width:?}"),
    }
}
