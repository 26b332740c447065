//! Which of a tool's findings count for which check.

use serde_json::json;

use crate::packs::{JSON, wired};
use crate::project::*;
use crate::runner::{script_at, with_tool};

const BY_RULE: &str = "output = 'pattern'\npattern = '^(?<rule>\\S+)$'";

fn statuses(project: &Project) -> Vec<String> {
    column(&project.json("audit .")["results"], "status")
}

// mustcov: tests rule-must-match-id-glob-list-7c29
#[test]
fn a_rule_is_an_id_a_glob_or_a_list() {
    for (rule, printed, status) in [
        (r#""R1""#, "R1/md5", "fail"),
        (r#""R1""#, "R10", "pass"),
        (r#""SEC_*""#, "SEC_4", "fail"),
        (r#"["R0", "S?"]"#, "S1/a", "fail"),
        (r#"["R0", "S?"]"#, "R1", "pass"),
    ] {
        let project = with_tool(&format!("echo {printed}"), &format!("run = ['./tool']\n{BY_RULE}"));
        project.edit("catalogue.json", r#""R1""#, rule).edit("mustcov.toml", "fixtures = \"cases\"", "");
        assert_eq!(statuses(&project), [status, "pass"], "{rule} and {printed}");
    }
}

#[test]
fn a_tool_that_takes_a_rule_runs_for_each_of_a_list() {
    let project = with_tool("echo $1; echo A/always", &format!("run = ['./tool', '{{rule}}']\n{BY_RULE}"));
    project.edit("catalogue.json", r#""R1""#, r#"["B", "A"]"#);
    assert_eq!(column(&project.json("audit .")["results"][0]["findings"], "rule"), ["A", "A/always", "B"]);
}

#[test]
fn a_list_is_one_text_in_the_report_and_the_ledger() {
    let project = with_tool("", "run = ['./tool', '{rule}']");
    project.edit("catalogue.json", r#""R1""#, r#"["B", "A"]"#).ok("accept P1");
    let checks = &project.json("report")["checks"];
    assert_eq!(column(checks, "rule"), ["A, B", "R2"]);
    assert_eq!(checks[0]["rules"], json!(["A", "B"]));
    assert_eq!(project.edit("catalogue.json", r#""B", "A""#, r#""A", "B""#).codes(), NONE);
    assert_eq!(project.edit("catalogue.json", r#", "B""#, "").codes(), ["changed-check"]);
    project
        .edit("catalogue.json", r#"["A"]"#, "7")
        .refuses("check", &["catalogue.json:1:", "a list of rules"]);
}

// mustcov: tests spine-wiring-must-decide-which-findings-71cf
#[test]
fn a_rule_that_only_the_wiring_has_counts() {
    for (wiring, printed, status) in [
        ("rule: K1", "K1", "fail"),
        ("rule: K1", "K2", "pass"),
        ("tool: kit\nrule: [K1, K2]", "K3", "pass"),
        // None of these is a rule of the check's tool, so the check takes every finding.
        ("rule: kit/<kind>", "K2", "fail"),
        ("rule: those on lead", "K2", "fail"),
        ("rule: n/a", "K2", "fail"),
        ("tool: other\nrule: K1", "K2", "fail"),
    ] {
        let project = wired(wiring);
        project.configure(&format!("[tools.kit]\nrun = ['./kit']\n{BY_RULE}"));
        script_at(&project, "kit", &format!("test -d recipes && echo K1; echo {printed}"));
        assert_eq!(statuses(&project), [status], "{wiring} and {printed}");
    }
    let project = wired("rule: K1");
    project.configure(&format!("[tools.kit]\nrun = ['./kit']\n{BY_RULE}"));
    script_at(&project, "kit", "grep -rq lead . && echo K2; exit 0");
    assert_eq!(project.json("prove")["proofs"][0]["result"], "silent");
}

#[test]
fn a_glob_does_not_swallow_what_another_checks_fallback_finds() {
    let project = wired("");
    project.edit(JSON, r#""tool":"#, r#""fallback": "spare", "tool":"#);
    project.write("more.json", r#"{"checks": [{"id": "ALL", "tool": "other", "rule": "*"}]}"#);
    project.configure("[[registry]]\nkind = 'catalogue'\npath = 'more.json'");
    project.configure(&format!("[tools.spare]\nrun = ['echo', 'S1']\n{BY_RULE}"));
    assert_eq!(statuses(&project), ["fail", "not-run"]);
}

/// P1 names a rule, and P2 has the keys `more`.
fn sharing(more: &str, tool: &str) -> Project {
    let project = Project::empty();
    let checks =
        format!("checks = [{{ id = 'P1', tool = 't', rule = 'R1' }}, {{ id = 'P2', tool = 't'{more} }}]");
    let registry = "registry = [{ kind = 'catalogue', path = 'checks.toml' }]";
    project.write("checks.toml", checks);
    project.write("mustcov.toml", format!("{registry}\n[tools.t]\n{tool}\n"));
    project
}

#[test]
fn checks_that_share_a_tool_have_to_be_told_apart() {
    for (more, tool, warnings) in [
        ("", "run = ['t']\noutput = 'sarif'", 1),
        (", rule = []", "run = ['t']\noutput = 'sarif'", 1),
        (", rule = ['R2', 'S*']", "run = ['t']\noutput = 'sarif'", 0),
        ("", "run = ['t', '--only={check}']", 0),
        ("", "run = ['t']\noutput = 'finding-blocks'", 0),
        (", rule = 'R2'", "run = ['t', '{rule}']", 0),
        (", rule = 'R2'", "run = ['t']", 2),
        (", rule = 'R2'", "run = ['t']\noutput = 'pattern'\npattern = '(?<file>.+)'", 2),
        (", detection = 'llm'", "run = ['t']", 0),
    ] {
        assert_eq!(sharing(more, tool).codes(), vec!["shared-rule"; warnings], "{more} with {tool}");
    }
}

#[test]
fn a_run_says_which_of_its_checks_take_every_finding() {
    let project = sharing("", &format!("run = ['true']\n{BY_RULE}"));
    assert_holds(&project.ok("audit ."), &["warning[shared-rule]", "`P2` takes every finding of `t`"]);
    assert_holds(&project.exits(1, "prove --release"), &["error[shared-rule]"]);
    project.exits(1, "audit . --release");
    project.ok("audit . --release --check P1");
}
