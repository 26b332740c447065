//! `mustcov audit`

use std::fmt::Write;
use std::path::PathBuf;

use serde_json::json;

use super::gate::GateFormat;
use super::output::{BAD, BOLD, DOUBTFUL, FAINT, GOOD, NAME, paint, views};
use super::{Exit, Session};
use crate::coverage::{Coverage, JoinedClause};
use crate::finding::human::Extent;
use crate::finding::{Result, github, sarif};
use crate::inputs::Disk;
use crate::project::{Audited, Project, Strictness};
use crate::runner::audit::{Audit, CheckResult, CheckStatus, Conformance};
use crate::runner::{Scope, ToolFinding};
use crate::text::fold;
use crate::text::phrase::{count, printable};

#[derive(clap::Args)]
#[command(
    after_help = "It starts the commands that `[tools]` names, so run it only with a config that you trust.

Examples:
  mustcov audit ../some-repository
  mustcov audit . --release
  mustcov audit . --format sarif > audit.sarif"
)]
pub struct Args {
    /// The repository to examine
    #[arg(value_name = "DIR")]
    target: PathBuf,
    /// Fail if a check that applies could not be run, or a cited one is gone
    #[arg(long)]
    release: bool,
    #[command(flatten)]
    scope: Scope,
    #[arg(long, default_value = "human")]
    format: GateFormat,
}

/// How many findings are shown under a check, without `--all-findings`.
const FINDINGS_PER_CHECK: usize = 10;
/// How many places are named under a violated clause.
const PLACES_PER_CLAUSE: usize = 5;
/// The length of `not-applicable`, which is the longest status.
const STATUS_WIDTH: usize = 14;
const FINDING_INDENT: usize = STATUS_WIDTH + 4;

pub fn run(args: &Args, session: &Session) -> Result<Exit> {
    let output = session.output;
    let root = session.root()?;
    let project = Project::open(&root)?;
    let target = Disk::open(&session.here.root().join(&args.target))?;
    let progress = |done, total| output.progress("Auditing", done, total);
    let strictness = if args.release { Strictness::Release } else { Strictness::AsConfigured };
    let audited = project.audit(&root, &target, &args.scope, strictness, &progress)?;
    let audit = &audited.audit;
    let findings = audited.all_findings();
    match args.format {
        GateFormat::Json => output.json(
            json!({ "results": audit.checks, "verdicts": audit.clauses.raw, "findings": views(&findings) }),
        )?,
        GateFormat::Github => output.raw(&as_github(&audited, &root, &target))?,
        GateFormat::Sarif => output.document(as_sarif(&audited, &target))?,
        GateFormat::Human => {
            output.findings(&audit.findings);
            output.styled(&as_text(audit, project.coverage(), output.extent))?;
        }
    }
    Ok(Exit::after(&findings))
}

/// The audit's own findings are about the project's files, and the violations about the target's.
fn as_github(audited: &Audited<'_>, root: &Disk, target: &Disk) -> String {
    github::commands(&audited.audit.findings, &root.within_repository())
        + &github::commands(&audited.violations_in_files(), &target.within_repository())
}

fn as_sarif(audited: &Audited<'_>, target: &Disk) -> serde_json::Value {
    let findings = audited.violations_in_files();
    let rules = audited.violations.iter().map(|violation| violation.rule.clone());
    let results: Vec<_> = rules.zip(&findings).collect();
    sarif::with_notifications(sarif::log(&results, &target.within_repository()), &audited.audit.findings)
}

fn as_text(audit: &Audit<'_>, coverage: &Coverage<'_>, extent: Extent) -> String {
    let mut out: String = audit.checks.iter().map(|result| check(result, extent)).collect();
    for (result, clause) in audit.clauses.iter().zip(&coverage.clauses) {
        if result.conformance == Conformance::Fail {
            out += &violated_clause(clause, audit);
        }
    }
    out.push('\n');
    if !audit.clauses.is_empty() {
        out += &count_of_clauses(audit);
    }
    out + &count_of_checks(audit)
}

fn check(result: &CheckResult<'_>, extent: Extent) -> String {
    let style = match result.status {
        CheckStatus::Pass => GOOD,
        CheckStatus::NotApplicable => FAINT,
        CheckStatus::NotRun => DOUBTFUL,
        CheckStatus::Fail | CheckStatus::Error => BAD,
    };
    let status = paint(style, format_args!("{:>STATUS_WIDTH$}", result.status.name()));
    let remark = if result.status == CheckStatus::Fail { result.severity } else { result.reason.as_deref() };
    let remark = remark.map_or_else(String::new, |remark| paint(FAINT, format_args!("  ({remark})")));
    let mut out = format!("{status}  {}{remark}\n", printable(result.check.as_str()));
    let most = match extent {
        Extent::All => usize::MAX,
        Extent::FirstFew => FINDINGS_PER_CHECK,
    };
    for found in result.findings.iter().take(most) {
        let place = match found.file {
            Some(_) => paint(NAME, format_args!("{}  ", found.place())),
            None => String::new(),
        };
        let _ = writeln!(out, "{:FINDING_INDENT$}{place}{}", "", printable(&fold(&found.message)));
    }
    if result.findings.len() > most {
        let more = result.findings.len() - most;
        let _ = writeln!(out, "{:FINDING_INDENT$}… and {more} more; `--all-findings` shows them", "");
    }
    out
}

fn violated_clause(clause: &JoinedClause<'_>, audit: &Audit<'_>) -> String {
    let cited = audit.checks.iter().filter(|result| clause.checks().contains(result.check));
    let found: Vec<&ToolFinding> = cited.flat_map(|result| &result.findings).collect();
    let placed = found.iter().filter(|found| found.file.is_some());
    let places: String = placed.take(PLACES_PER_CLAUSE).map(|found| format!(", {}", found.place())).collect();
    format!(
        "\n{} {}\n  {}: {}{}\n",
        paint(BAD, "violated:"),
        paint(BOLD, clause.clause.wording.line()),
        paint(FAINT, clause.place()),
        count(found.len(), "finding"),
        printable(&places)
    )
}

fn count_of_clauses(audit: &Audit<'_>) -> String {
    let with = |conformance| audit.clauses.iter().filter(|result| result.conformance == conformance).count();
    format!(
        "Of {}: {} violated, {} met, {} not known.\n",
        count(audit.clauses.len(), "clause"),
        with(Conformance::Fail),
        with(Conformance::Pass),
        with(Conformance::Unknown)
    )
}

fn count_of_checks(audit: &Audit<'_>) -> String {
    let with = |status| audit.checks.iter().filter(|result| result.status == status).count();
    let mut line = format!("{} of {} failed", with(CheckStatus::Fail), count(audit.checks.len(), "check"));
    for (number, fate) in [
        (with(CheckStatus::Error), "gave an error"),
        (with(CheckStatus::NotRun), "did not run"),
        (with(CheckStatus::NotApplicable), "did not apply"),
    ] {
        if number > 0 {
            let _ = write!(line, ", {number} {fate}");
        }
    }
    line + ".\n"
}
