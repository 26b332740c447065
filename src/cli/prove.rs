//! `mustcov prove`

use std::fmt::Write;

use serde_json::json;

use super::output::{self, BAD, DOUBTFUL, FAINT, GOOD, GateFormat, paint, views};
use super::{Exit, Session};
use crate::base::finding::{Code, Result};
use crate::base::phrase::{count, printable};
use crate::commands::prove::{BreakProof, Kind, ProofResult, Proofs, Share};
use crate::commands::runner::{Runner, Scope};
use crate::project::{Project, Strictness};

/// How much is shown of the failure that proves a break. The JSON has more.
const LINES_OF_A_FAILURE: usize = 5;

#[derive(clap::Args)]
#[command(
    after_help = "It tries each check on its fixtures, and each clause's tests on its breaks, in a scratch copy.
It starts the commands that `[tools]` and `[[tests]]` name, so run it only on a config that you trust.

Examples:
  mustcov prove
  mustcov prove --release
  mustcov prove --clause door-must-lock
  mustcov prove --check K1 --check K2"
)]
pub struct Args {
    /// Fail on warnings too
    #[arg(long)]
    release: bool,
    /// Try only this clause's breaks and checks; repeatable
    #[arg(long = "clause", value_name = "NAME")]
    clauses: Vec<String>,
    /// Pass if there is no check and no break to try
    #[arg(long)]
    if_present: bool,
    /// Try only one kind
    #[arg(long, value_name = "KIND")]
    only: Option<Kind>,
    #[command(flatten)]
    scope: Scope,
    #[arg(long, default_value = "human")]
    format: GateFormat,
}

pub fn run(args: &Args, session: &Session) -> Result<Exit> {
    let output = session.output;
    let root = session.root()?;
    let project = Project::open(&root)?;
    let strictness = if args.release { Strictness::Release } else { Strictness::AsConfigured };
    let progress = |done, total| output.progress("Proving", done, total);
    let runner = Runner::new(&project, &root, &args.scope, strictness, &progress)?;
    let mut proofs = runner.prove(&args.clauses, &args.scope, args.only, &|line| output.say(line))?;
    if args.if_present && proofs.proofs.is_empty() && proofs.breaks.is_empty() {
        proofs.findings.retain(|finding| finding.code != Code::NothingRan);
        output.say("There is no check and no break to try.");
    }
    output::print_findings(args.format, &proofs.findings, || as_json(&proofs), &root, output)?;
    if args.format == GateFormat::Human {
        output.styled(&as_text(&proofs))?;
    }
    Ok(Exit::after(&proofs.findings))
}

fn as_json(Proofs { proofs, breaks, findings, checked, tested }: &Proofs<'_>) -> serde_json::Value {
    json!({
        "proofs": proofs,
        "breaks": breaks,
        "checked_clauses": checked.all,
        "proved_clauses": checked.proved,
        "tested_clauses": tested.all,
        "proved_tested_clauses": tested.proved,
        "findings": views(findings),
    })
}

fn as_text(Proofs { proofs, breaks, checked, tested, .. }: &Proofs<'_>) -> String {
    let mut out = String::new();
    for proof in proofs {
        let _ = writeln!(out, "{}  {}", label(proof.result), printable(proof.check.as_str()));
    }
    out.extend(breaks.iter().map(lines_of_break));
    out.push('\n');
    if !proofs.is_empty() {
        out += &counts(
            checked,
            "checked clause",
            &Vec::from_iter(proofs.iter().map(|proof| proof.result)),
            "check",
        );
    }
    if !breaks.is_empty() {
        out += &counts(
            tested,
            "tested clause",
            &Vec::from_iter(breaks.iter().map(|proof| proof.result)),
            "break",
        );
    }
    out
}

fn lines_of_break(BreakProof { clause, edit, result, message, .. }: &BreakProof<'_>) -> String {
    let mut out = format!("{}  {}\n", label(*result), printable(&format!("{clause}: {edit}")));
    let failure =
        message.iter().filter(|_| *result == ProofResult::Proved).flat_map(|message| message.lines());
    for line in failure.filter(|line| !line.trim().is_empty()).take(LINES_OF_A_FAILURE) {
        let _ = writeln!(out, "{:10}{}", "", paint(FAINT, printable(line)));
    }
    out
}

fn label(result: ProofResult) -> String {
    let style = match result {
        ProofResult::Proved => GOOD,
        ProofResult::NotRun => DOUBTFUL,
        ProofResult::Silent | ProofResult::Noisy | ProofResult::Error => BAD,
    };
    paint(style, format_args!("{:>8}", <&str>::from(result)))
}

/// A line on the clauses, if there are any, and one on what was tried.
fn counts(clauses: &Share, clause_noun: &str, results: &[ProofResult], noun: &str) -> String {
    let with = |wanted| results.iter().filter(|result| **result == wanted).count();
    let (proved, not_run) = (with(ProofResult::Proved), with(ProofResult::NotRun));
    let rest = if not_run > 0 { format!(", {not_run} did not run") } else { String::new() };
    let pending = match clauses.pending {
        0 => String::new(),
        number => format!(", leaving out {number} in doubt; see `mustcov check`"),
    };
    let has_clauses = clauses.all + clauses.pending > 0;
    let first = if has_clauses {
        format!("{}{pending}.\n", sentence(clauses.proved, clauses.all, clause_noun))
    } else {
        String::new()
    };
    let tried = sentence(proved, results.len(), noun);
    format!("{first}{tried}, {} failed{rest}.\n", results.len() - proved - not_run)
}

fn sentence(proved: usize, all: usize, noun: &str) -> String {
    let verb = if proved == 1 || all == 1 { "is" } else { "are" };
    format!("{proved} of {} {verb} proved", count(all, noun))
}
