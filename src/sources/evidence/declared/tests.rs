use super::*;

fn tests_at(file: &str, text: &str) -> Vec<Option<Arc<Test>>> {
    let source = Source::new(FilePath::new(file), text.to_owned());
    let mask = Mask::new(text, Language::of(source.path()));
    TestFile::new(&source, &mask, &[]).tests_at(text.match_indices("CITE").map(|(offset, _)| offset))
}

/// The test that each `CITE` belongs to: `suite/name`, with `!` if it never runs, or `-` for none.
#[track_caller]
fn binds(file: &str, text: &str, expected: &[&str]) {
    let describe = |test: Option<Arc<Test>>| {
        let Some(test) = test else { return "-".to_owned() };
        let path = Vec::from_iter(test.suite_names().chain([&*test.name])).join("/");
        if test.runs() { path } else { path + "!" }
    };
    let found: Vec<String> = tests_at(file, text).into_iter().map(describe).collect();
    assert_eq!(found, expected, "in {file}:\n{text}");
}

// mustcov: tests citation-must-be-bound-test-it-c646
#[test]
fn a_citation_belongs_to_the_test_below_it_or_around_it() {
    let text = "// CITE\n#[test]\n// CITE\nfn a() {\n    // CITE\n    go();\n    // CITE\n}\n\
                // CITE\nfn helper() {\n    // CITE\n}\n// CITE\n\n#[test]\nfn b() {}\n// CITE\n";
    binds("kiln.rs", text, &["a", "a", "a", "a", "-", "-", "-", "-"]);
}

// mustcov: tests comment-string-must-not-count-one-b389
#[test]
fn a_test_in_a_comment_or_a_string_is_none() {
    binds("a.rs", "// CITE\n// #[test]\n// fn a() {}\n", &["-"]);
    binds("a.rs", "/* CITE\n#[test]\nfn a() {} */\n", &["-"]);
    binds("a.rs", "// CITE\nconst A: &str = r#\"\n#[test]\nfn a() {}\"#;\n", &["-"]);
    binds("a.js", "// CITE\nconst a = `\nit('a', () => {})`;\n// CITE\npattern.test('a');\n", &["-", "-"]);
    binds("a.cc", "#if 0\n// CITE\nTEST(Kiln, Locks) {}\n#endif\n", &["-"]);
    binds("a.rs", "#[test]\nfn a() {\n    let text = \"\nmargin\";\n    // CITE\n    go();\n}\n", &["a"]);
}

#[test]
fn rust() {
    let text = "mod door {\n    // CITE\n    #[tokio::test(flavor = \"a\")]\n    async fn locks() {}\n    \
                // CITE\n    #[ignore = \"slow\"]\n    #[rstest]\n    #[case(\n        1\n    )]\n    fn heats() {}\n    \
                // CITE\n    #[test]\n    #[cfg_attr(miri, ignore)]\n    fn cools() {}\n}\n";
    binds("a.rs", text, &["door/locks", "door/heats!", "door/cools"]);
}

#[test]
fn python() {
    let text = "class TestDoor:\n    # CITE\n    @mark.parametrize(\n        'a', [1]\n    )\n    def test_locks(self, a):\n        \
                \"\"\"\n        CITE\n        \"\"\"\n\n# CITE\n@pytest.mark.skip(reason='a')\ndef test_heats(): pass\n\
                # CITE\n@pytest.mark.skipif(WINDOWS, reason='a')\nasync def test_cools(): pass\n\
                # CITE\ndef test_later():\n    pytest.skip('a')\n# CITE\ndef helper(): pass\n";
    let expected =
        ["TestDoor/test_locks", "TestDoor/test_locks", "test_heats!", "test_cools", "test_later!", "-"];
    binds("test_a.py", text, &expected);
}

#[test]
fn go() {
    let text = "// CITE\nfunc TestLocks(t *testing.T) {\n\tif short {\n\t\tt.Skip()\n\t}\n\t// CITE\n}\n\
                // CITE\nfunc TestHeats(t *testing.T) {\n\tt.Skip(\"a\")\n}\n\
                // CITE\nfunc (s *Suite) TestCools() {}\n// CITE\nfunc TestMain(m *testing.M) {}\n";
    binds("a_test.go", text, &["TestLocks", "TestLocks", "TestHeats!", "Suite/TestCools", "-"]);
    let text = "import \"ginkgo\"\nvar _ = Describe(\"door\", func() {\n\t// CITE\n\tXIt(\"locks\", func() {})\n})\n";
    binds("a_test.go", text, &["door/locks!"]);
}

#[test]
fn javascript() {
    let text = "describe('door', () => {\n  // CITE\n  it('won\\'t open', () => {\n    // CITE\n  });\n  \
                // CITE\n  it.each([[1], [2]])('fits %i', (n) => {});\n  // CITE\n  test.todo('seals');\n});\n\
                describe.skip(\"lid\", () => {\n  // CITE\n  test(`fits`, () => {});\n});\n\
                // CITE\ntest('heats', { skip: true }, () => {});\n";
    let expected =
        ["door/won't open", "door/won't open", "door/fits %i", "door/seals!", "lid/fits!", "heats!"];
    binds("a.test.ts", text, &expected);
}

#[test]
fn java_kotlin_and_c_sharp() {
    let text = "class DoorTest {\n  // CITE\n  @ParameterizedTest\n  @ValueSource(ints = {1})\n  void locks(int a) {}\n  \
                // CITE\n  @Disabled(\"a\")\n  @Test\n  public void heats() {}\n  // CITE\n  void helper() {}\n}\n";
    binds("DoorTest.java", text, &["DoorTest/locks", "DoorTest/heats!", "-"]);
    binds("A.java", "class A extends TestCase {\n  // CITE\n  public void testA() {}\n}\n", &["A/testA"]);
    binds("A.kt", "class A {\n  // CITE\n  @Test fun `door locks`() {}\n}\n", &["A/door locks"]);
    binds("A.kt", "import io.kotest\nval a = spec {\n  // CITE\n  xtest(\"locks\") {}\n}\n", &["locks!"]);
    let text = "public class Door\n{\n    // CITE\n    [Theory]\n    [InlineData(1)]\n    public async Task Locks(int a)\n    {\n        \
                // CITE\n    }\n    // CITE\n    [Fact(Skip = \"a\")]\n    public void Heats() {}\n}\n";
    binds("Door.cs", text, &["Door/Locks", "Door/Locks", "Door/Heats!"]);
    binds(
        "Door.cs",
        &text.replace("\"a\")", "\"a\", Timeout = 5)"),
        &["Door/Locks", "Door/Locks", "Door/Heats!"],
    );
}

#[test]
fn c_and_c_plus_plus() {
    for (declaration, expected) in [
        ("TEST_F(Door, Locks) {}", "Door/Locks"),
        ("TEST(Door, DISABLED_Locks) {}", "Door/DISABLED_Locks!"),
        ("TEST_CASE(\"door locks\", \"[a]\") {}", "door locks"),
        ("BOOST_AUTO_TEST_CASE(locks) {}", "locks"),
        ("START_TEST(locks) {}", "locks"),
        ("void test_locks(void) {}\n#include <unity.h>", "test_locks"),
        ("static void locks(void **state) {}\n#include <cmocka.h>", "locks"),
    ] {
        binds("a.cc", &format!("// CITE\n{declaration}\n"), &[expected]);
    }
}

#[test]
fn a_test_program_goes_by_its_stem() {
    let text = "// CITE\n\nint main(void)\n{\n    // CITE\n}\n";
    binds("tests/door_test.c", text, &["door_test", "door_test"]);
    binds("src/door.c", text, &["-", "-"]);
    binds("tests/door.cc", "// CITE\nint main() { return RUN_ALL_TESTS(); }\n", &["-"]);
}

#[test]
fn ruby_and_php() {
    let text =
        "RSpec.describe Door do\n  # CITE\n  it 'locks' do\n    go\n  end\n  # CITE\n  it 'seals'\nend\n";
    binds("a_spec.rb", text, &["Door/locks", "Door/seals!"]);
    let text = "class DoorTest < Minitest::Test\n  # CITE\n  def test_locks\n    skip\n  end\nend\n";
    binds("a.rb", text, &["DoorTest/test_locks!"]);
    let text = "final class DoorTest {\n  // CITE\n  #[Test]\n  public function locks(): void {}\n  \
                // CITE\n  public function testHeats() {\n    $this->markTestIncomplete();\n  }\n}\n";
    binds("DoorTest.php", text, &["DoorTest/locks", "DoorTest/testHeats!"]);
    binds("a.php", "// CITE\nit('locks', function () {});\n", &["locks"]);
}

#[test]
fn bats_and_gherkin() {
    let text = "# CITE\n@test \"door locks\" {\n  run a\n}\n# CITE\n@test 'heats' {\n  skip\n}\n";
    binds("a.bats", text, &["door locks", "heats!"]);
    let text = "Feature: Door\n  # CITE\n  @fast\n  Scenario: It locks\n    # CITE\n    Given a\n\n  \
                # CITE\n  @wip\n  Scenario Outline: It fits <size>\n";
    binds("a.feature", text, &["Door/It locks", "Door/It locks", "Door/It fits <size>!"]);
}

// mustcov: tests skipped-file-must-not-count-one-f721
#[test]
fn what_can_never_run_is_told_from_what_may() {
    // Each template is filled with what keeps its test from running, and then with a likeness that does not.
    for (file, template, never, may) in [
        (
            "a.py",
            "_\n# CITE\ndef test_a(): pass\n",
            "pytestmark = [\n    pytest.mark.skip,\n]",
            "pytestmark = pytest.mark.skipif(X)",
        ),
        ("a.py", "_\n# CITE\ndef test_a(): pass\n", "pytest.skip('a')", "if X:\n    pytest.skip('a')"),
        (
            "a.py",
            "_\nclass Doors:\n    # CITE\n    def test_a(self): pass\n",
            "@skip('a')",
            "@skipIf(X, 'a')",
        ),
        ("a.py", "# CITE\n_\ndef test_a(): pass\n", "@mark.xfail(raises=E)", "@mark.xfail(X, reason='a')"),
        ("a.py", "# CITE\ndef test_a(): pass\n_\n", "def test_a(): pass", "if X:\n    def test_a(): pass"),
        ("a.py", "# CITE\ndef test_a():\n    _\n    raise SkipTest\n", "go()", "if X: return"),
        (
            "a.py",
            "# CITE\n_\n@rows([\n    1,\n\n# Two.\n    2,\n])\ndef test_a(): pass\n",
            "@xfail(reason='a')",
            "@xfail(reason='a', condition=X)",
        ),
        (
            "a.py",
            "class A:\n    def setUp(self):\n        _\n    # CITE\n    def test_a(self): pass\n",
            "self.skipTest('a')",
            "go()",
        ),
        (
            "a.rb",
            "describe D do\n  let(:a) { <<~A }\nmargin\n  A\n  before do\n    _\n  end\n  # CITE\n  it 'a' do\n  end\nend\n",
            "skip",
            "go",
        ),
        (
            "a.rs",
            "_\nmod m {\n    // CITE\n    #[test]\n    fn a() {}\n}\n",
            "#[cfg(any())]",
            "#[cfg(any(unix))]",
        ),
        (
            "a.go",
            "// CITE\nfunc TestA(t *testing.T) {\n\tt.Parallel()\n\t_\n}\n",
            "t.Skip()",
            "reader.Skip(4)",
        ),
        ("a.go", "//go:build _\n\n// CITE\nfunc TestA(t *testing.T) {}\n", "ignore", "linux"),
        ("a.js", "// CITE\ntest._('a', () => {});\n", "failing", "concurrent"),
        (
            "a.js",
            "describe._(Door.name, () => {\n  // CITE\n  it('a', () => {});\n});\n",
            "skip",
            "skipIf(x)",
        ),
        ("a.js", "// CITE\nit('a', function () {\n  _\n});\n", "this.skip();", "const o = { skip: true };"),
        ("a.js", "// CITE\ntest('a', () => {\n  _\n});\n", "test.fail();", "test.skip(isSlow, 'why');"),
        (
            "a.js",
            "describe('d', () => {\n  _\n  // CITE\n  it('a', () => {});\n});\n",
            "test.skip();",
            "test.skip('b');",
        ),
        (
            "a.rb",
            "describe D do\n  # CITE\n  it 'a' do\n    go\n    _\n  end\nend\n",
            "pending 'b'",
            "skip 'b' if x",
        ),
        ("a.cc", "// CITE\nTEST_CASE(\"a\", \"_\") {}\n", "[!shouldfail]", "[fast]"),
        ("a.php", "// CITE\nit('a', function () {\n    go();\n})_;\n", "->skip()", "->skip($slow)"),
    ] {
        for (filling, runs) in [(never, false), (may, true)] {
            let hole = template
                .match_indices('_')
                .map(|(at, _)| at)
                .find(|at| !template[..*at].to_lowercase().ends_with("test"));
            let text = [&template[..hole.unwrap()], filling, &template[hole.unwrap() + 1..]].concat();
            assert_eq!(tests_at(file, &text)[0].as_ref().map(|test| test.runs()), Some(runs), "{text}");
        }
    }
}

#[test]
fn only_a_script_or_an_annotation_makes_a_test_of_what_looks_like_none() {
    binds(
        "a.rs",
        "macro_rules! m {\n    () => {\n        #[test]\n        fn $a() {}\n    };\n}\n// CITE\nfn b() {}\n",
        &["-"],
    );
    binds("t/door.sh", "#!/bin/sh\n# CITE\n", &["door"]);
    binds("bin/door", "#!/bin/sh\n# CITE\n", &["-"]);
    binds("TODO.md", "<!-- CITE -->\n", &["-"]);
    let text = "class A {\n  // CITE\n  /** @test */\n  function a() {}\n  // CITE\n  /** @testdox b */\n  function b() {}\n}\n";
    binds("A.php", text, &["A/a", "-"]);
}

#[test]
fn a_java_test_may_return_anything() {
    binds(
        "A.java",
        "class A {\n  // CITE\n  @TestFactory DynamicNode rows() {}\n  @Test void other() {}\n}\n",
        &["A/rows"],
    );
}
