//! A document's plain text, and offsets into it.

use std::ops::{Add, Index, Range, Sub};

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
