//! Using every core where there is enough work to pay for the threads.

/// The results in the items' order. Fewer than `worth_it` items are done on this thread.
#[cfg(feature = "cli")]
pub fn map<T: Sync, R: Send>(items: &[T], worth_it: usize, work: impl Fn(&T) -> R + Send + Sync) -> Vec<R> {
    use rayon::prelude::*;
    if items.len() < worth_it {
        items.iter().map(work).collect()
    } else {
        items.par_iter().map(work).collect()
    }
}

/// A test suite keeps the cores busy by itself, so it need not compile a thread pool.
#[cfg(not(feature = "cli"))]
pub fn map<T, R>(items: &[T], _worth_it: usize, work: impl Fn(&T) -> R) -> Vec<R> {
    items.iter().map(work).collect()
}

/// Does the first on this thread, and the second beside it. If no thread can be started, it follows the first.
pub fn both<A, B: Send>(first: impl FnOnce() -> A, second: impl Fn() -> B + Sync) -> (A, B) {
    std::thread::scope(|scope| {
        let beside = std::thread::Builder::new().spawn_scoped(scope, &second);
        let first = first();
        match beside {
            Ok(thread) => (first, thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))),
            Err(_) => (first, second()),
        }
    })
}
