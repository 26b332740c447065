//! Every clause and every exclusion has to be on record, in today's words.

use foldhash::HashMap;

use crate::base::finding::{Code, Example, Finding, Fix, Remedy};
use crate::base::path::FilePath;
use crate::base::phrase::{count, first_few, list, shorten};
use crate::base::{ClauseId, ClauseIndex, Disposition, EntryIndex, Label, Wording, index};
use crate::config::{BoundKind, Counted, Pattern};
use crate::coverage::demotions::{self, Certainty};
use crate::coverage::names::has_parts;
use crate::coverage::pairing::{Edits, Location, Relocation, Side, Twins};
use crate::coverage::{Coverage, JoinedClause, LabelKey, Names, Standing};
use crate::markup::labels_in;
use crate::sources::Sources;
use crate::sources::evidence::Annotation;
use crate::sources::ledger::{Entry, Ledger, Verdict};
use crate::sources::standard::{Clause, Standards};

/// How many clauses back a new clause's twin is looked for. Only a note depends on it.
const TWIN_SEARCH: usize = 50;
/// In characters.
const LONGEST_NOTE_SHOWN: usize = 120;
const MOST_NAMED: usize = 5;

pub(super) fn standings(sources: &Sources, coverage: &Coverage<'_>) -> Vec<Finding> {
    let mut findings = Vec::new();
    let mut edits = Edits::new();
    for (index, clause) in coverage.clauses.iter_enumerated() {
        if let Some((entry, citation)) = clause.entry.zip(clause.doubted_citation) {
            findings.push(relabelled(clause, entry, citation).about(&clause.id));
        }
        let finding = match (clause.standing, clause.entry) {
            (Standing::New, _) => unmapped(sources, coverage, index),
            (Standing::Moved, Some(entry)) if clause.doubted_citation.is_none() => moved(clause, entry),
            (Standing::Changed, Some(entry)) => {
                let merged = coverage.pairing.merged.get(&index).into_iter().flatten();
                changed(clause, entry, merged.map(|merged| &sources.ledger.entries[*merged]))
                    .caused_by(cause_of_change(clause, entry, &mut edits))
            }
            _ => continue,
        };
        findings.push(finding.about(&clause.id));
    }
    findings
        .extend(coverage.pairing.ambiguous.iter().map(|twins| ambiguous(&sources.ledger, coverage, twins)));
    findings
}

fn unmapped(sources: &Sources, coverage: &Coverage<'_>, index: ClauseIndex) -> Finding {
    let clause = &coverage.clauses[index];
    let finding =
        Finding::new(Code::UnmappedClause, clause.place(), "this clause has no entry in the ledger")
            .help(how_to_record(sources, clause));
    if let Some(whole) = coverage.pairing.split.get(&index) {
        let entry = &sources.ledger.entries[*whole];
        return finding
            .note("note", format!("it may be split from `{}`, {}", entry.id, recorded(&entry.verdict)));
    }
    let mut earlier =
        index::each(0.into()..index).rev().take(TWIN_SEARCH).map(|other| &coverage.clauses[other]);
    let is_twin = |other: &JoinedClause<'_>| {
        other.clause.wording == clause.clause.wording
            && other.clause.section.path == clause.clause.section.path
    };
    if earlier.any(|other| other.entry.is_some() && is_twin(other)) {
        let note = "identical clauses take their entries in order; if the new one is not this one, judge them all again";
        return finding.note("note", note);
    }
    finding
}

fn how_to_record(sources: &Sources, clause: &JoinedClause<'_>) -> Remedy {
    if let Some(derived) = &clause.disposition {
        return Remedy::offer(
            format!("it is `{derived}` already; put its wording on record with"),
            Fix::AcceptNew,
        );
    }
    let example = if sources.registry.checks.is_empty() { Example::Gap } else { Example::Checked };
    let remedy = Remedy::offer("judge it, as in", Fix::Judge(clause.id.clone(), example))
        .and_offer(",\nor leave it for later with", Fix::AcceptNew);
    let unreviewed = Counted::With(Disposition::Unreviewed);
    let has_ceiling = sources
        .config
        .bounds
        .iter()
        .any(|bound| bound.kind == BoundKind::Ceiling && bound.counted == unreviewed);
    if has_ceiling { remedy.and_say(", within `gate.max.unreviewed`") } else { remedy }
}

fn moved(clause: &JoinedClause<'_>, entry: &Entry) -> Finding {
    let was = Side::of_entry(entry).location;
    let now = clause.side().location;
    let Relocation { old_titles, new_titles, .. } = Relocation::between(was, now);
    let cause = match (old_titles, new_titles) {
        _ if was == now => format!("the labels of `{}` changed", now.file),
        _ if was.file != now.file => format!("`{}` became `{}`", was.file, now.file),
        ([old, ..], [new, ..]) => format!("\"{old}\" became \"{new}\""),
        _ => "the headings above changed".to_owned(),
    };
    Finding::new(Code::MovedClause, clause.place(), "this clause has moved, and its verdict follows it")
        .note("was", with_label(was, entry.label.as_ref()))
        .note("now", with_label(now, clause.clause.label.as_ref()))
        .caused_by(cause)
        .help(Remedy::offer("run", Fix::AcceptMoved))
}

fn with_label(location: Location<'_>, label: Option<&Label>) -> String {
    label.map_or_else(|| location.to_string(), |label| format!("{location}, with the label `{label}`"))
}

fn relabelled(clause: &JoinedClause<'_>, entry: &Entry, citation: &Annotation) -> Finding {
    let [was, now] = [&entry.label, &clause.clause.label]
        .map(|label| label.as_ref().map_or("none".to_owned(), |label| format!("`{label}`")));
    let message =
        format!("the label of this clause was {was} and is now {now}, so a citation may mean another clause");
    let cited = citation.target.id().map_or("", ClauseId::as_str);
    let help = "once every citation of either label names the clause that it is about, run";
    Finding::new(Code::RelabelledClause, clause.place(), message)
        .note("note", format!("{} cites `{cited}`", citation.place))
        .caused_by(format!("the labels of `{}` changed", clause.source.path()))
        .help(Remedy::offer(help, Fix::accept(entry.id.as_str())))
}

fn changed<'a>(clause: &JoinedClause<'_>, entry: &Entry, merged: impl Iterator<Item = &'a Entry>) -> Finding {
    let was = Side::of_entry(entry);
    let now = clause.side();
    let mut finding = if entry.is_misjoined() && was.wording == now.wording {
        let note = "a merge has joined one branch's verdict to another's wording, or the entry's words were edited by hand";
        Finding::new(Code::ChangedClause, clause.place(), "its verdict was given for other wording")
            .note("note", note)
    } else if entry.is_unconfirmed() && was.wording == now.wording {
        Finding::new(
            Code::ChangedClause,
            clause.place(),
            "its verdict was written by hand, and nobody has confirmed it",
        )
    } else if was.wording == now.wording {
        Finding::new(
            Code::ChangedClause,
            clause.place(),
            "this clause left the section in which it was reviewed",
        )
    } else {
        Finding::new(Code::ChangedClause, clause.place(), "the wording changed since it was reviewed").edit(
            "was",
            &was.wording.line(),
            &now.wording.line(),
        )
    };
    if was.location != now.location {
        finding = finding.note("note", format!("it stood under {}", was.location));
    }
    finding = finding.note("note", recorded(&entry.verdict));
    for other in merged {
        let note = format!("it also has the words of `{}`, {}", other.id, recorded(&other.verdict));
        finding = finding.note("note", note);
    }
    let condition = match clause.enforcers().as_slice() {
        [] => "if that still holds, run".to_owned(),
        [check] => format!("if {check} still enforces it, run"),
        checks => format!("if {} still enforce it, run", first_few(checks.iter(), MOST_NAMED)),
    };
    finding.help(Remedy::offer(condition, Fix::accept(entry.id.as_str())))
}

fn cause_of_change<'a>(
    clause: &JoinedClause<'a>,
    entry: &'a Entry,
    edits: &mut Edits<'a, &'a ClauseId>,
) -> String {
    let was = Side::of_entry(entry);
    let now = clause.side();
    if was == now {
        let how = if entry.is_misjoined() { "given for other wording" } else { "written by hand" };
        return format!("a verdict that was {how}");
    }
    if was.wording == now.wording {
        return format!("the move from {} to {}", was.location, now.location);
    }
    edit_of(edits.shown_by(&entry.id, was.wording, now.wording))
}

fn edit_of(clause: &ClauseId) -> String {
    format!("the edit of `{clause}`")
}

fn ambiguous(ledger: &Ledger, coverage: &Coverage<'_>, twins: &Twins<EntryIndex>) -> Finding {
    let left = if twins.new.len() == 1 { "one is".to_owned() } else { format!("{} are", twins.new.len()) };
    let all = count(twins.old.len(), "clause");
    let message = format!("of {all} with this wording, {left} left, and their verdicts differed");
    let first = &coverage.clauses[twins.new[0]];
    let mut finding = Finding::new(Code::AmbiguousTwin, first.place(), message).about(&first.id);
    for entry in twins.old.iter().map(|entry| &ledger.entries[*entry]) {
        let note = match &entry.verdict.note {
            Some(note) => format!(": {}", shorten(note, LONGEST_NOTE_SHOWN)),
            None => String::new(),
        };
        finding = finding.note("twin", format!("`{}`, {}{note}", entry.id, recorded(&entry.verdict)));
    }
    finding
}

pub(super) fn stale_entries(sources: &Sources, coverage: &Coverage<'_>) -> Vec<Finding> {
    let demotions = demotions::find(sources, &coverage.stale_entries);
    let mut edits = Edits::new();
    let mut findings = Vec::new();
    for entry in &coverage.stale_entries {
        let location = Side::of_entry(entry).location;
        let demotion = demotions.get(&entry.id);
        let (message, condition) = match demotion.map(|demotion| demotion.certainty) {
            Some(Certainty::Sure) => {
                ("this clause is demoted: its keyword is not tracked", "if that was meant, run")
            }
            Some(Certainty::Guess) | None => (
                "this clause is no longer in the standard",
                "if it was meant to go, be excluded or be demoted, run",
            ),
        };
        let cause = match demotion.filter(|demotion| demotion.wording != entry.wording) {
            Some(demotion) => edit_of(edits.shown_by(&entry.id, &entry.wording, &demotion.wording)),
            None => format!("a removal from {location}"),
        };
        let mut finding = Finding::new(Code::StaleEntry, sources.ledger.place(entry.origin, "text"), message)
            .about(&entry.id)
            .note("note", format!("it stood under {location}, {}", recorded(&entry.verdict)))
            .caused_by(cause)
            .help(Remedy::offer(condition, Fix::accept(entry.id.as_str())));
        if let Some(demotion) = demotion {
            finding = finding.note("now", demotion.describe(entry));
        }
        findings.push(finding);
    }
    findings
}

pub(super) fn new_exclusions(
    standards: &Standards,
    coverage: &Coverage<'_>,
) -> impl Iterator<Item = Finding> {
    coverage.new_exclusions.iter().map(|index| {
        let exclusion = &standards.exclusions[*index];
        let place = standards.source(exclusion.document).place(exclusion.span.clone());
        let reason = exclusion.reason.name();
        let message = format!("this keyword is excluded as `{reason}`, and that is not on record");
        let remedy = Remedy::offer("if it is a rule, move it into the prose; if not, run", Fix::AcceptNew);
        Finding::new(Code::NewExclusion, place, message).help(remedy)
    })
}

/// "recorded as `checked` by U3"
fn recorded(verdict: &Verdict) -> String {
    if verdict.disposition == Disposition::Unreviewed {
        return "recorded without a verdict of its own".to_owned();
    }
    let checks = verdict.checks.iter().map(ToString::to_string);
    let rulings = verdict.rulings.iter().map(|ruling| format!("\"{ruling}\""));
    let cited = list(checks.chain(rulings));
    let by = if cited.is_empty() { "" } else { " by " };
    format!("recorded as `{}`{by}{cited}", verdict.disposition)
}

// What follows when a standard renumbers its rules.

/// For each label that something cites, the citations, with the path that they give before it.
pub struct CitedLabels<'a>(HashMap<LabelKey, Vec<(Option<&'a str>, &'a Annotation)>>);

impl<'a> CitedLabels<'a> {
    pub fn new(annotations: &'a [Annotation], names: &Names) -> Self {
        let mut by_label = HashMap::<LabelKey, Vec<_>>::default();
        for annotation in annotations {
            if let Some(name) = annotation.target.id().filter(|name| names.with_id(name.as_str()).is_none()) {
                let (path, label) = names.split(name.as_str());
                by_label.entry(LabelKey::of(label)).or_default().push((path, annotation));
            }
        }
        Self(by_label)
    }

    /// A citation that may now count for the wrong clause, since this one's label has changed.
    pub fn at_stake(&self, entry: &Entry, clause: &Clause, file: &FilePath) -> Option<&'a Annotation> {
        let old = entry.label.as_ref().filter(|_| entry.label != clause.label)?;
        let mut citations =
            [old].into_iter().chain(&clause.label).filter_map(|label| self.0.get(&label.into())).flatten();
        citations
            .find(|(path, _)| path.is_none_or(|path| has_parts(file, path)))
            .map(|(_, annotation)| *annotation)
    }
}

/// Whether the two wordings differ in nothing but the clause's own label.
pub fn is_only_renumbered(entry: &Entry, clause: &Clause, pattern: &Pattern) -> bool {
    let (Some(old), Some(new)) = (&entry.label, &clause.label) else { return false };
    old != new && without(&entry.wording, old, pattern) == without(&clause.wording, new, pattern)
}

fn without(wording: &Wording, own: &Label, pattern: &Pattern) -> Vec<String> {
    let cut = |part: &str| match labels_in(part, pattern).find(|(_, label)| *label == own.as_str()) {
        Some((start, label)) => [&part[..start], &part[start + label.len()..]].concat(),
        None => part.to_owned(),
    };
    wording.parts().map(cut).collect()
}
