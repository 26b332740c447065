//! The languages in which tests are found, and painting over their comments and strings.

use std::borrow::Cow;
use std::ops::Range;
use std::sync::OnceLock;

use memchr::memmem;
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

/// The `$` changes no match. Without it each byte of a comment ends one, and takes the slow way through the engine.
const SLASHES: &str = r"//.*$|/\*(?s:.*?)\*/";
/// These end with their line, so that a stray quotation mark does little harm.
const QUOTED: &str = r#""(?:[^"\\\n]|\\(?s:.))*"|'(?:[^'\\\n]|\\.)*'"#;
const TRIPLE_QUOTED: &str = r#""""(?s:.*?)"""|'''(?s:.*?)'''"#;
/// What opens and closes a comment in some language. The first is the only one that a known language has.
const BLOCK_COMMENTS: [(&str, &str); 9] = [
    ("/*", "*/"),
    ("<!--", "-->"),
    ("{-", "-}"),
    ("(*", "*)"),
    ("--[[", "]]"),
    ("<#", "#>"),
    ("#=", "=#"),
    ("#|", "|#"),
    ("%{", "%}"),
];
const LINE_COMMENTS: &str = r"^[ \t]*(?://|#|--|;|%).*$";
const HASH_AFTER_SPACE: &str = r"(?:^|[ \t])#.*";
const RUST_STRINGS: &str = concat!(
    r####"r###"(?s:.*?)"###|r##"(?s:.*?)"##|r#"(?s:.*?)"#|\bb?r"[^"]*""####,
    r#"|"(?:[^"\\]|\\(?s:.))*"|'\\?"'"#
);
/// A pattern cannot ask for the same word again, so the next line that is one word in capitals ends it.
const HEREDOC: &str = r#"<<[<~-]?(?:['"][A-Z_]+['"]|[A-Z_]+\b)(?s:.*?)\n[ \t]*[A-Z_]+[;,)]*$"#;
const TEMPLATE_STRING: &str = r"`(?:[^`\\]|\\(?s:.))*`";
/// Only what precedes it tells a regular expression from a division.
const REGEX_LITERAL: &str = r"[(,=:]\s*/(?:[^/*\\\n]|\\.)(?:[^/\\\n]|\\.)*/";
/// A directive stands at the margin wherever it is, so it must not be taken for the end of a test.
const DIRECTIVE: &str = r"^[ \t]*#if (?:0|false)\b(?s:.*?)#(?:endif|else)|^[ \t]*#.*";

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

    /// Patterns for its comments and strings. Of two that start at one place, the earlier wins.
    pub(super) fn comments_and_strings(self) -> &'static [&'static str] {
        match self {
            Self::Rust => &[SLASHES, RUST_STRINGS],
            Self::Python => &["#.*$", TRIPLE_QUOTED, QUOTED],
            Self::Go => &[SLASHES, QUOTED, "`[^`]*`"],
            Self::JavaScript => &[SLASHES, QUOTED, TEMPLATE_STRING, REGEX_LITERAL],
            Self::Java => &[SLASHES, TRIPLE_QUOTED, QUOTED, r"`[^`\n]*`"],
            Self::CSharp => &[SLASHES, DIRECTIVE, TRIPLE_QUOTED, r#"@\$?"(?:[^"]|"")*""#, QUOTED],
            Self::C => &[SLASHES, DIRECTIVE, r#"R"\w*\((?s:.*?)\)\w*""#, QUOTED],
            Self::Ruby => &["#.*$", r"^=begin(?s:.*?)\n=end", HEREDOC, QUOTED],
            Self::Php => &[SLASHES, r"#(?:[^\[\n].*)?$", HEREDOC, QUOTED],
            Self::Bats => &[HASH_AFTER_SPACE, HEREDOC, QUOTED],
            Self::Gherkin => &[r"^[ \t]*#.*", r#""""(?s:.*?)""""#],
            Self::Other => &[TRIPLE_QUOTED, LINE_COMMENTS],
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

// Source code with its comments and strings painted over, so that a pattern meets nothing but code.

/// It is white space to a pattern.
pub(super) const COMMENT: u8 = 0x0B;
const STRING: u8 = 0x01;

/// Its offsets are those of the source. A comment or a string of several lines becomes part of one line.
pub struct Mask(Vec<u8>);

#[derive(Clone, Copy)]
pub enum Paint {
    Code,
    Comment,
    String,
}

impl Mask {
    pub fn new(text: &str, language: Language) -> Self {
        static PATTERNS: [OnceLock<Regex>; Language::COUNT] = [const { OnceLock::new() }; Language::COUNT];
        let blocks = &BLOCK_COMMENTS[..if language == Language::Other { BLOCK_COMMENTS.len() } else { 1 }];
        let pattern = PATTERNS[language as usize].get_or_init(|| {
            let unknown = blocks.iter().filter(|_| language == Language::Other);
            let unknown = unknown.map(|(opener, closer)| {
                format!("{}(?s:.*?){}|", regex::escape(opener), regex::escape(closer))
            });
            compile(&(String::from_iter(unknown) + &language.comments_and_strings().join("|")))
        });
        let mut bytes = text.as_bytes().to_vec();
        for found in pattern.find_iter(&without_stray_openers(text, blocks)) {
            // The sign before a regular expression is code.
            let is_lead = |byte: &&u8| {
                byte.is_ascii_whitespace() || (language == Language::JavaScript && b"(,=:".contains(byte))
            };
            let token = &found.as_bytes()[found.as_bytes().iter().take_while(is_lead).count()..];
            let start = found.end() - token.len();
            let is_docstring = language == Language::Python && is_docstring(token, &bytes[..start]);
            if token.starts_with(b"//go:build") {
                continue;
            }
            if is_comment(token) || is_docstring || language == Language::Other {
                bytes[start..found.end()].fill(COMMENT);
            } else {
                // The quotation marks stay, for the patterns of tests that are named by a string.
                bytes[start + 1..found.end() - 1].fill(STRING);
            }
        }
        Self(bytes)
    }

    /// All of the text, in order. A string has its quotation marks.
    pub fn stretches(&self) -> Vec<(Range<usize>, Paint)> {
        let mut stretches = Vec::new();
        let mut done = 0;
        while let Some(start) = memchr::memchr2(COMMENT, STRING, &self.0[done..]).map(|at| done + at) {
            let end = start + self.0[start..].iter().take_while(|byte| **byte == self.0[start]).count();
            let is_quoted =
                start > done && self.0[start - 1].is_ascii() && self.0.get(end).is_some_and(u8::is_ascii);
            let (span, paint) = match self.0[start] {
                COMMENT => (start..end, Paint::Comment),
                _ if is_quoted => (start - 1..end + 1, Paint::String),
                _ => (start..end, Paint::String),
            };
            stretches.push((done..span.start, Paint::Code));
            done = span.end;
            stretches.push((span, paint));
        }
        stretches.push((done..self.0.len(), Paint::Code));
        stretches
    }

    pub fn is_in_string(&self, offset: usize) -> bool {
        self.0.get(offset) == Some(&STRING)
    }

    /// Whether a comment has begun before this offset, and goes on there.
    pub(super) fn is_within_comment(&self, offset: usize) -> bool {
        offset > 0 && self.0.get(offset - 1..=offset) == Some(&[COMMENT; 2])
    }

    /// Where the comment that goes on past this span starts, or the span if it lies wholly in the comment.
    pub fn comment_start(&self, span: Range<usize>) -> Option<usize> {
        let within = self.0.get(span.clone())?.iter().rev().take_while(|byte| **byte == COMMENT).count();
        (self.0.get(span.end) == Some(&COMMENT)).then_some(span.end - within)
    }

    pub(super) fn bytes(&self) -> &[u8] {
        &self.0
    }
}

/// `^` and `$` stand for the ends of a line, and `\w` for ASCII alone.
#[expect(clippy::expect_used, reason = "the patterns are mustcov's own, and a test compiles each")]
pub fn compile(pattern: &str) -> Regex {
    RegexBuilder::new(pattern).unicode(false).multi_line(true).build().expect("a valid pattern")
}

/// The search for each later comment would follow such an opener to the end of the file again.
fn without_stray_openers<'a>(text: &'a str, blocks: &[(&str, &str)]) -> Cow<'a, [u8]> {
    let mut bytes = Cow::from(text.as_bytes());
    for (opener, closer) in blocks {
        let last = memmem::rfind(text.as_bytes(), closer.as_bytes()).map_or(0, |at| at + closer.len());
        for stray in memmem::find_iter(&text.as_bytes()[last..], opener) {
            bytes.to_mut()[last + stray + opener.len() - 1] = b'_';
        }
    }
    bytes
}

fn is_comment(token: &[u8]) -> bool {
    matches!(token, [b'#', ..] | [b'/', b'/' | b'*', ..]) || token.starts_with(b"=begin")
}

fn is_docstring(token: &[u8], before: &[u8]) -> bool {
    let is_triple_quoted = token.starts_with(b"\"\"\"") || token.starts_with(b"'''");
    let mut on_its_line = before.iter().rev().take_while(|byte| **byte != b'\n');
    is_triple_quoted && on_its_line.all(|byte| b" \tr".contains(byte))
}
