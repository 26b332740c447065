//! The one door in, and the one guard out. Every file is read, decoded and listed here, within one boundary.
#![expect(clippy::disallowed_methods, reason = "this is the room that touches the disk")]

mod boundary;
mod bulk;
mod decode;
mod disk;
mod git;
mod gitignore;
mod glob;
pub mod output;
pub mod parse;
mod store;
mod watched;

use std::collections::BTreeMap;
use std::hash::BuildHasher;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use foldhash::quality::FixedState;
use foldhash::{HashMap, HashSet};
use serde::{Deserialize, Serialize};

use self::boundary::Boundary;
use self::store::{Content, Listed};
use crate::base::finding::{Code, Finding, Place, Refusal, Remedy, Result, Source};
use crate::base::path::FilePath;
use crate::base::spelling;
pub use boundary::{NamedBy, Route};
pub use bulk::Bulk;
pub use decode::{
    BYTE_ORDER_MARK, Decoded, Encoding, Existing, Markers, Newline, Stored, decode, unify_newlines,
};
pub use disk::{Disk, kind_at};
pub use git::{INHERITED as GIT_VARIABLES, Revision, commit_at_head, commits_of, untracked};
pub use glob::{Glob, Listing};
pub use store::{Files, Ignored, Kind, Memory, SIZE_LIMIT, Walk, too_large};
pub use watched::{POLL_INTERVAL, Watched};

pub const CONFIG_FILE: &str = "mustcov.toml";

pub struct Inputs {
    files: Arc<dyn Files>,
    boundary: Option<Boundary>,
    record: Mutex<Record>,
}

/// A file in which a search found a marker.
pub struct Candidate {
    pub source: Arc<Source>,
    size: usize,
}

/// All of a file that a verdict rests on.
pub enum Whole {
    Text(Arc<Source>),
    /// It is no valid text, or too much of it to be parsed.
    Binary(Vec<u8>),
}

impl Inputs {
    /// The files of a project. Until its config has named more, the boundary is its folder or its git work tree.
    pub fn new(files: impl Files + 'static) -> Self {
        Self { boundary: files.disk().map(Boundary::of_project), ..Self::users_own(files) }
    }

    /// For the paths on a command line, which may lead anywhere.
    pub fn users_own(files: impl Files + 'static) -> Self {
        Self { files: Arc::new(files), boundary: None, record: Mutex::default() }
    }

    /// For a folder under audit, outside which nothing is read.
    pub fn confined(folder: &Disk) -> Self {
        Self { boundary: Some(Boundary::of_folder(folder)), ..Self::users_own(folder.clone()) }
    }

    /// What is named may be linked to and included even if git ignores it, and its folder may widen the boundary.
    pub fn name(&mut self, globs: impl IntoIterator<Item = Glob>, by: NamedBy) {
        if let Some(boundary) = &mut self.boundary {
            globs.into_iter().for_each(|glob| boundary.name(glob, by));
        }
    }

    /// Refuses what lies beyond the boundary. Reading and listing ask this themselves, but not for an include.
    pub fn admit(&self, path: &FilePath, route: Route) -> Result<()> {
        self.boundary.as_ref().map_or(Ok(()), |boundary| boundary.admit(path, route))
    }

    /// Whether a link on the way to an output leads out of the project.
    pub fn is_left_by_link(&self, path: &FilePath) -> bool {
        self.boundary.as_ref().is_some_and(|boundary| boundary.is_left_by_link(path))
    }

    pub fn required(&self, path: &FilePath) -> Result<Arc<Source>> {
        self.optional(path)?.ok_or_else(|| self.missing(path))
    }

    pub fn optional(&self, path: &FilePath) -> Result<Option<Arc<Source>>> {
        self.admit(path, Route::Direct)?;
        let Some(bytes) = self.bytes(path, Purpose::Read)? else { return Ok(None) };
        let decoded = decode(bytes).map_err(|_| no_text(path))?;
        if let Encoding::Invalid(line) = decoded.encoding {
            return Err(not_utf8(path, line));
        }
        let source = Source::new(path.clone(), unify_newlines(decoded.text));
        self.add_to_state(path, source.text().as_bytes());
        Ok(Some(source))
    }

    /// A file's text, for guessing what it is. If it is then taken, reading it refuses what is not valid.
    pub fn skim(&self, path: &FilePath) -> Option<Arc<Source>> {
        let Ok(Existing::Text(stored)) = self.inspect(path) else { return None };
        Some(stored.into_source())
    }

    /// A file of any kind, if it is text that holds one of the markers. Binary data is passed over at any size, and
    /// a byte that is not valid does no harm.
    pub fn search(&self, path: &FilePath, markers: &Markers) -> Result<Option<Candidate>> {
        if let Err(beyond) = self.admit(path, Route::Direct) {
            self.record().add_refused(path, beyond);
            return Ok(None);
        }
        let bytes = match self.files.read(path)? {
            Some(Content::Whole(bytes)) => bytes,
            Some(Content::TooLarge(sample)) if sample.contains(&0) => return Ok(None),
            Some(Content::TooLarge(_)) => return Err(too_large(path)),
            None => {
                let message = format!("cannot open `{path}`, whose name may not be valid Unicode");
                return Err(Refusal::new(message, "rename it, or name it in `skip`"));
            }
        };
        let size = bytes.len();
        self.record().add_file(path, Purpose::Searched, Some(size));
        if !markers.are_in(&bytes) {
            return Ok(None);
        }
        match decode(bytes) {
            Ok(decoded) => {
                let source = Source::new(path.clone(), unify_newlines(decoded.text));
                Ok(Some(Candidate { source, size }))
            }
            Err(bytes) if markers.are_in_utf16_text(&bytes) => Err(no_text(path)),
            Err(_) => Ok(None),
        }
    }

    /// None for a file that is absent or out of reach. Findings quote from it, so one that git ignores is out of reach.
    pub fn whole(&self, path: &FilePath) -> Option<Whole> {
        self.admit(path, Route::Included).ok().filter(|()| self.kind(path) == Some(Kind::File))?;
        let bytes = self.bytes(path, Purpose::Consulted).ok()??;
        self.add_to_state(path, &bytes);
        let can_be_parsed = |decoded: &Decoded| {
            !matches!(decoded.encoding, Encoding::Invalid(_)) && Bulk::passed_by(&decoded.text).is_none()
        };
        Some(match decode(bytes.clone()).ok().filter(can_be_parsed) {
            Some(decoded) => Whole::Text(Source::new(path.clone(), unify_newlines(decoded.text))),
            None => Whole::Binary(bytes),
        })
    }

    /// Records that something in a searched file counts.
    pub fn rely_on(&self, candidate: &Candidate) {
        let source = &candidate.source;
        self.record().add_file(source.path(), Purpose::Read, Some(candidate.size));
        self.add_to_state(source.path(), source.text().as_bytes());
    }

    /// A file as it is stored, for comparing it with its next version or looking something up in it.
    pub fn consult(&self, path: &FilePath) -> Result<Existing> {
        self.admit(path, Route::Direct)?;
        self.consult_users_own(path)
    }

    /// The same for an output that the command line names, which may be anywhere.
    pub fn consult_users_own(&self, path: &FilePath) -> Result<Existing> {
        let Some(bytes) = self.bytes(path, Purpose::Consulted)? else { return Ok(Existing::Absent) };
        Ok(Existing::of(path, bytes))
    }

    /// A file as it is stored, for a probe. Binary data may have any size, and the file does not count as an input.
    pub fn inspect(&self, path: &FilePath) -> Result<Existing> {
        match self.content(path)? {
            None => Ok(Existing::Absent),
            Some(Content::Whole(bytes)) => Ok(Existing::of(path, bytes)),
            Some(Content::TooLarge(sample)) if sample.contains(&0) => Ok(Existing::Binary),
            Some(Content::TooLarge(_)) => Err(too_large(path)),
        }
    }

    /// The bytes of a file's next version, with the byte-order mark and the line endings that it has now.
    pub fn rewritten(&self, path: &FilePath, text: &str) -> Result<Vec<u8>> {
        self.consult(path)?.into_text(path)?.rewrite(text)
    }

    pub fn disk(&self) -> Option<&Disk> {
        self.files.disk()
    }

    pub fn kind(&self, path: &FilePath) -> Option<Kind> {
        self.files.kind(path)
    }

    /// The path with symbolic links resolved, as far as it exists.
    pub fn resolve(&self, path: &FilePath) -> FilePath {
        self.files.resolve(path)
    }

    /// The files below a folder, sorted. A folder that does not exist has none. No linked folder is entered.
    pub fn list(&self, folder: &FilePath, walk: Walk<'_>) -> Result<Vec<FilePath>> {
        let entries = self.entries(folder, walk)?.into_iter();
        Ok(entries
            .filter(|(_, listed)| matches!(listed, Listed::File | Listed::LinkedFile))
            .map(|(path, _)| path)
            .collect())
    }

    /// The weightiest purpose for which a file was opened, under this name or through any link.
    pub fn purpose_of(&self, path: &FilePath) -> Option<Purpose> {
        let resolved = self.resolve(path);
        // Resolving a name takes system calls, so it is done only for the files of the same size.
        let alike = self.record().files_as_large_as(path);
        alike.into_iter().filter(|(name, _)| self.resolve(name) == resolved).map(|(_, purpose)| purpose).max()
    }

    /// One for each file that a glob met, but that was not read.
    pub fn findings(&self) -> Vec<Finding> {
        self.record().findings()
    }

    /// Of all that has been read so far.
    pub fn state(&self) -> State {
        self.record().state()
    }

    /// Sorted by path.
    fn entries(&self, folder: &FilePath, walk: Walk<'_>) -> Result<Vec<(FilePath, Listed)>> {
        self.admit(folder, Route::Listed)?;
        let mut entries = self.files.list(folder, walk)?;
        entries.retain(|(path, _)| !walk.skips(path));
        entries.sort_unstable_by(|(a, _), (b, _)| a.cmp(b));
        if let Some(boundary) = &self.boundary {
            // A name that is not valid Unicode is listed under another, which a link may have.
            let files = entries.iter().filter(|(path, listed)| {
                *listed == Listed::File && !path.as_str().contains(char::REPLACEMENT_CHARACTER)
            });
            boundary.note_listed(folder, files.map(|(path, _)| path));
        }
        Ok(entries)
    }

    fn content(&self, path: &FilePath) -> Result<Option<Content>> {
        self.admit(path, Route::Direct)?;
        self.files.read(path)
    }

    fn bytes(&self, path: &FilePath, purpose: Purpose) -> Result<Option<Vec<u8>>> {
        let bytes = match self.files.read(path)? {
            Some(Content::Whole(bytes)) => Some(bytes),
            Some(Content::TooLarge(_)) => return Err(too_large(path)),
            None => None,
        };
        self.record().add_file(path, purpose, bytes.as_ref().map(Vec::len));
        Ok(bytes)
    }

    fn missing(&self, path: &FilePath) -> Refusal {
        let beside = self.list(&path.folder(), Walk::FLAT).unwrap_or_default();
        let names = beside.iter().map(FilePath::name);
        let help = spelling::suggest(path.name(), names, "create it, or correct the path");
        Refusal::new(format!("`{path}` matches no file"), help)
    }

    fn add_to_state(&self, path: &FilePath, content: &[u8]) {
        let digest = FixedState::default().hash_one((path, content));
        self.record().digests.insert(digest);
    }

    fn record(&self) -> MutexGuard<'_, Record> {
        self.record.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

fn no_text(path: &FilePath) -> Refusal {
    let message = format!("`{path}` holds binary data (NUL bytes), or is UTF-16 without a byte-order mark");
    Refusal::at(Place::File(path.clone()), message, "save it as UTF-8 text")
}

fn not_utf8(path: &FilePath, line: usize) -> Refusal {
    let help = "save it as UTF-8 (in a spreadsheet, as \"CSV UTF-8\"); if the rest is UTF-8, type this line's accents and symbols again";
    Refusal::at(Place::Line(path.clone(), line), format!("`{path}` is not valid UTF-8 on this line"), help)
}

// What has been read and what for, and what could not be.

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
struct Record {
    /// Of each text that was read, with its path.
    digests: HashSet<u64>,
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
        let opened = self.files.entry(path.clone()).or_insert(Opened { purpose, size });
        *opened = Opened { purpose: opened.purpose.max(purpose), size };
    }

    /// In halves, since an editor passes it on as JSON, whose numbers may lose digits.
    pub fn state(&self) -> State {
        let digest = self.digests.iter().fold(0_u64, |sum, digest| sum.wrapping_add(*digest));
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_state_follows_a_file_that_a_verdict_rests_on_even_if_it_is_binary() {
        let state = |bytes: &[u8]| {
            let inputs = Inputs::new(Memory::default().with("a.png", bytes));
            assert!(matches!(inputs.whole(&FilePath::new("a.png")), Some(Whole::Binary(_))));
            inputs.state()
        };
        assert_eq!(state(b"\0a"), state(b"\0a"));
        assert_ne!(state(b"\0a"), state(b"\0b"));
    }
}
