//! Follows a run from line to line, to know where a move ends and where each move back would.
//!
//! A line starts when its call comes to it from another line, or jumps back to it. Coming back
//! from a callee in the midst of a line does not start it again.

use crate::toolbox::views::explain::json::Json;
use std::collections::BTreeMap;

/// How far to go, after the steps that are run in any case.
#[derive(Clone, Copy)]
pub enum Goal {
    Here,
    /// The next line, in any function.
    Line,
    /// The next line of this call, or else its caller.
    Over,
    /// The caller.
    Out,
    /// The next start of the line with this index.
    Source(usize),
    End,
}

/// Where the program is about to be.
#[derive(Clone, Copy)]
pub struct Spot {
    pub depth: usize,
    /// Tells the running call from every other.
    pub serial: i64,
    pub line: usize,
    pub ordinal: usize,
}

#[derive(Clone, Copy)]
struct Call {
    /// Its first step, and the one at which its latest line started.
    first: usize,
    line_start: Option<usize>,
    last: Spot,
}

#[derive(Default)]
pub struct Course {
    /// How many steps have been passed.
    pub count: usize,
    calls: Vec<Call>,
    /// The step at which each line last started.
    visits: BTreeMap<usize, usize>,
}

impl Goal {
    pub fn named(name: &str) -> Option<Goal> {
        match name {
            "line" => Some(Goal::Line),
            "over" => Some(Goal::Over),
            "out" => Some(Goal::Out),
            "end" => Some(Goal::End),
            _ => name.parse::<usize>().ok()?.checked_sub(1).map(Goal::Source),
        }
    }
}

impl Course {
    /// Whether a move that began at `depth` ends at `spot`.
    pub fn reaches(&self, goal: Goal, depth: usize, spot: Spot) -> bool {
        let has_returned = spot.depth < depth;
        match goal {
            Goal::Here => true,
            Goal::Line => has_returned || self.starts_line(spot),
            Goal::Over => has_returned || spot.depth == depth && self.starts_line(spot),
            Goal::Out => has_returned,
            Goal::Source(line) => spot.line == line && self.starts_line(spot),
            Goal::End => false,
        }
    }

    fn call_at(&self, spot: Spot) -> Option<Call> {
        let mut outer = self.calls.iter().rev().skip_while(|call| call.last.depth > spot.depth);
        outer.next().filter(|call| call.last.serial == spot.serial).copied()
    }

    fn starts_line(&self, spot: Spot) -> bool {
        let Some(Call { last, .. }) = self.call_at(spot) else { return true };
        last.line != spot.line || spot.ordinal <= last.ordinal
    }

    pub fn pass(&mut self, spot: Spot) {
        let fresh = Call { first: self.count, line_start: None, last: spot };
        let mut call = self.call_at(spot).unwrap_or(fresh);
        if self.starts_line(spot) {
            call.line_start = Some(self.count);
            self.visits.insert(spot.line, self.count);
        }
        while self.calls.pop_if(|call| call.last.depth >= spot.depth).is_some() {}
        self.calls.push(Call { last: spot, ..call });
        self.count += 1;
    }

    /// The step at which each move back from `spot` would end.
    pub fn ways_back(&self, spot: Spot) -> Json {
        let call = self.call_at(spot);
        let out = call.map_or(self.count, |call| call.first).saturating_sub(1);
        let visits = self.visits.iter().map(|(&line, &step)| Json::array([line, step]));
        Json::object([
            ("line", self.visits.values().max().map_or(0, |&step| step).into()),
            ("over", call.and_then(|call| call.line_start).unwrap_or(out).into()),
            ("out", out.into()),
            ("visits", Json::array(visits)),
        ])
    }
}
