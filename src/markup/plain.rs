//! The text that a reader sees, and where in the source each piece of it stands.

use std::ops::{Add, Index, Range, Sub};
use std::sync::Arc;

use super::builder::Builder;
use super::lines::{fence, list_marker, plain_lines};
use super::{CodeIndex, Document};
use crate::base::finding::Source;

/// The text of all paragraphs, one to a line: no markup, entities decoded, white space folded.
#[derive(Default)]
pub struct PlainText(String);

/// A byte offset into a [`PlainText`]. Files are limited to far less than 4 GiB, so it fits in 32 bits.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct TextOffset(u32);

/// A part of a [`PlainText`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct TextSpan {
    pub start: TextOffset,
    pub end: TextOffset,
}

/// A part of the plain text that stands in the source letter for letter.
///
/// Text that the source spells in another way, such as an entity, has an empty run at its start.
#[derive(Clone, Copy, Debug)]
pub struct Run {
    pub text: TextSpan,
    source_start: u32,
}

/// Code spans, in order.
#[derive(Clone, Copy)]
pub struct CodeSpans<'a>(pub &'a [TextSpan]);

impl PlainText {
    pub fn as_str(&self) -> &str {
        &self.0
    }

    /// The span of the whole text.
    pub fn span(&self) -> TextSpan {
        TextOffset::default().to(self.end())
    }

    pub fn end(&self) -> TextOffset {
        TextOffset::default() + self.0.len()
    }

    pub(super) fn push(&mut self, text: &str) -> TextSpan {
        let start = self.end();
        self.0.push_str(text);
        start.to(self.end())
    }
}

impl Index<TextSpan> for PlainText {
    type Output = str;

    fn index(&self, span: TextSpan) -> &str {
        &self.0[span.start.0 as usize..span.end.0 as usize]
    }
}

impl TextOffset {
    pub fn to(self, end: Self) -> TextSpan {
        TextSpan { start: self, end }
    }
}

impl Add<usize> for TextOffset {
    type Output = Self;

    fn add(self, bytes: usize) -> Self {
        Self(self.0 + bytes as u32)
    }
}

impl Sub for TextOffset {
    type Output = usize;

    fn sub(self, earlier: Self) -> usize {
        (self.0 - earlier.0) as usize
    }
}

impl TextSpan {
    pub fn len(self) -> usize {
        self.end - self.start
    }

    pub fn is_empty(self) -> bool {
        self.start == self.end
    }

    /// The span of some bytes of this span's own text.
    pub fn part(self, bytes: Range<usize>) -> Self {
        (self.start + bytes.start).to(self.start + bytes.end)
    }

    /// The bytes that this span takes in the text of a span around it.
    pub fn bytes_in(self, outer: Self) -> Range<usize> {
        self.start - outer.start..self.end - outer.start
    }
}

impl Run {
    pub(super) fn new(text: TextSpan, source_start: usize) -> Self {
        Self { text, source_start: source_start as u32 }
    }

    pub fn source(&self) -> Range<usize> {
        let start = self.source_start as usize;
        start..start + self.text.len()
    }

    /// Where an offset stands in the source or, if it is outside this run, where the run's nearer end does.
    pub(super) fn source_nearest(&self, offset: TextOffset) -> usize {
        self.source().start + (offset.clamp(self.text.start, self.text.end) - self.text.start)
    }
}

impl CodeSpans<'_> {
    pub fn contain(self, offset: TextOffset) -> bool {
        let next = self.0.partition_point(|span| span.end <= offset);
        self.0.get(next).is_some_and(|span| span.start <= offset)
    }
}

// Text that a reader sees, in pieces that each know their place in the source.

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

// Prose inside code and comments, without the markers that open its lines.

/// A marker comes before any shorter one that it starts with.
const MARKERS: [(&str, LineStyle); 13] = [
    ("<!--", LineStyle::Unmarked),
    ("/**", LineStyle::BlockComment),
    ("/*", LineStyle::BlockComment),
    ("*/", LineStyle::BlockCommentEnd),
    ("*", LineStyle::BlockComment),
    ("///", LineStyle::LineComment("///")),
    ("//!", LineStyle::LineComment("//!")),
    ("//", LineStyle::LineComment("//")),
    ("#", LineStyle::LineComment("#")),
    ("--", LineStyle::LineComment("--")),
    (";", LineStyle::LineComment(";")),
    ("%", LineStyle::LineComment("%")),
    ("~~", LineStyle::Unmarked),
];
const CLOSERS: [&str; 3] = ["*/", "-->", "~~"];

/// Only lines of one style make a paragraph together.
#[derive(Clone, Copy, PartialEq, Eq)]
enum LineStyle {
    Unmarked,
    BlockComment,
    BlockCommentEnd,
    LineComment(&'static str),
}

pub(super) fn read(source: &Arc<Source>, range: Range<usize>) -> Document {
    let mut builder = Builder::new(source);
    let mut previous_style = LineStyle::Unmarked;
    for (_, line) in plain_lines(&source.text()[range]) {
        let content = line.trim_start_matches([' ', '\t', '>']);
        let (style, text) = split_marker(content);
        let text = without_closers(text);
        let item = list_marker(text).map(|(_, rest)| rest);
        let is_fence = fence(content).is_some();
        let is_doc_tag = text.starts_with('@');
        if style != previous_style || is_fence || is_doc_tag || item.is_some() || text.is_empty() {
            builder.end_paragraph();
        }
        previous_style = style;
        let words = item.unwrap_or(text);
        builder.words(words, source.offset_of(words));
        if is_fence {
            builder.end_paragraph();
        } else {
            builder.line_break();
        }
    }
    builder.finish()
}

fn split_marker(line: &str) -> (LineStyle, &str) {
    for (marker, style) in MARKERS {
        if let Some(text) = line.strip_prefix(marker) {
            // `###`, `;;` and `---` are one marker each.
            let repeats_marker = |c: char| matches!(c, '#' | ';' | '-') && marker.ends_with(c);
            return (style, text.trim_start_matches(repeats_marker).trim_start());
        }
    }
    (LineStyle::Unmarked, line.trim_start())
}

fn without_closers(line: &str) -> &str {
    let mut text = line.trim_end();
    for closer in CLOSERS {
        text = text.trim_end_matches(closer);
    }
    text
}
