//! The standard's own ids, and citations by pattern.

use crate::project::*;

const DOOR: &str = "A door MUST lock.";
const LID: &str = "A lid MUST fit.";
const FAN: &str = "Fans MUST spin slowly.";
const LABEL: &str = r"label = 'Rule[ -](?<label>[\d.]*\d)'";
const PATTERN: &str = r"
[[evidence]]
kind = 'pattern'
path = 't/*'
pattern = '[Rr]ule[ _](?<id>[\d._]*\d)'
type = 'test'";

fn numbered(rules: &[&str]) -> String {
    let sections = rules.iter().zip(1..).map(|(rule, number)| format!("## Rule 1.{number}\n\n{rule}\n\n"));
    format!("# Kilns\n\n{}", sections.collect::<String>())
}

fn cited_from(file: &str, source: &str) -> Project {
    let project = Project::empty();
    let config = format!("[[standard]]\npath = 'STANDARD.md'\n{LABEL}\n{PATTERN}");
    project.write("mustcov.toml", config).write("STANDARD.md", numbered(&[DOOR, LID])).write(file, source);
    project.ok("accept --new");
    project
}

// mustcov: tests label-must-name-clause-has-it-998c
#[test]
fn a_label_is_found_in_the_text_a_stem_an_anchor_or_a_heading() {
    let standard = "# K\n\n[Rule 7] A pot MUST dry.\n\nRule 8 kilns MUST:\n\n- vent\n- cool\n\n\
                    <a id=\"Rule-9\"></a>Clay MUST rest.\n\n## Rule 1\n\nAs in Rule 2, a lid MUST fit.\n\n\
                    ## Rule 2\n\nIt MUST be blue.\n";
    let project = Project::watched_with("STANDARD.md", standard, LABEL);
    assert_eq!(column(&project.json("report")["clauses"], "label"), ["7", "8", "8", "8", "9", "1", "2"]);
    project.ok("set 8 --disposition gap --note Later.");
    assert_eq!(project.dispositions()[..5], ["manual", "list-stem", "gap", "gap", "manual"]);
    assert_eq!(column(&project.json("show 8")["clauses"], "text")[1..], ["vent", "cool"]);
    assert_holds(&project.ok("report --format csv"), &[",note,label,", ",Later.,8,"]);
}

// mustcov: tests renumbering-must-be-move-no-change-5a17
#[test]
fn a_renumbering_is_a_move() {
    let project = Project::watched_with("STANDARD.md", &numbered(&[DOOR, LID]), LABEL);
    project.write("STANDARD.md", numbered(&[FAN, DOOR, LID]));
    assert_eq!(project.codes(), ["moved-clause", "moved-clause", "unmapped-clause"]);
    project.ok("accept --new --moved");
    assert_eq!(project.dispositions(), ["unreviewed", "manual", "manual"]);
    assert_eq!(project.codes(), ["unreviewed-clauses"]);
}

// mustcov: tests renumbering-must-be-move-no-change-5a17
#[test]
fn a_label_in_the_text_may_change_but_no_other_word() {
    let project = Project::watched_with("STANDARD.md", "Rule 1: A lid MUST fit as in Rule 5.\n", LABEL);
    assert_eq!(project.edit("STANDARD.md", "Rule 1", "Rule 2").codes(), ["moved-clause"]);
    assert_eq!(project.edit("STANDARD.md", "Rule 5", "Rule 6").codes(), ["changed-clause"]);
}

// mustcov: tests bulk-accept-must-not-settle-cited-e442
#[test]
fn a_cited_label_that_changes_hands_waits_for_a_person() {
    let project = cited_from("t/a.py", "# rule 1.1\ndef test_door(): pass\n");
    let door = project.id("door");
    project.write("STANDARD.md", numbered(&[FAN, DOOR, LID])).ok("accept --all");
    assert_eq!(project.codes(), ["relabelled-clause", "unmapped-clause", "unreviewed-clauses"]);
    assert_eq!(project.dispositions()[1], "-");
    project.edit("t/a.py", "1.1", "1.2").ok(&format!("accept {door} --new"));
    assert_eq!(project.dispositions(), ["unreviewed", "tested", "unreviewed"]);
    assert_eq!(project.codes(), ["unreviewed-clauses"]);
}

#[test]
fn a_relabelled_clause_is_a_loss_once_nothing_else_fails_for_it() {
    let project = cited_from("t/a.py", "# rule 1.2\ndef test_lid(): pass\n");
    project.configure("[gate]\nmin = { tested = 1 }");
    project.edit("STANDARD.md", "1.2", "1.3").edit("t/a.py", "1.2", "1.3");
    assert_eq!(project.codes(), ["relabelled-clause", "unreviewed-clauses"]);
    project.configure("[findings]\nrelabelled-clause = 'allow'");
    assert_eq!(project.codes(), ["under-floor", "unreviewed-clauses"]);
}

// mustcov: tests pattern-citation-must-be-bound-test-0605
#[test]
fn a_pattern_cites_from_a_tag_a_name_or_a_suite() {
    for (file, source) in [
        ("t/a.feature", "Feature: F\n\n  @rule_1.2\n  Scenario: Lid\n    Given one\n"),
        ("t/a_test.go", "package a\n\nfunc TestRule_1_2(t *testing.T) {\n}\n"),
        ("t/a.test.js", "describe('Rule 1.2', () => {\n  it('fits', () => {});\n});\n"),
    ] {
        assert_eq!(cited_from(file, source).dispositions(), ["unreviewed", "tested"], "{file}");
    }
    let skipped =
        cited_from("t/a.test.js", "describe('Rule 1.2', () => {\n  it.skip('fits', () => {});\n});\n");
    assert_eq!(skipped.codes(), ["unbound-citation", "unreviewed-clauses"]);
    assert_eq!(
        cited_from("t/a.sh", "#!/bin/sh\n# rule 3\n").codes(),
        ["broken-annotation", "unreviewed-clauses"]
    );
    assert_eq!(cited_from("t/a.sh", "# none\n").codes(), ["unreviewed-clauses", "unused-pattern"]);
}

// mustcov: tests pattern-citation-must-be-bound-test-0605
#[test]
fn every_test_of_a_cited_suite_has_to_pass() {
    let suite = "describe('Rule 1.2', () => {\n  it('fits', () => {});\n  it('seals', () => {});\n});\n";
    let results = r#"<testsuite><testcase name="Rule 1.2 fits"/>
                     <testcase name="Rule 1.2 seals"><failure/></testcase></testsuite>"#;
    let project = cited_from("t/a.test.js", suite);
    assert_holds(
        &project.write("junit.xml", results).exits(1, "check --junit junit.xml"),
        &["`seals` failed"],
    );
}

#[test]
fn a_pattern_needs_its_group() {
    let project = cited_from("t/a.sh", "# rule 1.1\n");
    project.edit("mustcov.toml", "?<id>", "").refuses("check", &["mustcov.toml:8", "no group `id`"]);
}

#[test]
fn adding_a_label_pattern_keeps_the_verdicts_for_one_accept() {
    let project =
        Project::watched("# Spec\n\n## Rule 1.7\n\nA lid MUST fit.\n\n## Rule 1.8\n\nA fan MUST spin.\n");
    project.edit("mustcov.toml", "path =", "label = 'Rule (?<label>[\\d.]*\\d)'\npath =");
    assert_eq!(project.codes(), ["changed-context", "moved-clause", "moved-clause"]);
    project.ok("accept --context");
    assert_eq!(project.dispositions(), ["manual"; 2]);
    project.ok("check --release");
}

// mustcov: tests only-mentions-must-not-become-label-70c7
#[test]
fn a_label_is_the_rules_own() {
    for (standard, expected) in [
        ("As R-2 says, a lid MUST fit.", "null"),
        ("R-1: As R-2 says, a lid MUST fit.", "R-1"),
        ("As R-2 says, a lid MUST fit (R-1).", "R-1"),
        ("## R-1\n\nA lid MUST fit as in R-2.", "R-1"),
        ("## R-1\n\nA lid MUST fit ([R-2](#r-2)).", "R-1"),
        ("| Id | Rule |\n|-|-|\n| R-1 | Unlike in R-2, a lid MUST fit. |", "R-1"),
        ("- **R-1** Lids\n\n  Unlike in R-2, a lid MUST fit.", "R-1"),
        ("r[R-1]\n\nA lid MUST fit.", "R-1"),
        ("<p data-req=R-1>A lid MUST fit.</p>", "R-1"),
    ] {
        let project = Project::watched_with("a.md", standard, r"label = 'R-\d'");
        assert_eq!(column(&project.json("report")["clauses"], "label"), [expected], "{standard}");
    }
}

// mustcov: tests two-places-must-not-name-clause-5b12
#[test]
fn a_label_that_two_rules_have_needs_a_path() {
    let project = Project::empty();
    let config = format!(
        "[[standard]]\npath = 'specs/*/spec.md'\n{LABEL}\n[[evidence]]\nkind = 'comments'\npath = 't/*'\n"
    );
    project
        .write("mustcov.toml", config)
        .write("specs/01-doors/spec.md", format!("- Rule 1: {DOOR}\n"))
        .write("specs/02-lids/spec.md", format!("- Rule 1: {LID}\n"));
    let cite = |name: &str| project.write("t/a.py", format!("# mustcov: tests {name}\ndef test_a(): pass\n"));
    cite("01-doors#1").ok("accept --new");
    assert_eq!(project.dispositions(), ["tested", "unreviewed"]);
    project.refuses("show 1", &["given in 2 places", "specs/02-lids/spec.md:1", "`01-doors#1`"]);
    for name in ["1", "specs#1", "doors#1"] {
        assert!(cite(name).codes().contains(&"broken-annotation".to_owned()), "{name}");
        assert_eq!(project.enforced(), 0);
    }
}

#[test]
fn a_caption_without_rows_has_its_label() {
    let project = Project::empty();
    project.write("mustcov.toml", "[[standard]]\npath = 'a.html'\nlabel = 'R-[0-9]'\n");
    project.write("a.html", "<table><caption>R-1: It MUST be:</caption></table>");
    assert_eq!(project.clause("MUST")["label"], "R-1");
}
