//! Whether a decision is in force has to be plain, if anything depends on it.

use foldhash::HashSet;

use crate::coverage::Coverage;
use crate::decisions::{Decision, Doubt, Extent};
use crate::finding::{Code, Finding};
use crate::readings::Readings;
use crate::text::phrase::shorten;

/// In characters.
const LONGEST_STATUS_SHOWN: usize = 60;

pub(super) fn unclear(read: &Readings, coverage: &Coverage<'_>) -> Vec<Finding> {
    let mut relied_on = HashSet::default();
    for joined in &coverage.rulings {
        if joined.ruling.extent == Extent::Row || !joined.clauses.is_empty() || joined.applied().is_some() {
            relied_on.insert(joined.ruling.decision);
        }
    }
    let decisions = read.decisions.decisions.iter_enumerated();
    decisions
        .filter(|(index, _)| relied_on.contains(index))
        .filter_map(|(_, decision)| finding(decision))
        .collect()
}

fn finding(Decision { id, status, doubt, place, .. }: &Decision) -> Option<Finding> {
    let status = status.name();
    let (fault, help) = match doubt.as_ref()? {
        Doubt::Absent => (
            "states no status, and is taken as accepted".to_owned(),
            "write `Status: Accepted` under its title, or add your own heading to `status` in `[decisions.words]`",
        ),
        Doubt::Unknown(words) => (
            format!(
                "has the unknown status `{}`, so it is not in force",
                shorten(words, LONGEST_STATUS_SHOWN)
            ),
            "write Proposed, Accepted, Rejected, Deprecated or Superseded,\nor add your word to one of those in `[decisions.words]`",
        ),
        Doubt::StruckOut => (
            "has its status struck out, so it is not in force".to_owned(),
            "write its present status beside the old one",
        ),
        Doubt::Undecided => {
            (format!("leaves its status open, and is taken as {status}"), "keep only the status that holds")
        }
        Doubt::Contradicted(words) => (
            format!("is taken as {status}, but also says `{}`", shorten(words, LONGEST_STATUS_SHOWN)),
            "remove or strike out the status that does not hold, or add your word to `[decisions.words]`",
        ),
    };
    Some(Finding::new(Code::UnclearStatus, place.clone(), format!("the decision {id} {fault}")).help(help))
}
