//! `-fcf-protection`: lets the processor check where indirect jumps and returns go.
//!
//! Returns need nothing from the compiler. An indirect call must land on an `endbr64`. A note in
//! the object says which checks it is fit for, and a program gets those that all its objects allow.

use crate::arith::Width::I64;
use crate::asm::Asm;
use crate::machine::{Code, Instruction, Item, Line, Loc, Mnemonic};

/// The bits of the note.
const BRANCHES: u8 = 1;
const RETURNS: u8 = 2;

#[derive(Clone, Copy, Default)]
pub struct Checks(u8);

impl Checks {
    pub fn named(option: &str) -> Option<Checks> {
        match option.strip_prefix("-fcf-protection")? {
            "" | "=full" => Some(Checks(BRANCHES | RETURNS)),
            "=branch" => Some(Checks(BRANCHES)),
            "=return" => Some(Checks(RETURNS)),
            "=none" => Some(Checks(0)),
            _ => None,
        }
    }

    pub fn has_branches(self) -> bool {
        self.0 & BRANCHES != 0
    }

    /// The note, as the x86-64 ABI lays it out: a header, "GNU", and one property.
    pub fn print_note(self, asm: &mut Asm) {
        if self.0 != 0 {
            asm.text(".section .note.gnu.property,\"a\"\n.balign 8\n  .long 4, 16, 5\n");
            asm.text("  .asciz \"GNU\"\n  .long 0xc0000002, 4, ");
            asm.number(self.0.into()).text(", 0\n");
        }
    }
}

/// Marks a function's entry, and the places that `longjmp` may come back to.
pub fn add_landings(code: &mut Code, calls_setjmp: bool) {
    let landing = Item::Instruction(Instruction::new(Mnemonic::Endbr64, I64, []));
    let old = std::mem::replace(&mut code.lines, vec![Line { item: landing, origin: None }]);
    for mut line in old {
        let mut may_return_again = false;
        if let Item::Instruction(Instruction { mnemonic, operands, .. }) = &mut line.item {
            may_return_again = calls_setjmp && *mnemonic == Mnemonic::Call;
            // A jump through a table has checked its index, and needs no landing.
            if *mnemonic == Mnemonic::Jmp && operands[0].is_some_and(Loc::is_memory) {
                *mnemonic = Mnemonic::UncheckedJmp;
            }
        }
        code.lines.push(line);
        if may_return_again {
            code.lines.push(Line { item: landing, ..line });
        }
    }
}
