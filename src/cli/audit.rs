//! `mustcov audit`

use std::fmt::Write;
use std::path::PathBuf;

use serde_json::json;

use super::check::GateFormat;
use super::output::{BAD, BOLD, DOUBTFUL, FAINT, GOOD, NAME, paint, views};
use super::prove::Scope;
use super::{Exit, Session};
use crate::coverage::Coverage;
use crate::finding::human::Extent;
use crate::finding::{Code, Finding, Place, Result, apply_policy, github, sarif};
use crate::inputs::Disk;
use crate::project::Project;
use crate::runner::audit::{Audit, CheckResult, Status, Verdict};
use crate::runner::{Hit, Runner};
use crate::text::fold;
use crate::text::phrase::{count, printable};

#[derive(clap::Args)]
#[command(
    after_help = "It starts the commands that `[tools]` names, so run it only with a config that you trust.

Examples:
  mustcov audit ../some-repository
  mustcov audit . --format sarif > audit.sarif"
)]
pub struct Args {
    /// The repository to examine
    #[arg(value_name = "DIR")]
    target: PathBuf,
    #[command(flatten)]
    scope: Scope,
    #[arg(long, default_value = "human")]
    format: GateFormat,
}

pub fn run(args: &Args, session: &Session) -> Result<Exit> {
    let (root, output) = (session.root()?, session.output);
    let (project, target) = (Project::open(&root)?, Disk::open(&session.here.root().join(&args.target))?);
    let (coverage, progress) = (project.coverage(), |done, total| output.progress("Auditing", done, total));
    let mut audit = Runner::new(&project.joined, &root, &args.scope.checks, args.scope.jobs, &progress)?
        .audit(&target)?;
    let policy = |code| project.config().policy(code);
    audit.findings = apply_policy(audit.findings, policy);
    let mut violations: Vec<(sarif::Rule<'_>, Finding)> = Vec::new();
    for result in &audit.results {
        let details = project.read().registry.get(result.check.as_str()).map(|check| &check.details);
        let summary = details.and_then(|details| details.title.as_deref()).unwrap_or(result.check.as_str());
        let help = details
            .and_then(|details| details.passes.as_deref().or(details.description.first().map(String::as_str)))
            .unwrap_or(summary);
        let rule = sarif::Rule { id: result.check.as_str(), summary, help, severity: result.severity };
        let found = apply_policy(result.findings.iter().map(|hit| violation(result, hit)).collect(), policy);
        violations.extend(found.into_iter().map(|finding| (rule.clone(), finding)));
    }
    let all: Vec<Finding> =
        audit.findings.iter().chain(violations.iter().map(|(_, finding)| finding)).cloned().collect();
    match args.format {
        GateFormat::Json => output
            .json(json!({ "results": audit.results, "verdicts": audit.verdicts, "findings": views(&all) }))?,
        GateFormat::Github => output.raw(
            &(github::commands(&audit.findings, &root.within_repository())
                + &github::commands(&all[audit.findings.len()..], &target.within_repository())),
        )?,
        GateFormat::Sarif => {
            let results: Vec<_> = violations.iter().map(|(rule, finding)| (rule.clone(), finding)).collect();
            output.document(sarif::with_notifications(
                sarif::log(&results, &target.within_repository()),
                &audit.findings,
            ))?;
        }
        GateFormat::Human => {
            output.findings(&audit.findings);
            output.styled(&(checks(&audit, output.extent) + &clauses(&audit, coverage)))?;
        }
    }
    Ok(Exit::after(&all))
}

fn violation(result: &CheckResult<'_>, hit: &Hit) -> Finding {
    Finding::new(Code::Violation, place(hit), format!("{}: {}", result.check, hit.message))
}

fn place(hit: &Hit) -> Place {
    let file = hit.file.clone().unwrap_or_default();
    hit.line.filter(|line| *line > 0).map_or(Place::File(file.clone()), |line| Place::Line(file, line))
}

fn checks(audit: &Audit<'_>, extent: Extent) -> String {
    let (mut out, most) = (String::new(), if extent == Extent::All { usize::MAX } else { 10 });
    for result in &audit.results {
        let style = match result.status {
            Status::Pass => GOOD,
            Status::NotApplicable => FAINT,
            Status::NotRun => DOUBTFUL,
            Status::Fail | Status::Error => BAD,
        };
        let remark = result.reason.as_deref().or(result.severity.filter(|_| result.status == Status::Fail));
        let remark = remark.map_or_else(String::new, |remark| paint(FAINT, format_args!("  ({remark})")));
        let _ = writeln!(
            out,
            "{}  {}{remark}",
            paint(style, format_args!("{:>14}", result.status.name())),
            printable(result.check.as_str())
        );
        for hit in result.findings.iter().take(most) {
            let at =
                hit.file.as_ref().map_or_else(String::new, |_| paint(NAME, format_args!("{}  ", place(hit))));
            let _ = writeln!(out, "{:18}{at}{}", "", printable(&fold(&hit.message)));
        }
        if let more @ 1.. = result.findings.len().saturating_sub(most) {
            let _ = writeln!(out, "{:18}… and {more} more; `--all-findings` shows them", "");
        }
    }
    out
}

/// The answer that the user came for: which clauses are violated, and where.
fn clauses(audit: &Audit<'_>, coverage: &Coverage) -> String {
    let with = |verdict| {
        audit
            .verdicts
            .iter()
            .enumerate()
            .filter(move |(_, clause)| clause.verdict == verdict)
            .map(|(index, _)| &coverage.clauses.raw[index])
    };
    let mut out = String::new();
    for clause in with(Verdict::Fail) {
        let cites = |result: &&CheckResult<'_>| clause.checks().contains(result.check);
        let hits: Vec<&Hit> =
            audit.results.iter().filter(cites).flat_map(|result| &result.findings).collect();
        let first =
            hits.iter().filter(|hit| hit.file.is_some()).take(5).map(|hit| format!(", {}", place(hit)));
        let text = paint(BOLD, clause.clause.wording.line());
        let _ = writeln!(
            out,
            "\n{} {text}\n  {}: {}{}",
            paint(BAD, "violated:"),
            paint(FAINT, clause.place()),
            count(hits.len(), "finding"),
            printable(&first.collect::<String>())
        );
    }
    let failed = audit.results.iter().filter(|result| result.status == Status::Fail).count();
    let _ = match audit.verdicts.len() {
        0 => writeln!(out, "\n{failed} of {} failed.", count(audit.results.len(), "check")),
        all => writeln!(
            out,
            "\nOf {}: {} violated, {} met, {} not known.",
            count(all, "clause"),
            with(Verdict::Fail).count(),
            with(Verdict::Pass).count(),
            with(Verdict::Unknown).count()
        ),
    };
    out
}
