//! mustcov's own sheet: cells that stay text in a spreadsheet, and the stamp that shows what was edited since.

use std::fmt;

use crate::base::index::TiVec;
use crate::base::phrase::printable;
use crate::base::text::fold;
use crate::base::{Checksum, ClauseIndex, Digest};
use crate::coverage::Coverage;
use crate::coverage::JoinedClause;
use crate::coverage::basis::Comparer;
use crate::files::unify_newlines;
use crate::render::pages::signature::CSV_HEADER;
use crate::sources::ledger::Verdict;

/// The header of the last column.
pub const STAMP_COLUMN: &str = "exported";

/// Where a spreadsheet may start a cell. One that expects semicolons or tabs also ignores the quotes around a text.
const CELL_STARTS: [char; 3] = [';', '\t', '\n'];

/// Digests of a row as it was written.
#[derive(Clone, Copy)]
pub struct RowStamp {
    /// Of its wording and the text around it.
    pub(super) wording: Checksum,
    pub(super) verdict: Checksum,
    /// Of all its other cells.
    row: Checksum,
}

impl RowStamp {
    /// `cells` are as they stand in the file.
    pub fn new(joined: &JoinedClause<'_>, basis: Checksum, cells: &[String]) -> Self {
        Self {
            wording: basis,
            verdict: verdict_digest(joined),
            row: Checksum::of(cells.iter().map(String::as_str)),
        }
    }

    pub(super) fn parse(cell: &str) -> Option<Self> {
        let mut digests = cell.trim().strip_prefix('v')?.split('-').map(Checksum::parse);
        Some(Self { wording: digests.next()??, verdict: digests.next()??, row: digests.next()?? })
    }
}

/// It opens with a letter, so that no spreadsheet takes it for a number.
impl fmt::Display for RowStamp {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "v{}-{}-{}", self.wording, self.verdict, self.row)
    }
}

/// For each clause, of its wording and the text that it rests on, as they are today.
pub fn checksums(coverage: &Coverage<'_>) -> TiVec<ClauseIndex, Checksum> {
    let mut comparer = Comparer::new(&coverage.basis);
    let of_clause = |(index, clause): (ClauseIndex, &JoinedClause<'_>)| {
        let parts = coverage.basis.text_around(index);
        let digests = parts
            .iter()
            .filter_map(|part| comparer.stamp(index, part, Digest::default()))
            .map(|stamp| stamp.digest);
        Checksum::of([&*digests.fold(clause.clause.wording.digest(), Digest::and).to_string()])
    };
    coverage.clauses.iter_enumerated().map(of_clause).collect()
}

/// Whether the text is one of mustcov's sheets, and has a cell that mustcov may not have written.
pub fn is_edited(text: &str) -> bool {
    let text = unify_newlines(text.to_owned());
    let mut reader = csv::ReaderBuilder::new().flexible(true).from_reader(text.as_bytes());
    let is_as_written = |record: csv::StringRecord| {
        let mut cells = record.iter();
        cells.next_back().and_then(RowStamp::parse).is_some_and(|stamp| stamp.row == Checksum::of(cells))
    };
    text.starts_with(CSV_HEADER)
        && !(reader.headers().is_ok_and(|header| header.iter().next_back() == Some(STAMP_COLUMN))
            && reader.records().all(|record| record.is_ok_and(is_as_written)))
}

/// Those of `disposition`, `checks`, `rulings`, `guards`, `tests` and `note`.
pub fn verdict_cells(joined: &JoinedClause<'_>) -> [String; 6] {
    let no_verdict = Verdict::default();
    let Verdict { checks, rulings, guards, tests, note, .. } = joined.verdict().unwrap_or(&no_verdict);
    [cell(&joined.disposition), cell(checks), cell(rulings), cell(guards), cell(tests), cell(note)]
}

/// Those of `break-file`, `break-find` and `break-replace`. A row has room for a clause's first break.
pub fn break_cells(joined: &JoinedClause<'_>) -> [String; 3] {
    let first = joined.verdict().and_then(|verdict| verdict.breaks.first());
    first.map(|edit| [edit.file.to_string(), edit.find.clone(), edit.replace.clone()]).unwrap_or_default()
}

/// Of the verdict's cells as they would be read back.
pub(super) fn verdict_digest(joined: &JoinedClause<'_>) -> Checksum {
    let verdict = verdict_cells(joined).map(|cell| content(&defused(&cell)));
    digest(verdict.iter().chain(&break_cells(joined).map(|cell| armed(&defused(&cell)))).map(String::as_str))
}

pub(super) fn digest<'a>(contents: impl Iterator<Item = &'a str>) -> Checksum {
    Checksum::of(contents.map(fold).collect::<Vec<_>>().iter().map(String::as_str))
}

/// Several values share a cell, one to a line.
pub fn cell<T: ToString>(values: impl IntoIterator<Item = T>) -> String {
    values.into_iter().map(|value| value.to_string()).collect::<Vec<_>>().join("\n")
}

/// A leading apostrophe makes a spreadsheet take what follows for text.
pub fn defused(cell: &str) -> String {
    let cell = printable(cell).replace("\r\n", "\n");
    cell.split_inclusive(CELL_STARTS)
        .flat_map(|piece| [if needs_apostrophe(piece) { "'" } else { "" }, piece])
        .collect()
}

/// Without the apostrophes of [`defused`].
pub(super) fn armed(cell: &str) -> String {
    let pieces = cell.split_inclusive(CELL_STARTS);
    pieces
        .map(|piece| piece.strip_prefix('\'').filter(|rest| needs_apostrophe(rest)).unwrap_or(piece))
        .collect()
}

/// What a cell of words says. A dash is how people write "none".
pub(super) fn content(cell: &str) -> String {
    let text = armed(cell.trim());
    if ["-", "–", "—"].contains(&text.as_str()) { String::new() } else { text }
}

/// One that has an apostrophe already gets another, so that it keeps its own. `::` opens a command in a CI log.
fn needs_apostrophe(piece: &str) -> bool {
    let start = piece.trim_start_matches(|c: char| c.is_whitespace() || c == '"' || c == '\'');
    start.starts_with(['=', '+', '-', '@', '＝', '＋', '－', '＠']) || start.starts_with("::")
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #![proptest_config(crate::seeded())]

        // mustcov: tests users-text-must-not-open-formula-158b
        #[test]
        fn no_separator_opens_a_formula_and_the_text_comes_back(text in "x?[=@;'\" \t\nx]{0,12}x") {
            let cell = defused(&text);
            prop_assert!(cell.split(CELL_STARTS).all(|piece| !piece.trim_start_matches([' ', '"']).starts_with(['=', '@'])));
            let back = content(&cell);
            prop_assert_eq!(back.trim(), text.trim());
        }
    }
}
