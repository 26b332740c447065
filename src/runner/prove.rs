//! Showing that each check fires on its true positive, and not on its true negative.

use foldhash::HashSet;
use serde::Serialize;

use super::fixture::{Case, Fixture};
use super::invocation::Invocation;
use super::tool::InstalledTool;
use super::{Runner, ToolFinding, attribution};
use crate::coverage::JoinedClause;
use crate::finding::{Code, Finding, Refusal};
use crate::registry::{Check, Fixtures};
use crate::vocabulary::{CheckId, Disposition};

pub struct Proofs<'a> {
    pub proofs: Vec<Proof<'a>>,
    pub findings: Vec<Finding>,
    pub checked_clauses: usize,
    /// The `checked` clauses whose checks are all proved.
    pub proved_clauses: usize,
}

#[derive(Serialize)]
pub struct Proof<'a> {
    pub check: &'a CheckId,
    pub result: ProofResult,
    /// Why it is not proved.
    pub reason: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum ProofResult {
    Proved,
    Silent,
    Noisy,
    Error,
    NotRun,
}

/// Why a check is not proved.
enum Unproved {
    Silent(String),
    Noisy(String),
    Error(String),
    NotRun(String),
}

impl<'a> Runner<'a> {
    pub fn prove(&self) -> Result<Proofs<'a>, Refusal> {
        let proofs = self.each(&self.checks, |check| Proof::new(check, self.prove_one(check)))?;
        let mut findings: Vec<Finding> =
            proofs.iter().zip(&self.checks).filter_map(|(proof, check)| proof.finding(check)).collect();
        if proofs.iter().all(|proof| proof.result == ProofResult::NotRun) {
            let place = self.joined.read().config.whole_file();
            findings.push(Finding::new(Code::NothingRan, place, "no check ran, so nothing is proved"));
        }
        let proved: HashSet<&CheckId> = proofs
            .iter()
            .filter(|proof| proof.result == ProofResult::Proved)
            .map(|proof| proof.check)
            .collect();
        let is_proved = |clause: &&JoinedClause<'_>| {
            clause.disposition == Some(Disposition::Checked)
                && !clause.checks().is_empty()
                && clause.checks().iter().all(|id| proved.contains(id))
        };
        let coverage = self.joined.coverage();
        Ok(Proofs {
            checked_clauses: coverage.count(&Disposition::Checked),
            proved_clauses: coverage.clauses.iter().filter(is_proved).count(),
            proofs,
            findings,
        })
    }

    fn prove_one(&self, check: &'a Check) -> Result<(), Unproved> {
        let tool = self.tool_for(check).map_err(Unproved::NotRun)?;
        let Some(fixtures) = &check.fixtures else {
            return Err(Unproved::NotRun("it has no fixtures".to_owned()));
        };
        if self.try_case(check, &tool, fixtures, Case::Positive)?.is_empty() {
            return Err(Unproved::Silent(format!("`{}` found nothing in the true positive", tool.name)));
        }
        if let Some(first) = self.try_case(check, &tool, fixtures, Case::Negative)?.first() {
            let reason = format!("`{}` fired on the true negative: {}", tool.name, first.message);
            return Err(Unproved::Noisy(reason));
        }
        Ok(())
    }

    fn try_case(
        &self,
        check: &'a Check,
        tool: &InstalledTool<'a>,
        fixtures: &Fixtures,
        case: Case,
    ) -> Result<Vec<ToolFinding>, Unproved> {
        let name = case.name();
        let fixture = match Fixture::lay_out(fixtures, case, self.inputs, self.root) {
            Ok(Some(fixture)) => fixture,
            Ok(None) => return Err(Unproved::NotRun(format!("it has no {name} fixture"))),
            Err(error) => {
                return Err(Unproved::Error(format!("its {name} fixture cannot be laid out: {error}")));
            }
        };
        let Some(files) = tool.files(&fixture.files) else {
            let reason = format!("the `files` of `{}` match nothing in its {name} fixture", tool.name);
            return Err(Unproved::NotRun(reason));
        };
        let invocation = Invocation::new(tool, check, &fixture.folder).map_err(Unproved::Error)?;
        let found =
            invocation.run(tool, &fixture.folder, &files, &self.interruption).map_err(Unproved::Error)?;
        Ok(attribution::findings_for(check, tool, &found, &self.joined.read().registry))
    }
}

impl<'a> Proof<'a> {
    fn new(check: &'a Check, attempt: Result<(), Unproved>) -> Self {
        let proof = |result, reason| Self { check: &check.id, result, reason };
        match attempt {
            Ok(()) => proof(ProofResult::Proved, None),
            Err(Unproved::Silent(reason)) => proof(ProofResult::Silent, Some(reason)),
            Err(Unproved::Noisy(reason)) => proof(ProofResult::Noisy, Some(reason)),
            Err(Unproved::Error(reason)) => proof(ProofResult::Error, Some(reason)),
            Err(Unproved::NotRun(reason)) => proof(ProofResult::NotRun, Some(reason)),
        }
    }

    fn finding(&self, check: &Check) -> Option<Finding> {
        let reason = self.reason.as_deref()?;
        let finding =
            |code| Finding::new(code, check.place.clone(), format!("`{}` is not proved: {reason}", check.id));
        match self.result {
            ProofResult::Proved => None,
            ProofResult::Silent => Some(finding(Code::SilentCheck)),
            ProofResult::Noisy => Some(finding(Code::NoisyCheck)),
            ProofResult::Error => Some(finding(Code::ToolError)),
            ProofResult::NotRun => Some(finding(Code::NotRun).caused_by(reason)),
        }
    }
}

impl ProofResult {
    pub fn name(self) -> &'static str {
        match self {
            Self::Proved => "proved",
            Self::Silent => "silent",
            Self::Noisy => "noisy",
            Self::Error => "error",
            Self::NotRun => "not-run",
        }
    }
}
