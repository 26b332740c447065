//! What a cited check or ruling says has to be what it said when it was cited; and every ruling needs a clause.

use std::collections::BTreeMap;

use foldhash::HashSet;

use crate::base::finding::{Code, Finding, Fix, Remedy};
use crate::base::phrase::{count, list, shorten};
use crate::base::text::fold;
use crate::base::{CheckDigests, ClauseIndex, DecisionIndex, RulingIndex};
use crate::config::Config;
use crate::coverage::{Coverage, JoinedCheck, JoinedRuling};
use crate::sources::Sources;
use crate::sources::decisions::{Decision, Doubt, Extent, Ruling, UnclearSuccessor};
use crate::sources::ledger::CheckRecord;
use crate::sources::registry::Check;

/// In characters.
const LONGEST_RULING_SHOWN: usize = 400;

/// What the ledger would record of a check today.
pub fn check_record(check: &Check, config: &Config) -> CheckRecord {
    let details = &check.details;
    CheckRecord {
        id: check.id.clone(),
        severity: details.severity.as_deref().map(fold),
        tool: details.tool.as_deref().map(fold),
        rule: details.rule.as_deref().map(fold),
        passes: details.passes.as_deref().map(fold),
        instruction: details.instruction.as_deref().map(fold),
        digests: Some(check.digests(config)),
        origin: None,
    }
}

pub(super) fn check(
    JoinedCheck { check, clauses, records }: &JoinedCheck<'_>,
    config: &Config,
) -> Option<Finding> {
    let id = &check.id;
    if clauses.is_empty() {
        return Some(Finding::new(Code::UnusedCheck, check.place.clone(), format!("no clause cites `{id}`")));
    }
    let changed = |message: String| {
        let condition = format!("if it still enforces {}, run", count(clauses.len(), "clause"));
        let remedy = Remedy::offer(condition, Fix::accept(id.as_str()));
        Finding::new(Code::ChangedCheck, check.place.clone(), message).doubting(clauses).help(remedy)
    };
    if records.is_empty() {
        return Some(
            changed(format!("what `{id}` says is not on record")).caused_by("it is cited, but not on record"),
        );
    }
    let today = check_record(check, config);
    if let Some(outdated) = records.iter().find(|record| record.differs_from(&today)) {
        return Some(with_changes(changed(format!("`{id}` changed since it was cited")), outdated, &today));
    }
    let is_partial = records.iter().any(|record| record.digests.is_none());
    is_partial.then(|| {
        changed(format!("what `{id}` says is not on record whole")).caused_by("its record has no `digests`")
    })
}

fn with_changes(mut finding: Finding, old: &CheckRecord, new: &CheckRecord) -> Finding {
    for ((name, old), (_, new)) in old.fields().into_iter().zip(new.fields()) {
        if old != new {
            finding = finding.edit(name, old.unwrap_or(""), new.unwrap_or(""));
        }
    }
    let Some((before, after)) = old.digests.as_ref().zip(new.digests.as_ref()) else { return finding };
    let notes = changed_parts(before, after);
    // One edit of a tool, a condition or a source file reopens many checks alike.
    if old.fields() == new.fields() {
        finding = finding.caused_by(list(notes.iter().map(|(what, parts)| format!("{what}: {parts}"))));
    }
    finding.with_notes(notes)
}

fn changed_parts(old: &CheckDigests, new: &CheckDigests) -> Vec<(&'static str, String)> {
    let all = [
        ("changed", old.differing_from(new)),
        ("added", new.missing_from(old)),
        ("removed", old.missing_from(new)),
    ];
    all.into_iter().filter(|(_, parts)| !parts.is_empty()).map(|(what, parts)| (what, list(parts))).collect()
}

pub(super) fn rulings(sources: &Sources, coverage: &Coverage<'_>) -> Vec<Finding> {
    // An entry whose clause has gone still carries its rulings until it is dropped.
    let cited = sources.ledger.entries.iter().flat_map(|entry| &entry.verdict.rulings);
    let carried: HashSet<RulingIndex> = cited.filter_map(|id| sources.decisions.find(id.as_str())).collect();
    let mut findings = Vec::new();
    for (index, joined) in coverage.rulings.iter_enumerated().filter(|(_, joined)| joined.is_in_force()) {
        if carried.contains(&index) || joined.applied().is_some() {
            findings.extend(changed_ruling(joined));
        } else if joined.ruling.extent == Extent::Row {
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

fn changed_ruling(joined: &JoinedRuling<'_>) -> Option<Finding> {
    let Ruling { id, place, text, digest, .. } = joined.ruling;
    let changed = |message: String| {
        let remedy = Remedy::offer("if its clauses' verdicts still hold, run", Fix::accept(id.as_str()));
        Finding::new(Code::ChangedRuling, place.clone(), message).doubting(&joined.clauses).help(remedy)
    };
    if let Some(outdated) = joined.records.iter().find(|record| joined.differs_from(record)) {
        let finding = changed(format!("the ruling `{id}` changed since it was cited"));
        return Some(if outdated.text == *text {
            finding.note("where", "outside the text on record; it is cited whole, so all of the file counts")
        } else {
            finding.edit("was", &outdated.text, text)
        });
    }
    let lacks_digest = digest.is_some() && joined.records.iter().any(|record| record.digest.is_none());
    (joined.records.is_empty() || lacks_digest).then(|| {
        changed(format!("what the ruling `{id}` says is not on record"))
            .note("says", shorten(text, LONGEST_RULING_SHOWN))
    })
}

/// The rulings that are on record as applied, but that no decision holds any more.
pub(super) fn vanished_rulings(sources: &Sources) -> impl Iterator<Item = Finding> {
    let applied = sources.ledger.rulings.iter().filter(|record| record.applied);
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
