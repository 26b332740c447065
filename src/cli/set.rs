//! `mustcov set`

use super::{Exit, Session};
use crate::finding::Result;
use crate::ledger::Verdict;
use crate::path::FilePath;
use crate::project;
use crate::vocabulary::{CheckId, RulingId};

#[derive(clap::Args)]
#[command(after_help = "It replaces the clause's whole entry, at today's wording.

Dispositions and what they need:
  checked         --check         partial         --check and --note
  ruled           --ruling        tested          --test, or a comment that cites it
  gap             --note          house           --note, and perhaps --guard
  manual          --note          not-applicable  --note
  grader-facing                   unreviewed

Examples:
  mustcov set shelf-must-be-level-3f9a --disposition checked --check K1
  mustcov set shelf-must-be-level-3f9a --disposition gap --note 'Nothing measures it.'
  mustcov set '0002: shelves' --applied --note 'Demoted in 1.1.'")]
pub struct Args {
    /// A clause's id or, with --applied, a ruling's
    id: String,
    /// How the clause is enforced, or why it is not
    #[arg(long, short, value_name = "NAME", required_unless_present = "applied")]
    disposition: Option<String>,
    /// A check that enforces it; repeatable
    #[arg(long = "check", value_name = "ID")]
    checks: Vec<String>,
    /// A ruling that it carries; repeatable
    #[arg(long = "ruling", value_name = "ID")]
    rulings: Vec<String>,
    /// A file that enforces it, relative to the config; repeatable
    #[arg(long = "guard", value_name = "PATH")]
    guards: Vec<String>,
    /// A test that `check --junit` looks for; repeatable
    #[arg(long = "test", value_name = "NAME")]
    tests: Vec<String>,
    /// Inline Markdown, shown on the pages
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
    note: Option<String>,
    /// Record that this ruling has been carried out
    #[arg(long, requires = "note", conflicts_with_all = ["disposition", "checks", "rulings", "guards", "tests"])]
    applied: bool,
}

pub fn run(args: &Args, session: &Session) -> Result<Exit> {
    let root = session.root()?;
    let done = match &args.disposition {
        Some(disposition) => project::set(&root, &args.id, verdict(disposition, args))?,
        None => project::mark_applied(&root, &args.id, args.note.as_deref().unwrap_or(""))?,
    };
    for line in &done {
        session.output.say(line);
    }
    Ok(Exit::Clean)
}

fn verdict(disposition: &str, args: &Args) -> Verdict {
    Verdict {
        disposition: disposition.into(),
        checks: distinct(&args.checks).map(CheckId::from).collect(),
        rulings: distinct(&args.rulings).map(RulingId::from).collect(),
        guards: distinct(&args.guards).map(FilePath::new).collect(),
        tests: distinct(&args.tests).map(str::to_owned).collect(),
        note: args.note.clone().filter(|note| !note.trim().is_empty()),
    }
}

fn distinct(names: &[String]) -> impl Iterator<Item = &str> {
    let mut seen = foldhash::HashSet::default();
    names.iter().map(|name| name.trim()).filter(move |name| seen.insert(*name))
}
