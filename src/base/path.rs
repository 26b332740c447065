//! Paths as mustcov stores and prints them: the same on every platform.

use std::fmt;
use std::path::{Path, is_separator};
use std::sync::Arc;

use schemars::JsonSchema;
use serde::{Deserialize, Deserializer, Serialize};

use super::text::{parsed, range_in};

/// A path with `/` and without redundant parts, relative to the project unless it was given as absolute.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, JsonSchema)]
#[serde(transparent)]
pub struct FilePath(Arc<str>);

impl FilePath {
    pub fn new(path: &str) -> Self {
        // Pages pass each path through here once for every link.
        let is_tidy = |part: &[u8]| !matches!(part, b"" | b"." | b"..");
        if path.as_bytes().split(|byte| *byte == b'/').all(is_tidy) && !path.contains('\\') {
            return Self(path.into());
        }
        let mut parts: Vec<&str> = Vec::new();
        for part in path.split(['/', '\\']) {
            match part {
                "" | "." => {}
                ".." if parts.last().is_some_and(|last| *last != "..") => {
                    parts.pop();
                }
                _ => parts.push(part),
            }
        }
        Self(format!("{}{}", root_of(path), parts.join("/")).into())
    }

    /// `FILE#WORDS`, of which only the file is tidied. `C#/a.cs` has no words.
    pub fn with_words(name: &str) -> Self {
        match name.split_once('#').filter(|(_, words)| !words.starts_with(['/', '\\'])) {
            Some((file, words)) => Self(format!("{}#{words}", Self::new(file).0).into()),
            None => Self::new(name),
        }
    }

    /// A path as the system spells it.
    pub fn of(path: &Path) -> Self {
        Self::new(&path.to_string_lossy())
    }

    pub fn as_str(&self) -> &str {
        &self.0
    }

    pub fn join(&self, rest: &str) -> Self {
        if self.0.is_empty() { Self::new(rest) } else { Self::new(&format!("{}/{rest}", self.0)) }
    }

    /// A path that a listing gave, which is tidy already. On Unix a backslash in it is part of a name.
    pub fn child(&self, rest: &str) -> Self {
        let separator = if self.0.is_empty() || self.0.ends_with('/') { "" } else { "/" };
        if cfg!(windows) { self.join(rest) } else { Self([&self.0, separator, rest].concat().into()) }
    }

    pub fn folder(&self) -> Self {
        Self(at_last(&self.0, b'/').map_or("", |(folder, _)| folder).into())
    }

    /// The folders that lead to it, the outermost first.
    pub fn folders_above(&self) -> impl Iterator<Item = Self> {
        self.0.match_indices('/').map(|(end, _)| Self(self.0[..end].into()))
    }

    pub fn name(&self) -> &str {
        at_last(&self.0, b'/').map_or(&self.0, |(_, name)| name)
    }

    pub fn stem(&self) -> &str {
        at_last(self.name(), b'.').map_or(self.name(), |(stem, _)| stem)
    }

    pub fn extension(&self) -> &str {
        at_last(self.name(), b'.').map_or("", |(_, extension)| extension)
    }

    pub fn has_extension(&self, extension: &str) -> bool {
        self.extension().eq_ignore_ascii_case(extension)
    }

    pub fn is_markdown(&self) -> bool {
        let own = self.extension();
        ["md", "mdx", "markdown"].iter().any(|extension| own.eq_ignore_ascii_case(extension))
    }

    /// Whether the spelling alone shows that the path leads out of the project.
    pub fn leads_outside(&self) -> bool {
        self.0.starts_with('/')
            || self.parts().next().is_some_and(|first| first == ".." || first.ends_with(':'))
    }

    pub fn is_in_git(&self) -> bool {
        self.parts().any(|part| part.eq_ignore_ascii_case(".git"))
    }

    /// What is left of this path below `folder`.
    pub fn below(&self, folder: &Self) -> Option<&str> {
        if folder.0.is_empty() { Some(&self.0) } else { self.0.strip_prefix(&*folder.0)?.strip_prefix('/') }
    }

    /// The way to this path from `folder`.
    pub fn seen_from(&self, folder: &Self) -> String {
        let shared = self.parts().zip(folder.parts()).take_while(|(ours, theirs)| ours == theirs);
        let (count, length) =
            shared.fold((0, 0), |(count, _), (part, _)| (count + 1, range_in(&self.0, part).end));
        let mut way = String::with_capacity(self.0.len() + folder.0.len());
        way.extend(
            folder.parts().skip(count).map(|_| "../").chain([self.0[length..].trim_start_matches('/')]),
        );
        way.truncate(way.trim_end_matches('/').len());
        if way.is_empty() { ".".to_owned() } else { way }
    }

    pub fn parts(&self) -> impl Iterator<Item = &str> {
        self.0.split(['/']).filter(|part| !part.is_empty())
    }
}

/// What `rsplit_once` gives, whose search takes long to start for a text as short as a path.
fn at_last(text: &str, sign: u8) -> Option<(&str, &str)> {
    let at = text.bytes().rposition(|byte| byte == sign)?;
    Some((&text[..at], &text[at + 1..]))
}

/// On Windows, two separators start the name of a network share.
fn root_of(path: &str) -> &'static str {
    match path.strip_prefix(is_separator) {
        Some(rest) if cfg!(windows) && rest.starts_with(is_separator) => "//",
        Some(_) => "/",
        None => "",
    }
}

impl<'de> Deserialize<'de> for FilePath {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        parsed(deserializer, |path| Some(Self::new(path)), "")
    }
}

impl fmt::Display for FilePath {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(if self.0.is_empty() { "." } else { &self.0 })
    }
}

#[cfg(test)]
mod tests {
    use super::FilePath;

    #[test]
    fn spellings_of_one_path_are_equal() {
        for spelling in ["docs/a.md", "./docs//a.md", "docs\\a.md", "x/../docs/a.md"] {
            assert_eq!(FilePath::new(spelling).as_str(), "docs/a.md");
        }
    }

    #[test]
    fn the_way_between_folders() {
        let seen = |path, folder| FilePath::new(path).seen_from(&FilePath::new(folder));
        assert_eq!(seen("docs/a.md", "docs/out"), "../a.md");
        assert_eq!(seen("docs/a.md", ""), "docs/a.md");
        assert_eq!(seen("../a.md", "out"), "../../a.md");
    }

    #[test]
    fn paths_that_lead_outside() {
        for path in ["../a", "a/../../b", "/a", "C:\\a"] {
            assert!(FilePath::new(path).leads_outside(), "{path}");
        }
        assert!(!FilePath::new("a/../b").leads_outside());
    }
}
