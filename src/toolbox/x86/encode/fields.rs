//! Writes an instruction's fields. All but the opcode may be missing.
//!
//!     prefixes    opcode    ModRM    SIB    displacement    immediate

use super::choose::choose;
use super::form::{Form, Immediate, Operands, number};
use crate::abi::{RBP, RSP, Register};
use crate::arith::Width;
use crate::machine::{Instruction, Loc};
use crate::toolbox::x86::relocation::Kind;

/// The older fields have three bits for a register, so the fourth is in the REX prefix: 0100WRXB.
pub const REX: u8 = 0x40;
const REX_WIDE: u8 = 8;
const REX_REG: u8 = 4;
const REX_INDEX: u8 = 2;
const REX_BASE: u8 = 1;

/// The top two bits of ModRM say what kind of thing `rm` is.
const MEMORY: u8 = 0;
const MEMORY_PLUS_BYTE: u8 = 1;
const MEMORY_PLUS_FOUR_BYTES: u8 = 2;
pub const REGISTER: u8 = 3;

/// In an address, the numbers of rsp and rbp are taken for other things.
pub const SIB_FOLLOWS: u8 = RSP.0;
const NO_INDEX: u8 = RSP.0;
const NO_BASE: u8 = RBP.0;
const FROM_RIP: u8 = RBP.0;

/// The prefix that makes an address count from the running thread's own block.
const FS: u8 = 0x64;

/// Four bytes that are left as zeros, for the distance from the instruction's end to `target`.
#[derive(Clone, Copy)]
pub struct Hole {
    pub target: Loc,
    /// How far before the instruction's end it starts. An immediate may follow it.
    pub from_end: u8,
    pub kind: Kind,
}

impl Hole {
    /// The linker counts from the hole, but the processor from the end of the instruction.
    pub fn addend(self) -> i64 {
        let within = if let Loc::Global { offset, .. } = self.target { offset } else { 0 };
        i64::from(within) - i64::from(self.from_end)
    }
}

pub fn write(instruction: &Instruction, out: &mut Vec<u8>) -> Option<Hole> {
    let form = choose(instruction);
    if let Operands::ModRm { rm: Loc::Thread(_), .. } = form.operands {
        out.push(FS);
    }
    for prefix in [form.prefix, form.second_prefix].into_iter().flatten() {
        out.push(prefix);
    }
    let rex = rex_bits(&form);
    let has_rex = rex != 0 || names_new_byte(instruction);
    if has_rex {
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
        Operands::Distance(_) => {
            out.push(opcode);
            out.extend([0; 4]);
        }
    }
    if let Some(Immediate { value, width }) = form.immediate {
        for &byte in &value.to_le_bytes()[..width.bytes() as usize] {
            out.push(byte);
        }
    }
    hole(&form, has_rex)
}

fn hole(form: &Form, has_rex: bool) -> Option<Hole> {
    let target = match form.operands {
        Operands::Distance(target) => target,
        Operands::ModRm { rm: rm @ (Loc::Global { .. } | Loc::Got(_) | Loc::Table(_)), .. } => rm,
        Operands::ModRm { rm: rm @ Loc::ThreadEntry(_), .. } => rm,
        _ => return None,
    };
    let immediate_bytes = form.immediate.map_or(0, |immediate| immediate.width.bytes());
    let kind = match target {
        Loc::Function(_) => Kind::Call,
        Loc::ThreadEntry(_) => Kind::ThreadEntry,
        Loc::Got(_) if !is_rewritable(form) => Kind::Got,
        Loc::Got(_) if has_rex => Kind::RewritableGotAfterRex,
        Loc::Got(_) => Kind::RewritableGot,
        _ => Kind::Distance,
    };
    Some(Hole { target, from_end: 4 + immediate_bytes as u8, kind })
}

/// Linkers know how to rewrite a load, a `test`, arithmetic from memory, a call and a jump.
fn is_rewritable(form: &Form) -> bool {
    match form.opcode {
        0x8b | 0x85 | 0x03 | 0x0b | 0x23 | 0x2b | 0x33 | 0x3b => form.prefix.is_none(),
        0xff => matches!(form.operands, Operands::ModRm { reg: 2 | 4, .. }),
        _ => false,
    }
}

fn rex_bits(form: &Form) -> u8 {
    let fourth_bit = |register: u8, bit: u8| if register >= 8 { bit } else { 0 };
    let registers = match form.operands {
        Operands::InOpcode(register) => fourth_bit(register, REX_BASE),
        Operands::ModRm { reg, rm } => {
            let of_rm = match rm {
                Loc::Reg(register) => fourth_bit(number(register), REX_BASE),
                Loc::Mem { base, index: None, .. } => fourth_bit(base.0, REX_BASE),
                Loc::Mem { base, index: Some((index, _)), .. } => {
                    fourth_bit(base.0, REX_BASE) | fourth_bit(index.0, REX_INDEX)
                }
                _ => 0,
            };
            fourth_bit(reg, REX_REG) | of_rm
        }
        Operands::Implied | Operands::Distance(_) => 0,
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
        Loc::Mem { base, index, offset } => write_address(reg, base, index, offset, out),
        Loc::Global { .. } | Loc::Got(_) | Loc::ThreadEntry(_) | Loc::Table(_) => {
            out.push(pack(MEMORY, reg, FROM_RIP));
            out.extend([0; 4]);
        }
        Loc::Thread(offset) => {
            out.push(pack(MEMORY, reg, SIB_FOLLOWS));
            out.push(pack(0, NO_INDEX, NO_BASE));
            out.extend(offset.to_le_bytes());
        }
        _ => unreachable!("x86 needs a register or memory, not {rm:?}"),
    }
}

/// `[base + index * scale + offset]`. The SIB byte holds the scale, the index and the base.
fn write_address(
    reg: u8,
    base: Register,
    index: Option<(Register, Width)>,
    offset: i32,
    out: &mut Vec<u8>,
) {
    let mode = if offset == 0 && base.0 % 8 != NO_BASE {
        MEMORY
    } else if i8::try_from(offset).is_ok() {
        MEMORY_PLUS_BYTE
    } else {
        MEMORY_PLUS_FOUR_BYTES
    };
    if let Some((index, scale)) = index {
        assert!(index != RSP, "rsp cannot be an index");
        out.push(pack(mode, reg, SIB_FOLLOWS));
        out.push(pack(scale.bytes().ilog2() as u8, index.0, base.0));
    } else if base.0 % 8 == SIB_FOLLOWS {
        out.push(pack(mode, reg, SIB_FOLLOWS));
        out.push(pack(0, NO_INDEX, base.0));
    } else {
        out.push(pack(mode, reg, base.0));
    }
    if mode == MEMORY_PLUS_BYTE {
        out.push(offset as u8);
    } else if mode == MEMORY_PLUS_FOUR_BYTES {
        out.extend(offset.to_le_bytes());
    }
}

/// A byte of two bits, three bits and three bits.
fn pack(high: u8, middle: u8, low: u8) -> u8 {
    (high << 6) | ((middle % 8) << 3) | (low % 8)
}
