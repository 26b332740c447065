//! A rearrangement of the source, which the parser reads in its place.

use std::borrow::Cow;
use std::ops::Range;

/// Filler before a `<` that opens a line, so that the parser starts no HTML block there.
pub(super) const ZERO_WIDTH_SPACE: &str = "\u{200B}";

/// Text made of pieces of the source, in their order, and of filler between them.
#[derive(Default)]
pub(super) struct MappedText<'a> {
    pub text: Cow<'a, str>,
    pieces: Vec<Piece>,
}

/// A part of the mapped text that stands in the source.
pub(super) struct Piece {
    pub range: Range<usize>,
    pub source_start: usize,
}

impl<'a> MappedText<'a> {
    /// The source from `start` on, as it is.
    pub fn tail(source: &'a str, start: usize) -> Self {
        let text = &source[start..];
        Self { text: text.into(), pieces: vec![Piece { range: 0..text.len(), source_start: start }] }
    }

    /// Appends text that stands in the source.
    pub fn copy(&mut self, text: &str, source_start: usize) {
        let range = self.text.len()..self.text.len() + text.len();
        self.text.to_mut().push_str(text);
        match self.pieces.last_mut() {
            Some(last) if last.range.end == range.start && last.source_end() == source_start => {
                last.range.end = range.end;
            }
            _ => self.pieces.push(Piece { range, source_start }),
        }
    }

    /// Appends a range of another rearrangement of the same source.
    pub fn copy_from(&mut self, other: &MappedText<'_>, range: Range<usize>) {
        let mut done = range.start;
        for piece in other.pieces_in(range.clone()) {
            self.fill(&other.text[done..piece.range.start]);
            done = piece.range.end;
            self.copy(&other.text[piece.range], piece.source_start);
        }
        self.fill(&other.text[done..range.end]);
    }

    /// Appends text that is not in the source.
    pub fn fill(&mut self, text: &str) {
        self.text.to_mut().push_str(text);
    }

    /// The parts of a range that stand in the source.
    pub fn pieces_in(&self, range: Range<usize>) -> impl Iterator<Item = Piece> {
        let first = self.pieces.partition_point(|piece| piece.range.end <= range.start);
        let overlapping = self.pieces[first..].iter().take_while(move |piece| piece.range.start < range.end);
        overlapping.map(move |piece| {
            let start = piece.range.start.max(range.start);
            Piece { range: start..piece.range.end.min(range.end), source_start: piece.source_nearest(start) }
        })
    }

    /// Where an offset stands in the source. Filler stands where the next piece does.
    pub fn source_start(&self, offset: usize) -> usize {
        let next = self.pieces.partition_point(|piece| piece.range.end <= offset);
        match self.pieces.get(next) {
            Some(piece) => piece.source_nearest(offset),
            None => self.pieces.last().map_or(0, Piece::source_end),
        }
    }

    pub fn source_range(&self, range: Range<usize>) -> Range<usize> {
        let start = self.source_start(range.start);
        let next = self.pieces.partition_point(|piece| piece.range.start < range.end);
        let end = self.pieces[..next].last().map_or(start, |piece| piece.source_nearest(range.end));
        start..end.max(start)
    }
}

impl Piece {
    fn source_end(&self) -> usize {
        self.source_start + self.range.len()
    }

    fn source_nearest(&self, offset: usize) -> usize {
        self.source_start + offset.clamp(self.range.start, self.range.end) - self.range.start
    }
}
