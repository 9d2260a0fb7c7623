//! An analysis as a lecturer works it: the equations, gen and kill, and a table for each round.
//!
//!     round 1:
//!       block  out  in
//!       B2     {}   {n} *

use super::text::{blocks, section};
use super::{Shape, name};
use crate::toolbox::base::message::complaint;
use crate::toolbox::ir::dataflow::solve::{Round, solve};
use crate::toolbox::ir::dataflow::{Analysis, Direction, Meet, Problem, Set};
use crate::toolbox::views::alloc::column;
use crate::toolbox::views::graphs::lines_by_block;

/// How many members all the sets of one run may have.
pub const ROOM: usize = 1_000_000;
/// Stating a problem may compare each instruction with every other.
const MOST_INSTS: usize = 5_000;

pub struct Worked<'a> {
    shape: &'a Shape<'a>,
    analysis: &'a Analysis,
    problem: Problem,
    rounds: Vec<Round>,
}

impl<'a> Worked<'a> {
    pub fn new(shape: &'a Shape, analysis: &'a Analysis, room: &mut usize) -> Result<Self, String> {
        let refusal = |why: &str| {
            complaint(format!("{why}; choose a smaller function with '--function NAME'"))
        };
        if shape.f.insts.len() > MOST_INSTS {
            return Err(refusal(&format!("'{}' has over 5,000 instructions", shape.symbol())));
        }
        let problem = (analysis.state)(&shape.printer(), &shape.cfg);
        let rounds = solve(analysis, &problem, &shape.cfg, &shape.dominators, room);
        let rounds = rounds.ok_or_else(|| refusal("the sets would have over a million members"))?;
        Ok(Worked { shape, analysis, problem, rounds })
    }

    pub fn report(&self) -> String {
        let mut out = blocks(self.shape);
        out += &section(self.analysis.title, &self.equations());
        if !self.problem.key.is_empty() {
            out += &section("where", &self.problem.key);
        }
        out += &section("gen and kill", &self.transfers());
        for (number, round) in (1..).zip(&self.rounds) {
            let note = if number == self.rounds.len() { ", in which nothing changes" } else { "" };
            out += &section(&format!("round {number}{note}"), &self.round(round));
        }
        out
    }

    /// Each block's code, between the sets that hold before it and after it in the end.
    pub fn labels(&self) -> Vec<Vec<String>> {
        let mut labels = lines_by_block(&self.shape.printer(), &self.shape.cfg);
        for visit in &self.rounds[self.rounds.len() - 1] {
            let [before, after] = match self.analysis.direction {
                Direction::Forwards => [&visit.met, &visit.result],
                Direction::Backwards => [&visit.result, &visit.met],
            };
            labels[visit.block].insert(0, format!("in = {}", self.set(before)));
            labels[visit.block].push(format!("out = {}", self.set(after)));
        }
        // A picture has no other place for the key.
        labels[0].splice(0..0, self.problem.key.iter().cloned());
        labels
    }

    /// The side of a block at which facts arrive, and the one by which they leave.
    fn sides(&self) -> [&'static str; 2] {
        match self.analysis.direction {
            Direction::Forwards => ["in", "out"],
            Direction::Backwards => ["out", "in"],
        }
    }

    fn equations(&self) -> Vec<String> {
        let [met, result] = self.sides();
        let (sources, end) = match self.analysis.direction {
            Direction::Forwards => ("predecessors", "entry"),
            Direction::Backwards => ("successors", "exit"),
        };
        let (sign, start) = match self.analysis.meet {
            Meet::Union => ("∪", "empty"),
            Meet::Intersection => ("∩", "full"),
        };
        let boundary = self.set(&self.problem.boundary);
        vec![
            format!("{met}(B) = {sign} {result}(X) over B's {sources} X; at the {end}, {boundary}"),
            format!("{result}(B) = gen(B) ∪ ({met}(B) − kill(B))"),
            format!("each {result}(B) starts {start}, and * marks one that has just changed"),
        ]
    }

    fn transfers(&self) -> Vec<String> {
        let cfg = &self.shape.cfg;
        let mut rows = vec![["block", "gen", "kill"].map(String::from)];
        for block in cfg.blocks().filter(|&block| cfg.is_reachable(block)) {
            let transfer = &self.problem.transfers[block];
            rows.push([name(block), self.set(&transfer.generated), self.set(&transfer.killed)]);
        }
        table(&rows)
    }

    fn round(&self, round: &Round) -> Vec<String> {
        let [met, result] = self.sides();
        let mut rows = vec![["block", met, result].map(String::from)];
        for visit in round {
            let mark = if visit.is_changed { " *" } else { "" };
            rows.push([name(visit.block), self.set(&visit.met), self.set(&visit.result) + mark]);
        }
        table(&rows)
    }

    fn set(&self, set: &Set) -> String {
        let names: Vec<&str> = set.iter().map(|&fact| self.problem.facts[fact].as_str()).collect();
        format!("{{{}}}", names.join(", "))
    }
}

fn table(rows: &[[String; 3]]) -> Vec<String> {
    let width = column(rows.iter().map(|[_, middle, _]| middle.len()));
    rows.iter().map(|[block, middle, last]| format!("{block:5}  {middle:width$}  {last}")).collect()
}
