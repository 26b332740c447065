//! Paths in the config, any of which may be a glob, and the files that they match.

use std::collections::VecDeque;
use std::fmt;
use std::sync::Arc;

use foldhash::HashSet;
use globset::{GlobBuilder, GlobMatcher};
use serde::Deserialize;

use super::store::{Content, Listed};
use super::{Ignored, Inputs, Kind, Route, Walk};
use crate::base::finding::{Result, Source};
use crate::base::path::FilePath;

/// A path or a glob, in which `*` stops at a `/` and `**` does not.
#[derive(Clone, Debug, Deserialize)]
#[serde(try_from = "String")]
pub struct Glob {
    pattern: FilePath,
    /// None for a plain path, which saves compiling a regex.
    matcher: Option<GlobMatcher>,
}

/// The folder that a glob has searched last, with the depth of that search. It serves only while nothing is written.
#[derive(Default)]
pub struct Listing {
    of: Option<(FilePath, usize)>,
    /// Sorted by path.
    entries: Vec<(FilePath, Listed)>,
}

const WILDCARDS: [char; 4] = ['*', '?', '[', '{'];
/// Up to this many bytes, a glob is sure to fit the size limit of a regular expression.
const SHORT_GLOB: usize = 200;

impl Glob {
    pub fn literal(path: FilePath) -> Self {
        Self { pattern: path, matcher: None }
    }

    /// A path from the command line, since some shells leave globs to the program.
    pub fn or_literal(path: FilePath) -> Self {
        Self::try_from(path.as_str().to_owned()).unwrap_or(Self::literal(path))
    }

    /// The pattern itself, read as a path.
    pub fn as_path(&self) -> &FilePath {
        &self.pattern
    }

    /// The folder below which every match lies; for a plain path, the path itself.
    pub fn base(&self) -> FilePath {
        let fixed = self.pattern.as_str().split('/').take_while(|part| !part.contains(WILDCARDS));
        FilePath::new(&fixed.collect::<Vec<_>>().join("/"))
    }

    /// `src` and `tests` for `{src,tests}/**`. Empty unless its first wildcard is such a list of plain names.
    fn first_names(&self) -> Vec<String> {
        let first = self.pattern.as_str().split('/').find(|part| part.contains(WILDCARDS));
        let names = first.and_then(|part| part.strip_prefix('{')?.strip_suffix('}'));
        names
            .filter(|names| !names.contains(WILDCARDS) && !names.contains('}'))
            .map_or(Vec::new(), |names| names.split(',').map(str::to_owned).collect())
    }

    /// What every match starts with.
    fn fixed_start(&self) -> &str {
        let start = self.pattern.as_str().split_once(WILDCARDS).map(|(start, _)| start);
        start.filter(|start| !start.contains('\\')).unwrap_or("")
    }

    /// A plain path matches itself and, if it is a folder, all that it holds.
    pub fn matches(&self, path: &FilePath) -> bool {
        match &self.matcher {
            _ if *path == self.pattern => true,
            Some(matcher) => matcher.is_match(path.as_str()),
            None => path.below(&self.pattern).is_some(),
        }
    }

    /// Whether all that the folder could hold matches.
    pub(super) fn covers(&self, folder: &FilePath) -> bool {
        let pattern = self.pattern.as_str();
        let is_open_ended = self.matcher.is_none() || pattern.ends_with("/**") || pattern.ends_with("/**/*");
        is_open_ended && self.matches(&folder.child("*"))
    }

    /// Whether a match could lie below a folder that is itself below the base. In doubt, it could.
    pub fn may_match_below(&self, folder: &FilePath) -> bool {
        let parts: Vec<&str> = self.pattern.as_str().split('/').collect();
        let names: Vec<&str> = folder.as_str().split('/').collect();
        if self.depth() != usize::MAX && names.len() >= parts.len() {
            return false;
        }
        // From `**` on, or from a choice that holds a `/`, a part no longer stands for one name.
        let is_one_name =
            |part: &&str| !part.contains("**") && part.matches('{').count() == part.matches('}').count();
        parts.into_iter().take_while(is_one_name).zip(names).all(|(part, name)| {
            Self::try_from(part.to_owned()).ok().is_none_or(|part| part.matches(&FilePath::new(name)))
        })
    }

    /// How far below its base a match can lie.
    pub(super) fn depth(&self) -> usize {
        let is_bounded = self.matcher.is_some() && !self.pattern.as_str().contains("**");
        if is_bounded { self.pattern.parts().count() - self.base().parts().count() } else { usize::MAX }
    }
}

impl TryFrom<String> for Glob {
    type Error = globset::Error;

    fn try_from(pattern: String) -> Result<Self, Self::Error> {
        let pattern = FilePath::new(&pattern);
        if !pattern.as_str().contains(WILDCARDS) {
            return Ok(Self::literal(pattern));
        }
        let glob = GlobBuilder::new(pattern.as_str()).literal_separator(true).build()?;
        // Compiling a single matcher panics on a glob that is too large; a set reports it.
        if pattern.as_str().len() > SHORT_GLOB {
            globset::GlobSet::new([&glob])?;
        }
        Ok(Self { pattern, matcher: Some(glob.compile_matcher()) })
    }
}

impl fmt::Display for Glob {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.pattern.fmt(f)
    }
}

// The files that a glob matches: through linked folders, and with all that cannot be read on record.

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
        self.find_by(
            glob,
            Walk { depth: glob.depth(), ignored, skip, only: &glob.first_names() },
            &mut Listing::default(),
        )
    }

    /// Like `find`, ignored files too, for a document that may have a thousand globs for one folder.
    pub fn find_again(&self, glob: &Glob, last: &mut Listing) -> Result<Vec<FilePath>> {
        self.find_by(glob, Walk { depth: glob.depth(), ..Walk::DEEP }, last)
    }

    fn find_by(&self, glob: &Glob, walk: Walk<'_>, last: &mut Listing) -> Result<Vec<FilePath>> {
        let path = glob.as_path();
        if self.kind(path) == Some(Kind::File) {
            return if walk.skips(path) {
                Ok(Vec::new())
            } else {
                self.admit(path, Route::Direct).map(|()| vec![path.clone()])
            };
        }
        let base = glob.base();
        let of = Some((base.clone(), walk.depth));
        if last.of != of {
            *last = Listing { of, entries: self.entries(&base, walk)? };
        }
        let start = glob.fixed_start();
        let onward = &last.entries[last.entries.partition_point(|(path, _)| path.as_str() < start)..];
        let met = self.meet(
            glob,
            onward.iter().take_while(|(path, _)| path.as_str().starts_with(start)).cloned(),
            walk,
        );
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
                let behind = self.meet(
                    glob,
                    self.entries(&link, Walk { depth, only: &[], ..walk })?.into_iter(),
                    walk,
                );
                files.extend(behind.files.into_iter().filter(|file| found.insert(self.resolve(file))));
                links.extend(behind.linked_folders);
            }
        }
        files.sort_unstable();
        Ok(files)
    }

    fn meet(&self, glob: &Glob, entries: impl Iterator<Item = (FilePath, Listed)>, walk: Walk<'_>) -> Met {
        let may_hold_a_match =
            |path: &FilePath| !walk.skip.iter().any(|skip| skip.covers(path)) && glob.may_match_below(path);
        let mut met = Met::default();
        for (path, listed) in entries {
            match listed {
                Listed::File | Listed::LinkedFile if glob.matches(&path) => met.files.push(path),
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
        met
    }
}

/// `more` and `v1.2` are, and `logo.png` is not.
fn is_named_like_a_folder(path: &FilePath) -> bool {
    !path.extension().starts_with(char::is_alphabetic)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn glob(pattern: &str) -> Glob {
        Glob::try_from(pattern.to_owned()).unwrap()
    }

    #[test]
    fn a_folder_is_covered_only_if_nothing_in_it_could_escape() {
        let covers = |pattern| glob(pattern).covers(&FilePath::new("site/v1"));
        for pattern in ["site", "site/v1", "site/**", "site/v*/**", "**/v1/**/*"] {
            assert!(covers(pattern), "{pattern}");
        }
        for pattern in ["site/v", "site/v1/*", "site/v*", "site/**/*.md", "site/v1/a/**"] {
            assert!(!covers(pattern), "{pattern}");
        }
    }

    #[test]
    fn a_folder_is_ruled_out_only_if_no_match_could_lie_in_it() {
        let may_match = |pattern| glob(pattern).may_match_below(&FilePath::new("spec/more"));
        for pattern in
            ["spec", "spec/**/*.md", "**/*.md", "*/m*/a.md", "{spec,doc}/*/*", "{a.md,spec/more/b.md}"]
        {
            assert!(may_match(pattern), "{pattern}");
        }
        for pattern in ["spec/*.md", "{src,tests}/**/*", "spec/v*/*.md"] {
            assert!(!may_match(pattern), "{pattern}");
        }
    }
}
