//! `mustcov accept`

use super::{Exit, Session};
use crate::edit::Sweep;
use crate::finding::{Refusal, Result};
use crate::project::edit_ledger;

#[derive(clap::Args)]
#[group(required = true, multiple = true)]
#[command(after_help = "Examples:
  mustcov accept shelf-must-be-level-3f9a    Its verdict holds for the new wording too
  mustcov accept K1 '0002: shelves'          A check and a ruling, as they now stand
  mustcov accept --new --moved")]
pub struct Args {
    /// Clauses, checks or rulings whose change is accepted; ids and verdicts stay
    #[arg(value_name = "ID")]
    ids: Vec<String>,
    /// Record new clauses, as unreviewed, and new exclusions
    #[arg(long)]
    new: bool,
    /// Record the clauses whose section or file was renamed
    #[arg(long)]
    moved: bool,
    /// Both, and every change and removal of a clause; a changed clause goes back to unreviewed
    #[arg(long)]
    all: bool,
}

pub fn run(args: &Args, session: &Session) -> Result<Exit> {
    let done = edit_ledger(&session.root()?, |coverage, edit| {
        if args.all && coverage.clauses.is_empty() && coverage.stale_entries().next().is_some() {
            return Err(Refusal::new(
                "the standard has no clause now, so this would drop every entry",
                "restore the standard; to start again, delete the ledger",
            ));
        }
        let sweeps = [
            (args.new || args.all, Sweep::New),
            (args.moved || args.all, Sweep::Moved),
            (args.all, Sweep::Changed),
        ];
        // The ids come first, so that a change accepted by name keeps its verdict.
        args.ids.iter().try_for_each(|id| edit.accept(id))?;
        sweeps.into_iter().filter(|(is_wanted, _)| *is_wanted).for_each(|(_, sweep)| edit.sweep(sweep));
        Ok(())
    })?;
    done.iter().for_each(|line| session.output.say(line));
    if done.is_empty() {
        session.output.say("There is nothing to accept.");
    }
    Ok(Exit::Clean)
}
