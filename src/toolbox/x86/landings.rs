//! `-fcf-protection`: lets the processor check where indirect jumps and returns go.
//!
//! Returns need nothing from the compiler. An indirect call must land on an `endbr64`. A note in
//! the object says which checks it is fit for, and a program gets those that all its objects allow.

use super::blob::Blob;
use super::object::Access;
use super::put::Put;
use crate::arith::Width::I64;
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
    pub fn note(self) -> Option<Blob> {
        const NT_GNU_PROPERTY_TYPE_0: u32 = 5;
        const GNU_PROPERTY_X86_FEATURE_1_AND: u32 = 0xc000_0002;
        if self.0 == 0 {
            return None;
        }
        let mut note = Blob::new(".note.gnu.property", Access::Note, 8);
        note.bytes.put_u32(4); // The sizes of the name and of the property.
        note.bytes.put_u32(16);
        note.bytes.put_u32(NT_GNU_PROPERTY_TYPE_0);
        note.bytes.put_text("GNU");
        note.bytes.put_u32(GNU_PROPERTY_X86_FEATURE_1_AND);
        note.bytes.put_u32(4); // The size of its value.
        note.bytes.put_u32(self.0.into());
        note.bytes.pad_to(8);
        Some(note)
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
