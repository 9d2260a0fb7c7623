//! `-fcf-protection`: lets the processor check where indirect jumps and returns go.
//!
//! Returns need nothing from the compiler. An indirect call must land on an `endbr64`. A note in
//! the object says which checks it is fit for, and a program gets those that all its objects allow.

use crate::{asm::Asm, ir::Function};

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
            asm.text("  .asciz \"GNU\"\n  .long 0xc0000002, 4, ")
                .number(self.0.into())
                .text(", 0\n");
        }
    }
}

/// Marks the entry of `f`, and the places that `longjmp` may come back to.
pub fn add_landings(f: &Function, text: &[u8]) -> Vec<u8> {
    let mut out = Vec::new();
    let mut is_entry = false;
    for line in text.split_inclusive(|&byte| byte == b'\n') {
        // A jump through a table has checked its index, and needs no landing.
        if let Some(rest) = line.strip_prefix(b"  jmp qword") {
            out.extend(b"  notrack jmp qword");
            out.extend(rest);
        } else {
            out.extend(line);
        }
        if is_entry && line.ends_with(b":\n") || f.calls_setjmp && line.starts_with(b"  call ") {
            out.extend(b"  endbr64\n");
        }
        is_entry = line.starts_with(b".type ") || is_entry && line.starts_with(b".cfi_startproc");
    }
    out
}
