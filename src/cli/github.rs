//! Findings as GitHub's workflow commands, which become annotations on a pull request.

use std::fmt::Write;

use crate::base::finding::{Finding, Level, Place};
use crate::base::path::FilePath;
use crate::base::phrase::printable;

/// `project` is the project's folder within its repository, from whose root GitHub reads paths.
pub fn commands(findings: &[Finding], project: &FilePath) -> String {
    let mut out = String::new();
    for finding in findings {
        let command = match finding.level {
            Level::Error => "error",
            Level::Warning => "warning",
        };
        let file = property(project.join(finding.place.file().as_str()).as_str());
        let position = position(&finding.place);
        let message = data(&finding.full_text());
        let _ = writeln!(out, "::{command} file={file}{position},title=mustcov {}::{message}", finding.code);
    }
    out
}

/// The properties that say where in its file a place is, each after a comma.
fn position(place: &Place) -> String {
    let Some(line) = place.line() else { return String::new() };
    match (place.column(), place.end()) {
        // GitHub takes columns only for an annotation on a single line.
        (Some(column), Some((end_line, end_column))) if end_line == line => {
            format!(",line={line},col={column},endColumn={end_column}")
        }
        (_, Some((end_line, _))) => format!(",line={line},endLine={end_line}"),
        (_, None) => format!(",line={line}"),
    }
}

fn data(text: &str) -> String {
    printable(&text.replace('%', "%25").replace('\r', "%0D").replace('\n', "%0A")).into_owned()
}

fn property(text: &str) -> String {
    data(text).replace(':', "%3A").replace(',', "%2C")
}
