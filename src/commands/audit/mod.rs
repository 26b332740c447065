//! `audit`: running the registry on a repository, and saying what that means for each clause.

pub mod report;

use foldhash::HashMap;
use serde::Serialize;

use super::runner::invocation::{self, Invocation, Outcome};
use super::runner::model::{Examined, ModelAnswer};
use super::runner::probe::Prober;
use super::runner::trial::{Trials, Unproved};
use super::runner::{InstalledTool, Runner, ToolFinding, failure};
use crate::base::finding::{Code, Finding, Place, Result};
use crate::base::index::{TiVec, index_type};
use crate::base::path::FilePath;
use crate::base::{CheckId, ClauseId, ClauseIndex, Disposition, parallel};
use crate::coverage::JoinedClause;
use crate::files::Disk;
use crate::project::{Project, Strictness};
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
    /// Whether it passed, and then fired on its true positives. A check that has none passes untried.
    pub tried: bool,
    /// All that a model has said.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub answers: Vec<ModelAnswer>,
    #[serde(skip)]
    pub declared: &'a Check,
}

/// Of the scored checks that apply. One that gave no answer has not passed.
#[derive(Clone, Copy, Serialize)]
pub struct Score {
    pub passed: usize,
    pub of: usize,
}

/// In the order in which they are shown.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum CheckStatus {
    Fail,
    Error,
    NotRun,
    Pass,
    NotApplicable,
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

/// How a check that applies gets its answer.
enum Plan<Run> {
    Probed(Vec<ToolFinding>),
    ByTool(Run),
}

impl<'a> Runner<'a> {
    pub fn audit(&self, target: &Disk) -> Result<Audited<'a>> {
        let audit = self.examine(target)?;
        let violations = violations(self.project, &audit, self.strictness);
        Ok(Audited { audit: Audit { findings: self.with_doubts(audit.findings), ..audit }, violations })
    }

    fn examine(&self, target: &Disk) -> Result<Audit<'a>> {
        let config = &self.project.sources().config;
        let prober = Prober::new(target)?;
        let mut schedule = Schedule::default();
        let mut plans = Vec::new();
        for plan in parallel::map_on(self.threads(), &self.checks, |check| self.plan(check, &prober, target))
        {
            plans.push(plan.map(|plan| match plan {
                Plan::Probed(found) => Plan::Probed(found),
                Plan::ByTool(run) => Plan::ByTool(schedule.add(run)),
            }));
        }
        let has_run_any = plans.iter().any(Result::is_ok);

        let make = |run: &Run<'_, '_>| run.invocation.run(&run.tool, &prober, &run.files);
        let outcomes: TiVec<RunIndex, _> = self.each(&schedule.runs.raw, make)?.into();

        let untried = self.checks.iter().zip(plans).map(|(check, plan)| match plan {
            Ok(Plan::ByTool(run)) => {
                let tool = &schedule.runs[run].tool;
                (self.result_of(check, tool, &outcomes[run]), Some(tool))
            }
            Ok(Plan::Probed(found)) => (CheckResult::new(check, None, Ok(found)), None),
            Err(no_answer) => (CheckResult::new(check, None, Err(no_answer)), None),
        });
        let checks = self.with_passes_tried(untried.collect())?;
        let mut findings: Vec<Finding> = checks.iter().filter_map(CheckResult::finding).collect();
        if !has_run_any {
            findings.push(Finding::new(
                Code::NothingRan,
                config.whole_file(),
                "no check ran, so nothing was audited",
            ));
        }
        let statuses = checks.iter().map(|result| (result.check, result.status)).collect();
        let clauses =
            self.project.coverage().clauses.iter().map(|clause| ClauseResult::new(clause, &statuses));
        Ok(Audit { clauses: clauses.collect(), checks, findings, front_file: front_file(prober.files()) })
    }

    fn plan<'f>(
        &self,
        check: &'a Check,
        prober: &'f Prober,
        target: &Disk,
    ) -> Result<Plan<Run<'a, 'f>>, NoAnswer> {
        for condition in &check.applies_when {
            if !prober.meets(condition, &self.project.sources().config).map_err(NoAnswer::Error)? {
                return Err(NoAnswer::NotApplicable(format!("`{}` does not hold", condition.name())));
            }
        }
        let probe = &check.details.probe;
        if !prober.applies(probe).map_err(NoAnswer::Error)? {
            return Err(NoAnswer::NotApplicable("its `when` does not hold".to_owned()));
        }
        if probe.decides() {
            return prober.findings(probe).map(Plan::Probed).map_err(NoAnswer::Error);
        }
        let tool = match self.tool_for(check) {
            Ok(own) => own,
            Err(reason) => self.fallback_for(check).ok_or(NoAnswer::NotRun(reason))?,
        };
        let Some(files) = tool.files(prober.files()) else {
            return Err(NoAnswer::NotApplicable(format!("the `files` of `{}` match nothing", tool.name)));
        };
        let invocation = Invocation::new(&tool, check, target.root()).map_err(NoAnswer::Error)?;
        Ok(Plan::ByTool(Run { tool, invocation, files }))
    }

    fn result_of(&self, check: &'a Check, tool: &InstalledTool<'a>, outcome: &Outcome) -> CheckResult<'a> {
        let for_this_check = match &outcome.found {
            Ok(found) => Ok(invocation::findings_for(check, tool, found, &self.project.sources().registry)),
            Err(reason) => Err(NoAnswer::Error(reason.clone())),
        };
        let answers = outcome.answers(Examined::Repository).collect();
        CheckResult { answers, ..CheckResult::new(check, Some(tool.name), for_this_check) }
    }

    /// A pass is worth something only from a check that can fail. Each result comes with the tool that gave it.
    fn with_passes_tried(
        &self,
        mut results: Vec<(CheckResult<'a>, Option<&InstalledTool<'a>>)>,
    ) -> Result<Vec<CheckResult<'a>>> {
        let mut passes: Vec<_> =
            results.iter_mut().filter(|(result, _)| result.status == CheckStatus::Pass).collect();
        let attempts = self.each(&passes, |(result, tool)| {
            let mut trials = Trials::new(self, result.declared, *tool);
            (trials.positives(), trials.answers)
        })?;
        for ((result, _), (attempt, answers)) in passes.iter_mut().zip(attempts) {
            result.answers.extend(answers);
            let cause = match attempt {
                Ok(()) | Err(Unproved::Untried(_)) => {
                    result.tried = attempt.is_ok();
                    continue;
                }
                Err(Unproved::Silent(cause) | Unproved::Noisy(cause) | Unproved::NotRun(cause)) => cause,
                Err(Unproved::Error(cause)) => format!("on its true positive, {cause}"),
            };
            result.status = CheckStatus::Error;
            result.reason = Some(format!("it found nothing here, but may be unable to fail: {cause}"));
        }
        Ok(results.into_iter().map(|(result, _)| result).collect())
    }
}

impl Audit<'_> {
    pub fn count(&self, status: CheckStatus) -> usize {
        self.checks.iter().filter(|result| result.status == status).count()
    }
}

impl Score {
    pub fn of<'a>(results: impl IntoIterator<Item = &'a CheckResult<'a>>) -> Self {
        let counts = |result: &&CheckResult<'_>| {
            result.status != CheckStatus::NotApplicable && result.declared.details.scored != Some(false)
        };
        let statuses: Vec<CheckStatus> =
            results.into_iter().filter(counts).map(|result| result.status).collect();
        Self {
            passed: statuses.iter().filter(|status| **status == CheckStatus::Pass).count(),
            of: statuses.len(),
        }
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
        let answered = |status, findings| Self {
            check: &check.id,
            status,
            severity,
            tool,
            reason: None,
            findings,
            tried: false,
            answers: Vec::new(),
            declared: check,
        };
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
    fn finding(&self) -> Option<Finding> {
        let reason = self.reason.as_deref()?;
        let message = format!("`{}` gave no answer: {reason}", self.check);
        let finding = match self.status {
            CheckStatus::Error => failure(self.declared, message),
            CheckStatus::NotRun => Finding::new(Code::NotRun, self.declared.place.clone(), message),
            CheckStatus::Pass | CheckStatus::Fail | CheckStatus::NotApplicable => return None,
        };
        Some(finding.caused_by(reason))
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

/// They get their level together, since a ceiling counts those of all checks.
fn violations<'a>(project: &'a Project, audit: &Audit<'a>, strictness: Strictness) -> Vec<Violation<'a>> {
    let found =
        audit.checks.iter().flat_map(|result| result.findings.iter().map(move |found| (result, found)));
    let findings = found.clone().map(|(result, found)| {
        Finding::new(Code::Violation, found.place(), format!("{}: {}", result.check, found.message))
    });
    let findings = strictness.apply(project.at_their_levels(findings.collect()));
    found
        .zip(findings)
        .map(|((result, _), finding)| Violation {
            check: result.declared,
            severity: result.severity,
            finding,
        })
        .collect()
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
