//! The bits of a register, and which of them nothing has set.
//!
//! As in the IR's interpreter, it is no fault to copy unset bits or to compute with them. They only
//! spread, until they would decide something.

use crate::arith::Width;
use crate::toolbox::machines::process::value::upwards;

#[derive(Clone, Copy, Default, PartialEq)]
pub struct Word {
    pub bits: u64,
    pub unset: u64,
}

impl From<u64> for Word {
    #[inline(always)]
    fn from(bits: u64) -> Word {
        Word { bits, unset: 0 }
    }
}

impl From<i64> for Word {
    #[inline(always)]
    fn from(bits: i64) -> Word {
        Word::from(bits as u64)
    }
}

impl Word {
    /// A sum or a product with these `bits`. A carry may take an unset bit to any place above it.
    #[inline(always)]
    pub fn carried(bits: u64, a: Word, b: Word) -> Word {
        Word { bits, unset: upwards(a.unset | b.unset) }
    }

    /// A 0 decides the result, whatever the other side holds.
    #[inline(always)]
    pub fn and(self, other: Word) -> Word {
        let unset = (self.unset | other.unset) & !self.zeros() & !other.zeros();
        Word { bits: self.bits & other.bits, unset }
    }

    #[inline(always)]
    pub fn or(self, other: Word) -> Word {
        self.inverted().and(other.inverted()).inverted()
    }

    #[inline(always)]
    pub fn xor(self, other: Word) -> Word {
        Word { bits: self.bits ^ other.bits, unset: self.unset | other.unset }
    }

    #[inline(always)]
    pub fn inverted(self) -> Word {
        Word { bits: !self.bits, ..self }
    }

    /// The bits that are set, and are 1.
    #[inline(always)]
    pub fn ones(self) -> u64 {
        self.bits & !self.unset
    }

    #[inline(always)]
    pub fn zeros(self) -> u64 {
        !self.bits & !self.unset
    }

    /// Moves the bits about, and their marks with them.
    #[inline(always)]
    pub fn map(self, change: impl Fn(u64) -> u64) -> Word {
        Word { bits: change(self.bits), unset: change(self.unset) }
    }

    /// The lowest `size` bytes.
    #[inline(always)]
    pub fn cut(self, size: u8) -> Word {
        self.map(|bits| bits & mask(size))
    }

    /// The lowest `size` bytes, with their sign in all the others.
    #[inline(always)]
    pub fn signed(self, size: u8) -> Word {
        self.map(|bits| width(size).extend(bits as i64, true) as u64)
    }

    /// The bits of `self` where `mask` has ones, and those of `other` elsewhere.
    #[inline(always)]
    pub fn over(self, mask: u64, other: Word) -> Word {
        let merge = |own: u64, rest: u64| own & mask | rest & !mask;
        Word { bits: merge(self.bits, other.bits), unset: merge(self.unset, other.unset) }
    }
}

/// Ones in the lowest `size` bytes.
#[inline(always)]
pub fn mask(size: u8) -> u64 {
    u64::MAX >> (64 - 8 * u32::from(size))
}

#[inline(always)]
pub fn width(size: u8) -> Width {
    match size {
        1 => Width::I8,
        2 => Width::I16,
        4 => Width::I32,
        _ => Width::I64,
    }
}
