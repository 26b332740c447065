//! `prove` and `audit`: the operations that run the checks' tools.

use foldhash::HashSet;

use super::runner::audit::Audit;
use super::runner::prove::Proofs;
use super::runner::{Progress, Runner, Scope};
use crate::base::finding::{Code, Finding, Place, Result};
use crate::files::Disk;
use crate::project::Project;
use crate::project::check::Strictness;
use crate::sources::registry::Check;

/// All findings in it are at the levels that the config gives them.
pub struct Audited<'a> {
    pub audit: Audit<'a>,
    pub violations: Vec<Violation<'a>>,
}

/// Something that a tool found in the repository, and the check that it is filed under.
pub struct Violation<'a> {
    pub check: &'a Check,
    pub severity: Option<&'a str>,
    pub finding: Finding,
}

impl Project {
    pub fn prove<'a>(
        &'a self,
        root: &'a Disk,
        scope: &Scope,
        strictness: Strictness,
        progress: Progress<'a>,
    ) -> Result<Proofs<'a>> {
        let proofs = Runner::new(&self.joined, &self.inputs, root, scope, progress)?.prove()?;
        Ok(Proofs { findings: self.with_doubts(proofs.findings, scope, strictness), ..proofs })
    }

    pub fn audit<'a>(
        &'a self,
        root: &'a Disk,
        target: &Disk,
        scope: &Scope,
        strictness: Strictness,
        progress: Progress<'a>,
    ) -> Result<Audited<'a>> {
        let audit = Runner::new(&self.joined, &self.inputs, root, scope, progress)?.audit(target)?;
        let violations = self.violations(&audit, strictness);
        let findings = self.with_doubts(audit.findings, scope, strictness);
        Ok(Audited { audit: Audit { findings, ..audit }, violations })
    }

    /// A run's own findings, and those of `check` that make its result mean less: a cited check that
    /// is gone did not run, and one that takes the findings of others may have fired for their sake.
    fn with_doubts(&self, own: Vec<Finding>, scope: &Scope, strictness: Strictness) -> Vec<Finding> {
        let run = self.read().registry.checks.iter().filter(|check| scope.includes(check));
        let places: HashSet<_> = run.map(|check| (check.place.file(), check.place.span())).collect();
        let doubts = self.findings.iter().filter(|Finding { code, place, .. }| match code {
            Code::UnknownCheck => true,
            Code::SharedRule => places.contains(&(place.file(), place.span())),
            _ => false,
        });
        strictness.apply(doubts.cloned().chain(self.at_their_levels(own)).collect())
    }

    /// They get their level together, since a ceiling counts those of all checks.
    fn violations<'a>(&'a self, audit: &Audit<'a>, strictness: Strictness) -> Vec<Violation<'a>> {
        let found =
            audit.checks.iter().flat_map(|result| result.findings.iter().map(move |found| (result, found)));
        let findings = found.clone().map(|(result, found)| {
            Finding::new(Code::Violation, found.place(), format!("{}: {}", result.check, found.message))
        });
        let findings = strictness.apply(self.at_their_levels(findings.collect()));
        found
            .zip(findings)
            .map(|((result, _), finding)| Violation {
                check: result.declared,
                severity: result.severity,
                finding,
            })
            .collect()
    }
}

impl Audited<'_> {
    /// The violations. One that is about the whole repository is put in the file that stands for that.
    pub fn violations_in_files(&self) -> Vec<Finding> {
        let mut findings: Vec<Finding> =
            self.violations.iter().map(|violation| violation.finding.clone()).collect();
        if let Some(front_file) = &self.audit.front_file {
            for finding in findings.iter_mut().filter(|finding| finding.place.file().as_str().is_empty()) {
                finding.place = Place::File(front_file.clone());
            }
        }
        findings
    }

    /// Those about the audit itself, then the violations.
    pub fn all_findings(&self) -> Vec<Finding> {
        let violations = self.violations.iter().map(|violation| &violation.finding);
        self.audit.findings.iter().chain(violations).cloned().collect()
    }
}
