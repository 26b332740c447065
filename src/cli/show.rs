//! `mustcov show`

use std::fmt::{Display, Write};

use serde_json::{Map, Value, json};

use super::list::{disposition_name, rows};
use super::output::{BOLD, FAINT, NAME, disposition_style, paint};
use super::results::Results;
use super::{Exit, Format, Session};
use crate::coverage::{Cite, Coverage, JoinedCheck, JoinedClause, JoinedRuling, Named, Standing};
use crate::finding::Result;
use crate::ledger::Verdict;
use crate::pairing::Side;
use crate::project::Project;
use crate::text::diff;
use crate::text::phrase::{count, printable};
use crate::views::{CheckView, ClauseView, RulingView};
use crate::vocabulary::{ClauseIndex, Disposition, Text};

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
struct Sheet(String);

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
            let sheets: Vec<String> = named.iter().map(|one| as_text(*one, &project)).collect();
            session.output.styled(&sheets.join("\n"))?;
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
    let mut sheet = Sheet(format!("{id}  {disposition}  {level}\n{place}\n\n"));
    for stem in context {
        sheet.line(&paint(FAINT, format_args!("{stem} ›")));
    }
    sheet.line(text);
    for item in &clause.wording.items {
        sheet.line(&printable(&format!("  • {item}")));
    }
    sheet.0.push('\n');
    sheet.fields("label", &clause.label);
    sheet.fields("tag", &joined.tags);
    sheet.standing(joined);
    if let Some(verdict) = joined.verdict() {
        sheet.verdict(verdict, coverage);
    }
    for cite in joined.evidence.shown() {
        sheet.cite(cite);
    }
    if joined.disposition == Some(Disposition::Gap) && joined.evidence.is_held_back() {
        sheet.field("gap", "a to-do outweighs a test or an implementation");
    }
    sheet.0
}

/// A line for each of the clause's tests, if results were given.
fn runs(clause: ClauseIndex, project: &Project) -> String {
    let mut sheet = Sheet(String::new());
    for run in project.outcomes.iter().flat_map(|outcomes| outcomes.runs(clause)) {
        sheet.field(run.outcome.name(), &run.name);
    }
    sheet.0
}

fn check(JoinedCheck { check, clauses, .. }: &JoinedCheck<'_>, project: &Project) -> String {
    let details = &check.details;
    let id = paint(NAME.bold(), &check.id);
    let title = paint(BOLD, details.title.as_deref().unwrap_or(""));
    let mut sheet = Sheet(format!("{id}  {title}\n{}\n\n", paint(FAINT, &check.prose)));
    sheet.field("family", &check.family);
    sheet.fields("severity", &details.severity);
    sheet.fields("confidence", &details.confidence);
    sheet.fields("method", &details.method);
    sheet.fields("tool", &details.tool);
    sheet.fields("rule", details.rules.iter());
    sheet.fields("passes when", &details.passes);
    sheet.fields("why", &details.why);
    sheet.fields("detection", details.detection.map(|detection| detection.name()));
    sheet.fields("playbook", &details.playbooks);
    sheet.with_clauses("Cited by", clauses, project)
}

pub fn ruling(joined: &JoinedRuling<'_>, project: &Project) -> String {
    let JoinedRuling { ruling, decision, clauses, .. } = joined;
    let mut sheet = Sheet(format!("{}\n{}\n\n", paint(NAME.bold(), &ruling.id), paint(FAINT, &ruling.place)));
    sheet.field("decision", format_args!("{} ({})", decision.title, decision.status.name()));
    sheet.fields("successor", &decision.superseded_by);
    sheet.field("says", &ruling.text);
    sheet.fields("applied", joined.applied());
    sheet.with_clauses("Carried by", clauses, project)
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
        if entry.label != joined.clause.label {
            self.fields("old label", &entry.label);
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

    fn cite(&mut self, cite: &Cite<'_>) {
        let annotation = cite.annotation;
        let remarks = &annotation.remarks;
        let parts = [
            cite.caveat().map(|caveat| format!("({caveat})")),
            annotation.binding.test().map(|test| test.name.clone()),
            remarks.reason.clone(),
            remarks.issue.as_ref().map(|issue| format!("issue {issue}")),
            remarks.feature.as_ref().map(|feature| format!("feature {feature}")),
        ];
        let parts: Vec<String> = parts.into_iter().flatten().collect();
        self.field(annotation.kind.name(), format_args!("{}  {}", annotation.place, parts.join("  ")));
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
