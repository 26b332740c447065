//! Using every core where there is enough work to pay for the threads. Each thread ends before the call returns.

use std::num::NonZeroUsize;
use std::sync::LazyLock;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::thread::{self, ScopedJoinHandle};

/// From this many clauses on, a pass over them pays for a thread.
pub const MANY_CLAUSES: usize = 500;

pub fn cores() -> NonZeroUsize {
    // Asking takes a dozen system calls.
    static CORES: LazyLock<NonZeroUsize> =
        LazyLock::new(|| thread::available_parallelism().unwrap_or(NonZeroUsize::MIN));
    *CORES
}

/// The results in the items' order. Fewer than `worth_it` items are done on this thread.
pub fn map<'a, T: Sync, R: Send>(
    items: &'a [T],
    worth_it: usize,
    work: impl Fn(&'a T) -> R + Sync,
) -> Vec<R> {
    map_on(threads_for(items.len(), worth_it), items, work)
}

pub fn threads_for(items: usize, worth_it: usize) -> NonZeroUsize {
    if items < worth_it { NonZeroUsize::MIN } else { cores() }
}

/// This thread is one of the `threads`, and does the share of any that cannot be started.
pub fn map_on<'a, T: Sync, R: Send>(
    threads: NonZeroUsize,
    items: &'a [T],
    work: impl Fn(&'a T) -> R + Sync,
) -> Vec<R> {
    let next = AtomicUsize::new(0);
    let take_turns = || {
        let turns = std::iter::from_fn(|| {
            let position = next.fetch_add(1, Ordering::Relaxed);
            items.get(position).map(|item| (position, work(item)))
        });
        turns.collect::<Vec<_>>()
    };
    let mut results = thread::scope(|scope| {
        let start = |_| thread::Builder::new().spawn_scoped(scope, take_turns).ok();
        let others: Vec<_> = (1..threads.get().min(items.len())).map_while(start).collect();
        let mut results = take_turns();
        results.extend(others.into_iter().flat_map(result_of));
        results
    });
    results.sort_by_key(|(position, _)| *position);
    results.into_iter().map(|(_, result)| result).collect()
}

/// Does the first on this thread, and the second beside it. If no thread can be started, it follows the first.
pub fn both<A, B: Send>(first: impl FnOnce() -> A, second: impl Fn() -> B + Sync) -> (A, B) {
    thread::scope(|scope| {
        let beside = thread::Builder::new().spawn_scoped(scope, &second);
        let first = first();
        (first, beside.map_or_else(|_| second(), result_of))
    })
}

/// Does the work on a stack of this many bytes. If no thread can be started, it is done on this one.
pub fn with_stack<R: Send>(size: usize, work: impl Fn() -> R + Sync) -> R {
    thread::scope(|scope| {
        thread::Builder::new().stack_size(size).spawn_scoped(scope, &work).map_or_else(|_| work(), result_of)
    })
}

fn result_of<R>(thread: ScopedJoinHandle<R>) -> R {
    thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn results_are_in_the_order_of_the_items_on_any_number_of_threads() {
        let items: Vec<usize> = (0..500).collect();
        let doubled: Vec<usize> = items.iter().map(|item| item * 2).collect();
        for threads in [1, 2, 7, 1000].into_iter().filter_map(NonZeroUsize::new) {
            assert_eq!(map_on(threads, &items, |item| item * 2), doubled);
        }
    }
}
