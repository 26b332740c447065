//! `extract`: the clauses of any documents, without a project.

use std::sync::Arc;

use foldhash::HashSet;

use crate::config::StandardConfig;
use crate::finding::{Finding, Refusal, Result, Source};
use crate::index::TiVec;
use crate::inputs::{Files, Glob, Ignored, Inputs, Kind};
use crate::path::FilePath;
use crate::standard::{Standards, fresh_ids};
use crate::vocabulary::{ClauseId, ClauseIndex, Format};

pub struct Extraction {
    pub standards: Standards,
    /// Those that a new ledger would give the clauses.
    pub ids: TiVec<ClauseIndex, ClauseId>,
    pub findings: Vec<Finding>,
}

/// Each of `given` is a document, a folder or a glob among `files`.
pub fn extract(
    files: impl Files + 'static,
    given: &[FilePath],
    settings: &StandardConfig,
) -> Result<Extraction> {
    let inputs = Inputs::new(files).in_format(Format::LATEST);
    let sources = read_each_once(given, &inputs)?;
    let mut findings = inputs.findings();
    let mut standards = Standards::default();
    standards.add(settings, &sources, &mut findings)?;
    Ok(Extraction { ids: fresh_ids(&standards.clauses), standards, findings })
}

fn read_each_once(given: &[FilePath], inputs: &Inputs) -> Result<Vec<Arc<Source>>> {
    let mut sources = Vec::new();
    let mut seen = HashSet::default();
    for path in given {
        for document in documents_at(path, inputs)? {
            if seen.insert(document.clone()) {
                sources.push(inputs.required(&document)?);
            }
        }
    }
    Ok(sources)
}

fn documents_at(path: &FilePath, inputs: &Inputs) -> Result<Vec<FilePath>> {
    let mut found = inputs.matching(&Glob::or_literal(path.clone()), Ignored::Listed)?;
    if inputs.kind(path) == Some(Kind::Folder) {
        found.retain(|file| file.is_markdown() || file.has_extension("txt"));
    }
    if found.is_empty() {
        let message = format!("`{path}` holds no Markdown or .txt file");
        return Err(Refusal::new(message, "name the documents themselves"));
    }
    Ok(found)
}
