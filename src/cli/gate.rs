//! Printing the result of a command that passes or fails by its findings.

use serde::Serialize;

use super::output::Output;
use super::{github, sarif};
use crate::base::finding::{Finding, Result, human};
use crate::files::Disk;

/// The forms of a command whose result is findings.
#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
pub enum GateFormat {
    Human,
    Json,
    /// SARIF 2.1.0, for code scanning
    Sarif,
    /// Workflow commands, which annotate a pull request
    Github,
}

pub fn print<T: Serialize>(
    format: GateFormat,
    findings: &[Finding],
    json: impl FnOnce() -> T,
    root: &Disk,
    output: Output,
) -> Result<()> {
    match format {
        GateFormat::Human => output.styled(&human::findings(findings, output.extent)),
        GateFormat::Json => output.json(json()),
        GateFormat::Github => output.raw(&github::commands(findings, &root.within_repository())),
        GateFormat::Sarif => {
            let results: Vec<_> = findings.iter().map(|finding| (finding.code.into(), finding)).collect();
            output.document(sarif::log(&results, &root.within_repository()))
        }
    }
}
