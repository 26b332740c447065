//! `mustcov list`

use std::fmt::Write;

use serde_json::json;

use super::output::{FAINT, NAME, disposition_style, paint};
use super::{Exit, Format, Session};
use crate::coverage::Coverage;
use crate::document::Section;
use crate::finding::{Refusal, Result};
use crate::text::phrase::{count, printable};
use crate::text::spelling;
use crate::views::report::ClauseView;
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

pub fn run(args: &Args, session: &Session) -> Result<Exit> {
    let project = session.project()?;
    let coverage = &project.coverage;
    refuse_unknown(args, coverage)?;
    let is_wanted = |index: &usize| {
        let cites = |id: &String| {
            coverage
                .verdict(*index)
                .is_some_and(|verdict| verdict.checks.iter().any(|check| check.as_str() == id))
        };
        args.disposition
            .as_ref()
            .is_none_or(|name| name.eq_ignore_ascii_case(disposition_name(coverage, *index)))
            && args.check.as_ref().is_none_or(cites)
            && args.section.as_ref().is_none_or(|name| {
                coverage.clause(*index).section.lineage().any(|section| is_named(section, name))
            })
    };
    let clauses: Vec<usize> = (0..coverage.clauses.len()).filter(is_wanted).collect();
    if args.format == Format::Json {
        session.output.json(json!({ "clauses": clauses.iter().map(|clause| ClauseView::new(coverage, *clause)).collect::<Vec<_>>() }))?;
    } else {
        session.output.styled(&rows(coverage, &clauses, ""))?;
        session.output.say(&format!("{} of {}", clauses.len(), count(coverage.clauses.len(), "clause")));
    }
    Ok(Exit::Clean)
}

/// One line for each clause, which starts with its id.
pub fn rows(coverage: &Coverage, clauses: &[usize], indent: &str) -> String {
    let widest = |width: &dyn Fn(usize) -> usize| {
        clauses.iter().map(|clause| width(*clause)).max().unwrap_or(0).min(48)
    };
    let (id_width, name_width) = (
        widest(&|clause| coverage.clauses[clause].id.as_str().len()),
        widest(&|clause| disposition_name(coverage, clause).len()),
    );
    let mut out = String::new();
    for index in clauses.iter().copied() {
        let joined = &coverage.clauses[index];
        let id = paint(NAME, format_args!("{:id_width$}", joined.id));
        let name = paint(
            disposition_style(joined.disposition.as_ref()),
            format_args!("{:name_width$}", disposition_name(coverage, index)),
        );
        let wording = &coverage.clause(index).wording;
        let stems: String = wording.context.iter().map(|stem| format!("{stem} › ")).collect();
        let _ = writeln!(
            out,
            "{indent}{id}  {name}  {}  {}{}",
            paint(FAINT, coverage.place(index)),
            paint(FAINT, stems),
            printable(&wording.text)
        );
    }
    out
}

pub fn disposition_name(coverage: &Coverage, clause: usize) -> &str {
    coverage.clauses[clause].disposition.as_ref().map_or(PENDING, Disposition::name)
}

/// A misspelt filter would otherwise pass for "there are none".
fn refuse_unknown(args: &Args, coverage: &Coverage) -> Result<()> {
    let read = &coverage.read;
    let refuse = |noun: &str, name: &str, known: Vec<&str>| {
        Err(Refusal::new(
            format!("no {noun} is called `{name}`"),
            spelling::suggest(name, known, "leave the filter out to see all"),
        ))
    };
    let (dispositions, sections) = (read.config.known_dispositions(), || {
        read.standards.documents.iter().flat_map(|document| &document.sections)
    });
    match (&args.disposition, &args.check, &args.section) {
        (Some(name), ..) if name != PENDING && read.config.terms(&name.as_str().into()).is_none() => {
            refuse("disposition", name, dispositions.iter().map(Disposition::name).collect())
        }
        (_, Some(id), _) if read.registry.position(id).is_none() => {
            refuse("check", id, read.registry.ids().collect())
        }
        (.., Some(name)) if !sections().any(|section| is_named(section, name)) => {
            refuse("section", name, sections().map(|section| &*section.title).collect())
        }
        _ => Ok(()),
    }
}

fn is_named(section: &Section, name: &str) -> bool {
    let is_below = section
        .own_number()
        .and_then(|number| number.strip_prefix(name.trim_end_matches('.')))
        .is_some_and(|rest| rest.is_empty() || rest.starts_with('.'));
    is_below
        || [&section.title, &section.heading, &section.anchor]
            .iter()
            .any(|known| known.to_lowercase() == name.to_lowercase())
}
