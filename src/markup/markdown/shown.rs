//! The text of a heading as a browser has it, of which GitHub makes the anchor.
//!
//! It differs from the title: images, tags and comments are nothing, and white space is not folded.

use pulldown_cmark::Event;

use super::inline;
use super::tag::Tag;

/// GitHub shows these tags as text.
const FILTERED_TAGS: [&str; 9] =
    ["title", "textarea", "style", "xmp", "iframe", "noembed", "noframes", "script", "plaintext"];
/// In bytes. No entity that HTML names is longer.
const LONGEST_ENTITY: usize = 35;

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
        if let Some(entity) = entity_at(html) {
            inline::each_event(entity, |event, _| self.add(&event));
            return entity.len();
        }
        self.text.push_str(&html[..1]);
        1
    }
}

pub fn entity_at(html: &str) -> Option<&str> {
    let name = html.strip_prefix('&')?.bytes().take(LONGEST_ENTITY);
    let length = name.take_while(|byte| byte.is_ascii_alphanumeric() || *byte == b'#').count();
    html.get(.."&;".len() + length).filter(|entity| entity.ends_with(';'))
}
