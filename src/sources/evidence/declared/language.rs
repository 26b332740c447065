//! The languages in which tests are found.

use regex::bytes::{Regex, RegexBuilder};

use crate::base::path::FilePath;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Language {
    Rust,
    Python,
    Go,
    JavaScript,
    Java,
    CSharp,
    C,
    Ruby,
    Php,
    Bats,
    Gherkin,
    /// Its tests are not known, and of its comments only the usual kinds.
    Other,
}

impl Language {
    pub const COUNT: usize = Self::Other as usize + 1;

    /// TypeScript counts as JavaScript, Kotlin as Java, and C++ as C.
    pub fn of(path: &FilePath) -> Self {
        Self::with_extension(&path.extension().to_ascii_lowercase())
    }

    pub fn with_extension(extension: &str) -> Self {
        match extension {
            "rs" => Self::Rust,
            "py" => Self::Python,
            "go" => Self::Go,
            "js" | "jsx" | "mjs" | "cjs" | "ts" | "tsx" | "mts" | "cts" => Self::JavaScript,
            "java" | "kt" | "kts" => Self::Java,
            "cs" => Self::CSharp,
            "c" | "cc" | "cpp" | "cxx" | "h" | "hh" | "hpp" => Self::C,
            "rb" => Self::Ruby,
            "php" => Self::Php,
            "bats" => Self::Bats,
            "feature" => Self::Gherkin,
            _ => Self::Other,
        }
    }

    /// What starts an attribute, a decorator or a tag, which stands above a test and belongs to it.
    pub(super) fn attribute_opener(self) -> Option<&'static str> {
        match self {
            Self::Rust | Self::Php => Some("#["),
            Self::Python | Self::Java | Self::Gherkin | Self::Other => Some("@"),
            Self::CSharp => Some("["),
            Self::Go | Self::JavaScript | Self::C | Self::Ruby | Self::Bats => None,
        }
    }
}

/// `^` and `$` stand for the ends of a line, and `\w` for ASCII alone.
#[expect(clippy::expect_used, reason = "the patterns are mustcov's own, and a test compiles each")]
pub fn compile(pattern: &str) -> Regex {
    RegexBuilder::new(pattern).unicode(false).multi_line(true).build().expect("a valid pattern")
}
