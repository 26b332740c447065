//! Plain text, laid out as an RFC is: headings at the margin, and indentation for structure.

mod pages;
mod table;

use self::pages::{Gap, Line};
use super::builder::Builder;
use super::section::{Anchoring, split_number};
use super::{BlockKind, Document, NESTING_LIMIT, TooDeep};
use crate::config::BuiltInExclusion;
use crate::text::fold;

struct Reader {
    builder: Builder,
    /// The open containers, outermost first.
    levels: Vec<Level>,
    /// The column of the last paragraph outside all containers.
    margin: Option<usize>,
    /// Whether the body is indented, so that whatever stands at the margin is a heading.
    is_indented: bool,
    is_in_contents: bool,
}

struct Level {
    kind: BlockKind,
    /// The least indentation of a line that belongs in it.
    indent: usize,
    /// The column of its own paragraphs.
    margin: usize,
}

pub(super) fn read(source: &str) -> Result<Document, TooDeep> {
    let mut builder = Builder::default();
    let lines = pages::lines(source, &mut builder);
    let is_indented = lines.iter().filter(|line| line.indent > 0).count() * 2 > lines.len();
    let mut reader = Reader { builder, levels: Vec::new(), margin: None, is_indented, is_in_contents: false };
    let mut rest = lines.as_slice();
    while !rest.is_empty() {
        rest = &rest[reader.block(rest)?..];
    }
    Ok(reader.builder.finish())
}

impl Reader {
    /// Reads the block that these lines start with, and returns how many it took.
    fn block(&mut self, lines: &[Line<'_>]) -> Result<usize, TooDeep> {
        let first = &lines[0];
        if let length @ 1.. = self.heading_length(lines) {
            self.heading(&lines[..length]);
            return Ok(length);
        }
        if has_leader(first.text) || (self.is_in_contents && split_number(&fold(first.text)).is_some()) {
            self.builder.aside(first.start..first.end(), BuiltInExclusion::Heading);
            return Ok(1);
        }
        self.is_in_contents &= self.is_indented && !first.text.ends_with('.');
        if let length @ 1.. = table::length(lines) {
            self.close_beyond(first.indent);
            table::read(&lines[..length], &mut self.builder)?;
            return Ok(length);
        }
        let paragraph = &lines[..self.paragraph_length(lines)];
        let marker = self.place(if is_lone_term(lines) { &lines[..2] } else { paragraph })?;
        for (index, line) in paragraph.iter().enumerate() {
            let skipped = if index == 0 { marker } else { 0 };
            self.builder.words(&line.text[skipped..], line.start + skipped);
            if !breaks_a_word(line.text) {
                self.builder.line_break();
            }
        }
        self.builder.end_paragraph();
        Ok(paragraph.len())
    }

    fn heading_length(&self, lines: &[Line<'_>]) -> usize {
        let first = &lines[0];
        let next = lines.get(1).filter(|next| next.gap == Gap::None);
        if first.gap == Gap::None || has_leader(first.text) || first.text.len() > 200 {
            return 0;
        }
        if first.indent > 0 {
            return usize::from(next.is_none() && !self.is_in_contents && is_subheading(first.text));
        }
        if next.is_some_and(|next| is_underline(next.text)) {
            return 2;
        }
        let folded = fold(first.text);
        let ends_a_sentence = first.text.ends_with(['.', ':', ',', ';']);
        let Some((_, title)) = split_number(&folded).filter(|(_, title)| !title.is_empty()) else {
            let is_contents = folded.eq_ignore_ascii_case("table of contents");
            let is_title = self.is_indented
                && !ends_a_sentence
                && !first.text.contains("   ")
                && bullet(first).is_none();
            return usize::from(next.is_none() && (is_title || is_contents));
        };
        // A long title goes on under its own first word; a numbered paragraph goes on for longer, or ends in a stop.
        let column = first.text.find(title.split(' ').next().unwrap_or(title)).unwrap_or(0);
        let wrapped = lines[1..]
            .iter()
            .take(3)
            .take_while(|line| line.gap == Gap::None && line.indent == column && column > 3);
        let length = 1 + wrapped.count();
        let stands_alone = lines.get(length).is_none_or(|after| after.gap > Gap::None);
        let is_whole_line = first.text.len() > 55;
        let is_heading = match (self.is_indented, stands_alone) {
            (true, true) => !(ends_a_sentence && title.contains(' ') && has_keyword(title)),
            (true, false) => {
                length == 1
                    && !ends_a_sentence
                    && !is_whole_line
                    && next.is_some_and(|next| next.indent > 0 && bullet(next).is_none())
            }
            (false, true) => {
                !ends_a_sentence && !has_keyword(title) && !lines[length - 1].text.ends_with('.')
            }
            (false, false) => false,
        };
        if is_heading { length } else { 0 }
    }

    fn heading(&mut self, lines: &[Line<'_>]) {
        let words: Vec<&str> =
            lines.iter().map(|line| line.text).filter(|text| !is_underline(text)).collect();
        let text = fold(&words.join(" "));
        let depth = split_number(&text).map_or(1, |(number, _)| number.split('.').count().min(NESTING_LIMIT));
        self.levels.clear();
        self.margin = None;
        self.is_in_contents = text.eq_ignore_ascii_case("table of contents");
        self.builder.close_to(0);
        self.builder.heading(lines[0].start..lines[lines.len() - 1].end(), depth, &text, Anchoring::Rfc);
    }

    fn paragraph_length(&self, lines: &[Line<'_>]) -> usize {
        if is_lone_term(lines) {
            return 1;
        }
        let is_item = bullet(&lines[0]).is_some();
        let continues = |(index, pair): &(usize, &[Line<'_>])| {
            let (previous, next) = (&pair[0], &pair[1]);
            let ends = previous.text.trim_end_matches([')', '"']).ends_with(['.', ':', '?', '!']);
            let opens_item = bullet(next).is_some();
            match next.gap {
                Gap::Blank => false,
                // A wrapped line can look like an item ("4. The"), but then it keeps to the paragraph's own column.
                Gap::None if opens_item => {
                    !(previous.text.ends_with(':')
                        || (is_item && next.indent <= lines[0].indent)
                        || (is_item && ends))
                }
                Gap::None => !table::is_border(next),
                Gap::Page => {
                    let is_aligned =
                        next.indent == previous.indent || (*index == 0 && next.indent > previous.indent);
                    let is_abbreviation = previous.text.ends_with("e.g.") || previous.text.ends_with("i.e.");
                    let goes_on = next.text.starts_with(char::is_lowercase)
                        && !has_term(next.text)
                        && !previous.text.ends_with(':');
                    let is_open =
                        (!ends || is_abbreviation || goes_on) && !opens_item && !table::is_border(next);
                    is_open && is_aligned && (next.indent > 0 || !self.is_indented)
                }
            }
        };
        1 + lines.windows(2).enumerate().take_while(continues).count()
    }

    /// Opens and closes containers for a paragraph, and returns the length of its bullet.
    fn place(&mut self, paragraph: &[Line<'_>]) -> Result<usize, TooDeep> {
        let first = &paragraph[0];
        self.close_beyond(first.indent);
        let hang = paragraph.get(1).map(|second| second.indent).filter(|indent| *indent > first.indent);
        let marker = bullet(first);
        let is_short_entry =
            paragraph.len() == 1 && first.text.split_once(":  ").is_some_and(|(term, _)| term.len() < 40);
        let is_definition =
            is_short_entry || is_lone_term(paragraph) || (hang.is_some() && has_term(first.text));
        let in_list = self.levels.last().is_some_and(|level| level.kind == BlockKind::List);
        if marker.is_some() || is_definition {
            if !in_list {
                self.open(BlockKind::List, first.indent, first.indent, first.start)?;
            }
            let margin = hang.unwrap_or(first.indent + marker.unwrap_or(3));
            self.open(BlockKind::Item, first.indent + 1, margin, first.start)?;
            return Ok(marker.unwrap_or(0));
        }
        if in_list {
            self.levels.pop();
            self.builder.close_to(self.levels.len());
        }
        match self.levels.last().map(|level| level.margin).or(self.margin) {
            Some(margin) if first.indent > margin => {
                self.open(BlockKind::Inset, margin + 1, first.indent, first.start)?
            }
            _ if self.levels.is_empty() => self.margin = Some(first.indent),
            _ => {}
        }
        Ok(0)
    }

    fn open(&mut self, kind: BlockKind, indent: usize, margin: usize, at: usize) -> Result<(), TooDeep> {
        self.builder.open(kind.clone(), at)?;
        self.levels.push(Level { kind, indent, margin });
        Ok(())
    }

    fn close_beyond(&mut self, indent: usize) {
        while self.levels.pop_if(|level| indent < level.indent).is_some() {}
        self.builder.close_to(self.levels.len());
    }
}

/// The length of the bullet or number that opens the line, with the spaces after it.
fn bullet(line: &Line<'_>) -> Option<usize> {
    let (marker, rest) = line.text.split_once([' ', '\t'])?;
    let label = marker.strip_suffix(['.', ')']).map(|label| label.trim_start_matches('('));
    let is_number = label.is_some_and(|label| {
        let is_roman = (1..=4).contains(&label.len()) && label.chars().all(|c| matches!(c, 'i' | 'v' | 'x'));
        is_roman || matches!(label.as_bytes(), [b'a'..=b'z' | b'A'..=b'Z'] | [b'0'..=b'9'] | [b'0'..=b'9', b'0'..=b'9'])
    });
    (is_number || matches!(marker, "o" | "*" | "-" | "+" | "•"))
        .then(|| line.text.len() - rest.trim_start().len())
}

/// Whether the line opens with what a hanging paragraph defines: `name:  …`.
fn has_term(text: &str) -> bool {
    text.contains(":  ")
        || text.split_once("  ").is_some_and(|(term, _)| !term.ends_with('.'))
        || text.ends_with(':')
}

/// Whether it is an entry of a table of contents: `Title ........ 12`.
fn has_leader(text: &str) -> bool {
    let before = text.trim_end_matches(|c: char| c.is_ascii_digit());
    before.len() < text.len() && (before.trim_end().ends_with("....") || before.trim_end().ends_with(" . ."))
}

fn is_underline(text: &str) -> bool {
    text.len() >= 3 && (text.chars().all(|c| c == '=') || text.chars().all(|c| c == '-'))
}

/// Whether a title holds an RFC 2119 keyword, and so is more likely a numbered rule.
fn has_keyword(title: &str) -> bool {
    crate::text::words(title).any(crate::config::Keywords::is_rfc_2119)
}

/// Whether the line ends within a word, as in `ack-` / `eliciting` or `and/` / `or`.
fn breaks_a_word(text: &str) -> bool {
    text.strip_suffix(['-', '/']).is_some_and(|before| before.ends_with(char::is_alphanumeric))
}

/// Whether a parameter's name has a line to itself, with its description indented below.
fn is_lone_term(lines: &[Line<'_>]) -> bool {
    let [term, next, ..] = lines else { return false };
    let is_name = term.text.split(' ').count() <= 3
        && !term.text.ends_with(['.', ',', '{', '('])
        && !has_keyword(term.text);
    is_name
        && next.gap == Gap::None
        && next.indent > term.indent
        && bullet(term).is_none()
        && bullet(next).is_none()
}

/// Early RFCs indent the headings of subsections: `2.1.1  Title`.
fn is_subheading(text: &str) -> bool {
    let is_title = |title: &str| {
        title.starts_with(char::is_uppercase) && !title.ends_with(['.', ':', ',', ';']) && !has_keyword(title)
    };
    text.starts_with(|c: char| c.is_ascii_digit())
        && split_number(&fold(text)).is_some_and(|(number, title)| number.contains('.') && is_title(title))
}
