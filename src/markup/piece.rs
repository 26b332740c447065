//! Text that a reader sees, in pieces that each know their place in the source.

use std::ops::Range;

use super::{CodeIndex, Document, TextOffset, TextSpan};

/// How far ahead a word is looked for in the source, so that one that is not there costs little.
const FARTHEST_WORD: usize = 1_000;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Piece<'a> {
    pub text: &'a str,
    pub origin: Origin,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Origin {
    /// It stands in the source from this offset on, letter for letter.
    Verbatim(usize),
    /// The source spells it in another way at this offset, as with an entity.
    Respelt(usize),
    /// It has no place of its own, like the space that stands for a line break.
    Unplaced,
}

impl Document {
    /// A part of the source as it stands.
    pub fn source_piece(&self, source: Range<usize>) -> Piece<'_> {
        Piece { origin: Origin::Verbatim(source.start), text: self.source.text().get(source).unwrap_or("") }
    }

    /// The content of a code block.
    pub fn code_pieces(&self, code: CodeIndex) -> Vec<Piece<'_>> {
        self.aligned(self.code_content(code), self.code_blocks[code].inner_source.clone())
    }

    /// A span of the plain text.
    pub(super) fn prose_pieces(&self, span: TextSpan) -> Vec<Piece<'_>> {
        let mut pieces = Vec::new();
        let first = self.runs.partition_point(|run| run.text.start <= span.start).saturating_sub(1);
        for (index, run) in self.runs.iter().enumerate().skip(first) {
            if run.text.start >= span.end {
                break;
            }
            let clamped = |offset: TextOffset| offset.clamp(span.start, span.end);
            let next_start = self.runs.get(index + 1).map_or(span.end, |next| next.text.start);
            let written = clamped(run.text.start).to(clamped(run.text.end));
            let origin = Origin::Verbatim(run.source_nearest(written.start));
            pieces.push(Piece { text: &self.text[written], origin });
            // Between two runs stands what the source spells in another way, and then perhaps a space.
            let between = &self.text[written.end.to(clamped(next_start))];
            let (respelt, space) = between.split_at(between.trim_end().len());
            pieces.push(Piece { text: respelt, origin: Origin::Respelt(run.source().end) });
            pieces.push(Piece { text: space, origin: Origin::Unplaced });
        }
        pieces.retain(|piece| !piece.text.is_empty());
        pieces
    }

    /// Finds a text in the source that it was made from, where markup or indentation may interrupt it.
    pub(super) fn aligned<'a>(&self, text: &'a str, source: Range<usize>) -> Vec<Piece<'a>> {
        let mut pieces = Vec::new();
        let mut rest = text;
        let mut written = self.source.text().get(source.clone()).unwrap_or("");
        while let Some(first) = rest.chars().next() {
            let word = &rest[..rest.find(|c: char| !c.is_alphanumeric()).unwrap_or(rest.len())];
            let nearby = &written.as_bytes()[..written.len().min(word.len() + FARTHEST_WORD)];
            if let Some(skipped) = memchr::memmem::find(nearby, word.as_bytes()) {
                written = &written[skipped..];
            }
            let shared = common_length(rest, written);
            let piece = if shared >= word.len().max(1) {
                let origin = Origin::Verbatim(source.end - written.len());
                written = &written[shared..];
                Piece { text: &rest[..shared], origin }
            } else {
                Piece { text: &rest[..word.len().max(first.len_utf8())], origin: Origin::Unplaced }
            };
            rest = &rest[piece.text.len()..];
            pieces.push(piece);
        }
        pieces
    }
}

/// The length of what both texts start with.
fn common_length(one: &str, other: &str) -> usize {
    one.chars().zip(other.chars()).take_while(|(a, b)| a == b).map(|(c, _)| c.len_utf8()).sum()
}
