//! Finds what the vectoriser has put before a loop, and says what each part is for.
//!
//! All of it comes from the loop's label, which otherwise makes no instruction. Each guard ends in
//! a jump to that label, and they come in the order in which `vectorise` writes them.

use crate::ir::{Function, Op};
use crate::machine::{Code, Instruction, Item, Line, Loc, Mnemonic};

const GUARDS: [&str; 3] = [
    "This guard tests that the loop has a round to run.",
    "This guard tests that enough rounds are left to fill a vector.",
    "This guard tests that two arrays do not overlap within one vector.",
];
const REST: &str = "The vector loop runs several rounds at once.";

/// For each of the code's lines, its purpose, if it is a part of a prelude.
pub fn purposes(f: &Function, code: &Code) -> Vec<Option<&'static str>> {
    let mut parts = Vec::new();
    while let Some(first) = code.lines.get(parts.len()) {
        let origin = first.origin.filter(|_| is_work(first)).map(|at| f.insts[at as usize].op);
        let Some(Op::Label(label)) = origin else {
            parts.push(None);
            continue;
        };
        let rest = &code.lines[parts.len()..];
        let length = rest.iter().position(|line| line.item == Item::Label(label)).unwrap_or(1);
        let ends_guard = |line: &&Line| matches!(line.item, Item::Instruction(it) if it.operands[0] == Some(Loc::Label(label)));
        let guards = rest[..length].iter().filter(ends_guard).count();
        let mut passed = 0;
        for line in &rest[..length] {
            let purpose = if passed < guards { GUARDS[passed.min(GUARDS.len() - 1)] } else { REST };
            parts.push(Some(purpose));
            passed += usize::from(ends_guard(&line));
        }
    }
    parts
}

/// A jump may have been put at a label by a later pass.
fn is_work(line: &Line) -> bool {
    let Item::Instruction(Instruction { mnemonic, .. }) = line.item else { return false };
    mnemonic != Mnemonic::Jmp
}
