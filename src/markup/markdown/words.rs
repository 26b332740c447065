//! What stands in a line of Markdown: its words, and the marks around them.

use std::ops::Range;

use pulldown_cmark::{Event, LinkType, Tag, TagEnd};

use super::{Events, MarkdownReader};
use crate::base::finding::Result;
use crate::config::BuiltInExclusion;
use crate::markup::MarkKind;
use crate::markup::mapped::MappedText;

impl MarkdownReader<'_> {
    pub(super) fn start_mark(&mut self, tag: &Tag<'_>, start: usize) {
        let kind = match tag {
            Tag::Emphasis => MarkKind::Emphasis,
            Tag::Strong => MarkKind::Strong,
            Tag::Link { link_type, dest_url, .. } => {
                self.link_text_ends.push(start);
                let scheme = if *link_type == LinkType::Email { "mailto:" } else { "" };
                MarkKind::Link { target: [scheme, dest_url].concat().into() }
            }
            _ => return,
        };
        self.tree.composer.cover(start..start);
        self.tree.composer.open_mark(kind, start);
    }

    pub(super) fn end_mark(&mut self, tag: TagEnd, end: usize) {
        let composer = &mut self.tree.composer;
        let kind = match tag {
            TagEnd::Emphasis => MarkKind::Emphasis,
            TagEnd::Strong => MarkKind::Strong,
            _ => {
                // What follows a link's text is its destination and title.
                composer.hide(self.link_text_ends.pop().unwrap_or(end)..end, BuiltInExclusion::Markup);
                MarkKind::Link { target: Box::default() }
            }
        };
        composer.cover(end..end);
        composer.close_mark(&kind, end);
    }

    /// Takes the events of its alt text.
    pub(super) fn image(&mut self, target: &str, source: Range<usize>, events: &mut Events<'_>) {
        let mut alt = String::new();
        let mut nested = 0_usize;
        for (event, _) in events {
            match event {
                Event::Start(_) => nested += 1,
                Event::End(_) if nested == 0 => break,
                Event::End(_) => nested -= 1,
                Event::Text(words) | Event::Code(words) => alt.push_str(&words),
                _ => alt.push(' '),
            }
        }
        self.tree.composer.mark(MarkKind::Image { target: target.into() }, &alt, source.clone());
        self.tree.composer.markup(source);
    }

    pub(super) fn inline(
        &mut self,
        event: Event<'_>,
        input: &MappedText<'_>,
        range: Range<usize>,
        source: Range<usize>,
    ) -> Result<()> {
        if let Some(text_end) = self.link_text_ends.last_mut() {
            *text_end = source.end;
        }
        let is_in_html = self.is_in_html();
        let composer = &mut self.tree.composer;
        match event {
            Event::InlineHtml(_) | Event::Html(_) => self.inline_html(input, range)?,
            Event::SoftBreak => composer.line_break(),
            Event::HardBreak => composer.hard_break(source),
            Event::FootnoteReference(name) => {
                composer.mark(MarkKind::FootnoteReference { name: (*name).into() }, &name, source.clone());
                composer.markup(source);
            }
            Event::TaskListMarker(is_done) => {
                if let Some(builder) = composer.prose() {
                    builder.aside_words(if is_done { "☑ " } else { "☐ " }, source.clone());
                }
                composer.cover(source);
            }
            Event::Code(code) => self.code_span(&code, input, range),
            Event::Text(text) => {
                // The parser leaves the backslash of an escape out of every event.
                if input.text[..range.start].ends_with('\\') {
                    composer.cover(input.source_range(range.start - 1..range.start));
                }
                if is_in_html && input.text[range.clone()].contains('&') {
                    self.text_of_page(input, range);
                } else if input.text[range.clone()] == *text {
                    composer.passage(input, range);
                } else {
                    composer.respelt(&text, source.clone());
                    composer.cover(source);
                }
            }
            _ => {}
        }
        Ok(())
    }
}
