//! Finds the constants that all the paths into a block agree on.
//!
//!     if c goto L1
//!     x = 4;  goto L2         votes for 4
//!     L1: x = 4               votes for 4
//!     L2:                     x keeps the version of the first write, and so is still 4
//!
//! The walk comes to a block after all that lead to it, except along a loop's way back. That vote
//! is missing when it is counted, so nothing is assumed about a loop.

use super::versions::{UNSET, Version, Write};
use crate::ir::{Inst, Op};

/// A block with more ways in holds no vote, which would cost their number times its variables.
pub const MOST_VOTERS: usize = 8;

#[derive(Default)]
pub struct Votes {
    /// For each meeting, the first constant's write, and how many paths have brought the same.
    tallies: Vec<(Version, usize)>,
}

impl Votes {
    /// One path comes to `meeting` with this `version`.
    pub fn cast(&mut self, meeting: Write, version: Version, insts: &[Inst]) {
        let constant = |version: Version| match insts.get(version as usize)? {
            &Inst { op: Op::Imm { value, .. }, width, .. } => Some((value, width)),
            _ => None,
        };
        let Some(brought) = constant(version) else { return };
        if self.tallies.len() <= number(meeting) {
            self.tallies.resize(number(meeting) + 1, (UNSET, 0));
        }
        let (first, count) = &mut self.tallies[number(meeting)];
        if *count == 0 {
            *first = version;
        }
        if constant(*first) == Some(brought) {
            *count += 1;
        }
    }

    /// The version that a block with so many ways in starts with.
    pub fn outcome(&self, meeting: Write, voters: usize) -> Version {
        match self.tallies.get(number(meeting)) {
            Some(&(first, count)) if count == voters => first,
            _ => meeting.version,
        }
    }
}

/// Meetings get their versions from the top down.
fn number(meeting: Write) -> usize {
    (UNSET - 1 - meeting.version) as usize
}
