//! Paths in the config, any of which may be a glob.

use std::fmt;

use globset::{GlobBuilder, GlobMatcher};
use serde::Deserialize;

use crate::base::path::FilePath;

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

    /// Whether all that the folder could hold matches.
    pub(super) fn covers(&self, folder: &FilePath) -> bool {
        let pattern = self.pattern.as_str();
        let is_open_ended = self.matcher.is_none() || pattern.ends_with("/**") || pattern.ends_with("/**/*");
        is_open_ended && self.matches(&folder.child("*"))
    }

    /// Whether a match could lie below a folder that is itself below the base. In doubt, it could.
    pub(super) fn may_match_below(&self, folder: &FilePath) -> bool {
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
