//! One row for each clause, for a spreadsheet.

use crate::coverage::Coverage;
use crate::finding::{Refusal, Result};
use crate::ledger::Verdict;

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

pub fn clauses(coverage: &Coverage) -> Result<String> {
    let failed = |error: &dyn std::fmt::Display| {
        Refusal::new(format!("cannot make the CSV: {error}"), "this is a fault in mustcov")
    };
    let (mut writer, none) = (csv::Writer::from_writer(Vec::new()), Verdict::default());
    writer.write_record(HEADER).map_err(|error| failed(&error))?;
    for (index, joined) in coverage.clauses.iter().enumerate() {
        let (clause, place, verdict) =
            (coverage.clause(index), coverage.place(index), coverage.verdict(index).unwrap_or(&none));
        let evidence = joined.evidence.iter().map(|annotation| &coverage.read.annotations[*annotation]);
        let row: [String; HEADER.len()] = [
            joined.id.to_string(),
            place.file().to_string(),
            joined_by(place.line()),
            joined_by(&clause.section.number),
            clause.section.title.to_string(),
            clause.strength.name().to_owned(),
            joined_by(&clause.wording.context),
            clause.wording.text.to_string(),
            joined_by(&clause.wording.items),
            joined_by(&joined.disposition),
            joined_by(&verdict.checks),
            joined_by(&verdict.rulings),
            joined_by(&verdict.guards),
            joined_by(&verdict.tests),
            joined_by(evidence.map(|annotation| format!("{} {}", annotation.kind.name(), annotation.place))),
            joined_by(&verdict.note),
        ];
        writer.write_record(row.map(defused)).map_err(|error| failed(&error))?;
    }
    String::from_utf8(writer.into_inner().map_err(|error| failed(&error))?).map_err(|error| failed(&error))
}

/// Several values share a cell, one to a line.
fn joined_by<T: ToString>(values: impl IntoIterator<Item = T>) -> String {
    values.into_iter().map(|value| value.to_string()).collect::<Vec<_>>().join("\n")
}

/// A leading apostrophe makes a spreadsheet take the cell for text.
fn defused(cell: String) -> String {
    let is_formula = cell.starts_with(['\t', '\r'])
        || cell.trim_start().starts_with(['=', '+', '-', '@', '＝', '＋', '－', '＠']);
    if is_formula { format!("'{cell}") } else { cell }
}
