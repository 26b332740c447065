//! What a decision rules: the rows of its tables, and its outcome as a whole.

use foldhash::HashMap;

use super::lexicon::Lexicon;
use crate::base::finding::Place;
use crate::base::text::fold;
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
    let mut times_named: HashMap<String, usize> = HashMap::default();
    for table in document.blocks.keys() {
        let Some(columns) = Columns::of_table(document, table) else { continue };
        for row in rows_of(document, table).skip(1).filter(|row| !document.text_of(*row).is_empty()) {
            let cells = cells(document, row);
            let name = columns.clause_name(&cells);
            let times = times_named.entry(name.clone()).or_default();
            *times += 1;
            found.push(Row {
                clause: if *times == 1 { name } else { format!("{name} ({times})") },
                place: document.source.line_place(document.source_of(document.blocks[row].text).start),
                text: columns.ruling_text(&cells),
            });
        }
    }
    found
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
