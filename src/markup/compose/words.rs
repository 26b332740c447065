//! Words, which go into the prose, into a heading or a piece of code, or nowhere.

use std::ops::Range;

use super::Composer;
use crate::config::BuiltInExclusion;
use crate::markup::builder::is_invisible;
use crate::markup::mapped::MappedText;
use crate::markup::{BlockKind, MarkKind, TextOffset};

pub(super) enum Destination {
    /// A heading, a title or a definition's value.
    Line(String),
    Code(String),
    Nowhere(BuiltInExclusion),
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
            None => self.builder.line_break(),
            Some(Destination::Line(gathered) | Destination::Code(gathered)) => gathered.push('\n'),
            Some(Destination::Nowhere(_)) => {}
        }
    }

    pub fn hard_break(&mut self, source: Range<usize>) {
        self.mark(MarkKind::HardBreak, "", source);
        self.line_break();
    }

    /// Markup inside a paragraph.
    pub fn markup(&mut self, source: Range<usize>) {
        if self.is_prose() && !source.is_empty() {
            self.builder.extend_paragraph(source.clone());
        }
        self.hide(source, BuiltInExclusion::Markup);
    }

    /// A mark that holds no prose, such as an image with its alt text.
    pub fn mark(&mut self, kind: MarkKind, words: &str, source: Range<usize>) {
        if self.is_prose() {
            self.builder.mark_with_words(kind, words, source);
        }
    }

    pub fn end_paragraph(&mut self) {
        self.end_paragraph_as(BlockKind::Paragraph);
    }

    pub(super) fn end_paragraph_as(&mut self, kind: BlockKind) {
        match self.destinations.last_mut() {
            None => {
                self.end_code_span(self.builder.source_end());
                self.builder.end_paragraph_as(kind);
            }
            Some(Destination::Line(gathered)) => gathered.push(' '),
            Some(Destination::Code(_) | Destination::Nowhere(_)) => {}
        }
    }

    pub(super) fn open_mark(&mut self, kind: MarkKind, source_start: usize) {
        match (self.destinations.last_mut(), kind, &mut self.code_span) {
            (Some(Destination::Line(gathered)), MarkKind::Code, _) => gathered.push('`'),
            (Some(_), ..) => {}
            (None, MarkKind::Code, CodeSpan::Outside) => {
                self.code_span = CodeSpan::Due { source_start, nested: 0 }
            }
            (None, MarkKind::Code, CodeSpan::Due { nested, .. } | CodeSpan::Open { nested, .. }) => {
                *nested += 1
            }
            (None, kind, CodeSpan::Outside) => self.builder.open_mark(kind, source_start),
            // Nothing can start between a backtick and the code's first word, so only a link's target is kept.
            (None, kind @ MarkKind::Link { .. }, CodeSpan::Due { .. } | CodeSpan::Open { .. }) => {
                self.builder.mark(kind, source_start..source_start);
            }
            (None, ..) => {}
        }
    }

    pub(super) fn close_mark(&mut self, kind: &MarkKind, source_end: usize) {
        match (self.destinations.last_mut(), kind, &mut self.code_span) {
            (Some(Destination::Line(gathered)), MarkKind::Code, _) => gathered.push('`'),
            (Some(_), ..) => {}
            (
                None,
                MarkKind::Code,
                CodeSpan::Due { nested: nested @ 1.., .. } | CodeSpan::Open { nested: nested @ 1.., .. },
            ) => {
                *nested -= 1;
            }
            (None, MarkKind::Code, _) => self.end_code_span(source_end),
            (None, kind, CodeSpan::Outside) => self.builder.close_mark(kind, source_end),
            (None, ..) => {}
        }
    }

    /// Code that is never closed is prose, lest it swallow a rule.
    pub(super) fn give_up_code_span(&mut self) {
        self.code_span = CodeSpan::Outside;
    }

    /// Whether words are gathered for something that makes an aside of all its source.
    pub(super) fn is_gathering(&self) -> bool {
        matches!(self.destinations.last(), Some(Destination::Line(_) | Destination::Code(_)))
    }

    /// Ends the last destination, and returns its words.
    pub(super) fn gathered(&mut self) -> String {
        match self.destinations.pop() {
            Some(Destination::Line(gathered)) => {
                gathered.replace(|c: char| is_invisible(c) && !c.is_whitespace(), "")
            }
            Some(Destination::Code(gathered)) => gathered,
            Some(Destination::Nowhere(_)) | None => String::new(),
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
            Some(Destination::Nowhere(reason)) if has_words => self.builder.aside(source, *reason),
            Some(Destination::Nowhere(_)) => {}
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
