//! The join as data: the JSON report, which is also what templates see, and its counts. Every field is a promise.

mod clauses;
pub mod figures;
mod joined;
pub mod masters;
mod origin;

use schemars::JsonSchema;
use serde::Serialize;

use crate::base::ClauseIndex;
use crate::base::finding::{Finding, FindingView};
use crate::coverage::Coverage;
use crate::coverage::results::{Outcomes, Refuted};
use crate::sources::Sources;
use crate::sources::registry::{Family, Playbook};
use crate::sources::standard::Account;
pub use clauses::{ClauseView, ExclusionView, SectionView, StandardView, TokenView};
pub use joined::{AnnotationView, CheckView, DecisionView, RulingView};
pub use origin::Origin;

pub const FORMAT: u32 = crate::sources::implementations::REPORT_FORMAT;

/// The whole join. Lines and columns count from 1, in characters.
#[derive(Serialize, JsonSchema)]
#[schemars(title = "mustcov report")]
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
    made_from: Origin<'a>,
}

impl<'a> Report<'a> {
    pub fn new(
        sources: &'a Sources,
        coverage: &'a Coverage<'a>,
        findings: impl Iterator<Item = &'a Finding>,
        outcomes: Option<&Outcomes>,
        made_from: Origin<'a>,
    ) -> Self {
        let standards = &sources.standards;
        let id_of = |clause: ClauseIndex| &coverage.clauses[clause].id;
        let clauses = coverage.clauses.iter_enumerated();
        Self {
            format: FORMAT,
            account: standards.account(),
            standards: StandardView::all(standards, coverage, &Refuted::of(coverage, outcomes)),
            tokens: standards.tokens.iter().map(|token| TokenView::new(standards, token, id_of)).collect(),
            clauses: clauses
                .map(|(index, clause)| ClauseView::new(clause).with_outcomes(index, outcomes))
                .collect(),
            exclusions: ExclusionView::all(standards),
            checks: coverage.checks.iter().map(|check| CheckView::new(check, coverage)).collect(),
            families: &sources.registry.families,
            playbooks: &sources.registry.playbooks,
            decisions: DecisionView::all(&sources.decisions),
            rulings: RulingView::all(coverage),
            annotations: AnnotationView::all(coverage, outcomes),
            findings: findings.map(Finding::view).collect(),
            made_from,
        }
    }
}
