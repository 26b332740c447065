//! Finding a repository's catalogue and packs.

use std::sync::Arc;

use serde::Serialize;

use super::Repository;
use crate::base::finding::Source;
use crate::base::path::FilePath;
use crate::sources::registry::check_file::is_check_file;

#[derive(Serialize)]
pub struct FoundRegistry {
    kind: &'static str,
    path: FilePath,
    /// Its further keys in the config, each with its path.
    folders: Vec<(&'static str, FilePath)>,
}

const PLAYBOOKS: &str = "playbooks";

impl FoundRegistry {
    pub fn has_playbooks(&self) -> bool {
        self.folders.iter().any(|(key, _)| *key == PLAYBOOKS)
    }
}

impl Repository<'_> {
    pub fn registries(&self) -> Vec<FoundRegistry> {
        [self.catalogue(), self.packs()].into_iter().flatten().collect()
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
