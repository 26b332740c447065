//! Noticing Ctrl-C, SIGTERM and SIGHUP while tools run. The tools are in process groups of their own, so nothing
//! else would end them.
//!
//! A handler would belong to the whole process, and could not be removed again without `unsafe`. So the signals are
//! blocked instead, and a thread waits for them. A thread that exists already and does not block them can still be
//! sent one, which then has the effect that the host program gave it.

#[cfg(unix)]
mod unix;

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

#[cfg(unix)]
pub use unix::watch;

/// Whether one of the signals has arrived.
#[derive(Clone, Default)]
pub struct Interruption(Arc<AtomicBool>);

impl Interruption {
    pub fn has_happened(&self) -> bool {
        self.0.load(Ordering::Relaxed)
    }
}

/// Here the tools share the console, whose Ctrl-C ends them.
#[cfg(not(unix))]
pub fn watch<T>(_: &Interruption, work: impl FnOnce() -> T) -> std::io::Result<T> {
    Ok(work())
}
