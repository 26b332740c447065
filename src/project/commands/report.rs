//! `report`: the whole join in one file.

use crate::finding::{Refusal, Result};
use crate::inputs::{Disk, Files};
use crate::outputs::Batch;
use crate::outputs::guard::{self, Occupant};
use crate::path::FilePath;
use crate::project::Project;
use crate::report::{csv, html, json};

#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
pub enum ReportFormat {
    Json,
    Html,
    Csv,
}

impl Project {
    pub fn report_text(&self, format: ReportFormat) -> Result<String> {
        match format {
            ReportFormat::Json => Ok(json::text(&self.report())),
            ReportFormat::Html => {
                let findings: Vec<_> = self.as_results_have_it(&self.findings).cloned().collect();
                html::report(&self.joined, &findings, self.outcomes.as_ref())
            }
            ReportFormat::Csv => csv::clauses(self.coverage(), self.outcomes.as_ref()),
        }
    }

    /// `target` starts from the folder `here`, and may lie outside the project, whose folder is `root`.
    pub fn write_report(
        &self,
        format: ReportFormat,
        root: &Disk,
        here: &Disk,
        target: &FilePath,
    ) -> Result<()> {
        let text = self.report_text(format)?;
        let from_root = root.name_of(&here.full_path(&here.resolve(target)));
        let refuse = |cause: &str, help| Err(Refusal::new(format!("the output `{target}` {cause}"), help));
        if self.config().page.iter().any(|page| self.inputs.resolve(&page.output) == from_root) {
            return refuse("is also a page's", "write the report to a file of its own");
        }
        match guard::occupant(&self.inputs, &from_root, &text)? {
            Occupant::Nothing | Occupant::Replaceable(_) => {}
            Occupant::Input => return refuse("is also an input", "write the report to a file of its own"),
            Occupant::HandWritten => {
                return refuse(
                    "is no earlier report, and would be lost",
                    "choose another name, or delete it first",
                );
            }
        }
        let mut batch = Batch::new(here);
        batch.add_anywhere(target, text.as_bytes())?;
        batch.commit()
    }
}
