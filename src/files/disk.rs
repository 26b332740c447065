//! The files under a folder on disk, and walking them with or without what `.gitignore` names.

use std::fs::{self, File, FileType};
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use super::store::{Content, Listed, SAMPLE_SIZE};
use super::{Files, Glob, Ignored, Kind, SIZE_LIMIT, Walk};
use crate::base::finding::{Place, Refusal, Result};
use crate::base::path::FilePath;

#[derive(Clone, Debug)]
pub struct Disk {
    /// Absolute, with symbolic links resolved.
    root: PathBuf,
}

impl Disk {
    pub fn open(folder: &Path) -> Result<Self> {
        let refuse = |cause: &dyn std::fmt::Display| {
            Refusal::new(format!("cannot open the folder `{}`: {cause}", folder.display()), "check the path")
        };
        let root = dunce::canonicalize(folder).map_err(|error| refuse(&error))?;
        if root.is_dir() { Ok(Self { root }) } else { Err(refuse(&"it is a file")) }
    }

    /// The nearest folder, from this one upward, that holds `name`.
    pub fn nearest_with(&self, name: &str) -> Option<Self> {
        let root = self.root.ancestors().find(|folder| folder.join(name).exists())?;
        Some(Self { root: root.to_owned() })
    }

    /// This folder's path within its git repository, which is empty if it is in none.
    pub fn within_repository(&self) -> FilePath {
        self.nearest_with(".git").map(|repository| repository.name_of(&self.root)).unwrap_or_default()
    }

    pub fn root(&self) -> &Path {
        &self.root
    }

    pub fn full_path(&self, path: &FilePath) -> PathBuf {
        self.root.join(path.as_str())
    }

    /// Without `..`, and with its links as they stand.
    pub(super) fn spelt_path(&self, path: &FilePath) -> PathBuf {
        let full = self.full_path(path);
        if path.leads_outside() { FilePath::of(&full).as_str().into() } else { full }
    }

    /// With its links resolved, as far as it exists.
    pub(super) fn real_path(&self, path: &FilePath) -> PathBuf {
        let full = self.full_path(path);
        let real = |known: &Path| Some(dunce::canonicalize(known).ok()?.join(full.strip_prefix(known).ok()?));
        full.ancestors().find_map(real).unwrap_or_else(|| self.spelt_path(path))
    }

    /// How mustcov spells a path that the user or the system gave.
    pub fn name_of(&self, path: &Path) -> FilePath {
        FilePath::of(path.strip_prefix(&self.root).unwrap_or(path))
    }

    /// What an entry is. None for a folder.
    fn classify(&self, path: &Path, kind: FileType) -> Option<Listed> {
        if kind.is_dir() {
            return None;
        }
        if !kind.is_symlink() {
            return Some(if kind.is_file() { Listed::File } else { Listed::Special });
        }
        Some(match fs::metadata(path) {
            Err(_) => Listed::DanglingLink,
            Ok(target) if target.is_file() => Listed::File,
            Ok(target) if !target.is_dir() => Listed::Special,
            Ok(_) if self.leads_upward(path) => Listed::Loop,
            Ok(_) => Listed::LinkedFolder,
        })
    }

    fn leads_upward(&self, link: &Path) -> bool {
        let Ok(target) = dunce::canonicalize(link) else { return false };
        let holder = link.parent().and_then(|folder| dunce::canonicalize(folder).ok());
        self.root.starts_with(&target) || holder.is_some_and(|holder| holder.starts_with(&target))
    }
}

impl Files for Disk {
    fn read(&self, path: &FilePath) -> Result<Option<Content>> {
        let refuse = |cause: &dyn std::fmt::Display, help| {
            Refusal::at(Place::File(path.clone()), format!("cannot read `{path}`: {cause}"), help)
        };
        let failed = |error: io::Error| refuse(&error, "check the path and the file's permissions");
        let file = match open_without_waiting(&self.full_path(path)) {
            Err(error) if matches!(error.kind(), io::ErrorKind::NotFound | io::ErrorKind::NotADirectory) => {
                return Ok(None);
            }
            opened => opened.map_err(failed)?,
        };
        let metadata = file.metadata().map_err(failed)?;
        if metadata.is_dir() {
            return Err(refuse(&"it is a folder", "name a file, or a glob"));
        }
        if !metadata.is_file() {
            return Err(refuse(&"it is no regular file", "name a regular file"));
        }
        let content = if metadata.len() > SIZE_LIMIT {
            first_bytes(file, SAMPLE_SIZE).map(Content::TooLarge)
        } else {
            first_bytes(file, metadata.len()).map(Content::Whole)
        };
        content.map(Some).map_err(failed)
    }

    fn kind(&self, path: &FilePath) -> Option<Kind> {
        let metadata = fs::metadata(self.full_path(path)).ok()?;
        Some(if metadata.is_dir() { Kind::Folder } else { Kind::File })
    }

    fn list(&self, folder: &FilePath, walk: Walk<'_>) -> Result<Vec<(FilePath, Listed)>> {
        if self.kind(folder) != Some(Kind::Folder) {
            return Ok(Vec::new());
        }
        let start = Start::new(self, folder, walk.skip);
        let entries = start.entries(walk, self)?;
        let listed =
            |(path, kind): &(PathBuf, FileType)| Some((start.name_of(path), self.classify(path, *kind)?));
        Ok(entries.iter().filter_map(listed).collect())
    }

    fn resolve(&self, path: &FilePath) -> FilePath {
        self.name_of(&self.real_path(path))
    }

    fn disk(&self) -> Option<&Disk> {
        Some(self)
    }
}

fn first_bytes(mut file: File, count: u64) -> io::Result<Vec<u8>> {
    let mut bytes = vec![0; count as usize];
    file.read_exact(&mut bytes)?;
    Ok(bytes)
}

/// Opening a named pipe would otherwise wait for a writer.
fn open_without_waiting(path: &Path) -> io::Result<File> {
    let mut options = File::options();
    #[cfg(unix)]
    std::os::unix::fs::OpenOptionsExt::custom_flags(&mut options, libc::O_NONBLOCK);
    options.read(true).open(path)
}

// Walking a folder on disk, with or without what `.gitignore` names.

/// The folder that is being listed.
#[derive(Clone)]
pub struct Start {
    name: FilePath,
    path: PathBuf,
    skip: Vec<Glob>,
}

impl Start {
    pub fn new(disk: &Disk, folder: &FilePath, skip: &[Glob]) -> Self {
        Self { name: folder.clone(), path: disk.full_path(folder), skip: skip.to_vec() }
    }

    pub fn name_of(&self, path: &Path) -> FilePath {
        let path = path.to_string_lossy();
        let rest = path.get(self.path.to_string_lossy().len()..).unwrap_or("");
        self.name.child(rest.trim_start_matches(std::path::is_separator))
    }

    fn admits(&self, path: &Path, kind: FileType) -> bool {
        let is_skipped = kind.is_dir() && self.skip.iter().any(|glob| glob.covers(&self.name_of(path)));
        !is_skipped && path.file_name().is_none_or(|name| name != ".git")
    }

    /// Only `.gitignore` files count: a machine's own ignore rules would make the pages differ between machines.
    pub fn entries(&self, walk: Walk<'_>, disk: &Disk) -> Result<Vec<(PathBuf, FileType)>> {
        let start = self.clone();
        let respects_gitignore = walk.ignored == Ignored::Skipped;
        let walk = ignore::WalkBuilder::new(&self.path)
            .standard_filters(false)
            .git_ignore(respects_gitignore)
            .parents(respects_gitignore)
            .require_git(disk.nearest_with(".git").is_some())
            .max_depth(Some(walk.depth))
            .filter_entry(move |entry| entry.file_type().is_some_and(|kind| start.admits(entry.path(), kind)))
            .build();
        let mut entries = Vec::new();
        for entry in walk {
            let entry = entry.map_err(|error| self.unlistable(&error))?;
            if let Some(kind) = entry.file_type()
                && entry.depth() > 0
            {
                entries.push((entry.into_path(), kind));
            }
        }
        Ok(entries)
    }

    fn unlistable(&self, error: &ignore::Error) -> Refusal {
        // No link is followed, so any other error is a line of a `.gitignore` above the folder.
        let help = if error.is_io() {
            "check the folder's permissions, or name it in `skip`"
        } else {
            "correct that line of `.gitignore`; a `\\` before a brace or a bracket makes it a plain character"
        };
        Refusal::new(format!("cannot list `{}`: {error}", self.name), help)
    }
}
