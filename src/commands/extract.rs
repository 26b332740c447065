//! `extract`: the clauses of any documents, without a project.

use std::sync::Arc;

use foldhash::HashSet;

use crate::base::finding::{Finding, Refusal, Result, Source};
use crate::base::index::TiVec;
use crate::base::path::FilePath;
use crate::base::{ClauseId, ClauseIndex};
use crate::config::{StandardConfig, Syntax};
use crate::files::{Files, Glob, Ignored, Inputs, Kind, NamedBy};
use crate::markup;
use crate::sources::standard::{Standards, fresh_ids, gather, refuse_foreign};

pub struct Extraction {
    pub standards: Standards,
    /// Those that a new ledger would give the clauses.
    pub ids: TiVec<ClauseIndex, ClauseId>,
    pub findings: Vec<Finding>,
}

/// Each of `given` is a document, a folder or a glob among `files`.
pub fn extract(
    files: impl Files + Clone + 'static,
    given: &[FilePath],
    settings: &StandardConfig,
) -> Result<Extraction> {
    let own = Inputs::users_own(files.clone());
    let sources = read_each_once(given, settings, &own)?;
    // The documents are the user's choice, but what they include is not.
    let mut bounded = Inputs::new(files);
    bounded.name(given.iter().cloned().map(Glob::or_literal), NamedBy::CommandLine);
    let mut findings = Vec::new();
    let parts = gather(&sources, settings, &bounded, &mut findings)?;
    findings.extend(own.findings().into_iter().chain(bounded.findings()));
    let mut standards = Standards::default();
    standards.add(settings, &parts, &mut findings)?;
    Ok(Extraction { ids: fresh_ids(&standards.clauses), standards, findings })
}

fn read_each_once(
    given: &[FilePath],
    settings: &StandardConfig,
    inputs: &Inputs,
) -> Result<Vec<Arc<Source>>> {
    let mut sources = Vec::new();
    let mut seen = HashSet::default();
    for path in given {
        let documents = documents_at(path, inputs)?;
        refuse_foreign(&documents, settings)?;
        for document in documents {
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
        // Most XML in a folder is data.
        let is_rfc =
            |file: &FilePath| inputs.skim(file).is_some_and(|source| markup::syntax_of(&source).is_ok());
        found.retain(|file| {
            Syntax::named_by(file).is_some_and(|syntax| syntax != Syntax::Xml2rfc || is_rfc(file))
        });
    }
    if found.is_empty() {
        let message = format!("`{path}` holds no document in a syntax that mustcov reads");
        return Err(Refusal::new(message, "name the documents themselves"));
    }
    Ok(found)
}
