//! Writing, so that whatever happens each file is whole: old or new.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use tempfile::TempPath;

use super::guard::refuse_outside;
use crate::base::finding::{Place, Refusal, Result};
use crate::base::path::FilePath;
use crate::files::{Disk, Files};

/// Files that are all written out in full before the first of them replaces its old version.
pub struct Batch<'a> {
    disk: &'a Disk,
    staged: Vec<Staged>,
    removed: Vec<FilePath>,
    /// The files whose unsaved changes a new version would cross.
    unsaved: Vec<FilePath>,
}

struct Staged {
    path: FilePath,
    temporary: TempPath,
    /// The file that the path leads to.
    target: PathBuf,
}

impl<'a> Batch<'a> {
    pub fn new(disk: &'a Disk) -> Self {
        Self { disk, staged: Vec::new(), removed: Vec::new(), unsaved: Vec::new() }
    }

    pub fn sparing(self, unsaved: Vec<FilePath>) -> Self {
        Self { unsaved, ..self }
    }

    /// Stages a file of the project.
    pub fn add(&mut self, path: &FilePath, content: &[u8]) -> Result<()> {
        refuse_outside(path, &self.disk.resolve(path))?;
        if self.unsaved.contains(path) {
            let message = format!("`{path}` has unsaved changes, so nothing was written");
            return Err(Refusal::new(message, "save it or discard them, and try again"));
        }
        self.add_anywhere(path, content)
    }

    /// Stages a file of the project that does not exist yet.
    pub fn add_new(&mut self, path: &FilePath, content: &[u8]) -> Result<()> {
        if self.disk.full_path(path).symlink_metadata().is_ok() {
            let help = "mustcov never overwrites it; choose another name, or move the file away";
            return Err(Refusal::at(Place::File(path.clone()), format!("`{path}` already exists"), help));
        }
        self.add(path, content)
    }

    /// Stages a file that the user named on the command line.
    pub fn add_anywhere(&mut self, path: &FilePath, content: &[u8]) -> Result<()> {
        let target = self.disk.full_path(&self.disk.resolve(path));
        refuse_read_only(path, &target)?;
        let temporary = stage(&target, content).map_err(|error| unwritable(path, &error))?;
        self.staged.push(Staged { path: path.clone(), temporary, target });
        Ok(())
    }

    /// The file goes once all others are in place.
    pub fn remove(&mut self, path: &FilePath) -> Result<()> {
        refuse_read_only(path, &self.disk.full_path(path))?;
        self.removed.push(path.clone());
        Ok(())
    }

    pub fn commit(self) -> Result<()> {
        for Staged { path, temporary, target } in self.staged {
            temporary.persist(target).map_err(|failure| unwritable(&path, &failure.error))?;
        }
        let remove =
            |path| fs::remove_file(self.disk.full_path(path)).map_err(|error| unwritable(path, &error));
        self.removed.iter().try_for_each(remove)
    }
}

/// A rename would replace such a file all the same.
fn refuse_read_only(path: &FilePath, target: &Path) -> Result<()> {
    if fs::metadata(target).is_ok_and(|old| old.is_file() && old.permissions().readonly()) {
        let help = "make it writable if mustcov may change it, and run this again";
        return Err(Refusal::at(Place::File(path.clone()), format!("`{path}` is read-only"), help));
    }
    Ok(())
}

fn stage(target: &Path, content: &[u8]) -> io::Result<TempPath> {
    let old = fs::metadata(target).ok();
    if old.as_ref().is_some_and(|old| !old.is_file()) {
        return Err(io::Error::other("it is no regular file"));
    }
    let folder = target.parent().unwrap_or(target);
    fs::create_dir_all(folder)?;
    // Created by hand, because tempfile's own files are readable by their owner alone.
    let mut file = tempfile::Builder::new()
        .prefix(".mustcov-")
        .suffix(".tmp")
        .make_in(folder, |path| File::create_new(path))?;
    if let Some(old) = old {
        file.as_file().set_permissions(old.permissions())?;
    }
    file.as_file_mut().write_all(content)?;
    file.as_file().sync_all()?;
    Ok(file.into_temp_path())
}

fn unwritable(path: &FilePath, error: &io::Error) -> Refusal {
    let help = "make room on the disk, or make the folder writable; the file is as it was";
    Refusal::at(Place::File(path.clone()), format!("cannot write `{path}`: {error}"), help)
}
