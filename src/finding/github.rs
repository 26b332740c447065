//! Findings as GitHub's workflow commands, which become annotations on a pull request.

use std::fmt::Write;

use super::{Finding, Level};
use crate::path::FilePath;
use crate::text::phrase::printable;

/// `project` is the project's folder within its repository, from whose root GitHub reads paths.
pub fn commands(findings: &[Finding], project: &FilePath) -> String {
    let mut out = String::new();
    for finding in findings {
        let command = match finding.level {
            Level::Error => "error",
            Level::Warning => "warning",
        };
        let place = &finding.place;
        let _ = write!(out, "::{command} file={}", property(project.join(place.file().as_str()).as_str()));
        if let Some(line) = place.line() {
            let _ = write!(out, ",line={line}");
        }
        match (place.column(), place.end()) {
            // GitHub takes columns only for an annotation on a single line.
            (Some(column), Some((line, end))) if Some(line) == place.line() => {
                let _ = write!(out, ",col={column},endColumn={end}");
            }
            (_, Some((line, _))) => drop(write!(out, ",endLine={line}")),
            _ => {}
        }
        let _ = writeln!(out, ",title=mustcov {}::{}", finding.code, data(&finding.full_text()));
    }
    out
}

fn data(text: &str) -> String {
    printable(&text.replace('%', "%25").replace('\r', "%0D").replace('\n', "%0A")).into_owned()
}

fn property(text: &str) -> String {
    data(text).replace(':', "%3A").replace(',', "%2C")
}
