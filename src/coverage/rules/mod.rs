//! What has to hold of the join.

mod clauses;
mod gate;
mod records;
mod tests_run;
mod verdicts;

pub use tests_run::failing_tests;

pub use self::records::check_record;
pub use self::verdicts::{Fault, faults};
use super::Coverage;
use crate::finding::Finding;

pub(super) fn all(coverage: &Coverage) -> Vec<Finding> {
    let mut findings = clauses::standings(coverage);
    findings.extend(clauses::stale_entries(coverage));
    findings.extend(clauses::new_exclusions(coverage));
    findings.extend(verdicts::duplicates(coverage));
    findings.extend(verdicts::entries(coverage));
    findings.extend(records::checks(coverage));
    findings.extend(records::rulings(coverage));
    findings.extend(gate::unreviewed(coverage));
    findings.extend(gate::ceilings(coverage));
    findings
}
