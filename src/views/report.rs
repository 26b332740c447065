//! The JSON report, which is also what templates see. Every field here is a promise.

use serde::Serialize;

use crate::coverage::Coverage;
use crate::decisions::{Extent, Status};
use crate::document::Section;
use crate::evidence::{Annotation, Claim};
use crate::finding::{Finding, FindingView};
use crate::path::FilePath;
use crate::registry::{Details, Family, Playbook};
use crate::standard::{Account, Clause, Placement, Standards};
use crate::vocabulary::{CheckId, ClauseId, DecisionId, Disposition, RulingId, Strength, Text};

pub const FORMAT: u32 = 1;

/// The whole join. Lines and columns count from 1, in characters.
#[derive(Serialize)]
#[cfg_attr(feature = "cli", derive(schemars::JsonSchema))]
#[cfg_attr(feature = "cli", schemars(title = "mustcov report"))]
pub struct Report<'a> {
    format: u32,
    /// The total of all standards.
    account: Account,
    standards: Vec<StandardView<'a>>,
    tokens: Vec<TokenView<'a>>,
    clauses: Vec<ClauseView<'a>>,
    exclusions: Vec<ExclusionView<'a>>,
    checks: Vec<CheckView<'a>>,
    families: &'a [Family],
    playbooks: &'a [Playbook],
    decisions: Vec<DecisionView<'a>>,
    rulings: Vec<RulingView<'a>>,
    annotations: Vec<AnnotationView<'a>>,
    findings: Vec<FindingView<'a>>,
}

#[derive(Serialize)]
#[cfg_attr(feature = "cli", derive(schemars::JsonSchema))]
#[cfg_attr(feature = "cli", schemars(rename = "Standard"))]
pub struct StandardView<'a> {
    name: &'a str,
    version: Option<&'a str>,
    keywords: &'a [Text],
    files: Vec<&'a FilePath>,
    account: Account,
}

#[derive(Serialize)]
#[cfg_attr(feature = "cli", derive(schemars::JsonSchema))]
#[cfg_attr(feature = "cli", schemars(rename = "Token"))]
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

#[derive(Serialize)]
#[cfg_attr(feature = "cli", derive(schemars::JsonSchema))]
#[cfg_attr(feature = "cli", schemars(rename = "Clause"))]
pub struct ClauseView<'a> {
    id: &'a ClauseId,
    file: &'a FilePath,
    line: usize,
    level: Strength,
    negated: bool,
    section: SectionView<'a>,
    text: &'a str,
    context: &'a [Text],
    items: &'a [Text],
    /// Null while the clause is new or changed.
    disposition: Option<&'a Disposition>,
    checks: &'a [CheckId],
    rulings: &'a [RulingId],
    guards: &'a [FilePath],
    tests: &'a [String],
    /// Inline Markdown.
    note: Option<&'a str>,
    evidence: Vec<EvidenceView<'a>>,
}

#[derive(Serialize)]
#[cfg_attr(feature = "cli", derive(schemars::JsonSchema))]
#[cfg_attr(feature = "cli", schemars(rename = "Section"))]
struct SectionView<'a> {
    number: Option<&'a str>,
    title: &'a str,
    anchor: &'a str,
    path: &'a [Text],
}

/// An excluded sentence or, outside prose, an excluded line.
#[derive(Serialize)]
#[cfg_attr(feature = "cli", derive(schemars::JsonSchema))]
#[cfg_attr(feature = "cli", schemars(rename = "Exclusion"))]
pub struct ExclusionView<'a> {
    file: &'a FilePath,
    line: usize,
    section: SectionView<'a>,
    reason: &'a str,
    text: &'a str,
    tokens: usize,
}

#[derive(Serialize)]
#[cfg_attr(feature = "cli", derive(schemars::JsonSchema))]
#[cfg_attr(feature = "cli", schemars(rename = "Evidence"))]
struct EvidenceView<'a> {
    kind: Claim,
    file: &'a FilePath,
    line: Option<usize>,
    reason: Option<&'a str>,
}

#[derive(Serialize)]
#[cfg_attr(feature = "cli", derive(schemars::JsonSchema))]
#[cfg_attr(feature = "cli", schemars(rename = "Annotation"))]
pub struct AnnotationView<'a> {
    #[serde(flatten)]
    evidence: EvidenceView<'a>,
    clauses: Vec<&'a ClauseId>,
}

#[derive(Serialize)]
#[cfg_attr(feature = "cli", derive(schemars::JsonSchema))]
#[cfg_attr(feature = "cli", schemars(rename = "Check"))]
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

#[derive(Serialize)]
#[cfg_attr(feature = "cli", derive(schemars::JsonSchema))]
#[cfg_attr(feature = "cli", schemars(rename = "Decision"))]
pub struct DecisionView<'a> {
    id: &'a DecisionId,
    file: &'a FilePath,
    title: &'a str,
    status: Status,
    superseded_by: &'a [DecisionId],
}

/// A row of a decision's table, or a whole decision that is cited.
#[derive(Serialize)]
#[cfg_attr(feature = "cli", derive(schemars::JsonSchema))]
#[cfg_attr(feature = "cli", schemars(rename = "Ruling"))]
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

impl<'a> Report<'a> {
    pub fn new(coverage: &'a Coverage, findings: &'a [Finding]) -> Self {
        let (read, standards) = (&coverage.read, &coverage.read.standards);
        Self {
            format: FORMAT,
            account: standards.account(),
            standards: StandardView::all(standards),
            tokens: (0..standards.tokens.len()).map(|token| TokenView::joined(coverage, token)).collect(),
            clauses: (0..coverage.clauses.len()).map(|clause| ClauseView::new(coverage, clause)).collect(),
            exclusions: ExclusionView::all(standards),
            checks: (0..read.registry.checks.len()).map(|check| CheckView::new(coverage, check)).collect(),
            families: &read.registry.families,
            playbooks: &read.registry.playbooks,
            decisions: DecisionView::all(coverage),
            rulings: RulingView::all(coverage),
            annotations: AnnotationView::all(coverage),
            findings: findings.iter().map(Finding::view).collect(),
        }
    }
}

impl<'a> StandardView<'a> {
    pub fn all(standards: &'a Standards) -> Vec<Self> {
        let views = standards.standards.iter().map(|standard| Self {
            name: &standard.name,
            version: standard.version.as_deref(),
            keywords: &standard.keywords,
            files: standard.documents.clone().map(|document| standards.source(document).path()).collect(),
            account: standard.account,
        });
        views.collect()
    }
}

impl<'a> TokenView<'a> {
    pub fn new(
        standards: &'a Standards,
        index: usize,
        id_of: impl Fn(usize) -> Option<&'a ClauseId>,
    ) -> Self {
        let token = &standards.tokens[index];
        let source = standards.source(token.document);
        let (clause, excluded) = match token.placement {
            Placement::Clause(clause) => (id_of(clause), None),
            Placement::Excluded(exclusion) => (None, Some(standards.exclusions[exclusion].reason.name())),
            Placement::Unreconciled => (None, None),
        };
        let (line, column) = (source.line(token.offset), source.column(token.offset));
        Self {
            file: source.path(),
            line,
            column,
            keyword: &token.keyword,
            negated: token.negated,
            level: token.strength,
            clause,
            excluded,
        }
    }

    pub fn joined(coverage: &'a Coverage, index: usize) -> Self {
        Self::new(&coverage.read.standards, index, |clause| Some(&coverage.clauses[clause].id))
    }
}

impl<'a> ClauseView<'a> {
    /// A clause that is joined to nothing.
    pub fn alone(
        standards: &'a Standards,
        clause: &'a Clause,
        id: &'a ClauseId,
        disposition: Option<&'a Disposition>,
    ) -> Self {
        let source = standards.source(clause.document);
        Self {
            id,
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
            note: None,
            evidence: Vec::new(),
        }
    }

    pub fn new(coverage: &'a Coverage, index: usize) -> Self {
        let joined = &coverage.clauses[index];
        let mut view = Self::alone(
            &coverage.read.standards,
            coverage.clause(index),
            &joined.id,
            joined.disposition.as_ref(),
        );
        view.evidence = joined
            .evidence
            .iter()
            .map(|annotation| EvidenceView::new(&coverage.read.annotations[*annotation]))
            .collect();
        if let Some(verdict) = coverage.verdict(index) {
            (view.checks, view.rulings, view.guards, view.tests) =
                (&verdict.checks, &verdict.rulings, &verdict.guards, &verdict.tests);
            view.note = verdict.note.as_deref();
        }
        view
    }
}

impl<'a> SectionView<'a> {
    fn new(section: &'a Section) -> Self {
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
            let (source, section) =
                (standards.source(exclusion.document), SectionView::new(&exclusion.section));
            let line = source.line(exclusion.span.start);
            Self {
                file: source.path(),
                line,
                section,
                reason: exclusion.reason.name(),
                text: &exclusion.text,
                tokens: exclusion.tokens,
            }
        });
        views.collect()
    }
}

impl<'a> EvidenceView<'a> {
    fn new(annotation: &'a Annotation) -> Self {
        Self {
            kind: annotation.kind,
            file: annotation.place.file(),
            line: annotation.place.line(),
            reason: annotation.reason.as_deref(),
        }
    }
}

impl<'a> AnnotationView<'a> {
    pub fn all(coverage: &'a Coverage) -> Vec<Self> {
        let all = coverage.read.annotations.iter().zip(&coverage.cited);
        all.map(|(annotation, cited)| Self {
            evidence: EvidenceView::new(annotation),
            clauses: ids(coverage, cited),
        })
        .collect()
    }
}

impl<'a> CheckView<'a> {
    pub fn new(coverage: &'a Coverage, index: usize) -> Self {
        let check = &coverage.read.registry.checks[index];
        Self {
            id: &check.id,
            family: &check.family,
            file: check.prose.file(),
            line: check.prose.line(),
            details: &check.details,
            applies_when: check.applies_when.iter().map(|condition| condition.name()).collect(),
            clauses: ids(coverage, &coverage.check_clauses[index]),
        }
    }
}

impl<'a> DecisionView<'a> {
    pub fn all(coverage: &'a Coverage) -> Vec<Self> {
        let views = coverage.read.decisions.decisions.iter().map(|decision| Self {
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
    pub fn new(coverage: &'a Coverage, index: usize) -> Self {
        let ruling = &coverage.read.decisions.rulings[index];
        let (decision, applied) = (coverage.read.decisions.decision_of(ruling), coverage.applied(index));
        Self {
            id: &ruling.id,
            decision: &decision.id,
            file: ruling.place.file(),
            line: ruling.place.line(),
            in_force: decision.status == Status::Accepted,
            text: &ruling.text,
            applied: applied.is_some(),
            note: applied,
            clauses: ids(coverage, &coverage.ruling_clauses[index]),
        }
    }

    pub fn all(coverage: &'a Coverage) -> Vec<Self> {
        let rulings = coverage.read.decisions.rulings.iter().enumerate();
        let is_used =
            |index: usize| !coverage.ruling_clauses[index].is_empty() || coverage.applied(index).is_some();
        rulings
            .filter(|(index, ruling)| ruling.extent == Extent::Row || is_used(*index))
            .map(|(index, _)| Self::new(coverage, index))
            .collect()
    }
}

fn ids<'a>(coverage: &'a Coverage, clauses: &[usize]) -> Vec<&'a ClauseId> {
    clauses.iter().map(|clause| &coverage.clauses[*clause].id).collect()
}
