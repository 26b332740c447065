//! A sheet's rows, as a spreadsheet or a person saves them.

use std::collections::BTreeMap;
use std::sync::Arc;

use csv::{ReaderBuilder, StringRecord};

use crate::finding::{Place, Refusal, Result, Source};

const SEPARATORS: [u8; 3] = [b',', b';', b'\t'];
/// How many rows may stand above the header, not counting blank lines.
const MOST_ROWS_ABOVE: usize = 50;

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
}

pub struct Row {
    pub place: Place,
    /// One for each known column of the header.
    cells: BTreeMap<Column, String>,
    /// Whether it has more cells than the header, as when a separator in a text is not quoted.
    pub overflows: bool,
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
}

impl Column {
    fn named(name: &str) -> Option<Self> {
        Some(match name.trim().to_lowercase().trim_end_matches('s') {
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
            _ => return None,
        })
    }
}

/// The rows below the header, without the empty ones.
pub fn rows(source: &Arc<Source>) -> Result<Vec<Row>> {
    let with_header = SEPARATORS.into_iter().find_map(|separator| {
        let mut records = records(source, separator);
        let header = records.by_ref().take(MOST_ROWS_ABOVE).find(|(_, record)| is_header(record))?;
        Some((header, records))
    });
    let Some(((place, header), records)) = with_header else {
        let message =
            format!("`{}` has no header with the column `disposition`, and `id` or `text`", source.path());
        let help = "name the columns so, and save the sheet as CSV with commas, semicolons or tabs";
        return Err(Refusal::at(Place::Line(source.path().clone(), 1), message, help));
    };
    let columns: Vec<Option<Column>> = header.iter().map(Column::named).collect();
    for (position, name) in header.iter().enumerate() {
        if columns[position].is_some() && columns[..position].contains(&columns[position]) {
            return Err(Refusal::at(
                place,
                format!("the column `{}` stands twice", name.trim()),
                "rename or remove one",
            ));
        }
    }
    let rows = records.map(|(place, record)| {
        let cell =
            |(position, column): (usize, &Option<Column>)| Some(((*column)?, content(record.get(position))));
        let overflows = record.iter().skip(columns.len()).any(|cell| !cell.trim().is_empty());
        Row { place, cells: columns.iter().enumerate().filter_map(cell).collect(), overflows }
    });
    Ok(rows.filter(|row| row.cells.values().any(|cell| !cell.is_empty())).collect())
}

/// The text is decoded and rows may differ in length, so reading one cannot fail.
fn records(source: &Arc<Source>, separator: u8) -> impl Iterator<Item = (Place, StringRecord)> {
    let text = source.text();
    let reader = ReaderBuilder::new()
        .delimiter(separator)
        .has_headers(false)
        .flexible(true)
        .from_reader(text.as_bytes());
    reader.into_records().flatten().map(move |record| {
        // A record's position is that of the blank lines before it.
        let start = record.position().map_or(0, |position| position.byte() as usize);
        let from_record = text.get(start..).unwrap_or_default().trim_start_matches('\n');
        (source.line_place(text.len() - from_record.len()), record)
    })
}

fn is_header(record: &StringRecord) -> bool {
    let columns: Vec<Column> = record.iter().filter_map(Column::named).collect();
    columns.contains(&Column::Disposition)
        && [Column::Id, Column::Label, Column::Text].iter().any(|name| columns.contains(name))
}

/// A dash is how people write "none", and an apostrophe is how a cell is kept from being a formula.
fn content(cell: Option<&str>) -> String {
    let cell = cell.unwrap_or_default().trim();
    let cell = cell.strip_prefix('\'').filter(|rest| could_be_formula(rest)).unwrap_or(cell);
    if ["-", "–", "—"].contains(&cell) { String::new() } else { cell.to_owned() }
}

pub fn could_be_formula(cell: &str) -> bool {
    cell.starts_with(['\t', '\r'])
        || cell.trim_start().starts_with(['=', '+', '-', '@', '＝', '＋', '－', '＠'])
}
