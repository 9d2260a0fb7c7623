//! Unrolling: writes out each round of a short loop whose count is a constant.
//!
//!     i = 0                       i = 0
//!     L1: [p + i*4] = i           [p + i*4] = i
//!     i = i + 1                   i = i + 1
//!     if i < 2 goto L1            [p + i*4] = i
//!                                 i = i + 1
//!
//! That saves the tests, but above all the counter is then a constant in each copy, and folds away.

use super::body::Body;
use super::edits::Edits;
use super::nest::Nest;
use super::stretch::{copy_of, stretch};

const MOST_ROUNDS: i64 = 16;
/// The most instructions that all the rounds may have together.
const LONGEST: usize = 320;

pub fn unroll(nest: &Nest, edits: &mut Edits) {
    for &id in &nest.open {
        let Some(insts) = stretch(nest, id, LONGEST) else { continue };
        let Some(evolution) = nest.evolution(id) else { continue };
        let Some(counter) = nest.counter(id, &evolution) else { continue };
        let Some(rounds @ ..=MOST_ROUNDS) = nest.rounds(id, &counter) else { continue };
        if rounds as usize * insts.len() > LONGEST {
            continue;
        }
        let body = Body::new(nest, id);
        let round = &nest.f.insts[insts.start..counter.test_at];
        for _ in 1..rounds {
            for inst in copy_of(round, &body, nest, edits) {
                edits.insert(counter.test_at, inst);
            }
        }
        edits.remove(counter.test_at, nest.f.insts[counter.test_at]);
    }
}
