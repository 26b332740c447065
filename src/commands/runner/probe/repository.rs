//! The folder under audit: listed once, each file read once, and nothing read outside it.

use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, OnceLock};

use super::functions::PathArgument;
use crate::base::finding::Refusal;
use crate::base::path::FilePath;
use crate::files::{Disk, Existing, Ignored, Inputs, Kind, Route, Walk, unify_newlines};

/// The bytes of text that are kept for the next probe. Past that, files are read again.
const MOST_KEPT: usize = 256 << 20;

pub struct Repository {
    pub folder: Disk,
    inputs: Inputs,
    /// Sorted. It lacks what git ignores and does not track, and the links that lead to no file of the repository.
    pub files: Vec<FilePath>,
    /// Whether it has files, but all are ignored, as by a `.gitignore` above it that holds `*`.
    pub is_hidden: bool,
    /// One for each file.
    contents: Vec<OnceLock<Content>>,
    bytes_kept: AtomicUsize,
}

#[derive(Clone)]
pub enum Content {
    Absent,
    Binary,
    /// With LF for each line ending.
    Text(Arc<str>),
}

/// Why a file was not looked at.
pub enum Barred {
    /// Of the folder, inside `.git`, or an ignored file behind a link.
    Outside,
    Unreadable(Refusal),
}

impl Repository {
    pub fn list(folder: &Disk) -> Result<Self, Refusal> {
        let inputs = Inputs::confined(folder);
        let mut files =
            inputs.list(&FilePath::default(), Walk { ignored: Ignored::Skipped, ..Walk::DEEP })?;
        files.extend(
            folder.tracked_but_ignored()?.into_iter().filter(|file| inputs.kind(file) == Some(Kind::File)),
        );
        files.sort();
        files.dedup();
        let is_hidden = files.is_empty() && !inputs.list(&FilePath::default(), Walk::DEEP)?.is_empty();
        files.retain(|file| inputs.admit(file, Route::Direct).is_ok());
        Ok(Self {
            folder: folder.clone(),
            is_hidden,
            inputs,
            contents: vec![OnceLock::new(); files.len()],
            files,
            bytes_kept: AtomicUsize::new(0),
        })
    }

    pub fn lists(&self, path: &FilePath) -> bool {
        self.files.binary_search(path).is_ok()
    }

    /// Whether it is a folder with a file that is listed.
    pub fn lists_below(&self, folder: &FilePath) -> bool {
        let prefix = format!("{folder}/");
        let first = self.files.partition_point(|file| file.as_str() < prefix.as_str());
        self.files.get(first).is_some_and(|file| file.as_str().starts_with(&prefix))
    }

    /// The path that an expression means. On Unix, a backslash in a name that `files` gave is no separator.
    pub fn path(&self, written: &str) -> FilePath {
        let verbatim = FilePath::default().child(written);
        if self.lists(&verbatim) { verbatim } else { FilePath::new(written) }
    }

    pub fn content(&self, path: &FilePath) -> Result<Content, Barred> {
        let slot = self.files.binary_search(path).ok().map(|position| &self.contents[position]);
        if let Some(kept) = slot.and_then(OnceLock::get) {
            return Ok(kept.clone());
        }
        if slot.is_none() {
            self.confine(path)?;
        }
        let (size, content) = match self.inputs.inspect(path).map_err(Barred::Unreadable)? {
            Existing::Absent if slot.is_some() => {
                let message = format!("cannot open `{path}`, whose name may not be valid Unicode");
                return Err(Barred::Unreadable(Refusal::new(message, "rename it")));
            }
            Existing::Absent => (0, Content::Absent),
            Existing::Binary => (0, Content::Binary),
            Existing::Text(stored) => (stored.text.len(), Content::Text(unify_newlines(stored.text).into())),
        };
        match slot {
            Some(slot) if self.bytes_kept.fetch_add(size, Ordering::Relaxed) < MOST_KEPT => {
                Ok(slot.get_or_init(|| content).clone())
            }
            _ => Ok(content),
        }
    }

    /// A link to something counts even if that is outside the folder, since nothing is read through it.
    pub fn has(&self, argument: &PathArgument) -> Result<bool, Barred> {
        self.confine_folder_of(&argument.path)?;
        Ok(self
            .inputs
            .kind(&argument.path)
            .is_some_and(|kind| kind == Kind::Folder || argument.kind == Kind::File))
    }

    /// By the `.gitignore` files on the way to it. It need not exist.
    pub fn ignores(&self, PathArgument { path, kind }: &PathArgument) -> Result<bool, Barred> {
        self.confine_folder_of(path)?;
        let kind = if self.inputs.kind(path) == Some(Kind::Folder) { Kind::Folder } else { *kind };
        Ok(self.folder.ignores(path, kind))
    }

    fn confine(&self, path: &FilePath) -> Result<(), Barred> {
        self.inputs.admit(path, Route::Direct).map_err(|_| Barred::Outside)
    }

    fn confine_folder_of(&self, path: &FilePath) -> Result<(), Barred> {
        if path.leads_outside() { Err(Barred::Outside) } else { self.confine(&path.folder()) }
    }
}
