//! What has been read and what for, and what could not be.

use std::collections::BTreeMap;

use foldhash::HashMap;

use crate::finding::{Code, Finding, Place, Remedy};
use crate::path::FilePath;

/// Why a file was opened, the slightest reason first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Purpose {
    /// It is an output, a neighbour of one, or the target of a link.
    Consulted,
    /// It was searched for citations, and holds none.
    Searched,
    /// What it holds is part of the result.
    Read,
}

#[derive(Default)]
pub(super) struct Record {
    files: HashMap<FilePath, Opened>,
    unread: BTreeMap<FilePath, Finding>,
}

struct Opened {
    purpose: Purpose,
    /// None if the file is absent.
    size: Option<usize>,
}

impl Record {
    pub fn add_file(&mut self, path: &FilePath, purpose: Purpose, size: Option<usize>) {
        let purpose = self.files.get(path).map_or(purpose, |earlier| earlier.purpose.max(purpose));
        self.files.insert(path.clone(), Opened { purpose, size });
    }

    pub fn add_unread(&mut self, path: &FilePath, message: String, help: impl Into<Remedy>) {
        let finding = Finding::new(Code::UnreadFile, Place::File(path.clone()), message);
        self.unread.insert(path.clone(), finding.help(help));
    }

    /// The files that could be this one under another name, itself included. Empty if it was never opened.
    pub fn files_as_large_as(&self, path: &FilePath) -> Vec<(FilePath, Purpose)> {
        let Some(own) = self.files.get(path) else { return Vec::new() };
        let alike = self.files.iter().filter(|(_, other)| other.size == own.size);
        alike.map(|(name, other)| (name.clone(), other.purpose)).collect()
    }

    pub fn findings(&self) -> Vec<Finding> {
        self.unread.values().cloned().collect()
    }
}
