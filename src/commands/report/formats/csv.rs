//! One row for each clause, for a spreadsheet.

use crate::base::finding::{Refusal, Result};
use crate::base::{ClauseIndex, Outcome};
use crate::commands::sheet::own::{STAMP_COLUMN, Stamp, cell, defused, verdict_cells};
use crate::coverage::outcomes::Outcomes;
use crate::coverage::{Cite, Coverage, JoinedClause};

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
    let header = HEADER.into_iter().chain(extras.iter().map(|extra| extra.name())).chain([STAMP_COLUMN]);
    writer.write_record(header).map_err(|error| failed(&error))?;
    for (index, clause) in coverage.clauses.iter_enumerated() {
        let more = extras.iter().map(|extra| extra.cell(index, clause));
        let mut cells: Vec<String> = row(clause).into_iter().chain(more).map(|cell| defused(&cell)).collect();
        cells.push(Stamp::new(clause, &cells).to_string());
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
    let [disposition, checks, rulings, guards, tests, note] = verdict_cells(joined);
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
        disposition,
        checks,
        rulings,
        guards,
        tests,
        cell(joined.evidence.shown().map(evidence)),
        note,
    ]
}

fn evidence(cite: &Cite<'_>) -> String {
    let caveat = cite.caveat().map_or_else(String::new, |caveat| format!(" ({caveat})"));
    format!("{} {}{caveat}", cite.annotation.kind.name(), cite.annotation.place)
}
