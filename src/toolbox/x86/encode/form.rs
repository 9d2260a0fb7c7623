//! What an instruction's bytes have to say, before they are packed.

use crate::abi::Register;
use crate::arith::Width;
use crate::machine::Loc;

/// The prefix that makes an instruction work on 16 bits.
const OPERAND_SIZE: u8 = 0x66;

#[derive(Clone, Copy)]
pub struct Form {
    pub prefix: Option<u8>,

    pub second_prefix: Option<u8>,
    /// Whether it works on 64 bits.
    pub is_wide: bool,
    /// One byte, or two with the first in the high half.
    pub opcode: u16,
    pub operands: Operands,
    pub immediate: Option<Immediate>,
}

/// A constant at the end of an instruction.
#[derive(Clone, Copy)]
pub struct Immediate {
    pub value: i64,
    pub width: Width,
}

/// Where in the bytes the operands are named.
#[derive(Clone, Copy)]
pub enum Operands {
    /// The opcode says it all.
    Implied,
    /// A register's number is added to the opcode.
    InOpcode(u8),
    /// The ModRM byte names a register, `reg`, and a register or memory, `rm`.
    ModRm { reg: u8, rm: Loc },
    /// Four bytes say how far it is to a label or a function.
    Distance(Loc),
}

impl Form {
    pub fn bare(opcode: u16) -> Form {
        Form {
            prefix: None,
            second_prefix: None,
            is_wide: false,
            opcode,
            operands: Operands::Implied,
            immediate: None,
        }
    }

    pub fn in_opcode(opcode: u16, register: Register) -> Form {
        Form { operands: Operands::InOpcode(number(register)), ..Form::bare(opcode) }
    }

    pub fn distance(opcode: u16, target: Loc) -> Form {
        Form { operands: Operands::Distance(target), ..Form::bare(opcode) }
    }

    /// An instruction on a register, and on a register or memory.
    pub fn two(opcode: u16, reg: Loc, rm: Loc) -> Form {
        let Loc::Reg(register) = reg else { unreachable!("x86 needs a register, not {reg:?}") };
        Form::one(opcode, number(register), rm)
    }

    /// With one operand, `reg` is free to hold a `digit` more of the opcode. Manuals write `F7 /3`.
    pub fn one(opcode: u16, digit: u8, rm: Loc) -> Form {
        Form { operands: Operands::ModRm { reg: digit, rm }, ..Form::bare(opcode) }
    }

    pub fn prefixed(self, prefix: u8) -> Form {
        Form { prefix: Some(prefix), ..self }
    }

    /// An opcode works on 32 bits, unless a prefix says 16 or 64.
    pub fn sized(mut self, width: Width) -> Form {
        if width == Width::I16 {
            self.prefix = Some(OPERAND_SIZE);
        }
        self.is_wide = width.bytes() == 8;
        self
    }

    /// As `sized`, for an opcode that has a twin for bytes just before it.
    pub fn any_size(mut self, width: Width) -> Form {
        if width == Width::I8 {
            self.opcode -= 1;
        }
        self.sized(width)
    }

    pub fn immediate(self, value: i64, width: Width) -> Form {
        Form { immediate: Some(Immediate { value, width }), ..self }
    }

    /// The usual immediate of an operation of this width. It has at most 32 bits, and a sign.
    pub fn full_immediate(self, value: i64, width: Width) -> Form {
        if width.bytes() < 8 {
            return self.immediate(value, width);
        }
        assert!(i32::try_from(value).is_ok(), "{value} is too large for an immediate");
        self.immediate(value, Width::I32)
    }
}

/// Both kinds of register are numbered from 0 to 15. The opcode tells which kind is meant.
pub fn number(register: Register) -> u8 {
    register.0 % 16
}
