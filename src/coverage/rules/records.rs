//! A check has to be cited and to have its source, and every ruling needs a clause and a clear status.

use std::collections::BTreeMap;

use foldhash::HashSet;

use crate::base::finding::{Code, Finding, Fix, Remedy};
use crate::base::phrase::shorten;
use crate::base::{ClauseIndex, DecisionIndex, RulingIndex};
use crate::coverage::{Coverage, JoinedCheck};
use crate::sources::Sources;
use crate::sources::decisions::{Decision, Doubt, Extent, Ruling, UnclearSuccessor};

pub(super) fn check(JoinedCheck { check, clauses, .. }: &JoinedCheck<'_>, sources: &Sources) -> Vec<Finding> {
    let id = &check.id;
    let absent = check.source_files.iter().filter(|file| sources.attachments.get(file).is_none());
    let incomplete = absent.map(|file| {
        let message = format!("the `source` of `{id}` is `{file}`, which does not exist in the project");
        let finding = Finding::new(Code::IncompleteCheck, check.place.clone(), message);
        finding
            .doubting(clauses)
            .help("name a file of the project that git does not ignore, relative to `mustcov.toml`")
    });
    let unused = || Finding::new(Code::UnusedCheck, check.place.clone(), format!("no clause cites `{id}`"));
    incomplete.chain(clauses.is_empty().then(unused)).collect()
}

pub(super) fn rulings(sources: &Sources, coverage: &Coverage<'_>) -> Vec<Finding> {
    // An entry whose clause has gone still carries its rulings until it is dropped.
    let cited = sources.ledger.entries.iter().flat_map(|entry| &entry.verdict.rulings);
    let carried: HashSet<RulingIndex> = cited.filter_map(|id| sources.decisions.find(id.as_str())).collect();
    let mut findings = Vec::new();
    for (index, joined) in coverage.rulings.iter_enumerated().filter(|(_, joined)| joined.is_in_force()) {
        if !carried.contains(&index) && joined.applied().is_none() && joined.ruling.extent == Extent::Row {
            findings.push(uncarried(joined.ruling));
        }
    }
    findings
}

fn uncarried(Ruling { id, place, .. }: &Ruling) -> Finding {
    let remedy = Remedy::offer("cite it with", Fix::Carry(id.clone()))
        .and_offer(",\nor, if it is carried out, run", Fix::MarkApplied(id.clone()));
    Finding::new(Code::UncarriedRuling, place.clone(), format!("no clause carries the ruling `{id}`"))
        .help(remedy)
}

/// The rulings that are on record as applied, but that no decision holds any more.
pub(super) fn vanished_rulings(sources: &Sources) -> impl Iterator<Item = Finding> {
    let applied = sources.ledger.rulings.iter();
    applied.filter(|record| sources.decisions.find(record.id.as_str()).is_none()).map(|record| {
        let message = format!("no decision holds the applied ruling `{}`", record.id);
        let remedy = Remedy::offer("restore it, or drop the record with", Fix::accept(record.id.as_str()));
        Finding::new(Code::UnknownRuling, sources.ledger.place(record.origin, "id"), message).help(remedy)
    })
}

// Whether a decision is in force has to be plain, if anything depends on it.

/// In characters.
const LONGEST_STATUS_SHOWN: usize = 60;

pub(super) fn unclear_statuses(sources: &Sources, coverage: &Coverage<'_>) -> Vec<Finding> {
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
        let decision = &sources.decisions.decisions[index];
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
