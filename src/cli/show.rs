//! `mustcov show`

use std::fmt::{Display, Write};

use serde_json::{Map, Value, json};

use super::list::{disposition_name, rows};
use super::output::{BOLD, FAINT, NAME, disposition_style, paint};
use super::{Exit, Format, Session};
use crate::coverage::{Coverage, Standing, Subject};
use crate::finding::Result;
use crate::text::diff;
use crate::text::phrase::{count, printable};
use crate::views::report::{CheckView, ClauseView, RulingView};

#[derive(clap::Args)]
#[command(after_help = "Examples:
  mustcov show shelf-must-be-level-3f9a
  mustcov show K1
  mustcov show '0002: shelves'")]
pub struct Args {
    /// The id of a clause, a check, a ruling or a decision
    id: String,
    #[arg(long, default_value = "human")]
    format: Format,
}

/// Labelled lines under a title.
struct Sheet(String);

pub fn run(args: &Args, session: &Session) -> Result<Exit> {
    let project = session.project()?;
    let coverage = &project.coverage;
    let subjects: Vec<Subject> = coverage.subjects(&args.id).collect();
    if subjects.is_empty() {
        return Err(coverage.unknown_id(&args.id));
    }
    let as_json = |subject: &Subject| match *subject {
        Subject::Clause(index) => ("clause".to_owned(), json!(ClauseView::new(coverage, index))),
        Subject::Check(index) => ("check".to_owned(), json!(CheckView::new(coverage, index))),
        Subject::Ruling(index) => ("ruling".to_owned(), json!(RulingView::new(coverage, index))),
    };
    let as_text = |subject: &Subject| match *subject {
        Subject::Clause(index) => clause(coverage, index),
        Subject::Check(index) => check(coverage, index),
        Subject::Ruling(index) => ruling(coverage, index),
    };
    match args.format {
        Format::Json => session.output.json(subjects.iter().map(as_json).collect::<Map<String, Value>>())?,
        Format::Human => {
            session.output.styled(&subjects.iter().map(as_text).collect::<Vec<_>>().join("\n"))?
        }
    }
    Ok(Exit::Clean)
}

pub fn clause(coverage: &Coverage, index: usize) -> String {
    let (read, joined, clause) = (&coverage.read, &coverage.clauses[index], coverage.clause(index));
    let disposition =
        paint(disposition_style(joined.disposition.as_ref()), disposition_name(coverage, index));
    let mut sheet = Sheet(format!(
        "{}  {disposition}\n{}\n\n",
        paint(NAME.bold(), &joined.id),
        paint(FAINT, format_args!("{}  {}", coverage.place(index), clause.section.heading))
    ));
    clause.wording.context.iter().for_each(|stem| sheet.line(&paint(FAINT, format_args!("{stem} ›"))));
    sheet.line(&paint(BOLD, &clause.wording.text));
    clause.wording.items.iter().for_each(|item| sheet.line(&printable(&format!("  • {item}"))));
    sheet.0.push('\n');
    sheet.fields("level", [clause.strength.name()]);
    match (joined.standing, coverage.entry(index)) {
        (Standing::New, _) => sheet.fields("ledger", ["it has no entry yet"]),
        (Standing::Ambiguous, _) => {
            sheet.fields("ledger", ["an identical clause has gone, and their verdicts differed"])
        }
        (Standing::Changed | Standing::Moved, Some(entry)) => {
            sheet.fields(
                "changed",
                (entry.wording != clause.wording)
                    .then(|| diff::words(&entry.wording.line(), &clause.wording.line())),
            );
            sheet.fields(
                "moved from",
                (entry.section != clause.section.path || entry.file != *coverage.place(index).file())
                    .then(|| format!("{} › {}", entry.file, entry.section.join(" › "))),
            );
            sheet.fields("was", (joined.standing == Standing::Changed).then_some(&entry.verdict.disposition));
        }
        _ => {}
    }
    if let Some(verdict) = coverage.verdict(index) {
        let title_of =
            |id: &str| read.registry.get(id).and_then(|check| check.details.title.as_deref()).unwrap_or("");
        let text_of =
            |id: &str| read.decisions.find(id).map_or("", |ruling| &read.decisions.rulings[ruling].text);
        sheet.fields("check", verdict.checks.iter().map(|id| format!("{id}  {}", title_of(id.as_str()))));
        sheet.fields("ruling", verdict.rulings.iter().map(|id| format!("{id}  {}", text_of(id.as_str()))));
        sheet.fields("guard", &verdict.guards);
        sheet.fields("test", &verdict.tests);
        sheet.fields("note", &verdict.note);
    }
    for annotation in joined.evidence.iter().map(|annotation| &read.annotations[*annotation]) {
        sheet.fields(
            annotation.kind.name(),
            [format!("{}  {}", annotation.place, annotation.reason.as_deref().unwrap_or(""))],
        );
    }
    sheet.0
}

fn check(coverage: &Coverage, index: usize) -> String {
    let check = &coverage.read.registry.checks[index];
    let details = &check.details;
    let mut sheet = Sheet(format!(
        "{}  {}\n{}\n\n",
        paint(NAME.bold(), &check.id),
        paint(BOLD, details.title.as_deref().unwrap_or("")),
        paint(FAINT, &check.prose)
    ));
    sheet.fields("family", [&check.family]);
    let texts = [
        ("severity", &details.severity),
        ("confidence", &details.confidence),
        ("method", &details.method),
        ("tool", &details.tool),
        ("rule", &details.rule),
        ("passes when", &details.passes),
        ("why", &details.why),
    ];
    texts.into_iter().for_each(|(label, text)| sheet.fields(label, text));
    sheet.fields("detection", details.detection.map(|detection| detection.name()));
    sheet.fields("playbook", &details.playbooks);
    sheet.with_clauses("Cited by", coverage, &coverage.check_clauses[index])
}

fn ruling(coverage: &Coverage, index: usize) -> String {
    let decisions = &coverage.read.decisions;
    let ruling = &decisions.rulings[index];
    let decision = decisions.decision_of(ruling);
    let mut sheet = Sheet(format!("{}\n{}\n\n", paint(NAME.bold(), &ruling.id), paint(FAINT, &ruling.place)));
    sheet.fields("decision", [format!("{} ({})", decision.title, decision.status.name())]);
    sheet.fields("successor", &decision.superseded_by);
    sheet.fields("says", [&ruling.text]);
    sheet.fields("applied", coverage.applied(index));
    sheet.with_clauses("Carried by", coverage, &coverage.ruling_clauses[index])
}

impl Sheet {
    fn line(&mut self, styled: &str) {
        let _ = writeln!(self.0, "  {styled}");
    }

    fn fields<T: Display>(&mut self, label: &str, values: impl IntoIterator<Item = T>) {
        for value in values {
            self.line(&format!(
                "{} {}",
                paint(FAINT, format_args!("{label:<12}")),
                printable(value.to_string().trim_end())
            ));
        }
    }

    fn with_clauses(self, verb: &str, coverage: &Coverage, clauses: &[usize]) -> String {
        format!(
            "{}\n{verb} {}{}\n{}",
            self.0,
            count(clauses.len(), "clause"),
            if clauses.is_empty() { "." } else { ":" },
            rows(coverage, clauses, "  ")
        )
    }
}
