//! HTML as it is published, and as ReSpec and Bikeshed take it.

mod bikeshed;
mod shorthands;
mod tag;
mod tree;

use std::ops::Range;
use std::sync::Arc;

use self::shorthands::Shorthands;
use self::tag::{Form, Tag};
use self::tree::Tree;
use super::compose::{Composer, Inlines, Role};
use super::entities::{decoded, entity};
use super::mapped::MappedText;
use super::{Closure, Document, Included, Inheritance, MarkKind};
use crate::base::finding::{Result, Source};
use crate::config::BuiltInExclusion;
pub use tag::Attributes;

/// The elements in which `<` opens no tag.
const RAW_TEXT: [&str; 5] = ["script", "style", "xmp", "textarea", "title"];

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Dialect {
    Published,
    ReSpec,
    /// Also ReSpec's Markdown, which is much the same.
    Bikeshed,
}

struct HtmlReader<'a> {
    text: &'a str,
    dialect: Dialect,
    tree: Tree<'a>,
    inlines: Inlines<'a, Shorthands>,
    last_line: bikeshed::LastLine,
}

pub(super) fn read(source: &Arc<Source>, dialect: Dialect, inheritance: &Inheritance) -> Result<Document> {
    let text = source.text();
    let whole = MappedText::tail(text, 0);
    let shorthands = Shorthands(dialect);
    let mut reader = HtmlReader {
        text,
        dialect,
        tree: Tree::new(Composer::new(source, inheritance)),
        inlines: Inlines::new(&shorthands, &whole),
        last_line: bikeshed::LastLine::Blank,
    };
    let mut at = 0;
    while at < text.len() {
        if dialect == Dialect::Bikeshed && reader.tree.composer.is_prose() {
            let next = reader.markdown_at(at)?;
            if next > at && text[..next].ends_with('\n') {
                at = next;
                continue;
            }
            at = next;
        }
        let line_end = if dialect == Dialect::Bikeshed { line_end(text, at) + 1 } else { text.len() };
        at = reader.content(at..line_end.min(text.len()))?;
    }
    Ok(reader.tree.finish(text.len()))
}

impl Dialect {
    /// That of a file which is not known to be Bikeshed's. What ReSpec has published keeps its config.
    pub fn of_html(text: &str) -> Self {
        if !text.contains("respecConfig") || text.contains("name=\"generator\" content=\"ReSpec") {
            return Self::Published;
        }
        let says_markdown = |key: &str| {
            let mut values = text.match_indices(key).map(|(at, _)| &text[at + key.len()..]);
            values.any(|value| value.trim_start_matches([' ', '"', '\'']).starts_with("markdown"))
        };
        if says_markdown("format:") || says_markdown("data-format=") { Self::Bikeshed } else { Self::ReSpec }
    }
}

impl HtmlReader<'_> {
    /// Reads text and tags. Returns how far it came, which is past the range if the last of them goes on there.
    fn content(&mut self, range: Range<usize>) -> Result<usize> {
        let mut at = range.start;
        while at < range.end {
            let onward = &self.text.as_bytes()[at..range.end];
            at = match memchr::memchr2(b'<', b'&', onward).unwrap_or(onward.len()) {
                0 if onward[0] == b'&' => self.entity(at),
                0 => self.markup(at)?,
                length if self.dialect == Dialect::Published || self.tree.is_verbatim() => {
                    self.words(at..at + length)
                }
                length => self.inlines.write(&mut self.tree.composer, at..at + length)?,
            };
        }
        Ok(at)
    }

    fn words(&mut self, range: Range<usize>) -> usize {
        self.tree.composer.words(&self.text[range.clone()], range.start);
        range.end
    }

    fn entity(&mut self, at: usize) -> usize {
        let Some((length, text)) = entity(&self.text[at..]) else { return self.words(at..at + 1) };
        self.tree.composer.respelt(&text, at..at + length);
        at + length
    }

    fn markup(&mut self, at: usize) -> Result<usize> {
        let onward = &self.text[at..];
        if onward.starts_with("<!--") {
            return Ok(self.skip(at, "-->", BuiltInExclusion::Comment));
        }
        if onward.starts_with("<!") || onward.starts_with("<?") {
            return Ok(self.skip(at, ">", BuiltInExclusion::Markup));
        }
        if self.dialect == Dialect::Bikeshed && (onward.starts_with("<{") || onward.starts_with("<<")) {
            return self.inlines.write(&mut self.tree.composer, at..at + 1);
        }
        let Some(tag) = Tag::at(self.text, at) else { return Ok(self.words(at..at + 1)) };
        match tag.form {
            Form::Start | Form::Empty => return self.start_tag(&tag),
            Form::End => self.tree.end(&tag.name, tag.source.clone()),
            Form::Unfinished => {
                self.tree.composer.hide_with(tag.source.clone(), BuiltInExclusion::Markup, Closure::Unclosed);
            }
        }
        Ok(tag.source.end)
    }

    fn skip(&mut self, at: usize, closer: &str, reason: BuiltInExclusion) -> usize {
        let (end, closure) = match self.text[at + "<!".len()..].find(closer) {
            Some(length) => (at + "<!".len() + length + closer.len(), Closure::Closed),
            None => (self.text.len(), Closure::Unclosed),
        };
        self.tree.composer.hide_with(at..end, reason, closure);
        end
    }

    fn start_tag(&mut self, tag: &Tag<'_>) -> Result<usize> {
        if let Some(end) = self.data_block(tag) {
            return Ok(end);
        }
        let element = tree::element(tag, self.dialect);
        let is_code = matches!(element.role, Role::Preformatted) || self.tree.is_verbatim();
        self.tree.start(&tag.name, element, tag.source.clone())?;
        let composer = &mut self.tree.composer;
        let source = tag.source.clone();
        match &*tag.name {
            "br" => composer.hard_break(source),
            "hr" => composer.mark(MarkKind::Rule, "", source),
            "img" => {
                let target = tag.attributes.text("src").unwrap_or_default().into();
                composer.mark(
                    MarkKind::Image { target },
                    &tag.attributes.text("alt").unwrap_or_default(),
                    source,
                );
            }
            // Otherwise a raised 32 after a 2 would read as 232.
            "sup" => composer.respelt("^", source.start..source.start),
            _ => {}
        }
        if let Some(target) = tag.attributes.text("data-include") {
            composer.directive(tag.source.clone());
            let is_shown = is_code || tag.attributes.get("data-include-format") == Some("text");
            let content = if is_shown { Included::Code } else { Included::Document };
            composer.include_as(content, &target, tag.source.clone());
        }
        if tag.form == Form::Empty || tree::is_void(&tag.name) {
            self.tree.end(&tag.name, tag.source.end..tag.source.end);
        } else if RAW_TEXT.contains(&&*tag.name) {
            return Ok(self.raw_text(tag));
        }
        Ok(tag.source.end)
    }

    fn raw_text(&mut self, tag: &Tag<'_>) -> usize {
        let end = tag.end_tag_in(self.text).map_or(self.text.len(), |end_tag| end_tag.start);
        let content = &self.text[tag.source.end..end];
        if tag.name == "title" {
            self.tree.composer.respelt(&decoded(content), tag.source.end..end);
            return end;
        }
        self.words(tag.source.end..end)
    }
}

/// Where the line that holds this offset ends, before its line break.
fn line_end(text: &str, at: usize) -> usize {
    memchr::memchr(b'\n', &text.as_bytes()[at..]).map_or(text.len(), |length| at + length)
}
