//! Which results are whose, in the shapes that real runners write.

use super::*;
use crate::base::path::FilePath;
use crate::files::{Glob, Inputs, Memory};
use crate::sources::evidence::TestFiles;

fn inventory(files: &[(&str, &str)], names: &[String]) -> Inventory {
    let inputs = Inputs::new(files.iter().fold(Memory::default(), |all, (path, text)| all.with(path, *text)));
    let paths = Vec::from_iter(files.iter().map(|(path, _)| FilePath::new(path)));
    Inventory::load(names.iter(), TestFiles { paths: &paths, tables: &[], inputs: &inputs }).unwrap()
}

/// A case is `class|name`, and then `|file` if it has one. `!` before it makes it fail, and `suite>` gives its suite.
fn results(cases: &[&str]) -> TestResults {
    let mut xml = String::from("<testsuites><testsuite>");
    let mut open = "";
    for case in cases {
        let (failure, case) = case.strip_prefix('!').map_or(("", *case), |case| ("<failure/>", case));
        let (suite, case) =
            case.split_once('>').filter(|(suite, _)| !suite.contains('|')).unwrap_or(("", case));
        if suite != std::mem::replace(&mut open, suite) {
            xml += &format!("</testsuite><testsuite name='{suite}'>");
        }
        let [class, name, file] = [0, 1, 2].map(|position| case.split('|').nth(position).unwrap_or(""));
        xml += &format!("<testcase classname='{class}' name='{name}' file='{file}'>{failure}</testcase>");
    }
    let inputs = Inputs::new(Memory::default().with("r.xml", xml + "</testsuite></testsuites>"));
    let mut results = TestResults::default();
    results.add(&Glob::literal(FilePath::new("r.xml")), &inputs).unwrap();
    results
}

/// `expected` has the outcome of each test that the files declare, in order.
#[track_caller]
fn joins(files: &[(&str, &str)], cases: &[&str], expected: &str) {
    let (inventory, results) = (inventory(files, &[]), results(cases));
    let owners = Owners::new(&inventory, &results);
    let outcomes =
        Vec::from_iter(inventory.tests.iter().map(|test| owners.fate(test, None).outcome().name()));
    assert_eq!(outcomes.join(" "), expected, "{cases:?}");
}

const PYTHON: &str = "def test_locks(): pass\n";
const JS: &str = "test('locks', () => {});\n";
const NESTED_JS: &str = "describe('door', () => {\n  test('locks', () => {});\n});\n";
const GO: &str = "func TestNew(t *testing.T) {}\n";
const RUST: &str = "mod tests {\n    #[test]\n    fn locks() {}\n}\n";
const JAVA: &str = "package k;\nclass DoorTest {\n  @Test void locks() {}\n  @Nested class Hot {\n    @Test void locks() {}\n  }\n}\n";

// mustcov: tests result-must-not-count-test-whose-fe7b
#[test]
fn a_part_of_a_name_is_no_name() {
    let longer = ["|unlocks", "|locks_twice", "|door locks", "|locks twice", "|locks (again)", "locks|other"];
    joins(&[("a.js", JS)], &longer, "absent");
    joins(
        &[("a.js", NESTED_JS)],
        &["|lid locks", "|door never locks", "|trapdoor locks", "locks|locks"],
        "absent",
    );
    joins(&[("test_a.py", PYTHON)], &["test_a|test_locks_twice", "test_a|test_locks twice"], "absent");
}

#[test]
fn each_runner_has_its_way_to_give_a_suite() {
    for case in [
        "door locks|door locks",
        "a.js|door &gt; locks",
        "locks|door locks|/ci/a.js",
        "door|locks",
        "door>test|locks",
    ] {
        joins(&[("a.js", &format!("{JS}{NESTED_JS}"))], &[case], "absent passed");
    }
    joins(&[("a.js", &format!("{JS}{NESTED_JS}"))], &["door> locks| locks"], "passed absent");
    joins(&[("src/a.test.ts", JS)], &["|locks|dist/a.test.js"], "passed");
    joins(&[("DoorTest.java", JAVA)], &["k.DoorTest|locks()", "!k.DoorTest$Hot|locks()"], "passed failed");
    let rspec =
        "describe Door, 'when hot' do\n  describe '#call' do\n    it 'locks' do\n    end\n  end\nend\n";
    joins(&[("a_spec.rb", rspec)], &["a_spec|Kiln::Door when hot #call locks|./a_spec.rb"], "passed");
    joins(&[("a_spec.rb", rspec)], &["a_spec|Door when hot .call locks|./a_spec.rb"], "absent");
    let feature = "Feature: Door\n  Rule: Hot\n    Example: locks\n";
    for case in ["Door|Hot: locks", "Door|Hot - locks", "a.Door|locks"] {
        joins(&[("a.feature", feature)], &[case], "passed");
    }
    joins(&[("a_test.go", "func (s *Doors) TestNew() {}\n")], &["kiln|TestDoors/TestNew"], "passed");
    joins(&[("t/door.sh", "#!/bin/sh\n")], &["|t/door.sh"], "passed");
    joins(&[("t/door.sh", "#!/bin/sh\n")], &["door-hot|door-hot"], "absent");
    joins(
        &[("a.js", "describeIf(x)('Node.js', () => {\n  it('says \"a\"', f);\n});")],
        &["Node.js|says &amp;quot;a&amp;quot;|a.js"],
        "passed",
    );
    joins(
        &[("a.js", "it('holds ' + n, f);\nit('drops ' +\n  n, f);")],
        &["|holds 1", "!|drops 1"],
        "passed failed",
    );
    joins(
        &[("test_a.py", &format!("@parameterized.expand(ROWS)\n{PYTHON}"))],
        &["test_a|test_locks_0_a"],
        "passed",
    );
    let boost = "BOOST_AUTO_TEST_SUITE(door)\nBOOST_AUTO_TEST_CASE(locks) {}\n";
    joins(
        &[("a.cc", &(boost.to_owned() + &boost.replace("door", "lid")))],
        &["door|locks", "!lid|locks"],
        "passed failed",
    );
}

// mustcov: tests result-must-not-pass-test-another-f464
#[test]
fn a_test_borrows_no_result_from_elsewhere_even_if_that_is_unknown() {
    joins(
        &[("t/slow/test_a.py", PYTHON)],
        &["t.unit.test_a|test_locks", "t.slow.test_a.TestLid|test_locks"],
        "absent",
    );
    joins(&[("server/a.test.ts", JS)], &["client/a.test.ts|locks", "|locks|/ci/client/a.test.ts"], "absent");
    joins(&[("DoorTest.java", JAVA)], &["l.DoorTest|locks", "k.LidTest|locks"], "absent absent");
    let go = [("go.mod", "module a.org/kiln.go\n"), ("a_test.go", GO), ("door/a_test.go", GO)];
    joins(&go, &["a.org/kiln.go/lid|TestNew", "a.org/kiln.go|TestOld/TestNew"], "absent absent");
    joins(&go, &["a.org/kiln.go|TestNew", "!a.org/kiln.go/door|TestNew"], "passed failed");
    let rust =
        [("Cargo.toml", "[package]\nname = \"kiln-door\"\n"), ("src/lib.rs", RUST), ("src/lid/mod.rs", RUST)];
    joins(&rust, &["shop|tests::locks", "kiln-door|fan::tests::locks"], "absent absent");
    joins(&rust, &["kiln-door|tests::locks", "!kiln-door|lid::tests::locks"], "passed failed");
}

// mustcov: tests equally-well-must-not-pass-either-28c7
#[test]
fn a_result_that_two_tests_can_own_passes_for_neither_and_fails_for_both() {
    let twins = [("a.test.js", JS), ("b.test.js", JS)];
    joins(&twins, &[" locks| locks", " locks| locks"], "absent absent");
    joins(&twins, &["! locks| locks"], "failed failed");
    joins(&twins, &[" locks| locks|a.test.js", "! locks| locks|b.test.js"], "passed failed");
}

#[test]
fn a_placeholder_gets_only_what_no_other_test_spells_out() {
    let source = "test('locks the lid', () => {});\ntest(`locks ${x}`, () => {});\n";
    joins(&[("a.js", source)], &["|locks the lid"], "passed absent");
    joins(&[("a.js", source)], &["!|locks the lid", "|locks a door"], "failed passed");
    joins(&[("a.js", source)], &["!|locks the lid", "|locks the lid", "|locks a door"], "failed failed");
    let rows = "it(row.name, f);\nit.each([1])('rejects %i', f);\n";
    joins(&[("a.js", rows)], &["a.js|accepts a", "!a.js|rejects b"], "failed failed");
    joins(&[("a.js", "test(title, () => {});\n")], &["|spins"], "absent");
    joins(&[("a.js", "test(title, () => {});\n")], &["a.js|spins"], "passed");
}

// mustcov: tests row-test-must-count-against-it-9e2d
#[test]
fn every_row_counts_even_beside_a_result_of_the_very_name() {
    for row in
        ["[1]", " [1]", "(int)[2]", "/wide", "::case_1", "@group", " with data set #0", " - All - #1.2"]
    {
        let [sound, failed] = ["", "!"].map(|mark| format!("{mark}test_a|test_locks{row}"));
        joins(&[("test_a.py", PYTHON)], &[&sound], "passed");
        joins(&[("test_a.py", PYTHON)], &["test_a|test_locks", &failed], "failed");
    }
    joins(&[("a.cc", "TYPED_TEST(Lid, Fits) {}\n")], &["Lid/0|Fits", "!Lid/1|Fits"], "failed");
    let each = format!("{JS}describe.each(['gas'])('%s', () => {{\n  {JS}}});\n");
    joins(&[("a.js", &each)], &[" locks| locks", "!gas locks|gas locks"], "passed failed");
}

// mustcov: tests inherit-it-must-count-own-af0f
#[test]
fn an_heir_runs_a_test_unless_it_overrides_that() {
    let base = ("doors.py", "class Doors:\n    def test_locks(self): pass\n");
    let heirs = ("test_b.py", "class TestGas(doors.Doors): pass\nclass TestHot(TestGas): pass\n");
    joins(&[base, heirs], &["test_b.TestHot|test_locks"], "passed");
    joins(&[base, heirs], &["test_b.TestGas|test_locks", "!test_b.TestHot|test_locks"], "failed");
    let overriding = ("test_b.py", "class TestGas(Doors):\n    def test_locks(self): pass\n");
    joins(&[base, overriding], &["test_b.TestGas|test_locks"], "absent passed");
    let hidden = ("test_b.py", "TestBad = type('TestBad', (Doors,), {})\nclass TestGas(Doors): pass\n");
    joins(&[base, hidden], &["test_b.TestGas|test_locks", "!test_b.TestBad|test_locks"], "failed");
    let testify = "func (s *Doors) TestNew() {}\nfunc (s *Lids) TestNew() {}\n\
                   func TestLongerName(t *testing.T) {\n\tsuite.Run(t, new(Doors))\n}\n";
    joins(&[("a_test.go", testify)], &["kiln|TestLongerName/TestNew"], "passed absent passed");
    let java = "class Doors {\n  @Test void locks() {}\n}\nclass GasTest\n    extends\n    Doors {}\n";
    joins(&[("A.java", java)], &["GasTest|locks()"], "passed");
    let mixin =
        ("a.php", "trait Shuts {\n  public function testShuts() {}\n}\nclass LidTest {\n  use Shuts;\n}\n");
    joins(&[mixin], &["LidTest|testShuts"], "passed");
    let shared = ("doors.js", "export function suite() {\n  it('locks', () => {});\n}\n");
    joins(&[shared], &["a.test.js|gas &gt; locks", "!b.test.js|wood &gt; locks"], "failed");
}

// mustcov: tests class-hook-must-count-against-it-8352
#[test]
fn a_failure_that_is_no_tests_own_counts_against_those_that_it_may_be_about() {
    joins(&[("a.js", JS), ("b.js", JS)], &["a.js|locks", "b.js|locks", "!a.js|a.js"], "failed passed");
    joins(
        &[("a.js", &format!("{JS}{NESTED_JS}"))],
        &["a.js|locks", "a.js|door &gt; locks", "!a.js|door"],
        "passed failed",
    );
    joins(&[("a.js", JS), ("t/test_a.py", PYTHON)], &["!a.js|a.js", "!|t.test_a"], "failed failed");
    let hooked = format!("{JS}describe('door', () => {{\n  afterAll(() => {{}});\n  {JS}}});\n");
    joins(&[("a.js", &hooked)], &["locks|locks", "door locks|door locks", "!a hook|a hook"], "passed failed");
    let python = [("test_a.py", PYTHON), ("test_ab.py", PYTHON)];
    joins(
        &python,
        &["test_a|test_locks", "test_ab|test_locks", "!|tearDownModule (test_a)"],
        "failed passed",
    );
    joins(&[("a_test.go", GO)], &["kiln>kiln|TestNew", "!kiln>|TestMain"], "failed");
    joins(&[("a_test.go", GO)], &["kiln>kiln|TestNew", "!kiln>kiln|TestOfAnotherFile"], "passed");
}

#[test]
fn a_name_in_the_ledger_may_have_its_suite_or_its_file_before_it_and_its_row_after() {
    let in_class = format!("{PYTHON}class TestLid:\n    {PYTHON}");
    let files =
        [("t/test_a.py", &*in_class), ("t/test_b.py", PYTHON), ("a.js", "test('fits %i pots', () => {});")];
    for (name, expected) in [
        (" test_locks ", &[0, 1, 2][..]),
        ("t/test_a.py::TestLid::test_locks", &[1]),
        ("test_a.py::test_locks", &[0]),
        ("t.test_b.test_locks[1]", &[2]),
        ("fits 3 pots", &[3]),
        ("t/test_c.py::test_locks", &[]),
        ("TestDoor#test_locks", &[]),
        ("locks", &[]),
    ] {
        let named = inventory(&files, &[name.to_owned()]);
        assert_eq!(
            Vec::from_iter(named.named(name).iter().map(|named| usize::from(named.test))),
            expected,
            "{name}"
        );
    }
    let (inventory, results) =
        (inventory(&files[1..], &[]), results(&["t.test_b|test_locks[1]", "!t.test_b|test_locks[2]"]));
    let of_row =
        |row| Owners::new(&inventory, &results).fate(&inventory.tests.raw[0], Some(row)).outcome().name();
    assert_eq!(["test_locks[1]", "test_locks[2]", "test_locks["].map(of_row), ["passed", "failed", "absent"]);
}
