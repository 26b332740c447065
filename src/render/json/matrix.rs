//! How far each implementation has come with the standard's MUSTs.

use serde::Serialize;

use crate::base::{Disposition, Outcome, Strength};
use crate::coverage::{Coverage, Judgement};
use crate::sources::Readings;

#[derive(Serialize)]
pub struct ImplementationOverview<'a> {
    name: &'a str,
    /// The MUSTs, less the stems and those that it has judged as not to be enforced.
    enforceable: usize,
    /// Those that it enforces at today's wording, and whose tests did not fail.
    enforced: usize,
    implemented: usize,
    /// Those that it judged at other wording.
    stale: usize,
}

pub fn implementations<'a>(read: &'a Readings, coverage: &Coverage<'_>) -> Vec<ImplementationOverview<'a>> {
    let musts = coverage.clauses.iter().filter(|joined| {
        joined.clause.strength == Strength::Must && joined.clause.shape.disposition().is_none()
    });
    let overviews = read.implementations.iter().enumerate().map(|(position, implementation)| {
        let judgements = musts.clone().map(|joined| joined.implementations[position]);
        let count = |holds: fn(&Judgement<'_>) -> bool| judgements.clone().filter(holds).count();
        ImplementationOverview {
            name: &implementation.name,
            enforceable: count(|judgement| current(judgement).is_none_or(Disposition::is_enforceable)),
            enforced: count(|judgement| {
                current(judgement).is_some_and(Disposition::is_enforced)
                    && judgement.outcome.is_none_or(|outcome| outcome == Outcome::Passed)
            }),
            implemented: count(|judgement| current(judgement) == Some(&Disposition::Implemented)),
            stale: count(|judgement| judgement.is_stale),
        }
    });
    overviews.collect()
}

fn current<'a>(judgement: &Judgement<'a>) -> Option<&'a Disposition> {
    judgement.disposition.filter(|_| !judgement.is_stale)
}
