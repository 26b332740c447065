//! How the surroundings of the clauses differ between two revisions, whether or not any has a verdict.

use std::sync::Arc;

use super::{Version, pair};
use crate::finding::Source;
use crate::index::TiVec;
use crate::ledger::{Line, SurroundingsRecord};
use crate::pairing::Side;
use crate::surroundings::{Hunk, Past, Stakes, Surroundings};
use crate::text::fold;
use crate::vocabulary::{Format, RecordIndex, Text};

/// All that changed around the clauses of one section.
pub struct ContextChange {
    /// `FILE#ANCHOR`
    pub section: String,
    /// None before the first heading.
    pub heading: Option<Text>,
    pub source: Arc<Source>,
    pub edits: Vec<ContextEdit>,
}

/// The words are the same if only their place or their indentation changed.
pub struct ContextEdit {
    /// In today's source.
    pub start: usize,
    pub before: String,
    pub after: String,
}

/// A project of format 1 gets only the kinds of change that its programs know.
pub fn between(old: &Version<'_>, new: &Version<'_>) -> Vec<ContextChange> {
    if new.config.format == Format::One {
        return Vec::new();
    }
    let records = records_of(old);
    let sides = Side::of_all(old.standards);
    let past = Past::new(&records, &pair(old.standards, new.standards), |clause| sides[clause]);
    let surroundings = Surroundings::new(new.config, new.standards, past);
    let changes = surroundings.changes(&Stakes { has_verdict: &|_| true, needs_line: &|_| false });
    let described = changes.into_iter().map(|change| {
        let section = &surroundings.outline.sections[change.owner];
        ContextChange {
            section: section.name(),
            heading: section.headings.first().map(|heading| heading.heading.clone()),
            source: Arc::clone(new.standards.source(section.document)),
            edits: change.hunks.iter().map(|hunk| edit(hunk, section.start())).collect(),
        }
    });
    described.collect()
}

/// What a ledger would hold of a revision, but with all the words of each block.
fn records_of(version: &Version<'_>) -> TiVec<RecordIndex, SurroundingsRecord> {
    let surroundings = Surroundings::new(version.config, version.standards, Past::none(version.standards));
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

fn edit(hunk: &Hunk, section_start: usize) -> ContextEdit {
    ContextEdit {
        start: hunk.came.first().map_or(section_start, |first| first.source.start),
        before: joined(hunk.gone.iter()),
        after: joined(hunk.came.iter().map(|seen| &seen.line)),
    }
}

fn joined<'a>(lines: impl Iterator<Item = &'a Line>) -> String {
    lines.map(|line| fold(&line.words)).collect::<Vec<_>>().join(" ¶ ")
}
