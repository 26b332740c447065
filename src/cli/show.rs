//! `mustcov show`, and the facts about a clause, a check or a ruling that an editor shows too.

use std::fmt::{Display, Write};

use serde_json::{Map, Value, json};

use super::list::{disposition_name, rows};
use super::options::Results;
use super::output::{BOLD, FAINT, NAME, disposition_style, paint};
use super::{Exit, Format, Session};
use crate::base::finding::Result;
use crate::base::phrase::{count, list, printable};
use crate::base::text::fold;
use crate::base::{ClauseIndex, Text, diff};
use crate::commands::diff::History;
use crate::coverage::basis::{Change, State};
use crate::coverage::pairing::Side;
use crate::coverage::{Cite, Coverage, JoinedCheck, JoinedClause, JoinedRuling, Named, Standing};
use crate::files::Disk;
use crate::project::Project;
use crate::render::json::{CheckView, ClauseView, RulingView};
use crate::sources::ledger::Verdict;
use crate::sources::registry::Check;
use crate::sources::registry::probe::Probe;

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
            let root = session.root()?;
            let cards: Vec<String> = named
                .iter()
                .map(|one| as_text(*one, &project) + &edits_under(*one, &project, &root))
                .collect();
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
            json!(ClauseView::new(&coverage.clauses[index]).with_outcomes(index, project.outcomes.as_ref())),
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

/// How each changed part of its basis has changed.
fn edits_under(named: Named, project: &Project, root: &Disk) -> String {
    let coverage = project.coverage();
    let is_its = |change: &&Change<'_>| match named {
        Named::Clause(index) => change.at_stake.contains(&index),
        Named::Check(index) => *change.name == *coverage.checks[index].check.id.as_str(),
        Named::Ruling(index) => *change.name == *coverage.rulings[index].ruling.id.as_str(),
    };
    edits(coverage.changes.iter().filter(is_its), project, root)
}

/// A word diff of each, as far as git or the ledger has the old words.
pub fn edits<'c>(changes: impl Iterator<Item = &'c Change<'c>>, project: &'c Project, root: &Disk) -> String {
    let mut history = History::new(project, root);
    let mut card = Card(String::new());
    for change in changes {
        for edit in history.edits(change) {
            card.0.push('\n');
            card.field("changed", &format!("{}  {}", change.name, edit.place));
            card.line(&printable(&diff::words(&edit.before, &edit.after)));
        }
    }
    card.0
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

/// A line for each of the clause's tests and each measured citation, if results or coverage were given.
fn runs(clause: ClauseIndex, project: &Project) -> String {
    let mut card = Card(String::new());
    for run in project.outcomes.iter().flat_map(|outcomes| outcomes.runs(clause)) {
        card.field(run.outcome.name(), &run.name);
    }
    for Cite { annotation, .. } in project.coverage().clauses[clause].evidence.shown() {
        if let Some(ran) = project.outcomes.as_ref().and_then(|outcomes| outcomes.executed.of(annotation)) {
            card.field(if ran { "ran" } else { "not run" }, &annotation.place.to_string());
        }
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

/// Labels, each with its plain text.
#[derive(Default)]
pub struct Facts(pub Vec<(&'static str, String)>);

impl Facts {
    pub fn of_clause(joined: &JoinedClause<'_>, coverage: &Coverage<'_>) -> Self {
        let mut facts = Self::default();
        facts.add_each("label", &joined.clause.label);
        facts.add_each("tag", &joined.tags);
        facts.standing(joined);
        if let Some(verdict) = joined.verdict() {
            facts.verdict(verdict, coverage);
        }
        for cite in joined.evidence.shown() {
            facts.cite(cite);
        }
        if joined.is_held_back() {
            facts.add("gap", "a to-do outweighs a test or an implementation");
        }
        for held in joined.basis.iter().filter(|held| held.is_shown()) {
            let state = match held.state {
                State::Changed if held.is_in_basis => "  (changed)",
                State::Changed => "  (gone)",
                State::NewCitation => "  (new)",
                State::Unjudged | State::Confirmed | State::Unread => "",
            };
            facts.add("rests on", format_args!("{} {}{state}", held.name().kind.shown(), held.name().name));
        }
        facts
    }

    pub fn of_check(check: &Check) -> Self {
        let details = &check.details;
        let mut facts = Self::default();
        facts.add("family", &check.family);
        facts.add_each("severity", &details.severity);
        facts.add_each("confidence", &details.confidence);
        facts.add_each("method", &details.method);
        facts.add_each("tool", &details.tool);
        facts.add_each("rule", details.rules.iter());
        let Probe { when, require, forbid } = &details.probe;
        for (label, expression) in [("when", when), ("require", require), ("forbid", forbid)] {
            facts.add_each(label, expression.iter().map(|expression| fold(&expression.text)));
        }
        facts.add_each("passes when", &details.passes);
        facts.add_each("why", &details.why);
        facts.add_each("detection", details.detection.map(|detection| detection.name()));
        facts.add_each("playbook", &details.playbooks);
        facts
    }

    pub fn of_ruling(joined: &JoinedRuling<'_>) -> Self {
        let JoinedRuling { ruling, decision, .. } = joined;
        let mut facts = Self::default();
        facts.add("decision", format_args!("{} ({})", decision.title, decision.status.name()));
        facts.add_each("successor", &decision.superseded_by);
        facts.add("says", &ruling.text);
        facts.add_each("applied", joined.applied());
        facts
    }

    fn add(&mut self, label: &'static str, value: impl Display) {
        self.0.push((label, value.to_string().trim_end().to_owned()));
    }

    fn add_each(&mut self, label: &'static str, values: impl IntoIterator<Item: Display>) {
        for value in values {
            self.add(label, value);
        }
    }

    fn standing(&mut self, joined: &JoinedClause<'_>) {
        let Some(entry) = joined.entry else { return self.add("ledger", "it has no entry yet") };
        if joined.standing == Standing::Ambiguous {
            return self.add("ledger", "an identical clause has gone, and their verdicts differed");
        }
        let was = Side::of_entry(entry);
        let now = joined.side();
        if was.wording != now.wording {
            self.add("changed", diff::words(&was.wording.line(), &now.wording.line()));
        }
        if was.location != now.location {
            self.add("moved from", was.location);
        }
        if entry.label != joined.clause.label {
            self.add_each("old label", &entry.label);
        }
        if joined.standing == Standing::Changed {
            self.add("was", &entry.verdict.disposition);
        } else if let Some(given) = joined.given.as_ref().filter(|_| !joined.doubts.is_empty()) {
            self.add("was", format_args!("{given}, and is in doubt by {}", list(&joined.doubts)));
        }
    }

    fn verdict(&mut self, verdict: &Verdict, coverage: &Coverage<'_>) {
        for id in &verdict.checks {
            let title = coverage.check(id.as_str()).and_then(|joined| joined.check.details.title.as_deref());
            self.add("check", format_args!("{id}  {}", title.unwrap_or("")));
        }
        for id in &verdict.rulings {
            let text = coverage.ruling(id.as_str()).map_or("", |joined| &joined.ruling.text);
            self.add("ruling", format_args!("{id}  {text}"));
        }
        self.add_each("guard", &verdict.guards);
        self.add_each("test", &verdict.tests);
        self.add_each("break", &verdict.breaks);
        self.add_each("note", &verdict.note);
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
        self.add(annotation.kind.name(), format_args!("{}  {}", annotation.place, parts.join("  ")));
    }
}
