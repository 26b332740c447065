//! `report`: the whole join in one file, as JSON, CSV or HTML.

mod drawing;
mod facts;
mod findings;
mod flowed;
mod highlight;
pub mod html;
#[cfg(test)]
mod tests;

use std::io::{self, Write};

use serde::Serialize;

use super::sheet::own::{self, RowStamp, STAMP_COLUMN, break_cells, cell, defused, verdict_cells};
use crate::base::finding::{Code, Finding, Refusal, Result};
use crate::base::path::FilePath;
use crate::base::{ClauseIndex, Disposition, Outcome};
use crate::coverage::results::Outcomes;
use crate::coverage::{Cite, Coverage, JoinedClause};
use crate::files::output::{self, Batch, Occupant};
use crate::files::{BYTE_ORDER_MARK, Disk, Files};
use crate::project::{Project, Strictness};
use crate::render::pages::signature;

#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
pub enum ReportFormat {
    Json,
    Html,
    Csv,
}

/// Where a report is to be written, which may be outside the project.
#[derive(Clone, Copy)]
pub struct Destination<'a> {
    /// The project's folder.
    pub root: &'a Disk,
    /// The folder from which `file` starts.
    pub here: &'a Disk,
    pub file: &'a FilePath,
}

pub fn text(project: &Project, format: ReportFormat) -> Result<String> {
    match format {
        ReportFormat::Json => Ok(json_text(&project.report())),
        ReportFormat::Html => html::report(project, &all_that_check_says(project)),
        ReportFormat::Csv => csv_text(project.coverage(), project.outcomes.as_ref()),
    }
}

/// A page that cannot be made stops `check`, but is only one more error in a report.
fn all_that_check_says(project: &Project) -> Vec<Finding> {
    project.check(Strictness::AsConfigured).unwrap_or_else(|Refusal { message, place, help }| {
        let place = place.unwrap_or_else(|| project.config().whole_file());
        let unmade = Finding::new(Code::StalePage, place, message).help(help);
        [&project.findings, project.findings_of_results(), &[unmade]].concat()
    })
}

pub fn write(project: &Project, format: ReportFormat, destination: Destination<'_>) -> Result<()> {
    // Without a byte-order mark, Excel takes UTF-8 for the system's code page.
    let mark = if format == ReportFormat::Csv { BYTE_ORDER_MARK } else { "" };
    write_in_place_of_report(project, &text(project, format)?, mark, destination)
}

/// Any file there but an earlier report is spared. `mark` is written before the text.
pub(super) fn write_in_place_of_report(
    project: &Project,
    text: &str,
    mark: &str,
    destination: Destination<'_>,
) -> Result<()> {
    let Destination { root, here, file: target } = destination;
    let from_root = root.name_of(&here.full_path(&here.resolve(target)));
    let refuse = |cause: &str, help| Err(Refusal::new(format!("the output `{target}` {cause}"), help));
    if project.config().page.iter().any(|page| project.inputs.resolve(&page.output) == from_root) {
        return refuse("is also a page's", "write the report to a file of its own");
    }
    if project.inputs.is_left_by_link(&FilePath::of(&here.full_path(target))) {
        return refuse("leads out of the project, through a link", "remove the link, or name its target");
    }
    let existing = project.inputs.consult_users_own(&from_root)?;
    match output::occupant(existing, &project.inputs, &from_root, text, |old| {
        signature::authorship(old, text)
    }) {
        Occupant::Replaceable(old) if !old.holds(text) && own::is_edited(&old.text) => {
            let help =
                "take its verdicts with `mustcov set --from`, and then delete it; or choose another name";
            return refuse("is a sheet that may have been edited, and would be lost", help);
        }
        Occupant::Nothing | Occupant::Replaceable(_) => {}
        Occupant::Input => return refuse("is also an input", "write the report to a file of its own"),
        Occupant::HandWritten | Occupant::Unknown => {
            return refuse(
                "is no earlier report, and would be lost",
                "choose another name, or delete it first",
            );
        }
    }
    let mut batch = Batch::new(here);
    batch.add_anywhere(target, [mark, text].concat().as_bytes())?;
    batch.commit()
}

// JSON that is safe to print.

const DELETE: u8 = 0x7F;
/// In UTF-8, the controls from U+0080 to U+009F are this byte and then their number.
const C1_LEAD: u8 = 0xC2;

/// JSON in which the control characters that `serde_json` writes as they are become escapes.
///
/// Each write has to end between two characters, as those of `serde_json` do.
pub struct EscapedJson<W>(pub W);

/// Indented, and with a final newline.
pub fn json_text(document: &impl Serialize) -> String {
    let mut json = EscapedJson(Vec::new());
    // Neither a view nor a vector can fail.
    let _ = serde_json::to_writer_pretty(&mut json, document);
    String::from_utf8(json.0).unwrap_or_default() + "\n"
}

impl<W: Write> Write for EscapedJson<W> {
    fn write(&mut self, json: &[u8]) -> io::Result<usize> {
        let mut done = 0;
        for at in memchr::memchr2_iter(DELETE, C1_LEAD, json) {
            let (control, length) = match json[at..] {
                [DELETE, ..] => (DELETE, 1),
                [C1_LEAD, control @ 0x80..=0x9F, ..] => (control, 2),
                _ => continue,
            };
            self.0.write_all(&json[done..at])?;
            write!(self.0, "\\u{control:04x}")?;
            done = at + length;
        }
        self.0.write_all(&json[done..])?;
        Ok(json.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        self.0.flush()
    }
}

// One row for each clause, for a spreadsheet.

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

const BREAK_COLUMNS: [&str; 3] = ["break-file", "break-find", "break-replace"];

/// A column that only some projects have.
#[derive(Clone, Copy)]
enum Extra<'a> {
    Label,
    Tags,
    Outcome(&'a Outcomes),
    /// One of the [`BREAK_COLUMNS`].
    Break(usize),
}

pub fn csv_text(coverage: &Coverage<'_>, outcomes: Option<&Outcomes>) -> Result<String> {
    let failed = |error: &dyn std::fmt::Display| {
        Refusal::new(format!("cannot make the CSV: {error}"), "this is a fault in mustcov")
    };
    let mut writer = csv::Writer::from_writer(Vec::new());
    let extras = Extra::of(coverage, outcomes);
    let checksums = crate::commands::sheet::own::checksums(coverage);
    let header = HEADER.into_iter().chain(extras.iter().map(|extra| extra.name())).chain([STAMP_COLUMN]);
    writer.write_record(header).map_err(|error| failed(&error))?;
    for (index, clause) in coverage.clauses.iter_enumerated() {
        let more = extras.iter().map(|extra| extra.cell(index, clause));
        let mut cells: Vec<String> = row(clause).into_iter().chain(more).map(|cell| defused(&cell)).collect();
        cells.push(RowStamp::new(clause, checksums[index], &cells).to_string());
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
        extras.extend(outcomes.filter(|outcomes| outcomes.has_results()).map(Self::Outcome));
        let may_have_breaks = |joined: &JoinedClause<'_>| {
            joined.given == Some(Disposition::Tested)
                || joined.verdict().is_some_and(|verdict| !verdict.breaks.is_empty())
        };
        if coverage.clauses.iter().any(may_have_breaks) {
            extras.extend((0..BREAK_COLUMNS.len()).map(Self::Break));
        }
        extras
    }

    fn name(self) -> &'static str {
        match self {
            Self::Label => "label",
            Self::Tags => "tags",
            Self::Outcome(_) => "outcome",
            Self::Break(column) => BREAK_COLUMNS[column],
        }
    }

    fn cell(self, index: ClauseIndex, joined: &JoinedClause<'_>) -> String {
        match self {
            Self::Label => cell(&joined.clause.label),
            Self::Tags => cell(&joined.tags),
            Self::Outcome(outcomes) => cell(outcomes.of(index).map(Outcome::name)),
            Self::Break(column) => break_cells(joined)[column].clone(),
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
