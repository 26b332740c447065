//! The table of frameworks, compiled as far as a project needs it, and the declarations that it finds.

use std::ops::Range;
use std::sync::OnceLock;

use regex::bytes::{Match, Regex};

use super::frameworks::{Alias, FRAMEWORKS, Framework, MAIN, Naming, OTHER, SHORTHANDS, STARTS_A_FRAMEWORK};
use super::{Language, Mask, compile};
use crate::config::Pattern;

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
    mark: OnceLock<Regex>,
    statements: [OnceLock<Regex>; 3],
    unpainted: OnceLock<Regex>,
    alias: OnceLock<Regex>,
}

/// What a statement does to the tests around it.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Statement {
    SkipsTest,
    SkipsAll,
    Teardown,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Kind {
    Suite,
    Test,
}

/// What a test, or something that holds tests, is called in their results.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Title {
    /// It may have placeholders.
    Written(String),
    /// An expression gives it.
    Computed,
    /// It is a function or a shared group, which any suite of any file may use.
    Shared,
}

/// Where a test or a suite is declared.
pub(super) struct Declaration {
    pub kind: Kind,
    pub span: Range<usize>,
    pub title: Title,
    /// The suite that a test names itself, as in `TEST(Kiln, Locks)`.
    pub suite: Option<Title>,
    pub patterns: Patterns,
}

impl Title {
    pub fn written(&self) -> Option<&str> {
        match self {
            Self::Written(name) => Some(name),
            Self::Computed | Self::Shared => None,
        }
    }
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

    /// The row for the tests that a config `declares`, which are named and skipped as the language's first kind are.
    pub fn for_declared(language: Language) -> Self {
        static COMPILED: OnceLock<Compiled> = OnceLock::new();
        let other = Self { framework: &OTHER, compiled: COMPILED.get_or_init(Compiled::default) };
        Self::all().find(|row| row.framework.languages.contains(&language)).unwrap_or(other)
    }

    pub fn naming(self) -> Naming {
        self.framework.naming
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
            let whole = groups.get_match();
            // Among so few groups, this is quicker than their table of names.
            let named = |name| groups.get(pattern.capture_names().position(|own| own == Some(name))?);
            let span = named("painted").map_or(whole.start(), |comment| comment.end())..whole.end();
            // `pattern.test("a")` and `submit("a")` declare nothing.
            let is_part_of_a_name = code[..span.start]
                .last()
                .is_some_and(|byte| byte.is_ascii_alphanumeric() || b"._$>".contains(byte));
            if is_part_of_a_name || named("template").is_some() || !self.counts(named("painted"), text) {
                continue;
            }
            let group = |name| named(name).and_then(|group| text.get(group.range())).map(unquoted);
            let title = match (group("name"), group("also")) {
                _ if named("shared").is_some() => Title::Shared,
                (None, _) => named("joined").map_or_else(
                    || group("also").map_or(Title::Computed, Title::Written),
                    |joined| Title::Written(sum_of(joined.range(), text, code)),
                ),
                // RSpec joins a class and its method without a space.
                (Some(name), Some(also)) if also.starts_with(['#', '.', ':']) => Title::Written(name + &also),
                (Some(name), Some(also)) => Title::Written(format!("{name} {also}")),
                (Some(name), None) => Title::Written(
                    group("prefix").map_or(name.clone(), |word| format!("{} {name}", word.to_lowercase())),
                ),
            };
            declarations.push(Declaration {
                kind,
                span,
                title,
                suite: group("suite").map(Title::Written),
                patterns: self,
            });
        }
        declarations
    }

    /// Where a mark stands in this span, if one does.
    pub fn mark_in(self, span: Range<usize>, text: &str, mask: &Mask) -> Option<usize> {
        let (code, text) = (mask.bytes().get(span.clone())?, text.get(span.clone())?);
        let pattern = once(&self.compiled.mark, self.framework.mark?);
        let mut marks = pattern.is_match(code).then(|| pattern.captures_iter(code))?;
        marks
            .find(|groups| self.counts(groups.name("painted"), text))
            .map(|groups| span.start + groups.get_match().start())
    }

    /// Where each such statement starts, which is at the start of a line.
    pub fn statements(self, statement: Statement, mask: &Mask) -> Vec<usize> {
        let Framework { skips_test, skips_all, teardown, .. } = self.framework;
        let Some(pattern) = [skips_test, skips_all, teardown][statement as usize] else { return Vec::new() };
        let compiled = self.compiled.statements[statement as usize]
            .get_or_init(|| compile(&expanded(&format!(r"^[ \t]*(?:{pattern})"))));
        compiled.find_iter(mask.bytes()).map(|found| found.start()).collect()
    }

    /// `text` and `code` are the source and the mask of the test's attributes and declaration.
    pub fn alias(self, name: &str, text: &str, code: &[u8]) -> Option<String> {
        match self.framework.alias {
            Alias::None => None,
            Alias::Derived(derive) => Some(derive(name)),
            Alias::Numbered(pattern) => {
                once(&self.compiled.alias, pattern).is_match(code).then(|| format!("{name}_${{row}}"))
            }
            Alias::Stated(pattern) => {
                let stated = once(&self.compiled.alias, pattern).captures(code)?.name("name")?;
                text.get(stated.range()).map(unquoted)
            }
        }
    }

    fn counts(self, painted: Option<Match<'_>>, text: &str) -> bool {
        painted.zip(self.framework.unpainted).is_none_or(|(painted, pattern)| {
            once(&self.compiled.unpainted, pattern).is_match(&text.as_bytes()[painted.range()])
        })
    }
}

/// The tests that a pattern of the config finds. One that is commented out is none.
pub(super) fn declared_by(
    pattern: &Pattern,
    patterns: Patterns,
    text: &str,
    mask: &Mask,
) -> Vec<Declaration> {
    let declaration = |groups: regex::Captures<'_>| {
        let whole = groups.get_match();
        let span = whole.end() - whole.as_str().trim_start().len()..whole.end();
        let name = unquoted(groups.name("name")?.as_str());
        let is_declared = !name.is_empty() && !mask.is_within_comment(span.start);
        is_declared.then_some(Declaration {
            kind: Kind::Test,
            span,
            title: Title::Written(name),
            suite: None,
            patterns,
        })
    };
    pattern.captures_iter(text).filter_map(declaration).collect()
}

/// Whether the file is a script or has a `main`, and does not only start a framework.
pub(super) fn is_program(text: &str, language: Language, mask: &Mask) -> bool {
    static PATTERNS: [OnceLock<Regex>; 2] = [const { OnceLock::new() }; 2];
    let is_script = text.starts_with("#!") && !text.starts_with("#![") && language != Language::Bats;
    (is_script || (language != Language::Other && once(&PATTERNS[0], MAIN).is_match(mask.bytes())))
        && !once(&PATTERNS[1], STARTS_A_FRAMEWORK).is_match(mask.bytes())
}

fn once<'a>(cell: &'a OnceLock<Regex>, pattern: &str) -> &'a Regex {
    cell.get_or_init(|| compile(&expanded(pattern)))
}

fn expanded(pattern: &str) -> String {
    SHORTHANDS.iter().fold(pattern.to_owned(), |pattern, (word, meaning)| pattern.replace(word, meaning))
}

/// The name that some strings and expressions add up to, with a placeholder for each expression.
fn sum_of(span: Range<usize>, text: &str, code: &[u8]) -> String {
    let mut start = span.start;
    let operand = |painted: &[u8]| {
        let written = text.get(start..start + painted.len()).unwrap_or("").trim();
        start += painted.len() + 1;
        if written.starts_with(['"', '\'', '`']) { unquoted(written) } else { "${value}".to_owned() }
    };
    code[span].split(|byte| *byte == b'+').map(operand).collect()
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
            for statement in [Statement::SkipsTest, Statement::SkipsAll, Statement::Teardown] {
                assert!(patterns.statements(statement, &mask).is_empty());
            }
            assert_eq!(patterns.mark_in(0..0, "", &mask), None);
            assert!(patterns.framework.unpainted.is_none_or(|pattern| !compile(pattern).is_match(b"")));
            assert!(patterns.alias("a", "", b"").is_none_or(|alias| alias.contains('a')));
        }
    }
}
