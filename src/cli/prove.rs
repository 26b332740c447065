//! `mustcov prove`

use std::fmt::Write;
use std::num::NonZeroUsize;

use serde_json::json;

use super::check::{GateFormat, print};
use super::output::{BAD, DOUBTFUL, GOOD, paint, views};
use super::{Exit, Session};
use crate::finding::{Result, apply_policy};
use crate::project::{Project, Strictness};
use crate::runner::Runner;
use crate::runner::prove::{Outcome, Proofs};
use crate::text::phrase::{count, printable};

#[derive(clap::Args)]
#[command(
    after_help = "It starts the commands that `[tools]` names, so run it only on a config that you trust.

Examples:
  mustcov prove
  mustcov prove --release
  mustcov prove --check K1 --check K2"
)]
pub struct Args {
    /// Fail if a check could not be run
    #[arg(long)]
    release: bool,
    #[command(flatten)]
    scope: Scope,
    #[arg(long, default_value = "human")]
    format: GateFormat,
}

/// What `prove` and `audit` run, and how.
#[derive(clap::Args)]
pub struct Scope {
    /// Run only this check; repeatable
    #[arg(long = "check", value_name = "ID")]
    pub checks: Vec<String>,
    /// How many tools may run at once [default: one for each core]
    #[arg(long, short)]
    pub jobs: Option<NonZeroUsize>,
}

pub fn run(args: &Args, session: &Session) -> Result<Exit> {
    let (root, output) = (session.root()?, session.output);
    let project = Project::open(&root)?;
    let progress = |done, total| output.progress("Proving", done, total);
    let runner = Runner::new(&project.joined, &root, &args.scope.checks, args.scope.jobs, &progress)?;
    let Proofs { proofs, findings, checked_clauses, proved_clauses } = runner.prove()?;
    let strictness = if args.release { Strictness::Release } else { Strictness::AsConfigured };
    let findings = strictness.apply(apply_policy(findings, |code| project.config().policy(code)));
    let json = || json!({ "proofs": proofs, "checked_clauses": checked_clauses, "proved_clauses": proved_clauses, "findings": views(&findings) });
    print(args.format, &findings, json, &root, session)?;
    if args.format == GateFormat::Human {
        let mut out = String::new();
        for proof in &proofs {
            let style = match proof.result {
                Outcome::Proved => GOOD,
                Outcome::NotRun => DOUBTFUL,
                Outcome::Silent | Outcome::Noisy | Outcome::Error => BAD,
            };
            let _ = writeln!(
                out,
                "{}  {}",
                paint(style, format_args!("{:>8}", proof.result.name())),
                printable(proof.check.as_str())
            );
        }
        let proved = proofs.iter().filter(|proof| proof.result == Outcome::Proved).count();
        let _ = writeln!(out, "\n{}", share(proved, proofs.len(), "check"));
        if checked_clauses > 0 {
            let _ = writeln!(out, "{}", share(proved_clauses, checked_clauses, "checked clause"));
        }
        output.styled(&out)?;
    }
    Ok(Exit::after(&findings))
}

fn share(proved: usize, all: usize, noun: &str) -> String {
    format!("{proved} of {} {} proved.", count(all, noun), if proved == 1 || all == 1 { "is" } else { "are" })
}
