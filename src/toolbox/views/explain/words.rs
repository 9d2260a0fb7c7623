//! Puts an instruction's operands into words, for its sentence.
//!
//!     [rbp-8]        the memory at rbp-8

use crate::asm::Asm;
use crate::globals::Global;
use crate::machine::{Code, Instruction, Loc, Mnemonic};
use crate::toolbox::views::sentences;

/// For an instruction of `code`.
pub fn own(instruction: Instruction, code: &Code, globals: &[Global]) -> Option<String> {
    let mut operands = Vec::new();
    for (&loc, width) in instruction.operands.iter().flatten().zip(instruction.widths) {
        let mut asm = Asm::new(globals);
        asm.function = code.global;
        let printed = String::from_utf8_lossy(&asm.operand(loc, width).out).into_owned();
        let address = printed.trim_start_matches("[rip+").trim_matches(['[', ']']);
        operands.push(match loc {
            Loc::Got(id) => format!("the address of {}", globals[id.index()].symbol),
            _ if loc.is_memory() => format!("the memory at {address}"),
            _ => printed,
        });
    }
    if let Mnemonic::ImulBy(factor) = instruction.mnemonic {
        operands.push(factor.to_string());
    }
    let name = match instruction.mnemonic {
        Mnemonic::UncheckedJmp | Mnemonic::TailJmp => "jmp".into(),
        other => other.spelling().concat(),
    };
    // Some of the x87's have their operands as a part of their spelling.
    sentences::of_instruction(name.split(' ').next()?, &operands)
}
