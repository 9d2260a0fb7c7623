//! The flags, and the conditions that are read from them.
//!
//! Five flags have 32 states, so a condition is a truth table of 32 bits.

use super::state::Cpu;
use super::word::Word;
use crate::toolbox::machines::process::origin::{Cause, Origin};
use std::hint::cold_path;

pub const CARRY: u32 = 1;
pub const ZERO: u32 = 2;
pub const SIGN: u32 = 4;
pub const OVERFLOW: u32 = 8;
pub const PARITY: u32 = 16;
pub const ALL: u32 = 31;

#[derive(Clone, Copy, Default)]
pub struct Flags {
    pub bits: u32,
    /// Those that were worked out from unset bits, and those that the manual leaves open.
    pub unset: u32,
    pub undefined: u32,
    /// The index of the step after the one that last wrote them.
    pub writer: usize,
}

#[derive(Clone, Copy, Default)]
pub struct Condition {
    truths: u32,
    /// The flags that it looks at.
    needs: u32,
}

type Test = fn(u32) -> bool;

/// The names of each condition, and the flags that it needs. An `n` before a name negates it.
const CONDITIONS: [(&str, u32, Test); 13] = [
    ("e z", ZERO, |flags| flags != 0),
    ("s", SIGN, |flags| flags != 0),
    ("o", OVERFLOW, |flags| flags != 0),
    ("p pe", PARITY, |flags| flags != 0),
    ("po", PARITY, |flags| flags == 0),
    ("b c", CARRY, |flags| flags != 0),
    ("ae", CARRY, |flags| flags == 0),
    ("be", CARRY | ZERO, |flags| flags != 0),
    ("a", CARRY | ZERO, |flags| flags == 0),
    ("l", SIGN | OVERFLOW, is_less),
    ("ge", SIGN | OVERFLOW, |flags| !is_less(flags)),
    ("le", SIGN | OVERFLOW | ZERO, |flags| is_less(flags) || flags & ZERO != 0),
    ("g", SIGN | OVERFLOW | ZERO, |flags| !is_less(flags) && flags & ZERO == 0),
];

fn is_less(flags: u32) -> bool {
    (flags & SIGN != 0) != (flags & OVERFLOW != 0)
}

impl Condition {
    pub const CARRIES: Condition = Condition { truths: 0xaaaa_aaaa, needs: CARRY };

    pub fn named(name: &str) -> Option<Condition> {
        let plain = name.strip_prefix('n').unwrap_or(name);
        let is_named = |names: &str| names.split(' ').any(|known| known == plain);
        let &(_, needs, holds) = CONDITIONS.iter().find(|(names, ..)| is_named(names))?;
        let truths = (0..=ALL).filter(|flags| holds(flags & needs) == (plain == name));
        Some(Condition { truths: truths.map(|flags| 1 << flags).sum(), needs })
    }
}

#[inline(always)]
pub fn when(holds: bool, flags: u32) -> u32 {
    if holds { flags } else { 0 }
}

impl Flags {
    /// What every instruction says of its result, beside the `carries` that are its own.
    #[inline(always)]
    pub fn of(result: Word, size: u8, carries: u32) -> Flags {
        let Word { bits, unset } = result.cut(size);
        let is_negative = |bits: u64| bits >> (8 * size - 1) != 0;
        let is_even = (bits as u8).count_ones().is_multiple_of(2);
        let bits =
            carries | when(bits == 0, ZERO) | when(is_negative(bits), SIGN) | when(is_even, PARITY);
        let mut flags = Flags { bits, ..Flags::default() };
        if unset != 0 {
            cold_path();
            flags.unset = when(result.cut(size).ones() == 0, ZERO)
                | when(is_negative(unset), SIGN)
                | when(unset as u8 != 0, PARITY);
        }
        flags
    }

    /// The same, but for the flags in `mask`, which are those of `other`.
    #[inline(always)]
    pub fn except(self, mask: u32, other: Flags) -> Flags {
        let merge = |own: u32, rest: u32| own & !mask | rest & mask;
        Flags {
            bits: merge(self.bits, other.bits),
            unset: merge(self.unset, other.unset),
            undefined: merge(self.undefined, other.undefined),
            ..self
        }
    }
}

impl Cpu<'_> {
    #[inline(always)]
    pub fn set_flags(&mut self, flags: Flags) {
        self.flags = Flags { writer: self.next, ..flags };
        if flags.unset != 0 {
            cold_path();
            self.flags_origin = self.blame;
        }
    }

    /// 1 if the condition holds, and else 0.
    #[inline(always)]
    pub fn truth(&mut self, Condition { truths, needs }: Condition) -> Word {
        let Flags { bits, unset, undefined, writer } = self.flags;
        let bits = u64::from(truths >> (bits & ALL) & 1);
        if (unset | undefined) & needs == 0 {
            return bits.into();
        }
        cold_path();
        self.blame = match unset & needs {
            0 => Origin::new(Cause::Flag, self.image.notes[writer - 1].site),
            _ => self.flags_origin,
        };
        Word { bits, unset: 1 }
    }
}
