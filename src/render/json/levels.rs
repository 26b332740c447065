//! A standard's figures, level by level.

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::Serialize;

use super::overview::Summary;
use crate::base::{Disposition, Strength};
use crate::coverage::JoinedClause;
use crate::coverage::outcomes::Refuted;

#[derive(Serialize, JsonSchema)]
pub struct Levels {
    must: Figures,
    should: Figures,
    may: Figures,
}

#[derive(Serialize, JsonSchema)]
struct Figures {
    total: usize,
    /// The clauses that are no stem or header, and are neither grader-facing nor not applicable.
    enforceable: usize,
    /// Those that are checked, tested or house, less those whose test did not pass.
    enforced: usize,
    /// How many clauses have each disposition. A pending clause has none.
    dispositions: BTreeMap<Disposition, usize>,
}

impl Levels {
    pub fn of(clauses: &[JoinedClause<'_>], refuted: &Refuted) -> Self {
        let at = |level: Strength| {
            let Summary { total, enforceable, enforced, dispositions, .. } =
                Summary::of(clauses.iter().filter(|joined| joined.clause.strength == level), refuted);
            let dispositions = dispositions.into_iter().map(|share| (share.name, share.count)).collect();
            Figures { total, enforceable, enforced, dispositions }
        };
        Self { must: at(Strength::Must), should: at(Strength::Should), may: at(Strength::May) }
    }
}
