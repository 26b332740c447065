//! Running the checks' probes and tools: on their fixtures, or on a repository. Only `prove`, `audit` and `--run` come here.
#![expect(clippy::disallowed_types, reason = "this module starts tools, and times them")]

mod attribution;
pub mod audit;
pub mod catalogue;
mod fixture;
mod invocation;
pub mod output;
pub mod probe;
mod process;
pub mod prove;
mod signals;
mod tool;

use std::num::NonZeroUsize;
use std::sync::atomic::{AtomicUsize, Ordering};

use serde::Serialize;

use self::signals::Interruption;
use crate::base::finding::{Code, Finding, Place, Refusal, Result};
use crate::base::parallel;
use crate::base::path::FilePath;
use crate::base::text::spelling;
use crate::coverage::Joined;
use crate::files::{Disk, Inputs};
use crate::sources::registry::Check;

pub struct Runner<'a> {
    joined: &'a Joined,
    inputs: &'a Inputs,
    /// The project's folder.
    root: &'a Disk,
    /// Those to run.
    checks: Vec<&'a Check>,
    jobs: Option<NonZeroUsize>,
    progress: Progress<'a>,
    interruption: Interruption,
}

/// What `prove` and `audit` run, and how.
#[derive(clap::Args)]
pub struct Scope {
    /// Run only this check; repeatable
    #[arg(long = "check", value_name = "ID")]
    pub checks: Vec<String>,
    /// How many tools may run at once [default: one for each core]
    #[arg(long, short)]
    pub jobs: Option<NonZeroUsize>,
}

/// Is told how many runs are done, and how many there are.
pub type Progress<'a> = &'a (dyn Fn(usize, usize) + Sync);

/// Something that a tool found.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize)]
pub struct ToolFinding {
    /// Relative to the folder examined.
    pub file: Option<FilePath>,
    pub line: Option<usize>,
    pub message: String,
    /// The rule or check that the tool named.
    pub rule: Option<String>,
}

impl<'a> Runner<'a> {
    pub fn new(
        joined: &'a Joined,
        inputs: &'a Inputs,
        root: &'a Disk,
        scope: &Scope,
        progress: Progress<'a>,
    ) -> Result<Self> {
        let registry = &joined.read().registry;
        if let Some(unknown) = scope.checks.iter().find(|id| registry.position(id).is_none()) {
            let help = spelling::suggest(unknown, registry.ids(), "name a check of the registry");
            return Err(Refusal::new(format!("the registry has no check `{unknown}`"), help));
        }
        let checks = registry.checks.iter().filter(|check| scope.includes(check)).collect();
        let interruption = Interruption::default();
        Ok(Self { joined, inputs, root, checks, jobs: scope.jobs, progress, interruption })
    }

    fn threads(&self) -> NonZeroUsize {
        self.jobs.unwrap_or_else(parallel::cores)
    }

    /// Works through the items in parallel. The results are in the items' order.
    fn each<T: Sync, R: Send>(&self, items: &[T], work: impl Fn(&T) -> R + Sync) -> Result<Vec<R>> {
        let done = AtomicUsize::new(0);
        let work_and_count = |item: &T| {
            let result = work(item);
            (self.progress)(done.fetch_add(1, Ordering::Relaxed) + 1, items.len());
            result
        };
        // The threads are started under the watch, so that they block the signals too.
        let watched = signals::watch(&self.interruption, || {
            (self.progress)(0, items.len());
            parallel::map_on(self.threads(), items, work_and_count)
        });
        if self.interruption.has_happened() {
            return Err(Refusal::new("interrupted", "the tools were ended, and nothing is left behind"));
        }
        watched.map_err(|error| {
            Refusal::new(format!("cannot start a thread: {error}"), "end some other programs")
        })
    }
}

/// For a check that gave no answer, or none that counts.
fn failure(check: &Check, message: String) -> Finding {
    let finding = Finding::new(Code::ToolError, check.place.clone(), message);
    if check.details.probe.decides() {
        finding.help("correct the expression, or the file that it could not read")
    } else {
        finding
    }
}

impl Scope {
    pub fn includes(&self, check: &Check) -> bool {
        self.checks.is_empty() || self.checks.iter().any(|id| id == check.id.as_str())
    }
}

impl ToolFinding {
    pub fn place(&self) -> Place {
        let file = self.file.clone().unwrap_or_default();
        match self.line {
            None | Some(0) => Place::File(file),
            Some(line) => Place::Line(file, line),
        }
    }
}
