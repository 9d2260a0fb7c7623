//! Linear scan, as Poletto and Sarkar have it: one pass from the top of the code to its end.
//!
//! A value's life is taken to be one interval, from its first moment to its last, holes and all.
//! The active list holds the intervals that have a register now. When none is free for a new one,
//! the interval that ends last is spilled, since it would be in the way for longest.
//!
//!     a  ==========           with two registers, c takes that of a,
//!     b    ====               and a lives in the frame from start to end
//!     c      ===

use super::{Action, Holder, Task, first_free};
use crate::ir::{Function, Op};

pub(super) fn scan(task: &mut Task) {
    let moments = moments(task.f);
    // In the order of their ends.
    let mut active: Vec<Holder> = Vec::new();
    for reg in task.values.clone() {
        let start = task.all.ranges[reg][0].start;
        while active.first().is_some_and(|&(_, old)| end(task, old) <= start) {
            let (register, old) = active.remove(0);
            task.record(old, Action::Expire(register), active.clone());
        }
        let action = decide(task, reg, &active, &moments);
        if let Action::Evict(loser) = action {
            active.retain(|&holder| holder != loser);
        }
        if let Action::Take(register) | Action::Evict((register, _)) = action {
            let place = active.partition_point(|&(_, other)| end(task, other) <= end(task, reg));
            active.insert(place, (register, reg));
        }
        task.record(reg, action, active.clone());
    }
}

/// When each instruction acts. The ARGs of a call, or the results of a lab, are read all at once.
fn moments(f: &Function) -> Vec<usize> {
    let mut moments = Vec::new();
    let mut now = 0;
    for inst in &f.insts {
        moments.push(now);
        if !matches!(inst.op, Op::Arg { .. } | Op::Nop) {
            now += 1;
        }
    }
    moments
}

fn decide(task: &Task, reg: usize, active: &[Holder], moments: &[usize]) -> Action {
    let choices = task.choices(reg);
    if let Some(register) = first_free(&choices, active) {
        return Action::Take(register);
    }
    let last_moment = |reg: usize| moments[(end(task, reg) as usize - 1) / 2];
    match active.iter().rfind(|(register, _)| choices.contains(register)) {
        Some(&(register, last)) if last_moment(last) > last_moment(reg) => {
            Action::Evict((register, last))
        }
        _ => Action::Spill,
    }
}

fn end(task: &Task, reg: usize) -> u32 {
    task.all.ranges[reg].last().map_or(0, |range| range.end)
}
