//! How each framework declares a test, keeps one from running and names its results, as patterns over a [`Mask`].
//!
//! In a pattern, `IDENTIFIER` stands for one, `STRING` for a string literal, and `TITLE` for a string literal or an
//! expression, followed by a comma or a bracket. These groups have a meaning:
//!
//! | Group             | Is                                                                          |
//! | ----------------- | --------------------------------------------------------------------------- |
//! | `name`, `also`    | The name, in one or two parts. Without either, an expression gives it       |
//! | `joined`          | The name, as strings and expressions that `+` joins                         |
//! | `prefix`          | A word that the runner puts before the name, in lower case                  |
//! | `suite`           | The suite that a test names itself, as in `TEST(Kiln, Locks)`               |
//! | `shared`          | A function or a shared group, whose tests run wherever it is used           |
//! | `template`        | What only looks like a test, such as the body of a macro                    |
//! | `painted`         | A comment or a string. The match counts only if its text holds `unpainted`  |
//!
//! [`Mask`]: super::Mask

use super::Language;

pub(super) struct Framework {
    pub languages: &'static [Language],
    /// The row counts only in a file that holds this.
    pub sign: &'static str,
    pub test: &'static str,
    /// A class, a module or a block that groups tests, and whose name results repeat.
    pub suite: Option<&'static str>,
    /// What keeps a test or a suite from running, or expects it to fail, among its attributes or in its declaration.
    pub mark: Option<&'static str>,
    /// A statement that does so, directly in a test's body.
    pub skips_test: Option<&'static str>,
    /// A statement that does so for all that stands beside it, in a suite or a file.
    pub skips_all: Option<&'static str>,
    /// A hook that can fail after the tests beside it have passed, under a name that is none of theirs.
    pub teardown: Option<&'static str>,
    pub unpainted: Option<&'static str>,
    pub alias: Alias,
    pub naming: Naming,
}

/// Another name under which a runner may report a test.
#[derive(Clone, Copy)]
pub(super) enum Alias {
    None,
    /// The group `name` of this pattern, among its attributes.
    Stated(&'static str),
    Derived(fn(&str) -> String),
    /// Its name and a row after an underscore, if this pattern is among its attributes.
    Numbered(&'static str),
}

/// What a runner puts around a test's name.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Naming {
    pub form: Form,
    pub module: Module,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Form {
    /// The name is an identifier, so all that follows it is a row, and all before it is known from the source.
    Function,
    /// The name is any text, so a longer one is another test's.
    Title,
    /// The same, but the runner adds a row or a section to it.
    TitleWithRows,
    /// The same, or it is itself a row of some test, as a case in a data file is.
    Case,
}

/// What stands for the test's file, before its suites.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Module {
    None,
    /// Its folders and its stem.
    Path,
    /// The `package` or `namespace` that it declares.
    Namespace,
    /// The module that its path makes of it, in the package of the nearest `Cargo.toml`.
    Crate,
    /// Its folder, in the module of the nearest `go.mod`.
    GoPackage,
}

/// A file with this in it, and no test, is a test program.
pub(super) const MAIN: &str =
    r"^(?:(?:int|fn|func|fun) +)?main *\(|\bstatic +\w+ +[mM]ain *\(|^if __name__ *==";
/// A `main` that calls one of these only starts the tests of a framework.
pub(super) const STARTS_A_FRAMEWORK: &str =
    r"RUN_ALL_TESTS|UNITY_BEGIN|cmocka_run|srunner_run|unittest\.main|pytest\.main";

pub(super) const PROGRAM: Naming = titled(Form::Title);

/// The row of the tests that a config `declares` in a language that has no other.
pub(super) const OTHER: Framework = Framework { suite: Some(JVM_CLASS), naming: titled(Form::Case), ..ROW };

const ROW: Framework = Framework {
    languages: &[],
    sign: "",
    test: "",
    suite: None,
    mark: None,
    skips_test: None,
    skips_all: None,
    teardown: None,
    unpainted: None,
    alias: Alias::None,
    naming: titled(Form::TitleWithRows),
};

const JVM_CLASS: &str = concat!(
    r"^[ \t]*(?:(?:public|private|protected|internal|static|final|abstract|open|sealed|partial|inner|@\w+|\[\w+\]) +)*",
    r"(?:class|interface|trait|record|object|struct|extension) +(?<name>IDENTIFIER|STRING)"
);
const GO_SKIP: &str = r"(?:[tf]|tb|\w+\.T\(\))\.Skip(?:f|Now)?\(";
const GO_IGNORE: &str = r"//go:build +ignore *$";
const PHP_SKIP: &str = r"(?:\$this->|self::|static::)markTest(?:Skipped|Incomplete)";
const PHP_SKIP_IN_SETUP: &str =
    r"(?:\w+ +)*function +setUp\w*\(.*\s*\{?\s*(?:\$this->|self::|static::)markTest";
const PHP_PRIVATE: &str = r"\b(?:private|protected) +(?:static +)?function\b";

/// What PHPUnit's two ways to declare a test have in common.
const PHPUNIT: Framework = Framework {
    languages: &[Language::Php],
    suite: Some(JVM_CLASS),
    skips_test: Some(PHP_SKIP),
    skips_all: Some(PHP_SKIP_IN_SETUP),
    naming: function(Module::Namespace),
    ..ROW
};

const fn function(module: Module) -> Naming {
    Naming { form: Form::Function, module }
}

const fn titled(form: Form) -> Naming {
    Naming { form, module: Module::None }
}

pub(super) const FRAMEWORKS: [Framework; 23] = [
    // libtest, and the attributes of tokio, rstest, test-case, proptest, quickcheck and the like
    Framework {
        languages: &[Language::Rust],
        sign: "#[",
        test: r"#\[(?:\w+::)*(?:test|\w+_test|rstest|test_case|quickcheck|proptest)\b(?s:.*?)\bfn\s+(?:(?:r#)?(?<name>IDENTIFIER)|(?<template>\S))",
        suite: Some(r"mod +(?<name>IDENTIFIER) *\{"),
        mark: Some(
            r"#\[(?:ignore\b|cfg\((?:any\(\)|false|FALSE|not\(test\))\)|cfg_attr\((?:test|all\(\)), *ignore\b)",
        ),
        skips_all: Some(r"#!\[cfg\((?:any\(\)|false|FALSE|not\(test\))\)"),
        naming: function(Module::Crate),
        ..ROW
    },
    // pytest and unittest
    Framework {
        languages: &[Language::Python],
        sign: "def test",
        test: r"(?:async +)?def (?<name>test[\w\x80-\xFF]*)",
        suite: Some(r"class +(?<name>IDENTIFIER)"),
        mark: Some(
            r"@(?:\w+\.)*(?:PYTHON_MARK|expectedFailure\b|fixture\b|skipUnless\(\s*False\s*,)|\): *(?:pytest\.skip|self\.skipTest)\(",
        ),
        alias: Alias::Numbered(r"@(?:\w+\.)*(?:parameterized\.expand|data|idata|file_data)\("),
        skips_test: Some(r"(?:pytest\.(?:skip|xfail)|self\.skipTest)\(|raise +(?:\w+\.)*SkipTest\b"),
        skips_all: Some(
            r"pytest\.skip\(|raise +(?:\w+\.)*SkipTest\b|pytestmark\b[^=\n]*= *(?:[\[(][^\]]*?)?(?:\w+\.)*mark\.PYTHON_MARK|def setUp\w*\(.*:\s+(?:self\.skipTest\(|raise +(?:\w+\.)*SkipTest\b)",
        ),
        naming: function(Module::Path),
        ..ROW
    },
    // Go's testing
    Framework {
        languages: &[Language::Go],
        sign: "func ",
        test: r"func (?<name>(?:Test|Fuzz|Example)(?:[A-Z\d_\x80-\xFF][\w\x80-\xFF]*)?)\((?:(?:\w+ )?\*\w+\.[TF])?\)",
        mark: Some(r"\) \{ *t\.Skip"),
        skips_test: Some(GO_SKIP),
        skips_all: Some(GO_IGNORE),
        naming: function(Module::GoPackage),
        ..ROW
    },
    // testify's suites, which run as the subtests of a function with any name
    Framework {
        languages: &[Language::Go],
        sign: "func (",
        test: r"func \((?:\w+ )?\*?(?<suite>\w+)[^()\n]*\) (?<name>Test[\w\x80-\xFF]*)\(\)",
        skips_test: Some(GO_SKIP),
        skips_all: Some(GO_IGNORE),
        naming: function(Module::GoPackage),
        ..ROW
    },
    // Ginkgo
    Framework {
        languages: &[Language::Go],
        sign: "ginkgo",
        test: r"(?:ginkgo\.)?[FPX]?(?:It|Specify)\(\s*TITLE",
        suite: Some(r"(?:ginkgo\.)?[FPX]?(?:Describe|Context|(?<prefix>When))\(\s*TITLE"),
        mark: Some(r"\b[PX](?:It|Specify|Describe|Context|When)\(|, *(?:ginkgo\.)?Pending\b|\bIt\(STRING\)"),
        skips_test: Some(r"(?:ginkgo\.)?Skip\("),
        skips_all: Some(GO_IGNORE),
        ..ROW
    },
    // Jest, Vitest, Mocha, Jasmine, AVA, Playwright, and the runners of Node and Deno
    Framework {
        languages: &[Language::JavaScript],
        test: r"(?:(?:t|Deno)\.test|[xf]?it|x?test|specify)(?:\.(?:skip|only|todo|fixme|ignore|concurrent|sequential|serial|failing|fails?)|JS_TABLE)*(?:<[^()\n]*>)?\(\s*TITLE",
        suite: Some(concat!(
            r"(?:test\.describe|\w*[dD]escribe\w*(?:\([^()\n]*\))??|suite|x?context)(?:JS_TABLE|\.\w+)*\)?\(\s*TITLE",
            r"|^[ \t]*(?<shared>(?:export +)?(?:default +)?(?:(?:async +)?function\b|(?:const +\w+[^=\n]*|(?:module\.)?exports[.\w]* *)",
            r"= *(?:async +)?(?:function\b|(?:\([^()]*\)|\w+)[^=\n(]*=> *\{)))",
        )),
        mark: Some(concat!(
            r"\bx(?:it|test|describe|context)\b|\b(?:it|test|specify)\(STRING\)|\)\.pend\(|\(\s*STRING\s*,\s*\{[^{}]*\bJS_OPTION",
            r"|\b(?:it|test|describe|suite|context|specify)(?:\.\w+)*",
            r"\.(?:(?:skip|todo|fixme|ignore|failing|fails?)[(.<]|skipIf\(true\)|runIf\(false\))",
        )),
        skips_test: Some(
            r"(?:this|t|ctx|context)\.(?:skip|todo)\((?:STRING)?\)|pending\((?:STRING)?\)|JS_PLAYWRIGHT|JS_OPTION",
        ),
        skips_all: Some(
            r"JS_PLAYWRIGHT|JS_OPTION|(?:test\.)?before(?:Each|All)?\(.*\{\s+(?:(?:this|ctx|context)\.skip\(\)|JS_PLAYWRIGHT)",
        ),
        teardown: Some(r"(?:test\.)?(?:after|afterAll|afterEach|suiteTeardown|teardown)\("),
        naming: titled(Form::Title),
        ..ROW
    },
    // JUnit, TestNG, kotlin.test and jqwik
    Framework {
        languages: &[Language::Java],
        sign: "@",
        test: r"@(?:\w+\.)*(?:Test|ParameterizedTest|RepeatedTest|TestFactory|TestTemplate|Theory|Property)\b(?s:.*?)(?:(?<template>\bclass\s+\w)|[\w>\]]\s+(?<name>IDENTIFIER|STRING)\s*\()",
        suite: Some(JVM_CLASS),
        mark: Some(
            r"@(?:\w+\.)*(?:Disabled|Ignore|ExpectedToFail)\b|[(,]\s*enabled *= *false|\binvocationCount *= *0\b|\bprivate +(?:void|fun)\b",
        ),
        skips_test: Some(
            r"(?:\w+\.)*assume(?:True\(false|False\(true)\b|Assumptions\.abort\(|throw +new +SkipException\b",
        ),
        alias: Alias::Stated(r"@(?:\w+\.)*DisplayName\(\s*(?<name>STRING)"),
        naming: function(Module::Namespace),
        ..ROW
    },
    // JUnit 3
    Framework {
        languages: &[Language::Java],
        sign: "extends TestCase",
        test: r"public void (?<name>test[\w\x80-\xFF]*)\(\)",
        suite: Some(JVM_CLASS),
        naming: function(Module::Namespace),
        ..ROW
    },
    // Kotest
    Framework {
        languages: &[Language::Java],
        sign: "io.kotest",
        test: r"x?(?:test|it|should)\((?<name>STRING)\)",
        suite: Some(r"x?(?:describe|context)\((?<name>STRING)\)"),
        mark: Some(r#"\bx(?:test|it|should|describe|context)\(|\benabled *= *false|\((?<painted>STRING)\)"#),
        unpainted: Some(r#"\A"!"#),
        naming: titled(Form::Title),
        ..ROW
    },
    // xUnit.net, NUnit and MSTest
    Framework {
        languages: &[Language::CSharp],
        sign: "[",
        test: r"\[(?:\w+\.)*(?:\w*Fact|\w*Theory|Test|TestCase|TestCaseSource|(?:Data)?TestMethod)\b(?s:.*?)\b(?:public|internal)\s[^(]*?(?<name>IDENTIFIER)(?:<[^>]*>)?\s*\(",
        suite: Some(JVM_CLASS),
        mark: Some(
            r"\bSkip *= *STRING(?:\s*,\s*(?:DisplayName|Timeout) *= *(?:STRING|\d+))*\s*\)|\bExplicit *= *true|[\[,] *(?:Ignore|Explicit) *[\](,]",
        ),
        skips_test: Some(r"Assert\.(?:Ignore|Inconclusive|Skip)\("),
        alias: Alias::Stated(r"\b(?:DisplayName|TestName) *= *(?<name>STRING)"),
        naming: function(Module::Namespace),
        ..ROW
    },
    // GoogleTest
    Framework {
        languages: &[Language::C],
        sign: "TEST",
        test: r"(?:TYPED_)?TEST(?:_F|_P)?\(\s*(?<suite>\w+)\s*,\s*(?<name>\w+)\s*\)",
        mark: Some(r"\bDISABLED_|\)\s*\{\s*GTEST_SKIP"),
        skips_test: Some("GTEST_SKIP"),
        naming: function(Module::None),
        ..ROW
    },
    // Catch2 and doctest
    Framework {
        languages: &[Language::C],
        test: r"(?:(?:TEMPLATE_)?TEST_CASE\(|TEST_CASE_(?:METHOD|FIXTURE)\([^,]+,|SCENARIO\()\s*(?<name>STRING)",
        mark: Some(
            r"doctest::(?:(?:skip|should_fail|may_fail)\((?:true)?\)|expected_failures\()|STRING\s*,\s*(?<painted>STRING)",
        ),
        unpainted: Some(r"\[!(?:shouldfail|mayfail)\]"),
        skips_test: Some(r"SKIP\("),
        alias: Alias::Derived(|name| format!("Scenario: {name}")),
        ..ROW
    },
    // Boost.Test
    Framework {
        languages: &[Language::C],
        sign: "BOOST_",
        test: r"BOOST_(?:(?:AUTO|FIXTURE|DATA)_TEST_CASE(?:_TEMPLATE|_F)?)\(\s*(?<name>\w+)",
        mark: Some(r"\bdisabled\(\)|\bexpected_failures\("),
        naming: function(Module::Namespace),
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
        skips_test: Some("TEST_IGNORE"),
        ..ROW
    },
    // cmocka
    Framework {
        languages: &[Language::C],
        sign: "cmocka.h",
        test: r"void\s+(?<name>\w+) *\(void *\*\* *\w+\)\s*\{",
        skips_test: Some(r"skip\(\)"),
        ..ROW
    },
    // RSpec
    Framework {
        languages: &[Language::Ruby],
        test: r"[xf]?(?:it|specify|example|scenario)(?:[ (](?<name>STRING)| *\{| +do\b)",
        suite: Some(concat!(
            r"(?:RSpec\.)?(?:(?<shared>shared_(?:examples|examples_for|context))[ (]",
            r"|[xf]?(?:describe|context|feature)[ (](?:(?<name>STRING|[A-Z][\w:]*)(?:, *(?<also>STRING))?|[:a-z]))",
        )),
        mark: Some(
            r"\bx(?:it|specify|example|scenario|describe|context|feature)\b|, *(?::(?:skip|pending)\b|(?:skip|pending): *(?:true|STRING))|\A\s*it STRING\s*\z",
        ),
        skips_test: Some(r"(?:skip|pending)(?:[ (]STRING\)?)?[ \x0B]*$"),
        skips_all: Some(
            r"before *\{ *(?:skip|pending)(?:[ (]STRING\)?)? *\}|before(?:\(:\w+\))? +do\s+(?:skip|pending)(?:[ (]STRING\)?)?[ \x0B]*$",
        ),
        // So Minitest names the tests of its specs.
        alias: Alias::Derived(|name| format!("test_${{number}}_{name}")),
        naming: Naming { form: Form::Title, module: Module::Path },
        ..ROW
    },
    // Minitest and Rails
    Framework {
        languages: &[Language::Ruby],
        sign: "test",
        test: r"(?:def |test[ (])(?<name>test_[\w\x80-\xFF]*|STRING)",
        suite: Some(r"^[ \t]*(?:class|module) +(?<name>[A-Z][\w:]*)"),
        skips_test: Some(r"(?:skip|omit|pend)(?:[ (]STRING\)?)?[ \x0B]*$"),
        alias: Alias::Derived(|name| format!("test_{}", name.replace(' ', "_"))),
        naming: function(Module::None),
        ..ROW
    },
    // PHPUnit
    Framework {
        sign: "function",
        test: r"#\[[\w\\]*Test\](?s:.*?)function +(?<name>IDENTIFIER)|(?:public +)?function +(?<also>test[\w\x80-\xFF]*)",
        mark: Some(PHP_PRIVATE),
        ..PHPUNIT
    },
    // PHPUnit's annotation
    Framework {
        sign: "@test",
        test: r"(?<painted>\x0B\s*)(?:(?:public|final|static) +)*function +(?<name>IDENTIFIER)",
        unpainted: Some(r"@test\s|@test\*"),
        ..PHPUNIT
    },
    // Pest
    Framework {
        languages: &[Language::Php],
        test: r"(?:it|test)\((?<name>STRING)",
        mark: Some(r"\)->(?:todo\(|fails\(|skip\((?:STRING)?\))|\b(?:it|test)\(STRING\);"),
        skips_test: Some(PHP_SKIP),
        alias: Alias::Derived(|name| format!("it {name}")),
        ..ROW
    },
    // bats
    Framework {
        languages: &[Language::Bats],
        test: r"@test +(?<name>STRING)",
        skips_test: Some(r"skip(?:\s|\z)"),
        skips_all: Some(r"setup(?:_file)?\(\) *\{\s*skip\s"),
        naming: titled(Form::Title),
        ..ROW
    },
    // Cucumber and behave
    Framework {
        languages: &[Language::Gherkin],
        test: r"^[ \t]*(?:Scenario(?: Outline| Template)?|Example):(?<name>.*)",
        suite: Some(r"^[ \t]*(?:Feature|Rule):(?<name>.*)"),
        mark: Some(r"(?i)@(?:ignore|skip|wip|disabled|todo|pending)(?:\s|\z)"),
        ..ROW
    },
];

/// The words that stand for a part of a pattern. Each may use those after it.
pub(super) const SHORTHANDS: [(&str, &str); 8] = [
    (
        "PYTHON_MARK",
        r"(?:skip\b|skip[iI]f\(\s*True\s*[,)]|xfail(?:[ \x0B]*$|[,\]]|\(\s*(?:True\s*[,)]|(?:(?:reason|strict|raises|run) *=[^,()]*(?:\([^()]*\))?,?\s*)*\))))",
    ),
    ("JS_TABLE", r"\.(?:each|for|skipIf|runIf)(?:<.*?>)??(?:\((?s:.*?)\)|STRING)"),
    ("JS_OPTION", r"(?:skip|todo|fails|expectFailure): *(?:true|STRING)"),
    ("JS_PLAYWRIGHT", r"test\.(?:skip|fixme|fail)\((?:\)|true\b)"),
    // In `test.skip(isSlow, "why")`, the expression is a condition.
    (
        "TITLE",
        r"(?:(?<name>STRING)\s*[,)]|(?<joined>OPERAND(?:\s*\+\s*OPERAND)+)\s*,|[\w`'\x22][^,()\n]*(?:\([^()\n]*\))?,\s*[^\s`'\x22])",
    ),
    ("OPERAND", r"(?:STRING|[\w.]+(?:\([^()+]*\))?)"),
    ("STRING", r#"(?:"\x01*"|'\x01*'|`\x01*`)"#),
    ("IDENTIFIER", r"[\w\x80-\xFF]+"),
];
