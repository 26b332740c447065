//! The gate fails for each kind of drift, both as a command and as a test.

use std::panic;

use crate::project::*;

/// Both gates have to fail with just this code, and `update` has to write nothing.
#[track_caller]
fn assert_caught(project: &Project, code: &str) {
    let mut codes = project.codes();
    codes.dedup();
    assert_eq!(codes, [code]);
    let before = project.files();
    project.exits(1, "check");
    project.exits(1, "update");
    assert!(project.files() == before, "a file was written despite `{code}`");
    assert_holds(&guard_message(project), &[code]);
}

fn guard_message(project: &Project) -> String {
    let folder = project.path("");
    *panic::catch_unwind(move || mustcov::assert_fresh(folder)).unwrap_err().downcast::<String>().unwrap()
}

#[test]
fn a_clean_project_passes() {
    let project = Project::pottery();
    assert_holds(&project.ok("check --release"), &["3 keywords in 3 clauses, 3 of 3 enforced"]);
    mustcov::assert_fresh(project.path("out"));
}

// mustcov: tests assert-releasable-must-fail-warning-56a2
#[test]
fn the_release_assertion_also_fails_on_a_warning() {
    let project = Project::pottery();
    let folder = project.path("");
    mustcov::assert_releasable(&folder);
    project.append("STANDARD.md", "A kiln MUST cool.\n").ok("accept --new");
    project.ok("update");
    mustcov::assert_fresh(&folder);
    let message = panic::catch_unwind(|| mustcov::assert_releasable(&folder)).unwrap_err();
    assert_holds(&message.downcast::<String>().unwrap(), &["check --release", "error[unreviewed-clauses]"]);
}

// mustcov: tests update-must-write-nothing-bf2f
#[test]
fn a_new_must() {
    let project = Project::pottery();
    assert_caught(project.append("STANDARD.md", "A kiln MUST cool.\n"), "unmapped-clause");
}

// mustcov: tests update-must-not-edit-ledger-37da
#[test]
fn update_leaves_a_ledger_that_an_accept_would_renew() {
    let project = Project::watched(STANDARD);
    let before = project.read("ledger.toml");
    project.configure(&format!("[[page]]\ntemplate = 'standard-coverage'\noutput = '{PAGE}'"));
    project.append("STANDARD.md", "\n## Notes\n\nClay is heavy.\n").ok("update");
    assert!(project.path(PAGE).exists());
    assert_eq!(project.read("ledger.toml"), before);
    project.ok(&format!("set {} --disposition gap --note Later.", project.id("lead")));
    assert_holds(&project.read("ledger.toml"), &["› Notes"]);
}

#[test]
fn a_deleted_clause() {
    let project = Project::pottery();
    assert_caught(project.edit("STANDARD.md", "Glaze MUST be free of lead.", ""), "stale-entry");
}

#[test]
fn a_flipped_clause() {
    let project = Project::pottery();
    assert_caught(project.edit("STANDARD.md", "MUST dry", "MUST NOT dry"), "changed-clause");
    assert_holds(
        &project.exits(1, "check"),
        &["--> STANDARD.md:6:1", "A pot MUST {+NOT+} dry", "`checked` by P1", "mustcov accept pot-must-dry"],
    );
}

#[test]
fn a_lost_token() {
    let project = Project::pottery();
    assert_caught(
        project.append("STANDARD.md", "\n# Modes\n\n| Rule |\n|---|\n| on|off MUST be set |\n"),
        "unreconciled-token",
    );
}

#[test]
fn a_rule_that_lands_in_a_comment() {
    let project = Project::pottery();
    assert_caught(project.append("STANDARD.md", "\n<!-- A kiln MUST cool. -->\n"), "new-exclusion");
    project.ok("accept --new");
    assert_caught(project.edit("STANDARD.md", "MUST cool", "MUST\nNOT cool"), "new-exclusion");
}

#[test]
fn a_deleted_check() {
    let project = Project::pottery();
    assert_caught(
        project.edit("catalogue.json", r#"{"id": "P1", "title": "Wedged clay"}, "#, ""),
        "unknown-check",
    );
}

#[test]
fn an_uncarried_ruling() {
    let project = Project::pottery();
    project
        .configure("[decisions]\npath = \"adr\"")
        .write("adr/1-lead.md", "Status: Accepted\n\n| Clause | Ruling |\n|-|-|\n| lead | Keep |\n");
    assert_caught(&project, "uncarried-ruling");
}

#[test]
fn one_edited_character_of_a_page() {
    let project = Project::pottery();
    let page = project.read(PAGE);
    let ledger = project.read("ledger.toml");
    project.edit(PAGE, "of lead", "of mead");
    assert_holds(
        &project.exits(1, "check"),
        &["stale-page", "-- **checked** P1 · Glaze MUST be free of mead", "mustcov update"],
    );
    assert_holds(&guard_message(&project), &["stale-page"]);
    project.ok("update");
    assert_eq!((project.read(PAGE), project.read("ledger.toml")), (page, ledger));
}

#[test]
fn a_release_fails_on_a_warning() {
    let project = Project::pottery();
    project.append("STANDARD.md", "A kiln MUST cool.\n").ok("accept --new");
    project.ok("update");
    project.ok("check");
    assert_holds(&project.exits(1, "check --release"), &["error[unreviewed-clauses]"]);
}

#[test]
fn levels_can_be_changed_but_not_the_accounts() {
    let project = Project::pottery();
    project.configure("[findings]\nunused-check = \"error\"");
    assert_eq!(project.codes(), ["unused-check"]);
    project
        .append("mustcov.toml", "no-clauses = \"warn\"\n")
        .refuses("check", &["mustcov.toml:16", "cannot be lowered"]);
}

#[test]
fn the_library_gives_the_report_of_the_command() {
    let project = Project::pottery();
    let loaded = mustcov::Project::load(project.path("")).unwrap();
    assert_eq!(serde_json::to_value(loaded.report()).unwrap(), project.json("report"));
    project.write("catalogue.json", "{");
    assert_holds(
        &mustcov::Project::load(project.path("")).unwrap_err().to_string(),
        &["catalogue.json:1", "malformed"],
    );
}

#[test]
fn several_standards_have_an_account_each_and_a_total() {
    let project = Project::pottery();
    project
        .write("de/a.md", "Ton MUSS ruhen.\n")
        .write("de/b.txt", "Glasur SOLL glänzen. Sie MUST not count.\n");
    project.configure("[[standard]]\npath = \"de/*\"\nkeywords = [\"MUSS\", \"SOLL=should\"]");
    let report = project.json("report");
    let raw: Vec<String> =
        list(&report["standards"]).iter().map(|standard| text(&standard["account"]["raw"])).collect();
    assert_eq!(
        (raw, text(&report["account"]["raw"])),
        (vec!["3".to_owned(), "2".to_owned()], "5".to_owned())
    );
    assert_eq!(project.clause("Glasur")["level"], "should");
}

#[test]
fn a_document_without_clauses_gets_a_hint() {
    let project = Project::empty();
    assert_holds(
        &project.write("a.md", "Clay must rest.\n").exits(1, "extract a.md"),
        &["no-clauses", "a.md:1:6", "--keywords must"],
    );
    assert_holds(
        &project.ok("extract a.md --keywords must"),
        &["Clay must rest.", "1 keyword = 1 in 1 clause + 0 excluded"],
    );
}
