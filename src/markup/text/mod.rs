//! Plain text, laid out as an RFC is: headings at the margin, and indentation for structure.

mod blocks;
mod heading;
mod pages;
#[cfg(test)]
mod tests;

use std::sync::Arc;

use foldhash::HashSet;

use self::blocks::{Asn1, Opening, Paragraph};
use self::pages::{Gap, Layout, TextLine};
use super::builder::Builder;
use super::section::{Anchoring, split_number};
use super::{BlockKind, Document, NESTING_LIMIT, Numbering, TooDeep, Typesetting};
use crate::base::finding::Source;
use crate::base::text::fold;
use crate::config::BuiltInExclusion;

/// How far RFCs indent the description below a term.
const DEFINITION_INDENT: usize = 3;

struct TextReader {
    builder: Builder,
    layout: Layout,
    asn1: Asn1,
    /// Where those start that belong to another document.
    quoted_headings: HashSet<usize>,
    /// The open containers, outermost first.
    levels: Vec<Level>,
    /// The column of the last paragraph outside all containers.
    margin: Option<usize>,
    /// While ASN.1 or a quoted heading stands to the left of the body, the column at which the body goes on.
    interrupted_body: Option<usize>,
    is_in_contents: bool,
    wanted: Wanted,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Wanted {
    Everything,
    /// And the page headers and footers.
    Sections,
}

struct Level {
    kind: BlockKind,
    /// The least indentation of a line that belongs in it.
    indent: usize,
    /// The column of its own paragraphs.
    margin: usize,
}

pub(super) fn read(source: &Arc<Source>, wanted: Wanted) -> Result<Document, TooDeep> {
    let mut builder = Builder::new(source);
    builder.set_typesetting(Typesetting::ByHand);
    let lines = pages::lines(source.text(), &mut builder);
    builder.set_title(title_of(&lines).as_deref());
    let layout = Layout::of(&lines);
    let mut reader = TextReader {
        builder,
        layout,
        asn1: Asn1::of(&lines, layout),
        quoted_headings: heading::quoted_headings(&lines, layout),
        levels: Vec::new(),
        margin: None,
        interrupted_body: None,
        is_in_contents: false,
        wanted,
    };
    let mut rest = lines.as_slice();
    while !rest.is_empty() {
        rest = &rest[reader.block(rest)?..];
    }
    Ok(reader.builder.finish())
}

impl TextReader {
    /// Reads the block that these lines start with, and returns how many it took.
    fn block(&mut self, lines: &[TextLine<'_>]) -> Result<usize, TooDeep> {
        let first = &lines[0];
        if let Some(length) = self.heading_length(lines) {
            self.heading(&lines[..length]);
            return Ok(length);
        }
        if self.is_contents_entry(first) {
            self.builder.aside(first.source(), BuiltInExclusion::Heading);
            return Ok(1);
        }
        if self.layout == Layout::Flush || first.text.ends_with('.') {
            self.is_in_contents = false;
        }
        self.follow_interruptions(lines);
        if let Some(length) = blocks::table_length(lines) {
            if self.wanted == Wanted::Everything {
                self.close_beyond(first.indent);
                blocks::read_table(&lines[..length], &mut self.builder)?;
            }
            return Ok(length);
        }
        self.paragraph(lines)
    }

    fn heading_length(&self, lines: &[TextLine<'_>]) -> Option<usize> {
        let first = &lines[0];
        // In a table of contents, what looks like an indented heading is an entry.
        let is_entry = first.indent > 0 && self.is_in_contents;
        if is_entry || self.quoted_headings.contains(&first.start) {
            return None;
        }
        let length = heading::length(lines, self.layout)?;
        let is_unmarked = length == 1 && split_number(&fold(first.text)).is_none();
        (!(is_unmarked && self.asn1.is_at(lines))).then_some(length)
    }

    /// The body stands deeper than what interrupts it at the margin, but is no part of that.
    fn follow_interruptions(&mut self, lines: &[TextLine<'_>]) {
        let first = &lines[0];
        if self.asn1.is_at(lines) || (first.indent == 0 && self.quoted_headings.contains(&first.start)) {
            self.interrupted_body.get_or_insert(self.margin.unwrap_or(0).max(heading::BODY_INDENT));
        } else if first.gap != Gap::None && self.interrupted_body.is_some_and(|column| first.indent <= column)
        {
            self.close_all();
        }
    }

    fn is_contents_entry(&self, line: &TextLine<'_>) -> bool {
        heading::has_leader(line.text) || (self.is_in_contents && split_number(&fold(line.text)).is_some())
    }

    fn heading(&mut self, lines: &[TextLine<'_>]) {
        let text = heading::text(lines);
        let depth = split_number(&text).map_or(1, |(number, _)| number.split('.').count().min(NESTING_LIMIT));
        self.close_all();
        self.is_in_contents = heading::is_contents(&text);
        self.builder.heading(pages::source_of(lines), depth, &text, Anchoring::Rfc);
    }

    fn paragraph(&mut self, lines: &[TextLine<'_>]) -> Result<usize, TooDeep> {
        let first = &lines[0];
        let Paragraph { lines, opening, hanging_indent } = if self.asn1.is_at(lines) {
            Paragraph::of_asn1(lines, self.layout)
        } else {
            Paragraph::at(lines, self.layout)
        };
        if self.wanted == Wanted::Sections {
            return Ok(lines.len());
        }
        self.close_beyond(first.indent);
        let words = match opening {
            Opening::Bullet(bullet) => {
                let margin = hanging_indent.unwrap_or(first.indent + bullet.len);
                self.open_item(first, bullet.numbering, margin)?;
                &first.text[bullet.len..]
            }
            Opening::Term => {
                let margin = hanging_indent.unwrap_or(first.indent + DEFINITION_INDENT);
                self.open_item(first, Numbering::Unnumbered, margin)?;
                first.text
            }
            Opening::Words => {
                self.place_by_indentation(first)?;
                first.text
            }
        };
        self.words(words, first);
        for line in &lines[1..] {
            self.words(line.text, line);
        }
        self.builder.end_paragraph();
        Ok(lines.len())
    }

    /// Adds the words with which a line ends.
    fn words(&mut self, words: &str, line: &TextLine<'_>) {
        self.builder.words(words, line.source().end - words.len());
        if !blocks::breaks_a_word(line.text) {
            self.builder.line_break();
        }
    }

    fn open_item(
        &mut self,
        first: &TextLine<'_>,
        numbering: Numbering,
        margin: usize,
    ) -> Result<(), TooDeep> {
        if !self.is_in_list() {
            let kind = BlockKind::List(numbering);
            self.open(Level { kind, indent: first.indent, margin: first.indent }, first)?;
        }
        self.open(Level { kind: BlockKind::Item, indent: first.indent + 1, margin }, first)
    }

    /// A paragraph that is no item ends a list, and is an inset if it stands deeper than the one before.
    fn place_by_indentation(&mut self, first: &TextLine<'_>) -> Result<(), TooDeep> {
        if self.is_in_list() {
            self.levels.pop();
            self.builder.close_to(self.levels.len());
        }
        match self.levels.last().map(|level| level.margin).or(self.margin) {
            Some(margin) if first.indent > margin => {
                self.open(Level { kind: BlockKind::Inset, indent: margin + 1, margin: first.indent }, first)?;
            }
            _ if self.levels.is_empty() => self.margin = Some(first.indent),
            _ => {}
        }
        Ok(())
    }

    fn is_in_list(&self) -> bool {
        self.levels.last().is_some_and(|level| level.kind.is_list())
    }

    fn open(&mut self, level: Level, first: &TextLine<'_>) -> Result<(), TooDeep> {
        self.builder.open(level.kind, first.source())?;
        self.levels.push(level);
        Ok(())
    }

    fn close_all(&mut self) {
        self.levels.clear();
        self.margin = None;
        self.interrupted_body = None;
        self.builder.close_to(0);
    }

    fn close_beyond(&mut self, indent: usize) {
        while self.levels.last().is_some_and(|level| indent < level.indent) {
            self.levels.pop();
        }
        self.builder.close_to(self.levels.len());
    }
}

// The title of an RFC, which is no heading but a centred paragraph below the header.

const NUMBER_LABELS: [&str; 2] = ["Request for Comments:", "RFC:"];
const DRAFT_LABELS: [&str; 2] = ["Internet-Draft", "Internet Draft"];
/// The header and the title stand within this many lines that are not blank.
const MOST_LINES: usize = 40;

/// `RFC 9000: QUIC: A UDP-Based Multiplexed and Secure Transport`
fn title_of(lines: &[TextLine<'_>]) -> Option<String> {
    let top = &lines[..lines.len().min(MOST_LINES)];
    let mut paragraphs = top.chunk_by(|_, next| next.gap == Gap::None).peekable();
    let mut header = paragraphs.next()?.to_vec();
    while let Some(more) = paragraphs.next_if(|lines| lines.iter().all(is_in_header)) {
        header.extend_from_slice(more);
    }
    let number = header.iter().find_map(|line| {
        let rest = NUMBER_LABELS.iter().find_map(|label| line.text.strip_prefix(label))?;
        rest.split_whitespace().next()
    });
    let is_draft = header.iter().any(|line| DRAFT_LABELS.iter().any(|label| line.text.starts_with(label)));
    let is_title = |lines: &&[TextLine<'_>]| lines.iter().any(|line| line.indent > 0);
    let title = paragraphs.next().filter(is_title).map(words);
    match (number, title) {
        (Some(number), Some(title)) => Some(format!("RFC {number}: {title}")),
        (Some(number), None) => Some(format!("RFC {number}")),
        (None, title) => title.filter(|_| is_draft),
    }
}

/// A header has fields at the margin, and its authors and its date at the right one. A title is centred.
fn is_in_header(line: &TextLine<'_>) -> bool {
    const LEAST_INDENT: usize = 12;
    const RIGHT_MARGIN: usize = 68;
    let is_field = line.text.contains(": ") || line.text.contains("   ") || line.text.starts_with("Internet");
    let ends_at_the_right = line.indent >= LEAST_INDENT && line.indent + line.text.len() >= RIGHT_MARGIN;
    (line.indent == 0 && is_field) || ends_at_the_right
}

/// A draft's file name stands below its title.
fn words(lines: &[TextLine<'_>]) -> String {
    let lines: Vec<&str> =
        lines.iter().map(|line| line.text).filter(|text| !text.starts_with("draft-")).collect();
    fold(&lines.join(" "))
}
