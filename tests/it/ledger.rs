//! Editing the ledger, by command and by hand.

use std::process::Stdio;

use crate::project::*;

// mustcov: tests set-must-refuse-entry-incomplete-names-f7ea
#[test]
fn set_refuses_what_is_incomplete_or_unknown() {
    let project = Project::pottery();
    let id = project.id("lead");
    for (flags, words) in [
        ("checked", "needs a check"),
        ("partial --check P1", "needs a note"),
        ("checked --check P11", "did you mean `P1`"),
        ("ruled --ruling 7", "ruling `7`"),
        ("house --note Why --guard gone.sh", "gone.sh"),
        ("tested", "needs evidence"),
        ("list-stem", "structure"),
        ("cheked", "did you mean `checked`"),
    ] {
        project.refuses(&format!("set {id} --disposition {flags}"), &[words]);
    }
    project.refuses(
        "set glaze-must-be-free-lead-0 --disposition gap --note x",
        &[&format!("did you mean `{id}`")],
    );
    project.refuses("accept nothing-like-it", &["no clause, check or ruling"]);
}

// mustcov: tests edit-ledger-must-keep-comments-a544
#[test]
fn comments_and_hand_edits_are_kept() {
    let project = Project::pottery();
    let lead = project.id("lead");
    let wedged = project.id("wedged");
    project.edit("ledger.toml", "[[clause]]", "# § 4, above a removed entry\n[[clause]] # in it").edit(
        "ledger.toml",
        &format!("\"{lead}\""),
        "'no-lead' # renamed",
    );
    project.write(
        "ledger.toml",
        project.read("ledger.toml").replace("[\"P1\"]\n", "[\"P1\"] # beside a key\n") + "\n# at the end\n",
    );
    project
        .edit("STANDARD.md", "Clay MUST be wedged before it goes on the wheel.", "")
        .ok(&format!("accept {wedged}"));
    project.ok("set no-lead --disposition manual --note 'By kit.'");
    let ledger = project.read("ledger.toml");
    assert_holds(
        &ledger,
        &["# § 4, above a removed entry", "# in it", "id = 'no-lead' # renamed", "# at the end"],
    );
    assert_eq!(ledger.matches("# beside a key").count(), 3);
    assert_eq!(project.codes(), NONE);
}

#[test]
fn entries_follow_the_standard_and_a_second_edit_changes_nothing() {
    let project = Project::pottery();
    project.edit("STANDARD.md", "Clay MUST", "Hands MUST be wet.\nClay MUST").ok("accept --new");
    let ledger = project.read("ledger.toml");
    assert!(ledger.find("Hands").unwrap() < ledger.find("wedged").unwrap());
    project.ok(&format!("set {} --disposition checked --check P1", project.id("lead")));
    assert_eq!(project.read("ledger.toml"), ledger);
}

// mustcov: tests different-sections-must-merge-without-conflict-8e5f
#[test]
fn with_git_branches_that_add_to_neighbouring_sections_merge() {
    let project = Project::pottery();
    project.write(".gitignore", "out/\n");
    for line in ["init", "add .", "commit -m first", "branch other"] {
        project.git(line);
    }
    for (old, new, words) in [
        ("days.\n", "days.\nA foot MUST be trimmed.\n", "foot"),
        ("Glaze MUST", "Brushes MUST hang.\nGlaze MUST", "Brushes"),
    ] {
        project
            .edit("STANDARD.md", old, new)
            .ok(&format!("set {} --disposition checked --check P2", project.id(words)));
        project.git("commit -am more");
        project.git(if words == "foot" { "checkout other" } else { "merge - -m both" });
    }
    project.ok("update");
    assert_eq!((project.codes().len(), project.dispositions()), (0, vec!["checked".to_owned(); 5]));
}

// mustcov: tests run-once-must-not-lose-edit-f961
#[test]
fn edits_at_once_lose_nothing() {
    let project = Project::empty();
    project
        .write("STANDARD.md", (0..8).map(|n| format!("Shelf {n} MUST fit.\n\n")).collect::<String>())
        .ok("init");
    let set = |id: &String| {
        project
            .command(&format!("set {id} --disposition manual --note Seen."))
            .stderr(Stdio::null())
            .spawn()
            .unwrap()
    };
    let children: Vec<_> = column(&project.json("report")["clauses"], "id").iter().map(set).collect();
    for mut child in children {
        assert!(child.wait().unwrap().success());
    }
    assert_eq!(project.dispositions(), ["manual"; 8]);
}

#[test]
fn a_large_ledger_is_read_whole_even_with_a_header_inside_a_note() {
    let project = Project::pottery();
    let note = format!("note = '''\n{}'''\ndisposition", "[[clause]]\n".repeat(4_000));
    assert_eq!(project.edit("ledger.toml", "disposition", &note).codes(), NONE);
}

#[test]
fn ceilings_and_dispositions_of_ones_own() {
    let project = Project::pottery();
    project.configure(
        "[dispositions.waived]\nmeaning = \"Set aside.\"\nneeds = [\"note\"]\n\n[gate]\nmax = { waived = 1 }",
    );
    assert_eq!(project.codes(), ["slack-ceiling"]);
    project.refuses(&format!("set {} --disposition waived", project.id("lead")), &["needs a note"]);
    for words in ["lead", "wedged"] {
        project.ok(&format!("set {} --disposition waived --note Later.", project.id(words)));
    }
    assert_eq!(project.codes(), ["over-ceiling"]);
}

#[test]
fn an_authored_verdict_comes_before_a_classified_one() {
    let project = Project::pottery();
    project
        .configure("[[classify]]\ntext = '^(Glaze|Tooling)'\ndisposition = \"grader-facing\"")
        .append("STANDARD.md", "Tooling MUST warn.\n");
    assert_eq!(project.dispositions(), ["checked", "checked", "checked", "grader-facing"]);
    assert_eq!(project.codes(), ["unmapped-clause"]);
}

#[test]
fn extract_shows_the_pinned_boundaries() {
    let output = Project::copy_of("tests/fixtures/format-1").ok("extract spec --keywords all");
    snapbox::assert_data_eq!(output, snapbox::file!["../fixtures/extract.txt"].raw());
}

#[test]
fn a_list_of_tables_in_the_head_clashes_with_those_below() {
    let project = Project::pottery();
    project
        .edit("ledger.toml", "reader = 2\n", "reader = 2\nclause = []\n")
        .refuses("check", &["ledger.toml:", "duplicate key"]);
}
