//! Integers side by side in an xmm register, and the instructions that shuffle such lanes.

use super::floats::packed;
use super::instruction::{Row, Step, row};
use super::state::Cpu;
use super::vector::{PACKED, Vector, combine, halves};
use super::word::{Word, mask};
use crate::toolbox::machines::process::stop::Result;
use crate::toolbox::machines::process::value::everywhere;

/// Makes a row of each name, with the size of its lanes.
macro_rules! each_size {
    ($($forms:expr, $run:expr => { $($name:literal $size:literal)* })*) => { &[$($(
        row($name, $forms, &[], |cpu, step| {
            let run: fn(&mut Cpu, &Step, u8) -> Result<()> = $run;
            run(cpu, step, $size)
        }),
    )*)*] };
}

const COUNTED: &str = "x,i1";
const ORDERED: &str = "x,xm16,i1";

#[rustfmt::skip]
pub const ROWS: &[Row] = each_size! {
    PACKED, |cpu, step, size| carrying(cpu, step, size, u64::wrapping_add)
        => { "paddb" 1 "paddw" 2 "paddd" 4 "paddq" 8 }
    PACKED, |cpu, step, size| carrying(cpu, step, size, u64::wrapping_sub)
        => { "psubb" 1 "psubw" 2 "psubd" 4 "psubq" 8 }
    PACKED, |cpu, step, size| carrying(cpu, step, size, u64::wrapping_mul) => { "pmullw" 2 }
    PACKED, multiply_wide => { "pmuludq" 4 }
    PACKED, |cpu, step, size| compare(cpu, step, size, i64::eq)
        => { "pcmpeqb" 1 "pcmpeqw" 2 "pcmpeqd" 4 }
    PACKED, |cpu, step, size| compare(cpu, step, size, i64::gt)
        => { "pcmpgtb" 1 "pcmpgtw" 2 "pcmpgtd" 4 }
    COUNTED, |cpu, step, size| shift(cpu, step, size, |bits, count, _| bits.unbounded_shl(count))
        => { "psllw" 2 "pslld" 4 "psllq" 8 }
    COUNTED, |cpu, step, size| shift(cpu, step, size, |bits, count, _| bits.unbounded_shr(count))
        => { "psrlw" 2 "psrld" 4 "psrlq" 8 }
    COUNTED, |cpu, step, size| shift(cpu, step, size, shift_signed) => { "psraw" 2 "psrad" 4 }
    COUNTED, drop_lanes => { "psrldq" 1 }
    PACKED, |cpu, step, size| interleave(cpu, step, size, 0)
        => { "punpcklbw" 1 "punpcklwd" 2 "punpckldq unpcklps" 4 "punpcklqdq unpcklpd movlhps" 8 }
    PACKED, |cpu, step, size| interleave(cpu, step, size, 8 / size)
        => { "punpckhbw" 1 "punpckhwd" 2 "punpckhdq unpckhps" 4 "punpckhqdq unpckhpd" 8 }
    PACKED, narrow => { "packsswb" 1 "packssdw" 2 }
    ORDERED, |cpu, step, size| shuffle(cpu, step, size, 0) => { "shufps" 4 "shufpd" 8 }
    ORDERED, |cpu, step, size| shuffle(cpu, step, size, 1) => { "pshufd" 4 }
};

/// A lane past the last is 0.
fn lane(vector: Vector, size: u8, index: u8) -> Word {
    let at = usize::from(index) * usize::from(size);
    vector
        .get(at / 8)
        .map_or(Word::default(), |half| half.map(|bits| bits >> (8 * (at % 8))).cut(size))
}

/// The vector whose lanes these are.
fn gather(size: u8, lane: impl Fn(u8) -> Word) -> Vector {
    let mut vector = Vector::default();
    for index in 0..16 / size {
        let half = &mut vector[usize::from(index * size / 8)];
        let shift = 8 * (index * size % 8);
        *half = lane(index).map(|bits| bits << shift).over(mask(size) << shift, *half);
    }
    vector
}

fn carrying(cpu: &mut Cpu, step: &Step, size: u8, operate: fn(u64, u64) -> u64) -> Result<()> {
    packed(cpu, step, size, |a, b, _| Word::carried(operate(a.bits, b.bits), a, b))
}

fn multiply_wide(cpu: &mut Cpu, step: &Step, size: u8) -> Result<()> {
    halves(cpu, step, |a, b| {
        Word::carried(a.cut(size).bits * b.cut(size).bits, a.cut(size), b.cut(size))
    })
}

fn compare(cpu: &mut Cpu, step: &Step, size: u8, holds: fn(&i64, &i64) -> bool) -> Result<()> {
    cpu.cancel_vector(step);
    packed(cpu, step, size, |a, b, _| {
        let holds = holds(&(a.signed(size).bits as i64), &(b.signed(size).bits as i64));
        Word { bits: everywhere(holds.into()), unset: everywhere(a.unset | b.unset) }
    })
}

/// Makes a register's lanes anew from the old ones and a count.
fn remake(
    cpu: &mut Cpu,
    step: &Step,
    size: u8,
    new: impl Fn(Vector, u8, u8) -> Word,
) -> Result<()> {
    let [to, count, _] = step.operands;
    let old = cpu.read_vector(to, true)?;
    cpu.write_vector(to, gather(size, |index| new(old, index, count.value as u8)), true)
}

fn shift(cpu: &mut Cpu, step: &Step, size: u8, moved: fn(u64, u32, u8) -> u64) -> Result<()> {
    remake(cpu, step, size, |old, index, count| {
        lane(old, size, index).map(|bits| moved(bits, count.into(), size))
    })
}

fn shift_signed(bits: u64, count: u32, size: u8) -> u64 {
    (Word::from(bits).signed(size).bits as i64).unbounded_shr(count) as u64
}

fn drop_lanes(cpu: &mut Cpu, step: &Step, size: u8) -> Result<()> {
    remake(cpu, step, size, |old, index, count| lane(old, size, index.saturating_add(count)))
}

/// Takes lanes from the two in turn, from the `first` on.
fn interleave(cpu: &mut Cpu, step: &Step, size: u8, first: u8) -> Result<()> {
    combine(cpu, step, |a, b| {
        gather(size, |index| lane([a, b][usize::from(index % 2)], size, first + index / 2))
    })
}

/// Halves the size of each lane of both. What does not fit becomes the nearest number that does.
fn narrow(cpu: &mut Cpu, step: &Step, size: u8) -> Result<()> {
    let most = (mask(size) >> 1) as i64;
    let count = 8 / size;
    combine(cpu, step, |a, b| {
        gather(size, |index| {
            let wide =
                lane([a, b][usize::from(index / count)], 2 * size, index % count).signed(2 * size);
            Word {
                bits: (wide.bits as i64).clamp(-most - 1, most) as u64,
                unset: everywhere(wide.unset),
            }
        })
    })
}

/// The constant has an index for each lane. The upper half is chosen from the second operand, and
/// the lower from the one at `side`.
fn shuffle(cpu: &mut Cpu, step: &Step, size: u8, side: usize) -> Result<()> {
    let count = 16 / size;
    let choice = |index: u8| (step.operands[2].value as u8 >> (index * count / 2)) % count;
    combine(cpu, step, |a, b| {
        gather(size, |index| {
            lane(if index < count / 2 { [a, b][side] } else { b }, size, choice(index))
        })
    })
}
