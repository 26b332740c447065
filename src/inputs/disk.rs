//! The files under a folder on disk.

use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use super::files::{Content, Files, Ignored, Kind, SAMPLE_SIZE, SIZE_LIMIT, Walk};
use crate::finding::{Place, Refusal, Result};
use crate::path::FilePath;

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
        let root = folder.canonicalize().map_err(|error| refuse(&error))?;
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

    /// How mustcov spells a path that the user or the system gave.
    pub fn name_of(&self, path: &Path) -> FilePath {
        FilePath::new(&path.strip_prefix(&self.root).unwrap_or(path).to_string_lossy())
    }

    fn list_all(&self, start: &Path, depth: usize) -> Result<Vec<PathBuf>> {
        let entries = walkdir::WalkDir::new(start).max_depth(depth).into_iter();
        let mut found = Vec::new();
        for entry in entries.filter_entry(|entry| entry.file_name() != ".git") {
            let entry = entry.map_err(|error| unlistable(start, &error))?;
            if entry.file_type().is_file() || (entry.path_is_symlink() && entry.path().is_file()) {
                found.push(entry.into_path());
            }
        }
        Ok(found)
    }

    /// Only `.gitignore` files count: a machine's own ignore rules would make the pages differ between machines.
    fn list_unignored(&self, start: &Path, depth: usize) -> Result<Vec<PathBuf>> {
        let entries = ignore::WalkBuilder::new(start)
            .standard_filters(false)
            .git_ignore(true)
            .parents(true)
            .require_git(self.nearest_with(".git").is_some())
            .max_depth(Some(depth))
            .filter_entry(|entry| entry.file_name() != ".git")
            .build();
        let mut found = Vec::new();
        for entry in entries {
            let entry = entry.map_err(|error| unlistable(start, &error))?;
            if entry.file_type().is_some_and(|kind| kind.is_file())
                || (entry.path_is_symlink() && entry.path().is_file())
            {
                found.push(entry.into_path());
            }
        }
        Ok(found)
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

    fn list(&self, folder: &FilePath, walk: Walk) -> Result<Vec<FilePath>> {
        if self.kind(folder) != Some(Kind::Folder) {
            return Ok(Vec::new());
        }
        let start = self.full_path(folder);
        let found = match walk.ignored {
            Ignored::Listed => self.list_all(&start, walk.depth)?,
            Ignored::Skipped => self.list_unignored(&start, walk.depth)?,
        };
        let skipped = start.to_string_lossy().len();
        let named = found.iter().map(|path| {
            folder.child(
                path.to_string_lossy()
                    .get(skipped..)
                    .unwrap_or("")
                    .trim_start_matches(std::path::is_separator),
            )
        });
        let mut paths: Vec<FilePath> = named.collect();
        paths.sort_unstable();
        Ok(paths)
    }

    fn resolve(&self, path: &FilePath) -> FilePath {
        let full = self.full_path(path);
        let real = full
            .ancestors()
            .find_map(|known| Some(known.canonicalize().ok()?.join(full.strip_prefix(known).ok()?)));
        real.map_or_else(|| path.clone(), |real| self.name_of(&real))
    }
}

fn first_bytes(mut file: File, count: u64) -> io::Result<Vec<u8>> {
    let mut bytes = vec![0; count as usize];
    file.read_exact(&mut bytes)?;
    Ok(bytes)
}

fn unlistable(folder: &Path, error: &dyn std::fmt::Display) -> Refusal {
    Refusal::new(format!("cannot list `{}`: {error}", folder.display()), "check the folder's permissions")
}

/// Opening a named pipe would otherwise wait for a writer.
fn open_without_waiting(path: &Path) -> io::Result<File> {
    let mut options = File::options();
    #[cfg(unix)]
    std::os::unix::fs::OpenOptionsExt::custom_flags(&mut options, libc::O_NONBLOCK);
    options.read(true).open(path)
}
