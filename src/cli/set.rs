//! `mustcov set`

use super::{Exit, Session};
use crate::coverage::Subject;
use crate::finding::{Refusal, Result};
use crate::ledger::Verdict;
use crate::path::FilePath;
use crate::project::edit_ledger;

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

pub fn run(args: Args, session: &Session) -> Result<Exit> {
    let (id, note) = (args.id.as_str(), args.note.clone().filter(|note| !note.trim().is_empty()));
    let done = edit_ledger(&session.root()?, |coverage, edit| {
        for subject in coverage.subjects(id) {
            match (subject, &args.disposition) {
                (Subject::Clause(clause), Some(disposition)) => {
                    let (checks, rulings) =
                        (distinct(&args.checks, |id| id.into()), distinct(&args.rulings, |id| id.into()));
                    let (guards, tests) =
                        (distinct(&args.guards, FilePath::new), distinct(&args.tests, str::to_owned));
                    return edit.set(
                        clause,
                        Verdict {
                            disposition: disposition.as_str().into(),
                            checks,
                            rulings,
                            guards,
                            tests,
                            note,
                        },
                    );
                }
                (Subject::Ruling(ruling), None) => {
                    edit.mark_applied(
                        ruling,
                        &note.ok_or_else(|| {
                            Refusal::new("the note is empty", "say how the ruling was carried out")
                        })?,
                    );
                    return Ok(());
                }
                _ => {}
            }
        }
        let (wanted, help) = if args.applied {
            ("ruling", "only a ruling can be `--applied`")
        } else {
            ("clause", "only a clause takes a `--disposition`")
        };
        Err(coverage.subjects(id).next().map_or_else(
            || coverage.unknown_id(id),
            |_| Refusal::new(format!("`{id}` is no {wanted}"), help),
        ))
    })?;
    done.iter().for_each(|line| session.output.say(line));
    Ok(Exit::Clean)
}

fn distinct<T>(names: &[String], make: impl Fn(&str) -> T) -> Vec<T> {
    let firsts = names.iter().enumerate().filter(|(index, name)| !names[..*index].contains(name));
    firsts.map(|(_, name)| make(name.trim())).collect()
}
