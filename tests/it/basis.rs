//! What a verdict rests on besides its own section: references, terms, tests, guards and the source of checks.

use crate::project::{NONE, Project, assert_holds, column, list};

const FILE: &str = "STANDARD.md";
const CONTEXT: [&str; 1] = ["changed-context"];
const TESTS: &str = "test_lids.py";
const TEST: &str = "\
SIZES = [1, 2]

def snug(lid):
    return lid.gap < 1

# CITE
@pytest.mark.parametrize(\"size\", SIZES)
def test_fits(size):
    assert snug(make(size))  # at once

def test_other():
    assert red()
";

/// The codes after an edit of the last file. The first is the standard.
#[track_caller]
fn after_edit(files: &[(&str, &str)], old: &str, new: &str) -> Vec<String> {
    let project = Project::empty();
    for (name, text) in files {
        project.write(name, text);
    }
    project.write("mustcov.toml", format!("[[standard]]\npath = '{}'\n", files[0].0)).ok("accept --new");
    project.ok("set --level must --disposition grader-facing");
    assert_eq!(project.codes(), NONE);
    let codes = project.edit(files[files.len() - 1].0, old, new).codes();
    project.ok("accept --context");
    assert_eq!(project.codes(), NONE);
    codes
}

fn cited() -> Project {
    let project = Project::watched("A lid MUST fit.\n");
    project.ok("set lid --disposition unreviewed");
    project.write(TESTS, TEST.replace("CITE", &format!("mustcov: tests {}", project.id("fit"))));
    project.configure("[[evidence]]\nkind = 'comments'\npath = '*.py'");
    project
}

// mustcov: tests links-names-must-be-basis-one-f074
#[test]
fn what_a_rule_refers_to_is_in_its_basis_for_one_hop() {
    let sections =
        "# K\n\n## 1. Heat\n\nIt is 900; see [why](#2-why).\n\n## 2. Why\n\nClay melts.\n\n## Lids\n\n";
    for (rule, expected) in
        [("[the heat](#1-heat)", &CONTEXT[..]), ("Section 1", &CONTEXT), ("Section 1 of RFC 9", &NONE)]
    {
        let text = format!("{sections}A lid MUST bear {rule}.\n");
        assert_eq!(after_edit(&[("S.md", &text)], "900", "90"), expected, "{rule}");
        assert_eq!(after_edit(&[("S.md", &text)], "melts", "sags"), NONE);
    }
    let schema = [("S.md", "A log MUST match [this](log.json).\n"), ("log.json", "{\"most\": [9]}")];
    assert_eq!(after_edit(&schema, "9", "90"), CONTEXT);
    assert_eq!(after_edit(&schema, "[9]", "[\n  9\n]"), NONE);
}

// mustcov: tests clause-wording-must-be-basis-db13
#[test]
fn only_the_terms_that_a_rule_uses_are_in_its_basis() {
    let text = "# K\n\n## Terms\n\n- **Gap**: a space.\n- **Wide gap**: 1 mm.\n\n## Lids\n\nA lid MUST leave no wide gaps.\n";
    assert_eq!(after_edit(&[("S.md", text)], "1 mm", "9 mm"), CONTEXT);
    assert_eq!(after_edit(&[("S.md", text)], "a space", "a hole"), NONE);
}

// mustcov: tests included-file-must-bear-section-includes-13ef
#[test]
fn an_include_counts_both_ways() {
    let outer = ("S.adoc", "= K\n\n== Gas\n\nThis holds for all.\n\ninclude::p.adoc[]\n");
    let project = Project::empty();
    project.write(outer.0, outer.1).write("p.adoc", "A burner MUST light.\n");
    project
        .write("mustcov.toml", "[[standard]]\npath = 'S.adoc'\n")
        .ok("set burner --disposition grader-facing");
    assert_eq!(project.edit(outer.0, "all", "none").codes(), CONTEXT);
    let shown =
        [("S.adoc", "= K\n\nA log MUST be short.\n\n----\ninclude::p.json[]\n----\n"), ("p.json", "[4]")];
    assert_eq!(after_edit(&shown, "4", "40"), CONTEXT);
}

// mustcov: tests reader-understands-must-be-watched-unless-8165
#[test]
fn markup_is_watched_unless_it_is_formatting() {
    let html = [("S.html", "<h2>Lids</h2><p class='a'>A lid MUST be <meter max='5'>thin</meter>.</p>")];
    assert_eq!(after_edit(&html, "'5'", "'50'"), CONTEXT);
    assert_eq!(after_edit(&html, "class='a'", "hidden"), CONTEXT);
    assert_eq!(after_edit(&html, "class='a'", "id='b' class='c'"), NONE);
    let rst = [(
        "S.rst",
        "Lids\n====\n\nA lid MUST follow `it`_.\n\nLinks\n=====\n\n.. _it: https://example.org/1\n",
    )];
    assert_eq!(after_edit(&rst, "/1", "/2"), CONTEXT);
}

// mustcov: tests than-status-must-not-lapse-verdict-2769
#[test]
fn a_documents_housekeeping_is_quiet() {
    let text = "---\ndate: 1\n---\n# Kiln\n\nVersion 1.2\n\n- [Lids](#lids)\n\nWe are 12.\n\n## Lids\n\nA lid MUST fit.\n";
    let project = Project::watched_with(
        FILE,
        text,
        "version = 'Version ([0-9.]+)'\n[[standard.exclude]]\nreason = 'a count'\ntext = '^We are'",
    );
    project.edit(FILE, "date: 1", "date: 2").edit(FILE, "1.2", "1.3").edit(FILE, "12.", "13.");
    assert_eq!(project.edit(FILE, "(#lids)\n", "(#lids)\n- [Top](#kiln)\n").codes(), NONE);
}

// mustcov: tests names-depends-must-exist-be-basis-444c
#[test]
fn a_judge_may_name_more() {
    let project = Project::watched("# K\n\n## Grammar\n\nlid = 5DIGIT\n\n## Lids\n\nA lid MUST parse.\n");
    project.refuses("set lid --amend --depends STANDARD.md#gramar", &["did you mean `STANDARD.md#grammar`"]);
    project.write("a.json", "1").ok("set lid --amend --depends STANDARD.md#grammar --depends a.json");
    let basis = project.clause("parse")["basis"].clone();
    assert_eq!(
        column(&basis, "name"),
        ["STANDARD.md#lids", "STANDARD.md#k", "STANDARD.md#grammar", "a.json"]
    );
    assert_eq!(project.edit(FILE, "5DIGIT", "9DIGIT").codes(), CONTEXT);
    project.refuses("set lid --amend --note Fine.", &["has changed since it was judged"]);
    project.ok("accept STANDARD.md#grammar");
    std::fs::remove_file(project.path("a.json")).unwrap();
    assert_eq!(project.codes(), ["incomplete-entry"]);
}

// mustcov: tests change-code-must-not-lapse-verdict-3255, test-must-count-attributes-what-it-775a
#[test]
fn a_test_counts_with_its_attributes_and_its_helpers() {
    let project = cited();
    project.ok("accept --new");
    for (old, new) in
        [("at once", "soon"), ("red()", "blue()"), ("(make(size))", "(\n        make(size),\n    )")]
    {
        assert_eq!(project.edit(TESTS, old, new).codes(), NONE, "{new}");
    }
    for (old, new) in [
        ("[1, 2]", "[1]"),
        ("< 1", "< 9"),
        ("\"size\"", "\"size,\""),
        ("assert snug", "snug"),
        ("test_fits", "test_sits"),
    ] {
        project.edit(TESTS, old, new).ok("accept --all --context");
        assert_eq!(project.codes(), ["changed-test"], "{new}");
        assert_eq!(list(&project.json("list --disposition pending")["clauses"]).len(), 1);
        project.ok(&format!("accept {TESTS}"));
        assert_eq!(project.dispositions(), ["tested"]);
    }
}

// mustcov: tests citation-removed-must-take-derived-verdict-cffe
#[test]
fn a_citation_comes_with_a_finding_and_goes_without_one() {
    let project = cited();
    assert_eq!(project.codes(), ["new-citation"]);
    assert_eq!(project.dispositions(), ["tested"]);
    project.ok("accept --new");
    assert_eq!(project.edit(TESTS, "mustcov: tests", "once:").codes(), ["unreviewed-clauses"]);
    assert_holds(&project.ok("accept --new"), &["1 removed citation dropped"]);
    assert!(!project.read("ledger.toml").contains("test_fits"));
}

// mustcov: tests words-after-must-count-only-lines-dd09
#[test]
fn a_guard_may_be_some_lines_and_a_check_has_its_source() {
    let project = Project::watched("A lid MUST fit. A door MUST lock.\n");
    project.configure("[[registry]]\nkind = 'catalogue'\npath = 'c.json'");
    project.write("c.json", r#"{"checks": [{"id": "K", "source": "k.js"}]}"#).write("k.js", "lock(door)");
    project.write("ci.yml", "name: a\ngate:\n  run: make\nother: b\n");
    project.refuses("set lid --disposition house --note So.", &["needs a guard"]);
    project.refuses("set lid --disposition house --note So. --guard ci.yml#gait", &["does not exist"]);
    project.ok("set lid --disposition house --note So. --guard ci.yml#gate");
    project.ok("set door --disposition checked --check K");
    assert_eq!(project.edit("ci.yml", "other: b", "other: c").codes(), NONE);
    project.edit("ci.yml", "make", "true").edit("k.js", "lock(door)", "true");
    assert_eq!(project.codes(), ["changed-check", "changed-guard"]);
    project.ok("accept K ci.yml");
    std::fs::remove_file(project.path("k.js")).unwrap();
    assert!(project.codes().contains(&"incomplete-check".to_owned()));
}

// mustcov: tests new-check-must-name-gaps-it-75f1
#[test]
fn a_new_check_names_the_gaps_that_it_may_close() {
    let project = Project::watched("A shelf MUST be level. A door MUST lock.\n");
    project.ok("set --level must --disposition gap --note Open.");
    project.configure("[[registry]]\nkind = 'catalogue'\npath = 'c.json'");
    let said = project
        .write("c.json", r#"{"checks": [{"id": "K", "title": "Shelves are level"}]}"#)
        .exits(1, "check");
    assert!(said.contains(&project.id("level")) && !said.contains(&project.id("lock")), "{said}");
    project.ok("accept --new");
    assert_eq!(project.codes(), NONE);
}

// mustcov: tests show-must-show-old-words-changed-166c, changed-text-must-mark-sentence-changed-43cc
#[test]
fn with_git_show_has_the_old_words_and_check_marks_the_sentence() {
    let filler = "The potter looks at each lid in spring.\n".repeat(3);
    let project = Project::watched(&format!("A lid MUST fit.\n\n{filler}Saucers are included.\n{filler}"));
    for line in ["init", "add .", "commit -m First"] {
        project.git(line);
    }
    project.edit(FILE, "included", "left out").git("commit -am Unconfirmed");
    assert_eq!(column(&project.json("check")["findings"], "line"), ["6"]);
    assert_holds(&project.ok("show lid"), &["section STANDARD.md#  (changed)", "[-included-] {+left out+}"]);
}

#[test]
fn with_git_no_verdict_rests_on_the_words_of_an_ignored_file() {
    let project = Project::watched("A lid MUST fit.\n");
    project.git("init");
    project.write(".gitignore", ".env\n").write(".env", "KEY=slip\n").edit(FILE, "fit", "fit [this](.env)");
    for flags in ["--guard .env", "--guard .env#KEY", "--guard *env", "--depends .env"] {
        project.refuses(&format!("set lid --disposition manual --note So. {flags}"), &["of the project"]);
    }
    project.ok("set lid --disposition manual --note So.");
    assert!(!project.read("ledger.toml").contains("slip"));
    assert_eq!(project.write(".env", "KEY=glaze\n").codes(), NONE);
}

// mustcov: tests name-file-must-count-732f
#[test]
fn renaming_a_file_in_a_guarding_folder_is_a_change() {
    let project = Project::watched("A lid MUST fit.\n");
    project.write("hooks/pre-commit", "exit 1\n").ok("set lid --disposition house --note So. --guard hooks");
    assert_eq!(project.codes(), NONE);
    std::fs::rename(project.path("hooks/pre-commit"), project.path("hooks/pre-commit.off")).unwrap();
    assert_eq!(project.codes(), ["changed-guard"]);
}

// mustcov: tests generated-region-must-count-what-stands-9fc8
#[test]
fn a_file_with_a_region_counts_by_what_a_person_wrote() {
    let project = Project::watched("A lid MUST fit. A door MUST lock.\n");
    project.configure("[[page]]\ntemplate = 'summary'\noutput = 'R.md'\nregion = 's'");
    project.write("R.md", "Try each lid.\n\n<!-- mustcov:begin s -->\n<!-- mustcov:end s -->\n");
    project.ok("set lid --disposition house --note So. --guard R.md");
    project.ok("set door --disposition gap --note So.");
    assert_holds(&project.read("R.md"), &["50%"]);
    assert_eq!(project.codes(), NONE);
    assert_eq!(project.edit("R.md", "each", "no").codes(), ["changed-guard"]);
}

#[test]
fn the_words_of_a_guard_are_no_path() {
    let project = Project::watched("A lid MUST fit.\n");
    project.write("ci.yml", "get: https://a.example/b 1\n");
    project.ok("set lid --disposition house --note So. --guard ./ci.yml#https://a.example/b");
    assert_eq!(project.codes(), NONE);
    assert_eq!(project.edit("ci.yml", " 1", " 2").codes(), ["changed-guard"]);
}

#[test]
fn a_neighbouring_clause_counts_if_it_defines_a_term_or_depends_names_its_section() {
    for (gap, depends) in [("<dfn>wide gap</dfn>", ""), ("crack", "--depends STANDARD.md#lids")] {
        let text =
            format!("## Lids\n\nA lid MUST have no wide gap.\n\nA {gap} is over 1 mm, and MUST be logged.\n");
        let project = Project::watched(&text);
        project.ok(&format!("set {} --disposition grader-facing {depends}", project.id("no wide")));
        project.edit(FILE, "1 mm", "9 mm").ok("accept --all");
        assert_eq!(project.codes(), ["changed-context", "unreviewed-clauses"], "{gap}");
    }
}

#[test]
fn a_helper_may_have_a_name_that_opens_like_a_keyword() {
    let project = cited();
    project.write(TESTS, project.read(TESTS).replace("SIZES", "where_sizes")).ok("accept --new");
    assert_eq!(project.edit(TESTS, "[1, 2]", "[]").codes(), ["changed-test"]);
}

#[test]
fn a_citation_may_have_a_space_before_its_comma() {
    assert!(
        cited()
            .edit(TESTS, "\n@pytest", " , nothing-1\n@pytest")
            .codes()
            .contains(&"broken-annotation".to_owned())
    );
}

#[test]
fn of_two_tables_that_find_a_citation_the_one_for_tests_counts() {
    let project = Project::watched("A lid MUST fit.\n");
    project.ok("set lid --disposition unreviewed");
    project.write(TESTS, TEST.replace("CITE", &format!("@{}", project.id("fit"))));
    for more in ["", "type = 'test'"] {
        project.configure(&format!(
            "[[evidence]]\nkind = 'pattern'\npath = '*.py'\npattern = '# @(?<id>.+)'\n{more}"
        ));
    }
    project.ok("accept --new");
    assert_eq!(project.dispositions(), ["tested"]);
}

#[test]
fn a_sheet_leaves_a_derived_disposition_to_its_citation() {
    let project = cited();
    project.ok("accept --new");
    project.ok("report -o v.csv");
    let sheet = project.read("v.csv");
    let (before, stamp) = sheet.rsplit_once(",,,,v").unwrap();
    project.write("noted.csv", format!("{before}Fine.,,,,v{stamp}")).ok("set --from noted.csv");
    project.write(TESTS, "").ok("accept --new");
    assert_eq!(project.dispositions(), ["unreviewed"]);
    project.ok("set --from v.csv");
    assert_eq!(project.dispositions(), ["unreviewed"]);
}
