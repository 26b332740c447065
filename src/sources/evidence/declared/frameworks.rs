//! How each framework declares a test, as patterns over a [`Mask`].
//!
//! A pattern has a group `name`, and may have a group `suite`. In a pattern, `IDENTIFIER` stands for one, `STRING`
//! for a string literal, and `TITLE` for a string literal or an expression, followed by a comma or a bracket.

use std::ops::Range;
use std::sync::OnceLock;

use regex::bytes::Regex;

use super::{Language, Mask, compile};

pub(super) struct Framework {
    pub languages: &'static [Language],
    /// The row counts only in a file that holds this.
    pub sign: &'static str,
    pub test: &'static str,
    /// A class, a module or a block that groups tests, and whose name results repeat.
    pub suite: Option<&'static str>,
    /// It is sought in a test's or a suite's attributes, its declaration and the first line of its body.
    pub skipped: Option<&'static str>,
    pub alias: Alias,
}

/// Another name under which a runner may report a test.
#[derive(Clone, Copy)]
pub(super) enum Alias {
    None,
    /// The group `name` of this pattern, among its attributes.
    Stated(&'static str),
    Derived(fn(&str) -> String),
}

/// A file with this in it, and no test, is a test program.
pub(super) const MAIN: &str =
    r"^(?:(?:int|fn|func|fun) +)?main *\(|\bstatic +\w+ +[mM]ain *\(|^if __name__ *==";
/// A `main` that calls one of these only starts the tests of a framework.
pub(super) const STARTS_A_FRAMEWORK: &str =
    r"RUN_ALL_TESTS|UNITY_BEGIN|cmocka_run|srunner_run|unittest\.main|pytest\.main";

const ROW: Framework =
    Framework { languages: &[], sign: "", test: "", suite: None, skipped: None, alias: Alias::None };
const JVM_CLASS: &str = r"^[ \t]*(?:(?:public|private|internal|static|final|sealed|partial|inner) +)*class +(?<name>IDENTIFIER|STRING)";

pub(super) const FRAMEWORKS: [Framework; 22] = [
    // libtest, and the attributes of tokio, rstest, test-case, proptest, quickcheck and the like
    Framework {
        languages: &[Language::Rust],
        sign: "#[",
        test: r"#\[(?:\w+::)*(?:test|\w+_test|rstest|test_case|quickcheck|proptest)\b(?s:.*?)\bfn\s+(?:r#)?(?<name>IDENTIFIER)",
        suite: Some(r"mod +(?<name>IDENTIFIER) *\{"),
        skipped: Some(r"#\[ignore\b"),
        ..ROW
    },
    // pytest and unittest
    Framework {
        languages: &[Language::Python],
        sign: "def test",
        test: r"(?:async +)?def (?<name>test[\w\x80-\xFF]*)",
        suite: Some(r"class +(?<name>Test\w*|\w*Tests?|\w*TestCase)\b"),
        skipped: Some(
            r"@(?:\w+\.)*(?:skip|expectedFailure)\b|@(?:\w+\.)*xfail(?:\s*$|\(\s*(?:\)|reason|strict))|^\s*(?:pytest\.skip|self\.skipTest)\(",
        ),
        ..ROW
    },
    // Go's testing
    Framework {
        languages: &[Language::Go],
        sign: "func ",
        test: r"func (?<name>(?:Test|Fuzz|Example)[\w\x80-\xFF]*)\((?:\w+ \*\w+\.[TF])?\)",
        skipped: Some(r"^\s*\w+\.Skip(?:f|Now)?\("),
        ..ROW
    },
    // testify's suites
    Framework {
        languages: &[Language::Go],
        sign: "func (",
        test: r"func \([^()\n]+\) (?<name>Test[\w\x80-\xFF]*)\(\)",
        skipped: Some(r"^\s*\w+\.T\(\)\.Skip"),
        ..ROW
    },
    // Ginkgo
    Framework {
        languages: &[Language::Go],
        sign: "ginkgo",
        test: r"(?:ginkgo\.)?[FPX]?(?:It|Specify)\(\s*TITLE",
        suite: Some(r"(?:ginkgo\.)?[FPX]?(?:Describe|Context|When)\(\s*TITLE"),
        skipped: Some(r"\b[PX](?:It|Specify|Describe|Context|When)\("),
        ..ROW
    },
    // Jest, Vitest, Mocha, Jasmine, AVA, Playwright, and the runners of Node and Deno
    Framework {
        languages: &[Language::JavaScript],
        test: r"(?:(?:t|Deno)\.test|[xf]?it|x?test|specify)(?:\.(?:skip|only|todo|fixme|ignore|concurrent|sequential|serial|failing|fails))*(?:\.(?:each|for|skipIf|runIf)(?:\((?s:.*?)\)|STRING))?\(\s*TITLE",
        suite: Some(
            r"(?:test\.describe|[xf]?describe|suite|context)(?:\.\w+)*(?:\.each(?:\((?s:.*?)\)|STRING))?\(\s*TITLE",
        ),
        skipped: Some(
            r"\bx(?:it|test|describe)\b|\b(?:it|test|describe|suite|context|specify)(?:\.\w+)*\.(?:skip|todo|fixme|ignore)(?:\.each|\(\s*(?:STRING|\)))|\b(?:skip|todo): *(?:true|STRING)|\A\s*it\(STRING\)",
        ),
        ..ROW
    },
    // JUnit, TestNG, kotlin.test and jqwik
    Framework {
        languages: &[Language::Java],
        sign: "@",
        test: r"@(?:\w+\.)*(?:Test|ParameterizedTest|RepeatedTest|TestFactory|TestTemplate|Theory|Property)\b(?s:.*?)(?:\bvoid|\bfun|\bboolean|>)\s+(?<name>IDENTIFIER|STRING)\s*\(",
        suite: Some(JVM_CLASS),
        skipped: Some(r"@(?:\w+\.)*(?:Disabled|Ignore)\b|\benabled *= *false"),
        alias: Alias::Stated(r"@(?:\w+\.)*DisplayName\(\s*(?<name>STRING)"),
    },
    // JUnit 3
    Framework {
        languages: &[Language::Java],
        sign: "extends TestCase",
        test: r"public void (?<name>test[\w\x80-\xFF]*)\(\)",
        suite: Some(JVM_CLASS),
        ..ROW
    },
    // Kotest
    Framework {
        languages: &[Language::Java],
        sign: "io.kotest",
        test: r"x?(?:test|it|should)\((?<name>STRING)\)",
        suite: Some(r"x?(?:describe|context)\((?<name>STRING)\)"),
        skipped: Some(r"\bx(?:test|it|should|describe|context)\(|\benabled *= *false"),
        ..ROW
    },
    // xUnit.net, NUnit and MSTest
    Framework {
        languages: &[Language::CSharp],
        sign: "[",
        test: r"\[(?:\w+\.)*(?:\w*Fact|\w*Theory|Test|TestCase|TestCaseSource|(?:Data)?TestMethod)\b(?s:.*?)\b(?:public|internal)\s[^(]*?(?<name>IDENTIFIER)(?:<[^>]*>)?\s*\(",
        suite: Some(JVM_CLASS),
        skipped: Some(r"\bSkip *= *STRING|[\[,] *(?:Ignore|Explicit) *[\](,]"),
        alias: Alias::Stated(r"\b(?:DisplayName|TestName) *= *(?<name>STRING)"),
    },
    // GoogleTest
    Framework {
        languages: &[Language::C],
        sign: "TEST",
        test: r"(?:TYPED_)?TEST(?:_F|_P)?\(\s*(?<suite>\w+)\s*,\s*(?<name>\w+)\s*\)",
        skipped: Some(r"\bDISABLED_|(?:^|\)\s*\{)\s*GTEST_SKIP"),
        ..ROW
    },
    // Catch2 and doctest
    Framework {
        languages: &[Language::C],
        test: r"(?:(?:TEMPLATE_)?TEST_CASE\(|TEST_CASE_(?:METHOD|FIXTURE)\([^,]+,|SCENARIO\()\s*(?<name>STRING)",
        skipped: Some(r"doctest::skip\((?:true)?\)|^\s*SKIP\("),
        alias: Alias::Derived(|name| format!("Scenario: {name}")),
        ..ROW
    },
    // Boost.Test
    Framework {
        languages: &[Language::C],
        sign: "BOOST_",
        test: r"BOOST_(?:AUTO|FIXTURE|DATA)_TEST_CASE\w*\(\s*(?<name>\w+)",
        skipped: Some(r"\bdisabled\(\)"),
        ..ROW
    },
    // Check
    Framework {
        languages: &[Language::C],
        sign: "START_TEST",
        test: r"START_TEST *\(\s*(?<name>\w+)",
        ..ROW
    },
    // Unity
    Framework {
        languages: &[Language::C],
        sign: "unity.h",
        test: r"void +(?<name>(?:test|spec)\w*) *\((?:void)?\)\s*\{",
        skipped: Some(r"^\s*TEST_IGNORE"),
        ..ROW
    },
    // cmocka
    Framework {
        languages: &[Language::C],
        sign: "cmocka.h",
        test: r"void\s+(?<name>\w+) *\(void *\*\* *\w+\)\s*\{",
        skipped: Some(r"^\s*skip\(\)"),
        ..ROW
    },
    // RSpec
    Framework {
        languages: &[Language::Ruby],
        test: r"x?(?:it|specify|example|scenario)[ (](?<name>STRING)",
        suite: Some(r"(?:RSpec\.)?x?(?:describe|context|feature)[ (](?<name>STRING|[A-Z][\w:]*)"),
        skipped: Some(
            r"\bx(?:it|specify|example|scenario|describe|context)\b|, *(?::skip|:pending|skip:|pending:)|^\s*(?:skip|pending)(?:[ (]STRING\)?)?\s*$|\A\s*it STRING\s*\z",
        ),
        ..ROW
    },
    // Minitest and Rails
    Framework {
        languages: &[Language::Ruby],
        sign: "test",
        test: r"(?:def |test[ (])(?<name>test_[\w\x80-\xFF]*|STRING)",
        suite: Some(r"class +(?<name>Test[\w:]*|[\w:]*Test)\b"),
        skipped: Some(r"^\s*skip(?:[ (]STRING\)?)?\s*$"),
        alias: Alias::Derived(|name| format!("test_{}", name.replace(' ', "_"))),
    },
    // PHPUnit
    Framework {
        languages: &[Language::Php],
        sign: "function",
        test: r"#\[[\w\\]*Test\](?s:.*?)function +(?<name>IDENTIFIER)|(?:public +)?function +(?<prefixed>test[\w\x80-\xFF]*)",
        suite: Some(JVM_CLASS),
        skipped: Some(r"^\s*(?:\$this->|self::|static::)markTest(?:Skipped|Incomplete)"),
        ..ROW
    },
    // Pest
    Framework {
        languages: &[Language::Php],
        test: r"(?:it|test)\((?<name>STRING)",
        skipped: Some(r"\)->(?:todo|skip)\(\)"),
        alias: Alias::Derived(|name| format!("it {name}")),
        ..ROW
    },
    // bats
    Framework {
        languages: &[Language::Bats],
        test: r"@test +(?<name>STRING)",
        skipped: Some(r"^\s*skip\b"),
        ..ROW
    },
    // Cucumber and behave
    Framework {
        languages: &[Language::Gherkin],
        test: r"^[ \t]*(?:Scenario(?: Outline| Template)?|Example):(?<name>.*)",
        suite: Some(r"^[ \t]*Feature:(?<name>.*)"),
        skipped: Some(r"(?i)@(?:ignore|skip|wip|disabled|todo|pending)(?:\s|\z)"),
        ..ROW
    },
];

// The table of frameworks, compiled as far as a project needs it.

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
