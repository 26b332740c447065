//! An extraction, for programs.

use serde::{Serialize, Serializer};

use crate::base::Disposition;
use crate::base::finding::{FindingView, Refusal};
use crate::cli::output::{Output, views};
use crate::commands::extract::Extraction;
use crate::render::json::{ClauseView, ExclusionView, TokenView};
use crate::sources::standard::Account;

#[derive(Serialize)]
struct ExtractionView<'a, T, C> {
    account: Account,
    tokens: T,
    clauses: C,
    exclusions: Vec<ExclusionView<'a>>,
    findings: Vec<FindingView<'a>>,
}

/// A list that is made as it is written, so that a large standard's is never held whole.
struct Streamed<F>(F);

pub fn print(Extraction { standards, ids, findings }: &Extraction, output: Output) -> Result<(), Refusal> {
    let by_shape: Vec<Option<Disposition>> =
        standards.clauses.iter().map(|clause| clause.shape.disposition()).collect();
    let tokens =
        || standards.tokens.iter().map(|token| TokenView::new(standards, token, |clause| &ids[clause]));
    let clauses = || {
        standards.clauses.iter().zip(ids).zip(&by_shape).map(|((clause, id), disposition)| {
            ClauseView::alone(standards.source(clause.document), clause, id, disposition.as_ref())
        })
    };
    output.json(ExtractionView {
        account: standards.account(),
        tokens: Streamed(tokens),
        clauses: Streamed(clauses),
        exclusions: ExclusionView::all(standards),
        findings: views(findings),
    })
}

impl<F: Fn() -> I, I: Iterator<Item: Serialize>> Serialize for Streamed<F> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq(self.0())
    }
}
