//! Compiles the source files of one command side by side.
//!
//! Messages still come in the order of the inputs, and stop at the first input that fails.

use super::input::{Input, path_of};
use crate::limits::STACK_BYTES;
use crate::toolbox::base::host::files;
use crate::toolbox::base::host::parallel;
use crate::toolbox::base::message::{hold, say};
use std::cmp::Reverse;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;

pub fn for_each<R: Send>(
    inputs: &[&Input],
    work: impl Fn(&Input) -> Result<R, String> + Sync,
) -> Result<Vec<R>, String> {
    let threads = parallel::threads();
    let share = inputs.iter().copied().map(size_of).sum::<u64>() / threads.max(1) as u64;
    let first_failure = AtomicUsize::new(usize::MAX);
    let do_one = |(index, input): (usize, &Input)| {
        if index > first_failure.load(Relaxed) {
            return None;
        }
        // A file that is more than a core's share of the whole uses threads of its own.
        let is_large = size_of(input) >= share;
        let (outcome, said) =
            hold(|| if is_large { work(input) } else { parallel::alone(|| work(input)) });
        if outcome.is_err() {
            first_failure.fetch_min(index, Relaxed);
        }
        Some((index, outcome, said))
    };
    // If a long file came last, the other cores would have nothing to do meanwhile.
    let mut numbered: Vec<_> = inputs.iter().copied().enumerate().collect();
    numbered.sort_by_cached_key(|&(_, input)| Reverse(size_of(input)));
    let all = parallel::for_each(numbered, threads, *STACK_BYTES, do_one);
    let mut done: Vec<_> = all.into_iter().flatten().collect();
    done.sort_by_key(|&(index, ..)| index);
    let mut results = Vec::new();
    for (_, outcome, said) in done {
        for message in said {
            say(message);
        }
        results.push(outcome?);
    }
    Ok(results)
}

fn size_of(input: &Input) -> u64 {
    path_of(input).and_then(files::about).map_or(0, |about| about.size)
}
