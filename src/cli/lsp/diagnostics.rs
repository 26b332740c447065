//! Findings as diagnostics.

use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;

use lsp_types::notification::PublishDiagnostics;
use lsp_types::{Diagnostic, DiagnosticSeverity, NumberOrString, PublishDiagnosticsParams};

use super::documents::Documents;
use super::places::{range_of, uri_of};
use super::served::Served;
use super::transport::notify;
use crate::base::finding::{Finding, Level, Place, Refusal};
use crate::base::path::FilePath;
use crate::files;

/// The files that have diagnostics in the editor.
#[derive(Default)]
pub struct Published(BTreeSet<PathBuf>);

impl Published {
    /// Sends all that there are, and clears those that are gone.
    pub fn renew<'a>(&mut self, projects: impl Iterator<Item = &'a Served>, documents: &Documents) {
        let earlier = std::mem::take(&mut self.0);
        let mut by_file: BTreeMap<PathBuf, Vec<Diagnostic>> =
            earlier.into_iter().map(|path| (path, Vec::new())).collect();
        for served in projects {
            let findings =
                served.findings.iter().map(|finding| (finding.place.file().clone(), of_finding(finding)));
            for (file, diagnostic) in findings.chain(served.refusal.as_ref().map(of_refusal)) {
                by_file.entry(served.folder.path_of(&file)).or_default().push(diagnostic);
            }
        }
        for (path, diagnostics) in by_file {
            let open = documents.get(&path);
            let Some(uri) = open.map(|document| document.uri.clone()).or_else(|| uri_of(&path)) else {
                continue;
            };
            if !diagnostics.is_empty() {
                self.0.insert(path);
            }
            let version = open.map(|document| document.version);
            notify::<PublishDiagnostics>(PublishDiagnosticsParams { uri, diagnostics, version });
        }
    }
}

pub fn of_finding(finding: &Finding) -> Diagnostic {
    let code = Some(NumberOrString::String(finding.code.name().to_owned()));
    Diagnostic { code, ..diagnostic(&finding.place, finding.level, finding.full_text()) }
}

/// One without a place is shown on the config.
fn of_refusal(Refusal { message, place, help }: &Refusal) -> (FilePath, Diagnostic) {
    let place = place.clone().unwrap_or(Place::File(FilePath::new(files::CONFIG_FILE)));
    (place.file().clone(), diagnostic(&place, Level::Error, format!("{message}\nhelp: {help}")))
}

fn diagnostic(place: &Place, level: Level, message: String) -> Diagnostic {
    let severity = match level {
        Level::Error => DiagnosticSeverity::ERROR,
        Level::Warning => DiagnosticSeverity::WARNING,
    };
    Diagnostic {
        range: range_of(place),
        severity: Some(severity),
        source: Some("mustcov".to_owned()),
        message,
        ..Diagnostic::default()
    }
}
