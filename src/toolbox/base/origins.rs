//! Where each token came from.
//!
//! A token that a macro made has two places: where it is spelt, and where the macro was used. To
//! keep tokens small, each use of a macro gets a fresh range of positions, above those of all the
//! files, that mirrors the text of its definition.
//!
//!     #define TWO 1+1      spelt at 12..15
//!     TWO                  used at 16; its tokens are at MADE+0, MADE+1 and MADE+2

use super::regions::Regions;
use crate::names::Name;
use crate::source::{Pos, Sources};

/// Positions from here up were made by macros.
const MADE: u32 = 1 << 31;

#[derive(Default)]
pub struct Origins {
    expansions: Vec<Expansion>,
    /// How many positions the expansions have taken.
    taken: u32,
    /// Indexed like the sources.
    inclusions: Vec<Inclusion>,
    /// Which pragmas about warnings each token came under.
    pub regions: Regions,
}

/// How a file came to be read.
#[derive(Clone, Copy, Default)]
pub struct Inclusion {
    /// The `#include` that brought it in.
    pub from: Option<Pos>,
    pub system: bool,
}

/// One use of a macro.
pub struct Expansion {
    pub name: Name,
    /// Where its name stood, which may be in another expansion.
    pub site: Pos,
    /// Where the chain of such sites ends, in a file.
    outermost: Pos,
    /// The position `first` mirrors `spelt`, and so on from there.
    first: u32,
    spelt: Pos,
}

impl Origins {
    /// Records a use of the macro whose body is `len` bytes at `spelt`. Returns what to add to the
    /// positions in the body, unless positions have run out.
    pub fn expand(&mut self, name: Name, site: Pos, spelt: Pos, len: u32) -> Option<u32> {
        let first = MADE + self.taken;
        self.taken = first.checked_add(len)? - MADE;
        self.expansions.push(Expansion { name, site, outermost: self.site(site), first, spelt });
        Some(first - spelt.0)
    }

    /// The use of a macro that made `pos`, if one did.
    pub fn expansion(&self, pos: Pos) -> Option<&Expansion> {
        if pos.0 < MADE {
            return None;
        }
        // While macros are being expanded, it is most often the latest.
        let latest = self.expansions.last()?;
        if latest.first <= pos.0 {
            return Some(latest);
        }
        let started = self.expansions.partition_point(|each| each.first <= pos.0);
        self.expansions[..started].last()
    }

    /// The place in a file where the token at `pos` is spelt.
    pub fn spelling(&self, pos: Pos) -> Pos {
        match self.expansion(pos) {
            Some(made) => Pos(made.spelt.0 + (pos.0 - made.first)),
            None => pos,
        }
    }

    /// The place in a file that was being read when the token at `pos` came out.
    pub fn site(&self, pos: Pos) -> Pos {
        match self.expansion(pos) {
            Some(made) => made.outermost,
            None => pos,
        }
    }

    pub fn inclusion(&self, file: usize) -> Inclusion {
        self.inclusions.get(file).copied().unwrap_or_default()
    }

    pub fn inclusion_mut(&mut self, file: usize) -> &mut Inclusion {
        if file >= self.inclusions.len() {
            self.inclusions.resize(file + 1, Inclusion::default());
        }
        &mut self.inclusions[file]
    }

    /// Whether the token at `pos` is spelt in one of the system's headers.
    pub fn is_system(&self, sources: &Sources, pos: Pos) -> bool {
        self.inclusion(sources.file_at(self.spelling(pos))).system
    }
}
