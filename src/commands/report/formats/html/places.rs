//! Finding highlights, which know only their source, in a drawing.

use std::ops::Range;

use super::drawing::{Drawing, Stroke};
use super::highlight::{Highlight, HighlightKind, Highlights};
use crate::markup::{Document, Origin, Piece};

/// The text of a drawing in the order of the source, which in a table may not be the order of reading.
pub(super) struct Places<'a>(Vec<Placed<'a>>);

/// A place between two characters of a drawing.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Position {
    pub stroke: usize,
    /// An offset into that stroke's text.
    pub byte: usize,
}

struct Placed<'a> {
    piece: Piece<'a>,
    stroke: usize,
    /// Of text that is spelt in another way, only the first byte is known.
    source: Range<usize>,
}

impl<'a> Places<'a> {
    pub fn of(drawing: &Drawing<'a>) -> Self {
        let mut all = Vec::new();
        for (index, stroke) in drawing.strokes.iter().enumerate() {
            let Stroke::Text(piece) = *stroke else { continue };
            let source = match piece.origin {
                Origin::Verbatim(start) => start..start + piece.text.len(),
                Origin::Respelt(start) => start..start + 1,
                Origin::Unplaced => continue,
            };
            all.push(Placed { piece, stroke: index, source });
        }
        all.sort_by_key(|placed| placed.source.start);
        Self(all)
    }

    /// Where a highlight starts and ends, if any of its text is drawn.
    pub fn find(&self, highlight: &Highlight) -> Option<Range<Position>> {
        let onward = &self.0[self.count_before(highlight.source.start)..];
        let overlapping = &onward[..onward.partition_point(|placed| placed.starts_by_end_of(highlight))];
        let start = overlapping.first()?.start_at(highlight.source.start);
        let end = overlapping.last()?.end_at(highlight.source.end);
        Some(start.min(end)..start.max(end))
    }

    /// The source to show for highlights in what is not drawn, such as a comment or front matter. It is in order.
    pub fn excerpts(&self, document: &Document, highlights: &Highlights) -> Vec<Range<usize>> {
        let mut excerpts: Vec<Range<usize>> = Vec::new();
        for highlight in highlights.iter().filter(|highlight| self.find(highlight).is_none()) {
            let excerpt = self.excerpt_around(&highlight.source, document);
            match excerpts.last_mut() {
                Some(last) if excerpt.start < last.end => last.end = last.end.max(excerpt.end),
                _ => excerpts.push(excerpt),
            }
        }
        excerpts
    }

    /// The aside or else the line, as far as it is not drawn already.
    fn excerpt_around(&self, hidden: &Range<usize>, document: &Document) -> Range<usize> {
        let around = match document.aside_at(hidden.start) {
            Some(aside) => aside.source.clone(),
            None => document.source.line_span(hidden.start),
        };
        let (before, after) = self.0.split_at(self.count_before(hidden.start));
        let gap_start = before.last().map_or(0, |placed| placed.source.end);
        let gap_end = after.first().map_or(around.end, |placed| placed.source.start);
        let excerpt = around.start.max(gap_start).min(hidden.start)..around.end.min(gap_end).max(hidden.end);
        if document.source.text().get(excerpt.clone()).is_some() { excerpt } else { hidden.clone() }
    }

    /// How many pieces end by this offset of the source.
    fn count_before(&self, offset: usize) -> usize {
        self.0.partition_point(|placed| placed.source.end <= offset)
    }
}

impl Placed<'_> {
    fn starts_by_end_of(&self, highlight: &Highlight) -> bool {
        match (self.piece.origin, highlight.kind) {
            // The source of a clause that ends in an entity stops where the entity starts.
            (Origin::Respelt(start), HighlightKind::Clause) => start <= highlight.source.end,
            _ => self.source.start < highlight.source.end,
        }
    }

    fn start_at(&self, offset: usize) -> Position {
        Position { stroke: self.stroke, byte: self.byte_at(offset).unwrap_or(0) }
    }

    fn end_at(&self, offset: usize) -> Position {
        Position { stroke: self.stroke, byte: self.byte_at(offset).unwrap_or(self.piece.text.len()) }
    }

    /// Where an offset of the source stands in this text, if it does.
    fn byte_at(&self, offset: usize) -> Option<usize> {
        let Origin::Verbatim(start) = self.piece.origin else { return None };
        offset.checked_sub(start).filter(|byte| self.piece.text.is_char_boundary(*byte))
    }
}
