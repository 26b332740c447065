//! Using every core where there is enough work to pay for the threads.

use rayon::prelude::*;

/// The results in the items' order. Fewer than `worth_it` items are done on this thread.
pub fn map<T: Sync, R: Send>(items: &[T], worth_it: usize, work: impl Fn(&T) -> R + Send + Sync) -> Vec<R> {
    if items.len() < worth_it {
        items.iter().map(work).collect()
    } else {
        items.par_iter().map(work).collect()
    }
}

/// Does the first on this thread, and the second beside it.
pub fn both<A, B: Send>(first: impl FnOnce() -> A, second: impl Fn() -> B + Sync) -> (A, B) {
    std::thread::scope(|scope| {
        let beside = std::thread::Builder::new().spawn_scoped(scope, &second);
        let first = first();
        let joined =
            beside.map(|thread| thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)));
        (first, joined.unwrap_or_else(|_| second()))
    })
}
