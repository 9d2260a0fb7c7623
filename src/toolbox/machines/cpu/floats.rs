//! Arithmetic on `float` (ss) and `double` (sd), one at a time or side by side (ps and pd).

use super::flags::{ALL, CARRY, Flags, PARITY, ZERO, when};
use super::instruction::{Operand, Row, Step, row};
use super::state::Cpu;
use super::vector::{PACKED, halves};
use super::word::{Word, mask, width};
use crate::arith::{UnOp, Width};
use crate::toolbox::machines::process::numbers::{from_double, to_double, unary};
use crate::toolbox::machines::process::stop::Result;
use crate::toolbox::machines::process::value::everywhere;
use std::cmp::Ordering::{Equal, Greater, Less};

/// Makes four rows of each operation on two numbers of a size.
macro_rules! each_shape {
    ($($stem:literal => $operate:expr),* $(,)?) => { &[$(
        row(concat!($stem, "ss"), "x,xm4", &[], |cpu, step| scalar(cpu, step, 4, $operate)),
        row(concat!($stem, "sd"), "x,xm8", &[], |cpu, step| scalar(cpu, step, 8, $operate)),
        row(concat!($stem, "ps"), PACKED, &[], |cpu, step| packed(cpu, step, 4, $operate)),
        row(concat!($stem, "pd"), PACKED, &[], |cpu, step| packed(cpu, step, 8, $operate)),
    )*] };
}

pub const ARITHMETIC: &[Row] = each_shape! {
    "add" => |a, b, size| calculate(a, b, size, |x, y| x + y),
    "sub" => |a, b, size| calculate(a, b, size, |x, y| x - y),
    "mul" => |a, b, size| calculate(a, b, size, |x, y| x * y),
    "div" => |a, b, size| calculate(a, b, size, |x, y| x / y),
    "sqrt" => |_, b, size| calculate(b, b, size, |x, _| x.sqrt()),
    "min" => |a, b, size| either(a, b, size, f64::lt, [a.bits, b.bits]),
    "max" => |a, b, size| either(a, b, size, f64::gt, [a.bits, b.bits]),
    "cmpeq" => |a, b, size| either(a, b, size, f64::eq, [u64::MAX, 0]),
    "cmplt" => |a, b, size| either(a, b, size, f64::lt, [u64::MAX, 0]),
    "cmple" => |a, b, size| either(a, b, size, f64::le, [u64::MAX, 0]),
    "cmpneq" => |a, b, size| either(a, b, size, f64::eq, [0, u64::MAX]),
    "cmpnlt" => |a, b, size| either(a, b, size, f64::lt, [0, u64::MAX]),
    "cmpnle" => |a, b, size| either(a, b, size, f64::le, [0, u64::MAX]),
    "cmpunord" => |a, b, size| either(a, b, size, |x, y| x.is_nan() || y.is_nan(), [u64::MAX, 0]),
};

pub const ROWS: &[Row] = &[
    row("ucomiss comiss", "x,xm4", &[], compare),
    row("ucomisd comisd", "x,xm8", &[], compare),
    row("cvtsi2ss", "x,rm", &[4, 8], |cpu, step| from_integer(cpu, step, 4)),
    row("cvtsi2sd", "x,rm", &[4, 8], |cpu, step| from_integer(cpu, step, 8)),
    row("cvttss2si", "r,xm4", &[4, 8], to_integer),
    row("cvttsd2si", "r,xm8", &[4, 8], to_integer),
    row("cvtss2sd", "x,xm4", &[], |cpu, step| resize(cpu, step, 8)),
    row("cvtsd2ss", "x,xm8", &[], |cpu, step| resize(cpu, step, 4)),
];

fn format(size: u8) -> Width {
    if size == 4 { Width::F32 } else { Width::F64 }
}

fn double(word: Word, size: u8) -> f64 {
    to_double(word.bits.into(), format(size))
}

/// The top bit of the fraction, which a NaN has unless it is to trap.
fn quiet_bit(size: u8) -> u64 {
    if size == 4 { 1 << 22 } else { 1 << 51 }
}

/// Hosts differ in which NaN they give. x86 passes the first one on, or else makes a negative one.
fn calculate(a: Word, b: Word, size: u8, operate: fn(f64, f64) -> f64) -> Word {
    let x = double(a, size);
    let y = double(b, size);
    let bits = match operate(x, y) {
        result if !result.is_nan() => from_double(result, format(size)) as u64,
        _ if x.is_nan() => a.bits | quiet_bit(size),
        _ if y.is_nan() => b.bits | quiet_bit(size),
        _ => quiet_bit(size).wrapping_neg(),
    };
    Word { bits, unset: everywhere(a.unset | b.unset) }
}

fn either(
    a: Word,
    b: Word,
    size: u8,
    holds: fn(&f64, &f64) -> bool,
    [then, otherwise]: [u64; 2],
) -> Word {
    let bits = if holds(&double(a, size), &double(b, size)) { then } else { otherwise };
    Word { bits, unset: everywhere(a.unset | b.unset) }
}

fn scalar(
    cpu: &mut Cpu,
    step: &Step,
    size: u8,
    operate: impl Fn(Word, Word, u8) -> Word,
) -> Result<()> {
    let to = Operand { size, ..step.operands[0] };
    let a = cpu.read(to)?;
    let b = cpu.read(Operand { size, ..step.operands[1] })?;
    cpu.write(to, operate(a, b, size))
}

/// Does an operation on each pair of numbers of this size.
pub fn packed(
    cpu: &mut Cpu,
    step: &Step,
    size: u8,
    operate: impl Fn(Word, Word, u8) -> Word,
) -> Result<()> {
    halves(cpu, step, |a, b| {
        let mut all = Word::default();
        for shift in (0..64).step_by(8 * usize::from(size)) {
            let lane = |word: Word| word.map(|bits| bits >> shift).cut(size);
            let result = operate(lane(a), lane(b), size);
            let placed = result.map(|bits| bits << shift);
            all = placed.over(mask(size) << shift, all);
        }
        all
    })
}

/// The flags come out as for unsigned numbers, and a NaN sets all three.
fn compare(cpu: &mut Cpu, step: &Step) -> Result<()> {
    let [to, from, _] = step.operands;
    let a = cpu.read(Operand { size: from.size, ..to })?;
    let b = cpu.read(from)?;
    let bits = match double(a, from.size).partial_cmp(&double(b, from.size)) {
        Some(Less) => CARRY,
        Some(Equal) => ZERO,
        Some(Greater) => 0,
        None => CARRY | ZERO | PARITY,
    };
    cpu.set_flags(Flags { bits, unset: when(a.unset | b.unset != 0, ALL), ..Flags::default() });
    Ok(())
}

fn convert(cpu: &mut Cpu, to: Operand, from: Operand, convert: impl Fn(Word) -> u64) -> Result<()> {
    let value = cpu.read(from)?;
    cpu.write(to, Word { bits: convert(value), unset: everywhere(value.unset) })
}

fn from_integer(cpu: &mut Cpu, step: &Step, size: u8) -> Result<()> {
    let [to, from, _] = step.operands;
    convert(cpu, Operand { size, ..to }, from, |word| match word.signed(from.size).bits as i64 {
        number if size == 4 => (number as f32).to_bits().into(),
        number => (number as f64).to_bits(),
    })
}

fn to_integer(cpu: &mut Cpu, step: &Step) -> Result<()> {
    let [to, from, _] = step.operands;
    let op = UnOp::Convert { from: format(from.size), signed: true };
    convert(cpu, to, from, |word| unary(op, width(to.size), word.bits.into()) as u64)
}

fn resize(cpu: &mut Cpu, step: &Step, size: u8) -> Result<()> {
    let [to, from, _] = step.operands;
    convert(cpu, Operand { size, ..to }, from, |word| {
        from_double(double(word, from.size), format(size)) as u64
    })
}
