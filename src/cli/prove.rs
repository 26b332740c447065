//! `mustcov prove`

use std::fmt::Write;

use serde_json::json;

use super::output::{self, BAD, DOUBTFUL, GOOD, GateFormat, paint, views};
use super::{Exit, Session};
use crate::base::finding::Result;
use crate::base::phrase::{count, printable};
use crate::commands::prove::{Proof, ProofResult, Proofs};
use crate::commands::runner::Runner;
use crate::commands::runner::Scope;
use crate::project::{Project, Strictness};

#[derive(clap::Args)]
#[command(
    after_help = "It starts the commands that `[tools]` names, so run it only on a config that you trust.

Examples:
  mustcov prove
  mustcov prove --release
  mustcov prove --check K1 --check K2"
)]
pub struct Args {
    /// Fail if a check could not be run, or a cited one is gone
    #[arg(long)]
    release: bool,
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
    let proofs = Runner::new(&project, &root, &args.scope, strictness, &progress)?.prove()?;
    output::print_findings(args.format, &proofs.findings, || as_json(&proofs), &root, output)?;
    if args.format == GateFormat::Human {
        output.styled(&as_text(&proofs))?;
    }
    Ok(Exit::after(&proofs.findings))
}

fn as_json(Proofs { proofs, findings, checked_clauses, proved_clauses }: &Proofs<'_>) -> serde_json::Value {
    json!({
        "proofs": proofs,
        "checked_clauses": checked_clauses,
        "proved_clauses": proved_clauses,
        "findings": views(findings),
    })
}

fn as_text(Proofs { proofs, checked_clauses, proved_clauses, .. }: &Proofs<'_>) -> String {
    let mut out = String::new();
    for proof in proofs {
        let style = match proof.result {
            ProofResult::Proved => GOOD,
            ProofResult::NotRun => DOUBTFUL,
            ProofResult::Silent | ProofResult::Noisy | ProofResult::Error => BAD,
        };
        let result = paint(style, format_args!("{:>8}", proof.result.name()));
        let _ = writeln!(out, "{result}  {}", printable(proof.check.as_str()));
    }
    out.push('\n');
    if *checked_clauses > 0 {
        let _ = writeln!(out, "{}.", share(*proved_clauses, *checked_clauses, "checked clause"));
    }
    out + &count_of_checks(proofs)
}

fn count_of_checks(proofs: &[Proof<'_>]) -> String {
    let with = |result| proofs.iter().filter(|proof| proof.result == result).count();
    let proved = with(ProofResult::Proved);
    let not_run = with(ProofResult::NotRun);
    let failed = proofs.len() - proved - not_run;
    let rest = if not_run > 0 { format!(", {not_run} did not run") } else { String::new() };
    format!("{}, {failed} failed{rest}.\n", share(proved, proofs.len(), "check"))
}

fn share(proved: usize, all: usize, noun: &str) -> String {
    let verb = if proved == 1 || all == 1 { "is" } else { "are" };
    format!("{proved} of {} {verb} proved", count(all, noun))
}
