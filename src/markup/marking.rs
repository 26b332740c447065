//! Recording marks while a document is built, so that they nest whatever the source does.

use std::mem::discriminant;
use std::ops::Range;

use super::{Mark, MarkIndex, MarkKind, TextOffset};
use crate::base::index::TiVec;

/// A mark that lies deeper covers nothing. That keeps the search for an opener short.
const DEEPEST_MARK: usize = 32;

pub(super) struct Marking {
    pub marks: TiVec<MarkIndex, Mark>,
    /// Outermost first.
    open: Vec<MarkIndex>,
    /// The first mark that no block has taken yet.
    first_untaken: MarkIndex,
    /// The first mark after the last space.
    first_after_space: MarkIndex,
}

impl Marking {
    pub fn new() -> Self {
        let first = MarkIndex::from(0);
        Self { marks: TiVec::new(), open: Vec::new(), first_untaken: first, first_after_space: first }
    }

    pub fn add(&mut self, kind: MarkKind, at: TextOffset, source: Range<usize>) -> MarkIndex {
        let parent = self.open.last().copied();
        self.marks.push_and_get_key(Mark { kind, text: at.to(at), source, parent })
    }

    pub fn open(&mut self, kind: MarkKind, at: TextOffset, source: Range<usize>) {
        let mark = self.add(kind, at, source);
        if self.open.len() < DEEPEST_MARK {
            self.open.push(mark);
        }
    }

    /// Closes the innermost open mark of this kind, if there is one, and all that is open in it.
    pub fn close(&mut self, kind: &MarkKind, at: TextOffset, source_end: usize) {
        let is_sought = |mark: &MarkIndex| discriminant(&self.marks[*mark].kind) == discriminant(kind);
        if let Some(depth) = self.open.iter().rposition(is_sought) {
            self.close_to(depth, at, source_end);
        }
    }

    pub fn has_untaken(&self) -> bool {
        self.first_untaken < self.marks.next_key()
    }

    /// Closes all marks, and returns those since the last call.
    pub fn take(&mut self, at: TextOffset, source_end: usize) -> Range<MarkIndex> {
        self.close_to(0, at, source_end);
        let end = self.marks.next_key();
        std::mem::replace(&mut self.first_untaken, end)..end
    }

    pub fn note_space(&mut self) {
        self.first_after_space = self.marks.next_key();
    }

    /// A space enters the plain text only with the next word, so the marks in between have to move past it.
    pub fn move_past_space(&mut self, after_space: TextOffset) {
        for mark in &mut self.marks[self.first_after_space..] {
            mark.text = after_space.to(after_space);
        }
    }

    fn close_to(&mut self, depth: usize, at: TextOffset, source_end: usize) {
        for index in self.open.drain(depth..) {
            let mark = &mut self.marks[index];
            mark.text.end = at;
            mark.source.end = mark.source.end.max(source_end);
        }
    }
}
