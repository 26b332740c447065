//! What has been read and what for, and what could not be.

use std::collections::BTreeMap;
use std::hash::BuildHasher;

use foldhash::HashMap;
use foldhash::quality::FixedState;
use serde::{Deserialize, Serialize};

use crate::base::finding::{Code, Finding, Place, Refusal, Remedy, Source};
use crate::base::path::FilePath;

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

/// A digest of the texts that a result was made from. It is only ever compared within one process.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct State([u32; 2]);

#[derive(Default)]
pub(super) struct Record {
    /// Of each text that was read.
    digests: BTreeMap<FilePath, u64>,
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

    pub fn add_text(&mut self, source: &Source) {
        self.digests.insert(source.path().clone(), FixedState::default().hash_one(source.text()));
    }

    /// In halves, since an editor passes it on as JSON, whose numbers may lose digits.
    pub fn state(&self) -> State {
        let digest = FixedState::default().hash_one(&self.digests);
        State([digest as u32, (digest >> u32::BITS) as u32])
    }

    pub fn add_unread(&mut self, path: &FilePath, message: String, help: impl Into<Remedy>) {
        let finding = Finding::new(Code::UnreadFile, Place::File(path.clone()), message);
        self.unread.insert(path.clone(), finding.help(help));
    }

    pub fn add_refused(&mut self, path: &FilePath, Refusal { message, help, .. }: Refusal) {
        self.add_unread(path, message, format!("{help}; or name it in `skip`"));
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
