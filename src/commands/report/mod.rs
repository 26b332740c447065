//! `report`: the whole join in one file.

pub mod formats;

use self::formats::{csv, html, json};
use super::sheet::own;
use crate::base::finding::{Code, Finding, Refusal, Result};
use crate::base::path::FilePath;
use crate::files::outputs::Batch;
use crate::files::outputs::guard::{self, Occupant};
use crate::files::{BYTE_ORDER_MARK, Disk, Files};
use crate::project::Project;
use crate::project::check::Strictness;
use crate::render::signature;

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

impl Project {
    pub fn report_text(&self, format: ReportFormat) -> Result<String> {
        match format {
            ReportFormat::Json => Ok(json::text(&self.report())),
            ReportFormat::Html => {
                html::report(&self.joined, &self.all_that_check_says(), self.outcomes.as_ref())
            }
            ReportFormat::Csv => csv::clauses(self.coverage(), self.outcomes.as_ref()),
        }
    }

    /// A page that cannot be made stops `check`, but is only one more error in a report.
    fn all_that_check_says(&self) -> Vec<Finding> {
        self.check(Strictness::AsConfigured).unwrap_or_else(|Refusal { message, place, help }| {
            let place = place.unwrap_or_else(|| self.config().whole_file());
            let unmade = Finding::new(Code::StalePage, place, message).help(help);
            [&self.findings, self.findings_of_results(), &[unmade]].concat()
        })
    }

    pub fn write_report(&self, format: ReportFormat, destination: Destination<'_>) -> Result<()> {
        // Without a byte-order mark, Excel takes UTF-8 for the system's code page.
        let mark = if format == ReportFormat::Csv { BYTE_ORDER_MARK } else { "" };
        self.write_in_place_of_report(&self.report_text(format)?, mark, destination)
    }

    /// Any file there but an earlier report is spared. `mark` is written before the text.
    pub(super) fn write_in_place_of_report(
        &self,
        text: &str,
        mark: &str,
        destination: Destination<'_>,
    ) -> Result<()> {
        let Destination { root, here, file: target } = destination;
        let from_root = root.name_of(&here.full_path(&here.resolve(target)));
        let refuse = |cause: &str, help| Err(Refusal::new(format!("the output `{target}` {cause}"), help));
        if self.config().page.iter().any(|page| self.inputs.resolve(&page.output) == from_root) {
            return refuse("is also a page's", "write the report to a file of its own");
        }
        if self.inputs.is_left_by_link(&FilePath::of(&here.full_path(target))) {
            return refuse("leads out of the project, through a link", "remove the link, or name its target");
        }
        let existing = self.inputs.consult_users_own(&from_root)?;
        match guard::occupant(existing, &self.inputs, &from_root, text, |old| {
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
}
