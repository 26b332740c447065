//! Finding a decision's `Status` and `Superseded by`, wherever its authors' tool puts them.

use std::ops::Range;

use super::Status;
use crate::document::markdown::{front_matter, inline};
use crate::document::{BlockKind, Document};
use crate::text::words;

pub(super) struct Field {
    pub label: Label,
    pub plain: String,
    /// The value's source, which has its links.
    pub markdown: String,
    pub offset: usize,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Label {
    Status,
    SupersededBy,
}

struct Finder<'a> {
    source: &'a str,
    document: &'a Document,
    found: Vec<Field>,
}

pub(super) fn fields(source: &str, document: &Document) -> Vec<Field> {
    let mut finder = Finder { source, document, found: Vec::new() };
    finder.front_matter();
    for section in &document.sections {
        section
            .heading
            .split_once(':')
            .into_iter()
            .for_each(|(name, value)| finder.add_text(name, value, section.start));
    }
    let mut index = 0;
    while let Some(block) = document.blocks.get(index) {
        match block.kind {
            BlockKind::Table => finder.table(index),
            BlockKind::Paragraph | BlockKind::Term => finder.paragraph(index),
            _ => {}
        }
        index = if block.kind == BlockKind::Table { block.end } else { index + 1 };
    }
    finder.found
}

impl Label {
    fn of(name: &str) -> Option<Self> {
        match words(name).take(4).collect::<Vec<_>>().join(" ").to_lowercase().as_str() {
            "status" | "current status" | "decision status" | "adr status" => Some(Self::Status),
            "superseded by" | "superceded by" => Some(Self::SupersededBy),
            _ => None,
        }
    }
}

impl Finder<'_> {
    fn front_matter(&mut self) {
        let Some((content, _)) = front_matter::find(self.source) else { return };
        let text = &self.source[content.clone()];
        let entries = front_matter::yaml_entries(text);
        // TOML, or YAML that a bare link has made invalid.
        let pairs = text
            .lines()
            .filter(|line| !line.starts_with(['#', ' ']))
            .filter_map(|line| line.split_once([':', '=']));
        let pairs = pairs
            .filter(|(key, _)| Label::of(key).is_some() && entries.iter().all(|(known, _)| known != key));
        for (key, value) in entries.iter().map(|(key, value)| (key.as_str(), value.as_str())).chain(pairs) {
            self.add_text(key, value, content.start);
        }
    }

    fn paragraph(&mut self, index: usize) {
        let (document, range) = (self.document, self.document.blocks[index].text.clone());
        let (text, start) = (&document.text[range.clone()], document.source_of(range.clone()).start);
        if self.is_in_status_section(start) {
            // An unticked box is a status that the decision does not have.
            if !self.source[..start].trim_end_matches(['*', '_', ' ']).ends_with("[ ]") {
                self.add(Label::Status, range);
            }
        } else if let Some(label) = Label::of(text) {
            let next = document.blocks[index + 1..]
                .iter()
                .find(|block| matches!(block.kind, BlockKind::Paragraph | BlockKind::Break));
            next.into_iter().for_each(|next| self.add(label, next.text.clone()));
        } else {
            self.labelled_values(range);
        }
    }

    /// `Status: x` at the start of a line or in bold, and `Status x` if `x` is one that is known.
    fn labelled_values(&mut self, paragraph: Range<usize>) {
        let text = &self.document.text[paragraph.clone()];
        let lower = text.to_ascii_lowercase();
        for (at, name) in ["status", "superseded by", "superceded by"]
            .into_iter()
            .flat_map(|name| lower.match_indices(name))
            .take(8)
        {
            let (Some(label), rest) = (Label::of(name), &text[at + name.len()..]) else { continue };
            let written = &self.source[..self.document.source_of(paragraph.start + at..paragraph.end).start];
            let is_set_off = written.trim_end_matches([' ', '>']).ends_with(['\n', '*', '_', '|']);
            let opens = Label::of(&text[..at + name.len()]).is_some()
                || (is_set_off && !text[at..].starts_with(char::is_lowercase));
            let is_known = words(rest).next().is_some_and(|word| Status::of_word(word) != Status::Other);
            if opens && !self.document.is_code(paragraph.start + at) && (rest.starts_with(':') || is_known) {
                self.add(label, paragraph.start + at + name.len()..paragraph.end);
            }
        }
    }

    fn table(&mut self, table: usize) {
        let document = self.document;
        let cells = |row: usize| {
            document.children(row).map(|cell| document.blocks[cell].text.clone()).collect::<Vec<_>>()
        };
        let rows: Vec<Vec<Range<usize>>> = document.children(table).map(cells).collect();
        let label_of = |cell: &Range<usize>| Label::of(&document.text[cell.clone()]);
        let is_known = |cell: &Range<usize>| {
            words(&document.text[cell.clone()])
                .next()
                .is_some_and(|word| Status::of_word(word) != Status::Other)
        };
        // A long table with a Status column is about other things, unless it is the Status section's history.
        let is_own = rows.len() == 2
            || self.is_in_status_section(document.source_of(document.blocks[table].text.clone()).start);
        for (number, row) in rows.iter().enumerate() {
            match (row.first().and_then(label_of), row.get(1)) {
                (Some(label), Some(value)) if number > 0 || is_known(value) => self.add(label, value.clone()),
                _ if number > 0 && is_own => {
                    for (label, value) in
                        rows[0].iter().zip(row).filter_map(|(header, value)| Some((label_of(header)?, value)))
                    {
                        self.add(label, value.clone());
                    }
                }
                _ => {}
            }
        }
    }

    fn is_in_status_section(&self, offset: usize) -> bool {
        self.document
            .section_at(offset)
            .is_some_and(|section| Label::of(&section.title) == Some(Label::Status))
    }

    /// A value in the plain text. It ends where a line with another label starts.
    fn add(&mut self, label: Label, value: Range<usize>) {
        let span = self.document.source_of(value.clone());
        let onward = self.source[span.start..].split_inclusive('\n').scan(span.start, |end, line| {
            (std::mem::replace(end, *end + line.len()) <= span.end).then_some(line)
        });
        let has_label = |line: &str| {
            line.split_once(':').is_some_and(|(name, _)| {
                words(name).count() <= 2 && !name.contains('[') && Label::of(name).is_none()
            })
        };
        let lines: Vec<&str> = onward
            .enumerate()
            .take_while(|(number, line)| *number == 0 || !has_label(line))
            .map(|(_, line)| line)
            .collect();
        let (markdown, plain) = (lines.concat(), self.document.text[value].trim());
        let is_cut = span.start + markdown.len() < span.end;
        let plain = if is_cut { inline::plain(&markdown) } else { plain.to_owned() };
        // The value may open with a link, whose bracket lies just before it.
        let bracket = if self.source[..span.start].ends_with('[') { "[" } else { "" };
        if !plain.is_empty() {
            self.found.push(Field {
                label,
                plain,
                markdown: format!("{bracket}{markdown}"),
                offset: span.start,
            });
        }
    }

    fn add_text(&mut self, name: &str, value: &str, offset: usize) {
        self.found.extend(Label::of(name).map(|label| Field {
            label,
            plain: inline::plain(value),
            markdown: value.to_owned(),
            offset,
        }));
    }
}
