//! Adding, subtracting and comparing integers, and the operators on their bits.

use super::flags::{CARRY, Condition, Flags, OVERFLOW, ZERO, when};
use super::instruction::{ANY, Kind, Operand, Row, Step, row};
use super::often::often;
use super::state::Cpu;
use super::word::Word;
use crate::abi::RAX;
use crate::toolbox::machines::process::stop::Result;

/// At most one operand is in memory.
const PAIR: &str = "r,rmi m,ri";

pub const ROWS: &[Row] = &[
    row("cmpxchg", "rm,r", ANY, compare_and_swap),
    often!(pairs, "add", PAIR, ANY, |cpu, to, from, _| update(cpu, to, from, add)),
    often!(pairs, "sub", PAIR, ANY, |cpu, to, from, _| cancel(cpu, to, from, sub)),
    often!(pairs, "cmp", PAIR, ANY, |cpu, to, from, _| examine(cpu, to, from, sub)),
    often!(pairs, "and", PAIR, ANY, |cpu, to, from, _| update(cpu, to, from, and)),
    often!(pairs, "or", PAIR, ANY, |cpu, to, from, _| update(cpu, to, from, or)),
    often!(pairs, "xor", PAIR, ANY, |cpu, to, from, _| cancel(cpu, to, from, xor)),
    often!(pairs, "test", PAIR, ANY, |cpu, to, from, _| examine(cpu, to, from, and)),
    row("adc", PAIR, ANY, |cpu, step| {
        let carry = cpu.truth(Condition::CARRIES);
        update(cpu, step.operands[0], step.operands[1], |a, b, size| sum(a, b, carry, size))
    }),
    row("sbb", PAIR, ANY, |cpu, step| {
        let borrow = cpu.truth(Condition::CARRIES);
        cancel(cpu, step.operands[0], step.operands[1], |a, b, size| difference(a, b, borrow, size))
    }),
    row("inc", "rm", ANY, |cpu, step| count(cpu, step.operands[0], add)),
    row("dec", "rm", ANY, |cpu, step| count(cpu, step.operands[0], sub)),
    row("neg", "rm", ANY, |cpu, step| {
        let zero = Operand::constant(0, step.operands[0].size);
        update(cpu, step.operands[0], zero, |a, zero, size| sub(zero, a, size))
    }),
    row("not", "rm", ANY, |cpu, step| {
        let value = cpu.read(step.operands[0])?;
        cpu.write(step.operands[0], value.inverted())
    }),
];

/// Works out a result of this size, and the flags that go with it.
pub trait Operation: Fn(Word, Word, u8) -> (Word, Flags) {}
impl<F: Fn(Word, Word, u8) -> (Word, Flags)> Operation for F {}

#[inline(always)]
pub fn update(cpu: &mut Cpu, to: Operand, from: Operand, operate: impl Operation) -> Result<()> {
    let (result, flags) = operate(cpu.read(to)?, cpu.read(from)?, to.size);
    cpu.set_flags(flags);
    cpu.write(to, result)
}

/// As `update`, for an operation in which a register cancels itself, as in `xor eax, eax`.
#[inline(always)]
fn cancel(cpu: &mut Cpu, to: Operand, from: Operand, operate: impl Operation) -> Result<()> {
    if [to.kind, from.kind] == [Kind::Register; 2] && to.register == from.register {
        cpu.set(to.register, to.size, Word::default());
    }
    update(cpu, to, from, operate)
}

/// `inc` and `dec` leave the carry as it is.
fn count(cpu: &mut Cpu, to: Operand, operate: impl Operation) -> Result<()> {
    let before = cpu.flags;
    update(cpu, to, Operand::constant(1, to.size), operate)?;
    cpu.flags = cpu.flags.except(CARRY, before);
    Ok(())
}

/// As `update`, for the sake of the flags alone.
#[inline(always)]
fn examine(cpu: &mut Cpu, to: Operand, from: Operand, operate: impl Operation) -> Result<()> {
    let (_, flags) = operate(cpu.read(to)?, cpu.read(from)?, to.size);
    cpu.set_flags(flags);
    Ok(())
}

#[inline(always)]
fn and(a: Word, b: Word, size: u8) -> (Word, Flags) {
    (a.and(b), Flags::of(a.and(b), size, 0))
}

#[inline(always)]
fn or(a: Word, b: Word, size: u8) -> (Word, Flags) {
    (a.or(b), Flags::of(a.or(b), size, 0))
}

#[inline(always)]
fn xor(a: Word, b: Word, size: u8) -> (Word, Flags) {
    (a.xor(b), Flags::of(a.xor(b), size, 0))
}

#[inline(always)]
fn add(a: Word, b: Word, size: u8) -> (Word, Flags) {
    sum(a, b, Word::default(), size)
}

#[inline(always)]
fn sub(a: Word, b: Word, size: u8) -> (Word, Flags) {
    let (result, mut flags) = difference(a, b, Word::default(), size);
    // One bit in which they surely differ is enough to make them unequal.
    if flags.unset != 0 && (a.ones() & b.zeros() | a.zeros() & b.ones()) != 0 {
        flags.bits &= !ZERO;
        flags.unset &= !ZERO;
    }
    (result, flags)
}

/// `a - b` is `a + !b + 1`, and borrows just when that does not carry.
#[inline(always)]
fn difference(a: Word, b: Word, borrow: Word, size: u8) -> (Word, Flags) {
    let (result, flags) = sum(a, b.inverted(), borrow.xor(1u64.into()), size);
    (result, Flags { bits: flags.bits ^ CARRY, ..flags })
}

/// The top bits of the two numbers and of their sum tell whether it has carried or overflowed.
#[inline(always)]
fn sum(a: Word, b: Word, carry: Word, size: u8) -> (Word, Flags) {
    let bits = a.bits.wrapping_add(b.bits).wrapping_add(carry.bits);
    let result = Word::carried(bits, a, b.xor(carry));
    let top = |bits: u64| bits >> (8 * size - 1) & 1 != 0;
    let carries = top(a.bits & b.bits | (a.bits | b.bits) & !bits);
    let overflows = top((a.bits ^ bits) & (b.bits ^ bits));
    let mut flags = Flags::of(result, size, when(carries, CARRY) | when(overflows, OVERFLOW));
    flags.unset |= when(top(result.unset), CARRY | OVERFLOW);
    (result, flags)
}

/// Compares rax with the destination. If they are equal that gets the source, and else rax gets it.
fn compare_and_swap(cpu: &mut Cpu, step: &Step) -> Result<()> {
    let [to, from, _] = step.operands;
    let expected = Operand::register(RAX, to.size);
    examine(cpu, expected, to, sub)?;
    let found = cpu.read_set(to, "this comparison")?;
    if cpu.read_set(expected, "this comparison")? != found {
        return cpu.write(expected, found.into());
    }
    let value = cpu.read(from)?;
    cpu.write(to, value)
}
