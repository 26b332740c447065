//! Finding a repository's standard, registry and decisions, for `init`.

use std::collections::BTreeMap;

use serde::Serialize;

use crate::config::{Keywords, StandardConfig};
use crate::decisions;
use crate::finding::Result;
use crate::inputs::{Ignored, Inputs, Walk};
use crate::path::FilePath;
use crate::registry::check_file::is_check_file;
use crate::standard::Standards;

#[derive(Serialize)]
pub struct FoundStandard {
    pub path: String,
    pub url: Option<String>,
    pub syntax: Option<&'static str>,
}

#[derive(Serialize)]
pub struct FoundRegistry {
    pub kind: &'static str,
    pub path: FilePath,
    /// Its further keys.
    pub folders: Vec<(&'static str, FilePath)>,
}

/// The files of a repository that are its own.
pub struct Repository<'a> {
    inputs: &'a Inputs,
    /// The shallowest first.
    paths: Vec<FilePath>,
}

const NOT_OURS: [&str; 8] =
    ["node_modules", "target", "vendor", "third_party", "fixtures", "testdata", "generated", ".duvet"];
const STANDARD_NAMES: [&str; 6] =
    ["standard", "spec", "specification", "specs", "standards", "specifications"];
const DECISION_FOLDERS: [&str; 6] =
    ["adr", "adrs", "decisions", "architecture-decisions", "decision-records", "decision-log"];

impl FoundStandard {
    pub fn at(path: impl ToString) -> Self {
        Self { path: path.to_string(), url: None, syntax: None }
    }
}

impl<'a> Repository<'a> {
    pub fn list(inputs: &'a Inputs) -> Result<Self> {
        let mut paths = inputs.list(&FilePath::default(), Walk { depth: 8, ignored: Ignored::Skipped })?;
        // A folder with a config of its own is another project.
        let nested: Vec<FilePath> = paths
            .iter()
            .filter(|path| path.name() == crate::config::FILE_NAME)
            .map(FilePath::folder)
            .collect();
        paths.retain(|path| {
            path.parts().all(|part| !NOT_OURS.contains(&part))
                && nested.iter().all(|other| path.below(other).is_none())
        });
        paths.sort_by_key(|path| path.parts().count());
        Ok(Self { inputs, paths })
    }

    /// The files that the user named: a standard each, or one for all if some have no clause yet.
    pub fn given_standards(&self, given: &[FilePath], keywords: &Keywords) -> Vec<FoundStandard> {
        let has_no_clause =
            |path: &FilePath| self.paths.contains(path) && self.clauses_in(path, keywords) == 0;
        let can_be_joined = given.iter().all(|path| !path.as_str().contains([',', '{', '}', '[', '*', '?']));
        if given.len() > 1 && can_be_joined && given.iter().any(has_no_clause) {
            return vec![FoundStandard::at(format!(
                "{{{}}}",
                given.iter().map(FilePath::as_str).collect::<Vec<_>>().join(",")
            ))];
        }
        given.iter().map(FoundStandard::at).collect()
    }

    /// A file or a folder that is named like a standard, or else the folder with the most clauses.
    pub fn standards(&self, keywords: &Keywords) -> Vec<FoundStandard> {
        let is_named = |name: &str| STANDARD_NAMES.contains(&name.to_lowercase().as_str());
        let documents = self.paths.iter().filter(|path| self.could_be_standard(path));
        let counted: Vec<(&FilePath, usize)> = documents
            .map(|path| (path, self.clauses_in(path, keywords)))
            .filter(|(_, clauses)| *clauses > 0)
            .collect();
        let glob = |folder: &FilePath, below: &str, sample: &FilePath| {
            vec![FoundStandard::at(folder.join(&format!("{below}.{}", sample.extension())))]
        };
        let named_folder = |path: &FilePath| {
            std::iter::successors(Some(path.folder()), |folder| {
                Some(folder.folder()).filter(|_| !folder.as_str().is_empty())
            })
            .find(|folder| is_named(folder.name()))
        };
        for (path, _) in &counted {
            match named_folder(path) {
                Some(folder) => return glob(&folder, "**/*", path),
                // One that mostly points to its neighbours is only the cover of the standard.
                None if is_named(path.stem()) && self.holds_most(path, &counted) => {
                    return vec![FoundStandard::at(path)];
                }
                None => {}
            }
        }
        let mut by_folder: BTreeMap<FilePath, usize> = BTreeMap::new();
        counted.iter().for_each(|(path, clauses)| *by_folder.entry(path.folder()).or_default() += clauses);
        let Some((folder, _)) = by_folder.iter().max_by_key(|(_, clauses)| **clauses) else {
            return Vec::new();
        };
        let members: Vec<&FilePath> =
            counted.iter().map(|(path, _)| *path).filter(|path| path.folder() == *folder).collect();
        match members.as_slice() {
            [first, _, ..] if !folder.as_str().is_empty() => glob(folder, "*", first),
            _ => members.into_iter().map(FoundStandard::at).collect(),
        }
    }

    pub fn registries(&self) -> Vec<FoundRegistry> {
        self.catalogue().into_iter().chain(self.packs()).collect()
    }

    pub fn decisions(&self) -> Option<FilePath> {
        // adr-tools keeps the folder's name in this file.
        let stated = self
            .inputs
            .optional(&FilePath::new(".adr-dir"))
            .ok()
            .flatten()
            .map(|file| FilePath::new(file.text().trim()));
        let found = || self.paths.iter().find(|path| is_decision(path)).map(FilePath::folder);
        stated.filter(|folder| self.inputs.kind(folder).is_some()).or_else(found)
    }

    fn catalogue(&self) -> Option<FoundRegistry> {
        let is_named = |path: &&FilePath| {
            ["catalogue", "catalog"].contains(&path.stem().to_lowercase().as_str())
                && (path.has_extension("json") || path.has_extension("toml"))
        };
        let text_of = |path| self.inputs.optional(path).ok().flatten();
        let (path, source) = self
            .paths
            .iter()
            .filter(is_named)
            .filter_map(|path| Some((path, text_of(path)?)))
            .find(|(_, source)| source.text().contains("checks"))?;
        let checks = path.folder().join("checks");
        let checks = self
            .paths
            .iter()
            .any(|file| file.folder() == checks && is_check_file(file))
            .then_some(("checks", checks));
        let playbooks = self.paths.iter().find(|file| {
            file.folder().name() == "playbooks" && file.is_markdown() && source.text().contains("playbooks")
        });
        let folders = checks.into_iter().chain(playbooks.map(|file| ("playbooks", file.folder()))).collect();
        Some(FoundRegistry { kind: "catalogue", path: path.clone(), folders })
    }

    fn packs(&self) -> Option<FoundRegistry> {
        let manifest = self.paths.iter().find(|path| {
            path.name() == "pack.json" && self.paths.contains(&path.folder().join("checks.md"))
        })?;
        let rubric = self.paths.iter().find(|path| path.name() == "severity-rubric.json");
        Some(FoundRegistry {
            kind: "packs",
            path: manifest.folder().folder(),
            folders: rubric.map(|path| ("rubric", path.clone())).into_iter().collect(),
        })
    }

    fn could_be_standard(&self, path: &FilePath) -> bool {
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
        let name = path.stem().to_lowercase();
        let is_registry = path.parts().any(|part| ["checks", "playbooks"].contains(&part));
        let is_other = OTHER_DOCUMENTS.iter().any(|other| name.starts_with(other))
            || is_registry
            || is_decision(path)
            || path.as_str().starts_with('.');
        (path.is_markdown() || path.has_extension("txt")) && !is_other
    }

    fn holds_most(&self, path: &FilePath, counted: &[(&FilePath, usize)]) -> bool {
        let sum = |holds: &dyn Fn(&FilePath) -> bool| {
            counted.iter().filter(|(other, _)| holds(other)).map(|(_, clauses)| clauses).sum::<usize>()
        };
        path.stem().eq_ignore_ascii_case("standard")
            || 2 * sum(&|other| other == path) >= sum(&|other| other.folder() == path.folder())
    }

    fn clauses_in(&self, path: &FilePath, keywords: &Keywords) -> usize {
        let (settings, mut standards) = (
            StandardConfig { keywords: keywords.clone(), ..StandardConfig::for_path(path.clone()) },
            Standards::default(),
        );
        let read = self
            .inputs
            .required(path)
            .and_then(|source| standards.add(&settings, &[source], &mut Vec::new()));
        read.map_or(0, |_| standards.clauses.len())
    }
}

fn is_decision(path: &FilePath) -> bool {
    decisions::id_of(path).is_some()
        && DECISION_FOLDERS.contains(&path.folder().name().to_lowercase().as_str())
}
