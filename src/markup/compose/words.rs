//! Words, which go into the prose, into a heading or a piece of code, or nowhere.

use std::ops::Range;

use super::Composer;
use crate::base::Text;
use crate::config::BuiltInExclusion;
use crate::markup::builder::{Builder, is_invisible};
use crate::markup::mapped::MappedText;
use crate::markup::{MarkKind, TextOffset};

pub(super) enum Destination {
    /// A title or a definition's value.
    Line(String),
    Heading(HeadingText),
    Code(String),
    /// They are seen, but are no prose.
    Struck,
    Nowhere(BuiltInExclusion),
}

#[derive(Default)]
pub(super) struct HeadingText {
    pub title: String,
    /// As a browser has it, of which GitHub makes the anchor: breaks and images are nothing, and no space is folded.
    pub shown: String,
    /// The first id within it.
    pub anchor: Option<Text>,
}

/// Its backticks go into the plain text with its first word, so that an empty one leaves none.
#[derive(Clone, Copy)]
pub(super) enum CodeSpan {
    Outside,
    Due { source_start: usize, nested: usize },
    Open { start: TextOffset, nested: usize },
}

impl Composer<'_> {
    pub fn is_prose(&self) -> bool {
        self.destinations.is_empty()
    }

    pub fn is_heading(&self) -> bool {
        matches!(self.destinations.last(), Some(Destination::Heading(_)))
    }

    /// The builder itself, for what only Markdown has. None where its words would be no plain prose.
    pub(in crate::markup) fn prose(&mut self) -> Option<&mut Builder> {
        (self.is_prose() && matches!(self.code_span, CodeSpan::Outside)).then(|| {
            self.writings += 1;
            &mut self.builder
        })
    }

    /// Text that stands in the source at this offset, letter for letter.
    pub fn words(&mut self, text: &str, at: usize) {
        if self.goes_into_prose(text, at..at + text.len()) {
            self.builder.words(text, at);
        }
    }

    /// Text that this source spells in another way.
    pub fn respelt(&mut self, text: &str, source: Range<usize>) {
        if self.goes_into_prose(text, source.clone()) {
            self.builder.respelt(text, source);
        }
    }

    /// Words in the shape of a tag, such as `<name>`. A browser drops them, and so does a heading's anchor.
    pub fn placeholder(&mut self, passage: &MappedText<'_>, range: Range<usize>) {
        let shown = self.heading_text().map(|heading| heading.shown.len());
        self.passage(passage, range);
        if let Some((heading, length)) = self.heading_text().zip(shown) {
            heading.shown.truncate(length);
        }
    }

    /// The name of something, such as a reference's target. As in code, a keyword in it is no rule.
    pub fn name(&mut self, name: &str, source: Range<usize>) {
        let start = self.builder.text_end();
        self.respelt(name, source);
        if self.is_prose() && matches!(self.code_span, CodeSpan::Outside) && !name.trim().is_empty() {
            self.builder.code_span_from(start);
        }
    }

    pub fn passage(&mut self, passage: &MappedText<'_>, range: Range<usize>) {
        let mut done = range.start;
        for piece in passage.pieces_in(range.clone()) {
            if done < piece.range.start {
                self.line_break();
            }
            done = piece.range.end;
            self.words(&passage.text[piece.range], piece.source_start);
        }
        if done < range.end {
            self.line_break();
        }
    }

    pub fn line_break(&mut self) {
        match self.destinations.last_mut() {
            None => return self.builder.line_break(),
            Some(Destination::Line(gathered) | Destination::Code(gathered)) => gathered.push('\n'),
            Some(Destination::Heading(heading)) => heading.title.push('\n'),
            Some(Destination::Struck | Destination::Nowhere(_)) => {}
        }
        if self.is_seen() {
            self.builder.aside_space();
        }
    }

    pub fn hard_break(&mut self, source: Range<usize>) {
        self.mark(MarkKind::HardBreak, "", source);
        self.line_break();
    }

    /// Markup inside a paragraph.
    pub fn markup(&mut self, source: Range<usize>) {
        if !source.is_empty() {
            self.cover(source.clone());
        }
        self.hide(source, BuiltInExclusion::Markup);
    }

    /// Makes this source a part of the paragraph.
    pub fn cover(&mut self, source: Range<usize>) {
        if self.is_prose() {
            self.builder.extend_paragraph(source);
        }
    }

    /// A mark that holds no prose, such as an image with its alt text.
    pub fn mark(&mut self, kind: MarkKind, words: &str, source: Range<usize>) {
        if let (MarkKind::Image { .. }, Some(heading)) = (&kind, self.heading_text()) {
            heading.title.push_str(words);
        }
        if self.is_seen() {
            self.builder.mark_with_words(kind, words, source);
        }
    }

    pub fn end_paragraph(&mut self) {
        match self.destinations.last() {
            None => {
                self.end_code_span(self.builder.source_end());
                self.builder.end_paragraph();
            }
            Some(Destination::Code(_)) => {}
            Some(_) => self.line_break(),
        }
    }

    pub fn open_mark(&mut self, kind: MarkKind, source_start: usize) {
        if !self.is_prose() {
            self.gather_backtick(&kind);
            if self.is_seen() {
                self.builder.open_mark(kind, source_start);
            }
            return;
        }
        match (kind, &mut self.code_span) {
            (MarkKind::Code, CodeSpan::Outside) => self.code_span = CodeSpan::Due { source_start, nested: 0 },
            (MarkKind::Code, CodeSpan::Due { nested, .. } | CodeSpan::Open { nested, .. }) => *nested += 1,
            (kind, CodeSpan::Outside) => self.builder.open_mark(kind, source_start),
            // Nothing can start between a backtick and the code's first word, so only a link's target is kept.
            (kind @ MarkKind::Link { .. }, _) => self.builder.mark(kind, source_start..source_start),
            _ => {}
        }
    }

    /// Closes the innermost open mark of this kind, whatever its target.
    pub fn close_mark(&mut self, kind: &MarkKind, source_end: usize) {
        if !self.is_prose() {
            self.gather_backtick(kind);
            if self.is_seen() {
                self.builder.close_mark(kind, source_end);
            }
            return;
        }
        match (kind, &mut self.code_span) {
            (
                MarkKind::Code,
                CodeSpan::Due { nested: nested @ 1.., .. } | CodeSpan::Open { nested: nested @ 1.., .. },
            ) => *nested -= 1,
            (MarkKind::Code, _) => self.end_code_span(source_end),
            (kind, CodeSpan::Outside) => self.builder.close_mark(kind, source_end),
            _ => {}
        }
    }

    fn gather_backtick(&mut self, kind: &MarkKind) {
        if let (
            MarkKind::Code,
            Some(Destination::Line(title) | Destination::Heading(HeadingText { title, .. })),
        ) = (kind, self.destinations.last_mut())
        {
            title.push('`');
        }
    }

    /// Whether marks are kept, for the report to draw.
    fn is_seen(&self) -> bool {
        let is_seen = |destination| matches!(destination, &Destination::Heading(_) | &Destination::Struck);
        self.destinations.last().is_none_or(is_seen) && self.destinations.first().is_none_or(is_seen)
    }

    pub(super) fn heading_text(&mut self) -> Option<&mut HeadingText> {
        match self.destinations.last_mut() {
            Some(Destination::Heading(heading)) => Some(heading),
            _ => None,
        }
    }

    /// Code that is never closed is prose, lest it swallow a rule.
    pub(super) fn give_up_code_span(&mut self) {
        self.code_span = CodeSpan::Outside;
    }

    /// Whether words are gathered for something that makes an aside of all its source.
    pub(super) fn is_gathering(&self) -> bool {
        matches!(
            self.destinations.last(),
            Some(Destination::Line(_) | Destination::Heading(_) | Destination::Code(_))
        )
    }

    /// Ends the last destination, and returns its words.
    pub(super) fn gathered(&mut self) -> String {
        match self.destinations.pop() {
            Some(Destination::Line(title) | Destination::Heading(HeadingText { title, .. })) => {
                title.replace(|c: char| is_invisible(c) && !c.is_whitespace(), "")
            }
            Some(Destination::Code(gathered)) => gathered,
            Some(Destination::Struck | Destination::Nowhere(_)) | None => String::new(),
        }
    }

    /// Prepares the prose for the text, or else gives the text to its destination.
    fn goes_into_prose(&mut self, text: &str, source: Range<usize>) -> bool {
        let has_words = !text.trim_start().is_empty();
        if has_words {
            self.writings += 1;
        }
        match self.destinations.last_mut() {
            Some(Destination::Line(gathered) | Destination::Code(gathered)) => gathered.push_str(text),
            Some(Destination::Heading(heading)) => {
                heading.title.push_str(text);
                heading.shown.push_str(text);
            }
            Some(Destination::Nowhere(BuiltInExclusion::Markup)) if has_words => {
                self.directive(source.clone())
            }
            Some(Destination::Nowhere(reason)) if has_words => self.builder.aside(source.clone(), *reason),
            Some(Destination::Struck | Destination::Nowhere(_)) => {}
            None => {
                if let CodeSpan::Due { source_start, nested } = self.code_span
                    && has_words
                {
                    if text.starts_with(char::is_whitespace) {
                        self.builder.space();
                    }
                    self.builder.open_mark(MarkKind::Code, source_start);
                    self.code_span = CodeSpan::Open { start: self.builder.opener("`", source_start), nested };
                }
                return true;
            }
        }
        if self.is_seen() {
            self.builder.aside_words(text, source);
        }
        false
    }

    fn end_code_span(&mut self, source_end: usize) {
        if let CodeSpan::Open { start, .. } = std::mem::replace(&mut self.code_span, CodeSpan::Outside) {
            self.builder.closer("`", source_end);
            self.builder.code_span_from(start);
            self.builder.close_mark(&MarkKind::Code, source_end);
        }
    }
}
