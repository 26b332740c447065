//! Running the registry on a repository, and saying what that means for each clause.

use foldhash::HashMap;
use serde::Serialize;

use super::conditions::Conditions;
use super::invocation::Invocation;
use super::tool::InstalledTool;
use super::{Runner, ToolFinding, attribution};
use crate::coverage::JoinedClause;
use crate::finding::{Code, Finding, Refusal};
use crate::index::{TiVec, index_type};
use crate::inputs::{Disk, Ignored, Inputs, Walk};
use crate::path::FilePath;
use crate::registry::Check;
use crate::vocabulary::{CheckId, ClauseId, ClauseIndex, Disposition};

pub struct Audit<'a> {
    pub checks: Vec<CheckResult<'a>>,
    pub clauses: TiVec<ClauseIndex, ClauseResult<'a>>,
    /// About the audit itself. What the tools found is in `checks`.
    pub findings: Vec<Finding>,
    /// The file that stands for the whole repository, in forms that need a file for every finding.
    pub front_file: Option<FilePath>,
}

#[derive(Serialize)]
pub struct CheckResult<'a> {
    pub check: &'a CheckId,
    pub status: CheckStatus,
    /// The rubric's, if there is one.
    pub severity: Option<&'a str>,
    /// The tool that ran, which may be the fallback.
    pub tool: Option<&'a str>,
    /// Why it gave no answer.
    pub reason: Option<String>,
    pub findings: Vec<ToolFinding>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum CheckStatus {
    Pass,
    Fail,
    NotApplicable,
    NotRun,
    Error,
}

#[derive(Serialize)]
pub struct ClauseResult<'a> {
    pub clause: &'a ClauseId,
    #[serde(rename = "verdict")]
    pub conformance: Conformance,
}

/// Whether the repository meets a clause.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Conformance {
    Pass,
    Fail,
    Unknown,
}

/// Why a check neither passed nor failed.
enum NoAnswer {
    NotApplicable(String),
    NotRun(String),
    Error(String),
}

/// One run of a tool, which may serve many checks.
struct Run<'a, 'f> {
    tool: InstalledTool<'a>,
    invocation: Invocation<'a>,
    files: Vec<&'f FilePath>,
}

/// The runs to make, each only once.
#[derive(Default)]
struct Schedule<'a, 'f> {
    runs: TiVec<RunIndex, Run<'a, 'f>>,
    positions: HashMap<Invocation<'a>, RunIndex>,
}

index_type! {
    /// A run of the schedule.
    RunIndex
}

impl<'a> Runner<'a> {
    pub fn audit(&self, target: &Disk) -> Result<Audit<'a>, Refusal> {
        let read = self.joined.read();
        let inputs = Inputs::new(target.clone());
        let files = inputs.list(&FilePath::default(), Walk { ignored: Ignored::Skipped, ..Walk::DEEP })?;
        let mut conditions = Conditions::new(&inputs, &files, &read.config);
        let mut schedule = Schedule::default();
        let mut planned = Vec::new();
        for check in &self.checks {
            planned.push(self.plan(check, &mut conditions, target, &files).map(|run| schedule.add(run)));
        }

        let make =
            |run: &Run<'_, '_>| run.invocation.run(&run.tool, target.root(), &run.files, &self.interruption);
        let answers: TiVec<RunIndex, _> = self.each(&schedule.runs.raw, make)?.into();

        let mut checks = Vec::new();
        let mut findings = Vec::new();
        for (check, planned) in self.checks.iter().zip(planned) {
            let result = match planned {
                Ok(run) => self.result_of(check, &schedule.runs[run].tool, &answers[run]),
                Err(no_answer) => CheckResult::new(check, None, Err(no_answer)),
            };
            findings.extend(result.finding(check));
            checks.push(result);
        }
        if schedule.runs.is_empty() {
            let place = read.config.whole_file();
            findings.push(Finding::new(Code::NothingRan, place, "no check ran, so nothing was audited"));
        }
        let statuses = checks.iter().map(|result| (result.check, result.status)).collect();
        let clauses =
            self.joined.coverage().clauses.iter().map(|clause| ClauseResult::new(clause, &statuses));
        Ok(Audit { clauses: clauses.collect(), checks, findings, front_file: front_file(&files) })
    }

    fn plan<'f>(
        &self,
        check: &'a Check,
        conditions: &mut Conditions<'_>,
        target: &Disk,
        all: &'f [FilePath],
    ) -> Result<Run<'a, 'f>, NoAnswer> {
        for condition in &check.applies_when {
            let name = condition.name();
            match conditions.holds(condition) {
                Some(true) => {}
                Some(false) => return Err(NoAnswer::NotApplicable(format!("`{name}` does not hold"))),
                None => return Err(NoAnswer::Error(format!("no condition is called `{name}`"))),
            }
        }
        let tool = match self.tool_for(check) {
            Ok(own) => own,
            Err(reason) => self.fallback_for(check).ok_or(NoAnswer::NotRun(reason))?,
        };
        let Some(files) = tool.files(all) else {
            return Err(NoAnswer::NotApplicable(format!("the `files` of `{}` match nothing", tool.name)));
        };
        let invocation = Invocation::new(&tool, check, target.root()).map_err(NoAnswer::Error)?;
        Ok(Run { tool, invocation, files })
    }

    fn result_of(
        &self,
        check: &'a Check,
        tool: &InstalledTool<'a>,
        answer: &Result<Vec<ToolFinding>, String>,
    ) -> CheckResult<'a> {
        let for_this_check = match answer {
            Ok(found) => Ok(attribution::findings_for(check, tool, found, &self.joined.read().registry)),
            Err(reason) => Err(NoAnswer::Error(reason.clone())),
        };
        CheckResult::new(check, Some(tool.name), for_this_check)
    }
}

/// Its README, or else a file as near to its root as any.
fn front_file(files: &[FilePath]) -> Option<FilePath> {
    files
        .iter()
        .min_by_key(|file| (file.parts().count(), !file.stem().eq_ignore_ascii_case("readme")))
        .cloned()
}

impl<'a, 'f> Schedule<'a, 'f> {
    fn add(&mut self, run: Run<'a, 'f>) -> RunIndex {
        *self.positions.entry(run.invocation.clone()).or_insert_with(|| self.runs.push_and_get_key(run))
    }
}

impl<'a> CheckResult<'a> {
    fn new(check: &'a Check, tool: Option<&'a str>, answer: Result<Vec<ToolFinding>, NoAnswer>) -> Self {
        let severity = check.rated.as_deref().or(check.details.severity.as_deref());
        let answered =
            |status, findings| Self { check: &check.id, status, severity, tool, reason: None, findings };
        let unanswered = |status, reason| Self { reason: Some(reason), ..answered(status, Vec::new()) };
        match answer {
            Ok(found) if found.is_empty() => answered(CheckStatus::Pass, found),
            Ok(found) => answered(CheckStatus::Fail, found),
            Err(NoAnswer::NotApplicable(reason)) => unanswered(CheckStatus::NotApplicable, reason),
            Err(NoAnswer::NotRun(reason)) => unanswered(CheckStatus::NotRun, reason),
            Err(NoAnswer::Error(reason)) => unanswered(CheckStatus::Error, reason),
        }
    }

    /// For a check that applies, but gave no answer.
    fn finding(&self, check: &Check) -> Option<Finding> {
        let code = match self.status {
            CheckStatus::Error => Code::ToolError,
            CheckStatus::NotRun => Code::NotRun,
            CheckStatus::Pass | CheckStatus::Fail | CheckStatus::NotApplicable => return None,
        };
        let reason = self.reason.as_deref()?;
        let message = format!("`{}` gave no answer: {reason}", check.id);
        Some(Finding::new(code, check.place.clone(), message).caused_by(reason))
    }
}

impl CheckStatus {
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

impl<'a> ClauseResult<'a> {
    fn new(clause: &'a JoinedClause<'_>, statuses: &HashMap<&CheckId, CheckStatus>) -> Self {
        let checks = clause.checks();
        let has = |check: &CheckId, status| statuses.get(check) == Some(&status);
        let is_checked = clause.disposition == Some(Disposition::Checked) && !checks.is_empty();
        let conformance = if checks.iter().any(|check| has(check, CheckStatus::Fail)) {
            Conformance::Fail
        } else if is_checked && checks.iter().all(|check| has(check, CheckStatus::Pass)) {
            Conformance::Pass
        } else {
            Conformance::Unknown
        };
        Self { clause: &clause.id, conformance }
    }
}
