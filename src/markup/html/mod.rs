//! HTML as it is published, and as ReSpec and Bikeshed take it.

mod bikeshed;
mod shorthands;
mod tag;
mod tree;

use std::ops::Range;
use std::sync::Arc;

use self::shorthands::Shorthands;
use super::compose::{Composer, Inlines};
use super::entities::{decoded, entity, entity_in_page};
use super::mapped::MappedText;
use super::{Closure, Document, Inheritance};
use crate::base::finding::{Result, Source};
use crate::config::BuiltInExclusion;
pub use tag::{Attributes, Form, Tag};
pub use tree::{Origin, Tree, element};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Dialect {
    Published,
    ReSpec,
    /// Its blocks are read as Bikeshed's are.
    ReSpecMarkdown,
    Bikeshed,
}

struct HtmlReader<'a> {
    text: &'a str,
    dialect: Dialect,
    tree: Tree<'a>,
    inlines: Inlines<'a, Shorthands>,
    last_line: bikeshed::LastLine,
    /// Where Bikeshed's last block of data ends. None opens in another, so that reading does not recurse.
    data_end: usize,
}

pub(super) fn read(source: &Arc<Source>, dialect: Dialect, inheritance: &Inheritance) -> Result<Document> {
    let text = source.text();
    let whole = MappedText::tail(text, 0);
    let shorthands = Shorthands::new(dialect, text);
    let has_markdown = matches!(dialect, Dialect::ReSpecMarkdown | Dialect::Bikeshed);
    let mut reader = HtmlReader {
        text,
        dialect,
        tree: Tree::new(Composer::new(source, inheritance), dialect),
        inlines: Inlines::new(&shorthands, &whole),
        last_line: bikeshed::LastLine::Blank,
        data_end: 0,
    };
    let mut at = 0;
    while at < text.len() {
        if has_markdown && reader.tree.composer.is_prose() {
            let next = reader.markdown_at(at)?;
            if next > at && text[..next].ends_with('\n') {
                at = next;
                continue;
            }
            at = next;
        }
        let line_end = if has_markdown { line_end(text, at) + 1 } else { text.len() };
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
        let has_markdown = says_markdown("format:") || says_markdown("data-format=");
        if has_markdown { Self::ReSpecMarkdown } else { Self::ReSpec }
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
        let entity = if self.dialect == Dialect::Bikeshed { entity } else { entity_in_page };
        let Some((length, text)) = entity(&self.text[at..]) else { return self.words(at..at + 1) };
        self.tree.composer.respelt(&text, at..at + length);
        at + length
    }

    fn markup(&mut self, at: usize) -> Result<usize> {
        let onward = &self.text[at..];
        if self.dialect == Dialect::Bikeshed && !bikeshed::opens_markup(onward) {
            return self.inlines.write(&mut self.tree.composer, at..at + 1);
        }
        if let Some((length, reason, closure)) = comment(onward) {
            self.tree.composer.hide_with(at..at + length, reason, closure);
            return Ok(at + length);
        }
        let Some(tag) = Tag::at(self.text, at) else { return Ok(self.words(at..at + 1)) };
        if tag.form == Form::Start
            && let Some(end) = self.data_element(&tag)?
        {
            return Ok(end);
        }
        self.tree.tag(&tag)?;
        Ok(if tag.opens_raw_text() { self.raw_text(&tag) } else { tag.source.end })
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

/// The length of the comment, declaration or instruction that the text starts with, and why it holds no rules.
pub fn comment(text: &str) -> Option<(usize, BuiltInExclusion, Closure)> {
    let onward = text.strip_prefix("<!").or_else(|| text.strip_prefix("<?"))?;
    let is_comment = text.starts_with("<!--");
    // The opener's dashes can be those of `-->`, as in `<!-->`, but not those of `--!>`.
    let closes = |at: &usize| !is_comment || onward[..*at].ends_with("--") || onward[2..*at].ends_with("--!");
    let reason = if is_comment { BuiltInExclusion::Comment } else { BuiltInExclusion::Markup };
    Some(match memchr::memchr_iter(b'>', onward.as_bytes()).find(closes) {
        Some(at) => ("<!".len() + at + ">".len(), reason, Closure::Closed),
        None => (text.len(), reason, Closure::Unclosed),
    })
}

/// Where the line that holds this offset ends, before its line break.
fn line_end(text: &str, at: usize) -> usize {
    memchr::memchr(b'\n', &text.as_bytes()[at..]).map_or(text.len(), |length| at + length)
}
