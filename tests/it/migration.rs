//! `migrate`, on projects as the releases wrote them. The files in `tests/fixtures/format-*` are never edited.

use toml_edit::DocumentMut;

use crate::project::*;

fn released(format: u8) -> Project {
    Project::copy_of(&format!("tests/fixtures/format-{format}"))
}

/// Each entry's id and verdict, as the ledger has them.
fn verdicts(project: &Project) -> Vec<Vec<String>> {
    let ledger: DocumentMut = project.read("ledger.toml").parse().unwrap();
    let keys = ["id", "disposition", "checks", "rulings", "guards", "tests", "note", "applied"];
    let tables = ["clause", "ruling"].into_iter().flat_map(|kind| ledger[kind].as_array_of_tables().unwrap());
    let tables = tables.filter(|table| table.contains_key("disposition") || table.contains_key("applied"));
    tables.map(|table| keys.iter().filter_map(|key| Some(table.get(key)?.to_string())).collect()).collect()
}

// mustcov: tests but-migrate-must-refuse-config-ledger-54c8
#[test]
fn every_other_command_sends_an_old_project_to_migrate() {
    for project in [released(1), released(2)] {
        for line in ["check", "update", "accept --all", "report", "list", "prove", "new adr A"] {
            project.refuses(line, &["mustcov.toml:1", "`mustcov migrate`"]);
        }
        project
            .edit("mustcov.toml", "format =", "# format =")
            .refuses("check", &["ledger.toml", "`mustcov migrate`"]);
        project.edit("ledger.toml", "\nformat =", "\n# format =").refuses("check", &["`mustcov migrate`"]);
    }
}

// mustcov: tests migrate-must-keep-id-verdict-note-f598, format-1-must-open-later-release-9569
// mustcov: tests format-2-must-open-later-release-73aa
#[test]
fn every_verdict_and_comment_stays_and_a_second_run_changes_nothing() {
    // The decision of the first states no status.
    for (format, exit, codes) in
        [(1, 1, &["unclear-status", "unreviewed-clauses"][..]), (2, 0, &["unreviewed-clauses"])]
    {
        let project = released(format);
        project.with_declared_tests();
        let config = project.read("mustcov.toml");
        project.edit("ledger.toml", "[[clause]]", "# Mine.\n[[clause]]").edit(
            "mustcov.toml",
            "\n",
            " # Ours.\n",
        );
        let before = verdicts(&project);
        project.exits(exit, "migrate");
        assert_eq!(verdicts(&project), before);
        assert_eq!(
            project.read("mustcov.toml"),
            config.replacen(&format!("format = {format}"), "# Ours.", 1)
        );
        assert_holds(&project.read("ledger.toml"), &["format = 3", "# Mine.\n[[clause]]"]);
        assert_eq!(project.codes(), codes);
        assert_eq!(project.path(PAGE).exists(), exit == 0);
        let files = project.files();
        assert_holds(&project.ok("migrate"), &["nothing to migrate"]);
        assert!(project.files() == files);
    }
}

#[test]
fn the_clauses_of_an_old_project_are_cut_as_they_were() {
    let project = released(1);
    project.exits(1, "migrate");
    let ids = column(&project.json("report")["clauses"], "id");
    std::fs::remove_file(project.path("ledger.toml")).unwrap();
    assert_eq!(column(&project.json("report")["clauses"], "id"), ids);
}

// mustcov: tests have-changed-must-stay-error-after-1134
#[test]
fn what_had_changed_already_stays_an_error() {
    for (format, files, old, new, code) in [
        (1, "spec/shapes.md", "MUST add", "MUST NOT add", "changed-clause"),
        (1, "spec/shapes.md", "It MUST stay shut.", "None.", "stale-entry"),
        (1, "catalogue.json", "No air.", "Some air.", "changed-check"),
        (1, "adr/0001-slip.md", "Demote", "Keep", "changed-ruling"),
        (2, "spec/shapes.md ledger.toml", "MUST add", "MUST NOT add", "changed-clause"),
        (2, "spec/shapes.md", "A potter:", "None of this holds.\n\nA potter:", "changed-context"),
        (2, "catalogue.json", "\"tool\"", "\"tier\": 2, \"tool\"", "changed-check"),
    ] {
        let project = released(format);
        for file in files.split(' ') {
            project.edit(file, old, new);
        }
        let before = verdicts(&project);
        assert_holds(&project.exits(1, "migrate"), &[&format!("error[{code}]"), "Settle the errors"]);
        assert!(project.codes().contains(&code.to_owned()) && verdicts(&project) == before, "{code}");
    }
}

// mustcov: tests migrate-must-say-what-it-records-1275
#[test]
fn what_the_old_ledger_cannot_show_is_recorded_and_said() {
    let project = released(1);
    project.append("spec/shapes.md", "\nThis holds for no tile.\n\nA tile MUST be flat.\n");
    let said = project.exits(1, "migrate");
    assert_holds(&said, &["1 new clause recorded", "of which the old ledger held only a part"]);
    assert_eq!(project.clause("flat")["disposition"], "unreviewed");
    assert!(!project.codes().contains(&"changed-context".to_owned()));
}

#[test]
fn a_verdict_on_a_document_that_is_now_read_in_its_own_syntax_stays_pending() {
    let project = Project::empty();
    let entry = "[[clause]]\nid = 'pot'\nfile = 'a.rst'\ntext = 'A pot MUST hold :term:`water`.'\ndisposition = 'grader-facing'\n";
    project.write("a.rst", "A pot MUST hold :term:`water`.\n").write("mustcov.ledger.toml", entry);
    project.write(
        "mustcov.toml",
        "[[standard]]\npath = 'a.rst'\n[findings]\nwrong-syntax = 'allow'\nstale-entry = 'warn'\n",
    );
    project.refuses("check", &["mustcov.toml:4", "`mustcov migrate`"]);
    assert_holds(
        &project.exits(1, "migrate"),
        &["error[changed-clause]", "lowers these errors for good: stale-entry"],
    );
    project.ok("accept pot");
    assert_eq!((project.codes().len(), project.dispositions()), (0, vec!["grader-facing".to_owned()]));
}

#[test]
fn nothing_is_migrated_while_the_account_has_an_error() {
    released(2)
        .append("spec/shapes.md", "\n```\nA tile MUST be flat.\n")
        .refuses("migrate", &["spec/shapes.md:", "account"]);
}

// mustcov: tests nothing-record-must-need-no-ledger-0403
#[test]
fn a_project_with_nothing_to_record_gets_no_ledger() {
    let project = Project::empty();
    project.write("catalogue.json", r#"{"checks": [{"id": "P1"}]}"#).ok("init");
    project.write("mustcov.toml", format!("format = 2\n{}", project.read("mustcov.toml"))).ok("migrate");
    project.ok("check --release");
    assert!(!project.path("mustcov.ledger.toml").exists());
}

// mustcov: tests diff-must-read-revision-earlier-format-69bc
#[test]
fn with_git_diff_reads_a_revision_of_an_earlier_format() {
    for project in [released(1), released(2)] {
        for line in ["init", "add -A", "commit -m First"] {
            project.git(line);
        }
        project.run("migrate");
        assert_eq!(column(&project.json("diff HEAD")["changes"], "kind"), NONE);
    }
}

#[test]
fn a_test_that_was_taken_on_trust_is_an_error_and_its_verdict_is_kept() {
    let project = released(2);
    assert_holds(&project.exits(1, "migrate"), &["error[missing-test]", "error[unbound-citation]"]);
    assert_holds(&project.read("ledger.toml"), &["tests = [\"clay::wet\"]"]);
}
