//! Every clause and every exclusion has to be on record, in today's words.

use crate::coverage::{Coverage, Standing};
use crate::finding::{Code, Finding};
use crate::ledger::{Entry, Verdict};
use crate::pairing::Twins;
use crate::path::FilePath;
use crate::text::diff;
use crate::text::phrase::{argument, count, list, shorten};
use crate::vocabulary::{Disposition, Text};

pub(super) fn standings(coverage: &Coverage) -> Vec<Finding> {
    let findings = coverage.clauses.iter().enumerate().filter_map(|(index, joined)| {
        let finding = match (joined.standing, coverage.entry(index)) {
            (Standing::New, _) => unmapped(coverage, index),
            (Standing::Moved, Some(entry)) => moved(coverage, index, entry),
            (Standing::Changed, Some(entry)) => changed(coverage, index, entry),
            _ => return None,
        };
        Some(finding.about(&joined.id))
    });
    findings.chain(coverage.pairing.twins.iter().map(|twins| ambiguous(coverage, twins))).collect()
}

fn unmapped(coverage: &Coverage, index: usize) -> Finding {
    let (joined, read) = (&coverage.clauses[index], &coverage.read);
    let verdict = if read.registry.checks.is_empty() { "gap --note 'Why.'" } else { "checked --check CHECK" };
    let has_ceiling = read.config.gate.max.contains_key(Disposition::Unreviewed.name());
    let help = match &joined.disposition {
        Some(derived) => {
            format!("it is `{derived}` already; put its wording on record with `mustcov accept --new`")
        }
        None => format!(
            "judge it, as in `mustcov set {} --disposition {verdict}`,\nor leave it for later with `mustcov accept --new`{}",
            argument(joined.id.as_str()),
            if has_ceiling { ", within `gate.max.unreviewed`" } else { "" },
        ),
    };
    let finding =
        Finding::new(Code::UnmappedClause, coverage.place(index), "this clause has no entry in the ledger")
            .help(help);
    let ours = coverage.clause(index);
    let nearby = (index.saturating_sub(50)..index)
        .filter(|other| coverage.entry(*other).is_some())
        .map(|other| coverage.clause(other));
    let has_twin = nearby
        .into_iter()
        .any(|other| other.wording == ours.wording && other.section.path == ours.section.path);
    match coverage.pairing.split.get(&index).map(|entry| &read.ledger.entries[*entry]) {
        Some(entry) => finding.note("note", format!("it may be split from `{}`, {}", entry.id, recorded(&entry.verdict))),
        None if has_twin => finding.note("note", "identical clauses take their entries in order; if the new one is not this one, judge them all again"),
        None => finding,
    }
}

fn moved(coverage: &Coverage, index: usize, entry: &Entry) -> Finding {
    let clause = coverage.clause(index);
    let file = coverage.read.standards.file_of(clause);
    let renamed = entry.section.iter().zip(&clause.section.path).find(|(old, new)| old != new);
    let cause = match renamed {
        _ if *file != entry.file => format!("`{}` became `{file}`", entry.file),
        Some((old, new)) => format!("\"{old}\" became \"{new}\""),
        None => "the headings above changed".to_owned(),
    };
    Finding::new(
        Code::MovedClause,
        coverage.place(index),
        "this clause has moved, and its verdict follows it",
    )
    .note("was", location(&entry.file, &entry.section))
    .note("now", location(file, &clause.section.path))
    .caused_by(cause, None)
}

fn changed(coverage: &Coverage, index: usize, entry: &Entry) -> Finding {
    let clause = coverage.clause(index);
    let (old, new, id) = (&entry.wording, &clause.wording, argument(entry.id.as_str()));
    let now_in = location(coverage.read.standards.file_of(clause), &clause.section.path);
    let was_in = location(&entry.file, &entry.section);
    let message = if old == new {
        "this clause left the section in which it was reviewed"
    } else {
        "the wording changed since it was reviewed"
    };
    let mut finding = Finding::new(Code::ChangedClause, coverage.place(index), message);
    if old != new {
        finding = finding.note("was", diff::words(&old.line(), &new.line()));
    }
    if was_in != now_in {
        finding = finding.note("note", format!("it stood under {was_in}"));
    }
    finding = finding.note("note", recorded(&entry.verdict));
    for merged in coverage
        .pairing
        .merged
        .get(&index)
        .into_iter()
        .flatten()
        .map(|merged| &coverage.read.ledger.entries[*merged])
    {
        finding = finding
            .note("note", format!("it also has the words of `{}`, {}", merged.id, recorded(&merged.verdict)));
    }
    // An edited stem is one cause for the stem itself and for every clause under it.
    let edited_stem = match old.context.iter().zip(&new.context).find(|(before, after)| before != after) {
        _ if old == new => Some(format!("the move from {was_in} to {now_in}")),
        Some((before, after)) if (&old.text, &old.items) == (&new.text, &new.items) => {
            Some(stem_edit(before, after))
        }
        None if old.context == new.context && old.items == new.items => Some(stem_edit(&old.text, &new.text)),
        _ => None,
    };
    if let Some(cause) = edited_stem {
        finding = finding.caused_by(cause, Some(entry.id.as_str()));
    }
    finding.help(match entry.verdict.checks.as_slice() {
        [] => format!("if that still holds, run `mustcov accept {id}`"),
        [check] => format!("if {check} still enforces it, run `mustcov accept {id}`"),
        checks => format!("if {} still enforce it, run `mustcov accept {id}`", list(checks)),
    })
}

fn stem_edit(before: &str, after: &str) -> String {
    format!("the edit of \"{}\" to \"{}\"", shorten(before, 200), shorten(after, 200))
}

fn ambiguous(coverage: &Coverage, twins: &Twins) -> Finding {
    let message = format!(
        "of {} with this wording, {} left, and their verdicts differed",
        count(twins.old.len(), "clause"),
        if twins.new.len() == 1 { "one is".to_owned() } else { format!("{} are", twins.new.len()) }
    );
    let finding = Finding::new(Code::AmbiguousTwin, coverage.place(twins.new[0]), message)
        .about(&coverage.clauses[twins.new[0]].id);
    let entries = twins.old.iter().map(|entry| &coverage.read.ledger.entries[*entry]);
    entries.fold(finding, |finding, entry| {
        let note =
            entry.verdict.note.as_ref().map_or_else(String::new, |note| format!(": {}", shorten(note, 120)));
        finding.note("twin", format!("`{}`, {}{note}", entry.id, recorded(&entry.verdict)))
    })
}

pub(super) fn stale_entries(coverage: &Coverage) -> impl Iterator<Item = Finding> {
    coverage.stale_entries().map(|entry| {
        let (place, id) = (coverage.read.ledger.place(entry.origin, "text"), entry.id.as_str());
        let location = location(&entry.file, &entry.section);
        Finding::new(Code::StaleEntry, place, "this clause is no longer in the standard")
            .about(&entry.id)
            .note("note", format!("it stood under {location}, {}", recorded(&entry.verdict)))
            .caused_by(format!("a removal from {location}"), Some(id))
            .help(format!(
                "if it was meant to go, be excluded or be demoted, run `mustcov accept {}`",
                argument(id)
            ))
    })
}

pub(super) fn new_exclusions(coverage: &Coverage) -> impl Iterator<Item = Finding> {
    let standards = &coverage.read.standards;
    let unrecorded =
        standards.exclusions.iter().zip(&coverage.exclusion_records).filter(|(_, record)| record.is_none());
    unrecorded.map(|(exclusion, _)| {
        let message =
            format!("this keyword is excluded as `{}`, and that is not on record", exclusion.reason.name());
        Finding::new(
            Code::NewExclusion,
            standards.source(exclusion.document).place(exclusion.span.clone()),
            message,
        )
    })
}

fn location(file: &FilePath, section: &[Text]) -> String {
    [file.as_str()].into_iter().chain(section.iter().map(|title| &**title)).collect::<Vec<_>>().join(" › ")
}

/// "recorded as `checked` by U3"
fn recorded(verdict: &Verdict) -> String {
    let by = verdict
        .checks
        .iter()
        .map(ToString::to_string)
        .chain(verdict.rulings.iter().map(|ruling| format!("\"{ruling}\"")));
    match list(by) {
        _ if verdict.disposition == Disposition::Unreviewed => {
            "recorded without a verdict of its own".to_owned()
        }
        by if by.is_empty() => format!("recorded as `{}`", verdict.disposition),
        by => format!("recorded as `{}` by {by}", verdict.disposition),
    }
}
