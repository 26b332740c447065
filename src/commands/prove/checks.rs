//! Showing that each check fires on its true positive, and not on its true negative.

use serde::Serialize;

use super::ProofResult;
use crate::base::CheckId;
use crate::base::finding::{Code, Finding, Refusal};
use crate::commands::runner::model::ModelAnswer;
use crate::commands::runner::trial::{Trials, Unproved};
use crate::commands::runner::{Runner, failure};
use crate::sources::registry::Check;

#[derive(Serialize)]
pub struct Proof<'a> {
    pub check: &'a CheckId,
    pub result: ProofResult,
    /// Why it is not proved.
    pub reason: Option<String>,
    /// All that a model has said.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub answers: Vec<ModelAnswer>,
}

impl<'a> Runner<'a> {
    /// One for each of its checks.
    pub(super) fn prove_checks(&self) -> Result<Vec<Proof<'a>>, Refusal> {
        self.each(&self.checks, |check| self.prove_one(check))
    }

    fn prove_one(&self, check: &'a Check) -> Proof<'a> {
        let tool = match (!check.details.probe.decides()).then(|| self.tool_for(check)).transpose() {
            Ok(tool) => tool,
            Err(reason) => return Proof::new(check, Err(Unproved::NotRun(reason)), Vec::new()),
        };
        let mut trials = Trials::new(self, check, tool.as_ref());
        let attempt = trials.positives().and_then(|()| trials.negatives());
        Proof::new(check, attempt, trials.answers)
    }
}

impl<'a> Proof<'a> {
    fn new(check: &'a Check, attempt: Result<(), Unproved>, answers: Vec<ModelAnswer>) -> Self {
        let (result, reason) = match attempt {
            Ok(()) => (ProofResult::Proved, None),
            Err(Unproved::Silent(reason)) => (ProofResult::Silent, Some(reason)),
            Err(Unproved::Noisy(reason)) => (ProofResult::Noisy, Some(reason)),
            Err(Unproved::Error(reason)) => (ProofResult::Error, Some(reason)),
            Err(Unproved::NotRun(reason)) => (ProofResult::NotRun, Some(reason)),
            Err(Unproved::Untried(_)) if check.fixtures.is_none() => {
                (ProofResult::NotRun, Some("it has no fixtures".to_owned()))
            }
            Err(Unproved::Untried(case)) => {
                (ProofResult::NotRun, Some(format!("it has no {} fixture", case.name())))
            }
        };
        Self { check: &check.id, result, reason, answers }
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
