//! What `init` saw, and what of that the new project does not take for rules, checks or decisions.

use std::cmp::Reverse;
use std::collections::BTreeSet;
use std::sync::Arc;

use foldhash::HashSet;

use crate::base::finding::Source;
use crate::base::path::FilePath;
use crate::base::phrase::{count, first_few};
use crate::base::text::words;
use crate::config::{BuiltInExclusion, Keywords, StandardConfig, Syntax};
use crate::sources::Sources;
use crate::sources::standard::{Part, Placement, Reason, StandardDocument, Standards};

/// More names than these would bury the rest of what `init` says.
const MOST_NAMED: usize = 4;

/// The places in which a keyword is no rule by default, though some standards state their rules there.
const DOUBTFUL_PLACES: [(BuiltInExclusion, &str, &str); 3] = [
    (BuiltInExclusion::Heading, "headings", "heading"),
    (BuiltInExclusion::CodeBlock, "code", "code-block"),
    (BuiltInExclusion::Informative, "informative parts", "informative"),
];

/// All that could have gone into the config.
pub struct Discovered {
    pub keywords: Keywords,
    /// Empty if the standard was given, and so not searched for.
    pub documents: Vec<Survey>,
    pub registry_files: BTreeSet<FilePath>,
    pub registry_in_code: Option<FilePath>,
    pub decision_folders: BTreeSet<FilePath>,
}

impl Discovered {
    /// The notes for a repository in which no standard was found.
    pub fn notes_without_project(&self) -> Vec<String> {
        let all = Vec::from_iter(&self.documents);
        let notes = unread_documents(&all).into_iter().chain(doubtful_places(&all));
        notes.chain(self.lower_case("shall", &all)).chain(self.lower_case("must", &all)).collect()
    }

    pub fn notes(&self, sources: &Sources) -> Vec<String> {
        let standards = &sources.standards;
        let tracked = standards
            .documents
            .iter_enumerated()
            .filter(|(index, _)| standards.standard_of(*index).settings.track);
        let taken = Vec::from_iter(tracked.map(|(_, document)| Survey::of_document(document, standards)));
        let taken = Vec::from_iter(&taken);
        let paths: HashSet<&FilePath> =
            standards.documents.iter().map(|document| document.source.path()).collect();
        let left = Vec::from_iter(self.documents.iter().filter(|survey| !paths.contains(survey.path())));
        let notes = [
            unread_documents(&left),
            without_clause(&taken),
            // Unlike "must", this word is rare in prose that states no rule.
            self.lower_case("shall", &[&*taken, &left].concat()),
            self.lower_case("must", &taken),
            self.registries(sources),
            self.decisions(sources),
        ];
        doubtful_places(&taken).chain(notes.into_iter().flatten()).collect()
    }

    fn lower_case(&self, word: &str, documents: &[&Survey]) -> Option<String> {
        if self.keywords.iter().any(|keyword| *keyword.word == *word) {
            return None;
        }
        let times = |survey: &Survey| words(survey.source.text()).filter(|own| *own == word).count();
        let files = counted(documents, times, "time")?;
        let keywords = Vec::from_iter(self.keywords.iter().map(ToString::to_string).chain([word.to_owned()]));
        Some(format!(
            "lower-case \"{word}\" makes no rule, but stands in {files}; to track it, add it to the standard's `keywords`, \
             or start with `--keywords {}`",
            keywords.join(",")
        ))
    }

    fn registries(&self, sources: &Sources) -> Option<String> {
        if let Some(folder) = self.registry_in_code.as_ref().filter(|_| sources.registry.sources.is_empty()) {
            return Some(format!(
                "`{folder}` looks like a registry of checks in code; so that clauses can cite them, add a `[[registry]]` \
                 with `kind = \"pattern\"`"
            ));
        }
        let taken: HashSet<&FilePath> =
            sources.registry.checks.iter().map(|check| check.place.file()).collect();
        let sources = &sources.registry.sources;
        let left = self.registry_files.iter().filter(|path| !taken.contains(path) && !sources.contains(path));
        let files = named(left.map(|path| format!("`{path}`")).collect())?;
        Some(format!("left out the checks in {files}; to read them, add a `[[registry]]`"))
    }

    fn decisions(&self, sources: &Sources) -> Option<String> {
        let taken = &sources.config.decisions.as_ref()?.path;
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

fn without_clause(documents: &[&Survey]) -> Option<String> {
    let empty = documents.iter().filter(|survey| survey.clauses == 0);
    Some(format!(
        "found no clause in {}",
        named(empty.map(|survey| format!("`{}`", survey.path())).collect())?
    ))
}

fn doubtful_places(documents: &[&Survey]) -> impl Iterator<Item = String> {
    DOUBTFUL_PLACES.into_iter().filter_map(|(reason, places, name)| {
        let keywords = |survey: &Survey| survey.excluded.iter().filter(|own| **own == reason).count();
        let files = counted(documents, keywords, "keyword")?;
        Some(format!(
            "keywords in {places} make no rules, but stand in {files}; to track them, give the standard `include = [\"{name}\"]`"
        ))
    })
}

/// The documents in which there is anything to count, those with the most first.
fn counted(documents: &[&Survey], number: impl Fn(&Survey) -> usize, noun: &str) -> Option<String> {
    let mut numbers = Vec::from_iter(documents.iter().map(|survey| (number(survey), survey.path())));
    numbers.retain(|(number, _)| *number > 0);
    numbers.sort_by_key(|(number, _)| Reverse(*number));
    named(numbers.into_iter().map(|(number, path)| format!("`{path}` ({})", count(number, noun))).collect())
}

pub fn named(names: Vec<String>) -> Option<String> {
    (!names.is_empty()).then(|| first_few(names.into_iter(), MOST_NAMED))
}

/// How a document states its rules.
pub struct Survey {
    source: Arc<Source>,
    pub clauses: usize,
    /// The reason for each keyword that is left out without any config.
    excluded: Vec<BuiltInExclusion>,
}

impl Survey {
    /// A document that is past a limit has no clauses.
    pub fn of_file(source: Arc<Source>, keywords: &Keywords, syntax: Option<Syntax>) -> Self {
        let path = source.path().clone();
        let settings =
            StandardConfig { keywords: keywords.clone(), syntax, ..StandardConfig::for_path(path) };
        let mut standards = Standards::default();
        // Most files of a large repository hold no keyword, and need no parsing.
        if keywords.iter().any(|keyword| source.text().contains(&*keyword.word))
            && let Ok(part) = Part::alone(Arc::clone(&source), &settings)
            && standards.add(&settings, &[part], &mut Vec::new()).is_ok()
            && let Some(document) = standards.documents.first()
        {
            return Self::of_document(document, &standards);
        }
        Self { source, clauses: 0, excluded: Vec::new() }
    }

    fn of_document(document: &StandardDocument, standards: &Standards) -> Self {
        let excluded = standards.tokens[document.tokens.clone()].iter().filter_map(|token| {
            let Placement::Excluded(index) = token.placement else { return None };
            let Reason::BuiltIn(reason) = standards.exclusions[index].reason else { return None };
            Some(reason)
        });
        Self {
            source: Arc::clone(&document.source),
            clauses: standards.clauses[document.clauses.clone()].len(),
            excluded: excluded.collect(),
        }
    }

    pub fn path(&self) -> &FilePath {
        self.source.path()
    }
}
