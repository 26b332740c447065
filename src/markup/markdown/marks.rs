//! The marks that Markdown's inline elements and HTML's inline tags stand for.

use std::ops::Range;

use pulldown_cmark::{BlockQuoteKind, Event, LinkType, Tag as Element, TagEnd};

use super::MarkdownReader;
use super::tag::{Form, Role, Tag};
use crate::markup::MarkKind;
use crate::markup::entities::{decoded, entity};

impl MarkdownReader<'_> {
    pub(super) fn open_element_mark(&mut self, element: &Element<'_>, start: usize) {
        let kind = match element {
            Element::Emphasis => MarkKind::Emphasis,
            Element::Strong => MarkKind::Strong,
            Element::Strikethrough => MarkKind::Struck,
            Element::Link { link_type: LinkType::Email, dest_url, .. } => link(&format!("mailto:{dest_url}")),
            Element::Link { dest_url, .. } => link(dest_url),
            Element::Image { dest_url, .. } => image(dest_url),
            _ => return,
        };
        self.builder.open_mark(kind, start);
    }

    pub(super) fn close_element_mark(&mut self, element: TagEnd, end: usize) {
        let kind = match element {
            TagEnd::Emphasis => MarkKind::Emphasis,
            TagEnd::Strong => MarkKind::Strong,
            TagEnd::Strikethrough => MarkKind::Struck,
            TagEnd::Link => link(""),
            TagEnd::Image => image(""),
            _ => return,
        };
        self.builder.close_mark(&kind, end);
    }

    /// `<code>` is not among these, since it also changes the plain text.
    pub(super) fn tag_marks(&mut self, tag: Tag<'_>, source: Range<usize>) {
        self.tag_anchor(tag, source.clone());
        if tag.is_component() {
            return;
        }
        let value = |name: &str| tag.attribute_value(name).map(decoded);
        let kind = match (tag.role(), tag.name.to_ascii_lowercase().as_str()) {
            (Role::LineBreak, _) => return self.builder.mark(MarkKind::HardBreak, source),
            (Role::Struck, _) => MarkKind::Struck,
            (_, "em" | "i") => MarkKind::Emphasis,
            (_, "strong" | "b") => MarkKind::Strong,
            (_, "a") => match value("href") {
                None if tag.form != Form::Close => return,
                target => link(&target.unwrap_or_default()),
            },
            (_, "img") if tag.form != Form::Close => {
                let kind = image(&value("src").unwrap_or_default());
                return self.builder.mark_with_words(kind, &value("alt").unwrap_or_default(), source);
            }
            _ => return,
        };
        match tag.form {
            Form::Open => self.builder.open_mark(kind, source.start),
            Form::Close => self.builder.close_mark(&kind, source.end),
            Form::Empty => self.builder.mark(kind, source),
        }
    }

    pub(super) fn tag_anchor(&mut self, tag: Tag<'_>, source: Range<usize>) {
        if let Some(id) = tag.anchor() {
            self.builder.mark(MarkKind::Anchor { id: id.into() }, source);
        }
    }

    /// The title that GitHub shows for `> [!NOTE]` and its kin.
    pub(super) fn alert_title(&mut self, alert: BlockQuoteKind, at: usize) {
        let title = match alert {
            BlockQuoteKind::Note => "Note",
            BlockQuoteKind::Tip => "Tip",
            BlockQuoteKind::Important => "Important",
            BlockQuoteKind::Warning => "Warning",
            BlockQuoteKind::Caution => "Caution",
        };
        self.builder.mark_with_words(MarkKind::Strong, title, at..at);
    }
}

fn link(target: &str) -> MarkKind {
    MarkKind::Link { target: target.into() }
}

fn image(target: &str) -> MarkKind {
    MarkKind::Image { target: target.into() }
}

// The text of a heading as a browser has it, of which GitHub makes the anchor.
//
// It differs from the title: images, tags and comments are nothing, and white space is not folded.

/// GitHub shows these tags as text.
const FILTERED_TAGS: [&str; 9] =
    ["title", "textarea", "style", "xmp", "iframe", "noembed", "noframes", "script", "plaintext"];

#[derive(Default)]
pub(super) struct Shown {
    pub text: String,
    open_images: usize,
}

impl Shown {
    pub fn start_image(&mut self) {
        self.open_images += 1;
    }

    pub fn end_image(&mut self) {
        self.open_images = self.open_images.saturating_sub(1);
    }

    pub fn add(&mut self, event: &Event<'_>) {
        match event {
            _ if self.open_images > 0 => {}
            Event::Text(words) | Event::Code(words) => self.text.push_str(words),
            Event::InlineHtml(html) => self.add_html(html),
            _ => {}
        }
    }

    pub fn add_html(&mut self, html: &str) {
        let mut rest = html;
        while let Some(at) = rest.find(['<', '&']) {
            self.text.push_str(&rest[..at]);
            rest = &rest[at..];
            rest = &rest[self.add_markup(rest)..];
        }
        self.text.push_str(rest);
    }

    /// Adds the comment, tag or entity that the HTML starts with, or else its first byte. Returns its length.
    fn add_markup(&mut self, html: &str) -> usize {
        if html.starts_with("<!--") {
            return html.find("-->").map_or(html.len(), |end| end + "-->".len());
        }
        if let Some(tag) = Tag::parse(html)
            && !FILTERED_TAGS.iter().any(|name| tag.name.eq_ignore_ascii_case(name))
        {
            return tag.len;
        }
        if let Some((length, meaning)) = entity(html) {
            self.text.push_str(&meaning);
            return length;
        }
        self.text.push_str(&html[..1]);
        1
    }
}
