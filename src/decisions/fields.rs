//! Finding a decision's `Status`, `Superseded by` and `Supersedes`, wherever its authors' tool puts them.

use std::ops::Range;

use super::lexicon::{Label, Lexicon, Meaning};
use super::rulings::Columns;
use super::setting::{Rank, Setting, Settings};
use super::tokens::{self, Token};
use crate::config::Syntax;
use crate::document::lines::plain_lines;
use crate::document::markdown::front_matter;
use crate::document::{BlockIndex, BlockKind, Document};
use crate::finding::Source;
use crate::index::each;

/// A label, such as "Superseded by" or "Date", has no more words.
const MOST_WORDS_IN_A_LABEL: usize = 2;
const UNTICKED: Token = Token::Sign('☐');

pub(super) struct Field {
    pub label: Label,
    pub value: Vec<Token>,
    pub rank: Rank,
    pub offset: usize,
}

struct Finder<'a> {
    document: &'a Document,
    lexicon: &'a Lexicon,
    settings: Settings,
    found: Vec<Field>,
}

pub(super) fn fields(document: &Document, lexicon: &Lexicon) -> Vec<Field> {
    let mut finder =
        Finder { document, lexicon, settings: Settings::of(document, lexicon), found: Vec::new() };
    finder.front_matter();
    finder.blocks(document.all_blocks());
    finder.struck_paragraphs();
    finder.found.sort_by_key(|field| field.offset);
    finder.found
}

/// Whether the tokens open with a few words and a colon, as `Date: 2020` does.
pub(super) fn opens_with_label(tokens: &[Token]) -> bool {
    let mut rest = tokens;
    for _ in 0..MOST_WORDS_IN_A_LABEL {
        let Some((Token::Word(_), after)) = tokens::skip(rest, |token| *token == Token::Space).split_first()
        else {
            return false;
        };
        if tokens::opens_with_colon(after) {
            return true;
        }
        rest = after;
    }
    false
}

impl Finder<'_> {
    fn front_matter(&mut self) {
        let source = self.document.source.text();
        let Some((content, _)) = front_matter::find(source) else { return };
        let text = &source[content.clone()];
        let mut entries = front_matter::yaml_entries(text);
        entries.retain(|(key, _)| self.lexicon.label(&tokens::of_text(key)).is_some());
        let mut read = Vec::new();
        for (start, line) in plain_lines(text) {
            let Some((key, written)) = line.split_once([':', '=']) else { continue };
            let key = key.trim().trim_matches(['"', '\'']);
            let Some(label) = self.lexicon.label(&tokens::of_text(key)) else { continue };
            if key.starts_with(['#', '-']) || read.contains(&label) {
                continue;
            }
            let of_key = entries.iter().filter(|(known, _)| known == key);
            let mut values: Vec<&str> = of_key.map(|(_, value)| value.as_str()).collect();
            // TOML, or YAML that a bare link has made invalid.
            if (values.is_empty() && !line.starts_with([' ', '\t'])) || written.contains("](") {
                values = vec![written];
            }
            if !values.is_empty() {
                read.push(label);
            }
            for value in values {
                let value = self.tokens_of_markdown(value.trim());
                self.found.push(Field {
                    label,
                    value,
                    rank: Rank::FrontMatter,
                    offset: content.start + start,
                });
            }
        }
    }

    fn tokens_of_markdown(&self, markdown: &str) -> Vec<Token> {
        let source = Source::new(self.document.source.path().clone(), markdown.to_owned());
        let Ok(value) = Document::parse(&source, Syntax::Markdown) else { return tokens::of_text(markdown) };
        let paragraphs = value.blocks.keys().filter(|block| value.kind(*block).is_prose());
        let wordless = value.wordless_paragraphs.iter().map(|marks| value.wordless_inlines(marks.clone()));
        let all = paragraphs.map(|block| value.inlines(block)).chain(wordless);
        all.flat_map(|inlines| tokens::of_inlines(&value, inlines)).collect()
    }

    /// Recursion is bounded by the document's limit on nesting.
    fn blocks(&mut self, range: Range<BlockIndex>) {
        let document = self.document;
        for index in document.siblings(range) {
            let Some(setting) = self.settings.at(document.blocks[index].source.start) else { continue };
            match document.kind(index) {
                BlockKind::Table => self.table(index, setting),
                BlockKind::Paragraph | BlockKind::Term => self.paragraph(index, setting),
                BlockKind::Heading { .. } => self.heading(index, setting),
                _ => self.blocks(document.descendants(index)),
            }
        }
    }

    /// A paragraph that is struck out whole makes no block.
    fn struck_paragraphs(&mut self) {
        let document = self.document;
        for marks in &document.wordless_paragraphs {
            let offset = document.marks[marks.start].source.start;
            if let Some(Setting { heading: Some(label), rank, .. }) = self.settings.at(offset) {
                let value = tokens::of_inlines(document, document.wordless_inlines(marks.clone()));
                self.found.push(Field { label, value, rank, offset });
            }
        }
    }

    /// `## Status: Accepted`. A title may open with that word for other reasons.
    fn heading(&mut self, index: BlockIndex, setting: Setting) {
        let all = self.tokens(index);
        let Some(colon) = all.iter().position(|token| *token == Token::Sign(':')) else { return };
        let (name, value) = all.split_at(colon);
        let name = tokens::skip(
            name,
            |token| !matches!(token, Token::Word(word) if !word.starts_with(char::is_numeric)),
        );
        if let Some(label) = self.lexicon.label(name)
            && (setting.rank != Rank::Head || self.lexicon.opens_with_status(value))
        {
            self.add(label, value.to_vec(), index, setting);
        }
    }

    fn paragraph(&mut self, index: BlockIndex, setting: Setting) {
        let all = self.tokens(index);
        if let Some(label) = setting.heading {
            self.add(label, all, index, setting);
        } else if let Some(label) = self.lexicon.label(&all).filter(|_| !all.contains(&Token::Struck)) {
            for value in self.values_after(index) {
                self.add(label, self.tokens(value), value, setting);
            }
        } else {
            self.labelled_values(&all, setting);
        }
    }

    /// What follows a label that stands alone: a paragraph, or the items of a list.
    fn values_after(&self, label: BlockIndex) -> Vec<BlockIndex> {
        let document = self.document;
        let Some(next) = document.blocks.get(label.next()) else { return Vec::new() };
        let mut values = Vec::new();
        if next.kind.is_list() {
            let texts = document.children(label.next()).filter_map(|item| document.children(item).next());
            values.extend(texts.filter(|text| document.kind(*text).is_prose()));
        } else {
            let later = each(label.next()..document.blocks.next_key());
            let mut nearby = later.take_while(|block| !document.kind(*block).is_divider());
            values.extend(nearby.find(|block| document.kind(*block).is_prose()));
        }
        values.retain(|value| {
            let value = self.tokens(*value);
            self.lexicon.opens_with_status(&value) || !opens_with_label(tokens::from_first_word(&value))
        });
        values
    }

    /// Each value runs up to the next label, known or not.
    fn labelled_values(&mut self, paragraph: &[Token], setting: Setting) {
        let mut open: Option<Field> = None;
        let mut rest = paragraph;
        let mut line = 0;
        while let Some((token, after)) = rest.split_first() {
            let opens_paragraph = rest.len() == paragraph.len();
            if let Token::Line(offset) = token {
                line = *offset;
            }
            rest = after;
            if matches!(token, Token::Line(_) | Token::Emphasis | Token::Sign('|')) {
                // Code is an example of a label, and no label itself.
                let is_ornament = |token: &Token| match token {
                    Token::Sign(sign) => !matches!(sign, '`' | '|'),
                    other => *other == Token::Space || (opens_paragraph && other.is_blank()),
                };
                let name = tokens::skip(after, is_ornament);
                let may_be_label = opens_paragraph || name.first().is_some_and(Token::is_capitalised);
                if may_be_label && let Some((label, value)) = self.label_opening(name, setting) {
                    self.found.extend(open.replace(Field {
                        label,
                        value: Vec::new(),
                        rank: setting.rank,
                        offset: line,
                    }));
                    rest = value;
                    continue;
                }
                let has_value = |field: &mut Field| field.value.iter().any(|token| !token.is_blank());
                if opens_with_label(name) && !self.lexicon.opens_with_status(name) {
                    self.found.extend(open.take_if(has_value));
                }
            }
            if let Some(field) = &mut open {
                field.value.push(token.clone());
            }
        }
        self.found.extend(open);
    }

    /// The label with which the tokens open, and what follows it.
    fn label_opening<'t>(&self, name: &'t [Token], setting: Setting) -> Option<(Label, &'t [Token])> {
        let name = after_subject(name).unwrap_or(name);
        let (Meaning::Label(label), value) = self.lexicon.opening(name)? else { return None };
        let needs_no_colon = match label {
            Label::Status => self.lexicon.opens_with_status(value),
            Label::SupersededBy => setting.lists_links,
            Label::Supersedes => true,
        };
        (needs_no_colon || tokens::opens_with_colon(value)).then_some((label, value))
    }

    fn table(&mut self, table: BlockIndex, setting: Setting) {
        let document = self.document;
        let rows: Vec<Vec<BlockIndex>> =
            document.children(table).map(|row| document.children(row).collect()).collect();
        let Some((header, body)) = rows.split_first() else { return };
        // A Status column in a table of rulings is that of each ruling.
        if Columns::of_table(document, table).is_some() {
            return;
        }
        // `| Status | Date |` names two columns, but `| Status | Accepted |` is a field.
        if let Some((label, value)) = self.labelled_row(header)
            && self.is_status_value(&self.tokens(value))
        {
            self.add(label, self.tokens(value), value, setting);
            return self.labelled_rows(body, &[], setting);
        }
        // A long table with a Status column is about other things, unless it is the Status section's history.
        let is_about_this_decision = body.len() == 1 || setting.heading.is_some();
        self.labelled_rows(body, if is_about_this_decision { header } else { &[] }, setting);
    }

    /// `Approved by` and `Accepted on` name columns.
    fn is_status_value(&self, cell: &[Token]) -> bool {
        let last_word = cell.iter().rfind(|token| token.has_words());
        self.lexicon.opens_with_status(cell)
            && self.lexicon.label(cell).is_none()
            && !last_word.is_some_and(|word| word.is_one_of(&["at", "by", "date", "on"]))
    }

    /// A row that has no label of its own takes those of `header`.
    fn labelled_rows(&mut self, rows: &[Vec<BlockIndex>], header: &[BlockIndex], setting: Setting) {
        let columns: Vec<Option<Label>> =
            header.iter().map(|name| self.lexicon.label(&self.tokens(*name))).collect();
        for row in rows {
            if let Some((label, value)) = self.labelled_row(row) {
                self.add(label, self.tokens(value), value, setting);
                continue;
            }
            for (label, value) in columns.iter().zip(row) {
                if let Some(label) = label {
                    self.add(*label, self.tokens(*value), *value, setting);
                }
            }
        }
    }

    fn labelled_row(&self, cells: &[BlockIndex]) -> Option<(Label, BlockIndex)> {
        let [name, value, ..] = *cells else { return None };
        Some((self.lexicon.label(&self.tokens(name))?, value))
    }

    fn tokens(&self, block: BlockIndex) -> Vec<Token> {
        tokens::of_inlines(self.document, self.document.inlines(block))
    }

    fn add(&mut self, label: Label, value: Vec<Token>, block: BlockIndex, setting: Setting) {
        // An unticked box is a status that the decision does not have.
        if tokens::skip(&value, Token::is_blank).first() != Some(&UNTICKED) {
            let offset = self.document.blocks[block].source.start;
            self.found.push(Field { label, value, rank: setting.rank, offset });
        }
    }
}

/// What follows `This decision`, if the tokens open so.
pub(super) fn after_subject(tokens: &[Token]) -> Option<&[Token]> {
    let (_, rest) = tokens.split_first().filter(|(first, _)| first.is_one_of(&["this"]))?;
    let (noun, rest) = tokens::from_first_word(rest).split_first()?;
    let is_auxiliary =
        |token: &Token| token.is_blank() || token.is_one_of(&["is", "was", "has", "been", "now"]);
    noun.is_one_of(&["adr", "decision", "record"]).then(|| tokens::skip(rest, is_auxiliary))
}
