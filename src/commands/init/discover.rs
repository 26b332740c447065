//! Finding a repository's standard, registry and decisions, for `init`.

use std::collections::BTreeMap;
use std::sync::Arc;

use serde::Serialize;

use super::notes::Survey;
use super::test_suite::any_of;
use crate::base::finding::{Result, Source};
use crate::base::path::FilePath;
use crate::config::{Keywords, NestedProjects, Syntax};
use crate::files::{Glob, Ignored, Inputs, Walk};
use crate::sources::decisions;
use crate::sources::evidence::Language;
use crate::sources::registry::check_file::is_check_file;

/// The files of a repository.
pub struct Repository<'a> {
    inputs: &'a Inputs,
    /// Vendored ones too, and those that Duvet has downloaded.
    pub all_files: Vec<FilePath>,
    pub own_files: Vec<FilePath>,
    /// Those of its own that lie near its root, the shallowest first.
    paths: Vec<FilePath>,
}

const DUVET: &str = ".duvet";
const NOT_OURS: [&str; 8] =
    ["node_modules", "target", "vendor", "third_party", "fixtures", "testdata", "generated", DUVET];
const DECISION_FOLDERS: [&str; 6] =
    ["adr", "adrs", "decisions", "architecture-decisions", "decision-records", "decision-log"];
/// A project's own documents lie near its root, and the rest of a large tree would be slow to read.
const SEARCH_DEPTH: usize = 8;

impl<'a> Repository<'a> {
    pub fn list(inputs: &'a Inputs) -> Result<Self> {
        let listed = inputs.list(&FilePath::default(), Walk { ignored: Ignored::Skipped, ..Walk::DEEP })?;
        let of_duvet = inputs.list(&FilePath::new(DUVET), Walk::DEEP)?;
        let nested = NestedProjects::among(&listed);
        let is_own =
            |path: &&FilePath| path.parts().all(|part| !NOT_OURS.contains(&part)) && !nested.hold(path);
        let mut paths: Vec<FilePath> = listed.iter().filter(is_own).cloned().collect();
        let own_files = [paths.as_slice(), &of_duvet].concat();
        paths.retain(|path| path.parts().count() <= SEARCH_DEPTH);
        paths.sort_by_key(|path| path.parts().count());
        Ok(Self { inputs, all_files: [of_duvet, listed].concat(), own_files, paths })
    }

    pub fn decisions(&self) -> Option<FilePath> {
        // adr-tools keeps the folder's name in this file.
        if let Ok(Some(file)) = self.inputs.optional(&FilePath::new(".adr-dir")) {
            let stated = FilePath::new(file.text().trim());
            if !stated.as_str().is_empty() && self.inputs.kind(&stated).is_some() {
                return Some(stated);
            }
        }
        self.decision_folders().next()
    }

    /// A folder comes once for each decision in it.
    pub fn decision_folders(&self) -> impl Iterator<Item = FilePath> {
        self.paths.iter().filter_map(folder_of_decision)
    }
}

fn is_decision(path: &FilePath) -> bool {
    folder_of_decision(path).is_some()
}

/// The folder of decisions in which this file is one, perhaps in a category or as a folder's README.
fn folder_of_decision(path: &FilePath) -> Option<FilePath> {
    if !decisions::may_be_decision(path) {
        return None;
    }
    nearest_folder_called(&DECISION_FOLDERS, path)
}

/// `names` are in lower case.
fn nearest_folder_called(names: &[&str], path: &FilePath) -> Option<FilePath> {
    path.folders_above().filter(|folder| names.contains(&folder.name().to_lowercase().as_str())).last()
}

// Finding the documents that are a repository's standard.

#[derive(Serialize)]
pub struct FoundStandard {
    pub path: String,
    pub url: Option<String>,
    pub syntax: Option<Syntax>,
    pub label: Option<&'static str>,
    pub track: bool,
    pub separate: bool,
}

/// The kinds of text that standards are written in, but that have no reader.
const OTHER_SYNTAXES: [&str; 2] = ["tex", "typ"];
const STANDARD_NAMES: [&str; 6] =
    ["standard", "spec", "specification", "specs", "standards", "specifications"];
/// Where OpenSpec, Kiro and spec-kit keep the rules, apart from their plans and tasks, and how they label them.
const AGENTS_SPECS: [(&str, Option<&str>); 3] = [
    ("openspec/specs/**/spec.md", None),
    (".kiro/specs/*/requirements.md", None),
    ("specs/[0-9]*/spec.md", Some(r"\b(?<label>N?FR-\d+[a-z]?)\b")),
];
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
            let holds_all = |folder: &FilePath| given.iter().all(|path| path.below(folder).is_some());
            let folder = given[0].folders_above().filter(holds_all).last().unwrap_or_default();
            let names = given.iter().map(|path| path.below(&folder).unwrap_or(path.as_str()));
            return vec![FoundStandard::at(folder.child(&any_of(names)))];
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
            surveys.iter().filter(|survey| survey.clauses > 0 && has_reader(survey.path())).collect();
        // HTML beside other documents is most likely made from them.
        let is_html = |survey: &Survey| Syntax::named_by(survey.path()) == Some(Syntax::Html);
        let in_sources: usize =
            documents.iter().filter(|survey| !is_html(survey)).map(|survey| survey.clauses).sum();
        documents.retain(|survey| !is_html(survey) || survey.clauses > 2 * in_sources);
        match by_name(&documents) {
            Some(standard) => vec![standard],
            None => in_fullest_folder(&documents),
        }
    }

    pub fn at(path: impl ToString) -> Self {
        Self { path: path.to_string(), url: None, syntax: None, label: None, track: true, separate: false }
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
        || (path.as_str().starts_with('.') && !path.as_str().starts_with(".kiro/specs/"));
    (has_reader(path) || OTHER_SYNTAXES.iter().any(|extension| path.has_extension(extension))) && !is_other
}

fn has_reader(path: &FilePath) -> bool {
    Syntax::named_by(path).is_some()
}

fn by_name(documents: &[&Survey]) -> Option<FoundStandard> {
    for document in documents {
        if let Some(folder) = nearest_folder_called(&STANDARD_NAMES, document.path()) {
            return of_agents(documents)
                .or_else(|| Some(FoundStandard::all_like(document.path(), &folder, "**/*")));
        }
        if is_standard_name(document.path().stem()) && !is_only_a_cover(document, documents) {
            return Some(FoundStandard::at(document.path()));
        }
    }
    None
}

fn of_agents(documents: &[&Survey]) -> Option<FoundStandard> {
    let (glob, label) = AGENTS_SPECS.into_iter().find(|(glob, _)| {
        let glob = Glob::or_literal(FilePath::new(glob));
        documents.iter().any(|document| glob.matches(document.path()))
    })?;
    Some(FoundStandard { label, ..FoundStandard::at(glob) })
}

fn in_fullest_folder(documents: &[&Survey]) -> Vec<FoundStandard> {
    let mut by_folder: BTreeMap<FilePath, usize> = BTreeMap::new();
    for document in documents {
        *by_folder.entry(document.path().folder()).or_default() += document.clauses;
    }
    let Some((folder, _)) = by_folder.iter().max_by_key(|(_, clauses)| **clauses) else { return Vec::new() };
    let members: Vec<&FilePath> =
        documents.iter().map(|document| document.path()).filter(|path| path.folder() == *folder).collect();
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
    let folder = document.path().folder();
    let in_folder: usize =
        documents.iter().filter(|other| other.path().folder() == folder).map(|other| other.clauses).sum();
    !document.path().stem().eq_ignore_ascii_case("standard") && 2 * document.clauses < in_folder
}

// Finding a repository's catalogue and packs.

#[derive(Serialize)]
pub struct FoundRegistry {
    kind: &'static str,
    path: FilePath,
    /// Its further keys in the config, each with its path.
    folders: Vec<(&'static str, FilePath)>,
}

const PLAYBOOKS: &str = "playbooks";
const FOLDERS_OF_CHECKS: [&str; 3] = ["rules", "checks", "lints"];

impl FoundRegistry {
    pub fn has_playbooks(&self) -> bool {
        self.folders.iter().any(|(key, _)| *key == PLAYBOOKS)
    }
}

impl Repository<'_> {
    pub fn registries(&self) -> Vec<FoundRegistry> {
        [self.catalogue(), self.packs()].into_iter().flatten().collect()
    }

    /// A folder of source files, such as a linter's `src/rules`.
    pub fn registry_in_code(&self) -> Option<FilePath> {
        let sources = self.paths.iter().filter(|path| Language::of(path) != Language::Other);
        let mut folders = sources.filter_map(|path| nearest_folder_called(&FOLDERS_OF_CHECKS, path));
        folders.find(|folder| !folder.parts().any(|part| part.contains("test") || part.starts_with('.')))
    }

    /// Every catalogue and every pack's manifest, whether or not the config takes it.
    pub fn registry_files(&self) -> impl Iterator<Item = FilePath> {
        self.catalogues().map(|source| source.path().clone()).chain(self.manifests().cloned())
    }

    fn catalogues(&self) -> impl Iterator<Item = Arc<Source>> {
        let named = self.paths.iter().filter(|path| is_named_catalogue(path));
        let readable = named.filter_map(|path| self.inputs.skim(path));
        readable.filter(|source| source.text().contains("checks"))
    }

    fn manifests(&self) -> impl Iterator<Item = &FilePath> {
        let has_checks = |path: &FilePath| self.inputs.kind(&path.folder().join("checks.md")).is_some();
        self.paths.iter().filter(move |path| path.name() == "pack.json" && has_checks(path))
    }

    fn catalogue(&self) -> Option<FoundRegistry> {
        let catalogue = self.catalogues().next()?;
        let mut folders = Vec::new();
        let checks = catalogue.path().folder().join("checks");
        if self.paths.iter().any(|file| file.folder() == checks && is_check_file(file)) {
            folders.push(("checks", checks));
        }
        let is_playbook = |file: &&FilePath| file.folder().name() == PLAYBOOKS && file.is_markdown();
        if catalogue.text().contains(PLAYBOOKS)
            && let Some(playbook) = self.paths.iter().find(is_playbook)
        {
            folders.push((PLAYBOOKS, playbook.folder()));
        }
        Some(FoundRegistry { kind: "catalogue", path: catalogue.path().clone(), folders })
    }

    fn packs(&self) -> Option<FoundRegistry> {
        let manifest = self.manifests().next()?;
        let folders = match self.paths.iter().find(|path| path.name() == "severity-rubric.json") {
            Some(rubric) => vec![("rubric", rubric.clone())],
            None => Vec::new(),
        };
        Some(FoundRegistry { kind: "packs", path: manifest.folder().folder(), folders })
    }
}

fn is_named_catalogue(path: &FilePath) -> bool {
    ["catalogue", "catalog"].contains(&path.stem().to_lowercase().as_str())
        && (path.has_extension("json") || path.has_extension("toml"))
}
