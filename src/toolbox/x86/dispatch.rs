//! Gives each case of an interpreter its own copy of the jump to the next case.
//!
//!     add rsi, rdi                add rsi, rdi
//!     jmp .Lnext                  movzx edi, byte ptr [r12]
//!                                 ...
//!                                 jmp [rcx+rdi*8]
//!
//! That saves a jump at each step, and the processor learns which case tends to follow which.

use crate::machine::Mnemonic::{Call, Jmp, Ret};
use crate::machine::{Code, Item, Line, Loc};

/// The most lines that are copied for one jump.
const MOST_LINES: usize = 18;

pub fn copy_dispatch(code: &mut Code) {
    if code.tables.is_empty() {
        return;
    }
    let mut line_of = vec![0; code.labels as usize];
    for (at, line) in code.lines.iter().enumerate() {
        if let Item::Label(label) = line.item {
            line_of[label.0 as usize] = at;
        }
    }
    let mut lines = Vec::with_capacity(code.lines.len());
    for &line in &code.lines {
        if let Item::Instruction(jump) = line.item
            && let (Jmp, Some(Loc::Label(target))) = (jump.mnemonic, jump.operands[0])
            && let Some(dispatch) = leading_dispatch(&code.lines[line_of[target.0 as usize]..])
        {
            lines.extend(dispatch.iter().filter(|line| !matches!(line.item, Item::Label(_))));
        } else {
            lines.push(line);
        }
    }
    code.lines = lines;
}

/// The start of `lines`, if that soon runs into a jump through a table.
fn leading_dispatch(lines: &[Line]) -> Option<&[Line]> {
    for (at, line) in lines.iter().enumerate().take(MOST_LINES) {
        match line.item {
            Item::Label(_) => {}
            Item::Instruction(instruction) => match instruction.mnemonic {
                Jmp if instruction.operands[0].is_some_and(Loc::is_memory) => {
                    return Some(&lines[..=at]);
                }
                Jmp | Call | Ret => return None,
                _ => {}
            },
            Item::Table(_) | Item::Frame(_) => return None,
        }
    }
    None
}
