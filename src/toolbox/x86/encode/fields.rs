//! Writes an instruction's fields. All but the opcode may be missing.
//!
//!     prefixes    opcode    ModRM    SIB    displacement    immediate

use super::choose::choose;
use super::form::{Form, Operands, number};
use crate::arith::Width;
use crate::machine::{Instruction, Loc};

/// The older fields have three bits for a register, so the fourth is in the REX prefix: 0100WRXB.
const REX: u8 = 0x40;
const REX_WIDE: u8 = 8;
const REX_REG: u8 = 4;
const REX_BASE: u8 = 1;

/// The top two bits of ModRM say what kind of thing `rm` is.
const REGISTER: u8 = 3;

pub fn write(instruction: &Instruction, out: &mut Vec<u8>) {
    let form = choose(instruction);
    if let Some(prefix) = form.prefix {
        out.push(prefix);
    }
    let rex = rex_bits(&form);
    if rex != 0 || names_new_byte(instruction) {
        out.push(REX | rex);
    }
    let [escape, opcode] = form.opcode.to_be_bytes();
    if escape != 0 {
        out.push(escape);
    }
    match form.operands {
        Operands::Implied => out.push(opcode),
        Operands::InOpcode(register) => out.push(opcode + register % 8),
        Operands::ModRm { reg, rm } => {
            out.push(opcode);
            write_modrm(reg, rm, out);
        }
    }
}

fn rex_bits(form: &Form) -> u8 {
    let fourth_bit = |register: u8, bit: u8| if register >= 8 { bit } else { 0 };
    let registers = match form.operands {
        Operands::InOpcode(register) => fourth_bit(register, REX_BASE),
        Operands::ModRm { reg, rm } => {
            let of_rm = match rm {
                Loc::Reg(register) => fourth_bit(number(register), REX_BASE),
                _ => 0,
            };
            fourth_bit(reg, REX_REG) | of_rm
        }
        Operands::Implied => 0,
    };
    if form.is_wide { REX_WIDE | registers } else { registers }
}

/// Without a REX prefix, the numbers of spl, bpl, sil and dil mean the 8086's ah, ch, dh and bh.
fn names_new_byte(instruction: &Instruction) -> bool {
    let is_new_byte = |side: usize| {
        instruction.widths[side] == Width::I8
            && matches!(instruction.operands[side], Some(Loc::Reg(register)) if register.0 >= 4)
    };
    is_new_byte(0) || is_new_byte(1)
}

fn write_modrm(reg: u8, rm: Loc, out: &mut Vec<u8>) {
    match rm {
        Loc::Reg(register) => out.push(pack(REGISTER, reg, register.0)),
        _ => unreachable!("x86 needs a register or memory, not {rm:?}"),
    }
}

/// A byte of two bits, three bits and three bits.
fn pack(high: u8, middle: u8, low: u8) -> u8 {
    (high << 6) | ((middle % 8) << 3) | (low % 8)
}
