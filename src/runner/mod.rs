//! Running the checks' tools: on their fixtures, or on a repository. Only `prove` and `audit` come here.
#![expect(clippy::disallowed_types, reason = "this module starts tools, and times them")]

mod applies;
pub mod audit;
mod invocation;
mod output;
mod process;
pub mod prove;

use std::num::NonZeroUsize;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};

use rayon::prelude::*;
use serde::Serialize;
use signal_hook::consts;

use crate::coverage::Joined;
use crate::finding::{Refusal, Result};
use crate::inputs::Disk;
use crate::path::FilePath;
use crate::text::spelling;
use crate::vocabulary::CheckIndex;

#[cfg(unix)]
const ENDING_SIGNALS: [i32; 3] = [consts::SIGINT, consts::SIGTERM, consts::SIGHUP];
#[cfg(not(unix))]
const ENDING_SIGNALS: [i32; 2] = [consts::SIGINT, consts::SIGTERM];

pub struct Runner<'a> {
    joined: &'a Joined,
    /// The project's folder.
    disk: &'a Disk,
    /// The indices of the checks to run.
    checks: Vec<CheckIndex>,
    jobs: Option<NonZeroUsize>,
    /// Told how many of how many runs are done.
    progress: &'a (dyn Fn(usize, usize) + Sync),
    /// Set by Ctrl-C. The tools are in process groups of their own, so the terminal does not end them.
    interrupted: Arc<AtomicBool>,
}

/// Something that a tool found.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
pub struct Hit {
    /// Relative to the folder examined.
    pub file: Option<FilePath>,
    pub line: Option<usize>,
    pub message: String,
    /// The rule or check that the tool named.
    pub rule: Option<String>,
}

impl<'a> Runner<'a> {
    /// `only` limits the run to these checks, unless it is empty.
    pub fn new(
        joined: &'a Joined,
        disk: &'a Disk,
        only: &[String],
        jobs: Option<NonZeroUsize>,
        progress: &'a (dyn Fn(usize, usize) + Sync),
    ) -> Result<Self> {
        let registry = &joined.read().registry;
        if let Some(unknown) = only.iter().find(|id| registry.position(id).is_none()) {
            let help = spelling::suggest(unknown, registry.ids(), "name a check of the registry");
            return Err(Refusal::new(format!("the registry has no check `{unknown}`"), help));
        }
        let checks = registry
            .ids()
            .enumerate()
            .filter(|(_, id)| only.is_empty() || only.iter().any(|wanted| wanted == id));
        Ok(Self {
            joined,
            disk,
            checks: checks.map(|(index, _)| index.into()).collect(),
            jobs,
            progress,
            interrupted: Arc::default(),
        })
    }

    /// Works through the items in parallel. The results are in the items' order.
    fn each<T: Sync, R: Send>(&self, items: &[T], work: impl Fn(&T) -> R + Sync) -> Result<Vec<R>> {
        let pool =
            rayon::ThreadPoolBuilder::new().num_threads(self.jobs.map_or(0, NonZeroUsize::get)).build();
        let pool = pool.map_err(|error| {
            Refusal::new(format!("cannot start threads: {error}"), "try a smaller `--jobs`")
        })?;
        let hooks =
            ENDING_SIGNALS.map(|signal| signal_hook::flag::register(signal, Arc::clone(&self.interrupted)));
        let done = AtomicUsize::new(0);
        (self.progress)(0, items.len());
        let work = |item| {
            let result = work(item);
            (self.progress)(done.fetch_add(1, Ordering::Relaxed) + 1, items.len());
            result
        };
        let results = pool.install(|| items.par_iter().with_max_len(1).map(work).collect());
        for (hook, signal) in hooks.into_iter().zip(ENDING_SIGNALS) {
            // Without a hook the signal would now be ignored, so one that does the default takes its place.
            if hook.is_ok_and(signal_hook::low_level::unregister) {
                let _ =
                    signal_hook::flag::register_conditional_default(signal, Arc::new(AtomicBool::new(true)));
            }
        }
        if self.interrupted.load(Ordering::Relaxed) {
            Err(Refusal::new("interrupted", "the tools were ended, and nothing is left behind"))
        } else {
            Ok(results)
        }
    }
}
