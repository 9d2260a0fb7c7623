//! Spreads work on functions over the processor's cores. The results come back in order, so the
//! output is the same, byte for byte, however many threads there are.

use std::sync::Mutex;

/// How many functions a thread takes at a time.
const BATCH: usize = 32;
/// More threads would only wait for the parser, which is not spread.
const MOST_THREADS: usize = 6;
pub const STACK_BYTES: usize = 64 << 20;

/// Calls `work` on each batch of `items`.
pub fn in_batches<T: Send, R: Send>(
    items: Vec<T>,
    threads: usize,
    work: impl Fn(Vec<T>) -> R + Sync,
) -> Vec<R> {
    let helpers = threads.min(items.len().div_ceil(BATCH)).saturating_sub(1);
    let mut items = items.into_iter();
    let batches = std::iter::from_fn(|| {
        Some(items.by_ref().take(BATCH).collect::<Vec<T>>()).filter(|batch| !batch.is_empty())
    });
    let (waiting, done) = (Mutex::new(batches.enumerate()), Mutex::new(Vec::new()));
    let take = || waiting.lock().ok()?.next();
    let worker = || {
        let results: Vec<_> =
            std::iter::from_fn(take).map(|(index, batch)| (index, work(batch))).collect();
        if let Ok(mut done) = done.lock() {
            done.extend(results);
        }
    };
    std::thread::scope(|scope| {
        // If the system refuses a thread, the others do its share.
        (0..helpers).for_each(|_| {
            _ = std::thread::Builder::new().stack_size(STACK_BYTES).spawn_scoped(scope, worker)
        });
        worker();
    });
    let mut done = done.into_inner().unwrap_or_default();
    done.sort_by_key(|&(index, _)| index);
    done.into_iter().map(|(_, result)| result).collect()
}

/// `MINIC_THREADS`, or else as many as there are cores.
pub fn threads() -> usize {
    let asked = std::env::var("MINIC_THREADS").ok().and_then(|count| count.parse().ok());
    asked.unwrap_or_else(|| {
        std::thread::available_parallelism().map_or(1, usize::from).min(MOST_THREADS)
    })
}
