//! `mustcov accept`

use super::{Exit, Session};
use crate::base::finding::Result;
use crate::commands::accept::{self, Acceptance, Bounds, Quotes};
use crate::commands::edit::Sweep;

#[derive(clap::Args)]
#[group(required = true, multiple = true)]
#[command(after_help = "Examples:
  mustcov accept shelf-must-be-level-3f9a    Its verdict holds on its whole basis as that is now
  mustcov accept K1 '0002: shelves'          A check and a ruling, as they now stand
  mustcov accept STANDARD.md#doors           The verdicts that rest on this section still hold
  mustcov accept test_locks schema.json      So do those that rest on a test, or on a file
  mustcov accept --new --moved
  mustcov accept --gate                      Each ceiling and floor becomes today's count")]
pub struct Args {
    /// Clauses, sections (FILE#ANCHOR), files, tests, checks or rulings whose change is accepted; ids and verdicts stay
    #[arg(value_name = "ID")]
    ids: Vec<String>,
    /// Record new clauses, as unreviewed, and new exclusions, citations and checks
    #[arg(long)]
    new: bool,
    /// Record the clauses whose section or file was renamed
    #[arg(long)]
    moved: bool,
    /// Both, and every change and removal of a clause; a changed clause goes back to unreviewed
    #[arg(long)]
    all: bool,
    /// Confirm all changed text that verdicts rest on; `--all` does not
    #[arg(long)]
    context: bool,
    /// Set each ceiling and floor in the config to today's count, but raise none on findings; `--all` does not
    #[arg(long)]
    gate: bool,
    /// Rewrite each quote that is one character off, in its source file; `--all` does not
    #[arg(long)]
    quotes: bool,
}

pub fn run(args: Args, session: &Session) -> Result<Exit> {
    let mut sweeps = Vec::new();
    if args.new || args.all {
        sweeps.push(Sweep::New);
    }
    if args.moved || args.all {
        sweeps.push(Sweep::Moved);
    }
    if args.all {
        sweeps.push(Sweep::Changed);
    }
    if args.context {
        sweeps.push(Sweep::Context);
    }
    let bounds = if args.gate { Bounds::Renewed } else { Bounds::Kept };
    let quotes = if args.quotes { Quotes::Corrected } else { Quotes::Kept };
    let done =
        accept::accept(&session.root()?.into(), &Acceptance { ids: args.ids, sweeps, bounds, quotes })?;
    for line in &done {
        session.output.say(line);
    }
    if done.is_empty() {
        session.output.say(
            "There is nothing to accept of that kind. `mustcov check` names the command for anything else.",
        );
    }
    Ok(Exit::Clean)
}
