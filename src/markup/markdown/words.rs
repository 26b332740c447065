//! The words of Markdown, which go into a paragraph, into a heading or nowhere.

use std::ops::Range;

use pulldown_cmark::{Event, Tag, TagEnd};

use super::marks::Shown;
use super::{Built, MarkdownReader};
use crate::base::text::fold;
use crate::config::BuiltInExclusion;
use crate::markup::builder::is_invisible;
use crate::markup::mapped::MappedText;
use crate::markup::section::{Anchoring, MarkdownAnchors};
use crate::markup::{BlockKind, MarkKind};

/// Where the next words go.
pub(super) enum Destination {
    Paragraph,
    Heading {
        start: usize,
        depth: usize,
        text: String,
        anchor: Option<String>,
        shown: Shown,
    },
    /// They are no prose, as in an image or struck-through text.
    Aside {
        start: usize,
        reason: BuiltInExclusion,
        /// How many further asides are open inside it.
        nested: usize,
    },
}

impl MarkdownReader<'_> {
    pub(super) fn start_inline(&mut self, tag: &Tag<'_>, start: usize) {
        self.builder.extend_paragraph(start..start);
        self.open_element_mark(tag, start);
        if let (Tag::Image { .. }, Some(shown)) = (tag, self.shown_heading()) {
            shown.start_image();
        }
        match tag {
            Tag::Strikethrough => self.start_aside(start, BuiltInExclusion::StruckThrough),
            Tag::Image { .. } => self.start_aside(start, BuiltInExclusion::Markup),
            Tag::Link { .. } => self.link_text_ends.push(start),
            _ => {}
        }
    }

    pub(super) fn end_inline(&mut self, tag: TagEnd, end: usize) {
        self.builder.extend_paragraph(end..end);
        self.close_element_mark(tag, end);
        if let (TagEnd::Image, Some(shown)) = (tag, self.shown_heading()) {
            shown.end_image();
        }
        match tag {
            TagEnd::Strikethrough | TagEnd::Image => self.end_aside(end),
            // What follows a link's text is its destination and title.
            TagEnd::Link => {
                let text_end = self.link_text_ends.pop().unwrap_or(end);
                self.builder.aside(text_end..end, BuiltInExclusion::Markup);
            }
            _ => {}
        }
    }

    pub(super) fn inline(
        &mut self,
        event: Event<'_>,
        input: &MappedText<'_>,
        range: Range<usize>,
        source: Range<usize>,
    ) -> Built {
        if let Some(text_end) = self.link_text_ends.last_mut() {
            *text_end = source.end;
        }
        if let Some(shown) = self.shown_heading() {
            shown.add(&event);
        }
        match event {
            Event::InlineHtml(_) | Event::Html(_) => return self.inline_html(input, range),
            Event::SoftBreak | Event::HardBreak => {
                if event == Event::HardBreak {
                    self.builder.mark(MarkKind::HardBreak, source.clone());
                }
                self.line_break(source.start);
                return Ok(());
            }
            Event::FootnoteReference(name) => {
                let kind = MarkKind::FootnoteReference { name: (*name).into() };
                self.builder.mark_with_words(kind, &name, source.clone());
                self.builder.aside(source.clone(), BuiltInExclusion::Markup);
            }
            Event::TaskListMarker(is_done) => {
                self.builder.aside_words(if is_done { "☑ " } else { "☐ " }, source.clone());
            }
            Event::Code(code) => self.code_span(&code, input, range),
            Event::Text(text) => {
                // The parser leaves the backslash of an escape out of every event.
                if input.text[..range.start].ends_with('\\') {
                    self.builder.extend_paragraph(input.source_range(range.start - 1..range.start));
                }
                self.text(&text, input, range);
            }
            _ => {}
        }
        self.builder.extend_paragraph(source);
        Ok(())
    }

    /// Adds text that is written, perhaps in another spelling, at this range.
    pub(super) fn text(&mut self, text: &str, input: &MappedText<'_>, range: Range<usize>) {
        match &mut self.destination {
            Destination::Heading { text: heading, .. } => {
                heading.push_str(text);
                self.builder.aside_words(text, input.source_range(range));
            }
            Destination::Aside { .. } => self.builder.aside_words(text, input.source_range(range)),
            Destination::Paragraph if input.text[range.clone()] == *text => self.written_text(input, range),
            Destination::Paragraph => self.builder.decoded(text, input.source_start(range.start)),
        }
    }

    pub(super) fn line_break(&mut self, at: usize) {
        match &mut self.destination {
            Destination::Heading { text, .. } => {
                text.push(' ');
                self.builder.aside_words(" ", at..at);
            }
            Destination::Aside { .. } => self.builder.aside_words(" ", at..at),
            Destination::Paragraph => self.builder.line_break(),
        }
    }

    /// Ends whatever takes words. If that is a paragraph, it becomes a block of this kind.
    pub(super) fn end_words(&mut self, end: usize, kind: BlockKind) {
        self.end_heading_or_aside(end);
        self.open_code = None;
        self.builder.end_paragraph_as(kind);
    }

    pub(super) fn start_heading(&mut self, start: usize, depth: usize, anchor: Option<&str>) {
        self.end_words(start, BlockKind::Paragraph);
        let anchor = anchor.map(str::to_owned);
        self.destination =
            Destination::Heading { start, depth, text: String::new(), anchor, shown: Shown::default() };
    }

    pub(super) fn shown_heading(&mut self) -> Option<&mut Shown> {
        match &mut self.destination {
            Destination::Heading { shown, .. } => Some(shown),
            Destination::Paragraph | Destination::Aside { .. } => None,
        }
    }

    pub(super) fn start_aside(&mut self, start: usize, reason: BuiltInExclusion) {
        match &mut self.destination {
            Destination::Heading { .. } => {}
            Destination::Aside { nested, .. } => *nested += 1,
            Destination::Paragraph => self.destination = Destination::Aside { start, reason, nested: 0 },
        }
    }

    pub(super) fn end_aside(&mut self, end: usize) {
        match &mut self.destination {
            Destination::Aside { nested: 0, .. } => self.end_heading_or_aside(end),
            Destination::Aside { nested, .. } => *nested -= 1,
            Destination::Heading { .. } | Destination::Paragraph => {}
        }
    }

    pub(super) fn end_heading_or_aside(&mut self, end: usize) {
        match std::mem::replace(&mut self.destination, Destination::Paragraph) {
            Destination::Aside { start, reason, .. } => self.builder.aside(start..end, reason),
            Destination::Heading { start, depth, text, anchor, shown } => {
                let text = fold(&text.replace(is_invisible, ""));
                let (title, braced) = match split_braced_anchor(&text) {
                    Some((title, braced)) => (title, Some(braced.to_owned())),
                    None => (text.as_str(), None),
                };
                let anchors = MarkdownAnchors { shown: shown.text, tagged: anchor, braced };
                self.builder.heading(start..end, depth, title, Anchoring::Markdown(anchors));
            }
            Destination::Paragraph => {}
        }
    }

    fn written_text(&mut self, input: &MappedText<'_>, range: Range<usize>) {
        let mut done = range.start;
        for piece in input.pieces_in(range) {
            let filler = &input.text[done..piece.range.start];
            if filler.contains('\n') {
                self.builder.line_break();
            }
            done = piece.range.end;
            self.builder.words(&input.text[piece.range], piece.source_start);
        }
    }
}

/// `Title {#anchor}`. Other braces, as in `GET /users/{id}`, are part of the title.
fn split_braced_anchor(heading: &str) -> Option<(&str, &str)> {
    let (title, inner) = heading.strip_suffix('}')?.rsplit_once('{')?;
    let anchor = inner.trim_start_matches(':').split_whitespace().next()?.strip_prefix('#')?;
    Some((title.trim_end(), anchor))
}
