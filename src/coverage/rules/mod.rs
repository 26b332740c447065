//! What has to hold of the join.

pub mod clauses;
pub mod gate;
mod records;
mod surroundings;
mod verdicts;

use super::Coverage;
use crate::base::finding::Finding;
use crate::sources::Sources;
pub use records::check_record;
pub use verdicts::{Fault, Validator};

pub fn all(read: &Sources, coverage: &Coverage<'_>) -> Vec<Finding> {
    let mut findings = clauses::standings(read, coverage);
    findings.extend(clauses::stale_entries(read, coverage));
    findings.extend(clauses::new_exclusions(&read.standards, coverage));
    findings.extend(surroundings::changes(read, coverage));
    findings.extend(verdicts::duplicates(&read.ledger, coverage));
    findings.extend(verdicts::entries(read, coverage));
    findings.extend(coverage.checks.iter().filter_map(|check| records::check(check, &read.config)));
    findings.extend(records::rulings(read, coverage));
    findings.extend(records::vanished_rulings(read));
    findings.extend(verdicts::conflicting_evidence(coverage));
    findings.extend(verdicts::missing_tests(read, coverage));
    findings.extend(records::unclear_statuses(read, coverage));
    findings.extend(gate::unreviewed(&read.config, coverage));
    findings
}
