//! All that a reader sees in a section besides the wording of its clauses, and how that differs from a record of it.
//!
//! `view` cuts the wording of all clauses and exclusions out of a document, and makes a line of each block that has
//! words left, and of each clause. `follow` finds each record's section, by its path or else by where its clauses went.
//! `compare` diffs the two lists of lines, but only for sections with a verdict at stake.
//!
//! An edit of a clause can move words in or out of its wording, as when a new bullet makes a stem of the sentence
//! above. So a block that differs is also tried as it would be cut without that edit, and counts as unchanged if that
//! is on record.

mod compare;
mod cuts;
mod follow;
mod marks;
mod view;

use std::ops::Range;

use foldhash::HashMap;

use self::view::View;
use super::pairing::{Location, Side};
use crate::base::index::{TiVec, index_type};
use crate::base::{ClauseIndex, DocumentIndex};
use crate::markup::Section;
use crate::sources::standard::{StandardDocument, Standards};
pub use compare::{Change, EarlierClauses, Hunk};
pub use follow::{Following, Past};
pub use view::SectionLine;

/// Today's sections, joined to the records of an earlier day.
pub struct Surroundings<'a> {
    standards: &'a Standards,
    pub outline: Outline<'a>,
    pub past: Past<'a>,
    pub following: Following<'a>,
}

/// Reads sections. It keeps the view of one document, so they are best asked for in order.
pub struct Viewer<'a> {
    surroundings: &'a Surroundings<'a>,
    last: Option<(DocumentIndex, View<'a>)>,
}

impl<'a> Surroundings<'a> {
    pub fn new(standards: &'a Standards, past: Past<'a>) -> Self {
        let outline = Outline::of(standards);
        let following = Following::new(&outline, &past);
        Self { standards, outline, past, following }
    }

    pub fn viewer(&self) -> Viewer<'_> {
        Viewer { surroundings: self, last: None }
    }

    /// Whether a clause has left its section, or has come under a heading that was already there.
    pub fn is_displaced(&self, clause: ClauseIndex) -> bool {
        let Some(was) = self.past.clauses[clause] else { return false };
        let section = self.outline.section_of[clause];
        let stood_elsewhere = |above: OutlineIndex| {
            let record = self.following.records[above].first().map(|record| self.past.location(*record));
            record.is_some_and(|record| !record.section.is_empty() && !record.holds(was.location))
        };
        was.location != self.outline.sections[section].location
            && (self.following.find(&self.outline, was.location) != Some(section)
                || self.outline.lineage(section).any(stood_elsewhere))
    }

    /// Whether it says what it said, in the section where it stood.
    fn is_unchanged(&self, clause: ClauseIndex) -> bool {
        let wording = &self.standards.clauses[clause].wording;
        self.past.clauses[clause].is_some_and(|was| was.wording == wording) && !self.is_displaced(clause)
    }
}

impl<'a> Viewer<'a> {
    /// What is seen in a section today.
    pub fn lines(&mut self, section: OutlineIndex) -> Vec<SectionLine> {
        let section = &self.surroundings.outline.sections[section];
        self.view(section.document).lines(section, None)
    }

    fn view(&mut self, document: DocumentIndex) -> &View<'a> {
        let standards = self.surroundings.standards;
        self.last.take_if(|(last, _)| *last != document);
        let (_, view) = self.last.get_or_insert_with(|| {
            (document, View::new(standards, document, |clause| self.surroundings.is_unchanged(clause)))
        });
        view
    }
}

// The sections of all documents, as the ledger knows them: by their file and the titles above them.

index_type! {
    /// A section's position in the outline. Each comes before those that it holds.
    OutlineIndex
}

#[derive(Default)]
pub struct Outline<'a> {
    pub sections: TiVec<OutlineIndex, OutlineSection<'a>>,
    pub section_of: TiVec<ClauseIndex, OutlineIndex>,
    by_location: HashMap<Location<'a>, OutlineIndex>,
}

/// The text before a document's first heading is a section too, and holds all the others.
pub struct OutlineSection<'a> {
    pub location: Location<'a>,
    pub document: DocumentIndex,
    pub parent: Option<OutlineIndex>,
    /// Headings with the same path make one section, so there may be several.
    pub headings: Vec<&'a Section>,
    /// The source from each heading to the next.
    pub extents: Vec<Range<usize>>,
    /// Those in it or below it.
    pub clauses: Vec<ClauseIndex>,
}

impl<'a> Outline<'a> {
    pub fn of(standards: &'a Standards) -> Self {
        let mut outline = Self::default();
        for (index, document) in standards.documents.iter_enumerated() {
            outline.add_document(index, document);
        }
        for (index, clause) in standards.clauses.iter_enumerated() {
            let own = outline.entry(clause.document, Side::of(clause, standards.file_of(clause)).location);
            outline.section_of.push(own);
            let mut next = Some(own);
            while let Some(section) = next {
                outline.sections[section].clauses.push(index);
                next = outline.sections[section].parent;
            }
        }
        outline
    }

    pub fn find(&self, location: Location<'_>) -> Option<OutlineIndex> {
        let by_location: &HashMap<Location<'_>, OutlineIndex> = &self.by_location;
        by_location.get(&location).copied()
    }

    /// The section that `FILE#ANCHOR` names.
    pub fn named(&self, name: &str) -> Option<OutlineIndex> {
        self.sections.position(|section| {
            let anchor =
                name.strip_prefix(section.location.file.as_str()).and_then(|rest| rest.strip_prefix('#'));
            anchor.is_some_and(|anchor| section.has_anchor(anchor))
        })
    }

    /// A section and those around it, from the inside out.
    pub fn lineage(&self, section: OutlineIndex) -> impl Iterator<Item = OutlineIndex> {
        std::iter::successors(Some(section), |section| self.sections[*section].parent)
    }

    /// For each section, the one whose clauses it bears on: itself if it has one in or below it, or else the
    /// nearest above it that directly holds one.
    pub fn owners(&self, counts: impl Fn(ClauseIndex) -> bool) -> TiVec<OutlineIndex, Option<OutlineIndex>> {
        let mut nearest_holders: TiVec<OutlineIndex, Option<OutlineIndex>> = TiVec::new();
        let mut owners = TiVec::new();
        for (index, section) in self.sections.iter_enumerated() {
            let above = section.parent.and_then(|parent| nearest_holders[parent]);
            let mut counted = section.clauses.iter().filter(|clause| counts(**clause)).peekable();
            owners.push(if counted.peek().is_some() { Some(index) } else { above });
            let holds_one = counted.any(|clause| self.section_of[*clause] == index);
            nearest_holders.push(if holds_one { Some(index) } else { above });
        }
        owners
    }

    fn add_document(&mut self, index: DocumentIndex, document: &'a StandardDocument) {
        let file = document.source.path();
        let mut current = self.entry(index, Location { file, section: &[] });
        let mut start = 0;
        for heading in &document.content.sections {
            self.sections[current].extents.push(start..heading.start);
            current = self.entry(index, Location { file, section: &heading.path });
            self.sections[current].headings.push(heading);
            start = heading.start;
        }
        self.sections[current].extents.push(start..document.source.text().len());
    }

    fn entry(&mut self, document: DocumentIndex, location: Location<'a>) -> OutlineIndex {
        if let Some(known) = self.find(location) {
            return known;
        }
        let parent = location.parent().and_then(|parent| self.find(parent));
        let section = OutlineSection {
            location,
            document,
            parent,
            headings: Vec::new(),
            extents: Vec::new(),
            clauses: Vec::new(),
        };
        let index = self.sections.push_and_get_key(section);
        self.by_location.insert(location, index);
        index
    }
}

impl OutlineSection<'_> {
    /// `FILE#ANCHOR`. The text before the first heading has no anchor.
    pub fn name(&self) -> String {
        format!("{}#{}", self.location.file, self.anchor())
    }

    pub fn anchor(&self) -> &str {
        self.headings.first().map_or("", |heading| &heading.anchor)
    }

    /// Where it starts in the source.
    pub fn start(&self) -> usize {
        self.headings.first().map_or(0, |heading| heading.start)
    }

    fn has_anchor(&self, anchor: &str) -> bool {
        self.anchor() == anchor || self.headings.iter().any(|heading| *heading.anchor == *anchor)
    }
}
