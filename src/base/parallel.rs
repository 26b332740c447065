//! Using every core where there is enough work to pay for the threads.

use std::num::NonZeroUsize;
use std::sync::LazyLock;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::thread::{self, ScopedJoinHandle};

use rayon::prelude::*;
use rayon::{ThreadPool, ThreadPoolBuilder};

/// From this many clauses or citations on, a pass over them pays for threads.
pub const MANY_ITEMS: usize = 100;

/// The cores that some work may use. With only one, or if no thread can be started, it is done in order.
#[derive(Clone, Copy)]
pub struct Cores(Option<&'static ThreadPool>);

impl Cores {
    pub const ONE: Self = Self(None);

    pub fn all() -> Self {
        static POOL: LazyLock<Option<ThreadPool>> = LazyLock::new(|| {
            let pool = ThreadPoolBuilder::new().num_threads(core_count().get());
            // A thread stays in the pool for good, which suits only the one that lasts as long as the process.
            let pool =
                if thread::current().name() == Some("main") { pool.use_current_thread() } else { pool };
            (core_count() > NonZeroUsize::MIN).then(|| spread(pool))?
        });
        Self(POOL.as_ref())
    }

    /// All of them from `worth_it` items on. Without optimisation, an item takes ten times as long.
    pub fn for_items(items: usize, worth_it: usize) -> Self {
        let work = if cfg!(debug_assertions) { items.saturating_mul(10) } else { items };
        if items > 1 && work >= worth_it { Self::all() } else { Self::ONE }
    }

    /// Into how many to divide one long piece of work, so that a core that gets the easy ones does not wait for long.
    pub fn pieces(self) -> usize {
        const FOR_EACH_CORE: usize = 8;
        self.0.map_or(1, |pool| FOR_EACH_CORE * pool.current_num_threads())
    }

    /// The items in one run for each core, or in more if those would be long.
    pub fn runs<T>(self, items: &[T]) -> Vec<&[T]> {
        const LONG_RUN: usize = 1_000;
        let count =
            (items.len() / LONG_RUN).clamp(self.0.map_or(1, ThreadPool::current_num_threads), self.pieces());
        items.chunks(items.len().div_ceil(count).max(1)).collect()
    }

    /// The results in the items' order.
    pub fn map<'a, T: Sync, R: Send>(self, items: &'a [T], work: impl Fn(&'a T) -> R + Sync) -> Vec<R> {
        const RUNS_IN_A_PIECE: usize = 16;
        match self.0 {
            Some(pool) => {
                let longest_run = items.len().div_ceil(RUNS_IN_A_PIECE * self.pieces()).max(1);
                pool.install(|| items.par_iter().with_max_len(longest_run).map(&work).collect())
            }
            None => items.iter().map(work).collect(),
        }
    }

    pub fn both<A: Send, B: Send>(
        self,
        first: impl FnOnce() -> A + Send,
        second: impl FnOnce() -> B + Send,
    ) -> (A, B) {
        match self.0 {
            Some(pool) => pool.join(first, second),
            None => (first(), second()),
        }
    }
}

/// A pool whose threads start on cores of their own, and are free from there. In a virtual machine, Linux may keep new
/// threads on their parent's core for 5 to 15 ms, which is a third of a usual run.
#[cfg(target_os = "linux")]
fn spread(pool: ThreadPoolBuilder) -> Option<ThreadPool> {
    use nix::sched::{CpuSet, sched_getaffinity, sched_getcpu, sched_setaffinity};
    let this_thread = nix::unistd::Pid::from_raw(0);
    let (Ok(allowed), Ok(here)) = (sched_getaffinity(this_thread), sched_getcpu()) else {
        return pool.build().ok();
    };
    let move_to = move |core| {
        let mut own = CpuSet::new();
        own.set(core)?;
        sched_setaffinity(this_thread, &own)?;
        sched_setaffinity(this_thread, &allowed)
    };
    let mut others =
        (here + 1..CpuSet::count()).chain(0..here).filter(|core| allowed.is_set(*core) == Ok(true));
    let start = |worker: rayon::ThreadBuilder| {
        let core = others.next();
        let work = move || {
            _ = core.map(move_to);
            worker.run();
        };
        thread::Builder::new().spawn(work).map(drop)
    };
    // They have to run before they can move.
    pool.spawn_handler(start).build().ok().inspect(|_| thread::yield_now())
}

#[cfg(not(target_os = "linux"))]
fn spread(pool: ThreadPoolBuilder) -> Option<ThreadPool> {
    pool.build().ok()
}

pub fn core_count() -> NonZeroUsize {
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
    Cores::for_items(items.len(), worth_it).map(items, work)
}

/// For work that mostly waits, such as for a tool. The items are started in order. This thread is one of the
/// `threads`, and does the share of any that cannot be started.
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
        for cores in [Cores::ONE, Cores::all()] {
            assert_eq!(cores.map(&items, |item| item * 2), doubled);
            assert_eq!(cores.runs(&items).concat(), items);
        }
    }

    #[cfg(target_os = "linux")]
    #[test]
    fn no_thread_stays_tied_to_a_core() {
        let allowed = || nix::sched::sched_getaffinity(nix::unistd::Pid::from_raw(0)).unwrap();
        let pool = spread(ThreadPoolBuilder::new().num_threads(3)).unwrap();
        assert_eq!(pool.broadcast(|_| allowed()), [allowed(); 3]);
    }
}
