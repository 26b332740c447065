use super::*;

/// The test that each `CITE` belongs to: `suite/name`, with `!` if it is skipped, or `-` for none.
#[track_caller]
fn binds(file: &str, text: &str, expected: &[&str]) {
    let source = Source::new(FilePath::new(file), text.to_owned());
    let language = Language::of(source.path());
    let mask = Mask::new(text, language);
    let offsets = text.match_indices("CITE").map(|(offset, _)| offset);
    let describe = |test: Option<Arc<Test>>| {
        let Some(test) = test else { return "-".to_owned() };
        let path = Vec::from_iter(test.suite_names().chain([&*test.name])).join("/");
        if test.runs() { path } else { path + "!" }
    };
    let found: Vec<String> =
        TestFile::new(&source, &mask, &[]).tests_at(offsets).into_iter().map(describe).collect();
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
    binds("a_test.go", text, &["TestLocks", "TestLocks", "TestHeats!", "TestCools", "-"]);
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
