//! Files that exist only in memory, alone or in front of others.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use super::files::{Content, Listed};
use super::{Disk, Files, Kind, Walk};
use crate::base::finding::Result;
use crate::base::path::FilePath;

/// In front of the disk, it is an overlay: a command can try out files before it writes any.
#[derive(Clone, Default)]
pub struct Memory {
    files: BTreeMap<FilePath, Vec<u8>>,
    behind: Option<Arc<dyn Files>>,
    /// The files behind that no listing shows.
    hidden: BTreeSet<FilePath>,
}

impl Memory {
    pub fn over(behind: impl Files + 'static) -> Self {
        Self { behind: Some(Arc::new(behind)), ..Self::default() }
    }

    pub fn with(mut self, path: &str, content: impl Into<Vec<u8>>) -> Self {
        self.files.insert(FilePath::new(path), content.into());
        self
    }

    pub fn hiding(mut self, path: &FilePath) -> Self {
        self.hidden.insert(path.clone());
        self
    }
}

impl Files for Memory {
    fn read(&self, path: &FilePath) -> Result<Option<Content>> {
        match (self.files.get(path), &self.behind) {
            (None, Some(behind)) => behind.read(path),
            (own, _) => Ok(own.cloned().map(Content::Whole)),
        }
    }

    fn kind(&self, path: &FilePath) -> Option<Kind> {
        if self.files.contains_key(path) {
            Some(Kind::File)
        } else if self.files.keys().any(|file| file.below(path).is_some()) {
            Some(Kind::Folder)
        } else {
            self.behind.as_ref()?.kind(path)
        }
    }

    fn list(&self, folder: &FilePath, walk: Walk<'_>) -> Result<Vec<(FilePath, Listed)>> {
        let mut entries = self.behind.as_ref().map_or(Ok(Vec::new()), |behind| behind.list(folder, walk))?;
        entries.retain(|(path, _)| !self.hidden.contains(path));
        // A new version of a file is listed if the old one is, so what `.gitignore` names stays out.
        let is_new = |path: &FilePath| {
            self.hidden.contains(path)
                || self.behind.as_ref().is_none_or(|behind| behind.kind(path).is_none())
        };
        let own = self.files.keys().filter(|path| walk.reaches(folder, path) && is_new(path));
        entries.extend(own.map(|path| (path.clone(), Listed::File)));
        Ok(entries)
    }

    fn resolve(&self, path: &FilePath) -> FilePath {
        self.behind.as_ref().map_or_else(|| path.clone(), |behind| behind.resolve(path))
    }

    fn disk(&self) -> Option<&Disk> {
        self.behind.as_ref()?.disk()
    }
}
