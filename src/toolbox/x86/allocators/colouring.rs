//! Graph colouring, as Chaitin has it, with Briggs's optimism.
//!
//! Values that are live together are neighbours, and need different registers. One with fewer
//! neighbours than registers will get one whatever they do, so *simplify* takes it out of the graph
//! and puts it on a stack. If there is no such value, the cheapest goes on the stack all the same,
//! as a *candidate* for spilling. Then *select* pops each, and gives it a register that no
//! neighbour has. Even a candidate may find one, as its neighbours may share:
//!
//!     a --- b         each has two neighbours, so simplify is stuck at once,
//!     |     |         and yet two registers do
//!     d --- c

use super::{Action, Holder, Task, first_free};
use std::cmp::Reverse;
use std::collections::{BTreeSet, BinaryHeap};

/// With n values live at once the graph has n² edges, so any beyond these are left out of it.
pub const MOST_LIVE: usize = 100;

/// An index into `Task::values`, so the earlier born is the smaller.
type Node = usize;

pub(super) fn colour(task: &mut Task) {
    let graph = build(task);
    let stack = simplify(task, &graph);
    for node in stack.into_iter().rev() {
        select(task, node, &graph[node]);
    }
}

/// Each node's neighbours, found by a sweep along the code.
fn build(task: &mut Task) -> Vec<Vec<Node>> {
    let mut ranges = Vec::new();
    for (node, &reg) in task.values.iter().enumerate() {
        ranges.extend(task.all.ranges[reg].iter().map(|range| (range.start, range.end, node)));
    }
    ranges.sort_unstable();
    let mut graph = vec![Vec::new(); task.values.len()];
    let mut live: Vec<(u32, Node)> = Vec::new();
    for (start, end, node) in ranges {
        live.retain(|&(other_end, _)| other_end > start);
        if task.is_spilled(task.values[node]) {
            continue;
        }
        if live.len() >= MOST_LIVE {
            task.record(task.values[node], Action::Crowd, Vec::new());
            continue;
        }
        for &(_, other) in &live {
            if task.is_float(task.values[node]) == task.is_float(task.values[other]) {
                graph[node].push(other);
                graph[other].push(node);
            }
        }
        live.push((end, node));
    }
    for neighbours in &mut graph {
        neighbours.retain(|&other| !task.is_spilled(task.values[other]));
        neighbours.sort_unstable();
        neighbours.dedup();
    }
    graph
}

/// Empties the graph onto a stack. Of several nodes that could go next, the earliest born does.
fn simplify(task: &mut Task, graph: &[Vec<Node>]) -> Vec<Node> {
    let colours: Vec<usize> = task.values.iter().map(|&reg| task.choices(reg).len()).collect();
    let mut degrees: Vec<usize> = graph.iter().map(Vec::len).collect();
    let mut is_out: Vec<bool> = task.values.iter().map(|&reg| task.is_spilled(reg)).collect();
    let mut easy = BTreeSet::new();
    let mut hard = BinaryHeap::new();
    for node in (0..graph.len()).filter(|&node| !is_out[node]) {
        if degrees[node] < colours[node] {
            easy.insert(node);
        } else {
            hard.push(Reverse((cost(task, node, degrees[node]), node)));
        }
    }
    let mut stack = Vec::new();
    while let Some(node) = easy.pop_first().or_else(|| cheapest(task, &mut hard, &degrees, &is_out))
    {
        let degree = degrees[node];
        let is_easy = degree < colours[node];
        let action = if is_easy { Action::Simplify { degree } } else { Action::Risk { degree } };
        task.record(task.values[node], action, Vec::new());
        stack.push(node);
        is_out[node] = true;
        for &other in graph[node].iter().filter(|&&other| !is_out[other]) {
            degrees[other] -= 1;
            if degrees[other] < colours[other] {
                easy.insert(other);
            }
        }
    }
    stack
}

/// What a spill costs, for each neighbour that it helps. Positive floats sort as their bits do.
fn cost(task: &Task, node: Node, degree: usize) -> u32 {
    (task.all.weights[task.values[node]] / degree as f32).to_bits()
}

/// A cost only rises as neighbours go, so an entry is brought up to date when it comes to the top.
fn cheapest(
    task: &Task,
    hard: &mut BinaryHeap<Reverse<(u32, Node)>>,
    degrees: &[usize],
    is_out: &[bool],
) -> Option<Node> {
    loop {
        let Reverse((old_cost, node)) = hard.pop()?;
        if is_out[node] {
            continue;
        }
        let new_cost = cost(task, node, degrees[node]);
        if new_cost == old_cost {
            return Some(node);
        }
        hard.push(Reverse((new_cost, node)));
    }
}

fn select(task: &mut Task, node: Node, neighbours: &[Node]) {
    let reg = task.values[node];
    let choices = task.choices(reg);
    let holder = |&choice| {
        let mut others = neighbours.iter().map(|&other| task.values[other]);
        let other = others.find(|&other| task.all.homes[other].register() == Some(choice))?;
        Some((choice, other))
    };
    let holders: Vec<Holder> = choices.iter().filter_map(holder).collect();
    let action = first_free(&choices, &holders).map_or(Action::Spill, Action::Take);
    task.record(reg, action, holders);
}
