//! `check`: every finding, and no file written.

use crate::coverage::rules::failing_tests;
use crate::evidence::junit::TestResults;
use crate::finding::{Finding, Level, Result};
use crate::inputs::{Disk, Glob, Ignored, Inputs};
use crate::pages::orphans::Outputs;
use crate::project::Project;
use crate::vocabulary::Format;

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
    pub fn check(&self, results: Option<&TestResults>, strictness: Strictness) -> Result<Vec<Finding>> {
        let mut findings = self.plan()?.findings;
        // Format 1 knows `orphan-page` too, so the table of codes cannot keep this from it.
        if strictness == Strictness::Release && self.config().format >= Format::Two {
            let orphans = Outputs::new(self.config(), &self.inputs).orphans_anywhere(&findings)?;
            findings.extend(self.at_their_levels(orphans));
        }
        if let Some(results) = results {
            findings.extend(self.at_their_levels(failing_tests(
                &self.read().ledger,
                self.coverage(),
                results,
            )));
        }
        Ok(strictness.apply(findings))
    }
}

/// Reads the JUnit files that these globs match, from the folder `here`. None if there is no glob.
pub fn test_results(globs: &[Glob], here: &Disk) -> Result<Option<TestResults>> {
    if globs.is_empty() {
        return Ok(None);
    }
    let inputs = Inputs::new(here.clone());
    let mut results = TestResults::default();
    for glob in globs {
        for path in inputs.matching(glob, Ignored::Listed)? {
            // Surefire's folder holds a text file beside each report.
            if path == *glob.as_path() || !path.has_extension("txt") {
                results.add(&inputs.required(&path)?)?;
            }
        }
    }
    Ok(Some(results))
}
