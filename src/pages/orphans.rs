//! Generated files that no page produces any more.

use std::collections::BTreeSet;

use crate::config::Config;
use crate::finding::{Code, Finding, Fix, Place, Remedy, Result};
use crate::inputs::{Existing, Inputs, Purpose, Walk};
use crate::outputs::region;
use crate::outputs::signature::Signature;
use crate::path::FilePath;

/// Looks beside each page. `outputs` have their links resolved.
pub(super) fn find(config: &Config, inputs: &Inputs, outputs: &BTreeSet<FilePath>) -> Result<Vec<Finding>> {
    let folders: BTreeSet<FilePath> = config.page.iter().map(|page| page.output.folder()).collect();
    let could_be_page = |path: &FilePath| {
        path.is_markdown()
            || path.has_extension("svg")
            || outputs.iter().any(|output| output.has_extension(path.extension()))
    };
    let mut findings = Vec::new();
    for folder in &folders {
        for path in inputs.list(folder, Walk::FLAT)?.into_iter().filter(could_be_page) {
            if !outputs.contains(&inputs.resolve(&path)) && is_unread_page(inputs, &path) {
                let message = format!("`{path}` was generated, but no `[[page]]` produces it");
                let remedy =
                    Remedy::offer("add a `[[page]]` for it, or delete it with", Fix::Prune(path.clone()));
                findings.push(Finding::new(Code::OrphanPage, Place::File(path), message).help(remedy));
            }
        }
    }
    Ok(findings)
}

fn is_unread_page(inputs: &Inputs, path: &FilePath) -> bool {
    // A neighbour that cannot be read is none of ours.
    let Ok(Existing::Text(file)) = inputs.consult(path) else { return false };
    Signature::of(&file.text) == Some(Signature::Page)
        && !region::has_markers(&file.text)
        && inputs.purpose_of(path) != Some(Purpose::Read)
}
