//! What stands around a verdict has to be what stood there when it was given.

use crate::base::finding::{Code, Finding, Fix, Remedy, Source};
use crate::base::phrase::{count, list, shorten};
use crate::base::text::fold;
use crate::coverage::surroundings::{Change, Hunk, SectionLine};
use crate::coverage::{Coverage, JoinedClause};
use crate::sources::Sources;

/// A finding names no more verdicts, lines or blocks than this.
const MOST_NAMED: usize = 5;
/// In characters.
const LONGEST_BLOCK_SHOWN: usize = 80;

pub(super) fn changes(sources: &Sources, coverage: &Coverage<'_>) -> Vec<Finding> {
    coverage.changed_surroundings.iter().map(|change| changed(sources, coverage, change)).collect()
}

fn changed(sources: &Sources, coverage: &Coverage<'_>, change: &Change) -> Finding {
    let section = &coverage.surroundings.outline.sections[change.owner];
    let source = sources.standards.source(section.document);
    let came: Vec<&SectionLine> = change.hunks.iter().flat_map(|hunk| &hunk.came).collect();
    let place = match came.first() {
        Some(first) => source.place(first.source.clone()),
        None => source.line_place(section.start()),
    };
    // The headings of labelled rules share one title, which says little.
    let own = came.first().and_then(|first| {
        sources.standards.documents[section.document].content.section_at(first.source.start)
    });
    let labelled = own.filter(|own| own.label.is_some()).map(|own| &own.heading);
    let name = match labelled.or(section.location.title()) {
        Some(title) => format!("\"{title}\""),
        None => format!("the start of `{}`", section.location.file),
    };
    let verdicts = count(change.at_stake.len(), "verdict");
    let mut finding = Finding::new(Code::ChangedContext, place, format!("{name} changed around {verdicts}"));
    if came.first().is_some_and(|first| first.clause.is_some()) {
        let note =
            "this clause's words are the same, but not its place, or a link, footnote, cell or indent in it";
        finding = finding.note("note", note);
    }
    if let Some(lines) = other_lines(&came, source) {
        finding = finding.note("also", lines);
    }
    for (label, words) in change.hunks.iter().flat_map(former_blocks).take(MOST_NAMED) {
        finding = finding.note(label, words);
    }
    let at_stake = change.at_stake.iter().map(|clause| with_verdict(&coverage.clauses[*clause]));
    let condition =
        if change.at_stake.len() == 1 { "if it still holds, run" } else { "if they still hold, run" };
    finding
        .doubting(&change.at_stake)
        .note("at stake", first_few(at_stake))
        .help(Remedy::offer(condition, Fix::accept(&section.name())))
}

/// "lines 9, 12": where else the section changed, besides the line of the finding.
fn other_lines(came: &[&SectionLine], source: &Source) -> Option<String> {
    let mut lines: Vec<usize> = came.iter().map(|seen| source.line(seen.source.start)).collect();
    lines.dedup();
    match lines.as_slice() {
        [] | [_] => None,
        [_, other] => Some(format!("line {other}")),
        [_, others @ ..] => Some(format!("lines {}", first_few(others.iter().map(usize::to_string)))),
    }
}

/// The opening words of the blocks that were there, unless those of today open in the same way.
fn former_blocks(hunk: &Hunk) -> impl Iterator<Item = (&'static str, String)> {
    let label = if hunk.came.is_empty() { "gone" } else { "was" };
    let today = hunk.came.first().map(|first| fold(&first.line.words)).unwrap_or_default();
    let is_telling = move |words: &str| match words.strip_suffix('…') {
        Some(opening) => !today.starts_with(opening),
        None => !words.is_empty() && today != words,
    };
    let telling = hunk.gone.iter().filter(move |line| is_telling(&line.words));
    telling.map(move |line| (label, shorten(&line.words, LONGEST_BLOCK_SHOWN).into_owned()))
}

fn with_verdict(clause: &JoinedClause<'_>) -> String {
    let disposition = clause.given.as_ref().map_or("pending", |disposition| disposition.name());
    format!("`{}` ({disposition})", clause.id)
}

fn first_few(all: impl ExactSizeIterator<Item = String>) -> String {
    match all.len().saturating_sub(MOST_NAMED) {
        0 => list(all),
        more => format!("{} and {more} more", list(all.take(MOST_NAMED))),
    }
}
