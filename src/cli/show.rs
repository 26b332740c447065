//! `mustcov show`

use std::fmt::Write;

use serde_json::{Map, Value, json};

use super::facts::Facts;
use super::list::{disposition_name, rows};
use super::output::{BOLD, FAINT, NAME, disposition_style, paint};
use super::results::Results;
use super::{Exit, Format, Session};
use crate::base::finding::Result;
use crate::base::text::phrase::{count, printable};
use crate::base::{ClauseIndex, Text};
use crate::coverage::{Coverage, JoinedCheck, JoinedClause, JoinedRuling, Named};
use crate::project::Project;
use crate::render::json::{CheckView, ClauseView, RulingView};

#[derive(clap::Args)]
#[command(after_help = "Examples:
  mustcov show shelf-must-be-level-3f9a
  mustcov show K1
  mustcov show '0002: shelves'")]
pub struct Args {
    /// A check, a ruling or a decision; or a clause by its id, a unique start of that, its label or FILE:LINE
    id: String,
    #[command(flatten)]
    results: Results,
    #[arg(long, default_value = "human")]
    format: Format,
}

/// Labelled lines under a title.
struct Card(String);

pub fn run(args: &Args, session: &Session) -> Result<Exit> {
    let project = args.results.join(session.project()?, session)?;
    let coverage = project.coverage();
    let named = coverage.named(coverage.in_full(&args.id)?);
    if named.is_empty() {
        return Err(coverage.unknown_id(coverage.in_full(&args.id)?));
    }
    match args.format {
        Format::Json => {
            let views: Vec<(String, Value)> = named.iter().map(|one| as_json(*one, &project)).collect();
            // Of the clauses that share a label, `clause` is the first.
            let mut fields: Map<String, Value> = views.iter().rev().cloned().collect();
            let clauses: Vec<Value> =
                views.into_iter().filter(|(kind, _)| kind == "clause").map(|(_, view)| view).collect();
            if !clauses.is_empty() {
                fields.insert("clauses".to_owned(), clauses.into());
            }
            session.output.json(fields)?;
        }
        Format::Human => {
            let cards: Vec<String> = named.iter().map(|one| as_text(*one, &project)).collect();
            session.output.styled(&cards.join("\n"))?;
        }
    }
    Ok(Exit::Clean)
}

fn as_json(named: Named, project: &Project) -> (String, Value) {
    let coverage = project.coverage();
    match named {
        Named::Clause(index) => (
            "clause".to_owned(),
            json!(ClauseView::new(&coverage.clauses[index]).with_outcome(project.outcome(index))),
        ),
        Named::Check(index) => ("check".to_owned(), json!(CheckView::new(&coverage.checks[index], coverage))),
        Named::Ruling(index) => {
            ("ruling".to_owned(), json!(RulingView::new(&coverage.rulings[index], coverage)))
        }
    }
}

fn as_text(named: Named, project: &Project) -> String {
    let coverage = project.coverage();
    match named {
        Named::Clause(index) => {
            let joined = &coverage.clauses[index];
            let wording = &joined.clause.wording;
            clause(joined, coverage, &wording.context, &paint(BOLD, &wording.text)) + &runs(index, project)
        }
        Named::Check(index) => check(&coverage.checks[index], project),
        Named::Ruling(index) => ruling(&coverage.rulings[index], project),
    }
}

/// `text` is its own, in styles, and `context` is what to show above that.
pub fn clause(joined: &JoinedClause<'_>, coverage: &Coverage<'_>, context: &[Text], text: &str) -> String {
    let clause = joined.clause;
    let id = paint(NAME.bold(), &joined.id);
    let disposition = paint(disposition_style(joined.disposition.as_ref()), disposition_name(joined));
    let place = paint(FAINT, format_args!("{}  {}", joined.place(), clause.section.heading));
    let level = paint(FAINT, format_args!("level {}", clause.strength.name()));
    let mut card = Card(format!("{id}  {disposition}  {level}\n{place}\n\n"));
    for stem in context {
        card.line(&paint(FAINT, format_args!("{stem} ›")));
    }
    card.line(text);
    for item in &clause.wording.items {
        card.line(&printable(&format!("  • {item}")));
    }
    card.0.push('\n');
    card.facts(Facts::of_clause(joined, coverage));
    card.0
}

/// A line for each of the clause's tests, if results were given.
fn runs(clause: ClauseIndex, project: &Project) -> String {
    let mut card = Card(String::new());
    for run in project.outcomes.iter().flat_map(|outcomes| outcomes.runs(clause)) {
        card.field(run.outcome.name(), &run.name);
    }
    card.0
}

fn check(JoinedCheck { check, clauses, .. }: &JoinedCheck<'_>, project: &Project) -> String {
    let details = &check.details;
    let id = paint(NAME.bold(), &check.id);
    let title = paint(BOLD, details.title.as_deref().unwrap_or(""));
    let mut card = Card(format!("{id}  {title}\n{}\n\n", paint(FAINT, &check.prose)));
    card.facts(Facts::of_check(check));
    card.with_clauses("Cited by", clauses, project)
}

pub fn ruling(joined: &JoinedRuling<'_>, project: &Project) -> String {
    let JoinedRuling { ruling, clauses, .. } = joined;
    let mut card = Card(format!("{}\n{}\n\n", paint(NAME.bold(), &ruling.id), paint(FAINT, &ruling.place)));
    card.facts(Facts::of_ruling(joined));
    card.with_clauses("Carried by", clauses, project)
}

impl Card {
    fn line(&mut self, styled: &str) {
        let _ = writeln!(self.0, "  {styled}");
    }

    fn field(&mut self, label: &str, value: &str) {
        let label = paint(FAINT, format_args!("{label:<12}"));
        self.line(&format!("{label} {}", printable(value)));
    }

    fn facts(&mut self, Facts(facts): Facts) {
        for (label, value) in facts {
            self.field(label, &value);
        }
    }

    fn with_clauses(self, verb: &str, clauses: &[ClauseIndex], project: &Project) -> String {
        let ending = if clauses.is_empty() { "." } else { ":" };
        format!(
            "{}\n{verb} {}{ending}\n{}",
            self.0,
            count(clauses.len(), "clause"),
            rows(clauses, project, "  ")
        )
    }
}
