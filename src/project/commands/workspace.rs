//! A project's folder as its user sees it.

use std::collections::BTreeMap;

use crate::inputs::{Disk, Memory};
use crate::outputs::Batch;
use crate::path::FilePath;

/// An operation reads the unsaved texts in place of their files, and refuses to write one of those files.
pub struct Workspace {
    pub disk: Disk,
    /// What an editor has changed and not saved.
    pub unsaved: BTreeMap<FilePath, String>,
}

impl Workspace {
    pub fn files(&self) -> Memory {
        let on_disk = Memory::over(self.disk.clone());
        self.unsaved.iter().fold(on_disk, |files, (path, text)| files.with(path.as_str(), text.as_str()))
    }

    pub(super) fn batch(&self) -> Batch<'_> {
        Batch::new(&self.disk).sparing(self.unsaved.keys().cloned().collect())
    }
}

impl From<Disk> for Workspace {
    fn from(disk: Disk) -> Self {
        Self { disk, unsaved: BTreeMap::new() }
    }
}
