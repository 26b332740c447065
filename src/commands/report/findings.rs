//! The findings of the HTML report, with all that the terminal shows of each, and with links.

use foldhash::{HashMap, HashSet};
use minijinja::{Value, context};

use super::drawing::id_in;
use super::html::{escape, safe_inline};
use crate::base::diff::{self, WordChange};
use crate::base::finding::{Code, Content, Finding, Fingerprints, Note, Place};
use crate::base::phrase::shorten;
use crate::coverage::Joined;
use crate::render::template::context::of;
use crate::render::template::markdown;

/// In characters, on each side of the words that a finding is about, and of those words.
const EXCERPT_MARGIN: usize = 200;
const LONGEST_EXCERPT: usize = 2000;

pub(super) fn shown(findings: &[Finding], joined: &Joined) -> Value {
    let coverage = joined.coverage();
    let stale: HashMap<_, _> = coverage.stale_entries.iter().map(|entry| (&entry.id, entry)).collect();
    let documents = joined.sources().standards.documents.iter_enumerated();
    let documents: HashMap<_, _> = documents.map(|(index, own)| (own.source.path(), (index, own))).collect();
    let section_of = |place: &Place| {
        let Place::Span(source, span) = place else { return None };
        let (index, document) = documents.get(source.path())?;
        let section =
            document.content.section_at(span.start).filter(|section| !section.heading.is_empty())?;
        Some(context! { id => id_in(*index, &section.anchor), title => &*section.heading })
    };
    let mut linked = HashSet::default();
    let mut fingerprints = Fingerprints::default();
    let each = findings.iter().map(|finding| {
        let id = finding.clause.as_ref();
        let present = id.and_then(|id| coverage.clause(id.as_str()));
        let gone = id.filter(|_| finding.code == Code::StaleEntry).and_then(|id| stale.get(id));
        // A link to a clause that is gone leads to the finding that says so.
        let id = match gone.filter(|entry| present.is_none() && linked.insert(&entry.id)) {
            Some(entry) => entry.id.to_string(),
            None => format!("finding:{}", fingerprints.next(finding.code.name(), finding)),
        };
        let shows_words = gone.is_some()
            || present.is_some_and(|clause| clause.source.path() == finding.place.file())
            || finding.notes.iter().any(|note| old_wording(note).is_some());
        let at_stake = finding.at_stake.iter().map(|clause| &coverage.clauses[*clause].id);
        context! {
            id,
            clause => of(present.map(|clause| &clause.id)),
            at_stake => of(Vec::from_iter(at_stake.filter(|id| finding.clause.as_ref() != Some(id)))),
            section => section_of(&finding.place).filter(|_| present.is_none() && !coverage.clauses.is_empty()),
            gone => gone.map(|entry| entry.wording.line().to_string()),
            excerpt => excerpt(&finding.place).filter(|_| !shows_words),
            notes => finding.notes.iter().flat_map(rows).collect::<Value>(),
            ..of(finding.view())
        }
    });
    each.collect()
}

/// The words at a place, marked, in the lines around them.
fn excerpt(place: &Place) -> Option<Value> {
    let Place::Span(source, span) = place else { return None };
    let text = source.text();
    let before = text.get(source.line_span(span.start).start..span.start)?;
    let before = match before.char_indices().nth_back(EXCERPT_MARGIN) {
        Some((start, _)) => format!("…{}", &before[start..]),
        None => before.to_owned(),
    };
    let words = shorten(text.get(span.clone())?, LONGEST_EXCERPT);
    let after = shorten(text.get(span.end..source.line_span(span.end).end).unwrap_or(""), EXCERPT_MARGIN);
    Some(context! { before, words, after })
}

fn old_wording(note: &Note) -> Option<&str> {
    match &note.content {
        Content::Edit { old, .. } if note.label == "was" => Some(old),
        _ => None,
    }
}

/// The terminal has one line for a change. Here the old wording gets another, since a diff is mostly the new one.
fn rows(note: &Note) -> Vec<Value> {
    let row = |label: &str, html: String| context! { label, html => Value::from_safe_string(html) };
    let plain = |words: &str| safe_inline(&markdown::text(words));
    let html = match &note.content {
        Content::Words(words) => plain(words),
        Content::Edit { old, new } => diff::marked_words(old, new, |change, words| match change {
            WordChange::Kept => escape(&diff::abridged(words)),
            WordChange::Removed => format!("<del>{}</del>", escape(words)),
            WordChange::Added => format!("<ins>{}</ins>", escape(words)),
        }),
    };
    match old_wording(note) {
        Some(old) => vec![row("change", html), row("was", plain(old))],
        None => vec![row(note.label, html)],
    }
}
