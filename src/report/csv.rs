//! One row for each clause, for a spreadsheet.

use crate::coverage::{Coverage, JoinedClause};
use crate::finding::{Refusal, Result};
use crate::ledger::Verdict;
use crate::text::phrase::printable;

const HEADER: [&str; 16] = [
    "id",
    "file",
    "line",
    "section",
    "heading",
    "level",
    "context",
    "text",
    "items",
    "disposition",
    "checks",
    "rulings",
    "guards",
    "tests",
    "evidence",
    "note",
];

pub fn clauses(coverage: &Coverage<'_>) -> Result<String> {
    let failed = |error: &dyn std::fmt::Display| {
        Refusal::new(format!("cannot make the CSV: {error}"), "this is a fault in mustcov")
    };
    let mut writer = csv::Writer::from_writer(Vec::new());
    writer.write_record(HEADER).map_err(|error| failed(&error))?;
    for clause in &coverage.clauses {
        writer.write_record(row(clause).map(|cell| defused(&cell))).map_err(|error| failed(&error))?;
    }
    String::from_utf8(writer.into_inner().map_err(|error| failed(&error))?).map_err(|error| failed(&error))
}

fn row(joined: &JoinedClause<'_>) -> [String; HEADER.len()] {
    let clause = joined.clause;
    let place = joined.place();
    let no_verdict = Verdict::default();
    let verdict = joined.verdict().unwrap_or(&no_verdict);
    let evidence =
        joined.evidence.iter().map(|annotation| format!("{} {}", annotation.kind.name(), annotation.place));
    [
        joined.id.to_string(),
        place.file().to_string(),
        cell(place.line()),
        cell(&clause.section.number),
        clause.section.title.to_string(),
        clause.strength.name().to_owned(),
        cell(&clause.wording.context),
        clause.wording.text.to_string(),
        cell(&clause.wording.items),
        cell(&joined.disposition),
        cell(&verdict.checks),
        cell(&verdict.rulings),
        cell(&verdict.guards),
        cell(&verdict.tests),
        cell(evidence),
        cell(&verdict.note),
    ]
}

/// Several values share a cell, one to a line.
fn cell<T: ToString>(values: impl IntoIterator<Item = T>) -> String {
    values.into_iter().map(|value| value.to_string()).collect::<Vec<_>>().join("\n")
}

/// A leading apostrophe makes a spreadsheet take the cell for text.
fn defused(cell: &str) -> String {
    let cell = printable(cell);
    let is_formula = cell.starts_with(['\t', '\r'])
        || cell.trim_start().starts_with(['=', '+', '-', '@', '＝', '＋', '－', '＠']);
    if is_formula { format!("'{cell}") } else { cell.into_owned() }
}
