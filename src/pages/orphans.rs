//! Generated files that no page produces any more.

use std::collections::BTreeSet;

use super::page::BANNER;
use super::region;
use crate::config::Config;
use crate::finding::{Code, Finding, Place, Result};
use crate::inputs::{Files, Walk, decode};
use crate::path::FilePath;

/// `inputs` and `outputs` have their links resolved.
pub(super) fn find(
    config: &Config,
    files: &dyn Files,
    inputs: &BTreeSet<FilePath>,
    outputs: &BTreeSet<FilePath>,
) -> Result<Vec<Finding>> {
    let folders: BTreeSet<FilePath> = config.page.iter().map(|page| page.output.folder()).collect();
    let could_be_page = |path: &FilePath| {
        path.is_markdown()
            || path.has_extension("svg")
            || outputs.iter().any(|output| output.has_extension(path.extension()))
    };
    let mut findings = Vec::new();
    for folder in &folders {
        for path in files.list(folder, Walk::FLAT)?.into_iter().filter(could_be_page) {
            let real = files.resolve(&path);
            if inputs.contains(&real) || outputs.contains(&real) {
                continue;
            }
            // A neighbour that cannot be read is none of ours.
            let text = files.read(&path).ok().flatten().and_then(decode).map(|decoded| decoded.text);
            if text.is_some_and(|text| has_banner(&text) && !region::has_markers(&text)) {
                findings.push(Finding::new(
                    Code::OrphanPage,
                    Place::File(path.clone()),
                    format!("`{path}` was generated, but no `[[page]]` produces it"),
                ));
            }
        }
    }
    Ok(findings)
}

/// Whether one of the first lines opens with the banner, after nothing but a comment's marker or a tag.
pub fn has_banner(text: &str) -> bool {
    crate::document::lines::plain_lines(text).take(5).any(|(_, line)| {
        let line = line.trim_start().trim_start_matches("<desc>");
        line.trim_start_matches(|c: char| !c.is_alphanumeric())
            .strip_prefix(BANNER)
            .is_some_and(|rest| rest.starts_with(". Do not edit"))
    })
}
