//! HTML within Markdown. Its tags go to the tree as those of an HTML file do, and the text between them is Markdown.

use std::ops::Range;

use foldhash::HashSet;

use super::{Fragment, MarkdownReader};
use crate::base::finding::Result;
use crate::base::text::boundary_up_to;
use crate::markup::entities::{decoded, entity_in_page};
use crate::markup::html::{Dialect, Form, Tag, comment, element};
use crate::markup::lines::{indentation, plain_lines};
use crate::markup::mapped::{MappedText, ZERO_WIDTH_SPACE};

/// How far the end of a tag or of some code is looked for, so that a stray `<` or backtick costs little.
const LONGEST_MARKUP: usize = 4_000;
/// Before a line, it keeps `1.` or `>` from opening a block. Unlike a letter, it lets emphasis open after it.
const NEUTRAL_SIGN: &str = ";";

/// Tells a document's tags from its placeholders, such as `<name>`, which a reader takes as text.
pub(super) struct Tags {
    /// The names that some end tag has, in lower case.
    closed: HashSet<String>,
}

impl Tags {
    pub fn of(source: &str) -> Self {
        let names = memchr::memmem::find_iter(source.as_bytes(), "</").map(|at| name_in(&source[at..]));
        let names: HashSet<&str> = names.collect();
        Self { closed: names.into_iter().map(str::to_ascii_lowercase).collect() }
    }

    /// The tag that starts at this offset. A component of MDX keeps its capitals, so that `<Table>` is no table.
    pub fn at<'t>(&self, text: &'t str, start: usize) -> Option<Tag<'t>> {
        const NEED_NO_END: [&str; 13] =
            ["tr", "td", "th", "li", "dt", "dd", "br", "p", "hr", "wbr", "col", "thead", "tbody"];
        let name = name_in(&text[start..]);
        let nearby = &text[..boundary_up_to(text, start + LONGEST_MARKUP)];
        let tag = Tag::at(nearby, start)
            .filter(|tag| tag.name.len() == name.len() && tag.form != Form::Unfinished)?;
        if tag.attributes.iter().any(|(key, _)| key.contains('<')) {
            return None;
        }
        let is_markup = tag.form != Form::Start
            || text[tag.source.clone()].contains('=')
            || NEED_NO_END.contains(&&*tag.name)
            || self.is_closed(&tag.name);
        is_markup.then(|| if is_component(name) { Tag { name: name.into(), ..tag } } else { tag })
    }

    pub fn is_closed(&self, name: &str) -> bool {
        self.closed.contains(&name.to_ascii_lowercase())
    }
}

/// The name of the tag that the text may start with.
pub(super) fn name_in(text: &str) -> &str {
    let named = text.strip_prefix("</").or(text.strip_prefix('<')).unwrap_or_default();
    &named[..named.bytes().take_while(|byte| byte.is_ascii_alphanumeric() || b"-.".contains(byte)).count()]
}

/// An MDX component, as opposed to an HTML element in either case.
pub(super) fn is_component(name: &str) -> bool {
    name.starts_with(|c: char| c.is_ascii_uppercase()) && name.contains(|c: char| c.is_ascii_lowercase())
}

impl MarkdownReader<'_> {
    /// Cuts the block at each tag that ends a paragraph.
    pub(super) fn html_block(&mut self, block: &MappedText<'_>) -> Result<()> {
        let text = &*block.text;
        let mut done = 0;
        let mut cursor = 0;
        while let Some(skipped) = memchr::memchr2(b'<', b'`', &text.as_bytes()[cursor..]) {
            let at = cursor + skipped;
            let onward = &text[at..];
            let is_verbatim = self.tree.is_verbatim();
            cursor = at + 1;
            if onward.starts_with('`') {
                cursor = if is_verbatim { cursor } else { at + code_length(onward) };
            } else if onward.starts_with("<!--")
                && let Some((length, reason, closure)) = comment(onward)
            {
                cursor = at + length;
                if is_verbatim || ends_at_line_start(&text[done..at]) {
                    self.between_tags(block, done..at)?;
                    self.tree.composer.hide_with(block.source_range(at..cursor), reason, closure);
                    done = cursor;
                }
            } else if let Some(tag) = self.tags.at(text, at)
                && (is_verbatim
                    || tag.opens_raw_text()
                    || !element(&tag, Dialect::Published).role.is_inline())
            {
                self.between_tags(block, done..at)?;
                cursor = tag.source.end;
                let raw_end =
                    tag.opens_raw_text().then(|| tag.end_tag_in(text).unwrap_or(text.len()..text.len()));
                self.tag(tag, block)?;
                if let Some(end_tag) = raw_end {
                    self.tree.composer.passage(block, cursor..end_tag.start);
                    cursor = end_tag.end;
                    self.tags.at(text, end_tag.start).map(|tag| self.tag(tag, block)).transpose()?;
                }
                done = cursor;
            }
        }
        self.between_tags(block, done..text.len())
    }

    pub(super) fn inline_html(&mut self, input: &MappedText<'_>, range: Range<usize>) -> Result<()> {
        /// GitHub shows these as text, also in an anchor.
        const FILTERED: [&str; 9] =
            ["title", "textarea", "style", "xmp", "iframe", "noembed", "noframes", "script", "plaintext"];
        let html = &input.text[range.clone()];
        if let Some((length, reason, _)) = comment(html).filter(|_| html.starts_with("<!--")) {
            let source = input.source_range(range.start..range.start + length);
            self.tree.composer.cover(source.clone());
            self.tree.composer.hide(source, reason);
            self.tree.composer.passage(input, range.start + length..range.end);
        } else if let Some(tag) = self.tags.at(&input.text[..range.end], range.start) {
            self.tag(tag, input)?;
        } else if FILTERED.iter().any(|name| name_in(html).eq_ignore_ascii_case(name)) {
            self.tree.composer.passage(input, range);
        } else {
            self.tree.composer.placeholder(input, range);
        }
        Ok(())
    }

    /// Between tags, the entities are a browser's, which knows more of them than Markdown does.
    pub(super) fn text_of_page(&mut self, input: &MappedText<'_>, range: Range<usize>) {
        let mut done = range.start;
        for (offset, _) in input.text[range.clone()].match_indices('&') {
            let at = range.start + offset;
            let Some((length, meaning)) = entity_in_page(&input.text[at..range.end]) else { continue };
            self.tree.composer.passage(input, done..at);
            done = at + length;
            self.tree.composer.respelt(&meaning, input.source_range(at..done));
        }
        self.tree.composer.passage(input, done..range.end);
    }

    /// The tag's source is a range of the input.
    fn tag(&mut self, tag: Tag<'_>, input: &MappedText<'_>) -> Result<()> {
        let source = input.source_range(tag.source.clone());
        if is_component(&tag.name) {
            self.tree.composer.directive(source.clone());
        }
        self.tree.tag(&Tag { source, ..tag })
    }

    fn between_tags(&mut self, block: &MappedText<'_>, range: Range<usize>) -> Result<()> {
        let text = &block.text[range.clone()];
        if self.tree.is_verbatim() {
            self.tree.composer.respelt(&decoded(text), block.source_range(range));
            return Ok(());
        }
        if text.trim().is_empty() {
            return Ok(());
        }
        let follows_tag = range.start > 0 && !block.text[..range.start].ends_with('\n');
        let holds_no_block =
            self.tree.composer.is_heading() || (follows_tag && !text.trim_end().contains('\n'));
        let fragment =
            if holds_no_block { as_words(block, range) } else { unindented(block, range, follows_tag) };
        self.read_again(Fragment::Html, &fragment)
    }
}

fn ends_at_line_start(text: &str) -> bool {
    let before = text.trim_end_matches([' ', '\t']);
    before.is_empty() || before.ends_with('\n')
}

/// Some lines in which no block can open.
pub(super) fn as_words(block: &MappedText<'_>, range: Range<usize>) -> MappedText<'static> {
    let mut words = MappedText::default();
    for (offset, line) in plain_lines(&block.text[range.clone()]) {
        words.fill(NEUTRAL_SIGN);
        words.copy_from(block, range.start + offset..range.start + offset + line.len());
        words.fill("\n");
    }
    words
}

/// Some lines of an HTML block, moved to the margin so that they do not read as indented code.
fn unindented(block: &MappedText<'_>, range: Range<usize>, follows_tag: bool) -> MappedText<'static> {
    let text = &block.text[range.clone()];
    // A first line that follows a tag says nothing about the margin.
    let telling = plain_lines(text).filter(|(at, line)| !line.trim().is_empty() && (*at > 0 || !follows_tag));
    let margin = telling.map(|(_, line)| indentation(line)).min();
    let mut moved = MappedText::default();
    for (offset, line) in plain_lines(text) {
        let start = range.start + offset;
        let indent = indentation(line);
        let dropped = match margin {
            Some(margin) if offset > 0 => margin.min(indent),
            _ => indent,
        };
        moved.copy_from(block, start + dropped..start + indent);
        if line[indent..].starts_with('<') {
            moved.fill(ZERO_WIDTH_SPACE);
        }
        moved.copy_from(block, start + indent..start + line.len());
        moved.fill("\n");
    }
    moved
}

/// The length of the code span or fence that the text starts with, or of its backticks if they close nothing nearby.
fn code_length(text: &str) -> usize {
    let ticks = text.len() - text.trim_start_matches('`').len();
    let onward = &text.as_bytes()[ticks..text.len().min(ticks + LONGEST_MARKUP)];
    match memchr::memmem::find(onward, &text.as_bytes()[..ticks]) {
        Some(length) => ticks + length + ticks,
        None => ticks,
    }
}
