//! Finding a decision's `Status`, `Superseded by` and `Supersedes`, wherever its authors' tool puts them.

use super::lexicon::{Label, Lexicon, Meaning, PREPOSITIONS, opens_with_date, start_of, without_subject};
use super::line::{Line, Word, lines_of};
use super::references;
use super::rulings::Columns;
use crate::base::finding::Source;
use crate::base::index::each;
use crate::config::Syntax;
use crate::markup::lines::plain_lines;
use crate::markup::markdown::front_matter;
use crate::markup::{BlockIndex, BlockKind, Document, Section};

/// What stands under a heading this deep is about one of the options, not about the decision.
const DEPTH_OF_OPTIONS: usize = 3;
/// Under these headings, as at the top of a record, `Superseded by` needs no colon.
const HEADINGS_OF_LINKS: [&str; 4] = ["links", "more information", "related", "related decisions"];

pub(super) struct Field {
    pub label: Label,
    pub rank: Rank,
    /// Where the label stands.
    pub offset: usize,
    pub value: Vec<Line>,
}

/// Where a field stands. The status is read from the first of these that has one.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Rank {
    FrontMatter,
    /// Under a heading of its own.
    Section,
    /// Before the first heading below the title.
    Head,
    Links,
    Body,
}

/// The fields in the order of their ranks.
pub(super) fn fields(document: &Document, lexicon: &Lexicon) -> Vec<Field> {
    let mut fields = in_front_matter(document, lexicon);
    let lines = lines(document, lexicon);
    let section_at = |line: &Line| document.section_at(line.offset);
    for lines in
        lines.chunk_by(|a, b| section_at(a).map(|its| its.start) == section_at(b).map(|its| its.start))
    {
        match lines.first().and_then(section_at) {
            Some(section) => fields.extend(in_section(section, lines, document, lexicon)),
            None => fields.extend(labelled(lines, Rank::Head, lexicon)),
        }
    }
    fields.sort_by_key(|field| field.rank);
    fields
}

fn in_front_matter(document: &Document, lexicon: &Lexicon) -> Vec<Field> {
    let mut fields: Vec<Field> = Vec::new();
    let Some((content, _)) = front_matter::find(document.source.text()) else { return fields };
    let text = &document.source.text()[content.clone()];
    let mut entries = front_matter::yaml_entries(text);
    entries.retain(|(key, _)| lexicon.label(&Line::of(key, 0).words).is_some());
    for (start, line) in plain_lines(text) {
        let Some((key, written)) = line.split_once([':', '=']) else { continue };
        let key = key.trim().trim_matches(['"', '\'']);
        let Some(label) = lexicon.label(&Line::of(key, 0).words) else { continue };
        if key.starts_with(['#', '-']) || fields.iter().any(|field| field.label == label) {
            continue;
        }
        let mut values: Vec<&str> =
            entries.iter().filter(|entry| entry.0 == key).map(|entry| &*entry.1).collect();
        // TOML, or YAML that a bare link has made invalid.
        if (values.is_empty() && !line.starts_with([' ', '\t'])) || written.contains("](") {
            values = vec![written];
        } else if values.is_empty() {
            continue;
        }
        let offset = content.start + start;
        // The colon keeps `8. Tin` from being a list.
        let source = |value| Source::new(document.source.path().clone(), format!(": {value}"));
        let parsed = values.iter().filter_map(|value| Document::parse(&source(value), Syntax::Markdown).ok());
        let value =
            parsed.flat_map(|value| lines(&value, lexicon)).map(|line| Line { offset, ..line }).collect();
        fields.push(Field { label, rank: Rank::FrontMatter, offset, value });
    }
    fields
}

/// The lines of all headings, paragraphs and tables.
fn lines(document: &Document, lexicon: &Lexicon) -> Vec<Line> {
    let mut lines = Vec::new();
    let mut table_end = document.all_blocks().start;
    for (index, block) in document.blocks.iter_enumerated() {
        match block.kind {
            _ if index < table_end => {}
            BlockKind::Heading { section, .. } => {
                let section = &document.sections[section];
                lines.push(Line::of(&section.title, section.start));
            }
            BlockKind::Paragraph | BlockKind::Term => lines.extend(lines_of(document, index)),
            BlockKind::Table => {
                table_end = block.end;
                lines.extend(lines_of_table(document, index, lexicon));
            }
            _ => {}
        }
    }
    // An unticked box is a status that the decision does not have.
    lines.retain(|line| !line.words.first().is_some_and(|first| first.before.contains('☐')));
    lines
}

/// A row is a line with a colon after each cell. Under a header, a single row is a line for each column.
fn lines_of_table(document: &Document, table: BlockIndex, lexicon: &Lexicon) -> Vec<Line> {
    let join = |offset, separator, parts: &[Line]| {
        let mut line = Line { offset, is_item: true, ..Line::default() };
        parts.iter().for_each(|part| line.append(separator, part));
        line
    };
    let cell = |cell| {
        let paragraphs = each(document.subtree(cell)).filter(|block| document.kind(*block).is_prose());
        let lines: Vec<Line> = paragraphs.flat_map(|paragraph| lines_of(document, paragraph)).collect();
        join(document.blocks[cell].source.start, " ", &lines)
    };
    let rows: Vec<Vec<Line>> =
        document.children(table).map(|row| document.children(row).map(cell).collect()).collect();
    let line = |cells: &[Line]| Some(join(cells.last()?.offset, ":", cells));
    // `| Status | Accepted |` is no header, but `| Status | Approved by |` is.
    let is_stage = |cell: &Line| {
        lexicon.stage(&cell.words).is_some() && !cell.words.last().is_some_and(|last| last.is(PREPOSITIONS))
    };
    match rows.as_slice() {
        // A Status column in a table of rulings is that of each ruling.
        _ if Columns::of_table(document, table).is_some() => Vec::new(),
        [first, ..] if first.get(1).is_some_and(is_stage) => {
            rows.iter().filter_map(|row| line(row)).collect()
        }
        [header, row] if header.iter().any(|name| lexicon.label(&name.words).is_some()) => {
            header.iter().zip(row).filter_map(|(name, value)| line(&[name.clone(), value.clone()])).collect()
        }
        _ => rows.iter().skip(1).filter_map(|row| line(row)).collect(),
    }
}

/// The first of the lines is the heading.
fn in_section(section: &Section, lines: &[Line], document: &Document, lexicon: &Lexicon) -> Vec<Field> {
    let is_title =
        |section: &Section| document.sections.first().is_some_and(|first| first.start == section.start);
    let is_option = |section: &Section| section.depth >= DEPTH_OF_OPTIONS && !is_title(section);
    let Some((heading, body)) = lines.split_first() else { return Vec::new() };
    // `## Status: Accepted` is a label too, but a title may open with that word for other reasons.
    let label = label_of(heading, Rank::Body, lexicon).filter(|(label, value)| {
        value.words.is_empty()
            || (*label == Label::Status && (!is_title(section) || lexicon.stage(&value.words).is_some()))
    });
    match label {
        _ if section.lineage().skip(1).any(is_option) => Vec::new(),
        Some((label, _)) => {
            // `### Status` under some `##` may be an option's, so it yields to a label further up.
            let rank =
                if section.parent.as_deref().is_none_or(is_title) { Rank::Section } else { Rank::Body };
            let without_label = |line: &Line| match label_of(line, rank, lexicon) {
                Some((its, value)) if its == label => value,
                _ => line.clone(),
            };
            vec![Field {
                label,
                rank,
                offset: section.start,
                value: lines.iter().map(without_label).collect(),
            }]
        }
        None if is_option(section) => Vec::new(),
        None if is_title(section) => labelled(body, Rank::Head, lexicon),
        None if HEADINGS_OF_LINKS.contains(&&*section.title.to_lowercase()) => {
            labelled(body, Rank::Links, lexicon)
        }
        None => labelled(body, Rank::Body, lexicon),
    }
}

/// The fields among lines that have no heading of their own.
fn labelled(lines: &[Line], rank: Rank, lexicon: &Lexicon) -> Vec<Field> {
    let mut fields = Vec::new();
    for (at, line) in lines.iter().enumerate() {
        let Some((label, value)) = label_of(line, rank, lexicon) else { continue };
        let later = lines[at + 1..].iter().take_while(|line| label_of(line, rank, lexicon).is_none());
        // A label that stands alone has its value below it, and a status may have a history there.
        let is_value = |(below, line): &(usize, &Line)| match label {
            Label::Status if value.words.is_empty() && *below == 0 && !line.has_label() => true,
            Label::Status => opens_with_date(&line.words) || lexicon.stage(start_of(&line.words)).is_some(),
            Label::SupersededBy | Label::Supersedes => {
                value.words.is_empty() && !references::listed(&line.words).is_empty()
            }
        };
        let below: Vec<Line> = later.enumerate().take_while(is_value).map(|(_, line)| line.clone()).collect();
        fields.push(Field { label, rank, offset: line.offset, value: [vec![value], below].concat() });
    }
    fields
}

/// The label with which a line opens, and the rest of the line.
fn label_of(line: &Line, rank: Rank, lexicon: &Lexicon) -> Option<(Label, Line)> {
    // Code is an example of a label, and no label itself.
    line.words.first().filter(|first| !first.before.contains('`'))?;
    let name = without_subject(&line.words);
    let (Meaning::Label(label), value) = lexicon.opening(name)? else { return None };
    let needs_no_colon = match label {
        Label::Status => lexicon.stage(value).is_some(),
        // In the body, the line may be about one of the options.
        Label::SupersededBy => rank != Rank::Body || name.len() < line.words.len(),
        Label::Supersedes => true,
    };
    let is_label = needs_no_colon || value.first().is_none_or(Word::follows_colon);
    is_label.then(|| (label, Line { words: value.to_vec(), end: line.end.clone(), ..*line }))
}
