//! Locating, reading, decoding and writing files.

mod decode;
mod disk;
mod door;
mod git;
mod glob;
mod memory;
pub mod parse;

pub use decode::{Decoded, Encoding, Newline, decode, unify_newlines};
pub use disk::Disk;
pub use door::Inputs;
pub use git::Revision;
pub use glob::Glob;
pub use memory::Memory;

use crate::finding::{Place, Refusal, Result};
use crate::path::FilePath;

/// The most that one file may hold, read or written.
pub const SIZE_LIMIT: u64 = 256 << 20;

/// A tree of files: the disk, a git revision, or memory. Every read goes through it.
pub trait Files: Send + Sync {
    /// The file's bytes, or nothing if it does not exist.
    fn read(&self, path: &FilePath) -> Result<Option<Vec<u8>>>;

    fn kind(&self, path: &FilePath) -> Option<Kind>;

    /// The files below a folder, sorted. A folder that does not exist has none.
    fn list(&self, folder: &FilePath, walk: Walk) -> Result<Vec<FilePath>>;

    /// The path with symbolic links resolved, as far as it exists.
    fn resolve(&self, path: &FilePath) -> FilePath {
        path.clone()
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    File,
    Folder,
}

/// How far a listing goes.
#[derive(Clone, Copy, Debug)]
pub struct Walk {
    /// 1 lists only the folder's own files.
    pub depth: usize,
    pub ignored: Ignored,
}

/// What becomes of the files that `.gitignore` names.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Ignored {
    Listed,
    Skipped,
}

impl Walk {
    pub const FLAT: Self = Self { depth: 1, ignored: Ignored::Listed };
    pub const DEEP: Self = Self { depth: usize::MAX, ignored: Ignored::Listed };

    fn reaches(self, folder: &FilePath, path: &FilePath) -> bool {
        path.below(folder).is_some_and(|rest| rest.split('/').count() <= self.depth)
    }
}

pub fn too_large(path: &FilePath) -> Refusal {
    let message = format!("`{path}` is larger than the limit of {} MiB for one file", SIZE_LIMIT >> 20);
    Refusal::at(Place::File(path.clone()), message, "split it into smaller files")
}
