//! `mustcov list`

use std::fmt::Write;

use serde_json::json;

use super::options::Filter;
use super::output::{FAINT, NAME, disposition_style, outcome_style, paint};
use super::{Exit, Format, Session};
use crate::base::finding::Result;
use crate::base::phrase::{count, printable};
use crate::base::{ClauseIndex, Disposition, Outcome};
use crate::coverage::JoinedClause;
use crate::project::Project;
use crate::render::json::ClauseView;

#[derive(clap::Args)]
#[command(after_help = "Examples:
  mustcov list --disposition gap
  mustcov list --check K1 --section 4.2
  mustcov list --standard 'RFC 9000' --level must --tag server
  mustcov list --junit results.xml --outcome passed")]
pub struct Args {
    #[command(flatten)]
    filter: Filter,
    #[arg(long, default_value = "human")]
    format: Format,
}

pub const PENDING: &str = "pending";

/// A wider id or disposition pushes its own row to the right, and leaves the others alone.
const WIDEST_COLUMN: usize = 48;

pub fn run(args: &Args, session: &Session) -> Result<Exit> {
    let project = args.filter.open(session)?;
    let all = &project.coverage().clauses;
    let clauses = args.filter.clauses(&project)?;
    match args.format {
        Format::Json => {
            let view =
                |clause| ClauseView::new(&all[clause]).with_outcomes(clause, project.outcomes.as_ref());
            let views: Vec<ClauseView<'_>> = clauses.into_iter().map(view).collect();
            session.output.json(json!({ "clauses": views }))?;
        }
        Format::Human => {
            session.output.styled(&rows(&clauses, &project, ""))?;
            session.output.say(&format!("{} of {}", clauses.len(), count(all.len(), "clause")));
        }
    }
    Ok(Exit::Clean)
}

/// One line for each clause, which starts with its id.
pub fn rows(clauses: &[ClauseIndex], project: &Project, indent: &str) -> String {
    let all = &project.coverage().clauses;
    let id_width = width(clauses.iter().map(|clause| all[*clause].id.as_str()));
    let name_width = width(clauses.iter().map(|clause| disposition_name(&all[*clause])));
    let mut out = String::new();
    for &clause in clauses {
        let joined = &all[clause];
        let id = paint(NAME, format_args!("{:id_width$}", joined.id));
        let style = disposition_style(joined.disposition.as_ref());
        let name = paint(style, format_args!("{:name_width$}", disposition_name(joined)));
        let outcome = outcome_column(project, clause);
        let place = paint(FAINT, joined.place());
        let wording = &joined.clause.wording;
        let stems = paint(FAINT, wording.context.iter().map(|stem| format!("{stem} › ")).collect::<String>());
        let label = joined.clause.label.as_ref().map_or_else(String::new, |label| paint(NAME, label) + "  ");
        let _ = writeln!(
            out,
            "{indent}{id}  {name}  {outcome}{place}  {label}{stems}{}",
            printable(&wording.text)
        );
    }
    out
}

/// Nothing without results.
fn outcome_column(project: &Project, clause: ClauseIndex) -> String {
    let Some(outcomes) = project.outcomes.as_ref().filter(|outcomes| outcomes.has_results()) else {
        return String::new();
    };
    let width = Outcome::Skipped.name().len();
    let (style, name) =
        outcomes.of(clause).map_or((FAINT, "-"), |outcome| (outcome_style(outcome), outcome.name()));
    paint(style, format_args!("{name:width$}")) + "  "
}

pub fn disposition_name<'a>(clause: &'a JoinedClause<'_>) -> &'a str {
    clause.disposition.as_ref().map_or(PENDING, Disposition::name)
}

fn width<'a>(column: impl Iterator<Item = &'a str>) -> usize {
    column.map(str::len).max().unwrap_or(0).min(WIDEST_COLUMN)
}
