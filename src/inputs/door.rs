//! Reading a project's text files, and remembering which were read.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use super::{Decoded, Encoding, Files, Glob, Ignored, Walk, decode, unify_newlines};
use crate::finding::{Code, Finding, Place, Refusal, Result, Source};
use crate::path::FilePath;
use crate::text::spelling;

/// Whatever is read through this is an input, and so can never be a page's output.
pub struct Inputs {
    files: Arc<dyn Files>,
    read: Mutex<BTreeMap<FilePath, Option<Finding>>>,
}

impl Inputs {
    pub fn new(files: Arc<dyn Files>) -> Self {
        Self { files, read: Mutex::default() }
    }

    pub fn files(&self) -> &dyn Files {
        &*self.files
    }

    pub fn required(&self, path: &FilePath) -> Result<Arc<Source>> {
        self.optional(path)?.ok_or_else(|| self.missing(path))
    }

    pub fn optional(&self, path: &FilePath) -> Result<Option<Arc<Source>>> {
        let Some(bytes) = self.files.read(path)? else { return Ok(None) };
        let Some(Decoded { text, encoding }) = decode(bytes) else {
            let message = format!("`{path}` holds binary data (NUL bytes), not text");
            return Err(Refusal::at(Place::File(path.clone()), message, "save it as UTF-8 or UTF-16 text"));
        };
        let source = Source::new(path.clone(), unify_newlines(text));
        let first_guess = || source.text().find(|c: char| !c.is_ascii()).map(|at| source.place(at..at));
        self.note(path, (encoding == Encoding::Windows1252).then(first_guess).flatten());
        Ok(Some(source))
    }

    /// Records an input. `guessed` is where a guess at its encoding first mattered.
    pub fn note(&self, path: &FilePath, guessed: Option<Place>) {
        let message = || format!("`{path}` is neither UTF-8 nor UTF-16, so it was read as Windows-1252");
        let finding = guessed.map(|place| Finding::new(Code::GuessedEncoding, place, message()));
        self.lock().insert(path.clone(), finding);
    }

    /// The files that a glob matches. None is a refusal, since it would leave something unread.
    pub fn matching(&self, glob: &Glob, ignored: Ignored) -> Result<Vec<FilePath>> {
        let found = glob.find(self.files(), ignored)?;
        if found.is_empty() { Err(self.missing(glob.as_path())) } else { Ok(found) }
    }

    /// Every input, with links resolved.
    pub fn resolved_paths(&self) -> BTreeSet<FilePath> {
        const MOST_RESOLVED_ALONE: usize = 200;
        let paths: Vec<FilePath> = self.lock().keys().cloned().collect();
        let resolved = paths
            .chunk_by(|a, b| {
                a.as_str().rsplit_once('/').map(|(folder, _)| folder)
                    == b.as_str().rsplit_once('/').map(|(folder, _)| folder)
            })
            .flat_map(|neighbours| {
                // Among thousands of source files, only the folders are looked at, since each look is a system call.
                let folder = (paths.len() > MOST_RESOLVED_ALONE && neighbours.len() > 8)
                    .then(|| self.files.resolve(&neighbours[0].folder()));
                neighbours.iter().map(move |path| {
                    folder
                        .as_ref()
                        .filter(|_| !path.is_markdown())
                        .map_or_else(|| self.files.resolve(path), |folder| folder.child(path.name()))
                })
            });
        resolved.collect()
    }

    /// A warning for each file whose encoding was guessed.
    pub fn findings(&self) -> Vec<Finding> {
        self.lock().values().flatten().cloned().collect()
    }

    fn missing(&self, path: &FilePath) -> Refusal {
        let beside = self.files.list(&path.folder(), Walk::FLAT).unwrap_or_default();
        let help = spelling::suggest(
            path.name(),
            beside.iter().map(FilePath::name),
            "create it, or correct the path",
        );
        Refusal::new(format!("`{path}` matches no file"), help)
    }

    fn lock(&self) -> MutexGuard<'_, BTreeMap<FilePath, Option<Finding>>> {
        self.read.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
