//! `mustcov show`

use std::fmt::{Display, Write};

use serde_json::{Map, Value, json};

use super::list::{disposition_name, rows};
use super::output::{BOLD, FAINT, NAME, disposition_style, paint};
use super::{Exit, Format, Session};
use crate::coverage::{Coverage, JoinedCheck, JoinedClause, JoinedRuling, Named, Standing};
use crate::finding::Result;
use crate::ledger::Verdict;
use crate::pairing::Side;
use crate::text::diff;
use crate::text::phrase::{count, printable};
use crate::views::{CheckView, ClauseView, RulingView};
use crate::vocabulary::ClauseIndex;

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
    let coverage = project.coverage();
    let named = coverage.named(&args.id);
    if named.is_empty() {
        return Err(coverage.unknown_id(&args.id));
    }
    match args.format {
        Format::Json => {
            let fields: Map<String, Value> = named.iter().map(|one| as_json(*one, coverage)).collect();
            session.output.json(fields)?;
        }
        Format::Human => {
            let sheets: Vec<String> = named.iter().map(|one| as_text(*one, coverage)).collect();
            session.output.styled(&sheets.join("\n"))?;
        }
    }
    Ok(Exit::Clean)
}

fn as_json(named: Named, coverage: &Coverage<'_>) -> (String, Value) {
    match named {
        Named::Clause(index) => ("clause".to_owned(), json!(ClauseView::new(&coverage.clauses[index]))),
        Named::Check(index) => ("check".to_owned(), json!(CheckView::new(&coverage.checks[index], coverage))),
        Named::Ruling(index) => {
            ("ruling".to_owned(), json!(RulingView::new(&coverage.rulings[index], coverage)))
        }
    }
}

fn as_text(named: Named, coverage: &Coverage<'_>) -> String {
    match named {
        Named::Clause(index) => clause(&coverage.clauses[index], coverage),
        Named::Check(index) => check(&coverage.checks[index], coverage),
        Named::Ruling(index) => ruling(&coverage.rulings[index], coverage),
    }
}

pub fn clause(joined: &JoinedClause<'_>, coverage: &Coverage<'_>) -> String {
    let clause = joined.clause;
    let id = paint(NAME.bold(), &joined.id);
    let disposition = paint(disposition_style(joined.disposition.as_ref()), disposition_name(joined));
    let place = paint(FAINT, format_args!("{}  {}", joined.place(), clause.section.heading));
    let mut sheet = Sheet(format!("{id}  {disposition}\n{place}\n\n"));
    for stem in &clause.wording.context {
        sheet.line(&paint(FAINT, format_args!("{stem} ›")));
    }
    sheet.line(&paint(BOLD, &clause.wording.text));
    for item in &clause.wording.items {
        sheet.line(&printable(&format!("  • {item}")));
    }
    sheet.0.push('\n');
    sheet.field("level", clause.strength.name());
    sheet.standing(joined);
    if let Some(verdict) = joined.verdict() {
        sheet.verdict(verdict, coverage);
    }
    for annotation in &joined.evidence {
        let reason = annotation.reason.as_deref().unwrap_or("");
        sheet.field(annotation.kind.name(), format_args!("{}  {reason}", annotation.place));
    }
    sheet.0
}

fn check(JoinedCheck { check, clauses, .. }: &JoinedCheck<'_>, coverage: &Coverage<'_>) -> String {
    let details = &check.details;
    let id = paint(NAME.bold(), &check.id);
    let title = paint(BOLD, details.title.as_deref().unwrap_or(""));
    let mut sheet = Sheet(format!("{id}  {title}\n{}\n\n", paint(FAINT, &check.prose)));
    sheet.field("family", &check.family);
    sheet.fields("severity", &details.severity);
    sheet.fields("confidence", &details.confidence);
    sheet.fields("method", &details.method);
    sheet.fields("tool", &details.tool);
    sheet.fields("rule", &details.rule);
    sheet.fields("passes when", &details.passes);
    sheet.fields("why", &details.why);
    sheet.fields("detection", details.detection.map(|detection| detection.name()));
    sheet.fields("playbook", &details.playbooks);
    sheet.with_clauses("Cited by", clauses, coverage)
}

fn ruling(joined: &JoinedRuling<'_>, coverage: &Coverage<'_>) -> String {
    let JoinedRuling { ruling, decision, clauses, .. } = joined;
    let mut sheet = Sheet(format!("{}\n{}\n\n", paint(NAME.bold(), &ruling.id), paint(FAINT, &ruling.place)));
    sheet.field("decision", format_args!("{} ({})", decision.title, decision.status.name()));
    sheet.fields("successor", &decision.superseded_by);
    sheet.field("says", &ruling.text);
    sheet.fields("applied", joined.applied());
    sheet.with_clauses("Carried by", clauses, coverage)
}

impl Sheet {
    fn line(&mut self, styled: &str) {
        let _ = writeln!(self.0, "  {styled}");
    }

    fn field(&mut self, label: &str, value: impl Display) {
        let label = paint(FAINT, format_args!("{label:<12}"));
        self.line(&format!("{label} {}", printable(value.to_string().trim_end())));
    }

    fn fields(&mut self, label: &str, values: impl IntoIterator<Item: Display>) {
        for value in values {
            self.field(label, value);
        }
    }

    fn standing(&mut self, joined: &JoinedClause<'_>) {
        let Some(entry) = joined.entry else { return self.field("ledger", "it has no entry yet") };
        if joined.standing == Standing::Ambiguous {
            return self.field("ledger", "an identical clause has gone, and their verdicts differed");
        }
        let was = Side::of_entry(entry);
        let now = joined.side();
        if was.wording != now.wording {
            self.field("changed", diff::words(&was.wording.line(), &now.wording.line()));
        }
        if was.location != now.location {
            self.field("moved from", was.location);
        }
        if joined.standing == Standing::Changed {
            self.field("was", &entry.verdict.disposition);
        }
    }

    fn verdict(&mut self, verdict: &Verdict, coverage: &Coverage<'_>) {
        for id in &verdict.checks {
            let title = coverage.check(id.as_str()).and_then(|joined| joined.check.details.title.as_deref());
            self.field("check", format_args!("{id}  {}", title.unwrap_or("")));
        }
        for id in &verdict.rulings {
            let text = coverage.ruling(id.as_str()).map_or("", |joined| &joined.ruling.text);
            self.field("ruling", format_args!("{id}  {text}"));
        }
        self.fields("guard", &verdict.guards);
        self.fields("test", &verdict.tests);
        self.fields("note", &verdict.note);
    }

    fn with_clauses(self, verb: &str, clauses: &[ClauseIndex], coverage: &Coverage<'_>) -> String {
        let clauses: Vec<&JoinedClause<'_>> =
            clauses.iter().map(|clause| &coverage.clauses[*clause]).collect();
        let ending = if clauses.is_empty() { "." } else { ":" };
        format!("{}\n{verb} {}{ending}\n{}", self.0, count(clauses.len(), "clause"), rows(&clauses, "  "))
    }
}
