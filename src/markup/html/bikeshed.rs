//! Bikeshed's blocks of Markdown, which may stand at any indentation among the HTML, and its blocks of data.

use std::ops::Range;

use super::tag::Tag;
use super::tree::{Marker, Origin, element};
use super::{Dialect, HtmlReader, line_end};
use crate::base::Text;
use crate::base::finding::Result;
use crate::base::text::range_in;
use crate::config::BuiltInExclusion;
use crate::markup::compose::{Element, Role};
use crate::markup::lines::{cells, closes, fence, indentation, list_marker, plain_lines};
use crate::markup::{BlockKind, Closure, Included, Numbering, Numerals};

const TAB_WIDTH: usize = 4;
const DEEPEST_HEADING: usize = 5;
/// The fewest signs that make an underline or a rule.
const SHORTEST_RULE: usize = 3;
/// That of a block which has no marker, and which its reader closes.
const UNMARKED: Origin = Origin::Markdown(Marker::Entry, 0);

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum LastLine {
    /// Or the end of a block.
    Blank,
    Words,
}

/// What the first characters of a line make of it.
enum Opening<'a> {
    Blank,
    Fence { opener: &'a str, info: &'a str },
    Heading { depth: usize, title: &'a str, end: usize },
    Rule,
    Table,
    Item { list: Marker, first: u64, content: &'a str },
    Term(&'a str),
    Definition(&'a str),
    Quote(&'a str),
    Words,
}

impl<'a> HtmlReader<'a> {
    /// Deals with the markers that open a line, if this is the start of one. Returns where to go on.
    pub(super) fn markdown_at(&mut self, start: usize) -> Result<usize> {
        if start > 0 && !self.text[..start].ends_with('\n') {
            return Ok(start);
        }
        let end = line_end(self.text, start);
        let next_line = self.text.len().min(end + 1);
        let mut rest = &self.text[start..end];
        let mut column = 0;
        loop {
            let content = rest.trim_ascii_start();
            let indent = &rest[..rest.len() - content.len()];
            column += indent.len() + indent.matches('\t').count() * (TAB_WIDTH - 1);
            let at = end - content.len();
            let opening = self.opening(content, end);
            self.close_blocks_before(&opening, column, at);
            let last_line = std::mem::replace(&mut self.last_line, LastLine::Blank);
            rest = match opening {
                Opening::Words => {
                    self.last_line = LastLine::Words;
                    return Ok(if last_line == LastLine::Words { at - indent.len() } else { at });
                }
                Opening::Blank => {
                    self.tree.composer.end_paragraph();
                    return Ok(next_line);
                }
                Opening::Rule => {
                    self.tree.composer.rule(at..end);
                    return Ok(next_line);
                }
                Opening::Fence { opener, info } => return self.fenced(opener, info, at..end),
                Opening::Heading { depth, title, end } => return self.heading(depth, title, at..end),
                Opening::Table => return self.table(at),
                Opening::Item { list, first, content } => {
                    let numbering = if list == Marker::Steps {
                        Numbering::From(first, Numerals::Decimal)
                    } else {
                        Numbering::Unnumbered
                    };
                    self.continue_or_open(list, column, BlockKind::List(numbering), at)?;
                    self.entry(BlockKind::Item.into(), column, at, content)?
                }
                Opening::Term(content) => self.entry(Role::Term.into(), column, at, content)?,
                Opening::Definition(content) => {
                    self.entry(BlockKind::Definition.into(), column, at, content)?
                }
                Opening::Quote(content) => {
                    self.continue_or_open(Marker::Quote, column, BlockKind::Quote, at)?;
                    self.last_line = last_line;
                    content
                }
            };
            column += content.len() - rest.len();
        }
    }

    fn opening(&self, content: &'a str, end: usize) -> Opening<'a> {
        let next_line = || self.text.get(end + 1..).map_or("", |onward| onward[..line_end(onward, 0)].trim());
        let after = |marker: &str| {
            content.strip_prefix(marker).filter(|rest| rest.is_empty() || rest.starts_with([' ', '\t']))
        };
        let is_marker = |marker: &str| self.dialect != Dialect::Bikeshed || !marker.ends_with(')');
        let opens_block =
            || Tag::at(content, 0).is_some_and(|tag| !element(&tag, self.dialect).role.is_inline());
        if content.trim_end().is_empty() {
            Opening::Blank
        } else if let Some((opener, info)) = fence(content) {
            Opening::Fence { opener, info }
        } else if let Some((depth, title)) = heading(content) {
            Opening::Heading { depth, title, end }
        } else if ['-', '*', '_'].into_iter().any(|sign| is_rule_of(sign, content)) {
            Opening::Rule
        } else if let Some((marker, content)) = list_marker(content).filter(|(marker, _)| is_marker(marker)) {
            let number = marker.trim_end_matches(['.', ')']).parse().ok();
            Opening::Item {
                list: number.map_or(Marker::Bullets, |_| Marker::Steps),
                first: number.unwrap_or(1),
                content,
            }
        } else if let Some(content) = after("::") {
            Opening::Definition(content)
        } else if let Some(content) = after(":") {
            Opening::Term(content)
        } else if let Some(content) = content.strip_prefix('>') {
            Opening::Quote(content)
        } else if (self.last_line == LastLine::Words && !content.ends_with('}')) || opens_block() {
            Opening::Words
        } else if let Some(level) =
            ['=', '-'].into_iter().position(|sign| is_rule_of(sign, strip_id(next_line()).0))
        {
            Opening::Heading {
                depth: level + 1,
                title: content.trim_end(),
                end: line_end(self.text, end + 1),
            }
        } else if content.contains('|') && cells(next_line()).is_some_and(|cells| cells.is_empty()) {
            Opening::Table
        } else {
            Opening::Words
        }
    }

    /// A line belongs to an item if it is indented further than its marker, or goes on with its paragraph.
    fn close_blocks_before(&mut self, opening: &Opening<'_>, column: usize, at: usize) {
        let is_lazy = matches!(opening, Opening::Words) && self.last_line == LastLine::Words;
        while let Some((depth, Origin::Markdown(marker, own_column))) = self.tree.innermost_container() {
            let goes_on = match (marker, opening) {
                (Marker::Quote, Opening::Blank) => column > *own_column,
                (_, Opening::Blank) => true,
                (Marker::Quote, Opening::Quote(_)) => column >= *own_column,
                (marker, Opening::Item { list, .. }) if marker == list => column >= *own_column,
                _ => is_lazy || column > *own_column,
            };
            if goes_on {
                return;
            }
            self.tree.cut_to(depth, at);
        }
    }

    fn continue_or_open(&mut self, marker: Marker, column: usize, kind: BlockKind, at: usize) -> Result<()> {
        let origin = Origin::Markdown(marker, column);
        if self.tree.has_open(&origin) {
            return Ok(());
        }
        self.tree.push(origin, kind, at..at)
    }

    /// Returns its content.
    fn entry(&mut self, element: Element, column: usize, at: usize, content: &'a str) -> Result<&'a str> {
        let marker = at..range_in(self.text, content).start;
        self.tree.push(Origin::Markdown(Marker::Entry, column), element, marker)?;
        Ok(content)
    }

    fn fenced(&mut self, opener: &str, info: &str, first_line: Range<usize>) -> Result<usize> {
        let mut onward = plain_lines(&self.text[first_line.end..]).skip(1).map(|(_, line)| line);
        let lines: Vec<&str> = onward.clone().take_while(|line| !closes(opener, line.trim_start())).collect();
        let (end, closure) = match onward.nth(lines.len()) {
            Some(closer) => (range_in(self.text, closer).end, Closure::Closed),
            None => (self.text.len(), Closure::Unclosed),
        };
        if let Some(data) = info.split(' ').next().and_then(|class| self.data_of(class)) {
            return self.data_block(data, first_line.start..end, &lines, closure);
        }
        self.tree.composer.code_lines(first_line.start..end, &lines, closure);
        Ok(self.text.len().min(end + 1))
    }

    /// Bikeshed keeps the first level for the title.
    fn heading(&mut self, depth: usize, title: &'a str, source: Range<usize>) -> Result<usize> {
        let id = strip_id(self.text[source.clone()].trim_end()).1.or(strip_id(title).1);
        let words = strip_id(title).0;
        let words = Some(words.trim_end_matches('#')).filter(|words| words.ends_with(' ')).unwrap_or(words);
        let element = Element { id: id.map(Text::from), ..Role::Heading(depth + 1).into() };
        let end = self.holding(element, source.start, words, source.end)?;
        Ok(self.text.len().min(line_end(self.text, end) + 1))
    }

    fn table(&mut self, start: usize) -> Result<usize> {
        let outside = self.tree.depth();
        self.tree.push(UNMARKED, BlockKind::Table, start..start)?;
        let mut kind = BlockKind::HeaderCell;
        let mut at = start;
        while let Some(row) = cells(&self.text[at..line_end(self.text, at)]) {
            let mut reached = at;
            if !row.is_empty() {
                self.tree.push(UNMARKED, BlockKind::Row, at..at)?;
                for cell in row {
                    let source = range_in(self.text, cell);
                    if source.start >= reached {
                        reached = self.holding(kind.into(), source.start, cell, source.end)?;
                    }
                }
                self.tree.cut_to(outside + 1, reached);
            }
            kind = BlockKind::Cell;
            at = self.text.len().min(line_end(self.text, reached) + 1);
        }
        self.tree.cut_to(outside, at);
        Ok(at)
    }

    /// Reads an element that holds these words, from `start` to `end`. Returns how far it came.
    fn holding(&mut self, element: Element, start: usize, words: &str, end: usize) -> Result<usize> {
        let outside = self.tree.depth();
        let words = range_in(self.text, words);
        self.tree.push(UNMARKED, element, start..words.start.max(start))?;
        let end = self.content(words.start.max(start)..words.end)?.max(end);
        self.tree.cut_to(outside, end);
        Ok(end)
    }
}

/// The depth and the text. Bikeshed takes any white space after the marks, also a no-break space.
fn heading(line: &str) -> Option<(usize, &str)> {
    let title = line.trim_start_matches('#');
    let depth = line.len() - title.len();
    ((1..=DEEPEST_HEADING).contains(&depth) && title.starts_with(char::is_whitespace))
        .then(|| (depth, title.trim()))
}

fn is_rule_of(sign: char, line: &str) -> bool {
    line.chars().all(|c| c == sign || c == ' ') && line.matches(sign).count() >= SHORTEST_RULE
}

/// The text before `{#id}`, and that id.
fn strip_id(text: &str) -> (&str, Option<&str>) {
    match text.strip_suffix('}').and_then(|rest| rest.rsplit_once("{#")) {
        Some((before, id)) => (before.trim_end(), Some(id)),
        None => (text, None),
    }
}

/// Whether Bikeshed takes the `<` that the text starts with for HTML's. That of `<https://a>` is prose to it.
pub(super) fn opens_markup(text: &str) -> bool {
    let Some(named) = text.strip_prefix("</").or(text.strip_prefix('<')) else { return false };
    match named.trim_start_matches(|c: char| c.is_ascii_alphanumeric() || c == '-').as_bytes() {
        [b'!', b'-' | b'd' | b'D', ..] => named.starts_with('!'),
        [b'/', b'>', ..] | [b'>', ..] => true,
        rest => rest.first().is_none_or(u8::is_ascii_whitespace),
    }
}

// The blocks of Bikeshed that are data for it, in lines such as `Title: Kilns`.

#[derive(Clone, Copy)]
enum Data {
    Metadata,
    Include(Included),
    /// It is shown as a table, with a row for each key.
    Definitions,
    Unseen,
}

impl HtmlReader<'_> {
    fn data_of(&self, class: &str) -> Option<Data> {
        Some(match class {
            _ if self.dialect != Dialect::Bikeshed => return None,
            "metadata" => Data::Metadata,
            "include" | "include-raw" => Data::Include(Included::Document),
            "include-code" => Data::Include(Included::Code),
            "simpledef" | "propdef" | "descdef" | "elementdef" | "argumentdef" => Data::Definitions,
            "anchors" | "link-defaults" | "ignored-specs" | "biblio" => Data::Unseen,
            _ => return None,
        })
    }

    /// Returns the offset past the block, if the tag opens one.
    pub(super) fn data_element(&mut self, tag: &Tag<'_>) -> Result<Option<usize>> {
        let is_block = matches!(&*tag.name, "pre" | "xmp") && self.tree.composer.is_prose();
        let mut classes = tag.attributes.classes().filter(|_| is_block && tag.source.start >= self.data_end);
        let Some(data) = classes.find_map(|class| self.data_of(class)) else { return Ok(None) };
        let (end_tag, closure) = match tag.end_tag_in(self.text) {
            Some(end_tag) => (end_tag, Closure::Closed),
            None => (self.text.len()..self.text.len(), Closure::Unclosed),
        };
        let lines: Vec<&str> = self.text[tag.source.end..end_tag.start].lines().collect();
        self.data_block(data, tag.source.start..end_tag.end, &lines, closure).map(Some)
    }

    /// Returns how far it came.
    fn data_block(
        &mut self,
        data: Data,
        whole: Range<usize>,
        lines: &[&str],
        closure: Closure,
    ) -> Result<usize> {
        let outside = self.tree.depth();
        let mut done = whole.start;
        self.data_end = whole.end;
        self.tree.composer.end_paragraph();
        if let Data::Definitions = data {
            self.tree.push(UNMARKED, BlockKind::Table, done..done)?;
        }
        for (key, value) in entries(self.text, lines) {
            let composer = &mut self.tree.composer;
            // A comment in the last value may have gone on past this key.
            let start = range_in(self.text, key).start.max(done);
            let end = range_in(self.text, value).end.max(done);
            match (data, key.to_lowercase().as_str()) {
                (Data::Metadata, "title") => composer.set_title(value),
                (Data::Metadata, "text macro") => {
                    for line in value.lines().map(str::trim) {
                        let (name, value) = line.split_once([' ', '\t']).unwrap_or((line, ""));
                        composer.define(name, value);
                    }
                }
                (Data::Metadata, "abstract") => {
                    composer.hide(done..start, BuiltInExclusion::FrontMatter);
                    done = self.holding(Role::Division.into(), start, value, end)?;
                }
                (Data::Definitions, _) => {
                    composer.hide(done..start, BuiltInExclusion::Markup);
                    self.tree.push(UNMARKED, BlockKind::Row, start..start)?;
                    done = self.holding(BlockKind::HeaderCell.into(), start, key, start)?;
                    done = self.holding(BlockKind::Cell.into(), done, value, end)?;
                    self.tree.cut_to(outside + 1, done);
                }
                (Data::Include(content), "path") => {
                    composer.directive(whole.clone());
                    composer.include_as(content, value.lines().next().unwrap_or(value), whole.clone());
                }
                _ => {}
            }
        }
        self.tree.cut_to(outside, done);
        self.tree.composer.hide_with(done..whole.end, BuiltInExclusion::FrontMatter, closure);
        Ok(whole.end.max(done))
    }
}

/// Each key and its value, which goes on in lines that have no colon or are indented further.
fn entries<'a>(text: &'a str, lines: &[&'a str]) -> Vec<(&'a str, &'a str)> {
    let mut entries: Vec<(&str, &str)> = Vec::new();
    let mut margin = usize::MAX;
    for line in lines.iter().filter(|line| !line.trim().is_empty()) {
        match (line.split_once(':').filter(|_| indentation(line) <= margin), entries.last_mut()) {
            (None, Some((_, value))) => {
                *value = text[range_in(text, value).start..range_in(text, line).end].trim()
            }
            (pair, _) => {
                let (key, value) = pair.unwrap_or((&line[..0], line));
                margin = indentation(line);
                entries.push((key.trim(), value.trim()));
            }
        }
    }
    entries
}
