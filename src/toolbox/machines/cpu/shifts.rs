//! Shifts, rotations, and the other instructions that ask where a bit is.

use super::arithmetic::update;
use super::flags::{ALL, CARRY, Flags, OVERFLOW, ZERO, when};
use super::instruction::{ANY, Kind, Operand, Row, Step, WIDE, row};
use super::often::often;
use super::state::Cpu;
use super::word::{Word, mask};
use crate::toolbox::machines::process::stop::Result;
use crate::toolbox::machines::process::value::everywhere;
use Way::{Left, Right, RotateLeft, RotateRight, Signed};

/// The count is 1, a constant, or in cl.
const COUNTED: &str = "rm rm,ic1";

pub const ROWS: &[Row] = &[
    often!(counted, "shl sal", COUNTED, ANY, |cpu, to, from, _| shift(cpu, to, from, Left)),
    often!(counted, "shr", COUNTED, ANY, |cpu, to, from, _| shift(cpu, to, from, Right)),
    often!(counted, "sar", COUNTED, ANY, |cpu, to, from, _| shift(cpu, to, from, Signed)),
    often!(counted, "rol", COUNTED, ANY, |cpu, to, from, _| shift(cpu, to, from, RotateLeft)),
    row("ror", COUNTED, ANY, |cpu, step| {
        shift(cpu, step.operands[0], step.operands[1], RotateRight)
    }),
    row("bswap", "r", &[4, 8], |cpu, step| {
        let to = step.operands[0];
        let value = cpu.read(to)?;
        cpu.write(to, value.map(|bits| bits.swap_bytes() >> (64 - 8 * to.size)))
    }),
    row("bsr", "r,rm", WIDE, highest_bit),
    row("bt", "r,r rm,i1", WIDE, test_bit),
];

#[derive(Clone, Copy, PartialEq)]
enum Way {
    Left,
    Right,
    Signed,
    RotateLeft,
    RotateRight,
}

#[inline(always)]
fn shift(cpu: &mut Cpu, to: Operand, count: Operand, way: Way) -> Result<()> {
    let count = if count.kind == Kind::Absent { Operand::constant(1, 1) } else { count };
    let before = cpu.flags;
    update(cpu, to, count, |value, count, size| {
        let Word { bits: count, unset } = count.map(|bits| bits % if size == 8 { 64 } else { 32 });
        let (result, flags) = match count {
            0 => (value, before),
            _ => shifted(value, count as u32, size, way, before),
        };
        let result = Word { unset: result.unset | everywhere(unset), ..result };
        (result, Flags { unset: flags.unset | when(unset != 0, ALL), ..flags })
    })
}

/// The carry is the last bit to go out. Only a shift by 1 says whether the sign has changed.
#[inline(always)]
fn shifted(value: Word, count: u32, size: u8, way: Way, before: Flags) -> (Word, Flags) {
    let width = 8 * u32::from(size);
    let top = |word: Word| word.map(|bits| bits >> (width - 1) & 1);
    let by = |count: u32| value.map(|bits| moved(bits, count, size, way)).cut(size);
    let result = by(count);
    let out = match way {
        Left | RotateLeft => top(by(count - 1)),
        _ => by(count - 1).map(|bits| bits & 1),
    };
    let turned = top(result).xor(top(value));
    let carries = when(out.bits != 0, CARRY) | when(turned.bits != 0, OVERFLOW);
    let mut flags = Flags::of(result, size, carries);
    flags.unset |= when(out.unset != 0, CARRY) | when(turned.unset != 0, OVERFLOW);
    flags.undefined =
        when(count > 1, OVERFLOW) | when(count >= width && matches!(way, Left | Right), CARRY);
    let kept = when(matches!(way, RotateLeft | RotateRight), !(CARRY | OVERFLOW));
    (result, flags.except(kept, before))
}

#[inline(always)]
fn moved(bits: u64, count: u32, size: u8, way: Way) -> u64 {
    let width = 8 * u32::from(size);
    let turn = count % width;
    match way {
        Left => bits << count,
        Right => bits >> count,
        Signed => (Word::from(bits).signed(size).bits as i64 >> count) as u64,
        RotateLeft => bits << turn | bits.unbounded_shr(width - turn),
        RotateRight => bits >> turn | bits.unbounded_shl(width - turn) & mask(size),
    }
}

fn test_bit(cpu: &mut Cpu, step: &Step) -> Result<()> {
    let [from, number, _] = step.operands;
    let value = cpu.read(from)?;
    let number = cpu.read(number)?.map(|bits| bits % (8 * u64::from(from.size)));
    let bit = value.map(|bits| bits >> number.bits & 1);
    let unset = when(bit.unset | number.unset != 0, CARRY);
    let flags = Flags { bits: bit.bits as u32, unset, undefined: ALL & !CARRY, ..cpu.flags };
    cpu.set_flags(flags.except(ZERO, cpu.flags));
    Ok(())
}

/// If no bit is set, the destination stays as it is.
fn highest_bit(cpu: &mut Cpu, step: &Step) -> Result<()> {
    let [to, from, _] = step.operands;
    let value = cpu.read(from)?;
    let zero = if value.bits == 0 { ZERO } else { 0 };
    let unset = if value.unset == 0 { 0 } else { ZERO };
    cpu.flags = Flags { bits: zero, unset, undefined: ALL & !ZERO, writer: cpu.next };
    let Some(place) = value.bits.checked_ilog2() else { return Ok(()) };
    cpu.write(to, Word { bits: place.into(), unset: everywhere(value.unset) })
}
