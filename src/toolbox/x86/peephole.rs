//! A peephole over the machine instructions: looks at two neighbours, and tidies what could not be
//! seen before registers were chosen.
//!
//!     mov rsi, rdi
//!     add rsi, 8              lea rsi, [rdi+8]
//!     mov r10, 1              mov r10d, 1
//!
//! A label is a line too, so no rule sees across one. No rule changes the flags, though one may
//! stop setting them: the compiler reads only those of a `cmp` or a `test`.

use crate::arith::Width::{I8, I32, I64};
use crate::machine::Mnemonic::{Add, And, Imul, ImulBy, Lea, Mov, Movzx, Sub};
use crate::machine::{Code, Instruction, Item, Line, Loc, Mnemonic};

/// A constant below this surely fits the low half of a register.
const SMALL: i64 = 1_000_000_000;

pub fn tidy(code: &mut Code) {
    let lines = &mut code.lines;
    let mut next = 0;
    let mut kept = 0;
    while let Some(mut line) = lines.get(next).copied() {
        next += 1;
        if let Some((Mov, to, from)) = on_words(&line) {
            if let Some(both) = lines.get(next).and_then(|second| merged(to, from, second)) {
                line.item = Item::Instruction(both);
                next += 1;
            } else if let (Loc::Reg(_), Loc::Imm(0..SMALL)) = (to, from) {
                // Writing the low half of a register clears the rest, and takes two bytes less.
                line.item = Item::Instruction(Instruction::new(Mov, I32, [to, from]));
            }
        }
        lines[kept] = line;
        kept += 1;
    }
    lines.truncate(kept);
}

/// The parts of an instruction that has two 64-bit operands.
fn on_words(line: &Line) -> Option<(Mnemonic, Loc, Loc)> {
    match line.item {
        Item::Instruction(Instruction {
            mnemonic,
            operands: [Some(to), Some(from)],
            widths: [I64, I64],
        }) => Some((mnemonic, to, from)),
        _ => None,
    }
}

/// One instruction that does the work of `mov to, from` and then of `second`, if there is one.
fn merged(to: Loc, from: Loc, second: &Line) -> Option<Instruction> {
    let (Loc::Reg(_), Loc::Reg(base)) = (to, from) else { return None };
    let (mnemonic, target, operand) = on_words(second)?;
    if mnemonic == Mov && target == from && operand == to {
        return Some(Instruction::new(Mov, I64, [to, from]));
    }
    if target != to || operand == to {
        return None;
    }
    let lea = |address: Loc| Instruction::new(Lea, I64, [to, address]);
    Some(match (mnemonic, operand) {
        (Add, Loc::Reg(index)) => lea(Loc::at(base, 0).indexed(Some((index, I8)))),
        (Add, Loc::Imm(value)) => lea(Loc::at(base, value as i32)),
        (Sub, Loc::Imm(value @ 0..)) => lea(Loc::at(base, -value as i32)),
        (Imul, Loc::Imm(factor)) => Instruction::new(ImulBy(factor as i32), I64, [to, from]),
        (And, Loc::Imm(255)) => Instruction::mixed(Movzx, (to, I32), (from, I8)),
        _ => return None,
    })
}
