//! The sections of all documents as one tree, in which an included file stands in the section that includes it.

use std::ops::Range;
use std::sync::Arc;

use foldhash::HashMap;

use crate::base::index::{TiVec, index_type};
use crate::base::{ClauseIndex, DocumentIndex, Text};
use crate::coverage::pairing::{Location, Side};
use crate::markup::{Section, SectionIndex};
use crate::sources::standard::{StandardDocument, Standards};

index_type! {
    /// A section's position in the outline. Each comes before those that it holds.
    OutlineIndex
}

#[derive(Default)]
pub struct Outline<'a> {
    pub sections: TiVec<OutlineIndex, OutlineSection<'a>>,
    pub section_of: TiVec<ClauseIndex, OutlineIndex>,
    /// For each document, where each stretch of it starts, with its section.
    starts: TiVec<DocumentIndex, Vec<(usize, OutlineIndex)>>,
    by_location: HashMap<Location<'a>, OutlineIndex>,
    /// With how many sections have its anchor.
    by_name: HashMap<Text, (OutlineIndex, usize)>,
}

/// The text before a document's first heading is a section too, and holds all the others.
pub struct OutlineSection<'a> {
    /// `FILE#ANCHOR`. The text before the first heading has no anchor, and the second section with an anchor is `ANCHOR~2`.
    pub name: Text,
    pub location: Location<'a>,
    pub document: DocumentIndex,
    /// There are several only for a file that is included in several places.
    pub parents: Vec<OutlineIndex>,
    pub children: Vec<OutlineIndex>,
    /// Headings with the same path make one section, so there may be several.
    pub headings: Vec<&'a Section>,
    /// The source from each heading to the next.
    pub extents: Vec<Range<usize>>,
}

/// For each section, the others whose text is part of its surroundings.
pub type Members = TiVec<OutlineIndex, Vec<OutlineIndex>>;

impl<'a> Outline<'a> {
    pub fn of(standards: &'a Standards) -> Self {
        let mut outline = Self::default();
        for (index, document) in standards.documents.iter_enumerated() {
            outline.add_document(index, document);
        }
        for (index, document) in standards.documents.iter_enumerated() {
            let top = outline.top_of(index);
            for (file, offset) in &document.included_at {
                let Some(including) = outline.find(Location { file, section: &[] }) else { continue };
                let parent = outline.at(outline.sections[including].document, *offset);
                if !outline.sections[top].parents.contains(&parent) {
                    outline.sections[top].parents.push(parent);
                    outline.sections[parent].children.push(top);
                }
            }
        }
        for clauses in standards.clauses.raw.chunk_by(|a, b| Arc::ptr_eq(&a.section, &b.section)) {
            let first = &clauses[0];
            let own = outline.find(Side::of(first, standards.file_of(first)).location);
            let own = own.unwrap_or_else(|| outline.at(first.document, first.span.start));
            outline.section_of.extend(clauses.iter().map(|_| own));
        }
        outline
    }

    pub fn find(&self, location: Location<'_>) -> Option<OutlineIndex> {
        let by_location: &HashMap<Location<'_>, OutlineIndex> = &self.by_location;
        by_location.get(&location).copied()
    }

    pub fn named(&self, name: &str) -> Option<OutlineIndex> {
        self.by_name.get(name).map(|(section, _)| *section)
    }

    /// The section that holds this offset of a document.
    pub fn at(&self, document: DocumentIndex, offset: usize) -> OutlineIndex {
        let starts = &self.starts[document];
        starts[starts.partition_point(|(start, _)| *start <= offset).saturating_sub(1)].1
    }

    /// What stands before a document's first heading.
    pub fn top_of(&self, document: DocumentIndex) -> OutlineIndex {
        self.starts[document][0].1
    }

    /// A section and those around it, from the inside out. The top of an included file is part of its parent.
    pub fn lineage(&self, section: OutlineIndex) -> Vec<OutlineIndex> {
        const USUAL_DEPTH: usize = 8;
        let mut all = Vec::with_capacity(USUAL_DEPTH);
        all.push(section);
        let mut done = 0;
        while let Some(&next) = all.get(done) {
            for parent in &self.sections[next].parents {
                if !all.contains(parent) {
                    all.push(*parent);
                }
            }
            done += 1;
        }
        all.retain(|section| !self.sections[*section].is_included());
        all
    }

    /// A section and those below it, as far as `takes` them.
    pub fn with_descendants(
        &self,
        section: OutlineIndex,
        takes: impl Fn(&OutlineSection<'_>) -> bool,
    ) -> Vec<OutlineIndex> {
        let mut all = vec![section];
        let mut seen = foldhash::HashSet::default();
        let mut done = 0;
        while let Some(next) = all.get(done) {
            let children = self.sections[*next].children.iter().copied();
            all.extend(Vec::from_iter(
                children.filter(|child| {
                    takes(&self.sections[*child]) && *child != section && seen.insert(*child)
                }),
            ));
            done += 1;
        }
        all
    }

    /// A section without clauses in or below it, such as "Exceptions", belongs to the nearest above it that directly
    /// holds one. `holding` are the sections that do. Those that are `left_out` belong to none, nor do their subsections.
    pub fn members(
        &self,
        holding: impl Iterator<Item = OutlineIndex>,
        left_out: impl Fn(OutlineIndex) -> bool,
    ) -> Members {
        let mut holds_one: TiVec<OutlineIndex, bool> = vec![false; self.sections.len()].into();
        let mut has_one = holds_one.clone();
        for section in holding {
            if !std::mem::replace(&mut holds_one[section], true) {
                let lineage = self.lineage(section);
                lineage.first().into_iter().for_each(|home| holds_one[*home] = true);
                lineage.into_iter().for_each(|above| has_one[above] = true);
            }
        }
        let mut members: Members = vec![Vec::new(); self.sections.len()].into();
        let mut owners: TiVec<OutlineIndex, Option<OutlineIndex>> = TiVec::new();
        for (index, section) in self.sections.iter_enumerated() {
            let above = section.parents.first().and_then(|parent| *owners.get(*parent)?);
            owners.push(match above {
                _ if section.is_included() => above,
                _ if holds_one[index] => Some(index),
                Some(_) if !has_one[index] && left_out(index) => None,
                Some(owner) if !has_one[index] => {
                    members[owner].push(index);
                    above
                }
                _ => above,
            });
        }
        members
    }

    fn add_document(&mut self, index: DocumentIndex, document: &'a StandardDocument) {
        let file = document.source.path();
        let top = self.entry(index, Location { file, section: &[] }, "");
        let mut of_headings = TiVec::<SectionIndex, _>::new();
        for heading in &document.content.sections {
            let section = self.entry(index, Location { file, section: &heading.path }, &heading.anchor);
            self.sections[section].headings.push(heading);
            of_headings.push(section);
        }
        let later = document.content.section_starts.iter();
        let mut starts = vec![(0, top)];
        starts.extend(later.map(|(start, heading)| (*start, of_headings[*heading])));
        let ends = starts.iter().skip(1).map(|(start, _)| *start).chain([document.source.text().len()]);
        for ((start, section), end) in starts.iter().zip(ends) {
            // A file that two standards name is read once.
            if self.sections[*section].document == index {
                self.sections[*section].extents.push(*start..end);
            }
        }
        self.starts.push(starts);
    }

    fn entry(&mut self, document: DocumentIndex, location: Location<'a>, anchor: &str) -> OutlineIndex {
        if let Some(known) = self.find(location) {
            return known;
        }
        let parent = location.parent().and_then(|parent| self.find(parent));
        let mut name: Text = [location.file.as_str(), "#", anchor].concat().into();
        while let Some((_, namesakes)) = self.by_name.get_mut(&name) {
            *namesakes += 1;
            name = format!("{name}~{namesakes}").into();
        }
        self.by_name.insert(name.clone(), (self.sections.next_key(), 1));
        let index = self.sections.push_and_get_key(OutlineSection {
            name,
            location,
            document,
            parents: Vec::from_iter(parent),
            children: Vec::new(),
            headings: Vec::new(),
            extents: Vec::new(),
        });
        parent.into_iter().for_each(|parent| self.sections[parent].children.push(index));
        self.by_location.insert(location, index);
        index
    }
}

impl OutlineSection<'_> {
    /// Where it starts in the source.
    pub fn start(&self) -> usize {
        self.headings.first().map_or(0, |heading| heading.start)
    }

    /// Whether it is what stands before the first heading of an included file.
    pub fn is_included(&self) -> bool {
        self.headings.is_empty() && !self.parents.is_empty()
    }
}
