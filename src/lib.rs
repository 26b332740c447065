//! Joins every MUST of a standard to the checks, decisions and tests behind it, and fails when they drift apart.
//!
//! As a drift guard in a test suite:
//!
//! ```no_run
//! mustcov::assert_fresh(env!("CARGO_MANIFEST_DIR"));
//! ```
//!
//! Before a release, [`assert_releasable`] also fails on warnings.
//!
//! As an xtask, so that `Cargo.lock` pins the version:
//!
//! ```no_run
//! fn main() -> std::process::ExitCode {
//!     mustcov::run(std::env::args_os())
//! }
//! ```
//!
//! For anything else, serialize a [`Project`]'s report: its JSON is the data contract.
//!
//! The default feature `cli` holds `run` and all that only it needs. A drift guard builds faster without it.
// What the rooms below offer to the commands then has no caller. The default build still finds all dead code.
#![cfg_attr(not(feature = "cli"), expect(dead_code, unused_imports))]

mod base;
#[cfg(feature = "cli")]
mod cli;
#[cfg(feature = "cli")]
mod commands;
mod config;
mod coverage;
mod files;
mod markup;
mod project;
mod render;
mod sources;

use std::fmt;
use std::path::Path;

use self::base::finding;
use self::base::finding::human::{self, Extent};
use self::base::phrase;
use self::project::Strictness;
#[cfg(fuzzing)]
pub use cli::fuzz;
#[cfg(feature = "cli")]
pub use cli::run;

/// All of `mustcov check`, as a test. It reads the nearest `mustcov.toml` from `dir` upward, and writes nothing.
///
/// # Panics
///
/// If `mustcov check` would fail. The message holds every finding.
#[track_caller]
pub fn assert_fresh(dir: impl AsRef<Path>) {
    assert_passes(dir.as_ref(), Strictness::AsConfigured);
}

/// All of `mustcov check --release`, as a test: [`assert_fresh`], but warnings fail too.
///
/// # Panics
///
/// If `mustcov check --release` would fail. The message holds every finding.
#[track_caller]
pub fn assert_releasable(dir: impl AsRef<Path>) {
    assert_passes(dir.as_ref(), Strictness::Release);
}

#[track_caller]
fn assert_passes(dir: &Path, strictness: Strictness) {
    let findings = project::locate(dir).and_then(|disk| project::Project::open(&disk)?.check(strictness));
    let report = match findings {
        Ok(findings) if !findings.iter().any(finding::Finding::is_error) => return,
        Ok(findings) => human::findings(&findings, Extent::FirstFew),
        Err(refusal) => human::refusal(&refusal),
    };
    let command = match strictness {
        Strictness::AsConfigured => "mustcov check",
        Strictness::Release => "mustcov check --release",
    };
    panic!("`{command}` fails:\n\n{}", phrase::without_commands(&human::unstyled(&report)));
}

/// A project, read and joined.
pub struct Project(project::Project);

/// Why a project could not be read. It displays as the file, the line, the cause and the remedy.
#[derive(Debug)]
pub struct Error(finding::Refusal);

impl Project {
    /// Reads the project of the nearest `mustcov.toml`, from `dir` upward.
    ///
    /// # Errors
    ///
    /// If a file is missing or malformed. Findings are no error: they are part of the report.
    pub fn load(dir: impl AsRef<Path>) -> Result<Self, Error> {
        project::locate(dir.as_ref()).and_then(|disk| project::Project::open(&disk)).map(Self).map_err(Error)
    }

    /// The whole join. It serializes as `mustcov report --format json` prints it.
    pub fn report(&self) -> impl serde::Serialize + '_ {
        self.0.report()
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

impl std::error::Error for Error {}

impl fmt::Debug for Project {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Project").finish_non_exhaustive()
    }
}

/// The settings of every property test: quick, and the same on every run.
#[cfg(test)]
fn seeded() -> proptest::test_runner::Config {
    let rng_seed = proptest::test_runner::RngSeed::Fixed(2119);
    proptest::test_runner::Config { rng_seed, failure_persistence: None, ..Default::default() }
}

#[cfg(test)]
mod tests {

    /// It stands here, and not with the tests of the binary, so that it also runs without the feature `cli`.
    #[test]
    fn the_drift_guard_finds_this_project_fresh() {
        crate::assert_fresh(env!("CARGO_MANIFEST_DIR"));
    }
}
