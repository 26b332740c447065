//! Whether a decision is in force has to be plain, if anything depends on it.

use std::collections::BTreeMap;

use crate::base::finding::{Code, Finding};
use crate::base::text::phrase::shorten;
use crate::base::{ClauseIndex, DecisionIndex};
use crate::coverage::Coverage;
use crate::sources::Readings;
use crate::sources::decisions::{Decision, Doubt, Extent, UnclearSuccessor};

/// In characters.
const LONGEST_STATUS_SHOWN: usize = 60;

pub(super) fn unclear(read: &Readings, coverage: &Coverage<'_>) -> Vec<Finding> {
    // For each decision that matters, the clauses that cite it or one of its rulings.
    let mut relied_on = BTreeMap::<DecisionIndex, Vec<ClauseIndex>>::new();
    for joined in &coverage.rulings {
        if joined.ruling.extent == Extent::Row || !joined.clauses.is_empty() || joined.applied().is_some() {
            relied_on.entry(joined.ruling.decision).or_default().extend(&joined.clauses);
        }
    }
    let mut findings = Vec::new();
    for (index, mut citing) in relied_on {
        citing.sort_unstable();
        citing.dedup();
        let decision = &read.decisions.decisions[index];
        let of_successors = decision.unclear_successors.iter().map(|newer| of_successor(decision, newer));
        findings.extend(
            of_status(decision).into_iter().chain(of_successors).map(|finding| finding.doubting(&citing)),
        );
    }
    findings
}

fn of_status(Decision { id, doubt, place, .. }: &Decision) -> Option<Finding> {
    let quote = |words: &str| format!("`{}`", shorten(words, LONGEST_STATUS_SHOWN));
    let (fault, help) = match doubt.as_ref()? {
        Doubt::Absent => (
            "states no status".to_owned(),
            "write `Status: Accepted` under its title, or add your own heading to `status` in `[decisions.words]`",
        ),
        Doubt::Empty => (
            "has a status that is blank or struck out, so it is not in force".to_owned(),
            "write its present status: Proposed, Accepted, Rejected, Deprecated or Superseded",
        ),
        Doubt::Unknown(words) => (
            format!("has the unknown status {}, so it is not in force", quote(words)),
            "write Proposed, Accepted, Rejected, Deprecated or Superseded,\nor add your word to one of those in `[decisions.words]`",
        ),
        Doubt::Undecided(words) => (
            format!("names no single stage in {}, so it is not in force", quote(words)),
            "keep only the status that holds on this line,\nor write a list with one dated stage to a line: `- 2024-01-31: Accepted`",
        ),
        Doubt::OutOfOrder(words) => (
            format!("has a history that is out of order at {}, so it is not in force", quote(words)),
            "put the latest entry last, and write dates as `2024-01-31`",
        ),
        Doubt::Contradicted { status, words } => (
            format!("is called {} but also says {}, so it is not in force", status.name(), quote(words)),
            "remove or strike out the status that does not hold,\nor write a list with one dated stage to a line: `- 2024-01-31: Accepted`",
        ),
        Doubt::Successor(words) => (
            format!("has the unclear successor {}, so it is not in force", quote(words)),
            "name the decision that replaces all of it: `Superseded by ADR-8`.\nIf some of it still holds, write `Accepted`, and `Amended by ADR-8` below that",
        ),
    };
    Some(Finding::new(Code::UnclearStatus, place.clone(), format!("the decision {id} {fault}")).help(help))
}

fn of_successor(older: &Decision, UnclearSuccessor { id, place }: &UnclearSuccessor) -> Finding {
    let message =
        format!("the decision {id} says that it supersedes {}, but has no clear status itself", older.id);
    let help = "write `Status: Accepted` if it does, or `Status: Proposed` if it does not yet";
    Finding::new(Code::UnclearStatus, place.clone(), message).help(help)
}
