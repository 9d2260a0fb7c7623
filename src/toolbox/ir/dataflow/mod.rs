//! Data-flow analysis as the textbooks have it: sets of facts, passed along until none changes.
//!
//! Each block generates some facts and kills others. Going forwards, the equations are:
//!
//!     in(B)  = the meet of out(P), for each predecessor P
//!     out(B) = gen(B) ∪ (in(B) − kill(B))
//!
//! Going backwards, `in` and `out` swap, and so do predecessors and successors. An analysis only
//! states its `Problem`, and `solve` keeps every round. That is for people to read; the compiler's
//! own `liveness` comes to the same answer without ever making the sets.

mod available;
mod live;
mod reaching;
pub mod solve;

use super::tac::print::Printer;
use crate::flow::Cfg;
use std::collections::BTreeSet;

/// Indices into `Problem::facts`.
pub type Set = BTreeSet<usize>;

pub struct Analysis {
    /// What follows `--analysis`.
    pub name: &'static str,
    pub title: &'static str,
    pub direction: Direction,
    pub meet: Meet,
    pub state: fn(&Printer, &Cfg) -> Problem,
}

pub const ANALYSES: &[Analysis] = &[live::ANALYSIS, reaching::ANALYSIS, available::ANALYSIS];

#[derive(Clone, Copy, PartialEq)]
pub enum Direction {
    Forwards,
    Backwards,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Meet {
    /// A fact holds if some path brings it.
    Union,
    /// A fact holds only if every path brings it.
    Intersection,
}

pub struct Problem {
    /// What each fact is called.
    pub facts: Vec<String>,
    /// Lines that say what those names stand for, if they need it.
    pub key: Vec<String>,
    /// What holds at the entry; going backwards, at each exit.
    pub boundary: Set,
    /// For each block.
    pub transfers: Vec<Transfer>,
}

/// What a block does to the facts. It is built an instruction at a time, in the direction of the
/// flow, and the last word on a fact counts.
#[derive(Default)]
pub struct Transfer {
    pub generated: Set,
    pub killed: Set,
}

impl Transfer {
    fn generate(&mut self, fact: usize) {
        self.killed.remove(&fact);
        self.generated.insert(fact);
    }

    fn kill(&mut self, fact: usize) {
        self.generated.remove(&fact);
        self.killed.insert(fact);
    }

    fn apply(&self, facts: &Set) -> Set {
        let survivors = facts - &self.killed;
        &self.generated | &survivors
    }
}
