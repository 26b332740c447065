//! What the HTML report shows besides the JSON: how each clause stands, and the findings in full.

use foldhash::{HashMap, HashSet};
use minijinja::{Value, context};
use serde::Serialize;

use super::drawing::id_in;
use super::html::{self, escape};
use crate::base::diff::{self, WordChange};
use crate::base::finding::{Code, Content, Finding, Note, Place};
use crate::base::index::{TiVec, each};
use crate::base::phrase::shorten;
use crate::base::{ClauseIndex, Disposition};
use crate::coverage::results::{Outcomes, TestRun};
use crate::coverage::{Coverage, Joined, JoinedClause, Standing};
use crate::markup::Section;
use crate::render::json::figures;
use crate::render::template::context::of;
use crate::render::template::markdown;
use crate::sources::evidence::Claim;

#[derive(Serialize)]
pub(super) struct Facts<'a> {
    /// Its disposition, or why it has none.
    standing: &'a str,
    /// The id of the section that it is counted in.
    topic: String,
    /// By their positions among all findings.
    findings: Vec<usize>,
    runs: &'a [TestRun],
    facets: Facets<'a>,
}

/// For each filter, the values under which the clause is shown.
#[derive(Serialize)]
struct Facets<'a> {
    disposition: [&'a str; 1],
    standard: [&'a str; 1],
    section: Vec<String>,
    level: [String; 1],
    tests: [&'static str; 1],
    tag: &'a [&'a str],
}

/// Why a clause waits for a person.
#[derive(Clone, Copy)]
enum Doubt {
    New,
    Changed,
    Basis,
    Other,
}

#[derive(Serialize)]
pub(super) struct DoubtCount {
    name: &'static str,
    meaning: &'static str,
    count: usize,
}

/// A section that has clauses in or below it.
#[derive(Serialize)]
pub(super) struct Heading<'a> {
    id: String,
    title: &'a str,
    depth: usize,
    standard: &'a str,
}

/// By each clause's id.
pub(super) fn of_clauses<'a>(
    joined: &'a Joined,
    findings: &[Finding],
    outcomes: Option<&'a Outcomes>,
) -> HashMap<&'a str, Facts<'a>> {
    let coverage = joined.coverage();
    let mut said = findings_by_clause(coverage, findings);
    let mut all = HashMap::default();
    for standard in &joined.sources().standards.standards {
        for index in each(standard.clauses.clone()) {
            let clause = &coverage.clauses[index];
            let id_of = |section: &Section| id_in(clause.clause.document, &section.anchor);
            let facts = Facts {
                standing: standing(clause),
                topic: id_of(figures::topic(clause)),
                findings: std::mem::take(&mut said[index]),
                runs: outcomes.map_or(&[], |outcomes| outcomes.runs(index)),
                facets: Facets {
                    disposition: [standing(clause)],
                    standard: [&standard.name],
                    section: clause.clause.section.lineage().map(id_of).collect(),
                    level: [clause.clause.strength.name().to_uppercase()],
                    tests: [tests(clause, index, outcomes)],
                    tag: &clause.tags,
                },
            };
            all.insert(clause.id.as_str(), facts);
        }
    }
    all
}

pub(super) fn standing<'a>(clause: &'a JoinedClause<'_>) -> &'a str {
    match (&clause.disposition, clause.standing) {
        (Some(disposition), _) => disposition.name(),
        (None, Standing::New) if clause.given.is_none() => Doubt::New.name(),
        (None, _) if clause.has_pending_wording() => Doubt::Changed.name(),
        (None, _) if clause.basis.iter().any(|held| held.state == crate::coverage::basis::State::Changed) => {
            Doubt::Basis.name()
        }
        (None, _) => Doubt::Other.name(),
    }
}

/// Those that some clause has.
pub(super) fn doubts(facts: &HashMap<&str, Facts<'_>>) -> Vec<DoubtCount> {
    let counted = [Doubt::New, Doubt::Changed, Doubt::Basis, Doubt::Other].map(|doubt| DoubtCount {
        name: doubt.name(),
        meaning: doubt.meaning(),
        count: facts.values().filter(|facts| facts.facets.disposition.contains(&doubt.name())).count(),
    });
    counted.into_iter().filter(|doubt| doubt.count > 0).collect()
}

/// In the order of the standards, each before those below it.
pub(super) fn outline(joined: &Joined) -> Vec<Heading<'_>> {
    let mut outline = Vec::new();
    let mut seen = HashSet::default();
    for standard in &joined.sources().standards.standards {
        for JoinedClause { clause, source, .. } in &joined.coverage().clauses[standard.clauses.clone()] {
            let lineage: Vec<&Section> = clause.section.lineage().collect();
            for (depth, section) in lineage.into_iter().rev().enumerate() {
                let id = id_in(clause.document, &section.anchor);
                if seen.insert(id.clone()) {
                    let title =
                        if section.heading.is_empty() { source.path().name() } else { &section.heading };
                    outline.push(Heading { id, title, depth, standard: &standard.name });
                }
            }
        }
    }
    outline
}

fn findings_by_clause(coverage: &Coverage<'_>, findings: &[Finding]) -> TiVec<ClauseIndex, Vec<usize>> {
    let mut said: TiVec<ClauseIndex, Vec<usize>> = vec![Vec::new(); coverage.clauses.len()].into();
    for (position, finding) in findings.iter().enumerate() {
        let own = finding.clause.as_ref().and_then(|id| coverage.position(id.as_str()));
        for clause in
            finding.at_stake.iter().copied().chain(own.filter(|own| !finding.at_stake.contains(own)))
        {
            said[clause].push(position);
        }
    }
    said
}

fn tests(clause: &JoinedClause<'_>, index: ClauseIndex, outcomes: Option<&Outcomes>) -> &'static str {
    let is_named = clause.verdict().is_some_and(|verdict| !verdict.tests.is_empty());
    let is_cited = clause.evidence.shown().any(|cite| cite.annotation.kind == Claim::Tests);
    match outcomes.and_then(|outcomes| outcomes.of(index)) {
        Some(outcome) => outcome.name(),
        None if is_named || is_cited || clause.disposition == Some(Disposition::Tested) => "has a test",
        None => "no test",
    }
}

impl Doubt {
    fn name(self) -> &'static str {
        match self {
            Self::New => "new",
            Self::Changed => "changed",
            Self::Basis => "basis changed",
            Self::Other => "in doubt",
        }
    }

    fn meaning(self) -> &'static str {
        match self {
            Self::New => "It is new in the standard, and has no verdict yet.",
            Self::Changed => "It has changed since it was judged, so its verdict does not count.",
            Self::Basis => "Text or code that it rests on has changed, so its verdict does not count.",
            Self::Other => "What its verdict cites has changed or is missing, so the verdict does not count.",
        }
    }
}

// The findings, with all that the terminal shows of each.

/// In characters.
const LONGEST_EXCERPT: usize = 600;

pub(super) fn shown_findings(findings: &[Finding], coverage: &Coverage<'_>) -> Value {
    let stale: HashMap<_, _> = coverage.stale_entries.iter().map(|entry| (&entry.id, entry)).collect();
    let mut linked = HashSet::default();
    let each = findings.iter().enumerate().map(|(index, finding)| {
        let clause = finding.clause.as_ref();
        let present = clause.filter(|id| coverage.position(id.as_str()).is_some());
        let gone = clause.filter(|_| finding.code == Code::StaleEntry).and_then(|id| stale.get(id));
        // A link to a clause that is gone leads to the finding that says so.
        let id = match gone.filter(|entry| present.is_none() && linked.insert(&entry.id)) {
            Some(entry) => entry.id.to_string(),
            None => format!("finding:{}", index + 1),
        };
        let shows_clause = gone.is_some() || present.is_some_and(|_| is_in_standard(finding, coverage));
        let notes = finding.notes.iter().map(|note| context! { label => note.label, html => html_of(note) });
        context! {
            id,
            clause => of(present),
            gone => gone.map(|entry| entry.wording.line().to_string()),
            excerpt => excerpt(&finding.place).filter(|_| !shows_clause),
            notes => notes.collect::<Value>(),
            ..of(finding.view())
        }
    });
    each.collect()
}

fn is_in_standard(finding: &Finding, coverage: &Coverage<'_>) -> bool {
    let clause = finding.clause.as_ref().and_then(|id| coverage.clause(id.as_str()));
    clause.is_some_and(|clause| clause.source.path() == finding.place.file())
}

fn excerpt(place: &Place) -> Option<String> {
    let Place::Span(source, span) = place else { return None };
    let lines = source.line_span(span.start).start..source.line_span(span.end).end;
    let shown = if lines.len() > LONGEST_EXCERPT { span.clone() } else { lines };
    Some(shorten(source.text().get(shown)?, LONGEST_EXCERPT).into_owned())
}

fn html_of(note: &Note) -> Value {
    Value::from_safe_string(match &note.content {
        Content::Words(words) => html::safe_inline(&markdown::text(words)),
        Content::Edit { old, new } => diff::marked_words(old, new, |change, words| match change {
            WordChange::Kept => escape(words),
            WordChange::Removed => format!("<del>{}</del>", escape(words)),
            WordChange::Added => format!("<ins>{}</ins>", escape(words)),
        }),
    })
}
