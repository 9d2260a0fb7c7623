//! The one solver for every analysis: visit all the blocks, again and again, until none changes.
//!
//! Any order comes to the same answer. In reverse postorder a block mostly comes after those that
//! feed it, so only the loops cost more rounds. Going backwards, the order is turned round.

use super::{Analysis, Direction, Meet, Problem, Set};
use crate::flow::Cfg;
use crate::toolbox::ir::dominators::Dominators;

/// One block in one round.
pub struct Visit {
    pub block: usize,
    /// What flows into it, and what flows on.
    pub met: Set,
    pub result: Set,
    /// Whether the `result` is new.
    pub is_changed: bool,
}

pub type Round = Vec<Visit>;

/// The rounds, of which the last changes nothing. Each visit and each member of its sets takes one
/// of `room`, and the solver gives up when there is none left.
pub fn solve(
    analysis: &Analysis,
    problem: &Problem,
    cfg: &Cfg,
    dominators: &Dominators,
    room: &mut usize,
) -> Option<Vec<Round>> {
    let mut order = dominators.order.clone();
    let mut sources = &cfg.preds;
    if analysis.direction == Direction::Backwards {
        order.reverse();
        sources = &cfg.succs;
    }
    // A path that has not been followed yet must make no difference to a meet.
    let start = match analysis.meet {
        Meet::Union => Set::new(),
        Meet::Intersection => Set::from_iter(0..problem.facts.len()),
    };
    let mut results = vec![start; cfg.blocks().len()];
    let mut rounds = Vec::new();
    let mut has_changed = true;
    while has_changed {
        let mut round = Round::new();
        for &block in &order {
            let met = meet(analysis.meet, &sources[block], &results);
            let met = met.unwrap_or_else(|| problem.boundary.clone());
            let result = problem.transfers[block].apply(&met);
            *room = room.checked_sub(1 + met.len() + result.len())?;
            let is_changed = result != results[block];
            results[block] = result.clone();
            round.push(Visit { block, met, result, is_changed });
        }
        has_changed = round.iter().any(|visit| visit.is_changed);
        rounds.push(round);
    }
    Some(rounds)
}

/// `None` at the entry or an exit, where there are no `sources`.
fn meet(how: Meet, sources: &[usize], results: &[Set]) -> Option<Set> {
    let (&first, others) = sources.split_first()?;
    let mut met = results[first].clone();
    for &other in others {
        match how {
            Meet::Union => met.extend(&results[other]),
            Meet::Intersection => met.retain(|fact| results[other].contains(fact)),
        }
    }
    Some(met)
}
