//! How the surroundings of the clauses differ between two revisions, whether or not any has a verdict.

use std::sync::Arc;

use super::pair;
use crate::base::finding::Source;
use crate::base::index::{TiSlice, TiVec};
use crate::base::text::fold;
use crate::base::{RecordIndex, Text};
use crate::coverage::pairing::Side;
use crate::coverage::surroundings::{Hunk, OutlineSection, Past, Stakes, Surroundings};
use crate::markup::Document;
use crate::sources::ledger::{Line, SurroundingsRecord};
use crate::sources::standard::Standards;

/// All that changed around the clauses of one section.
pub struct ContextChange {
    /// `FILE#ANCHOR`
    pub section: String,
    pub source: Arc<Source>,
    pub edits: Vec<ContextEdit>,
}

/// The words are the same if only their place or their indentation changed.
pub struct ContextEdit {
    /// In today's source.
    pub start: usize,
    /// None before the first heading.
    pub heading: Option<Text>,
    pub before: String,
    pub after: String,
}

/// `records` are of the old version's surroundings.
pub fn between(
    old: &Standards,
    records: &TiSlice<RecordIndex, SurroundingsRecord>,
    new: &Standards,
) -> Vec<ContextChange> {
    let sides = Side::of_all(old);
    let past = Past::new(records, &pair(old, new), |clause| sides[clause]);
    let surroundings = Surroundings::new(new, past);
    let changes = surroundings.changes(&Stakes { has_verdict: &|_| true, needs_line: &|_| false });
    let described = changes.into_iter().map(|change| {
        let section = &surroundings.outline.sections[change.owner];
        ContextChange {
            section: section.name(),
            source: Arc::clone(new.source(section.document)),
            edits: change
                .hunks
                .iter()
                .map(|hunk| edit(hunk, section, &new.documents[section.document].content))
                .collect(),
        }
    });
    described.collect()
}

/// What a ledger would hold of a revision, but with all the words of each block.
pub fn records_of(standards: &Standards) -> TiVec<RecordIndex, SurroundingsRecord> {
    let surroundings = Surroundings::new(standards, Past::none(standards));
    let owners = surroundings.outline.owners(|_| true);
    let mut viewer = surroundings.viewer();
    let sections = surroundings.outline.sections.iter_enumerated();
    let records = sections.map(|(index, section)| SurroundingsRecord {
        file: section.location.file.clone(),
        section: section.location.section.to_vec(),
        blocks: owners[index].map(|_| viewer.lines(index).into_iter().map(|seen| seen.line).collect()),
        origin: None,
    });
    records.collect()
}

fn edit(hunk: &Hunk, section: &OutlineSection<'_>, document: &Document) -> ContextEdit {
    let start = hunk.came.first().map_or(section.start(), |first| first.source.start);
    let own = document.section_at(start).filter(|own| own.label.is_some());
    ContextEdit {
        start,
        heading: own.map(|own| &**own).or(section.headings.first().copied()).map(|own| own.heading.clone()),
        before: joined(hunk.gone.iter()),
        after: joined(hunk.came.iter().map(|seen| &seen.line)),
    }
}

fn joined<'a>(lines: impl Iterator<Item = &'a Line>) -> String {
    lines.map(|line| fold(&line.words)).collect::<Vec<_>>().join(" ¶ ")
}
