//! `check`: every finding, and no file written.

use super::Project;
use crate::base::finding::{Finding, Level, Result};
use crate::render::pages::orphans::Outputs;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Strictness {
    AsConfigured,
    /// Every warning is an error, and `check` looks for orphans in the whole project.
    Release,
}

impl Strictness {
    pub fn apply(self, mut findings: Vec<Finding>) -> Vec<Finding> {
        if self == Self::Release {
            for finding in &mut findings {
                finding.level = Level::Error;
            }
        }
        findings
    }
}

impl Project {
    pub fn check(&self, strictness: Strictness) -> Result<Vec<Finding>> {
        let mut findings = self.plan()?.findings;
        if strictness == Strictness::Release {
            let orphans = Outputs::new(self.config(), &self.inputs).orphans_anywhere(&findings)?;
            findings.extend(self.at_their_levels(orphans));
        }
        findings.extend_from_slice(self.findings_of_results());
        Ok(strictness.apply(findings))
    }

    /// Freeing a project takes a tenth of a check, and a process that is about to end need not wait for it.
    pub fn discard(self) {
        const FEWEST_FOR_A_THREAD: usize = 100;
        let coverage = self.coverage();
        if coverage.clauses.len() + coverage.citations.len() >= FEWEST_FOR_A_THREAD {
            // If no thread can be started, it is freed here instead.
            let _ = std::thread::Builder::new().spawn(move || drop(self));
        }
    }
}
