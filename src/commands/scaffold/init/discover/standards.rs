//! Finding the documents that are a repository's standard.

use std::collections::BTreeMap;

use serde::Serialize;

use super::{Repository, is_decision, nearest_folder_called};
use crate::base::path::FilePath;
use crate::commands::scaffold::init::survey::Survey;
use crate::config::{Keywords, Syntax};

#[derive(Serialize)]
pub struct FoundStandard {
    pub path: String,
    pub url: Option<String>,
    pub syntax: Option<Syntax>,
    pub track: bool,
    pub separate: bool,
}

/// The kinds of text that standards are written in, but that have no reader.
const OTHER_SYNTAXES: [&str; 2] = ["tex", "typ"];
const STANDARD_NAMES: [&str; 6] =
    ["standard", "spec", "specification", "specs", "standards", "specifications"];
/// How the names of documents start that may say MUST without being a standard.
const OTHER_DOCUMENTS: [&str; 10] = [
    "licen",
    "copying",
    "notice",
    "change",
    "history",
    "contributing",
    "code_of_conduct",
    "agents",
    "claude",
    "checks",
];

impl Repository<'_> {
    /// The files that the user named: a standard each, or one for all if some have no clause yet.
    pub fn given_standards(&self, given: &[FilePath], keywords: &Keywords) -> Vec<FoundStandard> {
        let has_no_clause = |path: &FilePath| {
            self.paths.contains(path) && self.survey(path, keywords).is_none_or(|survey| survey.clauses == 0)
        };
        let can_be_joined = given.iter().all(|path| !path.as_str().contains([',', '{', '}', '[', '*', '?']));
        if given.len() > 1 && can_be_joined && given.iter().any(has_no_clause) {
            let names: Vec<&str> = given.iter().map(FilePath::as_str).collect();
            return vec![FoundStandard::at(format!("{{{}}}", names.join(",")))];
        }
        given.iter().map(FoundStandard::at).collect()
    }

    /// What each document says that could be a standard, in any syntax.
    pub fn surveys(&self, keywords: &Keywords) -> Vec<Survey> {
        let candidates = self.paths.iter().filter(|path| could_be_standard(path));
        candidates.filter_map(|path| self.survey(path, keywords)).collect()
    }

    /// None for a file that cannot be read.
    fn survey(&self, path: &FilePath, keywords: &Keywords) -> Option<Survey> {
        Some(Survey::of_file(self.inputs.skim(path)?, keywords, None))
    }
}

impl FoundStandard {
    /// A file or a folder that is named like a standard, or else the folder with the most clauses.
    pub fn among(surveys: &[Survey]) -> Vec<Self> {
        let mut documents: Vec<&Survey> =
            surveys.iter().filter(|survey| survey.clauses > 0 && has_reader(&survey.path)).collect();
        // HTML beside other documents is most likely made from them.
        let is_html = |survey: &Survey| Syntax::named_by(&survey.path) == Some(Syntax::Html);
        let in_sources: usize =
            documents.iter().filter(|survey| !is_html(survey)).map(|survey| survey.clauses).sum();
        documents.retain(|survey| !is_html(survey) || survey.clauses > 2 * in_sources);
        match by_name(&documents) {
            Some(standard) => vec![standard],
            None => in_fullest_folder(&documents),
        }
    }

    pub fn at(path: impl ToString) -> Self {
        Self { path: path.to_string(), url: None, syntax: None, track: true, separate: false }
    }

    /// The files that `glob` matches in the folder, if they have the extension of `sample`.
    fn all_like(sample: &FilePath, folder: &FilePath, glob: &str) -> Self {
        let folder = FilePath::new(&globset::escape(folder.as_str()));
        Self::at(folder.join(&format!("{glob}.{}", sample.extension())))
    }
}

fn could_be_standard(path: &FilePath) -> bool {
    let name = path.stem().to_lowercase();
    let is_registry = path.parts().any(|part| ["checks", "playbooks"].contains(&part));
    let is_other = OTHER_DOCUMENTS.iter().any(|other| name.starts_with(other))
        || is_registry
        || is_decision(path)
        || path.as_str().starts_with('.');
    (has_reader(path) || OTHER_SYNTAXES.iter().any(|extension| path.has_extension(extension))) && !is_other
}

fn has_reader(path: &FilePath) -> bool {
    Syntax::named_by(path).is_some()
}

fn by_name(documents: &[&Survey]) -> Option<FoundStandard> {
    for document in documents {
        if let Some(folder) = nearest_folder_called(&STANDARD_NAMES, &document.path) {
            return Some(FoundStandard::all_like(&document.path, &folder, "**/*"));
        }
        if is_standard_name(document.path.stem()) && !is_only_a_cover(document, documents) {
            return Some(FoundStandard::at(&document.path));
        }
    }
    None
}

fn in_fullest_folder(documents: &[&Survey]) -> Vec<FoundStandard> {
    let mut by_folder: BTreeMap<FilePath, usize> = BTreeMap::new();
    for document in documents {
        *by_folder.entry(document.path.folder()).or_default() += document.clauses;
    }
    let Some((folder, _)) = by_folder.iter().max_by_key(|(_, clauses)| **clauses) else { return Vec::new() };
    let members: Vec<&FilePath> =
        documents.iter().map(|document| &document.path).filter(|path| path.folder() == *folder).collect();
    let is_of_one_kind = members
        .windows(2)
        .all(|pair| pair[0].extension() == pair[1].extension() || pair.iter().all(|path| path.is_markdown()));
    match members.as_slice() {
        // At the root, a glob would take in the README and its like.
        [first, _, ..] if is_of_one_kind && !folder.as_str().is_empty() => {
            vec![FoundStandard::all_like(first, folder, "*")]
        }
        _ => members.into_iter().map(FoundStandard::at).collect(),
    }
}

fn is_standard_name(name: &str) -> bool {
    STANDARD_NAMES.contains(&name.to_lowercase().as_str())
}

/// A `spec.md` with under half of its folder's clauses mostly points to its neighbours. A `STANDARD.md` is trusted.
fn is_only_a_cover(document: &Survey, documents: &[&Survey]) -> bool {
    let folder = document.path.folder();
    let in_folder: usize =
        documents.iter().filter(|other| other.path.folder() == folder).map(|other| other.clauses).sum();
    !document.path.stem().eq_ignore_ascii_case("standard") && 2 * document.clauses < in_folder
}
