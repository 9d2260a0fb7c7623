//! The bits of a register, and which of them nothing has set.

use crate::arith::Width;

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

impl Word {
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
