//! The stretches of a program in which `#pragma GCC diagnostic` overrules the command line.
//!
//!     #pragma GCC diagnostic push
//!     #pragma GCC diagnostic ignored "-Wreturn-type"
//!     int f(void) {}                                      no warning here
//!     #pragma GCC diagnostic pop
//!
//! A stretch is counted in the tokens that leave the preprocessor. Places in the source would not
//! do, as headers and macros put those out of order.

use crate::source::Pos;
use crate::tokenize::Token;
use std::collections::{BTreeMap, HashMap};
use std::sync::OnceLock;

/// What becomes of a warning.
#[derive(Clone, Copy, PartialEq)]
pub enum Level {
    Hidden,
    Warning,
    Error,
}

#[derive(Default)]
pub struct Regions {
    /// For each warning: from which token on it has which level. `None` is the command line's.
    changes: HashMap<String, Vec<(usize, Option<Level>)>>,
    /// The level that each change replaced, and how long this list was at each `push`.
    replaced: Vec<(String, Option<Level>)>,
    pushes: Vec<usize>,
    /// The levels of the preprocessor's own warnings, which are about no token that leaves it.
    settled: HashMap<Pos, Option<Level>>,
    /// Which token is at each place. Few programs need to know.
    indices: OnceLock<BTreeMap<Pos, usize>>,
}

impl Regions {
    pub fn set(&mut self, name: &str, level: Level, from: usize) {
        self.replaced.push((name.into(), self.latest(name)));
        self.changes.entry(name.into()).or_default().push((from, Some(level)));
    }

    pub fn push(&mut self) {
        self.pushes.push(self.replaced.len());
    }

    /// With no `push` to match, this goes back to the command line.
    pub fn pop(&mut self, from: usize) {
        let kept = self.pushes.pop().unwrap_or(0);
        for (name, level) in self.replaced.drain(kept..).rev() {
            self.changes.entry(name).or_default().push((from, level));
        }
    }

    /// Gives the warning at `pos` the level that is in force now.
    pub fn settle(&mut self, name: &str, pos: Pos) {
        self.settled.insert(pos, self.latest(name));
    }

    fn latest(&self, name: &str) -> Option<Level> {
        let (_, level) = self.changes.get(name)?.last()?;
        *level
    }

    /// The level that a pragma gave to the warning at `pos`, if one did.
    pub fn level(&self, name: &str, pos: Pos, tokens: &[Token]) -> Option<Level> {
        let changes = self.changes.get(name)?;
        if let Some(&level) = self.settled.get(&pos) {
            return level;
        }
        let places = tokens.iter().map(|token| token.pos);
        let indices = self.indices.get_or_init(|| places.zip(0..).collect());
        let (_, &index) = indices.range(..=pos).next_back()?;
        let passed = changes.partition_point(|&(from, _)| from <= index);
        let (_, level) = changes[..passed].last()?;
        *level
    }
}
