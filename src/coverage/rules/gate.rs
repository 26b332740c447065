//! How many clauses may have each disposition.

use std::cmp::Ordering;

use crate::coverage::Coverage;
use crate::finding::{Code, Finding};
use crate::text::phrase::count;
use crate::vocabulary::Disposition;

pub(super) fn unreviewed(coverage: &Coverage) -> Option<Finding> {
    let first =
        coverage.clauses.iter().position(|clause| clause.disposition == Some(Disposition::Unreviewed))?;
    let message = match coverage.count(&Disposition::Unreviewed) {
        1 => "1 clause has no verdict yet".to_owned(),
        number => format!("{number} clauses have no verdict yet; this is the first"),
    };
    Some(Finding::new(Code::UnreviewedClauses, coverage.place(first), message))
}

pub(super) fn ceilings(coverage: &Coverage) -> impl Iterator<Item = Finding> {
    let config = &coverage.read.config;
    // While a clause waits for its verdict, a count may be low for that reason alone.
    let is_settled = coverage.clauses.iter().all(|clause| clause.disposition.is_some());
    config.gate.max.iter().filter_map(move |(name, ceiling)| {
        let number = coverage.count(&name.as_str().into());
        let counted = format!("`{name}` has {}", count(number, "clause"));
        let (code, message, help) = match number.cmp(ceiling) {
            Ordering::Greater => {
                let help = format!("`mustcov list --disposition {name}` shows them; judge some otherwise, or raise the ceiling");
                (Code::OverCeiling, format!("{counted}, but its ceiling is {}", **ceiling), help)
            }
            Ordering::Less if is_settled => {
                let help = format!("lower it to {number}, so that the gain cannot be lost");
                (Code::SlackCeiling, format!("{counted}, fewer than its ceiling of {}", **ceiling), help)
            }
            _ => return None,
        };
        Some(Finding::new(code, config.place(ceiling), message).help(help))
    })
}
