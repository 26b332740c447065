//! Blocking the signals, and waiting for them.

use std::os::unix::thread::JoinHandleExt;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::thread::{self, JoinHandle};
use std::{fs, io};

use nix::sys::pthread::pthread_kill;
use nix::sys::signal::{SigSet, Signal, raise};

use super::Interruption;

const ENDING_SIGNALS: [Signal; 3] = [Signal::SIGHUP, Signal::SIGINT, Signal::SIGTERM];

/// The signals that mustcov has blocked in this thread, until this is dropped. New threads inherit the block.
struct Blocked(SigSet);

/// A thread that takes the blocked signals.
struct Waiter {
    /// It ends with the signals that it took.
    thread: JoinHandle<SigSet>,
    is_dismissed: Arc<AtomicBool>,
    /// Only a signal ends a wait for signals.
    wake_up: Signal,
}

/// A signal during the work sets `interruption`, and afterwards reaches the host program's handler, if it has one.
pub fn watch<T>(interruption: &Interruption, work: impl FnOnce() -> T) -> io::Result<T> {
    let blocked = Blocked::new();
    let Some(wake_up) = blocked.0.iter().next() else { return Ok(work()) };
    let waiter = Waiter::start(blocked.0, wake_up, interruption.clone())?;
    // A waiter that outlived a panic would go on taking the host program's signals.
    let result = std::panic::catch_unwind(std::panic::AssertUnwindSafe(work));
    let taken = waiter.dismiss();
    drop(blocked);
    for signal in taken.iter().filter(|signal| has_handler(*signal)) {
        raise(signal)?;
    }
    Ok(result.unwrap_or_else(|panic| std::panic::resume_unwind(panic)))
}

impl Blocked {
    /// A signal that is blocked already is left to the host program, which may be waiting for it.
    fn new() -> Self {
        let before = SigSet::thread_get_mask().unwrap_or_else(|_| SigSet::all());
        let ours: SigSet = ENDING_SIGNALS.into_iter().filter(|signal| !before.contains(*signal)).collect();
        match ours.thread_block() {
            Ok(()) => Self(ours),
            Err(_) => Self(SigSet::empty()),
        }
    }
}

impl Drop for Blocked {
    fn drop(&mut self) {
        // The call fails only if it is malformed.
        let _ = self.0.thread_unblock();
    }
}

impl Waiter {
    fn start(signals: SigSet, wake_up: Signal, interruption: Interruption) -> io::Result<Self> {
        let is_dismissed = Arc::new(AtomicBool::new(false));
        let should_end = Arc::clone(&is_dismissed);
        let thread = thread::Builder::new().spawn(move || {
            let mut taken = SigSet::empty();
            while let Ok(signal) = signals.wait() {
                if signal == wake_up && should_end.load(Ordering::SeqCst) {
                    break;
                }
                taken.add(signal);
                interruption.0.store(true, Ordering::Relaxed);
            }
            taken
        })?;
        Ok(Self { thread, is_dismissed, wake_up })
    }

    /// Returns the signals that it took.
    fn dismiss(self) -> SigSet {
        self.is_dismissed.store(true, Ordering::SeqCst);
        // This fails only if the thread has ended already.
        let _ = pthread_kill(self.thread.as_pthread_t() as _, self.wake_up);
        self.thread.join().unwrap_or_else(|_| SigSet::empty())
    }
}

/// Only Linux tells this without `unsafe`.
fn has_handler(signal: Signal) -> bool {
    let status = fs::read_to_string("/proc/self/status").unwrap_or_default();
    let Some(caught) = status.lines().find_map(|line| line.strip_prefix("SigCgt:")) else { return false };
    let bit = 1 << (signal as u32 - 1);
    u128::from_str_radix(caught.trim(), 16).is_ok_and(|caught| caught & bit != 0)
}
