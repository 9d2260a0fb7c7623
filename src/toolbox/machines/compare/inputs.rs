//! Makes up the inputs of one trial. Each value is drawn when a program first asks for it, so an
//! array needs no length, and the other program is then given the same.
//!
//!     trial 0       a=3 b=8
//!     trial 700     a=-2147483648 b=-2147483648

use crate::toolbox::reader::values::Values;
use std::collections::BTreeMap;
use std::fmt::{self, Display};

const EDGES: [i32; 8] = [0, 1, -1, 2, i32::MAX, i32::MIN, i32::MIN + 1, 1 << 30];

/// Something that has a value.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub enum Spot {
    Variable(String),
    /// An array, and an offset.
    Cell(String, i32),
    /// What the call with this number, of those that leave the program, returns.
    Answer(usize),
}

impl Display for Spot {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Spot::Variable(name) => write!(out, "{name}"),
            Spot::Cell(array, offset) => write!(out, "{array}[{offset}]"),
            Spot::Answer(number) => write!(out, "call.{number}"),
        }
    }
}

pub struct Inputs<'a> {
    /// What the command line has fixed.
    given: &'a Values<'a>,
    /// The numbers in the two programs. A branch often turns on one of them.
    constants: &'a [i32],
    trial: u64,
    state: u64,
    known: BTreeMap<Spot, i32>,
    drawn: Vec<i32>,
}

impl<'a> Inputs<'a> {
    pub fn new(trial: u64, given: &'a Values<'a>, constants: &'a [i32]) -> Inputs<'a> {
        Inputs { given, constants, trial, state: trial, known: BTreeMap::new(), drawn: Vec::new() }
    }

    pub fn value(&mut self, spot: &Spot) -> i32 {
        if let Some(&value) = self.known.get(spot) {
            return value;
        }
        let given = match spot {
            Spot::Variable(name) => self.given.numbers.get(name.as_str()).copied(),
            Spot::Cell(array, offset) => self.given.cells.get(&(array.as_str(), *offset)).copied(),
            Spot::Answer(_) => self.given.numbers.get(spot.to_string().as_str()).copied(),
        };
        let value = given.unwrap_or_else(|| self.draw());
        self.known.insert(spot.clone(), value);
        value
    }

    /// Whether nothing was left to chance, so that another trial would be the same.
    pub fn is_fixed(&self) -> bool {
        self.drawn.is_empty()
    }

    fn draw(&mut self) -> i32 {
        let kinds = match self.trial {
            // Small numbers come first, so that a difference is easy to follow by hand.
            0..40 => 1,
            40..120 => 3,
            // Not every trial allows every kind: one wild value can spoil a run with many inputs.
            trial => [3, 5, 7, 9][trial as usize % 4],
        };
        let earlier = self.roll(self.drawn.len().max(1));
        let earlier = self.drawn.get(earlier).copied();
        let constant = self.roll(self.constants.len().max(1));
        let constant = self.constants.get(constant).copied().unwrap_or(0);
        let nudge = self.roll(3) as i32 - 1;
        let value = match (self.roll(kinds), earlier) {
            (_, Some(earlier)) if self.trial % 25 == 24 => earlier,
            (0, _) => self.roll(10) as i32,
            (1, Some(earlier)) => earlier,
            (1 | 2, _) => self.roll(21) as i32 - 10,
            (3, _) => constant.wrapping_add(nudge),
            (4, Some(earlier)) => earlier.wrapping_add(nudge),
            (4 | 5, _) => self.roll(2001) as i32 - 1000,
            (6 | 7, _) => EDGES[self.roll(EDGES.len())],
            _ => self.bits() as i32,
        };
        self.drawn.push(value);
        value
    }

    /// A number below `sides`. It is the same on any host, however wide `usize` is there.
    fn roll(&mut self, sides: usize) -> usize {
        (self.bits() % sides as u64) as usize
    }

    /// The SplitMix generator.
    fn bits(&mut self) -> u64 {
        self.state = self.state.wrapping_add(0x9e37_79b9_7f4a_7c15);
        let mut bits = self.state;
        bits = (bits ^ bits >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        bits = (bits ^ bits >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
        bits ^ bits >> 31
    }
}

/// As `minic run` takes them.
impl Display for Inputs<'_> {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let words: Vec<_> = self.known.iter().map(|(spot, it)| format!("{spot}={it}")).collect();
        if words.is_empty() { write!(out, "any input") } else { write!(out, "{}", words.join(" ")) }
    }
}
