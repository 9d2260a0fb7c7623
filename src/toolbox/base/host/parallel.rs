//! Spreads work on functions over the processor's cores. The results come back in order, so the
//! output is the same, byte for byte, however many threads there are.

use crate::toolbox::base::message::MIB;
use std::cell::Cell;
use std::sync::{LazyLock, Mutex};
use std::thread;

/// How many functions a thread takes at a time.
const BATCH: usize = 32;
/// More threads would only wait for the parser, which is not spread.
const MOST_THREADS: usize = 6;
pub const STACK_BYTES: usize = 64 * MIB;

thread_local! {
    static IS_ALONE: Cell<bool> = const { Cell::new(false) };
}

/// Calls `work` on each batch of `items`.
pub fn in_batches<T: Send, R: Send>(
    items: Vec<T>,
    threads: usize,
    work: impl Fn(Vec<T>) -> R + Sync,
) -> Vec<R> {
    for_each(cut_up(items), threads, STACK_BYTES, work)
}

/// Calls `work` on each of the `items`. The threads that help have stacks of `stack_bytes`.
pub fn for_each<T: Send, R: Send>(
    items: Vec<T>,
    threads: usize,
    stack_bytes: usize,
    work: impl Fn(T) -> R + Sync,
) -> Vec<R> {
    let helpers = threads.min(items.len()).saturating_sub(1);
    let waiting = Mutex::new(items.into_iter().enumerate());
    let done = Mutex::new(Vec::new());
    // The lock is held only while an item is taken, and not while it is worked on.
    let take = || waiting.lock().ok()?.next();
    let worker = || {
        while let Some((index, item)) = take() {
            let result = work(item);
            if let Ok(mut done) = done.lock() {
                done.push((index, result));
            }
        }
    };
    thread::scope(|scope| {
        for _ in 0..helpers {
            // If the system refuses a thread, the others do its share.
            _ = thread::Builder::new().stack_size(stack_bytes).spawn_scoped(scope, worker);
        }
        worker();
    });
    let mut done = done.into_inner().unwrap_or_default();
    done.sort_by_key(|&(index, _)| index);
    done.into_iter().map(|(_, result)| result).collect()
}

fn cut_up<T>(items: Vec<T>) -> Vec<Vec<T>> {
    let mut items = items.into_iter();
    let mut batches = Vec::new();
    while items.len() > 0 {
        batches.push(items.by_ref().take(BATCH).collect());
    }
    batches
}

/// How many threads the work at hand may use.
pub fn threads() -> usize {
    static ALLOWED: LazyLock<usize> = LazyLock::new(allowed);
    if IS_ALONE.get() { 1 } else { *ALLOWED }
}

/// `MINIC_THREADS`, or else as many as there are cores.
fn allowed() -> usize {
    if let Ok(asked) = std::env::var("MINIC_THREADS")
        && let Ok(count) = asked.parse()
    {
        return count;
    }
    let cores = thread::available_parallelism().map_or(1, usize::from);
    cores.min(MOST_THREADS)
}

/// Does `work` with no help, for when the other cores have work of their own.
pub fn alone<R>(work: impl FnOnce() -> R) -> R {
    let before = IS_ALONE.replace(true);
    let result = work();
    IS_ALONE.set(before);
    result
}

/// Work that goes on while its starter does something else.
pub struct Task<R>(thread::JoinHandle<R>);

impl<R: Send + 'static> Task<R> {
    /// The system may refuse a thread.
    pub fn start(stack_bytes: usize, work: impl FnOnce() -> R + Send + 'static) -> Option<Task<R>> {
        thread::Builder::new().stack_size(stack_bytes).spawn(work).ok().map(Task)
    }

    pub fn finish(self) -> R {
        self.0.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
    }
}
