//! The table of frameworks, compiled as far as a project needs it.

use std::ops::Range;
use std::sync::OnceLock;

use regex::bytes::Regex;

use super::frameworks::{Alias, FRAMEWORKS, Framework, MAIN, STARTS_A_FRAMEWORK};
use super::{Language, Mask, compile};

const TITLE: &str = r"(?:(?<name>STRING)\s*[,)]|(?<computed>[\w`'\x22][^,()\n]*(?:\([^()\n]*\))?),)";
const STRING: &str = r#"(?:"\x01*"|'\x01*'|`\x01*`)"#;
const IDENTIFIER: &str = r"[\w\x80-\xFF]+";

/// One row of the table.
#[derive(Clone, Copy)]
pub(super) struct Patterns {
    framework: &'static Framework,
    compiled: &'static Compiled,
}

#[derive(Default)]
struct Compiled {
    test: OnceLock<Regex>,
    suite: OnceLock<Regex>,
    skipped: OnceLock<Regex>,
    alias: OnceLock<Regex>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Kind {
    Suite,
    Test,
}

/// Where a test or a suite is declared.
pub(super) struct Declaration {
    pub kind: Kind,
    pub span: Range<usize>,
    /// None if an expression gives it.
    pub name: Option<String>,
    /// The suite that a test names itself, as in `TEST(Kiln, Locks)`.
    pub suite: Option<String>,
    pub patterns: Patterns,
}

impl Patterns {
    /// The rows that may match in this text.
    pub fn for_text(text: &str, language: Language) -> impl Iterator<Item = Self> {
        Self::all().filter(move |Self { framework, .. }| {
            framework.languages.contains(&language)
                && memchr::memmem::find(text.as_bytes(), framework.sign.as_bytes()).is_some()
        })
    }

    fn all() -> impl Iterator<Item = Self> {
        static COMPILED: OnceLock<[Compiled; FRAMEWORKS.len()]> = OnceLock::new();
        let compiled = COMPILED.get_or_init(Default::default);
        FRAMEWORKS.iter().zip(compiled).map(|(framework, compiled)| Self { framework, compiled })
    }

    pub fn declarations(self, kind: Kind, text: &str, mask: &Mask) -> Vec<Declaration> {
        let pattern = match (kind, self.framework.suite) {
            (Kind::Test, _) => once(&self.compiled.test, self.framework.test),
            (Kind::Suite, Some(suite)) => once(&self.compiled.suite, suite),
            (Kind::Suite, None) => return Vec::new(),
        };
        let code = mask.bytes();
        let mut declarations = Vec::new();
        for groups in pattern.captures_iter(code) {
            let span = groups.get_match().range();
            // `pattern.test("a")` and `submit("a")` declare nothing.
            if code[..span.start]
                .last()
                .is_some_and(|byte| byte.is_ascii_alphanumeric() || b"._$>".contains(byte))
            {
                continue;
            }
            let group = |name| groups.name(name).and_then(|group| text.get(group.range())).map(unquoted);
            let name = group("name").or_else(|| group("prefixed"));
            declarations.push(Declaration { kind, span, name, suite: group("suite"), patterns: self });
        }
        declarations
    }

    pub fn mark_as_skipped(self, opening: &[u8]) -> bool {
        self.framework.skipped.is_some_and(|skipped| once(&self.compiled.skipped, skipped).is_match(opening))
    }

    /// `text` and `code` are the source and the mask of the test's attributes and declaration.
    pub fn alias(self, name: &str, text: &str, code: &[u8]) -> Option<String> {
        match self.framework.alias {
            Alias::None => None,
            Alias::Derived(derive) => Some(derive(name)),
            Alias::Stated(pattern) => {
                let stated = once(&self.compiled.alias, pattern).captures(code)?.name("name")?;
                text.get(stated.range()).map(unquoted)
            }
        }
    }
}

pub(super) fn has_own_main(mask: &Mask) -> bool {
    static PATTERNS: [OnceLock<Regex>; 2] = [const { OnceLock::new() }; 2];
    once(&PATTERNS[0], MAIN).is_match(mask.bytes())
        && !once(&PATTERNS[1], STARTS_A_FRAMEWORK).is_match(mask.bytes())
}

fn once<'a>(cell: &'a OnceLock<Regex>, pattern: &str) -> &'a Regex {
    cell.get_or_init(|| {
        compile(&pattern.replace("TITLE", TITLE).replace("STRING", STRING).replace("IDENTIFIER", IDENTIFIER))
    })
}

/// A name as a runner prints it.
fn unquoted(name: &str) -> String {
    let name = name.trim();
    let inner = ['"', '\'', '`'].into_iter().find_map(|quote| name.strip_prefix(quote)?.strip_suffix(quote));
    match inner {
        Some(inner) => {
            inner.replace("\\'", "'").replace("\\\"", "\"").replace("\\`", "`").replace("\\\\", "\\")
        }
        None => name.to_owned(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_pattern_compiles_and_finds_nothing_in_an_empty_file() {
        for patterns in Patterns::all() {
            let mask = Mask::new("", patterns.framework.languages[0]);
            for kind in [Kind::Suite, Kind::Test] {
                assert!(patterns.declarations(kind, "", &mask).is_empty());
            }
            assert!(!patterns.mark_as_skipped(b""));
            assert!(patterns.alias("a", "", b"").is_none_or(|alias| alias.ends_with('a')));
        }
    }
}
