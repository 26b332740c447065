//! `mustcov list`

use std::fmt::Write;

use serde_json::json;

use super::output::{FAINT, NAME, disposition_style, paint};
use super::{Exit, Format, Session};
use crate::coverage::JoinedClause;
use crate::document::Section;
use crate::finding::{Refusal, Result};
use crate::readings::Readings;
use crate::text::phrase::{count, printable};
use crate::text::spelling;
use crate::views::ClauseView;
use crate::vocabulary::Disposition;

#[derive(clap::Args)]
#[command(after_help = "Examples:
  mustcov list --disposition gap
  mustcov list --check K1 --section 4.2")]
pub struct Args {
    /// Only clauses with this disposition; `pending` is for new and changed ones
    #[arg(long, short, value_name = "NAME")]
    disposition: Option<String>,
    /// Only clauses that cite this check
    #[arg(long, value_name = "ID")]
    check: Option<String>,
    /// Only clauses in or below the section with this number, title or anchor
    #[arg(long)]
    section: Option<String>,
    #[arg(long, default_value = "human")]
    format: Format,
}

const PENDING: &str = "pending";

/// A wider id or disposition pushes its own row to the right, and leaves the others alone.
const WIDEST_COLUMN: usize = 48;

pub fn run(args: &Args, session: &Session) -> Result<Exit> {
    let project = session.project()?;
    args.refuse_unknown(project.read())?;
    let all = &project.coverage().clauses;
    let clauses: Vec<&JoinedClause<'_>> = all.iter().filter(|clause| args.selects(clause)).collect();
    match args.format {
        Format::Json => {
            let views: Vec<ClauseView<'_>> = clauses.into_iter().map(ClauseView::new).collect();
            session.output.json(json!({ "clauses": views }))?;
        }
        Format::Human => {
            session.output.styled(&rows(&clauses, ""))?;
            session.output.say(&format!("{} of {}", clauses.len(), count(all.len(), "clause")));
        }
    }
    Ok(Exit::Clean)
}

/// One line for each clause, which starts with its id.
pub fn rows(clauses: &[&JoinedClause<'_>], indent: &str) -> String {
    let id_width = width(clauses.iter().map(|clause| clause.id.as_str()));
    let name_width = width(clauses.iter().map(|clause| disposition_name(clause)));
    let mut out = String::new();
    for joined in clauses {
        let id = paint(NAME, format_args!("{:id_width$}", joined.id));
        let style = disposition_style(joined.disposition.as_ref());
        let name = paint(style, format_args!("{:name_width$}", disposition_name(joined)));
        let place = paint(FAINT, joined.place());
        let wording = &joined.clause.wording;
        let stems = paint(FAINT, wording.context.iter().map(|stem| format!("{stem} › ")).collect::<String>());
        let _ = writeln!(out, "{indent}{id}  {name}  {place}  {stems}{}", printable(&wording.text));
    }
    out
}

pub fn disposition_name<'a>(clause: &'a JoinedClause<'_>) -> &'a str {
    clause.disposition.as_ref().map_or(PENDING, Disposition::name)
}

fn width<'a>(column: impl Iterator<Item = &'a str>) -> usize {
    column.map(str::len).max().unwrap_or(0).min(WIDEST_COLUMN)
}

impl Args {
    fn selects(&self, clause: &JoinedClause<'_>) -> bool {
        let is_in = |name: &String| clause.clause.section.lineage().any(|section| is_named(section, name));
        self.disposition.as_ref().is_none_or(|name| name.eq_ignore_ascii_case(disposition_name(clause)))
            && self.check.as_ref().is_none_or(|id| clause.checks().iter().any(|check| check.as_str() == id))
            && self.section.as_ref().is_none_or(is_in)
    }

    /// A misspelt filter would otherwise pass for "there are none".
    fn refuse_unknown(&self, read: &Readings) -> Result<()> {
        let dispositions = &read.config.dispositions;
        if let Some(name) = &self.disposition
            && name != PENDING
            && !dispositions.has(&name.as_str().into())
        {
            return Err(unknown("disposition", name, dispositions.all().iter().map(Disposition::name)));
        }
        if let Some(id) = &self.check
            && read.registry.position(id).is_none()
        {
            return Err(unknown("check", id, read.registry.ids()));
        }
        let sections = read.standards.documents.iter().flat_map(|document| &document.content.sections);
        if let Some(name) = &self.section
            && !sections.clone().any(|section| is_named(section, name))
        {
            return Err(unknown("section", name, sections.map(|section| &*section.title)));
        }
        Ok(())
    }
}

fn unknown<'a>(noun: &str, name: &str, known: impl Iterator<Item = &'a str>) -> Refusal {
    let help = spelling::suggest(name, known, "leave the filter out to see all");
    Refusal::new(format!("no {noun} is called `{name}`"), help)
}

fn is_named(section: &Section, name: &str) -> bool {
    let is_below = section
        .own_number()
        .and_then(|number| number.strip_prefix(name.trim_end_matches('.')))
        .is_some_and(|rest| rest.is_empty() || rest.starts_with('.'));
    is_below
        || [&section.title, &section.heading]
            .into_iter()
            .chain(section.anchors())
            .any(|known| known.to_lowercase() == name.to_lowercase())
}
