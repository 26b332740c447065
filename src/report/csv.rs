//! One row for each clause, for a spreadsheet.

use crate::coverage::outcomes::Outcomes;
use crate::coverage::{Cite, Coverage, JoinedClause};
use crate::finding::{Refusal, Result};
use crate::ledger::Verdict;
use crate::sheet::could_be_formula;
use crate::text::phrase::printable;
use crate::vocabulary::{ClauseIndex, Outcome};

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

/// A column that only some projects have.
#[derive(Clone, Copy)]
enum Extra<'a> {
    Label,
    Tags,
    Outcome(&'a Outcomes),
}

pub fn clauses(coverage: &Coverage<'_>, outcomes: Option<&Outcomes>) -> Result<String> {
    let failed = |error: &dyn std::fmt::Display| {
        Refusal::new(format!("cannot make the CSV: {error}"), "this is a fault in mustcov")
    };
    let mut writer = csv::Writer::from_writer(Vec::new());
    let extras = Extra::of(coverage, outcomes);
    let header = HEADER.into_iter().chain(extras.iter().map(|extra| extra.name()));
    writer.write_record(header).map_err(|error| failed(&error))?;
    for (index, clause) in coverage.clauses.iter_enumerated() {
        let more = extras.iter().map(|extra| extra.cell(index, clause));
        let cells = row(clause).into_iter().chain(more).map(|cell| defused(&cell));
        writer.write_record(cells).map_err(|error| failed(&error))?;
    }
    String::from_utf8(writer.into_inner().map_err(|error| failed(&error))?).map_err(|error| failed(&error))
}

impl<'a> Extra<'a> {
    fn of(coverage: &Coverage<'_>, outcomes: Option<&'a Outcomes>) -> Vec<Self> {
        let mut extras = Vec::new();
        if coverage.clauses.iter().any(|joined| joined.clause.label.is_some()) {
            extras.push(Self::Label);
        }
        if coverage.clauses.iter().any(|joined| !joined.tags.is_empty()) {
            extras.push(Self::Tags);
        }
        extras.extend(outcomes.map(Self::Outcome));
        extras
    }

    fn name(self) -> &'static str {
        match self {
            Self::Label => "label",
            Self::Tags => "tags",
            Self::Outcome(_) => "outcome",
        }
    }

    fn cell(self, index: ClauseIndex, joined: &JoinedClause<'_>) -> String {
        match self {
            Self::Label => cell(&joined.clause.label),
            Self::Tags => cell(&joined.tags),
            Self::Outcome(outcomes) => cell(outcomes.of(index).map(Outcome::name)),
        }
    }
}

fn row(joined: &JoinedClause<'_>) -> [String; HEADER.len()] {
    let clause = joined.clause;
    let place = joined.place();
    let no_verdict = Verdict::default();
    let verdict = joined.verdict().unwrap_or(&no_verdict);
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
        cell(joined.evidence.shown().map(evidence)),
        cell(&verdict.note),
    ]
}

fn evidence(cite: &Cite<'_>) -> String {
    let caveat = cite.caveat().map_or_else(String::new, |caveat| format!(" ({caveat})"));
    format!("{} {}{caveat}", cite.annotation.kind.name(), cite.annotation.place)
}

/// Several values share a cell, one to a line.
fn cell<T: ToString>(values: impl IntoIterator<Item = T>) -> String {
    values.into_iter().map(|value| value.to_string()).collect::<Vec<_>>().join("\n")
}

/// A leading apostrophe makes a spreadsheet take the cell for text.
fn defused(cell: &str) -> String {
    let cell = printable(cell);
    if could_be_formula(&cell) { format!("'{cell}") } else { cell.into_owned() }
}
