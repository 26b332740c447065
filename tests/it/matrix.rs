//! Several implementations against one standard.

use crate::project::*;

const RULES: &str = "# K\n\nA pot MUST hold two litres of water.\nA lid MUST fit.\nA jug MUST pour.\n";

fn report_of(standard: &str, verdicts: &[&str]) -> String {
    let project = Project::watched_with("vendor/spec.md", standard, "");
    for (clause, disposition) in project.clauses().iter().zip(verdicts) {
        project.ok(&format!(
            "set {} --disposition {disposition} --guard mustcov.toml --note N.",
            text(&clause["id"])
        ));
    }
    project.run("report").stdout
}

fn with_report(report: &str) -> Project {
    let project = Project::watched(RULES);
    project.configure("[[implementation]]\nname = 'go|lang'\nreport = 'go.json'");
    project.configure("[[page]]\ntemplate = 'matrix'\noutput = 'm.md'").write("go.json", report);
    project
}

// mustcov: tests implementation-verdict-must-be-joined-wording-c51c
#[test]
fn a_verdict_on_older_wording_is_marked_and_does_not_count() {
    let older = RULES.replace("two litres", "one litre").replace("A jug MUST pour.\n", "");
    let project = with_report(&report_of(&older, &["house", "house"]));
    project.ok("update");
    assert_holds(
        &project.read("m.md"),
        &["| go\\|lang       | 1 of 3 (33%) ", "water. | house †  |", "| –        |"],
    );
    let said = |words| project.clause(words)["implementations"]["go|lang"].to_string();
    assert_eq!(said("lid"), r#"{"disposition":"house","outcome":null,"stale":false}"#);
    assert_eq!(said("jug"), r#"{"disposition":null,"outcome":null,"stale":false}"#);
}

#[test]
fn a_clause_that_does_not_apply_or_whose_test_failed_is_not_enforced() {
    let report = report_of(RULES, &["house", "house", "not-applicable"]);
    let project = with_report(&report.replacen(r#""outcome": null"#, r#""outcome": "failed""#, 1));
    project.ok("update");
    assert_holds(&project.read("m.md"), &["1 of 2 (50%)", "house (failed)"]);
}

#[test]
fn what_is_no_report_of_this_standard_is_named() {
    assert_eq!(
        with_report(&report_of("Brakes SHALL hold on every slope.\n", &[])).codes(),
        ["foreign-report"]
    );
    with_report(r#"{"checks": []}"#).refuses("check", &["go.json:1", "mustcov report --format json"]);
    with_report(r#"{"format": 9, "clauses": []}"#).refuses("check", &["mustcov.toml:", "a later one"]);
}
