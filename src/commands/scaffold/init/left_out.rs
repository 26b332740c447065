//! What `init` saw, and what of that the new project does not read.

use std::cmp::Reverse;
use std::collections::BTreeSet;

use foldhash::HashSet;

use super::survey::Survey;
use crate::base::path::FilePath;
use crate::base::text::phrase::{count, list};
use crate::config::Keywords;
use crate::sources::Readings;

/// More names than these would bury the rest of what `init` says.
const MOST_NAMED: usize = 8;

/// All that could have gone into the config.
pub struct Seen {
    pub keywords: Keywords,
    /// Empty if the standard was given, and so not searched for.
    pub documents: Vec<Survey>,
    pub registry_files: BTreeSet<FilePath>,
    pub decision_folders: BTreeSet<FilePath>,
}

impl Seen {
    /// The notes for a repository in which no standard was found.
    pub fn notes_without_project(&self) -> Vec<String> {
        let all: Vec<&Survey> = self.documents.iter().collect();
        [unread_documents(&all), headings(&all), self.shalls(&all)].into_iter().flatten().collect()
    }

    pub fn notes(&self, read: &Readings) -> Vec<String> {
        let standards = &read.standards;
        let survey = |document| Survey::of_document(document, standards, &self.keywords);
        let taken: Vec<Survey> = standards.documents.iter().map(survey).collect();
        let paths: HashSet<&FilePath> = taken.iter().map(|survey| &survey.path).collect();
        let left: Vec<&Survey> =
            self.documents.iter().filter(|survey| !paths.contains(&survey.path)).collect();
        let all: Vec<&Survey> = taken.iter().chain(left.iter().copied()).collect();
        let notes = [
            unread_documents(&left),
            headings(&all),
            self.shalls(&all),
            self.registries(read),
            self.decisions(read),
        ];
        notes.into_iter().flatten().collect()
    }

    fn shalls(&self, documents: &[&Survey]) -> Option<String> {
        let files = counted(documents, |survey| survey.untracked_shalls, "time")?;
        let keywords: Vec<String> =
            self.keywords.iter().map(ToString::to_string).chain(["shall".to_owned()]).collect();
        Some(format!(
            "lower-case \"shall\" is no keyword, but stands in {files}; to track it, add it to the standard's `keywords`, \
             or start with `--keywords {}`",
            keywords.join(",")
        ))
    }

    fn registries(&self, read: &Readings) -> Option<String> {
        let taken: HashSet<&FilePath> = read.registry.checks.iter().map(|check| check.place.file()).collect();
        let sources = &read.registry.sources;
        let left = self.registry_files.iter().filter(|path| !taken.contains(path) && !sources.contains(path));
        let files = named(left.map(|path| format!("`{path}`")).collect())?;
        Some(format!("left out the checks in {files}; to read them, add a `[[registry]]`"))
    }

    fn decisions(&self, read: &Readings) -> Option<String> {
        let taken = &read.config.decisions.as_ref()?.path;
        let left = self.decision_folders.iter().filter(|folder| !taken.matches(folder));
        let folders = named(left.map(|folder| format!("`{folder}`")).collect())?;
        Some(format!(
            "left out the decisions in {folders}; to read them, make the `path` of `[decisions]` a glob"
        ))
    }
}

fn unread_documents(documents: &[&Survey]) -> Option<String> {
    let files = counted(documents, |survey| survey.clauses, "clause")?;
    Some(format!(
        "left out {files}; to read a document, give it a `[[standard]]`, or name it to `mustcov init`"
    ))
}

fn headings(documents: &[&Survey]) -> Option<String> {
    let files = counted(documents, |survey| survey.keywords_in_headings, "keyword")?;
    Some(format!(
        "keywords in headings are no clauses, but stand in {files}; \
         to track them, give the standard `include = [\"heading\"]`"
    ))
}

/// The documents in which there is anything to count, those with the most first.
fn counted(documents: &[&Survey], number: fn(&Survey) -> usize, noun: &str) -> Option<String> {
    let mut documents: Vec<&Survey> = documents.iter().copied().filter(|survey| number(survey) > 0).collect();
    documents.sort_by_key(|survey| Reverse(number(survey)));
    named(
        documents
            .iter()
            .map(|survey| format!("`{}` ({})", survey.path, count(number(survey), noun)))
            .collect(),
    )
}

pub fn named(names: Vec<String>) -> Option<String> {
    match names.len() {
        0 => None,
        1..=MOST_NAMED => Some(list(names)),
        all => Some(format!("{} and {} more", list(&names[..MOST_NAMED]), all - MOST_NAMED)),
    }
}
