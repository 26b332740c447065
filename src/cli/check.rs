//! `mustcov check`

use std::path::PathBuf;

use serde::Serialize;

use super::output::views;
use super::{Exit, Session};
use crate::finding::{Finding, FindingView, Result, github, human, sarif};
use crate::inputs::{Disk, Glob};
use crate::project::{Project, Strictness, test_results};
use crate::standard::Account;
use crate::text::phrase::count;
use crate::views::StandardView;
use crate::views::overview::Summary;

#[derive(clap::Args)]
#[command(after_help = "Examples:
  mustcov check
  mustcov check --release --junit target/nextest/ci/junit.xml
  mustcov check --format sarif > mustcov.sarif")]
pub struct Args {
    /// Fail on warnings too
    #[arg(long)]
    release: bool,
    /// Test results, in which every test that the ledger names has to have passed; repeatable, and may be a glob
    #[arg(long, value_name = "FILE")]
    junit: Vec<PathBuf>,
    #[arg(long, default_value = "human")]
    format: GateFormat,
}

/// The forms of a command whose result is findings.
#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
pub enum GateFormat {
    Human,
    Json,
    /// SARIF 2.1.0, for code scanning
    Sarif,
    /// Workflow commands, which annotate a pull request
    Github,
}

#[derive(Serialize)]
struct Checked<'a> {
    account: Account,
    standards: Vec<StandardView<'a>>,
    findings: Vec<FindingView<'a>>,
}

pub fn run(args: &Args, session: &Session) -> Result<Exit> {
    let root = session.root()?;
    let project = Project::open(&root)?;
    let globs: Vec<Glob> =
        args.junit.iter().map(|path| Glob::or_literal(session.here.name_of(path))).collect();
    let results = test_results(&globs, &session.here)?;
    let strictness = if args.release { Strictness::Release } else { Strictness::AsConfigured };
    let findings = project.check(results.as_ref(), strictness)?;
    let standards = &project.read().standards;
    let json = || Checked {
        account: standards.account(),
        standards: StandardView::all(standards),
        findings: views(&findings),
    };
    print(args.format, &findings, json, &root, session)?;
    if matches!(args.format, GateFormat::Human | GateFormat::Github) {
        session.output.say(&closing_line(&project, &findings));
    }
    Ok(Exit::after(&findings))
}

pub fn print<T: Serialize>(
    format: GateFormat,
    findings: &[Finding],
    json: impl FnOnce() -> T,
    root: &Disk,
    session: &Session,
) -> Result<()> {
    let output = session.output;
    match format {
        GateFormat::Human => output.styled(&human::findings(findings, output.extent)),
        GateFormat::Json => output.json(json()),
        GateFormat::Github => output.raw(&github::commands(findings, &root.within_repository())),
        GateFormat::Sarif => {
            let results: Vec<_> = findings.iter().map(|finding| (finding.code.into(), finding)).collect();
            output.document(sarif::log(&results, &root.within_repository()))
        }
    }
}

fn closing_line(project: &Project, findings: &[Finding]) -> String {
    let tally = human::tally(findings);
    if Exit::after(findings) == Exit::Errors {
        return format!("The check failed: {}.", tally.unwrap_or_default());
    }
    let read = project.read();
    let summary = Summary::of_all(project.coverage());
    let state = match summary.total {
        0 => count(read.registry.checks.len(), "check"),
        total => format!(
            "{} in {}, {} of {} enforced",
            count(read.standards.account().in_clauses, "keyword"),
            count(total, "clause"),
            summary.enforced,
            summary.enforceable
        ),
    };
    let warnings = tally.map_or_else(String::new, |tally| format!(", with {tally}"));
    format!("The check passed{warnings}: {state}; {} up to date.", count(read.config.page.len(), "page"))
}
