//! `mustcov check`

use std::mem::ManuallyDrop;

use serde::Serialize;

use super::options::Results;
use super::output::{self, GateFormat, views};
use super::{Exit, Session};
use crate::base::Strength;
use crate::base::finding::{Code, Finding, FindingView, Policy, Result, human};
use crate::base::phrase::count;
use crate::commands::copies;
use crate::commands::results::{self, Run, Tests};
use crate::commands::update::Copies;
use crate::coverage::results::Tally;
use crate::files::{Disk, POLL_INTERVAL, Watched};
use crate::project::{Project, Strictness};
use crate::render::json::StandardView;
use crate::render::json::figures::Summary;
use crate::sources::standard::Account;

#[derive(clap::Args)]
#[command(after_help = "Examples:
  mustcov check
  mustcov check --watch
  mustcov check --release --run
  mustcov check --release --junit target/nextest/ci/junit.xml
  mustcov check --format sarif > mustcov.sarif")]
pub struct Args {
    /// Fail on warnings too, and on what only `--junit` or `--run` could confirm
    #[arg(long)]
    release: bool,
    /// Start what the config names: the tests that clauses rely on, and each `from` command
    #[arg(long)]
    run: bool,
    /// Check again whenever an input changes, until interrupted
    #[arg(long, conflicts_with = "run")]
    watch: bool,
    #[command(flatten)]
    results: Results,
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
    if args.watch {
        return watch(args, &root, session);
    }
    let tests = if args.run { Tests::Started } else { Tests::LeftAlone };
    let run = Run { tests, ..args.results.run(&root, session) };
    // Freeing a project takes a tenth of a check, and the process is about to end.
    let project =
        ManuallyDrop::new(results::with_results(Project::open(&root)?, &run, session.here.clone())?);
    check(args, &project, &root, session)
}

/// A refusal does not end it, since a file is often half written for a moment.
fn watch(args: &Args, root: &Disk, session: &Session) -> Result<Exit> {
    loop {
        let inputs = Watched::new(root.clone(), root);
        let results = Watched::new(session.here.clone(), &session.here);
        let project = Project::load(inputs.clone()).and_then(|project| {
            results::with_results(project, &args.results.run(root, session), results.clone())
        });
        if let Err(refusal) = project.and_then(|project| check(args, &project, root, session)) {
            session.output.refusal(&refusal);
        }
        session.output.say("Waiting for a change. Ctrl-C ends this.");
        while !inputs.has_changed() && !results.has_changed() {
            std::thread::sleep(POLL_INTERVAL);
        }
        session.output.start_afresh();
    }
}

fn check(args: &Args, project: &Project, root: &Disk, session: &Session) -> Result<Exit> {
    let strictness = if args.release { Strictness::Release } else { Strictness::AsConfigured };
    let mut findings = project.check(strictness)?;
    if args.run {
        findings.extend(strictness.apply(copies::stale(project, root)?));
    }
    let has_nothing_to_start = || project.config().commands().next().is_none();
    if args.release || (args.run && project.outcomes.is_none() && has_nothing_to_start()) {
        let copies = if args.run { Copies::Renewed } else { Copies::Kept };
        findings.extend(strictness.apply(results::unconfirmed(project, copies)));
    }
    let standards = &project.sources().standards;
    let json = || Checked {
        account: standards.account(),
        standards: StandardView::all(standards, project.coverage(), &project.refuted()),
        findings: views(&findings),
    };
    output::print_findings(args.format, &findings, json, root, session.output)?;
    if matches!(args.format, GateFormat::Human | GateFormat::Github) {
        session.output.say(&closing_line(project, &findings));
    }
    Ok(Exit::after(&findings))
}

fn closing_line(project: &Project, findings: &[Finding]) -> String {
    let tally = human::tally(findings);
    if Exit::after(findings) == Exit::Errors {
        let changes =
            findings.iter().filter(|finding| finding.is_error() && finding.code.is_change()).count();
        let advice = if changes > 1 { " `mustcov review` goes through the changes." } else { "" };
        return format!("The check failed: {}.{}{advice}", tally.unwrap_or_default(), about_tests(project));
    }
    let sources = project.sources();
    let headline = Summary::headline(project.coverage(), &project.refuted());
    let enforceable = match sources.config.gate_level {
        Some(level) => count(headline.enforceable, Strength::noun_from(Some(level))),
        None => headline.enforceable.to_string(),
    };
    let state = match project.coverage().clauses.len() {
        0 => count(sources.registry.checks.len(), "check"),
        total => format!(
            "{} in {}, {} of {enforceable} enforced",
            count(sources.standards.account().in_clauses, "keyword"),
            count(total, "clause"),
            headline.enforced,
        ),
    };
    let warnings = tally.map_or_else(String::new, |tally| format!(", with {tally}"));
    format!("The check passed{warnings}: {state}{}.{}", about_pages(project, findings), about_tests(project))
}

/// Where `stale-page` is lowered, a check that passes does not show that the pages are fresh.
fn about_pages(project: &Project, findings: &[Finding]) -> String {
    let config = project.config();
    if config.policy(Code::StalePage) == Policy::Allow
        || findings.iter().any(|finding| finding.code == Code::StalePage)
    {
        return String::new();
    }
    format!("; {} up to date", count(config.page.len(), "page"))
}

/// A further sentence, on how far `tested` could be confirmed.
fn about_tests(project: &Project) -> String {
    let tally = project.outcomes.as_ref().and_then(|outcomes| outcomes.tally(project.coverage()));
    let Some(Tally { tested, passed }) = tally else { return String::new() };
    let verb = if passed == 1 || tested == 1 { "has" } else { "have" };
    format!(" {passed} of {} {verb} a passing test.", count(tested, "tested clause"))
}
