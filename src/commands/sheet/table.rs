//! A sheet's rows, as a spreadsheet or a person saves them.

use std::collections::BTreeMap;
use std::sync::Arc;

use csv::{ReaderBuilder, StringRecord};

use super::own::{self, RowStamp, STAMP_COLUMN, content};
use crate::base::Checksum;
use crate::base::finding::{Place, Refusal, Result, Source};
use crate::render::pages::signature::CSV_HEADER;

const SEPARATORS: [u8; 3] = [b',', b';', b'\t'];
/// How many rows may stand above the header, not counting blank lines.
const MOST_ROWS_ABOVE: usize = 50;
const ROW_LIMIT: usize = 200_000;
const SEPARATOR_LIMIT: usize = 8_000_000;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Column {
    Id,
    Label,
    File,
    Line,
    Context,
    Text,
    Items,
    Disposition,
    Checks,
    Rulings,
    Guards,
    Tests,
    Note,
    BreakFile,
    BreakFind,
    BreakReplace,
    Stamp,
}

pub struct Row {
    pub place: Place,
    /// One for each known column of the header.
    cells: BTreeMap<Column, String>,
    /// Whether it has more cells than the header, as when a separator in a text is not quoted.
    pub overflows: bool,
    /// Whether the sheet is an export without the column of its stamps, so that nothing shows how old it is.
    pub(super) is_undated: bool,
}

/// A line of the file, or several if a cell has line breaks.
struct Record<'a> {
    place: Place,
    written: &'a str,
    cells: StringRecord,
}

impl Row {
    /// None if the sheet lacks the column.
    pub fn cell(&self, column: Column) -> Option<&str> {
        self.cells.get(&column).map(String::as_str)
    }

    /// None if the cell is empty, too.
    pub fn filled(&self, column: Column) -> Option<&str> {
        self.cell(column).filter(|cell| !cell.is_empty())
    }

    /// None unless mustcov wrote the row.
    pub(super) fn stamp(&self) -> Option<RowStamp> {
        RowStamp::parse(self.cell(Column::Stamp)?)
    }

    pub(super) fn verdict_digest(&self) -> Checksum {
        let columns = [
            Column::Disposition,
            Column::Checks,
            Column::Rulings,
            Column::Guards,
            Column::Tests,
            Column::Note,
            Column::BreakFile,
            Column::BreakFind,
            Column::BreakReplace,
        ];
        own::digest(columns.into_iter().map(|column| self.cell(column).unwrap_or_default()))
    }
}

impl Column {
    fn named(name: &str) -> Option<Self> {
        Some(match name.trim().to_lowercase().replace([' ', '_'], "-").trim_end_matches('s') {
            "id" => Self::Id,
            "label" => Self::Label,
            "file" => Self::File,
            "line" => Self::Line,
            "context" => Self::Context,
            "text" => Self::Text,
            "item" => Self::Items,
            "disposition" => Self::Disposition,
            "check" => Self::Checks,
            "ruling" => Self::Rulings,
            "guard" => Self::Guards,
            "test" => Self::Tests,
            "note" => Self::Note,
            "break-file" => Self::BreakFile,
            "break-find" => Self::BreakFind,
            "break-replace" => Self::BreakReplace,
            STAMP_COLUMN => Self::Stamp,
            _ => return None,
        })
    }
}

/// The rows below the header, without the empty ones.
pub fn rows(source: &Arc<Source>) -> Result<Vec<Row>> {
    let too_large = || {
        let message = format!(
            "`{}` passes the limit of {ROW_LIMIT} rows, or of {SEPARATOR_LIMIT} separators",
            source.path()
        );
        Refusal::at(Place::File(source.path().clone()), message, "divide it into several sheets")
    };
    if memchr_n::MemchrN::new(&SEPARATORS).iter(source.text().as_bytes()).count() > SEPARATOR_LIMIT {
        return Err(too_large());
    }
    let with_header = SEPARATORS.into_iter().find_map(|separator| {
        let mut records = records(source, separator);
        let header = records.by_ref().take(MOST_ROWS_ABOVE).find(|record| is_header(&record.cells))?;
        Some((header, records))
    });
    let Some((header, records)) = with_header else {
        let message =
            format!("`{}` has no header with the column `disposition`, and `id` or `text`", source.path());
        let help = "name the columns so, and save the sheet as CSV with commas, semicolons or tabs";
        return Err(Refusal::at(Place::Line(source.path().clone(), 1), message, help));
    };
    header.refuse_open_quote()?;
    let columns: Vec<Option<Column>> = header.cells.iter().map(Column::named).collect();
    for (position, name) in header.cells.iter().enumerate() {
        if columns[position].is_some() && columns[..position].contains(&columns[position]) {
            return Err(Refusal::at(
                header.place,
                format!("the column `{}` stands twice", name.trim()),
                "rename or remove one",
            ));
        }
    }
    let is_export = header.cells.iter().collect::<Vec<_>>().join(",").starts_with(CSV_HEADER);
    let is_undated = is_export && !columns.contains(&Some(Column::Stamp));
    let mut rows = Vec::new();
    for record in records {
        record.refuse_open_quote()?;
        let row = record.into_row(&columns, is_undated);
        if row.cells.values().any(|cell| !cell.is_empty()) {
            rows.push(row);
        }
        if rows.len() > ROW_LIMIT {
            return Err(too_large());
        }
    }
    Ok(rows)
}

impl Record<'_> {
    /// The reader takes all that follows such a quote into one cell, and reports nothing.
    fn refuse_open_quote(&self) -> Result<()> {
        let is_quoted = |cell: &str| self.written.contains(&format!("\"{}\"", cell.replace('"', "\"\"")));
        if self.cells.iter().any(|cell| cell.contains('\n') && !is_quoted(cell)) {
            let message = "a quotation mark in this row is not closed, so it runs into the rows below";
            let help = "close it, and write a quotation mark inside a cell as `\"\"`";
            return Err(Refusal::at(self.place.clone(), message, help));
        }
        Ok(())
    }

    fn into_row(self, columns: &[Option<Column>], is_undated: bool) -> Row {
        let Self { place, cells, .. } = self;
        let cell = |(position, column): (usize, &Option<Column>)| {
            let written = cells.get(position).unwrap_or_default();
            let is_code = matches!(column, Some(Column::BreakFind | Column::BreakReplace))
                && !written.trim().is_empty();
            Some(((*column)?, if is_code { own::armed(written) } else { content(written) }))
        };
        let overflows = cells.iter().skip(columns.len()).any(|cell| !cell.trim().is_empty());
        Row { place, cells: columns.iter().enumerate().filter_map(cell).collect(), overflows, is_undated }
    }
}

/// The text is decoded and rows may differ in length, so reading one cannot fail.
fn records(source: &Arc<Source>, separator: u8) -> impl Iterator<Item = Record<'_>> {
    let text = source.text();
    let mut reader = ReaderBuilder::new()
        .delimiter(separator)
        .has_headers(false)
        .flexible(true)
        .from_reader(text.as_bytes());
    std::iter::from_fn(move || {
        let start = reader.position().byte() as usize;
        let mut cells = StringRecord::new();
        if !reader.read_record(&mut cells).ok()? {
            return None;
        }
        let end = reader.position().byte() as usize;
        // What was read opens with the blank lines before the record.
        let written = text.get(start..end).unwrap_or_default().trim_start_matches('\n');
        let place = source.line_place(end - written.len());
        Some(Record { place, written: written.trim_end(), cells })
    })
}

fn is_header(record: &StringRecord) -> bool {
    let columns: Vec<Column> = record.iter().filter_map(Column::named).collect();
    (columns.contains(&Column::Disposition) || columns.contains(&Column::BreakFile))
        && [Column::Id, Column::Label, Column::Text].iter().any(|name| columns.contains(name))
}
