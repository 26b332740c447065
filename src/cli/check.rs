//! `mustcov check`

use std::path::PathBuf;

use serde::Serialize;

use super::gate::{self, GateFormat};
use super::output::views;
use super::{Exit, Session};
use crate::finding::{Finding, FindingView, Result, human};
use crate::inputs::Glob;
use crate::project::{Project, Strictness, test_results};
use crate::standard::Account;
use crate::text::phrase::count;
use crate::views::StandardView;
use crate::views::overview::Summary;
use crate::vocabulary::Format;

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
    gate::print(args.format, &findings, json, &root, session.output)?;
    if matches!(args.format, GateFormat::Human | GateFormat::Github) {
        if project.config().format < Format::LATEST {
            session
                .output
                .say("note: format 1 does not watch the text around a clause; `mustcov migrate` upgrades.");
        }
        session.output.say(&closing_line(&project, &findings));
    }
    Ok(Exit::after(&findings))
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
