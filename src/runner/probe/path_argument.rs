//! How an expression names a path, or several files.

use globset::{GlobBuilder, GlobSet, GlobSetBuilder};

use super::repository::Repository;
use crate::inputs::Kind;
use crate::path::FilePath;

pub struct PathArgument {
    pub path: FilePath,
    /// A folder if it was written with a `/` at its end.
    pub kind: Kind,
}

/// Globs, less those that start with `!`.
pub struct Selection {
    taken: GlobSet,
    left_out: GlobSet,
}

pub enum BadGlob<'a> {
    Outside(&'a str),
    Malformed(&'a str, globset::ErrorKind),
}

impl PathArgument {
    pub fn new(written: &str) -> Self {
        Self {
            path: FilePath::new(written),
            kind: if written.ends_with('/') { Kind::Folder } else { Kind::File },
        }
    }
}

impl Selection {
    pub fn new<'a>(globs: &'a [String], repository: &Repository) -> Result<Self, BadGlob<'a>> {
        let mut taken = GlobSetBuilder::new();
        let mut left_out = GlobSetBuilder::new();
        for written in globs {
            let (set, glob) = match written.strip_prefix('!') {
                Some(rest) => (&mut left_out, FilePath::new(rest)),
                None => (&mut taken, FilePath::new(written)),
            };
            if glob.leads_outside() {
                return Err(BadGlob::Outside(written));
            }
            for spelling in spellings(&glob, repository) {
                let built =
                    GlobBuilder::new(&spelling).literal_separator(true).empty_alternates(true).build();
                set.add(built.map_err(|error| BadGlob::Malformed(written, error.kind().clone()))?);
            }
        }
        let first = globs.first().map_or("", String::as_str);
        let build = |set: GlobSetBuilder| {
            set.build().map_err(|error| BadGlob::Malformed(first, error.kind().clone()))
        };
        Ok(Self { taken: build(taken)?, left_out: build(left_out)? })
    }

    pub fn takes(&self, file: &FilePath) -> bool {
        self.taken.is_match(file.as_str()) && !self.left_out.is_match(file.as_str())
    }
}

/// A file's name stands for itself, even `[id].tsx`. As in the config, a plain path also takes all that it holds.
fn spellings(glob: &FilePath, repository: &Repository) -> Vec<String> {
    let escaped = globset::escape(glob.as_str());
    if escaped == glob.as_str() {
        vec![glob.child("**").to_string(), escaped]
    } else if repository.lists(glob) {
        // A file called `*` must not hide the others from a glob.
        let is_glob_too = GlobBuilder::new(glob.as_str()).build().is_ok();
        [escaped].into_iter().chain(is_glob_too.then(|| glob.to_string())).collect()
    } else {
        vec![glob.to_string()]
    }
}
