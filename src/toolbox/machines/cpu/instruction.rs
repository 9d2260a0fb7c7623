//! An instruction as the processor takes it, and the table that says which there are.

use super::flags::Condition;
use super::state::Cpu;
use super::{arithmetic, calls, control, floats, lanes, moves, products, shifts, stack, vector};
use crate::abi::Register;
use crate::toolbox::machines::process::stop::Result;

#[derive(Clone, Copy, Default, PartialEq)]
pub enum Kind {
    #[default]
    Absent,
    Register,
    /// ah, ch, dh or bh, the second byte of a register.
    High,
    /// An xmm register. At a size below 16, it is its lowest bytes.
    Vector,
    Immediate,
    /// The bytes at `register + (index << shift) + value`.
    Memory,
}

/// Registers have the ABI's numbers. The upper half of an xmm register has one this much greater.
pub const UPPER: u8 = 16;
/// A register that is always 0, for an address that has no base or no index.
pub const NONE: u8 = 48;

#[derive(Clone, Copy, Default)]
pub struct Operand {
    pub kind: Kind,
    /// In bytes. It is 0 until something says.
    pub size: u8,
    pub register: u8,
    pub index: u8,
    pub shift: u8,
    pub value: i64,
}

impl Operand {
    pub fn register(register: Register, size: u8) -> Operand {
        Operand { kind: Kind::Register, size, register: register.0, ..Operand::default() }
    }

    pub fn constant(value: i64, size: u8) -> Operand {
        Operand { kind: Kind::Immediate, size, value, ..Operand::default() }
    }

    /// The memory that a register points to.
    pub fn at(register: Register, size: u8) -> Operand {
        Operand { kind: Kind::Memory, index: NONE, ..Operand::register(register, size) }
    }
}

pub type Run = fn(&mut Cpu, &Step) -> Result<()>;

/// The destination comes first, as in Intel's syntax.
#[derive(Clone, Copy)]
pub struct Step {
    pub run: Run,
    pub operands: [Operand; 3],
    pub condition: Condition,
}

impl Step {
    pub fn bare(run: Run) -> Step {
        Step { run, operands: Default::default(), condition: Condition::default() }
    }
}

pub struct Row {
    /// Blanks part them. A final `*` stands for a condition.
    pub names: &'static str,
    /// The ways to give it operands, as `forms.rs` spells them.
    pub forms: &'static str,
    /// The sizes that it works on.
    pub sizes: &'static [u8],
    pub run: Run,
    /// A quicker one for these operands, if `often` has made one.
    pub copy_for: fn([Operand; 3]) -> Option<Run>,
}

pub const ANY: &[u8] = &[1, 2, 4, 8];
pub const WIDE: &[u8] = &[2, 4, 8];

pub const fn row(names: &'static str, forms: &'static str, sizes: &'static [u8], run: Run) -> Row {
    Row { names, forms, sizes, run, copy_for: |_| None }
}

pub const FAMILIES: &[&[Row]] = &[
    arithmetic::ROWS,
    calls::ROWS,
    control::ROWS,
    floats::ARITHMETIC,
    floats::ROWS,
    lanes::ROWS,
    moves::ROWS,
    products::ROWS,
    shifts::ROWS,
    stack::ROWS,
    vector::ROWS,
];
