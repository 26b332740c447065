//! Files that remember what was asked of them, and so can say whether an answer has changed since.
#![expect(
    clippy::disallowed_types,
    reason = "a file's time is compared with its earlier one, and never shown"
)]

use std::fs;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, SystemTime};

use foldhash::HashMap;

use super::store::{Content, Listed};
use super::{Disk, Files, Glob, Ignored, Kind, Walk};
use crate::base::finding::Result;
use crate::base::path::FilePath;

/// How often to ask [`Watched::has_changed`]. Asking again works on every file system, which notifications do not.
pub const POLL_INTERVAL: Duration = Duration::from_millis(400);

/// Its clones share one memory.
#[derive(Clone)]
pub struct Watched {
    files: Arc<dyn Files>,
    disk: Disk,
    answers: Arc<Mutex<Answers>>,
}

#[derive(Default)]
struct Answers {
    /// None for a path at which there is nothing.
    stamps: HashMap<FilePath, Option<Stamp>>,
    listings: Vec<Listing>,
}

#[derive(PartialEq)]
enum Stamp {
    /// What it holds matters only to a listing.
    Folder,
    File {
        size: u64,
        modified: Option<SystemTime>,
        permissions: fs::Permissions,
    },
}

struct Listing {
    folder: FilePath,
    depth: usize,
    ignored: Ignored,
    skip: Vec<Glob>,
    only: Vec<String>,
    /// None if the folder could not be listed.
    entries: Option<HashMap<FilePath, Listed>>,
}

impl Watched {
    /// `files` are those of the disk, or stand in front of them.
    pub fn new(files: impl Files + 'static, disk: &Disk) -> Self {
        Self { files: Arc::new(files), disk: disk.clone(), answers: Arc::default() }
    }

    pub fn has_changed(&self) -> bool {
        let answers = self.answers();
        let differs = |Listing { folder, depth, ignored, skip, only, entries }: &Listing| {
            let today = self.files.list(folder, Walk { depth: *depth, ignored: *ignored, skip, only });
            today.ok().map(HashMap::from_iter) != *entries
        };
        answers.stamps.iter().any(|(path, stamp)| self.stamp(path) != *stamp)
            || answers.listings.iter().any(differs)
    }

    pub fn was_asked_for(&self, path: &FilePath) -> bool {
        self.answers().stamps.contains_key(path)
    }

    /// The stamp is taken before the file is read, so that a change in between is noticed.
    fn remember(&self, path: &FilePath) {
        let stamp = self.stamp(path);
        self.answers().stamps.entry(path.clone()).or_insert(stamp);
    }

    fn stamp(&self, path: &FilePath) -> Option<Stamp> {
        let metadata = fs::metadata(self.disk.full_path(path)).ok()?;
        if metadata.is_dir() {
            return Some(Stamp::Folder);
        }
        Some(Stamp::File {
            size: metadata.len(),
            modified: metadata.modified().ok(),
            permissions: metadata.permissions(),
        })
    }

    fn answers(&self) -> MutexGuard<'_, Answers> {
        self.answers.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Files for Watched {
    fn read(&self, path: &FilePath) -> Result<Option<Content>> {
        self.remember(path);
        self.files.read(path)
    }

    fn kind(&self, path: &FilePath) -> Option<Kind> {
        self.remember(path);
        self.files.kind(path)
    }

    fn list(&self, folder: &FilePath, walk: Walk<'_>) -> Result<Vec<(FilePath, Listed)>> {
        let listed = self.files.list(folder, walk);
        self.answers().listings.push(Listing {
            folder: folder.clone(),
            depth: walk.depth,
            ignored: walk.ignored,
            skip: walk.skip.to_vec(),
            only: walk.only.to_vec(),
            entries: listed.as_ref().ok().map(|entries| entries.iter().cloned().collect()),
        });
        listed
    }

    fn resolve(&self, path: &FilePath) -> FilePath {
        self.files.resolve(path)
    }

    fn disk(&self) -> Option<&Disk> {
        self.files.disk()
    }
}
