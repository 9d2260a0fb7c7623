//! Relocations: notes that ask the linker to fill in what only it can know.
//!
//!     call puts        e8 00 00 00 00        at offset 1: R_X86_64_PLT32 puts-4
//!
//! The linker works out `target + addend`, and for a distance takes away the hole's own address.
//! The processor counts from the end of the instruction, which is why the addend here is -4.

use crate::ast::GlobalId;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Relocation {
    /// Where the hole is in its section.
    pub offset: u64,
    pub kind: Kind,
    pub target: Target,
    pub addend: i64,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Target {
    Global(GlobalId),
    /// The start of one of the object's own sections.
    Section(usize),
}

/// What goes into the hole. The numbers are those of the x86-64 ABI.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    /// Eight bytes. Every other kind has four.
    Address = 1,
    Distance = 2,
    /// The distance to a function, or else to a stub that jumps to it in a shared library.
    Call = 4,
    /// The distance to the word of the global offset table that holds the target's address.
    Got = 9,
    /// An address in four bytes. That is enough for a section that is not loaded, and lies at 0.
    Offset = 10,
    /// The distance to the words that tell `__tls_get_addr` where a thread-local variable is.
    ThreadEntry = 19,
    /// As `Got`, in an instruction that the linker may rewrite if it finds the target near.
    RewritableGot = 41,
    RewritableGotAfterRex = 42,
}

impl Kind {
    /// As the ABI and objdump spell it.
    pub fn name(self) -> &'static str {
        match self {
            Kind::Address => "R_X86_64_64",
            Kind::Distance => "R_X86_64_PC32",
            Kind::Call => "R_X86_64_PLT32",
            Kind::Got => "R_X86_64_GOTPCREL",
            Kind::Offset => "R_X86_64_32",
            Kind::ThreadEntry => "R_X86_64_TLSGD",
            Kind::RewritableGot => "R_X86_64_GOTPCRELX",
            Kind::RewritableGotAfterRex => "R_X86_64_REX_GOTPCRELX",
        }
    }
}
