//! The one guard out: what may be replaced, and writing it so that each file stays whole.
#![expect(clippy::disallowed_types, reason = "it opens files")]

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use tempfile::TempPath;

use super::{Disk, Existing, Files, Inputs, Purpose, Stored};
use crate::base::finding::{Place, Refusal, Result};
use crate::base::path::FilePath;

// The guard that keeps a page or a report from replacing what a person wrote.

/// What stands where an output is to go.
pub enum Occupant {
    Nothing,
    /// An empty file, or an earlier version of the output.
    Replaceable(Stored),
    Input,
    HandWritten,
    /// The new text has no banner, so an earlier version of it cannot be told from what a person wrote.
    Unknown,
}

/// What the marks in a file's text say about replacing it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Authorship {
    /// It has the signature of the text that is to replace it.
    EarlierVersion,
    /// The new text has no signature, and the config lets it replace any text.
    Waived,
    /// The new text has no signature.
    Unknown,
    HandWritten,
}

/// Decides whether `text` may replace the whole file at `path`, which `inputs` has just found `existing`.
pub fn occupant(
    existing: Existing,
    inputs: &Inputs,
    path: &FilePath,
    text: &str,
    authorship_of: impl FnOnce(&str) -> Authorship,
) -> Occupant {
    let purpose = inputs.purpose_of(path);
    let old = match existing {
        _ if purpose == Some(Purpose::Read) => return Occupant::Input,
        Existing::Absent => return Occupant::Nothing,
        Existing::Binary => return Occupant::HandWritten,
        Existing::Text(old) if old.holds(text) || old.text.trim().is_empty() => {
            return Occupant::Replaceable(old);
        }
        Existing::Text(old) => old,
    };
    match authorship_of(&old.text) {
        Authorship::EarlierVersion => Occupant::Replaceable(old),
        _ if purpose == Some(Purpose::Searched) => Occupant::Input,
        Authorship::Waived => Occupant::Replaceable(old),
        Authorship::Unknown => Occupant::Unknown,
        Authorship::HandWritten => Occupant::HandWritten,
    }
}

/// Refuses an output that leads out of the project or into `.git`, by its spelling or through a link.
pub fn refuse_outside(path: &FilePath, resolved: &FilePath) -> Result<()> {
    if path.leads_outside() || resolved.leads_outside() || resolved.is_in_git() {
        let help = "name a path below the folder of `mustcov.toml`, without `..` or a link that leaves it";
        return Err(Refusal::new(format!("`{path}` lies outside the project"), help));
    }
    Ok(())
}

// Writing, so that whatever happens each file is whole: old or new.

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

    pub fn is_empty(&self) -> bool {
        self.staged.is_empty() && self.removed.is_empty()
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

// Keeping two runs of mustcov from editing one project at once.

/// The sole right to edit a project's files, until it is dropped.
pub struct Lock {
    _locked: File,
}

impl Lock {
    /// Waits until no other mustcov is editing this project.
    pub fn wait_for(disk: &Disk) -> Result<Self> {
        let locked = open(disk).and_then(|file| file.lock().map(|()| Self { _locked: file }));
        locked.map_err(|error| {
            Refusal::new(format!("cannot lock the project: {error}"), "use a file system that supports locks")
        })
    }
}

/// The folder itself is locked, so that no lock file is left behind.
#[cfg(unix)]
fn open(disk: &Disk) -> io::Result<File> {
    File::open(disk.root())
}

#[cfg(not(unix))]
fn open(disk: &Disk) -> io::Result<File> {
    use std::hash::BuildHasher;
    let name = fnv::FnvBuildHasher::default().hash_one(disk.root());
    let path = std::env::temp_dir().join(format!("mustcov-{name:x}.lock"));
    File::options().create(true).truncate(false).write(true).open(path)
}
