//! What has to hold of the join.

mod basis;
pub mod clauses;
pub mod gate;
mod records;
#[cfg(test)]
mod tests;
mod verdicts;

use super::Coverage;
use crate::base::finding::Finding;
use crate::sources::Sources;
pub use verdicts::{Fault, Validator};

pub fn all(sources: &Sources, coverage: &Coverage<'_>) -> Vec<Finding> {
    let mut findings = clauses::standings(sources, coverage);
    findings.extend(clauses::stale_entries(sources, coverage));
    findings.extend(clauses::new_exclusions(&sources.standards, coverage));
    findings.extend(basis::changes(sources, coverage));
    findings.extend(basis::new_citations(coverage));
    findings.extend(basis::new_checks(sources, coverage));
    findings.extend(verdicts::duplicates(&sources.ledger, coverage));
    findings.extend(verdicts::entries(sources, coverage));
    findings.extend(coverage.checks.iter().flat_map(|check| records::check(check, sources)));
    findings.extend(records::rulings(sources, coverage));
    findings.extend(records::vanished_rulings(sources));
    findings.extend(verdicts::conflicting_evidence(coverage));
    findings.extend(verdicts::stale_breaks(sources, coverage));
    findings.extend(records::unclear_statuses(sources, coverage));
    findings.extend(gate::unreviewed(&sources.config, coverage));
    findings
}
