//! Adding, subtracting and comparing integers.

use super::flags::{CARRY, Flags, OVERFLOW, ZERO, when};
use super::instruction::{ANY, Operand, Row, row};
use super::state::Cpu;
use super::word::Word;
use crate::toolbox::machines::process::stop::Result;

/// At most one operand is in memory.
const PAIR: &str = "r,rmi m,ri";

pub const ROWS: &[Row] = &[
    row("add", PAIR, ANY, |cpu, step| update(cpu, step.operands[0], step.operands[1], add)),
    row("sub", PAIR, ANY, |cpu, step| update(cpu, step.operands[0], step.operands[1], sub)),
    row("cmp", PAIR, ANY, |cpu, step| examine(cpu, step.operands[0], step.operands[1], sub)),
];

/// Works out a result of this size, and the flags that go with it.
type Operation = fn(Word, Word, u8) -> (Word, Flags);

#[inline(always)]
fn update(cpu: &mut Cpu, to: Operand, from: Operand, operate: Operation) -> Result<()> {
    let (result, flags) = operate(cpu.read(to)?, cpu.read(from)?, to.size);
    cpu.set_flags(flags);
    cpu.write(to, result)
}

/// As `update`, for the sake of the flags alone.
#[inline(always)]
fn examine(cpu: &mut Cpu, to: Operand, from: Operand, operate: Operation) -> Result<()> {
    let (_, flags) = operate(cpu.read(to)?, cpu.read(from)?, to.size);
    cpu.set_flags(flags);
    Ok(())
}

#[inline(always)]
fn add(a: Word, b: Word, size: u8) -> (Word, Flags) {
    let sum = Word::carried(a.bits.wrapping_add(b.bits), a, b);
    (sum, flags_of_sum(a.bits, b.bits, sum, size))
}

/// `a - b` is `a + !b + 1`, and borrows just when that does not carry.
#[inline(always)]
fn sub(a: Word, b: Word, size: u8) -> (Word, Flags) {
    let difference = Word::carried(a.bits.wrapping_sub(b.bits), a, b);
    let mut flags = flags_of_sum(a.bits, !b.bits, difference, size);
    flags.bits ^= CARRY;
    // One bit in which they surely differ is enough to make them unequal.
    if flags.unset != 0 && (a.ones() & b.zeros() | a.zeros() & b.ones()) != 0 {
        flags.bits &= !ZERO;
        flags.unset &= !ZERO;
    }
    (difference, flags)
}

/// The top bits of the two numbers and of their sum tell whether it has carried or overflowed.
#[inline(always)]
fn flags_of_sum(a: u64, b: u64, sum: Word, size: u8) -> Flags {
    let top = |bits: u64| bits >> (8 * size - 1) & 1 != 0;
    let carries = top(a & b | (a | b) & !sum.bits);
    let overflows = top((a ^ sum.bits) & (b ^ sum.bits));
    let mut flags = Flags::of(sum, size, when(carries, CARRY) | when(overflows, OVERFLOW));
    flags.unset |= when(top(sum.unset), CARRY | OVERFLOW);
    flags
}
