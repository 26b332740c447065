//! How far each declaration reaches, by indentation: up over its attributes and comments, and down over its body.

use std::ops::Range;

use super::mask::COMMENT;
use super::patterns::{Declaration, Kind};
use super::{Language, Mask};
use crate::base::text::LINE_BREAKS;

/// In bytes. Few files have shorter lines on average.
const SHORT_LINE: usize = 16;

/// The lines of a mask.
pub(super) struct Lines<'a>(pub Vec<Line<'a>>);

pub(super) struct Line<'a> {
    pub start: usize,
    pub indent: usize,
    /// What follows the indentation.
    pub rest: &'a [u8],
    content: Content,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Content {
    /// A comment, or a blank line.
    Comment,
    /// It goes on with the declaration above it, even at the same depth.
    Continuation,
    /// `}` or `end`, and whatever follows a brace.
    Closer,
    Statement,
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
        let mut lines = Vec::with_capacity(code.len() / SHORT_LINE + 1);
        let mut start = 0;
        for end in LINE_BREAKS.iter(code) {
            lines.push(Line::new(start, &code[start..end]));
            start = end + 1;
        }
        lines.push(Line::new(start, &code[start..]));
        Self(lines)
    }

    pub fn indent_at(&self, offset: usize) -> usize {
        self.0[self.position(offset)].indent
    }

    /// That of the statements that stand directly in its body, if it has any.
    pub fn indent_of_body(&self, extent: &Extent) -> Option<usize> {
        let body = self.0[self.position(extent.head.end) + 1..].iter();
        let first = body.take_while(|line| line.start < extent.end).find(|line| line.opens_statement());
        first.map(|line| line.indent)
    }

    /// The line that closes its body with a brace, if one does.
    pub fn closing_line(&self, extent: &Extent) -> Option<Range<usize>> {
        let line = &self.0[self.position(extent.end)];
        (line.start == extent.end && line.indent == extent.indent && line.starts_with("}"))
            .then(|| line.start..line.end())
    }

    /// The position of the first line of its head that is no comment.
    pub fn first_statement(&self, extent: &Extent) -> usize {
        let start = self.position(extent.head.start);
        start + self.0[start..].iter().position(|line| !line.is_comment()).unwrap_or(0)
    }

    /// Past its body and the line that closes that. Of several tests on one line, each ends where the next starts.
    pub fn end_of_code(&self, extent: &Extent) -> usize {
        if extent.head.end < self.0[self.position(extent.head.end)].end() {
            return extent.head.end;
        }
        let next = &self.0[self.position(extent.end)];
        if extent.end == next.start && next.ends_what_is_at(extent.indent) {
            next.start.max(extent.head.end)
        } else {
            next.end()
        }
    }

    /// The position of the first line that no longer stands in the one at `position`.
    pub fn past_block(&self, position: usize) -> usize {
        let indent = self.0[position].indent;
        let below = self.0[position + 1..].iter().position(|line| line.ends_what_is_at(indent));
        below.map_or(self.0.len(), |below| position + 1 + below)
    }

    /// One for each of the declarations, which are in order and do not overlap.
    pub fn extents(&self, declarations: &[Declaration], language: Language) -> Vec<Extent> {
        let mut extents: Vec<Extent> = Vec::new();
        let mut open: Vec<usize> = Vec::new();
        let mut waiting = declarations.iter().peekable();
        // Up to here, the lines are part of a declaration, and of a test's declaration.
        let mut declared_to = 0;
        let mut last_test_end = 0;
        let first = declarations.first().map_or(0, |first| self.position(first.span.start));
        for (position, line) in self.0.iter().enumerate().skip(first) {
            if open.is_empty() && waiting.peek().is_none() {
                break;
            }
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
    pub fn start_of_head(&self, position: usize, earliest: usize, language: Language) -> usize {
        let declaration = &self.0[position];
        let is_attribute =
            |line: &Line<'_>| language.attribute_opener().is_some_and(|opener| line.starts_with(opener));
        let mut start = declaration.start;
        // Whether the lines passed since `start` can only be the rest of an attribute further up.
        let mut is_in_attribute = false;
        for line in self.0[..position].iter().rev() {
            if line.start < earliest || (line.rest.is_empty() && !is_in_attribute) {
                break;
            }
            if is_in_attribute && line.is_comment() {
                continue;
            }
            if line.indent > declaration.indent || line.starts_with(")") || line.starts_with("]") {
                is_in_attribute = true;
            } else if (is_attribute(line) && line.indent == declaration.indent) || line.is_comment() {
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

impl<'a> Line<'a> {
    #[inline(always)]
    fn new(start: usize, whole: &'a [u8]) -> Self {
        let rest = whole.trim_ascii_start();
        let content = match rest {
            [] => Content::Comment,
            [COMMENT, ..] if is_all_comment(rest) => Content::Comment,
            [b'{' | b')' | b']', ..] | b"where" => Content::Continuation,
            [b'w', ..] if rest.starts_with(b"where ") && !rest.starts_with(b"where =") => {
                Content::Continuation
            }
            [b'}', ..] => Content::Closer,
            [b'e', ..] if rest.trim_ascii_end() == b"end" => Content::Closer,
            _ => Content::Statement,
        };
        Self { start, indent: whole.len() - rest.len(), rest, content }
    }

    pub fn end(&self) -> usize {
        self.start + self.indent + self.rest.len()
    }

    fn starts_with(&self, text: &str) -> bool {
        self.rest.starts_with(text.as_bytes())
    }

    /// True of a blank line too.
    pub fn is_comment(&self) -> bool {
        self.content == Content::Comment
    }

    /// A line that closes a block still belongs to it.
    pub fn ends_what_is_at(&self, indent: usize) -> bool {
        (self.opens_statement() && self.indent < indent) || (self.opens_block() && self.indent == indent)
    }

    pub fn opens_statement(&self) -> bool {
        matches!(self.content, Content::Closer | Content::Statement)
    }

    /// Whether it is a statement that closes nothing.
    pub fn opens_block(&self) -> bool {
        self.content == Content::Statement
    }
}

#[inline(always)]
fn is_all_comment(painted: &[u8]) -> bool {
    const EIGHT: [u8; 8] = [COMMENT; 8];
    // Nearly always a comment runs to the end of its line, which is quick to see.
    (painted.ends_with(&EIGHT) && painted.as_chunks().0.iter().all(|eight| *eight == EIGHT))
        || painted.iter().all(|byte| *byte == COMMENT || byte.is_ascii_whitespace())
}
