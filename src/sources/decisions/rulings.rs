//! What a decision rules: the rows of its tables, and its outcome as a whole.

use std::sync::Arc;

use foldhash::{HashMap, HashSet};

use super::lexicon::Lexicon;
use crate::base::finding::{Code, Finding, Place, Result, Source};
use crate::base::path::FilePath;
use crate::base::text::{fold, words};
use crate::config::{Config, Syntax};
use crate::files::{Existing, Inputs};
use crate::markup::lines::{self, plain_lines};
use crate::markup::markdown::inline;
use crate::markup::{BlockIndex, BlockKind, Document};

pub(super) const CLAUSE: &[&str] = &["clause"];
pub(super) const DISPOSITION: &[&str] = &["disposition", "ruling"];

pub(super) struct Row {
    /// The clause cell, without backticks. A repeated one is numbered, as in `lids (2)`.
    pub clause: String,
    pub place: Place,
    /// The ruling, then the row's other cells.
    pub text: String,
}

/// The positions of the two columns that make a table one of rulings.
pub(super) struct Columns {
    clause: usize,
    ruling: usize,
}

pub(super) fn rows(document: &Document) -> Vec<Row> {
    let mut found = Vec::new();
    for table in document.blocks.keys() {
        let Some(columns) = Columns::of_table(document, table) else { continue };
        for row in rows_of(document, table).skip(1).filter(|row| !document.text_of(*row).is_empty()) {
            let cells = cells(document, row);
            found.push(Row {
                clause: columns.clause_name(&cells),
                place: document.source.line_place(document.source_of(document.blocks[row].text).start),
                text: columns.ruling_text(&cells),
            });
        }
    }
    number_repeats(&mut found);
    found
}

/// No number is given that would make the name of another row.
fn number_repeats(rows: &mut [Row]) {
    let written: HashSet<String> = rows.iter().map(|row| row.clause.clone()).collect();
    let mut last_numbers: HashMap<String, usize> = HashMap::default();
    for row in rows {
        let number = last_numbers.entry(row.clause.clone()).or_default();
        *number += 1;
        if *number > 1 {
            while written.contains(&format!("{} ({number})", row.clause)) {
                *number += 1;
            }
            row.clause = format!("{} ({number})", row.clause);
        }
    }
}

/// The prose under its `Decision` or `Decision Outcome` heading, if there is any.
pub(super) fn outcome(document: &Document, lexicon: &Lexicon) -> Option<String> {
    let mut prose = Vec::new();
    for index in document.siblings(document.all_blocks()) {
        let block = &document.blocks[index];
        // The rows of tables are rulings of their own.
        if block.kind == BlockKind::Table || block.text.is_empty() {
            continue;
        }
        let section = document.section_at(document.source_of(block.text).start);
        if section.is_some_and(|section| section.path.iter().any(|title| lexicon.is_outcome_title(title))) {
            prose.push(document.text_of(index));
        }
    }
    Some(fold(&prose.join(" "))).filter(|text| !text.is_empty())
}

impl Columns {
    /// None for any block but a table of rulings.
    pub fn of_table(document: &Document, block: BlockIndex) -> Option<Self> {
        if document.kind(block) != BlockKind::Table {
            return None;
        }
        Self::of(&cells(document, rows_of(document, block).next()?))
    }

    pub fn of(header: &[String]) -> Option<Self> {
        Some(Self { clause: column(header, CLAUSE)?, ruling: column(header, DISPOSITION)? })
    }

    fn clause_name(&self, cells: &[String]) -> String {
        let name = cells.get(self.clause).map(|cell| fold(&cell.replace('`', ""))).unwrap_or_default();
        if name.is_empty() { "unnamed clause".to_owned() } else { name }
    }

    fn ruling_text(&self, cells: &[String]) -> String {
        let mut said = vec![cells.get(self.ruling).map_or("", String::as_str)];
        for (column, cell) in cells.iter().enumerate() {
            if column != self.clause && column != self.ruling {
                said.push(cell);
            }
        }
        said.retain(|cell| !cell.is_empty());
        said.join(" — ")
    }
}

/// The position of the column with one of these names.
pub(super) fn column(header: &[String], names: &[&str]) -> Option<usize> {
    header.iter().position(|cell| {
        let singular = cell.trim_matches(['`', ':']).trim_end_matches(['s', 'S']);
        names.iter().any(|name| name.eq_ignore_ascii_case(singular))
    })
}

fn rows_of(document: &Document, table: BlockIndex) -> impl Iterator<Item = BlockIndex> {
    document.children(table).filter(|row| document.kind(*row) == BlockKind::Row)
}

pub(super) fn cells(document: &Document, row: BlockIndex) -> Vec<String> {
    document.children(row).map(|cell| fold(document.text_of(cell))).collect()
}

// What looks like a ruling, and was not read as one.

/// Text in which a table of rulings could stand, although no decision is read from it.
const OTHER_TEXT: [&str; 4] = ["adoc", "asciidoc", "rst", "txt"];
/// Besides the right ones, the words that a column of either kind may be given.
const LIKE_CLAUSE: [&str; 3] = ["clause", "requirement", "rule"];
const LIKE_DISPOSITION: [&str; 4] = ["disposition", "ruling", "decision", "verdict"];
/// How alike a word has to be to one of those to be a typing slip.
const LEAST_LIKENESS: f64 = 0.8;

#[derive(Clone, Copy)]
enum Fault {
    MalformedTable,
    IndentedTable,
    MisnamedColumn,
    DetachedRow,
    ExtraCell,
}

pub(super) fn unread_in_decision(document: &Document) -> Vec<Finding> {
    let mut faults = Vec::new();
    let mut follows_rulings = false;
    let mut table_end = document.all_blocks().start;
    for (index, block) in document.blocks.iter_enumerated() {
        if index < table_end {
            continue;
        }
        let written = &document.source.text()[block.source.clone()];
        match block.kind {
            BlockKind::Heading { .. } => follows_rulings = false,
            BlockKind::Table => {
                table_end = block.end;
                follows_rulings = Columns::of_table(document, index).is_some();
                if !follows_rulings {
                    faults.extend(misnamed_column(document, index));
                } else if document.syntax == Syntax::Markdown {
                    faults.extend(extra_cells(document, index));
                }
            }
            // Code in a fence or in `<pre>` is meant as an example.
            BlockKind::Code(_) if document.syntax.is_markup_language() => {}
            BlockKind::Code(_) if written.trim_start().starts_with(['`', '~', '<']) => {}
            BlockKind::Paragraph | BlockKind::Term | BlockKind::Code(_) => {
                let header = if block.kind.is_code() { Fault::IndentedTable } else { Fault::MalformedTable };
                let fault = plain_lines(written).find_map(|(start, line)| {
                    let is_row =
                        follows_rulings && line.trim_start_matches([' ', '\t', '>']).starts_with('|');
                    let fault =
                        if is_header(line) { header } else { is_row.then_some(Fault::DetachedRow)? };
                    Some((fault, block.source.start + start))
                });
                faults.extend(fault);
            }
            _ => {}
        }
    }
    faults.into_iter().map(|(fault, offset)| fault.finding(&document.source, offset)).collect()
}

/// For a file that lies among the decisions, but is none.
pub(super) fn unread_in_other_file(
    path: &FilePath,
    config: &Config,
    inputs: &Inputs,
) -> Result<Option<Finding>> {
    let is_text = path.is_markdown() || OTHER_TEXT.iter().any(|extension| path.has_extension(extension));
    let is_template = path.stem().to_lowercase().contains("template");
    let is_generated = config.page.iter().any(|page| *page.output == *path && page.region.is_none());
    if !is_text || is_template || is_generated {
        return Ok(None);
    }
    let Existing::Text(stored) = inputs.consult(path)? else { return Ok(None) };
    let source = Source::new(path.clone(), stored.text.replace("\r\n", "\n"));
    let mut offset = lines::lines(source.text())
        .find(|line| line.is_prose() && is_header(line.text))
        .map(|line| line.start);
    if offset.is_none() && path.is_markdown() {
        let document = Document::parse(&source, Syntax::Markdown)?;
        let table = document.blocks.keys().find(|block| Columns::of_table(&document, *block).is_some());
        offset = table.map(|table| document.blocks[table].source.start);
    }
    let help = if super::syntax_of(path).is_some() {
        "move them into a decision, or give this file a number as they have: `0007-lids.md`.\nFence a table that is only an example"
    } else {
        "write the decision in Markdown"
    };
    let message = "these rulings are not read, because this file is no decision";
    Ok(offset.map(|offset| Finding::new(Code::UnreadRuling, source.line_place(offset), message).help(help)))
}

impl Fault {
    fn finding(self, source: &Arc<Source>, offset: usize) -> Finding {
        let (message, help) = match self {
            Self::MalformedTable => (
                "these rulings are not read, because they make no table",
                "put a row of dashes directly under the header, with as many cells as the header has",
            ),
            Self::IndentedTable => (
                "these rulings are not read, because their indentation makes them code",
                "remove the indentation, or fence the table if it is only an example",
            ),
            Self::MisnamedColumn => (
                "this table is not read as rulings, because of how its columns are named",
                "in its first row, call one column `Clause` and another `Disposition` or `Ruling`",
            ),
            Self::DetachedRow => (
                "this row is not read, because it is cut off from its table",
                "remove the blank line, or whatever else stands between them",
            ),
            Self::ExtraCell => (
                "the end of this ruling is not read, because it has more cells than the header",
                "write a pipe inside a cell as `\\|`, or add a column",
            ),
        };
        Finding::new(Code::UnreadRuling, source.line_place(offset), message).help(help)
    }
}

fn is_header(line: &str) -> bool {
    let Some(cells) = lines::cells(line.trim_start_matches([' ', '\t', '>'])) else { return false };
    Columns::of(&cells.into_iter().map(inline::plain).collect::<Vec<_>>()).is_some()
}

/// A header with one of the two columns and something like the other, or a right one below the first row.
fn misnamed_column(document: &Document, table: BlockIndex) -> Option<(Fault, usize)> {
    let mut rows = document.children(table).map(|row| cells(document, row));
    let header = rows.next()?;
    let has_pair = |exact: &[&str], near: &[&str]| {
        column(&header, exact).is_some_and(|found| {
            header.iter().enumerate().any(|(column, cell)| column != found && is_like(cell, near))
        })
    };
    let is_misnamed = has_pair(CLAUSE, &LIKE_DISPOSITION)
        || has_pair(DISPOSITION, &LIKE_CLAUSE)
        || rows.next().is_some_and(|second| Columns::of(&second).is_some());
    is_misnamed.then_some((Fault::MisnamedColumn, document.blocks[table].source.start))
}

fn is_like(cell: &str, names: &[&str]) -> bool {
    words(&cell.to_lowercase()).any(|word| {
        names.iter().any(|name| strsim::normalized_damerau_levenshtein(word, name) >= LEAST_LIKENESS)
    })
}

/// Markdown drops the cells for which the header has no column.
fn extra_cells(document: &Document, table: BlockIndex) -> impl Iterator<Item = (Fault, usize)> {
    document.children(table).filter_map(|row| {
        let source = document.blocks[row].source.clone();
        let written = document.source.text()[source.clone()].trim();
        let cells = lines::cells(written).filter(|_| !written.starts_with('<'))?;
        let mut extra = cells.into_iter().skip(document.children(row).count());
        extra.any(|cell| !inline::plain(cell).is_empty()).then_some((Fault::ExtraCell, source.start))
    })
}
