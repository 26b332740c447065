//! The formats as editions, `migrate`, and what format 2 adds to a verdict.

use crate::project::{NONE, PAGE, Project, STANDARD, assert_holds, column};

const FILE: &str = "STANDARD.md";

fn verdicts(project: &Project) -> Vec<Vec<String>> {
    let clauses = project.json("report")["clauses"].clone();
    ["id", "disposition", "checks", "rulings", "guards", "tests", "note"]
        .map(|key| column(&clauses, key))
        .into()
}

// mustcov: tests 1-passed-must-go-passing-ledger-ef82
#[test]
fn a_project_of_format_1_is_held_to_nothing_new() {
    let project = Project::pottery();
    project.append(FILE, "\nThis does not apply to tiles.\n");
    let run = project.run("check --release");
    assert_eq!((run.code, run.stderr.matches("mustcov migrate").count()), (0, 1));
    project.ok(&format!("set {} --disposition gap --note None.", project.id("lead")));
    let ledger = project.read("ledger.toml");
    assert!(ledger.contains("format = 1") && !ledger.contains("surroundings") && !ledger.contains("judged"));
    project.refuses("accept STANDARD.md#2-glaze", &["mustcov migrate"]);
}

// mustcov: tests migrate-must-keep-id-verdict-note-f598
#[test]
fn migrating_keeps_every_verdict_and_comment_and_a_second_run_changes_nothing() {
    let project = Project::copy_of("tests/fixtures/format-1");
    project.edit("ledger.toml", "[[clause]]", "# Mine.\n[[clause]]");
    let config = project.read("mustcov.toml");
    let before = verdicts(&project);
    project.ok("migrate");
    assert_eq!(verdicts(&project), before);
    assert_eq!(project.read("mustcov.toml"), config.replace("format = 1", "format = 2"));
    assert_holds(&project.read("ledger.toml"), &["format = 2", "# Mine.\n[[clause]]"]);
    assert_eq!(project.codes(), ["unclear-status", "unreviewed-clauses"]);
    let files = project.files();
    assert_holds(&project.ok("migrate"), &["already"]);
    assert!(project.files() == files);
}

#[test]
fn migrating_shows_what_only_the_new_format_reports() {
    let project = Project::pottery();
    project.write("old/coverage.md", project.read(PAGE)).ok("check --release");
    assert_holds(&project.ok("migrate"), &["orphan-page", "old/coverage.md", "+[Pottery]", "2 errors"]);
}

#[test]
fn migrating_starts_the_watch_and_settles_nothing_else() {
    let project = Project::pottery();
    project.edit("mustcov.toml", "format = 1\n", "#:schema s.json\n").edit(FILE, "Glaze\n", "Glazes\n");
    project.edit("catalogue.json", "\"P1\",", "\"P1\", \"severity\": \"low\",").ok("migrate");
    assert!(project.read("mustcov.toml").starts_with("#:schema s.json\nformat = 2\n"));
    assert_eq!(project.codes(), ["changed-check"]);
    assert_eq!(project.append(FILE, "\nBut for tiles.\n").codes(), ["changed-check", "changed-context"]);
}

// mustcov: tests migrate-must-refuse-while-clause-pending-22cd
#[test]
fn nothing_is_migrated_while_a_clause_is_pending() {
    let project = Project::pottery();
    project.edit(FILE, "two whole", "three whole").refuses("migrate", &["STANDARD.md:6", "pending"]);
    project
        .write(FILE, STANDARD)
        .edit(FILE, "Glaze MUST be free of lead.", "")
        .refuses("migrate", &["ledger.toml:", "stale"]);
    project.write(FILE, STANDARD).edit(FILE, "## 2", "```\n## 2").refuses("migrate", &["account"]);
}

#[test]
fn a_config_and_a_ledger_of_different_formats_lose_nothing() {
    let project = Project::pottery();
    project.edit("mustcov.toml", "format = 1", "format = 2").append(FILE, "\nLead is a metal.\n");
    assert_holds(&project.exits(1, "check --release"), &["not on record", "mustcov migrate"]);
    project.ok("migrate");
    assert_eq!(project.codes(), NONE);
    project
        .edit("mustcov.toml", "format = 2", "format = 1")
        .refuses("accept --new", &["has format 2", "`format = 2`"]);
    assert!(project.path(PAGE).exists());
}

/// These files are never edited once a release has written them.
// mustcov: tests format-2-must-open-later-release-73aa
#[test]
fn format_2_opens_whole_and_its_surroundings_are_seen_as_they_were() {
    let project = Project::copy_of("tests/fixtures/format-2");
    assert_eq!(project.codes(), ["unreviewed-clauses"]);
    let ledger = project.read("ledger.toml");
    project.ok("accept P1");
    assert_eq!(project.read("ledger.toml"), ledger);
}

// mustcov: tests merge-must-not-silently-join-one-6cab
#[test]
fn with_git_a_merge_joins_no_verdict_to_other_wording() {
    let project = Project::watched("A pot MUST:\n\n- leak\n");
    let id = project.id("leak");
    project.ok(&format!("set {id} --disposition unreviewed"));
    for line in ["init -b main", "add .", "commit -m First", "checkout -b other"] {
        project.git(line);
    }
    project.edit(FILE, "MUST", "MUST NOT").ok("accept --all");
    project.git("commit -am Other");
    project.git("checkout main");
    project.ok(&format!("set {id} --disposition manual --note 'It does.'"));
    project.git("commit -am Main");
    project.git("merge other -m Merge");
    project.ok("accept --context --new");
    assert_holds(&project.exits(1, "check"), &["given for other wording"]);
    project.ok(&format!("accept {id}"));
    assert_eq!(project.codes(), NONE);
}

#[test]
fn a_new_verdict_and_a_new_wording_both_change_one_line() {
    let project = Project::watched("A pot MUST dry for two days.\n");
    let seal =
        || project.read("ledger.toml").lines().find(|line| line.starts_with("judged")).unwrap().to_owned();
    let id = project.id("dry");
    let first = seal();
    project.ok(&format!("set {id} --disposition manual --note 'By hand.'"));
    let second = seal();
    project.edit(FILE, "two", "six").ok(&format!("accept {id}"));
    assert!(first != second && second != seal());
}

#[test]
fn an_entry_that_is_written_by_hand_is_taken_at_its_word() {
    let project = Project::watched("A pot MUST dry.\n");
    let entry = "\n[[clause]]\nid = 'lid'\nfile = 'STANDARD.md'\ntext = 'A lid MUST fit.'\ndisposition = 'grader-facing'\n";
    project.append(FILE, "A lid MUST fit.\n").append("ledger.toml", entry).edit(
        "ledger.toml",
        "By eye.",
        "By ear.",
    );
    assert_eq!(project.codes(), NONE);
}

// mustcov: tests bulk-accept-must-leave-new-cited-5c61
#[test]
fn a_bulk_accept_hands_no_old_quote_to_a_new_clause() {
    let project = Project::empty();
    let config = "format = 2\n[[standard]]\npath = 'S.md'\n[[evidence]]\nkind = 'duvet'\npath = 'a.rs'\n";
    project.write("mustcov.toml", config).write("a.rs", "//= S.md#pots\n//= type=test\n//# A pot MUST\n");
    project.write("S.md", "# Pots\n\nA pot MUST dry under plastic for two whole days.\n").ok("accept --new");
    project.write("S.md", "# Pots\n\nA pot MUST NOT ring.\n").ok("accept --all");
    assert_eq!(project.codes(), ["stale-entry", "unmapped-clause"]);
    project.ok(&format!("accept {} --all", project.id("ring")));
    assert_eq!(project.codes(), NONE);
}

// mustcov: tests format-2-must-not-give-disposition-4a50
#[test]
fn a_pattern_makes_no_clause_enforced() {
    let project = Project::watched(STANDARD);
    project
        .configure("[[classify]]\ntext = 'pot'\ndisposition = 'tested'")
        .refuses("check", &["mustcov.toml:9", "enforced"]);
    Project::pottery().configure("[[classify]]\ntext = 'pot'\ndisposition = 'tested'").ok("check");
}
