//! Showing that each check fires on its true positive, and not on its true negative.

use serde::Serialize;

use super::ProofResult;
use crate::base::CheckId;
use crate::base::finding::{Code, Finding, Refusal};
use crate::commands::runner::fixture::{Case, Fixture};
use crate::commands::runner::invocation::{self, Invocation};
use crate::commands::runner::probe::Prober;
use crate::commands::runner::{InstalledTool, Runner, ToolFinding, failure};
use crate::files::Disk;
use crate::sources::registry::{Check, Fixtures};

#[derive(Serialize)]
pub struct Proof<'a> {
    pub check: &'a CheckId,
    pub result: ProofResult,
    /// Why it is not proved.
    pub reason: Option<String>,
}

/// Why a check is not proved.
enum Unproved {
    Silent(String),
    Noisy(String),
    Error(String),
    NotRun(String),
}

/// A check's run on one fixture.
struct Trial {
    /// What a message calls the fixture, such as "the true positive".
    name: String,
    /// None if the check's `when` does not hold there.
    found: Option<Vec<ToolFinding>>,
}

impl<'a> Runner<'a> {
    /// One for each of its checks.
    pub(super) fn prove_checks(&self) -> Result<Vec<Proof<'a>>, Refusal> {
        self.each(&self.checks, |check| Proof::new(check, self.prove_one(check)))
    }

    fn prove_one(&self, check: &'a Check) -> Result<(), Unproved> {
        let tool = if check.details.probe.decides() {
            None
        } else {
            Some(self.tool_for(check).map_err(Unproved::NotRun)?)
        };
        let Some(fixtures) = &check.fixtures else {
            return Err(Unproved::NotRun("it has no fixtures".to_owned()));
        };
        let finder = tool.as_ref().map_or_else(|| "its probe".to_owned(), |tool| format!("`{}`", tool.name));
        for Trial { name, found } in self.try_case(check, tool.as_ref(), fixtures, Case::Positive)? {
            match found {
                None => return Err(Unproved::Silent(format!("its `when` does not hold in {name}"))),
                Some(found) if found.is_empty() => {
                    return Err(Unproved::Silent(format!("{finder} found nothing in {name}")));
                }
                Some(_) => {}
            }
        }
        let negatives = self.try_case(check, tool.as_ref(), fixtures, Case::Negative)?;
        for Trial { name, found } in &negatives {
            if let Some(first) = found.iter().flatten().next() {
                return Err(Unproved::Noisy(format!("{finder} fired on {name}: {}", first.message)));
            }
        }
        if negatives.iter().all(|trial| trial.found.is_none()) {
            return Err(Unproved::NotRun(
                "its `when` holds in no true negative, so it was never seen to pass".to_owned(),
            ));
        }
        Ok(())
    }

    /// Without a tool, the check's probe decides.
    fn try_case(
        &self,
        check: &'a Check,
        tool: Option<&InstalledTool<'a>>,
        fixtures: &Fixtures,
        case: Case,
    ) -> Result<Vec<Trial>, Unproved> {
        let kind = case.name();
        let laid_out = Fixture::lay_out(fixtures, case, &self.project.inputs, self.root)
            .map_err(|error| Unproved::Error(format!("its {kind} fixture cannot be laid out: {error}")))?;
        if laid_out.is_empty() {
            return Err(Unproved::NotRun(format!("it has no {kind} fixture")));
        }
        let trial = |(number, fixture): (usize, &Fixture)| {
            let name = if laid_out.len() == 1 {
                format!("the true {kind}")
            } else {
                format!("true {kind} {number}")
            };
            Ok(Trial { name, found: self.try_fixture(check, tool, fixture, case)? })
        };
        (1..).zip(&laid_out).map(trial).collect()
    }

    fn try_fixture(
        &self,
        check: &'a Check,
        tool: Option<&InstalledTool<'a>>,
        fixture: &Fixture,
        case: Case,
    ) -> Result<Option<Vec<ToolFinding>>, Unproved> {
        let prober = Disk::open(&fixture.folder).and_then(|folder| Prober::new(&folder));
        let prober = prober.map_err(|refusal| Unproved::Error(refusal.message))?;
        let probe = &check.details.probe;
        if !prober.applies(probe).map_err(Unproved::Error)? {
            return Ok(None);
        }
        let Some(tool) = tool else { return prober.findings(probe).map(Some).map_err(Unproved::Error) };
        let Some(files) = tool.files(&fixture.files) else {
            let reason =
                format!("the `files` of `{}` match nothing in its {} fixture", tool.name, case.name());
            return Err(Unproved::NotRun(reason));
        };
        let invocation = Invocation::new(tool, check, &fixture.folder).map_err(Unproved::Error)?;
        let found = invocation.run(tool, &fixture.folder, &files).map_err(Unproved::Error)?;
        Ok(Some(invocation::findings_for(check, tool, &found, &self.project.sources().registry)))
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

    pub(super) fn finding(&self, check: &Check) -> Option<Finding> {
        let reason = self.reason.as_deref()?;
        let message = format!("`{}` is not proved: {reason}", check.id);
        let finding = |code| Finding::new(code, check.place.clone(), message.clone());
        match self.result {
            ProofResult::Proved => None,
            ProofResult::Silent => Some(finding(Code::SilentCheck)),
            ProofResult::Noisy => Some(finding(Code::NoisyCheck)),
            ProofResult::Error => Some(failure(check, message)),
            ProofResult::NotRun => Some(finding(Code::NotRun).caused_by(reason)),
        }
    }
}
