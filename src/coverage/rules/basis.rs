//! Every part of a verdict's basis has to be as it was, and every cited test and every check has to be on record.

use foldhash::{HashMap, HashSet};

use crate::base::finding::{Code, Finding, Fix, Place, Remedy};
use crate::base::phrase::{count, first_few, list, shorten};
use crate::base::text::{fold, words};
use crate::base::{ClauseIndex, Disposition, diff};
use crate::coverage::basis::{Change, Held, Hunk, Passage, Piece, State};
use crate::coverage::{Coverage, JoinedClause};
use crate::sources::Sources;
use crate::sources::ledger::{PartKind, PartName};
use crate::sources::registry::Check;

/// A finding names no more verdicts, lines or passages than this.
const MOST_NAMED: usize = 5;
/// In characters.
const LONGEST_SHOWN: usize = 200;
/// In letters. Shorter words are in every sentence.
const SHORTEST_TELLING_WORD: usize = 4;
/// Only so many new checks are held against all the gaps.
const MOST_MATCHED: usize = 50;

pub(super) fn changes(sources: &Sources, coverage: &Coverage<'_>) -> Vec<Finding> {
    coverage.changes.iter().map(|change| changed(sources, coverage, change)).collect()
}

fn changed(sources: &Sources, coverage: &Coverage<'_>, change: &Change<'_>) -> Finding {
    let mut hunks: Vec<Hunk> =
        change.parts.iter().flat_map(|held| held.hunks(&coverage.basis, &sources.ledger)).collect();
    // A section that is both around some clauses and referred to by others shows each edit twice.
    let mut seen = HashSet::default();
    hunks.retain(|hunk| seen.insert(Vec::from_iter(places_of(hunk).iter().map(Place::to_string))));
    let first_clause = change.at_stake.first().map(|clause| &coverage.clauses[*clause]);
    let held = &change.parts[0];
    let is_in_clause = hunks.is_empty()
        && held.name().kind == PartKind::Section
        && held.stamp.is_some()
        && sources.ledger.part(held.name()).is_some();
    let mut places: Vec<Place> = hunks.iter().flat_map(places_of).collect();
    let mut seen = HashSet::default();
    places.retain(|place| seen.insert(place.to_string()));
    let of_part = || held.part.as_ref().filter(|_| !is_in_clause).and_then(|part| coverage.basis.place(part));
    let place = places.first().cloned().or_else(of_part).or(first_clause.map(JoinedClause::place));

    let mut finding = Finding::new(
        change.code,
        place.unwrap_or(Place::File(sources.ledger.path().clone())),
        message(change, coverage),
    );
    if is_in_clause {
        finding = finding.note(
            "note",
            "this clause's words are the same, but not its place, or a link, footnote, cell or markup in it",
        );
    }
    if let Some(stamp) =
        held.stamp.filter(|stamp| stamp.part.kind == PartKind::Test && stamp.part != *held.name())
    {
        finding = finding.note("note", format!("it takes the place of `{}`", stamp.part.name));
    }
    finding = hunks.iter().take(MOST_NAMED).fold(finding, with_what_was);
    if let [first, others @ ..] = &places[..]
        && !others.is_empty()
    {
        let spelt = |place: &Place| match place.line() {
            Some(line) if place.file() == first.file() => format!("line {line}"),
            _ => place.to_string(),
        };
        finding = finding.note("also", first_few(others.iter().map(spelt), MOST_NAMED));
    }
    if !hunks.is_empty() {
        let edits: Vec<String> = hunks.iter().flat_map(words_of_edit).collect();
        finding = finding.caused_by_same_edit(edits.iter().map(String::as_str));
    }
    let at_stake = change.at_stake.iter().map(|clause| with_verdict(&coverage.clauses[*clause]));
    if !change.at_stake.is_empty() {
        finding = finding.note("at stake", first_few(at_stake, MOST_NAMED));
    }
    let condition =
        if change.at_stake.len() > 1 { "if they still hold, run" } else { "if it still holds, run" };
    finding.doubting(&change.at_stake).help(Remedy::offer(condition, Fix::accept(&change.name)))
}

fn message(Change { name, parts, at_stake, .. }: &Change<'_>, coverage: &Coverage<'_>) -> String {
    let held = &parts[0];
    let PartName { kind, name: own } = held.name();
    // A deep heading, such as "Rationale", is often one of many.
    let title = coverage.basis.section_named(name).and_then(|section| {
        match coverage.basis.outline.sections[section].location.section {
            [_, .., parent, own] => Some(format!("{parent} › {own}")),
            titles => titles.last().map(ToString::to_string),
        }
    });
    let what = match (kind, title) {
        (PartKind::Term, _) if parts.iter().all(|other| other.name().kind == PartKind::Term) => {
            format!(
                "the definition of {}",
                first_few(parts.iter().map(|term| format!("\"{}\"", term.name().name)), MOST_NAMED)
            )
        }
        (PartKind::Section | PartKind::Subsections | PartKind::Reference | PartKind::Term, Some(title)) => {
            format!("\"{title}\"")
        }
        (PartKind::Section | PartKind::Subsections | PartKind::Reference | PartKind::Term, None) => {
            match name.strip_suffix('#') {
                Some(file) => format!("the start of `{file}`"),
                None => format!("`{name}`"),
            }
        }
        (PartKind::File, _) => format!("`{own}`"),
        _ => format!("the {} `{own}`", <&str>::from(kind)),
    };
    let verdicts = count(at_stake.len(), "verdict");
    let rest = if at_stake.len() == 1 { "rests" } else { "rest" };
    match held {
        _ if at_stake.is_empty() => format!("{what} changed since it was applied"),
        Held { part: None, .. } => format!("{what} is gone, and {verdicts} rested on it"),
        _ if parts.iter().all(|held| held.stamp.is_none() && held.name().kind != PartKind::Subsections) => {
            format!("{what} is not on record, and {verdicts} {rest} on it")
        }
        _ => format!("{what} changed, and {verdicts} {rest} on it"),
    }
}

/// Where it is: its changed sentences or lines, or else its passages, or else the one beside it.
fn places_of(hunk: &Hunk) -> Vec<Place> {
    let in_passage = |(passage, piece, _): (&Passage, &Piece, _)| match &passage.place {
        Place::Span(source, _) => source.place(piece.source.clone()),
        other => other.clone(),
    };
    let pieces: Vec<Place> = hunk.pieces().into_iter().map(in_passage).collect();
    let passages = if hunk.came.is_empty() { hunk.beside.as_slice() } else { &hunk.came };
    if pieces.is_empty() { passages.iter().map(|passage| passage.place.clone()).collect() } else { pieces }
}

/// The passage as it was and as it is, if it is one and the ledger has all its words.
fn as_whole(hunk: &Hunk) -> Option<(&str, String)> {
    let ([old], [new]) = (&hunk.gone[..], &hunk.came[..]) else { return None };
    (!old.words.ends_with('…')).then(|| (&*old.words, fold(&new.words)))
}

/// What tells an edit from others, wherever it was made: the words that differ, or else the sentences or passages.
fn words_of_edit(hunk: &Hunk) -> Vec<String> {
    if let Some((old, new)) = as_whole(hunk).filter(|(old, new)| old != new) {
        let [old, new] = [old, &new].map(|text| Vec::from_iter(text.split(' ')));
        return diff::differing(&old, &new).into_iter().map(|(_, word)| (*word).to_owned()).collect();
    }
    let pieces: Vec<String> = hunk.pieces().into_iter().map(|(_, piece, _)| piece.words.clone()).collect();
    let passages =
        hunk.gone.iter().map(|hint| &hint.words).chain(hunk.came.iter().map(|passage| &passage.words));
    if pieces.is_empty() { passages.cloned().collect() } else { pieces }
}

/// A word diff where the ledger has the whole of a passage. Otherwise it names what went by its opening words, and
/// quotes what came.
fn with_what_was(mut finding: Finding, hunk: &Hunk) -> Finding {
    match as_whole(hunk) {
        Some((old, new)) if old == new => {
            return finding.note("note", "the same words stand in another place or layout");
        }
        Some((old, new)) => return finding.edit("was", old, &new),
        None => {}
    }
    let today: Vec<String> = hunk.came.iter().map(|passage| fold(&passage.words)).collect();
    let still_opens = |words: &str| {
        words.strip_suffix('…').is_some_and(|opening| today.iter().any(|now| now.starts_with(opening)))
    };
    for hint in hunk.gone.iter().filter(|hint| !still_opens(&hint.words)).take(MOST_NAMED) {
        finding = finding.note(if today.is_empty() { "gone" } else { "was" }, &hint.words);
    }
    let pieces = hunk.pieces();
    let sentences = pieces.iter().filter(|(.., gone)| *gone == 0).map(|(_, piece, _)| &piece.words);
    let unpieced =
        hunk.came.iter().zip(&today).filter(|(passage, _)| passage.pieces.is_empty()).map(|(_, words)| words);
    for words in unpieced.chain(sentences).take(MOST_NAMED) {
        finding =
            finding.note(if hunk.gone.is_empty() { "new" } else { "now" }, shorten(words, LONGEST_SHOWN));
    }
    match pieces.iter().map(|(.., gone)| gone).sum() {
        0 => finding,
        gone => finding.note("gone", format!("{gone} of its sentences or lines")),
    }
}

/// "`lid-must-fit` (checked: K1)"
fn with_verdict(clause: &JoinedClause<'_>) -> String {
    let disposition = clause.given.as_ref().map_or("pending", |disposition| disposition.name());
    let by = clause.enforcers();
    format!(
        "`{}` ({disposition}{}{})",
        clause.id,
        if by.is_empty() { "" } else { ": " },
        first_few(by.into_iter(), MOST_NAMED)
    )
}

/// One for each test that cites a clause and is not on record for it.
pub(super) fn new_citations(coverage: &Coverage<'_>) -> Vec<Finding> {
    let mut findings = Vec::new();
    for clause in coverage.clauses.iter().filter(|clause| !clause.has_pending_wording()) {
        for held in clause.basis.iter().filter(|held| held.state == State::NewCitation) {
            let place =
                held.part.as_ref().and_then(|test| coverage.basis.place(test)).unwrap_or(clause.place());
            let message = format!("this test has begun to cite `{}`, and is not on record", clause.id);
            let remedy = Remedy::offer("if it tests that rule, run", Fix::AcceptNew);
            let finding =
                Finding::new(Code::NewCitation, place, message).note("rule", clause.clause.wording.line());
            findings.push(finding.about(&clause.id).help(remedy));
        }
    }
    findings
}

/// A new check may close a gap, which nobody would otherwise look at again.
pub(super) fn new_checks(sources: &Sources, coverage: &Coverage<'_>) -> Vec<Finding> {
    if sources.standards.standards.is_empty() {
        return Vec::new();
    }
    let is_open = |clause: &JoinedClause<'_>| {
        matches!(
            clause.disposition,
            Some(Disposition::Gap | Disposition::Partial | Disposition::Manual | Disposition::Ruled)
        )
    };
    let new = coverage.checks.iter().filter(|joined| joined.is_new());
    let mut gaps = None;
    let mut findings = Vec::new();
    for (position, joined) in new.enumerate() {
        let id = &joined.check.id;
        let remedy = Remedy::offer(
            format!("cite it with `mustcov set ID --disposition checked --check {id}`; or else run"),
            Fix::AcceptNew,
        );
        let mut finding = Finding::new(
            Code::NewCheck,
            joined.check.place.clone(),
            format!("the check `{id}` is new, and no clause cites it"),
        )
        .help(remedy);
        let gaps = gaps.get_or_insert_with(|| {
            by_word(coverage.clauses.iter_enumerated().filter(|(_, clause)| is_open(clause)))
        });
        let likest = if position < MOST_MATCHED { likest(joined.check, gaps) } else { Vec::new() };
        if likest.is_empty() {
            finding = finding.caused_by("new checks that resemble no gap");
        } else {
            finding = finding.note(
                "may close",
                list(likest.iter().map(|clause| with_verdict(&coverage.clauses[*clause]))),
            );
        }
        findings.push(finding);
    }
    findings
}

fn telling_words(text: &str) -> impl Iterator<Item = String> {
    let long = words(text).filter(|word| word.len() >= SHORTEST_TELLING_WORD);
    long.map(|word| word.to_lowercase().trim_end_matches('s').to_owned()).filter(|word| word != "must")
}

/// For each word, the clauses that have it in their wording or their note.
fn by_word<'c>(
    clauses: impl Iterator<Item = (ClauseIndex, &'c JoinedClause<'c>)>,
) -> HashMap<String, Vec<ClauseIndex>> {
    let mut index = HashMap::<String, Vec<ClauseIndex>>::default();
    for (position, clause) in clauses {
        let note = clause.verdict().and_then(|verdict| verdict.note.as_deref());
        for word in clause.clause.wording.parts().chain(note).flat_map(telling_words) {
            let having = index.entry(word).or_default();
            having.extend((having.last() != Some(&position)).then_some(position));
        }
    }
    index
}

/// The gaps that share the most with what a check says of itself. A word counts less the more of them have it.
fn likest(check: &Check, gaps: &HashMap<String, Vec<ClauseIndex>>) -> Vec<ClauseIndex> {
    let details = &check.details;
    let texts = [&details.title, &details.passes, &details.why]
        .into_iter()
        .flatten()
        .map(String::as_str)
        .chain([check.id.as_str()]);
    let mut scores = std::collections::BTreeMap::<ClauseIndex, f64>::new();
    for having in texts.flat_map(telling_words).filter_map(|word| gaps.get(&word)) {
        having.iter().for_each(|clause| *scores.entry(*clause).or_default() += 1.0 / having.len() as f64);
    }
    let mut ranked = Vec::from_iter(scores);
    ranked.sort_by(|(_, a), (_, b)| b.total_cmp(a));
    ranked.into_iter().take(MOST_NAMED).map(|(clause, _)| clause).collect()
}
