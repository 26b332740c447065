//! Where files come from: the disk, a git revision, or memory.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use super::{Disk, Glob};
use crate::base::finding::{Place, Refusal, Result};
use crate::base::path::FilePath;

/// The most that one file may hold, read or written.
pub const SIZE_LIMIT: u64 = 256 << 20;

/// How much is read of a file that is too large. It is as much as git looks at to tell text from binary data.
pub(super) const SAMPLE_SIZE: u64 = 8_000;

/// A tree of files. It is read through [`Inputs`](super::Inputs).
pub trait Files: Send + Sync {
    /// Nothing if the file does not exist.
    fn read(&self, path: &FilePath) -> Result<Option<Content>>;

    fn kind(&self, path: &FilePath) -> Option<Kind>;

    /// What lies below a folder, in any order. A folder that does not exist holds nothing. No linked folder is entered.
    fn list(&self, folder: &FilePath, walk: Walk<'_>) -> Result<Vec<(FilePath, Listed)>>;

    /// The path with symbolic links resolved, as far as it exists.
    fn resolve(&self, path: &FilePath) -> FilePath;

    /// The folder in which they stand. None if no path can lead to the disk, so that they need no boundary.
    fn disk(&self) -> Option<&Disk>;
}

pub enum Content {
    Whole(Vec<u8>),
    /// The first bytes of a file that is past the limit.
    TooLarge(Vec<u8>),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    File,
    Folder,
}

/// What a listing can meet, besides the folders that it enters.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Listed {
    File,
    LinkedFile,
    LinkedFolder,
    /// A link to a folder that holds the link or the project.
    Loop,
    DanglingLink,
    /// A pipe, a socket or a device.
    Special,
}

/// How far a listing goes.
#[derive(Clone, Copy, Debug)]
pub struct Walk<'a> {
    /// 1 lists only the folder's own files.
    pub depth: usize,
    pub ignored: Ignored,
    /// What these match is left out, and a folder that one of them covers is not entered.
    pub skip: &'a [Glob],
    /// Unless it is empty, a listing may leave out what stands directly in the folder under another name.
    pub only: &'a [String],
}

/// What becomes of the files that `.gitignore` names.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Ignored {
    Listed,
    Skipped,
}

impl Walk<'_> {
    pub const FLAT: Self = Self { depth: 1, ignored: Ignored::Listed, skip: &[], only: &[] };
    pub const DEEP: Self = Self { depth: usize::MAX, ignored: Ignored::Listed, skip: &[], only: &[] };

    pub(super) fn reaches(self, folder: &FilePath, path: &FilePath) -> bool {
        path.below(folder).is_some_and(|rest| rest.split('/').count() <= self.depth)
    }

    pub(super) fn skips(self, path: &FilePath) -> bool {
        self.skip.iter().any(|glob| glob.matches(path))
    }
}

pub fn too_large(path: &FilePath) -> Refusal {
    let message = format!("`{path}` is larger than the limit of {} MiB for one file", SIZE_LIMIT >> 20);
    Refusal::at(Place::File(path.clone()), message, "split it into smaller files")
}

// Files that exist only in memory, alone or in front of others.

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
