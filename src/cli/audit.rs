//! `mustcov audit`

use std::fmt::Write;
use std::path::PathBuf;

use anstyle::Style;
use serde_json::json;

use super::output::{BAD, BOLD, DOUBTFUL, FAINT, GOOD, GateFormat, NAME, paint, views};
use super::{Exit, Session, github, sarif};
use crate::base::finding::Result;
use crate::base::finding::human::Extent;
use crate::base::phrase::{count, printable};
use crate::base::text::fold;
use crate::commands::audit::report;
use crate::commands::audit::report::{AuditFormat, AuditItem, AuditOutline};
use crate::commands::audit::{Audit, Audited, CheckStatus, Conformance, Score};
use crate::commands::report::Destination;
use crate::commands::runner::Runner;
use crate::commands::runner::Scope;
use crate::files::Disk;
use crate::project::{Project, Strictness};

#[derive(clap::Args)]
#[command(
    after_help = "It starts the commands that `[tools]` names, so run it only with a config that you trust.

Examples:
  mustcov audit ../some-repository
  mustcov audit . --release
  mustcov audit . -o audit.html
  mustcov audit . --format sarif > audit.sarif"
)]
pub struct Args {
    /// The repository to examine
    #[arg(value_name = "DIR")]
    target: PathBuf,
    /// Make every warning an error
    #[arg(long)]
    release: bool,
    /// Write a report, with the gravest failures first, to this .md or .html file
    #[arg(long, short, value_name = "FILE")]
    output: Option<PathBuf>,
    #[command(flatten)]
    scope: Scope,
    #[arg(long, default_value = "human")]
    format: GateFormat,
}

pub fn run(args: &Args, session: &Session) -> Result<Exit> {
    let output = session.output;
    let root = session.root()?;
    let project = Project::open(&root)?;
    let target = Disk::open(&session.here.root().join(&args.target))?;
    let report_file = args.output.as_ref().map(|path| session.here.name_of(path));
    let report_format = report_file.as_ref().map(AuditFormat::of).transpose()?;
    let progress = |done, total| output.progress("Auditing", done, total);
    let strictness = if args.release { Strictness::Release } else { Strictness::AsConfigured };
    let audited = Runner::new(&project, &root, &args.scope, strictness, &progress)?.audit(&target)?;
    let audit = &audited.audit;
    let findings = audited.all_findings();
    let outline = report::outline(&project, audit);
    if let Some((file, format)) = report_file.as_ref().zip(report_format) {
        report::write(
            &project,
            &outline,
            &target,
            format,
            output.extent,
            Destination { root: &root, here: &session.here, file },
        )?;
        output.say(&format!("Wrote {file}"));
    }
    match args.format {
        GateFormat::Json => output.json(json!({
            "score": outline.score,
            "results": audit.checks,
            "verdicts": audit.clauses.raw,
            "findings": views(&findings),
        }))?,
        GateFormat::Github => output.raw(&as_github(&audited, &root, &target))?,
        GateFormat::Sarif => output.document(as_sarif(&audited, &target))?,
        GateFormat::Human => {
            output.findings(&audit.findings);
            output.styled(&match report_file {
                Some(_) => totals(audit, outline.score),
                None => audit_text(audit, &outline, output.extent),
            })?;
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
    let rules =
        audited.violations.iter().map(|violation| sarif::Rule::of_check(violation.check, violation.severity));
    let results: Vec<_> = rules.zip(&findings).collect();
    sarif::with_notifications(sarif::log(&results, &target.within_repository()), &audited.audit.findings)
}

// What `mustcov audit` prints for a person.

/// Without `--all-findings`, so many findings are shown under a check, and so many checks that need nothing done.
const FEW: usize = 10;
const UNTRIED: &str = "untried: it has no true positive";
/// The length of `not-applicable`, which is the longest status.
const STATUS_WIDTH: usize = 14;

pub fn audit_text(audit: &Audit<'_>, outline: &AuditOutline<'_>, extent: Extent) -> String {
    let most = match extent {
        Extent::All => usize::MAX,
        Extent::FirstFew => FEW,
    };
    let mut out = String::new();
    for alike in outline.items.chunk_by(|a, b| a.result.status == b.result.status) {
        match alike[0].result.status {
            CheckStatus::Fail => out.extend(alike.iter().map(|item| failure(item, most))),
            status @ (CheckStatus::Pass | CheckStatus::NotApplicable) if alike.len() > most => {
                let _ = writeln!(
                    out,
                    "{}  {}; `--all-findings` names them",
                    label(status),
                    count(alike.len(), "check")
                );
            }
            CheckStatus::Pass => {
                out.extend(alike.iter().map(|item| head(item, (!item.result.tried).then_some(UNTRIED))))
            }
            _ => out.extend(alike.iter().map(|item| head(item, item.result.reason.as_deref()))),
        }
    }
    format!("{}\n\n{}", out.trim_end(), totals(audit, outline.score))
}

pub fn totals(audit: &Audit<'_>, score: Score) -> String {
    let clauses = if audit.clauses.is_empty() { String::new() } else { count_of_clauses(audit) };
    let score = match score {
        Score { of: 0, .. } => String::new(),
        Score { passed, of } => paint(BOLD, format_args!("Score: {passed} of {of}.")) + "\n",
    };
    score + &clauses + &count_of_checks(audit)
}

fn failure(item: &AuditItem<'_>, most: usize) -> String {
    let mut out = head(item, item.result.severity);
    let mut add = |style: Style, lead: &str, text: &str| {
        let lead = if lead.is_empty() { String::new() } else { paint(style, format_args!("{lead} ")) };
        let _ = writeln!(out, "{:STATUS_WIDTH$}    {lead}{}", "", printable(&fold(text)));
    };
    for rule in &item.rules {
        add(BAD, "violated:", &format!("{} ({})", rule.wording, rule.place));
    }
    if let Some(passes) = item.passes {
        add(FAINT, "passes when:", passes);
    }
    let findings = &item.result.findings;
    for found in findings.iter().take(most) {
        let place = found.file.as_ref().map_or_else(String::new, |_| format!("{} ", found.place()));
        add(NAME, &place, &found.message);
    }
    if findings.len() > most {
        add(FAINT, "", &format!("… and {} more; `--all-findings` shows them", findings.len() - most));
    }
    for remedy in &item.remedies {
        let playbook = remedy.file.map_or(remedy.playbook, |file| file.as_str());
        add(GOOD, "fix:", &remedy.step.map_or(playbook.to_owned(), |step| format!("{step} ({playbook})")));
    }
    out + "\n"
}

fn head(item: &AuditItem<'_>, remark: Option<&str>) -> String {
    let fails =
        item.result.declared.details.fails.as_deref().filter(|_| item.result.status == CheckStatus::Fail);
    let title =
        fails.or(item.title).map_or_else(String::new, |title| format!("  {}", printable(&fold(title))));
    let remark =
        remark.map_or_else(String::new, |remark| paint(FAINT, format_args!("  ({})", printable(remark))));
    format!("{}  {}{title}{remark}\n", label(item.result.status), paint(BOLD, item.result.check))
}

fn label(status: CheckStatus) -> String {
    let style = match status {
        CheckStatus::Pass => GOOD,
        CheckStatus::NotApplicable => FAINT,
        CheckStatus::NotRun => DOUBTFUL,
        CheckStatus::Fail | CheckStatus::Error => BAD,
    };
    paint(style, format_args!("{:>STATUS_WIDTH$}", status.name()))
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
    let mut line =
        format!("{} of {} failed", audit.count(CheckStatus::Fail), count(audit.checks.len(), "check"));
    for (number, fate) in [
        (audit.count(CheckStatus::Error), "gave an error"),
        (audit.count(CheckStatus::NotRun), "did not run"),
        (audit.count(CheckStatus::NotApplicable), "did not apply"),
    ] {
        if number > 0 {
            let _ = write!(line, ", {number} {fate}");
        }
    }
    line + ".\n"
}
