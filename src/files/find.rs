//! The files that a glob matches: through linked folders, and with all that cannot be read on record.

use std::collections::VecDeque;
use std::sync::Arc;

use foldhash::HashSet;

use super::files::{Content, Listed};
use super::{Glob, Ignored, Inputs, Kind, Route, Walk};
use crate::base::finding::{Result, Source};
use crate::base::path::FilePath;

/// What a glob meets below one folder, without following a link. Both lists are sorted.
#[derive(Default)]
struct Met {
    files: Vec<FilePath>,
    linked_folders: Vec<FilePath>,
}

impl Inputs {
    /// The files that a glob matches, sorted.
    pub fn find(&self, glob: &Glob, ignored: Ignored) -> Result<Vec<FilePath>> {
        self.find_except(glob, &[], ignored)
    }

    /// The same, but no match is a refusal, since it would leave something unread.
    pub fn matching(&self, glob: &Glob, ignored: Ignored) -> Result<Vec<FilePath>> {
        let found = self.find(glob, ignored)?;
        if found.is_empty() { Err(self.missing(glob.as_path())) } else { Ok(found) }
    }

    /// The files that a glob matches and `skip` does not, sorted.
    pub fn find_except(&self, glob: &Glob, skip: &[Glob], ignored: Ignored) -> Result<Vec<FilePath>> {
        let walk = Walk { depth: glob.depth(), ignored, skip };
        let path = glob.as_path();
        if self.kind(path) == Some(Kind::File) {
            return if walk.skips(path) {
                Ok(Vec::new())
            } else {
                self.admit(path, Route::Direct).map(|()| vec![path.clone()])
            };
        }
        let met = self.meet(glob, &glob.base(), walk)?;
        if met.linked_folders.is_empty() { Ok(met.files) } else { self.follow(met, glob, walk) }
    }

    /// Reads the files that a glob found. One that cannot be read is `unread-file`, unless none can.
    pub fn read_found(&self, paths: &[FilePath]) -> Result<Vec<Arc<Source>>> {
        let mut sources = Vec::new();
        let mut unread = Vec::new();
        for path in paths {
            match self.required(path) {
                Ok(source) => sources.push(source),
                // Text that is too large or not valid may hold rules, and so is never passed over.
                Err(refusal) if self.is_text(path) => {
                    return Err(refusal);
                }
                Err(refusal) => unread.push((path, refusal)),
            }
        }
        for (path, refusal) in unread {
            if sources.is_empty() {
                return Err(refusal);
            }
            self.record().add_refused(path, refusal);
        }
        Ok(sources)
    }

    fn is_text(&self, path: &FilePath) -> bool {
        matches!(self.content(path), Ok(Some(Content::Whole(bytes) | Content::TooLarge(bytes))) if !bytes.contains(&0))
    }

    /// Enters each linked folder once. A file that has several names keeps the one with the fewest links.
    fn follow(&self, met: Met, glob: &Glob, walk: Walk<'_>) -> Result<Vec<FilePath>> {
        let mut files = met.files;
        let mut links = VecDeque::from(met.linked_folders);
        let mut found: HashSet<FilePath> = files.iter().map(|file| self.resolve(file)).collect();
        let mut entered = HashSet::default();
        let base = glob.base();
        while let Some(link) = links.pop_front() {
            if entered.insert(self.resolve(&link)) {
                let depth = walk.depth.saturating_sub(link.parts().count() - base.parts().count());
                let behind = self.meet(glob, &link, Walk { depth, ..walk })?;
                files.extend(behind.files.into_iter().filter(|file| found.insert(self.resolve(file))));
                links.extend(behind.linked_folders);
            }
        }
        files.sort_unstable();
        Ok(files)
    }

    fn meet(&self, glob: &Glob, folder: &FilePath, walk: Walk<'_>) -> Result<Met> {
        let may_hold_a_match =
            |path: &FilePath| !walk.skip.iter().any(|skip| skip.covers(path)) && glob.may_match_below(path);
        let mut met = Met::default();
        for (path, listed) in self.entries(folder, walk)? {
            match listed {
                Listed::File if glob.matches(&path) => met.files.push(path),
                Listed::LinkedFolder if may_hold_a_match(&path) => match self.admit(&path, Route::Listed) {
                    Ok(()) => met.linked_folders.push(path),
                    Err(beyond) => self.record().add_refused(&path, beyond),
                },
                Listed::DanglingLink
                    if glob.matches(&path) || (is_named_like_a_folder(&path) && may_hold_a_match(&path)) =>
                {
                    let message = format!("`{path}` is a link that leads nowhere");
                    let help = "restore its target, remove the link, or name it in `skip`";
                    self.record().add_unread(&path, message, help);
                }
                Listed::Special if glob.matches(&path) => {
                    let message = format!("`{path}` is no regular file");
                    self.record().add_unread(&path, message, "remove it, or name it in `skip`");
                }
                _ => {}
            }
        }
        Ok(met)
    }
}

/// `more` and `v1.2` are, and `logo.png` is not.
fn is_named_like_a_folder(path: &FilePath) -> bool {
    !path.extension().starts_with(char::is_alphabetic)
}
