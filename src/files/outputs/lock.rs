//! Keeping two runs of mustcov from editing one project at once.

use std::fs::File;
use std::io;

use crate::base::finding::{Refusal, Result};
use crate::files::Disk;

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
