//! Tests in the source, and their results.

use crate::evidence::with_evidence;
use crate::project::*;

const TESTS: &str = "src/test_pots.py";
const FAILED: &str = "<failure/>";
const SKIPPED: &str = "<skipped/>";

/// `test_wedged` and `test_kneaded` cite the first clause, and `test_lead` the last.
fn cited() -> Project {
    let project = with_evidence("comments");
    let test = |words, name| format!("# mustcov: tests {}\ndef test_{name}(): pass\n\n", project.id(words));
    let tests = [test("wedged", "wedged"), test("wedged", "kneaded"), test("lead", "lead")];
    project.write(TESTS, tests.concat()).ok("accept --new");
    project.ok("update");
    project
}

/// Writes `r.xml`. Each case is the end of a name, and its content.
fn ran<'a>(project: &'a Project, cases: &[(&str, &str)]) -> &'a Project {
    let case = |(name, content): &(&str, &str)| {
        format!("<testcase classname='src.test_pots' name='test_{name}'>{content}</testcase>")
    };
    project.write("r.xml", format!("<testsuite>{}</testsuite>", cases.iter().map(case).collect::<String>()))
}

// mustcov: tests test-runs-must-not-give-disposition-23da
#[test]
fn a_citation_whose_test_is_gone_or_skipped_gives_no_disposition() {
    assert_eq!(column(&cited().clause("lead")["evidence"], "test"), ["test_lead"]);
    for edited in ["", "# def test_lead(): pass", "@pytest.mark.skip\ndef test_lead(): pass"] {
        let project = cited();
        project.edit(TESTS, "def test_lead(): pass", edited);
        assert_eq!(project.codes(), ["unbound-citation"], "{edited}");
        assert_eq!(project.dispositions(), ["tested", "unreviewed", "unreviewed"]);
    }
}

#[test]
fn a_program_is_a_test_only_if_no_test_follows_its_main() {
    let project = with_evidence("comments");
    let program = format!("// mustcov: tests {}\n\nint main(void) {{}}\n", project.id("lead"));
    assert_eq!(
        column(&project.write("src/lead_test.c", program).clause("lead")["evidence"], "test"),
        ["lead_test"]
    );
    project.append("src/lead_test.c", "\nTEST(Glaze, Shines) {}\n");
    assert!(project.codes().contains(&"unbound-citation".to_owned()));
}

// mustcov: tests clause-outcome-must-be-worst-result-046c
#[test]
fn the_outcome_is_the_worst_of_a_clauses_tests() {
    let project = cited();
    for (cases, outcome) in [
        (&[("wedged", ""), ("kneaded", "")][..], "passed"),
        (&[("wedged", "")], "absent"),
        (&[("wedged", SKIPPED)], "skipped"),
        (&[("wedged", SKIPPED), ("kneaded[1]", ""), ("kneaded[2]", FAILED)], "failed"),
    ] {
        ran(&project, &[cases, &[("lead", "")]].concat());
        let outcomes = column(&project.json("report --junit r.xml")["clauses"], "outcome");
        assert_eq!(outcomes, [outcome, "null", "passed"]);
        project.exits(if outcome == "passed" { 0 } else { 1 }, "check --junit r.xml");
    }
    let failed = project.json("list --junit r.xml --outcome failed");
    assert_eq!(column(&failed["clauses"], "id"), [project.id("wedged")]);
    assert_holds(
        &project.ok(&format!("show {} --junit r.xml", project.id("wedged"))),
        &["skipped", "failed"],
    );
    assert_holds(&project.ok("report --format csv --junit r.xml"), &[",outcome,", ",failed,"]);
    assert_holds(
        &project.ok("report --format html --junit r.xml"),
        &["<b>1 passing</b> of 2 tested clauses"],
    );
    project.refuses("list --outcome failed", &["--junit"]);
}

// mustcov: tests line-check-must-say-how-many-6479
#[test]
fn the_closing_line_says_how_far_the_tests_are_confirmed() {
    let project = cited();
    ran(
        &project,
        &[("wedged", ""), ("kneaded", ""), ("lead", "<failure message='Too sweet.'>at 3 &lt; 4</failure>")],
    );
    assert_holds(
        &project.exits(1, "check --junit r.xml"),
        &[
            "src/test_pots.py:7",
            "it said: Too sweet.",
            "at 3 < 4",
            "1 of 2 tested clauses has a passing test.",
        ],
    );
}

// mustcov: tests set-must-refuse-test-no-evidence-12d3
#[test]
fn a_named_test_has_to_be_in_the_source() {
    let project = cited();
    let set = format!("set {} --disposition tested --test src/test_pots.py::test_dry", project.id("dry"));
    project.refuses(&set, &["is in none of the evidence files"]);
    Project::watched(STANDARD).refuses(&set, &["is in none of the evidence files"]);
    project.append(TESTS, "def test_dry(): pass\n").ok(&set);
    assert_eq!(project.codes(), NONE);
    project.edit(TESTS, "def test_dry", "def test_wet");
    ran(&project, &[("wedged", ""), ("kneaded", ""), ("lead", ""), ("dry", "")]);
    assert_holds(&project.exits(1, "check --junit r.xml"), &["error[missing-test]"]);
    project.edit(TESTS, "def test_wet", "def test_dry");
    assert_eq!(
        project.edit(TESTS, "def test_dry", "@unittest.skip('a')\ndef test_dry").codes(),
        ["missing-test"]
    );
}

// mustcov: tests test-must-be-enough-disposition-partial-d22c
#[test]
fn a_test_may_show_only_a_part_and_still_has_to_pass() {
    let project = cited();
    let judge = |words| format!("set {} --disposition partial --note 'Only white glaze.'", project.id(words));
    project.refuses(&judge("dry"), &["needs a check or a test"]);
    project.ok(&judge("lead"));
    project.ok("update");
    ran(&project, &[("wedged", ""), ("kneaded", ""), ("lead", FAILED)]);
    assert_holds(&project.exits(1, "check --junit r.xml"), &["`test_lead` failed"]);
    assert_holds(&project.ok("check"), &["1 of 3 enforced"]);
}

// mustcov: tests results-must-not-enter-page-1d7a
#[test]
fn results_leave_a_page_as_it_is() {
    let project = cited();
    project.write("own.j2", "{{ clauses | map(attribute='outcome') | select | list | length }}\n");
    project.configure("[[page]]\ntemplate = 'own.j2'\noutput = 'own.txt'").ok("update");
    assert_eq!(project.read("own.txt"), "0\n");
    ran(&project, &[("wedged", ""), ("kneaded", ""), ("lead", "")]).ok("check --junit r.xml");
}

#[test]
fn a_folder_yields_its_junit_files_and_a_status_attribute_counts() {
    let project = cited();
    let results = ran(&project, &[("wedged", ""), ("kneaded", ""), ("lead", "")]).read("r.xml");
    project
        .write("r/TEST-a.xml", &results)
        .write("r/a.txt", "Tests run: 3 <testsuite")
        .write("r/pom.xml", "<project/>");
    project.ok("check --junit r");
    project.write("r/TEST-a.xml", results.replace("name='test_lead'", "name='test_lead' status='notrun'"));
    assert_holds(&project.exits(1, "check --junit r"), &["`test_lead` was skipped"]);
}

// mustcov: tests test-case-must-be-refused-dc90
#[test]
fn results_that_are_malformed_or_hold_no_case_are_refused() {
    let project = cited();
    let sound = ran(&project, &[("lead", "")]).read("r.xml");
    let entity = r#"<!DOCTYPE a [<!ENTITY e "test_kit">]><testsuite><testcase name="&e;"/></testsuite>"#;
    for bad in ["<testsuite><testcase name='a'>", "<testsuite na", "<html/>", "", entity] {
        project.write("r/b.xml", bad).refuses("check --junit r/b.xml", &["r/b.xml:1", "no JUnit XML"]);
    }
    for command in ["check", "report", "list"] {
        project.write("r/b.xml", "<testsuites tests='0'/>");
        project
            .refuses(&format!("{command} --junit r.xml --junit r/b.xml"), &["`r/b.xml` holds no test case"]);
    }
    // A runner that crashed leaves such a file beside the sound ones.
    for cut_off in ["<testsuite><testcase name='a'>", "<testsuite na", "<?xml version='1.0'?>\n<tests", ""] {
        project.write("r/a.xml", &sound).write("r/b.xml", cut_off).refuses("check --junit r", &["r/b.xml"]);
    }
}

#[test]
fn results_as_nextest_pytest_and_surefire_name_them() {
    let project = with_evidence("comments");
    project
        .write("src/Cargo.toml", "[package]\nname = 'shop'\n")
        .write("src/tests/it/glaze.rs", "#[test]\nfn lead() {}\n");
    project.write("src/t.py", "def test_kit(): pass\n");
    project.write("src/KitTest.java", "package a;\nclass KitTest {\n  @Test void reads(int a) {}\n}\n");
    project.ok(&format!(
        "set {} --disposition tested --test shop::it::glaze::lead --test test_kit --test a.KitTest::reads",
        project.id("lead")
    ));
    project.ok("update");
    let nextest = r#"<?xml version="1.0"?><testsuites><testsuite><testcase name="glaze::lead" classname="shop::it"><flakyFailure/></testcase></testsuite></testsuites>"#;
    let others = r#"<testsuite><testcase classname="src.t" name="test_kit[a&amp;b]"/><testcase classname="src.t" name="test_kit[c]">BODY</testcase><testcase classname="a.KitTest" name="reads(int)[1]"/></testsuite>"#;
    project.write("r/a.xml", nextest).write("r/b.xml", others).ok("check --junit r/a.xml --junit r/b.xml");
    assert_holds(
        &project.exits(1, "check --junit r/b.xml"),
        &["`shop::it::glaze::lead` is not among the results"],
    );
    for (body, words) in [("<error/>", "`test_kit` failed"), ("<skipped/>", "`test_kit` was skipped")] {
        assert_holds(
            &project.write("r/b.xml", others.replace("BODY", body)).exits(1, "check --junit 'r/*.xml'"),
            &[words],
        );
    }
}

// mustcov: tests assert-releasable-must-not-ask-results-5153
#[test]
fn a_release_needs_a_result_for_each_tested_clause() {
    let project = cited();
    project.ok("check");
    mustcov::assert_releasable(project.path(""));
    assert_holds(
        &project.exits(1, "check --release"),
        &["error[unconfirmed]", "2 clauses", "`--junit FILE`"],
    );
    ran(&project, &[("wedged", ""), ("kneaded", ""), ("lead", "")]).ok("check --release --junit r.xml");
}

// mustcov: tests not-pass-must-not-hold-up-7b30
#[test]
fn a_failing_test_holds_up_no_floor_even_if_it_is_allowed() {
    let project = cited();
    project.edit("mustcov.toml", "[findings]", "[findings]\nfailing-test = 'allow'");
    let all = project.enforced();
    ran(&project, &[("wedged", ""), ("kneaded", ""), ("lead", FAILED)]);
    assert_holds(&project.ok("check --junit r.xml"), &[&format!("{} of 3 enforced", all - 1)]);
    for line in ["check --junit r.xml", "report --junit r.xml"] {
        assert_eq!(project.json(line)["standards"][0]["levels"]["must"]["enforced"], all - 1);
    }
    assert_holds(&project.ok("report --format html --junit r.xml"), &[&format!("</b> {} of the 3", all - 1)]);
    project.edit("mustcov.toml", "[gate]", &format!("[gate]\nmin = {{ enforced = {all} }}")).ok("check");
    assert_holds(&project.exits(1, "check --junit r.xml"), &["error[under-floor]"]);
}

// mustcov: tests but-name-must-count-test-whose-e5ab
#[test]
fn a_result_with_nothing_but_a_name_counts_only_for_the_sole_test_of_that_name() {
    let project = cited();
    project.write("r.xml", "<testsuite><testcase name='test_lead'/></testsuite>");
    let outcome = || text(&project.json("report --junit r.xml")["clauses"][2]["outcome"]);
    assert_eq!(outcome(), "passed");
    project.write("src/test_tiles.py", "def test_lead(): pass\n");
    assert_eq!(outcome(), "absent");
}

// mustcov: tests declares-must-find-tests-pattern-matches-5dce
#[test]
fn a_project_declares_the_tests_that_mustcov_does_not_know() {
    let project = with_evidence("comments");
    let source = format!(
        "// mustcov: tests {}\n@MainActor\nfunc testLead() {{\n    check()\n}}\n",
        project.id("lead")
    );
    project.write("src/Pots.swift", source);
    assert_holds(&project.exits(1, "check"), &["error[unbound-citation]", "`declares`"]);
    project.configure("declares = 'func (?<name>test\\w+)'").ok("accept --new");
    project.write("r.xml", "<testsuite><testcase classname='Pots' name='testLead()'/></testsuite>");
    assert_eq!(project.json("report --junit r.xml")["clauses"][2]["outcome"], "passed");
    assert_eq!(project.edit("src/Pots.swift", "check()", "skip()").codes(), ["changed-test"]);
    assert_eq!(project.edit("src/Pots.swift", "func", "// func").codes(), ["unbound-citation"]);
    project.edit("mustcov.toml", "?<name>", "").refuses("check", &["has no group `name`"]);
}

#[test]
fn a_case_in_a_data_file_has_the_results_of_its_row() {
    let project = with_evidence("comments");
    project
        .configure("declares = '- name: (?<name>.+)'")
        .write("src/test_all.py", "def test_each_case(): pass\n");
    project.write(
        "src/cases.yaml",
        format!("# mustcov: tests {}\n- name: lead\n  tin: 1\n", project.id("lead")),
    );
    for (case, outcome) in [
        ("classname='src.test_all' name='test_each_case[lead]'>", "passed"),
        ("classname='all.test.js' name='lead'><failure/>", "failed"),
        (
            "classname='pots' name='TestCases/lead'><properties><property name='fail'/></properties>",
            "skipped",
        ),
        ("classname='src.test_all' name='test_each_case[lead free]'>", "absent"),
    ] {
        project.write("r.xml", format!("<testsuite><testcase {case}</testcase></testsuite>"));
        assert_eq!(project.json("report --junit r.xml")["clauses"][2]["outcome"], outcome, "{case}");
    }
}

// mustcov: tests implication-must-not-give-tested-d4b5
#[test]
fn a_quote_gives_tested_only_by_a_test() {
    for (kind, below, disposition, codes) in [
        ("test", "#[test]\nfn lead() {}", "tested", &["new-citation"][..]),
        ("test", "fn lead() {}", "unreviewed", &["unbound-citation"]),
        ("implication", "#[test]\nfn lead() {}", "implemented", &[]),
    ] {
        let project = with_evidence("duvet");
        project.write(
            "src/a.rs",
            format!("//= STANDARD.md#2-glaze\n//= type={kind}\n//# Glaze MUST be free of lead.\n{below}\n"),
        );
        assert_eq!(project.dispositions()[2], disposition);
        assert_eq!(project.codes(), codes);
    }
}
