//! Multiplying and dividing. The forms with one operand work on a number twice as wide, in rdx:rax.

use super::arithmetic::update;
use super::flags::{ALL, CARRY, Flags, OVERFLOW, when};
use super::instruction::{ANY, Kind, Operand, Row, Step, row};
use super::often::often;
use super::state::Cpu;
use super::word::{Word, mask};
use crate::abi::{RAX, RDX};
use crate::toolbox::machines::process::stop::{Finding, Result, fault};
use crate::toolbox::machines::process::value::everywhere;

const CQO_HELP: &str =
    "it divides rdx:rax; put 'cqo' or 'cdq' before an idiv, and clear rdx before a div";

pub const ROWS: &[Row] = &[
    often!(pairs, "imul", "rm r,rmi r,rm,i", ANY, |cpu, to, from, step| imul(cpu, to, from, step)),
    row("mul", "rm", ANY, |cpu, step| multiply(cpu, step.operands[0], false)),
    row("idiv", "rm", ANY, |cpu, step| divide(cpu, step.operands[0], true)),
    row("div", "rm", ANY, |cpu, step| divide(cpu, step.operands[0], false)),
];

#[inline(always)]
fn imul(cpu: &mut Cpu, to: Operand, from: Operand, step: &Step) -> Result<()> {
    if from.kind == Kind::Absent {
        return multiply(cpu, to, true);
    }
    let third = step.operands[2];
    if third.kind == Kind::Absent {
        return update(cpu, to, from, low_product);
    }
    let (result, flags) = low_product(cpu.read(from)?, third.value.into(), to.size);
    cpu.set_flags(flags);
    cpu.write(to, result)
}

#[inline(always)]
fn low_product(a: Word, b: Word, size: u8) -> (Word, Flags) {
    let ([low, _], flags) = product(a, b, size, true);
    (low, flags)
}

/// The lower half and the upper. The flags say whether the upper is needed.
#[inline(always)]
fn product(a: Word, b: Word, size: u8, is_signed: bool) -> ([Word; 2], Flags) {
    let whole = number(a.bits, size, is_signed).wrapping_mul(number(b.bits, size, is_signed));
    let low = Word::carried(whole as u64, a, b);
    let high = Word { bits: (whole >> (8 * size)) as u64, unset: everywhere(low.cut(size).unset) };
    let bits = when(whole != number(low.bits, size, is_signed), CARRY | OVERFLOW);
    let unset = when(high.unset != 0, CARRY | OVERFLOW);
    ([low, high], Flags { bits, unset, undefined: ALL & !(CARRY | OVERFLOW), ..Flags::default() })
}

#[inline(always)]
fn number(bits: u64, size: u8, is_signed: bool) -> i128 {
    let signed = Word::from(bits).signed(size).bits as i64;
    if is_signed { signed.into() } else { (bits & mask(size)).into() }
}

/// Where the two halves of a double number are.
fn halves(size: u8) -> [Operand; 2] {
    let ah = Operand { kind: Kind::High, ..Operand::register(RAX, 1) };
    [Operand::register(RAX, size), if size == 1 { ah } else { Operand::register(RDX, size) }]
}

fn multiply(cpu: &mut Cpu, by: Operand, is_signed: bool) -> Result<()> {
    let [low, high] = halves(by.size);
    let (parts, flags) = product(cpu.read(low)?, cpu.read(by)?, by.size, is_signed);
    cpu.set_flags(flags);
    cpu.write(low, parts[0])?;
    cpu.write(high, parts[1])
}

fn divide(cpu: &mut Cpu, by: Operand, is_signed: bool) -> Result<()> {
    let size = by.size;
    let [low, high] = halves(size);
    let divisor = number(cpu.read_set(by, "this divisor")?, size, is_signed);
    let lower = cpu.read_set(low, "this division")?;
    let upper = cpu.read_set(high, "this division").map_err(|stop| stop.help(CQO_HELP))?;
    let dividend = number(upper, size, is_signed) << (8 * size) | i128::from(lower);
    if divisor == 0 {
        return fault("division by zero");
    }
    let quotient = match is_signed {
        true => dividend.wrapping_div(divisor),
        false => (dividend as u128 / divisor as u128) as i128,
    };
    if quotient != number(quotient as u64, size, is_signed) {
        return fault(Finding::from("overflow: the quotient does not fit").help(CQO_HELP));
    }
    cpu.set_flags(Flags { undefined: ALL, ..Flags::default() });
    cpu.write(low, (quotient as u64).into())?;
    cpu.write(high, (dividend.wrapping_sub(quotient.wrapping_mul(divisor)) as u64).into())
}
