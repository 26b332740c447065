//! What the HTML report shows besides the JSON: how each clause stands, and each section.

use foldhash::HashMap;
use serde::Serialize;

use super::drawing::id_in;
use super::html;
use crate::base::finding::Finding;
use crate::base::index::{TiVec, each};
use crate::base::{ClauseIndex, Disposition, Outcome};
use crate::coverage::results::{Outcomes, Refuted, TestRun};
use crate::coverage::{Coverage, Joined, JoinedClause, Standing};
use crate::markup::Section;
use crate::project::Project;
use crate::render::json::figures::Summary;
use crate::sources::evidence::Claim;

/// By each clause's id.
pub(super) type AllFacts<'a> = HashMap<&'a str, Facts<'a>>;

#[derive(Serialize)]
pub(super) struct Facts<'a> {
    /// Its disposition, or why that does not count.
    pub standing: &'a str,
    /// For its colour.
    pub class: String,
    /// By their positions among all findings.
    findings: Vec<usize>,
    runs: &'a [TestRun],
    facets: Facets<'a>,
}

/// For each filter, the values under which the clause is shown.
#[derive(Serialize)]
struct Facets<'a> {
    disposition: Vec<&'a str>,
    standard: [&'a str; 1],
    section: Vec<String>,
    level: [String; 1],
    tests: [&'static str; 1],
    tag: &'a [&'a str],
}

/// Why a clause does not count.
#[derive(Clone, Copy)]
enum Doubt {
    New,
    Changed,
    Basis,
    Other,
    Refuted,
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
    /// None if the heading is only one rule's label.
    summary: Option<Summary>,
}

pub(super) fn of_clauses<'a>(project: &'a Project, findings: &[Finding], refuted: &Refuted) -> AllFacts<'a> {
    let (joined, coverage, outcomes) = (&project.joined, project.coverage(), project.outcomes.as_ref());
    let mut said = findings_by_clause(coverage, findings);
    let mut all = HashMap::default();
    for standard in &joined.sources().standards.standards {
        for index in each(standard.clauses.clone()) {
            let clause = &coverage.clauses[index];
            let id_of = |section: &Section| id_in(clause.clause.document, &section.anchor);
            let mut disposition = vec![standing(clause)];
            let (standing, class) = if refuted.holds(clause) {
                disposition.push(Doubt::Refuted.name());
                (refutation(project.outcome(index)), html::class(Some(&Disposition::Gap)))
            } else {
                (standing(clause), html::class(clause.disposition.as_ref()))
            };
            let facts = Facts {
                standing,
                class,
                findings: std::mem::take(&mut said[index]),
                runs: outcomes.map_or(&[], |outcomes| outcomes.runs(index)),
                facets: Facets {
                    disposition,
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

fn refutation(outcome: Option<Outcome>) -> &'static str {
    match outcome {
        Some(Outcome::Failed) => "test failed",
        Some(Outcome::Skipped) => "test skipped",
        Some(Outcome::Absent) => "test absent",
        Some(Outcome::Passed) | None => "code never ran",
    }
}

fn standing<'a>(clause: &'a JoinedClause<'_>) -> &'a str {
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
pub(super) fn doubts(facts: &AllFacts<'_>) -> Vec<DoubtCount> {
    let counted =
        [Doubt::New, Doubt::Changed, Doubt::Basis, Doubt::Other, Doubt::Refuted].map(|doubt| DoubtCount {
            name: doubt.name(),
            meaning: doubt.meaning(),
            count: facts.values().filter(|facts| facts.facets.disposition.contains(&doubt.name())).count(),
        });
    counted.into_iter().filter(|doubt| doubt.count > 0).collect()
}

/// In the order of the standards, each before those below it.
pub(super) fn outline<'a>(joined: &'a Joined, refuted: &Refuted) -> Vec<Heading<'a>> {
    let mut outline = Vec::new();
    let mut held = HashMap::<String, Vec<&JoinedClause<'_>>>::default();
    for standard in &joined.sources().standards.standards {
        for own @ JoinedClause { clause, source, .. } in &joined.coverage().clauses[standard.clauses.clone()]
        {
            let lineage: Vec<&Section> = clause.section.lineage().collect();
            for (depth, section) in lineage.into_iter().rev().enumerate() {
                let id = id_in(clause.document, &section.anchor);
                let clauses = held.entry(id.clone()).or_default();
                if clauses.is_empty() {
                    let title =
                        if section.heading.is_empty() { source.path().name() } else { &section.heading };
                    outline.push((
                        section,
                        Heading { id, title, depth, standard: &standard.name, summary: None },
                    ));
                }
                clauses.push(own);
            }
        }
    }
    let counted = |(section, heading): (&Section, Heading<'a>)| {
        let clauses = held.remove(&heading.id).filter(|_| section.label.is_none() || heading.depth == 0);
        Heading { summary: clauses.map(|clauses| Summary::of(clauses, refuted)), ..heading }
    };
    outline.into_iter().map(counted).collect()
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
            Self::Refuted => "not passed",
        }
    }

    fn meaning(self) -> &'static str {
        match self {
            Self::New => "It is new in the standard, and has no verdict yet.",
            Self::Changed => "It has changed since it was judged, so its verdict does not count.",
            Self::Basis => "Text or code that it rests on has changed, so its verdict does not count.",
            Self::Other => "What its verdict cites has changed or is missing, so the verdict does not count.",
            Self::Refuted => {
                "It has a verdict above, but its test did not pass or reach the code, so it is not enforced."
            }
        }
    }
}
