//! How far each declaration reaches, by indentation: up over its attributes and comments, and down over its body.

use std::ops::Range;

use super::mask::COMMENT;
use super::patterns::{Declaration, Kind};
use super::{Language, Mask};

/// A line that starts with one of these goes on with the declaration above it, even at the same depth.
const CONTINUATIONS: [&str; 4] = ["{", ")", "]", "where"];

/// The lines of a mask.
pub(super) struct Lines<'a>(Vec<Line<'a>>);

struct Line<'a> {
    start: usize,
    indent: usize,
    /// What follows the indentation.
    rest: &'a [u8],
}

pub(super) struct Extent {
    /// From the first of the attributes and comments directly above it to the end of its declaration's line.
    pub head: Range<usize>,
    /// Where its body ends.
    pub end: usize,
    pub indent: usize,
    /// The position of the declaration that it stands in.
    pub parent: Option<usize>,
}

impl<'a> Lines<'a> {
    pub fn of(mask: &'a Mask) -> Self {
        let code = mask.bytes();
        let mut lines = Vec::new();
        let mut start = 0;
        for end in memchr::memchr_iter(b'\n', code).chain([code.len()]) {
            let rest = code[start..end].trim_ascii_start();
            lines.push(Line { start, indent: end - start - rest.len(), rest });
            start = end + 1;
        }
        Self(lines)
    }

    pub fn indent_at(&self, offset: usize) -> usize {
        self.0[self.position(offset)].indent
    }

    /// Where the first statement of a body ends, or else its head.
    pub fn end_of_opening(&self, extent: &Extent) -> usize {
        let body = self.0[self.position(extent.head.end) + 1..].iter();
        let mut statements =
            body.take_while(|line| line.start < extent.end).filter(|line| line.opens_statement());
        statements.next().map_or(extent.head.end, Line::end)
    }

    /// One for each of the declarations, which are in order and do not overlap.
    pub fn extents(&self, declarations: &[Declaration], language: Language) -> Vec<Extent> {
        let mut extents: Vec<Extent> = Vec::new();
        let mut open: Vec<usize> = Vec::new();
        let mut waiting = declarations.iter().peekable();
        // Up to here, the lines are part of a declaration, and of a test's declaration.
        let mut declared_to = 0;
        let mut last_test_end = 0;
        for (position, line) in self.0.iter().enumerate() {
            if line.start >= declared_to && line.opens_statement() {
                while let Some(ended) = open.pop_if(|last| extents[*last].indent >= line.indent) {
                    extents[ended].end = line.start;
                }
            }
            while let Some(declaration) = waiting.next_if(|next| next.span.start <= line.end()) {
                let start = if line.start < last_test_end {
                    declaration.span.start
                } else {
                    self.start_of_head(position, last_test_end, language)
                };
                let end_of_line = self.0[self.position(declaration.span.end)].end();
                let head_end = waiting.peek().map_or(end_of_line, |next| next.span.start.min(end_of_line));
                let parent = open.last().copied();
                open.push(extents.len());
                extents.push(Extent { head: start..head_end, end: usize::MAX, indent: line.indent, parent });
                declared_to = declaration.span.end;
                if declaration.kind == Kind::Test {
                    last_test_end = declaration.span.end;
                }
            }
        }
        extents
    }

    /// A blank line ends the head: the comment of a deleted test must not pass to the next one.
    fn start_of_head(&self, position: usize, earliest: usize, language: Language) -> usize {
        let declaration = &self.0[position];
        let is_attribute =
            |line: &Line<'_>| language.attribute_opener().is_some_and(|opener| line.starts_with(opener));
        let mut start = declaration.start;
        // Whether the lines passed since `start` can only be the rest of an attribute further up.
        let mut is_in_attribute = false;
        for line in self.0[..position].iter().rev() {
            if line.start < earliest || line.rest.is_empty() {
                break;
            }
            if line.indent > declaration.indent || line.starts_with(")") || line.starts_with("]") {
                is_in_attribute = true;
            } else if (is_attribute(line) && line.indent == declaration.indent)
                || (line.is_comment() && !is_in_attribute)
            {
                start = line.start;
                is_in_attribute = false;
            } else {
                break;
            }
        }
        start
    }

    fn position(&self, offset: usize) -> usize {
        self.0.partition_point(|line| line.start <= offset).saturating_sub(1)
    }
}

impl Line<'_> {
    fn end(&self) -> usize {
        self.start + self.indent + self.rest.len()
    }

    fn starts_with(&self, text: &str) -> bool {
        self.rest.starts_with(text.as_bytes())
    }

    /// True of a blank line too.
    fn is_comment(&self) -> bool {
        self.rest.iter().all(|byte| *byte == COMMENT || byte.is_ascii_whitespace())
    }

    fn opens_statement(&self) -> bool {
        !self.is_comment() && !CONTINUATIONS.iter().any(|opener| self.starts_with(opener))
    }
}
