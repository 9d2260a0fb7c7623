//! Unrolling: writes out each round of a short loop whose count is a constant.
//!
//!     i = 0                       i = 0
//!     L1: [p + i*4] = i           [p + i*4] = i
//!     i = i + 1                   i = i + 1
//!     if i < 2 goto L1            [p + i*4] = i
//!                                 i = i + 1
//!
//! That saves the tests, but above all the counter is then a constant in each copy, and folds away.
//!
//! From `x - 1` to `x + 1` is three rounds too, unless one of those wraps. The first test would
//! show that, so it stays. So does the last of `<=`, which never fails if the bound is `INT_MAX`.

use super::body::Body;
use super::edits::Edits;
use super::nest::Nest;
use super::stretch::{copy_of, stretch};
use crate::ir::{Inst, Label, Odds, Op};
use crate::toolbox::ir::loops::LoopId;

const MOST_ROUNDS: i64 = 16;
/// The most instructions that all the rounds may have together.
const LONGEST: usize = 320;

pub fn unroll(nest: &Nest, edits: &mut Edits) {
    for &id in &nest.open {
        write_out(nest, id, edits);
    }
}

/// Returns `None`, with nothing changed, if the loop is of another kind.
fn write_out(nest: &Nest, id: LoopId, edits: &mut Edits) -> Option<()> {
    let insts = stretch(nest, id, LONGEST)?;
    let evolution = nest.evolution(id)?;
    let counter = nest.counter(id, &evolution)?;
    let sure_rounds = nest.rounds(id, &counter);
    let rounds = match sure_rounds {
        Some(rounds) => rounds,
        None => counter.rounds_over(nest.distance(id, &counter, &evolution)?)?,
    };
    if rounds > MOST_ROUNDS || rounds as usize * insts.len() > LONGEST {
        return None;
    }

    let body = Body::new(nest, id);
    let test_at = counter.test_at;
    let test = nest.f.insts[test_at];
    let end = sure_rounds.is_none().then(|| edits.new_label());
    if let Some(end) = end {
        edits.insert(test_at, leaving(test, end));
    }
    let mut last_test = test;
    for _ in 1..rounds {
        let mut round = copy_of(&nest.f.insts[insts.clone()], &body, nest, edits);
        last_test = round.pop()?;
        for inst in round {
            edits.insert(test_at, inst);
        }
    }
    let Some(end) = end else {
        edits.remove(test_at, test);
        return Some(());
    };
    if counter.may_equal_bound() {
        edits.insert(test_at, hardly_ever(last_test, nest.f.targets(&test.op)[0]));
    }
    edits.replace(test_at, Inst { op: Op::Label(end), ..test });
    Some(())
}

/// The loop's `test`, turned round so that it jumps to `end` where it would have fallen out.
fn leaving(mut test: Inst, end: Label) -> Inst {
    if let Op::Branch { when, .. } = &mut test.op {
        *when = !*when;
    }
    hardly_ever(test, end)
}

fn hardly_ever(mut test: Inst, label: Label) -> Inst {
    if let Op::Branch { odds, target, .. } = &mut test.op {
        *odds = Odds::Hardly;
        *target = label;
    }
    test
}
