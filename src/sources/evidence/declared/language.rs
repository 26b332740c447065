//! The languages in which tests are found, and how each writes its comments and strings.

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
    /// Its tests are not known, and of its comments only those that may have several lines.
    Other,
}

const SLASHES: &str = r"//.*|/\*(?s:.*?)\*/";
/// These end with their line, so that a stray quotation mark does little harm.
const QUOTED: &str = r#""(?:[^"\\\n]|\\(?s:.))*"|'(?:[^'\\\n]|\\.)*'"#;
const TRIPLE_QUOTED: &str = r#""""(?s:.*?)"""|'''(?s:.*?)'''"#;
const BLOCK_COMMENTS: &str =
    r"(?s:/\*.*?\*/|<!--.*?-->|\{-.*?-\}|\(\*.*?\*\)|--\[\[.*?\]\]|<#.*?#>|#=.*?=#|#\|.*?\|#|%\{.*?%\})";
const HASH_AFTER_SPACE: &str = r"(?:^|[ \t])#.*";
const RUST_STRINGS: &str = concat!(
    r####"r###"(?s:.*?)"###|r##"(?s:.*?)"##|r#"(?s:.*?)"#|\bb?r"[^"]*""####,
    r#"|"(?:[^"\\]|\\(?s:.))*"|'\\?"'"#
);
const TEMPLATE_STRING: &str = r"`(?:[^`\\]|\\(?s:.))*`";
/// Only what precedes it tells a regular expression from a division.
const REGEX_LITERAL: &str = r"[(,=:] */(?:[^/*\\\n]|\\.)(?:[^/\\\n]|\\.)*/";
/// A directive stands at the margin wherever it is, so it must not be taken for the end of a test.
const DIRECTIVE: &str = r"^[ \t]*#if (?:0|false)\b(?s:.*?)#(?:endif|else)|^[ \t]*#.*";

impl Language {
    pub const COUNT: usize = Self::Other as usize + 1;

    /// TypeScript counts as JavaScript, Kotlin as Java, and C++ as C.
    pub fn of(path: &FilePath) -> Self {
        match path.extension().to_ascii_lowercase().as_str() {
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

    /// Patterns for its comments and strings. Of two that start at one place, the earlier wins.
    pub(super) fn comments_and_strings(self) -> &'static [&'static str] {
        match self {
            Self::Rust => &[SLASHES, RUST_STRINGS],
            Self::Python => &["#.*", TRIPLE_QUOTED, QUOTED],
            Self::Go => &[SLASHES, QUOTED, "`[^`]*`"],
            Self::JavaScript => &[SLASHES, QUOTED, TEMPLATE_STRING, REGEX_LITERAL],
            Self::Java => &[SLASHES, TRIPLE_QUOTED, QUOTED, r"`[^`\n]*`"],
            Self::CSharp => &[SLASHES, DIRECTIVE, TRIPLE_QUOTED, r#"@\$?"(?:[^"]|"")*""#, QUOTED],
            Self::C => &[SLASHES, DIRECTIVE, r#"R"\w*\((?s:.*?)\)\w*""#, QUOTED],
            Self::Ruby => &["#.*", r"^=begin(?s:.*?)\n=end", QUOTED],
            Self::Php => &[SLASHES, r"#(?:[^\[\n].*)?$", QUOTED],
            Self::Bats => &[HASH_AFTER_SPACE, QUOTED],
            Self::Gherkin => &[r"^[ \t]*#.*", r#""""(?s:.*?)""""#],
            Self::Other => &[BLOCK_COMMENTS, TRIPLE_QUOTED],
        }
    }

    /// What starts an attribute, a decorator or a tag, which stands above a test and belongs to it.
    pub(super) fn attribute_opener(self) -> Option<&'static str> {
        match self {
            Self::Rust | Self::Php => Some("#["),
            Self::Python | Self::Java | Self::Gherkin => Some("@"),
            Self::CSharp => Some("["),
            Self::Go | Self::JavaScript | Self::C | Self::Ruby | Self::Bats | Self::Other => None,
        }
    }

    /// Whether runners put a test's file into its full name, so that a result without it is another test's.
    pub fn reports_file(self, path: &FilePath) -> bool {
        match self {
            Self::Rust => !matches!(path.stem(), "lib" | "main" | "mod"),
            Self::Python => true,
            _ => false,
        }
    }
}
