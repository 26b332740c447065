//! `suggest`: the index of a project's checks and tests.

pub mod likely;

use self::likely::{Counts, Index, Kind, Subject};
use crate::base::finding::{Place, Result};
use crate::base::path::FilePath;
use crate::files::Existing;
use crate::project::Project;
use crate::sources::evidence::{self, Declared};
use crate::sources::registry::Check;

impl Project {
    /// It reads every evidence file, so it is made once for many clauses.
    pub fn index(&self) -> Result<Index> {
        let read = self.read();
        let mut entries: Vec<(Subject, Counts)> =
            read.registry.checks.iter().map(|check| self.check_entry(check)).collect();
        entries.extend(
            evidence::map_tests(&read.evidence_files, &self.inputs, test_entry)?.into_iter().flatten(),
        );
        Ok(Index::new(entries))
    }

    fn check_entry(&self, check: &Check) -> (Subject, Counts) {
        let details = &check.details;
        let own_keys = details.extra.values().filter_map(serde_json::Value::as_str);
        let files: Vec<String> = own_keys.clone().filter_map(|value| self.file_named(value)).collect();
        let described = [&details.passes, &details.why, &details.instruction, &details.rule];
        let described = described.into_iter().flatten().chain(&details.description).map(String::as_str);
        let source = match &check.source {
            Some(Place::Span(source, span)) => source.text().get(span.clone()),
            _ => None,
        };
        let body = [check.id.as_str()].into_iter().chain(described).chain(own_keys).chain(source);
        let body = body.chain(files.iter().map(String::as_str));
        let counts = Counts::new(details.title.as_deref().unwrap_or(check.id.as_str()), body);
        let subject = Subject {
            kind: Kind::Check,
            id: check.id.to_string(),
            title: details.title.clone().or_else(|| details.passes.clone()),
            file: check.prose.file().clone(),
            line: check.prose.line(),
        };
        (subject, counts)
    }

    /// A catalogue may name each check's source in a key of its own, such as `module`.
    fn file_named(&self, value: &str) -> Option<String> {
        let path = Some(FilePath::new(value))
            .filter(|path| !path.extension().is_empty() && !path.leads_outside())?;
        let Ok(Existing::Text(file)) = self.inputs.consult(&path) else { return None };
        Some(file.text)
    }
}

/// None for a test that does not run, or that a ledger could not name.
fn test_entry(Declared { test, line, text }: Declared<'_>) -> Option<(Subject, Counts)> {
    if test.is_skipped || !test.has_a_name() {
        return None;
    }
    let body = test.suites.iter().map(String::as_str).chain([test.file.stem(), text]);
    let counts = Counts::new(&test.name, body);
    Some((
        Subject { kind: Kind::Test, id: test.name, title: None, file: test.file, line: Some(line) },
        counts,
    ))
}
