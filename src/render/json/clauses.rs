//! The standards in the report: their keywords, clauses and exclusions.

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::Serialize;

use super::figures::Levels;
use super::joined::EvidenceView;
use crate::base::finding::Source;
use crate::base::path::FilePath;
use crate::base::{
    CheckId, ClauseId, ClauseIndex, Disposition, Label, Outcome, RulingId, Strength, Text, index,
};
use crate::coverage::basis::{Held, State};
use crate::coverage::results::{Outcomes, Refuted};
use crate::coverage::{Coverage, JoinedClause, Judgement};
use crate::markup::Section;
use crate::sources::ledger::Break;
use crate::sources::standard::{Account, Clause, Placement, Standards, Token};

#[derive(Serialize, JsonSchema)]
#[schemars(rename = "Standard")]
pub struct StandardView<'a> {
    name: &'a str,
    version: Option<&'a str>,
    keywords: &'a [Text],
    files: Vec<&'a FilePath>,
    account: Account,
    levels: Levels,
}

#[derive(Serialize, JsonSchema)]
#[schemars(rename = "Judgement")]
struct JudgementView<'a> {
    /// Null if its report lacks the clause, or has it pending.
    disposition: Option<&'a Disposition>,
    outcome: Option<Outcome>,
    /// Whether it was judged at other wording.
    stale: bool,
}

#[derive(Serialize, JsonSchema)]
#[schemars(rename = "Token")]
pub struct TokenView<'a> {
    file: &'a FilePath,
    line: usize,
    column: usize,
    /// The tracked word, without its NOT.
    keyword: &'a str,
    negated: bool,
    level: Strength,
    clause: Option<&'a ClauseId>,
    /// The reason, if it is excluded.
    excluded: Option<&'a str>,
}

#[derive(Serialize, JsonSchema)]
#[schemars(rename = "Clause")]
pub struct ClauseView<'a> {
    id: &'a ClauseId,
    /// The standard's own id for it.
    label: Option<&'a Label>,
    tags: &'a [&'a str],
    file: &'a FilePath,
    line: usize,
    level: Strength,
    negated: bool,
    section: SectionView<'a>,
    text: &'a str,
    context: &'a [Text],
    items: &'a [Text],
    /// Null while the clause is pending: it is new, or its verdict is in doubt.
    disposition: Option<&'a Disposition>,
    checks: &'a [CheckId],
    rulings: &'a [RulingId],
    guards: &'a [FilePath],
    tests: &'a [String],
    depends: &'a [FilePath],
    breaks: &'a [Break],
    /// All that a verdict on it rests on, besides its wording.
    basis: Vec<PartView<'a>>,
    /// Inline Markdown.
    note: Option<&'a str>,
    evidence: Vec<EvidenceView<'a>>,
    /// Whether it is a gap because a to-do outweighs a test or an implementation.
    held_back: bool,
    /// The worst result of its tests. Null without results, in a page, and if it has no test.
    outcome: Option<Outcome>,
    /// What each `[[implementation]]` says of it, by name.
    implementations: BTreeMap<&'a str, JudgementView<'a>>,
}

#[derive(Serialize, JsonSchema)]
#[schemars(rename = "Section")]
pub struct SectionView<'a> {
    number: Option<&'a str>,
    title: &'a str,
    anchor: &'a str,
    path: &'a [Text],
}

/// One thing that a verdict rests on.
#[derive(Serialize, JsonSchema)]
#[schemars(rename = "Part")]
pub struct PartView<'a> {
    /// `section`, `term`, `file`, `check`, `test`, `guard` or `ruling`.
    kind: &'static str,
    name: &'a str,
    /// Whether it differs from what the verdict was confirmed on.
    changed: bool,
}

/// An excluded sentence or, outside prose, an excluded line.
#[derive(Serialize, JsonSchema)]
#[schemars(rename = "Exclusion")]
pub struct ExclusionView<'a> {
    file: &'a FilePath,
    line: usize,
    section: SectionView<'a>,
    reason: &'a str,
    text: &'a str,
    tokens: usize,
}

impl<'a> StandardView<'a> {
    pub fn all(standards: &'a Standards, coverage: &Coverage<'_>, refuted: &Refuted) -> Vec<Self> {
        let views = standards.standards.iter().map(|standard| Self {
            name: &standard.name,
            version: standard.version.as_deref(),
            keywords: &standard.keywords,
            files: index::each(standard.documents.clone())
                .map(|document| standards.source(document).path())
                .collect(),
            account: standard.account,
            levels: Levels::of(&coverage.clauses[standard.clauses.clone()].raw, refuted),
        });
        views.collect()
    }
}

impl<'a> PartView<'a> {
    fn new(held: &'a Held<'a>) -> Self {
        Self {
            kind: held.name().kind.shown(),
            name: &held.name().name,
            changed: held.state == State::Changed,
        }
    }
}

impl<'a> TokenView<'a> {
    pub fn new(
        standards: &'a Standards,
        token: &'a Token,
        id_of: impl Fn(ClauseIndex) -> &'a ClauseId,
    ) -> Self {
        let source = standards.source(token.document);
        let (clause, excluded) = match token.placement {
            Placement::Clause(clause) => (Some(id_of(clause)), None),
            Placement::Excluded(exclusion) => (None, Some(standards.exclusions[exclusion].reason.name())),
            Placement::Unreconciled => (None, None),
        };
        Self {
            file: source.path(),
            line: source.line(token.offset),
            column: source.column(token.offset),
            keyword: &token.keyword,
            negated: token.negated,
            level: token.strength,
            clause,
            excluded,
        }
    }
}

impl<'a> ClauseView<'a> {
    pub fn new(joined: &'a JoinedClause<'a>) -> Self {
        let verdict = joined.verdict();
        Self {
            checks: joined.checks(),
            rulings: verdict.map_or(&[], |verdict| &verdict.rulings),
            guards: verdict.map_or(&[], |verdict| &verdict.guards),
            tests: verdict.map_or(&[], |verdict| &verdict.tests),
            depends: verdict.map_or(&[], |verdict| &verdict.depends),
            breaks: verdict.map_or(&[], |verdict| &verdict.breaks),
            basis: joined.basis.iter().filter(|held| held.is_shown()).map(PartView::new).collect(),
            note: verdict.and_then(|verdict| verdict.note.as_deref()),
            evidence: Self::evidence_of(joined),
            held_back: joined.is_held_back(),
            tags: &joined.tags,
            implementations: joined.implementations.iter().map(JudgementView::named).collect(),
            ..Self::alone(joined.source, joined.clause, &joined.id, joined.disposition.as_ref())
        }
    }

    pub fn evidence_of(joined: &'a JoinedClause<'a>) -> Vec<EvidenceView<'a>> {
        joined.evidence.shown().map(EvidenceView::new).collect()
    }

    /// For the earlier side of a change, where it matters what was said, and not whether that counted.
    pub fn as_judged(joined: &'a JoinedClause<'a>) -> Self {
        Self { disposition: joined.given.as_ref(), ..Self::new(joined) }
    }

    pub fn with_outcomes(self, index: ClauseIndex, outcomes: Option<&Outcomes>) -> Self {
        let Some(outcomes) = outcomes else { return self };
        let evidence = self.evidence.into_iter().map(|cite| cite.with_outcomes(outcomes)).collect();
        Self { outcome: outcomes.of(index), evidence, ..self }
    }

    /// A clause that is joined to nothing.
    pub fn alone(
        source: &'a Source,
        clause: &'a Clause,
        id: &'a ClauseId,
        disposition: Option<&'a Disposition>,
    ) -> Self {
        Self {
            id,
            label: clause.label.as_ref(),
            tags: &[],
            file: source.path(),
            line: source.line(clause.span.start),
            level: clause.strength,
            negated: clause.negated,
            section: SectionView::new(&clause.section),
            text: &clause.wording.text,
            context: &clause.wording.context,
            items: &clause.wording.items,
            disposition,
            checks: &[],
            rulings: &[],
            guards: &[],
            tests: &[],
            depends: &[],
            breaks: &[],
            basis: Vec::new(),
            note: None,
            evidence: Vec::new(),
            held_back: false,
            outcome: None,
            implementations: BTreeMap::new(),
        }
    }
}

impl<'a> JudgementView<'a> {
    fn named(
        &Judgement { implementation, disposition, outcome, is_stale }: &Judgement<'a>,
    ) -> (&'a str, Self) {
        (implementation, Self { disposition, outcome, stale: is_stale })
    }
}

impl<'a> SectionView<'a> {
    pub fn new(section: &'a Section) -> Self {
        Self {
            number: section.number.as_deref(),
            title: &section.title,
            anchor: &section.anchor,
            path: &section.path,
        }
    }
}

impl<'a> ExclusionView<'a> {
    pub fn all(standards: &'a Standards) -> Vec<Self> {
        let views = standards.exclusions.iter().map(|exclusion| {
            let source = standards.source(exclusion.document);
            Self {
                file: source.path(),
                line: source.line(exclusion.span.start),
                section: SectionView::new(&exclusion.section),
                reason: exclusion.reason.name(),
                text: &exclusion.text,
                tokens: exclusion.tokens,
            }
        });
        views.collect()
    }
}
