//! A verdict holds only for the wording that it was given for.

use crate::project::{NONE, Project, STANDARD, assert_holds};

const FILE: &str = "STANDARD.md";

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
    project.ok(&format!("set {id} --disposition gap --note 'No gauge.'"));
    let second = seal();
    project.edit(FILE, "two", "six").ok(&format!("accept {id}"));
    assert!(first != second && second != seal());
}

// mustcov: tests written-hand-must-be-pending-until-e2c9
#[test]
fn a_verdict_that_is_written_by_hand_is_pending_until_it_is_accepted() {
    let project = Project::watched("A pot MUST dry.\n");
    let entry = "\n[[clause]]\nid = 'lid'\nfile = 'STANDARD.md'\ntext = 'A lid MUST fit.'\ndisposition = 'grader-facing'\n";
    project.append(FILE, "A lid MUST fit.\n").append("ledger.toml", entry).edit(
        "ledger.toml",
        "By eye.",
        "By ear.",
    );
    project.ok("accept --all --context");
    assert_eq!(project.codes(), ["changed-clause"]);
    project.ok("accept lid");
    assert_eq!(project.codes(), NONE);
    assert_eq!(project.edit("ledger.toml", "\"manual\"", "\"gap\"").codes(), NONE);
    assert_eq!(project.edit("ledger.toml", "\"gap\"", "\"not-applicable\"").codes(), ["changed-clause"]);
}

// mustcov: tests bulk-accept-must-leave-new-cited-5c61
#[test]
fn a_bulk_accept_hands_no_old_quote_to_a_new_clause() {
    let project = Project::empty();
    let config = "[[standard]]\npath = 'S.md'\n[[evidence]]\nkind = 'duvet'\npath = 'a.rs'\n";
    project
        .write("mustcov.toml", config)
        .write("a.rs", "//= S.md#pots\n//= type=test\n//# A pot MUST\n#[test]\nfn a() {}\n");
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
        .refuses("check", &["mustcov.toml:8", "enforced"]);
}
