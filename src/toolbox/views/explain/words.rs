//! Puts registers into words, and an instruction's operands for its sentence.
//!
//!     [rbp-8]        the memory at rbp-8

use super::json::Json;
use crate::abi::{FLOAT_ARGUMENTS, INTEGER_ARGUMENTS, RAX, RBP, REGISTERS, RSP, Register, XMM0};
use crate::alloc_regs::{FLOAT_POOL, POOL};
use crate::arith::Width::{I8, I16, I32, I64};
use crate::asm::Asm;
use crate::globals::Global;
use crate::machine::{Code, Instruction, Loc, Mnemonic};
use crate::toolbox::machines::cpu::instruction::{Kind, NONE, Operand};
use crate::toolbox::machines::cpu::listing::{self, Listing, Sum};
use crate::toolbox::machines::cpu::{suffixes, word};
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
            Loc::ThreadEntry(id) => format!("the loader's note on {}", globals[id.index()].symbol),
            _ if loc.is_memory() => format!("the memory at {address}"),
            _ => printed,
        });
    }
    if let Mnemonic::ImulBy(factor) = instruction.mnemonic {
        operands.push(factor.to_string());
    }
    let name = match instruction.mnemonic {
        Mnemonic::UncheckedJmp | Mnemonic::TailJmp => "jmp".into(),
        Mnemonic::PaddedLea => "lea".into(),
        Mnemonic::PaddedCall => "call".into(),
        Mnemonic::Cmpxchg => "cmpxchg".into(),
        other => other.spelling().concat(),
    };
    // Some of the x87's have their operands as a part of their spelling.
    sentences::of_instruction(name.split(' ').next()?, &operands, instruction.widths[0])
}

/// For an instruction that was read as text, in either syntax.
pub fn foreign(instruction: &listing::Instruction, listing: &Listing) -> Option<String> {
    let mut operands = Vec::new();
    for (&operand, sum) in instruction.step.operands.iter().zip(instruction.sums) {
        let register = Register(operand.register);
        operands.push(match operand.kind {
            Kind::Absent => break,
            Kind::Register | Kind::Vector => register.name(word::width(operand.size)).into(),
            Kind::High => register.name(I8).replace('l', "h"),
            Kind::Immediate => terms(None, sum, listing),
            Kind::Memory => format!("the memory at {}", terms(Some(operand), sum, listing)),
        });
    }
    let mut stems = suffixes::readings(&instruction.name).into_iter().map(|(stem, ..)| stem);
    let width = word::width(instruction.step.operands[0].size);
    sentences::of_instruction(stems.find(|stem| suffixes::is_stem(stem))?, &operands, width)
}

/// `table+rax*8-4`
fn terms(address: Option<Operand>, sum: Sum, listing: &Listing) -> String {
    let mut text = String::new();
    for (sign, symbol) in [('+', sum.plus), ('-', sum.minus)] {
        text.extend(symbol.map(|id| format!("{sign}{}", listing.symbols[id].name)));
    }
    for (number, shift) in address.iter().flat_map(|it| [(it.register, 0), (it.index, it.shift)]) {
        if number != NONE {
            let scale = ["", "*2", "*4", "*8"][usize::from(shift)];
            text += &format!("+{}{scale}", Register(number).name(I64));
        }
    }
    if sum.constant != 0 || text.is_empty() {
        text += &format!("{:+}", sum.constant);
    }
    text.trim_start_matches('+').into()
}

/// Each name of each register, with what it is for.
pub fn glossary() -> Json {
    let mut entries = Vec::new();
    for register in (0..REGISTERS as u8).map(Register) {
        let whole = register.name(I64);
        let purpose = purpose(register);
        entries.push([whole.into(), format!("{whole} {purpose}.")]);
        for width in [I8, I16, I32].into_iter().filter(|_| register.0 < XMM0.0) {
            let name = register.name(width);
            let bits = width.bits();
            let text = format!("{name} is the low {bits} bits of {whole}, which {purpose}.");
            entries.push([name.into(), text]);
        }
    }
    Json::array(entries.into_iter().map(Json::array))
}

fn purpose(register: Register) -> String {
    let mut duties: Vec<String> = Vec::new();
    match register {
        RSP => return "points to the top of the stack, which grows downwards".into(),
        RBP => duties.push("points to the running function's frame".into()),
        RAX => duties.push("carries a function's result".into()),
        XMM0 => duties.push("carries a floating-point result".into()),
        _ => {}
    }
    if let Some(index) = INTEGER_ARGUMENTS.iter().position(|&other| other == register) {
        duties.push(format!("carries argument {} of a call", index + 1));
    }
    if let Some(index) = register.0.checked_sub(XMM0.0).filter(|&it| it < FLOAT_ARGUMENTS as u8) {
        duties.push(format!("carries floating-point argument {}", index + 1));
    }
    if POOL.contains(&register) || FLOAT_POOL.contains(&register) {
        duties.push("is one of minic's homes for values".into());
    }
    let fate = if register.survives_calls() { "survives" } else { "may be destroyed by" };
    let and = if duties.is_empty() { "" } else { ", and " };
    format!("{}{and}{fate} a call", duties.join(", "))
}
