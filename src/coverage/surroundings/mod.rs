//! All that a reader sees in a section besides the wording of its clauses, and how that differs from a record of it.

mod compare;
mod follow;
mod outline;
mod view;

use self::view::View;
use crate::base::{ClauseIndex, DocumentIndex};
use crate::sources::standard::Standards;
pub use compare::{Change, Hunk, Stakes};
pub use follow::{Following, Past};
pub use outline::{Outline, OutlineIndex, OutlineSection};
pub use view::Seen;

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
    pub fn lines(&mut self, section: OutlineIndex) -> Vec<Seen> {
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
