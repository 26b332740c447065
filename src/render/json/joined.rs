//! What the clauses are joined to, in the report: annotations, checks, decisions and rulings.

use schemars::JsonSchema;
use serde::Serialize;

use crate::base::path::FilePath;
use crate::base::{CheckId, ClauseId, ClauseIndex, DecisionId, RulingId};
use crate::config::DuvetType;
use crate::coverage::results::Outcomes;
use crate::coverage::{Cite, Coverage, JoinedCheck, JoinedRuling, Weight};
use crate::sources::decisions::{Decisions, Extent, Status};
use crate::sources::evidence::{Annotation, Claim};
use crate::sources::registry::Details;

#[derive(Serialize, JsonSchema)]
#[schemars(rename = "Evidence")]
pub struct EvidenceView<'a> {
    kind: Claim,
    /// Duvet's type, which tells an implementation from an implication.
    #[serde(rename = "type")]
    role: DuvetType,
    file: &'a FilePath,
    line: Option<usize>,
    reason: Option<&'a str>,
    /// Duvet's `tracking-issue`.
    issue: Option<&'a str>,
    feature: Option<&'a str>,
    /// The test that it stands above, or in.
    test: Option<&'a str>,
    /// Whether the code below it ran. Null unless it implements a clause and `--coverage` has measured that code.
    executed: Option<bool>,
    #[serde(skip)]
    annotation: &'a Annotation,
    /// Only in a clause's evidence: whether the quotes of its kind leave out one of the clause's strongest keywords.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schemars(with = "bool")]
    partial: Option<bool>,
}

#[derive(Serialize, JsonSchema)]
#[schemars(rename = "Annotation")]
pub struct AnnotationView<'a> {
    #[serde(flatten)]
    claim: EvidenceView<'a>,
    clauses: Vec<&'a ClauseId>,
}

#[derive(Serialize, JsonSchema)]
#[schemars(rename = "Check")]
pub struct CheckView<'a> {
    id: &'a CheckId,
    family: &'a str,
    /// Where its texts are written.
    file: &'a FilePath,
    line: Option<usize>,
    #[serde(flatten)]
    details: &'a Details,
    applies_when: Vec<&'a str>,
    clauses: Vec<&'a ClauseId>,
}

#[derive(Serialize, JsonSchema)]
#[schemars(rename = "Decision")]
pub struct DecisionView<'a> {
    id: &'a DecisionId,
    file: &'a FilePath,
    title: &'a str,
    status: Status,
    superseded_by: &'a [DecisionId],
}

/// A row of a decision's table, or a whole decision that is cited.
#[derive(Serialize, JsonSchema)]
#[schemars(rename = "Ruling")]
pub struct RulingView<'a> {
    id: &'a RulingId,
    decision: &'a DecisionId,
    file: &'a FilePath,
    line: Option<usize>,
    /// Whether its decision is accepted.
    in_force: bool,
    text: &'a str,
    applied: bool,
    /// How it was applied.
    note: Option<&'a str>,
    clauses: Vec<&'a ClauseId>,
}

impl<'a> EvidenceView<'a> {
    pub fn new(cite: &Cite<'a>) -> Self {
        Self { partial: Some(cite.weight == Weight::Partial), ..Self::alone(cite.annotation) }
    }

    fn alone(annotation: &'a Annotation) -> Self {
        Self {
            kind: annotation.kind,
            role: annotation.role,
            file: annotation.place.file(),
            line: annotation.place.line(),
            reason: annotation.remarks.reason.as_deref(),
            issue: annotation.remarks.issue.as_deref(),
            feature: annotation.remarks.feature.as_deref(),
            test: annotation.binding.test().map(|test| test.name.as_str()),
            executed: None,
            annotation,
            partial: None,
        }
    }

    pub fn with_outcomes(self, outcomes: &Outcomes) -> Self {
        Self { executed: outcomes.executed.of(self.annotation), ..self }
    }
}

impl<'a> AnnotationView<'a> {
    pub fn all(coverage: &'a Coverage<'a>, outcomes: Option<&Outcomes>) -> Vec<Self> {
        let views = coverage.citations.iter().map(|citation| Self {
            claim: outcomes
                .into_iter()
                .fold(EvidenceView::alone(citation.annotation), EvidenceView::with_outcomes),
            clauses: ids(coverage, if citation.is_doubtful { &[] } else { &citation.clauses }),
        });
        views.collect()
    }
}

impl<'a> CheckView<'a> {
    pub fn new(JoinedCheck { check, clauses, .. }: &JoinedCheck<'a>, coverage: &'a Coverage<'a>) -> Self {
        Self {
            id: &check.id,
            family: &check.family,
            file: check.prose.file(),
            line: check.prose.line(),
            details: &check.details,
            applies_when: check.applies_when.iter().map(|condition| condition.name()).collect(),
            clauses: ids(coverage, clauses),
        }
    }
}

impl<'a> DecisionView<'a> {
    pub fn all(decisions: &'a Decisions) -> Vec<Self> {
        let views = decisions.decisions.iter().map(|decision| Self {
            id: &decision.id,
            file: decision.place.file(),
            title: &decision.title,
            status: decision.status,
            superseded_by: &decision.superseded_by,
        });
        views.collect()
    }
}

impl<'a> RulingView<'a> {
    pub fn new(joined: &JoinedRuling<'a>, coverage: &'a Coverage<'a>) -> Self {
        let ruling = joined.ruling;
        Self {
            id: &ruling.id,
            decision: &joined.decision.id,
            file: ruling.place.file(),
            line: ruling.place.line(),
            in_force: joined.is_in_force(),
            text: &ruling.text,
            applied: joined.applied().is_some(),
            note: joined.applied(),
            clauses: ids(coverage, &joined.clauses),
        }
    }

    pub fn all(coverage: &'a Coverage<'a>) -> Vec<Self> {
        let is_shown = |joined: &&JoinedRuling<'_>| {
            joined.ruling.extent == Extent::Row || !joined.clauses.is_empty() || joined.applied().is_some()
        };
        coverage.rulings.iter().filter(is_shown).map(|joined| Self::new(joined, coverage)).collect()
    }
}

fn ids<'a>(coverage: &'a Coverage<'_>, clauses: &[ClauseIndex]) -> Vec<&'a ClauseId> {
    clauses.iter().map(|clause| &coverage.clauses[*clause].id).collect()
}
