//! How an expression names a path, or several files.

use foldhash::HashSet;
use globset::{Glob, GlobBuilder, GlobSet};

use super::repository::Repository;
use crate::base::path::FilePath;
use crate::files::Kind;

pub struct PathArgument {
    pub path: FilePath,
    /// A folder if it was written with a `/` at its end.
    pub kind: Kind,
}

/// Globs, less those that start with `!`.
pub struct Selection {
    taken: Matcher,
    left_out: Matcher,
}

pub enum BadGlob<'a> {
    Outside(&'a str),
    Malformed(&'a str, globset::ErrorKind),
}

/// Plain paths are looked up and not compiled, since a list that `files` gave can have very many.
struct Matcher {
    paths: HashSet<String>,
    globs: GlobSet,
}

impl PathArgument {
    pub fn new(written: &str, repository: &Repository) -> Self {
        Self {
            path: repository.path(written),
            kind: if written.ends_with('/') { Kind::Folder } else { Kind::File },
        }
    }
}

impl Selection {
    pub fn new<'a>(globs: &'a [String], repository: &Repository) -> Result<Self, BadGlob<'a>> {
        let mut taken = Vec::new();
        let mut left_out = Vec::new();
        for written in globs {
            let path = repository.path(written);
            match written.strip_prefix('!') {
                Some(rest) if !repository.lists(&path) => {
                    left_out.push((written.as_str(), repository.path(rest)))
                }
                // Nothing in `.git` is listed, so a glob that leads there would always come back empty.
                _ if path.leads_outside() || path.is_in_git() => return Err(BadGlob::Outside(written)),
                _ => taken.push((written.as_str(), path)),
            }
        }
        Ok(Self { taken: Matcher::new(&taken, repository)?, left_out: Matcher::new(&left_out, repository)? })
    }

    pub fn takes(&self, file: &FilePath) -> bool {
        self.taken.matches(file.as_str()) && !self.left_out.matches(file.as_str())
    }
}

impl Matcher {
    /// Each path comes with how it was written.
    fn new<'a>(paths: &[(&'a str, FilePath)], repository: &Repository) -> Result<Self, BadGlob<'a>> {
        let mut globs = Vec::new();
        for (written, path) in paths {
            if path.leads_outside() {
                return Err(BadGlob::Outside(written));
            }
            globs.extend(
                as_glob(path, repository)
                    .map_err(|error| BadGlob::Malformed(written, error.kind().clone()))?,
            );
        }
        let first = paths.first().map_or("", |(written, _)| *written);
        Ok(Self {
            paths: paths.iter().map(|(_, path)| path.as_str().to_owned()).collect(),
            globs: GlobSet::new(&globs).map_err(|error| BadGlob::Malformed(first, error.kind().clone()))?,
        })
    }

    /// As in the config, a plain path also takes all that it holds.
    fn matches(&self, file: &str) -> bool {
        let folders = file.match_indices('/').map(|(end, _)| &file[..end]);
        ["", file].into_iter().chain(folders).any(|path| self.paths.contains(path))
            || self.globs.is_match(file)
    }
}

/// None if the path stands only for itself, as `[id].tsx` does where there is such a file.
fn as_glob(path: &FilePath, repository: &Repository) -> Result<Option<Glob>, globset::Error> {
    let pattern = path.as_str();
    let glob = || GlobBuilder::new(pattern).literal_separator(true).empty_alternates(true).build();
    if !pattern.contains(['*', '?', '{', '}', '[']) {
        Ok(None)
    } else if !repository.lists(path) && !repository.lists_below(path) {
        glob().map(Some)
    } else if pattern.contains(['*', '?', '{']) {
        // A file called `*` must not hide the others from a glob.
        Ok(glob().ok())
    } else {
        Ok(None)
    }
}
