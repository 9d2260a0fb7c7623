//! Names the bytes of an instruction, for a reader. The encoder itself has no need of this.

use super::choose::choose;
use super::fields::{REGISTER, REX, SIB_FOLLOWS};
use super::form::Operands;
use crate::machine::Instruction;

/// The prefixes that the encoder writes, but for REX. No opcode starts with one of them.
const PREFIXES: [u8; 5] = [0x3e, 0x64, 0x66, 0xf2, 0xf3];

/// Cuts the `bytes` of `instruction` into its fields, and leaves out those that it lacks.
pub fn parts<'a>(instruction: &Instruction, bytes: &'a [u8]) -> Vec<(&'static str, &'a [u8])> {
    let form = choose(instruction);
    let is_prefix = |byte: &&u8| PREFIXES.contains(byte) || **byte >> 4 == REX >> 4;
    let prefixes = bytes.iter().take_while(is_prefix).count();
    let is_short_jump = matches!(form.operands, Operands::Distance(_)) && bytes.len() == 2;
    let opcode = if form.opcode > 0xff && !is_short_jump { 2 } else { 1 };
    let has_modrm = matches!(form.operands, Operands::ModRm { .. });
    let has_sib = has_modrm && is_before_sib(bytes[prefixes + opcode]);
    let immediate = form.immediate.map_or(0, |immediate| immediate.width.bytes() as usize);
    let known = prefixes + opcode + usize::from(has_modrm) + usize::from(has_sib) + immediate;
    let sizes = [
        ("prefix", prefixes),
        ("opcode", opcode),
        ("ModRM", has_modrm.into()),
        ("SIB", has_sib.into()),
        ("displacement", bytes.len() - known),
        ("immediate", immediate),
    ];
    let mut rest = bytes;
    let mut parts = Vec::new();
    for (name, size) in sizes {
        if size > 0 {
            parts.push((name, &rest[..size]));
            rest = &rest[size..];
        }
    }
    parts
}

fn is_before_sib(modrm: u8) -> bool {
    modrm >> 6 != REGISTER && modrm % 8 == SIB_FOLLOWS
}
