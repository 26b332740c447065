//! Other projects' verdicts on the same standard, read from their JSON reports.

use serde::Deserialize;

use crate::base::finding::{Place, Refusal, Result};
use crate::base::index::{TiVec, index_type};
use crate::base::path::FilePath;
use crate::base::{Disposition, Outcome, Text, Wording};
use crate::config::Config;
use crate::files::{Inputs, parse};

/// The `format` of the JSON that mustcov writes, and so the latest that it can read.
pub const REPORT_FORMAT: u32 = 1;

index_type! {
    /// A clause of an implementation's report.
    ReportedIndex
}

pub struct Implementation {
    pub name: String,
    /// Where the config names its report.
    pub place: Place,
    pub clauses: TiVec<ReportedIndex, Reported>,
}

/// A clause as the other project has it.
#[derive(Deserialize)]
#[serde(from = "WrittenClause")]
pub struct Reported {
    pub file: FilePath,
    pub section: Vec<Text>,
    pub wording: Wording,
    pub disposition: Option<Disposition>,
    pub outcome: Option<Outcome>,
}

#[derive(Deserialize)]
struct WrittenReport {
    format: u32,
    clauses: Vec<Reported>,
}

#[derive(Deserialize)]
struct WrittenClause {
    file: FilePath,
    section: WrittenSection,
    context: Vec<Text>,
    text: Text,
    items: Vec<Text>,
    disposition: Option<Disposition>,
    outcome: Option<Outcome>,
}

#[derive(Deserialize)]
struct WrittenSection {
    path: Vec<Text>,
}

pub fn load(config: &Config, inputs: &Inputs) -> Result<Vec<Implementation>> {
    let mut implementations = Vec::new();
    for settings in &config.implementation {
        let place = config.place(&settings.report);
        let source = inputs.required(&settings.report).map_err(|refusal| refusal.or_at(place.clone()))?;
        let help = "name a file that `mustcov report --format json` wrote".to_owned();
        let report: WrittenReport =
            parse::json_object(&source).map_err(|refusal| Refusal { help, ..refusal })?;
        if report.format > REPORT_FORMAT {
            let message = format!(
                "`{}` has the format {}, which this mustcov does not know",
                source.path(),
                report.format
            );
            return Err(Refusal::at(place, message, "use the mustcov that wrote it, or a later one"));
        }
        implementations.push(Implementation {
            name: (*settings.name).clone(),
            place,
            clauses: report.clauses.into(),
        });
    }
    Ok(implementations)
}

impl From<WrittenClause> for Reported {
    fn from(
        WrittenClause { file, section, context, text, items, disposition, outcome }: WrittenClause,
    ) -> Self {
        Self { file, section: section.path, wording: Wording { context, text, items }, disposition, outcome }
    }
}
