//! `mustcov suggest`

use std::fmt::Write;
use std::num::NonZeroUsize;

use serde::Serialize;
use serde_json::json;

use super::list::rows;
use super::options::Filter;
use super::output::{FAINT, GOOD, NAME, paint};
use super::{Exit, Format, Session};
use crate::base::finding::{Place, Refusal, Result};
use crate::base::path::FilePath;
use crate::base::phrase::{count, list, printable, shorten};
use crate::base::{ClauseId, ClauseIndex, Disposition, Text, parallel};
use crate::commands::suggest;
use crate::commands::suggest::{Candidate, Kind, Subject};
use crate::files::Glob;
use crate::project::Project;

#[derive(clap::Args)]
#[command(after_help = "It goes by words alone, and decides nothing: read a candidate before you cite it.

Examples:
  mustcov suggest shelf-must
  mustcov suggest --section 4 --format json
  mustcov suggest --disposition gap --limit 3 --path 'tests/unit/**'")]
pub struct Args {
    /// Ids, their unique starts, labels or FILE:LINE [default: each clause without a verdict]
    #[arg(value_name = "CLAUSE", conflicts_with_all = ["Scope", "disposition", "check", "outcome"])]
    clauses: Vec<String>,
    #[command(flatten)]
    filter: Filter,
    /// The most candidates for each clause [default: 5 checks and 5 tests]
    #[arg(long, value_name = "N")]
    limit: Option<NonZeroUsize>,
    /// Only candidates in this file, folder or glob, relative to the config; repeatable
    #[arg(long, value_name = "GLOB")]
    path: Vec<String>,
    #[arg(long, default_value = "human")]
    format: Format,
}

#[derive(Serialize)]
struct Suggestion<'a> {
    #[serde(skip)]
    index: ClauseIndex,
    clause: &'a ClauseId,
    context: &'a [Text],
    text: &'a str,
    candidates: Vec<Candidate<'a>>,
}

const MOST_OF_A_KIND: usize = 5;
/// From this many clauses on, they are ranked side by side.
const MANY_CLAUSES: usize = 64;
/// In characters.
const LONGEST_TITLE: usize = 70;

pub fn run(args: &Args, session: &Session) -> Result<Exit> {
    let project = args.filter.open(session)?;
    let clauses = wanted(args, &project)?;
    let globs = Vec::from_iter(args.path.iter().map(|path| Glob::or_literal(FilePath::new(path))));
    let index =
        suggest::index_of(&project, |file| globs.is_empty() || globs.iter().any(|glob| glob.matches(file)))?;
    if index.names(Kind::Check).chain(index.names(Kind::Test)).next().is_none() {
        if !globs.is_empty() {
            let help =
                "`--path` is relative to the config, and picks among the checks and the `[[evidence]]` files";
            return Err(Refusal::new(format!("no check and no test is in {}", list(&args.path)), help));
        }
        let help = "add a `[[registry]]`, or an `[[evidence]]` whose `path` takes in the tests";
        return Err(Refusal::new("the project has no check and no test to suggest", help));
    }
    let coverage = project.coverage();
    let suggestions = parallel::map(&clauses, MANY_CLAUSES, |clause| {
        let joined = &coverage.clauses[*clause];
        let wording = &joined.clause.wording;
        let limit = args.limit.map(NonZeroUsize::get);
        // The runner-up decides whether the first is likely, whatever the limit.
        let mut candidates = index.candidates(joined.clause, limit.unwrap_or(0).max(MOST_OF_A_KIND));
        candidates.truncate(limit.unwrap_or(usize::MAX));
        Suggestion {
            index: *clause,
            clause: &joined.id,
            context: &wording.context,
            text: &wording.text,
            candidates,
        }
    });
    match args.format {
        Format::Json => session.output.json(json!({ "suggestions": suggestions }))?,
        Format::Human => {
            session
                .output
                .styled(&suggestions.iter().map(|one| as_text(one, &project)).collect::<String>())?;
            let sure =
                suggestions.iter().filter(|one| one.candidates.iter().any(|each| each.confident)).count();
            session
                .output
                .say(&format!("{}, {sure} with a likely candidate", count(suggestions.len(), "clause")));
        }
    }
    Ok(Exit::Clean)
}

fn wanted(args: &Args, project: &Project) -> Result<Vec<ClauseIndex>> {
    let coverage = project.coverage();
    if !args.clauses.is_empty() {
        return coverage.all_named(&args.clauses);
    }
    let mut clauses = args.filter.clauses(project)?;
    clauses.retain(|clause| {
        args.filter.looks_at_verdicts()
            || matches!(coverage.clauses[*clause].disposition, None | Some(Disposition::Unreviewed))
    });
    Ok(clauses)
}

fn as_text(Suggestion { index, candidates, .. }: &Suggestion<'_>, project: &Project) -> String {
    let mut out = rows(&[*index], project, "");
    for candidate in candidates {
        let likelihood = if candidate.confident { paint(GOOD, "likely") } else { paint(FAINT, "maybe ") };
        let _ = writeln!(out, "  {likelihood}  {}", describe(candidate.subject));
    }
    if candidates.is_empty() {
        let _ = writeln!(out, "  {}", paint(FAINT, "no check or test has any of its words"));
    }
    out + "\n"
}

pub fn describe(Subject { id, title, file, line, .. }: &Subject) -> String {
    let place = line.map_or(Place::File(file.clone()), |line| Place::Line(file.clone(), line));
    match title {
        Some(title) => format!("{}  {}", paint(NAME, id), printable(&shorten(title, LONGEST_TITLE))),
        None => format!("{}  {}", paint(NAME, id), paint(FAINT, place)),
    }
}
