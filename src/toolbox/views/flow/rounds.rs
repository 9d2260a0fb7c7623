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
use crate::toolbox::views::placed::Placed;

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

    pub fn report(&self) -> Vec<Placed> {
        let mut out = blocks(self.shape);
        out.extend(section(self.analysis.title, self.equations()));
        if !self.problem.key.is_empty() {
            out.extend(section("where", self.problem.key.clone()));
        }
        out.extend(section("gen and kill", self.transfers()));
        for (number, round) in (1..).zip(&self.rounds) {
            let note = if number == self.rounds.len() { ", in which nothing changes" } else { "" };
            out.extend(section(&format!("round {number}{note}"), self.round(round)));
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

    fn transfers(&self) -> Vec<Placed> {
        let cfg = &self.shape.cfg;
        let mut rows = Vec::new();
        for block in cfg.blocks().filter(|&block| cfg.is_reachable(block)) {
            let transfer = &self.problem.transfers[block];
            rows.push((block, [self.set(&transfer.generated), self.set(&transfer.killed)]));
        }
        self.table(["gen", "kill"], &rows)
    }

    fn round(&self, round: &Round) -> Vec<Placed> {
        let mut rows = Vec::new();
        for visit in round {
            let mark = if visit.is_changed { " *" } else { "" };
            rows.push((visit.block, [self.set(&visit.met), self.set(&visit.result) + mark]));
        }
        self.table(self.sides(), &rows)
    }

    /// Each row is about one block.
    fn table(&self, [left, right]: [&str; 2], rows: &[(usize, [String; 2])]) -> Vec<Placed> {
        let width = column(rows.iter().map(|(_, [first, _])| first.len()).chain([left.len()]));
        let mut lines = vec![format!("block  {left:width$}  {right}").into()];
        for (block, [first, second]) in rows {
            let text = format!("{:5}  {first:width$}  {second}", name(*block));
            lines.push(self.shape.about(*block, text));
        }
        lines
    }

    fn set(&self, set: &Set) -> String {
        let names: Vec<&str> = set.iter().map(|&fact| self.problem.facts[fact].as_str()).collect();
        format!("{{{}}}", names.join(", "))
    }
}
