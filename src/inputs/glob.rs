//! Paths in the config, any of which may be a glob.

use std::fmt;

use globset::{GlobBuilder, GlobMatcher};
use serde::Deserialize;

use crate::path::FilePath;

/// A path or a glob, in which `*` stops at a `/` and `**` does not.
#[derive(Clone, Debug, Deserialize)]
#[serde(try_from = "String")]
pub struct Glob {
    pattern: FilePath,
    /// None for a plain path, which saves compiling a regex.
    matcher: Option<GlobMatcher>,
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

    /// A plain path matches itself and, if it is a folder, all that it holds.
    pub fn matches(&self, path: &FilePath) -> bool {
        match &self.matcher {
            _ if *path == self.pattern => true,
            Some(matcher) => matcher.is_match(path.as_str()),
            None => path.below(&self.pattern).is_some(),
        }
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
