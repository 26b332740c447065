//! Noticing Ctrl-C, SIGTERM and SIGHUP while tools run. The tools are in process groups of their own, so nothing
//! else would end them.

use std::io;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, LazyLock, Once};

use signal_hook::{consts, flag};

use crate::base::finding::{Refusal, Result};

const ENDING_SIGNALS: &[i32] = &[
    consts::SIGINT,
    consts::SIGTERM,
    #[cfg(unix)]
    consts::SIGHUP,
];

static HAS_ARRIVED: LazyLock<Arc<AtomicBool>> = LazyLock::new(Arc::default);
/// A handler cannot be removed again, so while this is set it ends the process, as if there were none.
static IS_IDLE: LazyLock<Arc<AtomicBool>> = LazyLock::new(Arc::default);

/// Does work that runs tools, and that ends them once [`has_arrived`].
pub fn watch<T>(work: impl FnOnce() -> T) -> Result<T> {
    static INSTALLED: Once = Once::new();
    // It fails only for a signal that cannot be handled.
    INSTALLED.call_once(|| drop(ENDING_SIGNALS.iter().copied().try_for_each(install)));
    IS_IDLE.store(false, Ordering::SeqCst);
    let result = work();
    IS_IDLE.store(true, Ordering::SeqCst);
    if HAS_ARRIVED.swap(false, Ordering::SeqCst) {
        return Err(Refusal::new("interrupted", "the tools were ended, and nothing is left behind"));
    }
    Ok(result)
}

pub fn has_arrived() -> bool {
    HAS_ARRIVED.load(Ordering::SeqCst)
}

fn install(signal: i32) -> io::Result<()> {
    flag::register(signal, Arc::clone(&HAS_ARRIVED))?;
    flag::register_conditional_default(signal, Arc::clone(&IS_IDLE)).map(drop)
}
