//! Walking a folder on disk, with or without what `.gitignore` names.

use std::fs::FileType;
use std::path::{Path, PathBuf};

use crate::base::finding::{Refusal, Result};
use crate::base::path::FilePath;
use crate::files::{Disk, Glob, Ignored, Walk};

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
