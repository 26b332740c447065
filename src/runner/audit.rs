//! Running the registry on a repository, and saying what that means for each clause.

use foldhash::HashMap;
use serde::Serialize;

use super::applies::Subject;
use super::invocation::{Invocation, Ready};
use super::{Hit, Runner};
use crate::finding::{Code, Finding, Result};
use crate::inputs::{Disk, Ignored, Inputs, Walk};
use crate::path::FilePath;
use crate::registry::Check;
use crate::vocabulary::{CheckId, ClauseId, Disposition};

pub struct Audit<'a> {
    pub results: Vec<CheckResult<'a>>,
    /// One for each clause, in order.
    pub verdicts: Vec<ClauseVerdict<'a>>,
    /// About the audit itself. What the tools found is in `results`.
    pub findings: Vec<Finding>,
}

#[derive(Serialize)]
pub struct CheckResult<'a> {
    pub check: &'a CheckId,
    pub status: Status,
    /// The rubric's, if there is one.
    pub severity: Option<&'a str>,
    /// The tool that ran, which may be the fallback.
    pub tool: Option<&'a str>,
    /// Why it gave no answer.
    pub reason: Option<String>,
    pub findings: Vec<Hit>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Status {
    Pass,
    Fail,
    NotApplicable,
    NotRun,
    Error,
}

#[derive(Serialize)]
pub struct ClauseVerdict<'a> {
    pub clause: &'a ClauseId,
    pub verdict: Verdict,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Verdict {
    Pass,
    Fail,
    Unknown,
}

/// One run of a tool, which may serve many checks.
struct Run<'a, 'f> {
    ready: Ready<'a>,
    invocation: Invocation<'a>,
    files: Vec<&'f FilePath>,
}

impl Status {
    pub fn name(self) -> &'static str {
        match self {
            Self::Pass => "pass",
            Self::Fail => "fail",
            Self::NotApplicable => "not-applicable",
            Self::NotRun => "not-run",
            Self::Error => "error",
        }
    }
}

impl<'a> Runner<'a> {
    pub fn audit(&self, target: &Disk) -> Result<Audit<'a>> {
        let (config, checks) = (&self.joined.read().config, &self.joined.read().registry.checks);
        let inputs = Inputs::new(target.clone());
        let files = inputs.list(&FilePath::default(), Walk { ignored: Ignored::Skipped, ..Walk::DEEP })?;
        let mut subject = Subject::new(&inputs, &files, config);
        let (mut runs, mut positions) = (Vec::new(), HashMap::default());
        let planned = self.checks.iter().map(|index| {
            let run = self.plan(&checks[*index], &mut subject, target, &files)?;
            Ok(*positions.entry(run.invocation.clone()).or_insert_with(|| {
                runs.push(run);
                runs.len() - 1
            }))
        });
        let planned: Vec<std::result::Result<usize, (Status, String)>> = planned.collect();
        let answers =
            self.each(&runs, |run| self.execute(&run.ready, &run.invocation, target.root(), &run.files))?;
        let mut findings = Vec::new();
        let results = self.checks.iter().zip(planned).map(|(index, planned)| {
            let (check, tool) = (&checks[*index], planned.as_ref().ok().map(|run| runs[*run].ready.name));
            let hits = planned.and_then(|run| match &answers[run] {
                Ok(hits) => Ok(self.hits_of(check, &runs[run].ready, hits)),
                Err(reason) => Err((Status::Error, reason.clone())),
            });
            let (status, reason, hits) = match hits {
                Ok(hits) => (if hits.is_empty() { Status::Pass } else { Status::Fail }, None, hits),
                Err((status, reason)) => (status, Some(reason), Vec::new()),
            };
            if let (Status::Error | Status::NotRun, Some(reason)) = (status, &reason) {
                let code = if status == Status::Error { Code::ToolError } else { Code::NotRun };
                findings.push(
                    Finding::new(
                        code,
                        check.place.clone(),
                        format!("`{}` gave no answer: {reason}", check.id),
                    )
                    .caused_by(reason),
                );
            }
            let severity = check.rated.as_deref().or(check.details.severity.as_deref());
            CheckResult { check: &check.id, status, severity, tool, reason, findings: hits }
        });
        let results: Vec<CheckResult<'a>> = results.collect();
        if runs.is_empty() {
            findings.push(Finding::new(
                Code::NothingRan,
                config.whole_file(),
                "no check ran, so nothing was audited",
            ));
        }
        Ok(Audit { verdicts: self.verdicts(&results), results, findings })
    }

    fn plan<'f>(
        &self,
        check: &'a Check,
        subject: &mut Subject<'_>,
        target: &Disk,
        all: &'f [FilePath],
    ) -> std::result::Result<Run<'a, 'f>, (Status, String)> {
        for condition in &check.applies_when {
            match subject.meets(condition) {
                Some(true) => {}
                Some(false) => {
                    return Err((Status::NotApplicable, format!("`{}` does not hold", condition.name())));
                }
                None => {
                    return Err((Status::Error, format!("no condition is called `{}`", condition.name())));
                }
            }
        }
        let fallback = |absent: String| {
            check
                .details
                .fallback
                .as_deref()
                .and_then(|name| self.ready(name, check).ok())
                .ok_or((Status::NotRun, absent))
        };
        let ready = self.tool_for(check).or_else(fallback)?;
        let files = ready.files(all).ok_or_else(|| {
            (Status::NotApplicable, format!("the `files` of `{}` match nothing", ready.name))
        })?;
        let invocation = ready.invocation(check, target.root()).map_err(|reason| (Status::Error, reason))?;
        Ok(Run { ready, invocation, files })
    }

    fn verdicts(&self, results: &[CheckResult<'_>]) -> Vec<ClauseVerdict<'a>> {
        let statuses: HashMap<&CheckId, Status> =
            results.iter().map(|result| (result.check, result.status)).collect();
        let verdicts = self.joined.coverage().clauses.iter().map(|joined| {
            let checks = joined.checks();
            let has = |check: &CheckId, status| statuses.get(check) == Some(&status);
            let is_checked = joined.disposition == Some(Disposition::Checked) && !checks.is_empty();
            let verdict = match (
                checks.iter().any(|check| has(check, Status::Fail)),
                checks.iter().all(|check| has(check, Status::Pass)),
            ) {
                (true, _) => Verdict::Fail,
                (false, true) if is_checked => Verdict::Pass,
                _ => Verdict::Unknown,
            };
            ClauseVerdict { clause: &joined.id, verdict }
        });
        verdicts.collect()
    }
}
