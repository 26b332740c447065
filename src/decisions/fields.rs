//! Finding a decision's `Status` and `Superseded by`, wherever its authors' tool puts them.

use std::ops::Range;

use super::Status;
use crate::document::markdown::{front_matter, inline};
use crate::document::{BlockIndex, BlockKind, Document, TextSpan};
use crate::text::words;

/// How often a label is looked at in one paragraph. Each look costs a pass over the paragraph.
const MOST_LABELS_IN_A_PARAGRAPH: usize = 8;
/// A label, such as "Superseded by" or "Date", has no more words.
const MOST_WORDS_IN_A_LABEL: usize = 2;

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

pub(super) fn fields(document: &Document) -> Vec<Field> {
    let mut finder = Finder { source: document.source.text(), document, found: Vec::new() };
    finder.front_matter();
    for section in &document.sections {
        if let Some((name, value)) = section.heading.split_once(':') {
            finder.add_text(name, value, section.start);
        }
    }
    finder.blocks(document.all_blocks());
    finder.found
}

impl Label {
    fn of(name: &str) -> Option<Self> {
        let opening: Vec<&str> = words(name).take(MOST_WORDS_IN_A_LABEL + 1).collect();
        match opening.join(" ").to_lowercase().as_str() {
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
        for (key, value) in &entries {
            self.add_text(key, value, content.start);
        }
        // TOML, or YAML that a bare link has made invalid.
        for line in text.lines().filter(|line| !line.starts_with(['#', ' '])) {
            if let Some((key, value)) = line.split_once([':', '='])
                && Label::of(key).is_some()
                && entries.iter().all(|(known, _)| known != key)
            {
                self.add_text(key, value, content.start);
            }
        }
    }

    /// Recursion is bounded by the document's limit on nesting.
    fn blocks(&mut self, range: Range<BlockIndex>) {
        let document = self.document;
        for index in document.siblings(range) {
            match document.kind(index) {
                BlockKind::Table => self.table(index),
                BlockKind::Paragraph | BlockKind::Term => self.paragraph(index),
                _ => self.blocks(document.descendants(index)),
            }
        }
    }

    fn paragraph(&mut self, index: BlockIndex) {
        let document = self.document;
        let span = document.blocks[index].text;
        let start = document.source_of(span).start;
        if self.is_in_status_section(start) {
            // An unticked box is a status that the decision does not have.
            if !self.source[..start].trim_end_matches(['*', '_', ' ']).ends_with("[ ]") {
                self.add(Label::Status, span);
            }
        } else if let Some(label) = Label::of(&document.text[span]) {
            if let Some(value) = self.next_paragraph(index) {
                self.add(label, value);
            }
        } else {
            self.labelled_values(span);
        }
    }

    /// The next paragraph, unless a heading or a rule comes first.
    fn next_paragraph(&self, index: BlockIndex) -> Option<TextSpan> {
        let mut later =
            self.document.blocks[index.next()..].iter().take_while(|block| !block.kind.is_divider());
        later.find(|block| block.kind == BlockKind::Paragraph).map(|paragraph| paragraph.text)
    }

    /// `Status: x` at the start of a line or in bold, and `Status x` if `x` is one that is known.
    fn labelled_values(&mut self, paragraph: TextSpan) {
        let text = &self.document.text;
        let lower = text[paragraph].to_ascii_lowercase();
        let names = ["status", "superseded by", "superceded by"].into_iter();
        for (at, name) in names.flat_map(|name| lower.match_indices(name)).take(MOST_LABELS_IN_A_PARAGRAPH) {
            let Some(label) = Label::of(name) else { continue };
            let name = paragraph.part(at..at + name.len());
            let value = name.end.to(paragraph.end);
            let is_value = text[value].starts_with(':') || opens_with_status(&text[value]);
            if is_value && self.stands_as_label(name, paragraph) {
                self.add(label, value);
            }
        }
    }

    /// Whether a name opens its paragraph, or has a capital and opens a line, a cell or emphasis.
    fn stands_as_label(&self, name: TextSpan, paragraph: TextSpan) -> bool {
        let document = self.document;
        let opens_paragraph = Label::of(&document.text[paragraph.start.to(name.end)]).is_some();
        let written_before = &self.source[..document.source_of(name).start];
        let is_set_off = written_before.trim_end_matches([' ', '>']).ends_with(['\n', '*', '_', '|'])
            && !document.text[name].starts_with(char::is_lowercase);
        (opens_paragraph || is_set_off) && !document.is_in_code_span(name.start)
    }

    fn table(&mut self, table: BlockIndex) {
        let document = self.document;
        let cells = |row| document.children(row).map(|cell| document.blocks[cell].text).collect();
        let rows: Vec<Vec<TextSpan>> = document.children(table).map(cells).collect();
        let Some((header, body)) = rows.split_first() else { return };
        // `| Status | Date |` names two columns, but `| Status | Accepted |` is a field.
        if let Some((label, value)) = self.labelled_row(header)
            && opens_with_status(&document.text[value])
        {
            self.add(label, value);
        }
        // A long table with a Status column is about other things, unless it is the Status section's history.
        let start = document.source_of(document.blocks[table].text).start;
        let is_about_this_decision = body.len() == 1 || self.is_in_status_section(start);
        for row in body {
            if let Some((label, value)) = self.labelled_row(row) {
                self.add(label, value);
            } else if is_about_this_decision {
                self.labelled_columns(header, row);
            }
        }
    }

    fn labelled_row(&self, cells: &[TextSpan]) -> Option<(Label, TextSpan)> {
        let [name, value, ..] = *cells else { return None };
        Some((Label::of(&self.document.text[name])?, value))
    }

    fn labelled_columns(&mut self, header: &[TextSpan], row: &[TextSpan]) {
        for (name, value) in header.iter().zip(row) {
            if let Some(label) = Label::of(&self.document.text[*name]) {
                self.add(label, *value);
            }
        }
    }

    fn is_in_status_section(&self, offset: usize) -> bool {
        let section = self.document.section_at(offset);
        section.is_some_and(|section| Label::of(&section.title) == Some(Label::Status))
    }

    fn add(&mut self, label: Label, value: TextSpan) {
        let source = self.document.source_of(value);
        let written = self.lines_of_value(source.clone());
        let is_cut_short = written.len() < source.len();
        let plain =
            if is_cut_short { inline::plain(written) } else { self.document.text[value].trim().to_owned() };
        if plain.is_empty() {
            return;
        }
        // The value may open with a link, whose bracket lies just before it.
        let bracket = if self.source[..source.start].ends_with('[') { "[" } else { "" };
        self.found.push(Field {
            label,
            plain,
            markdown: format!("{bracket}{written}"),
            offset: source.start,
        });
    }

    /// The source of a value up to the end of its last line, or up to a line with another label.
    fn lines_of_value(&self, value: Range<usize>) -> &str {
        let mut end = value.start;
        for line in self.source[value.start..].split_inclusive('\n') {
            if end > value.end || (end > value.start && has_other_label(line)) {
                break;
            }
            end += line.len();
        }
        &self.source[value.start..end]
    }

    fn add_text(&mut self, name: &str, value: &str, offset: usize) {
        if let Some(label) = Label::of(name) {
            self.found.push(Field { label, plain: inline::plain(value), markdown: value.to_owned(), offset });
        }
    }
}

fn opens_with_status(text: &str) -> bool {
    words(text).next().is_some_and(|word| Status::of_word(word) != Status::Other)
}

fn has_other_label(line: &str) -> bool {
    line.split_once(':').is_some_and(|(name, _)| {
        words(name).count() <= MOST_WORDS_IN_A_LABEL && !name.contains('[') && Label::of(name).is_none()
    })
}
