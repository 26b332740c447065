//! What each kind of edit to the standard costs.

use crate::project::*;

// mustcov: tests clause-id-must-not-change-once-4dec
#[test]
fn harmless_edits_cost_nothing() {
    let project = Project::pottery();
    let id = project.id("lead");
    project.edit("STANDARD.md", "Glaze MUST be", "*Glaze* **MUST**\nbe").edit(
        "STANDARD.md",
        "## 2.",
        "## 9.",
    );
    assert_eq!(project.codes(), NONE);
    project.edit("STANDARD.md", "of lead", "of cadmium").ok(&format!("accept {id}"));
    assert_eq!((project.id("cadmium"), project.dispositions()), (id, vec!["checked".to_owned(); 3]));
}

// mustcov: tests verdict-must-not-survive-change-wording-fb28
#[test]
fn only_accepting_that_very_change_keeps_a_verdict() {
    let project = Project::pottery();
    project.edit("STANDARD.md", "two whole", "three whole").edit("STANDARD.md", "of lead", "of tin");
    project.ok("accept --new --moved");
    assert_eq!(project.dispositions(), ["checked", "-", "-"]);
    project.ok(&format!("accept {} --all", project.id("tin")));
    assert_eq!(project.dispositions(), ["checked", "unreviewed", "checked"]);
    assert_eq!(project.clause("three")["checks"][0], "P1");
}

#[test]
fn a_renamed_heading_or_file_is_a_move_but_leaving_a_section_is_a_change() {
    let project = Project::pottery();
    project.write("spec.md", STANDARD.replace("Clay\n", "Body\n")).edit(
        "mustcov.toml",
        "STANDARD.md",
        "spec.md",
    );
    assert_eq!(project.codes(), ["moved-clause"; 3]);
    project.ok("accept --moved");
    project.edit("spec.md", "Glaze MUST be free of lead.\n", "").edit(
        "spec.md",
        "days.\n",
        "days.\nGlaze MUST be free of lead.\n",
    );
    assert_eq!(project.codes(), ["changed-clause"]);
}

#[test]
fn a_rewrite_is_a_removal_and_an_addition() {
    let project = Project::pottery();
    project.edit("STANDARD.md", "Glaze MUST be free of lead.", "Brushes MUST hang tip down.");
    assert_eq!(project.codes(), ["stale-entry", "unmapped-clause"]);
}

#[test]
fn a_merge_and_a_split_show_every_entry_involved() {
    let project = Project::pottery();
    let ids = [project.id("wedged"), project.id("plastic")];
    project.edit("STANDARD.md", "wheel.\nA pot", "wheel, and a pot");
    let findings = list(&project.json("check")["findings"]);
    let changed = findings.iter().find(|finding| finding["code"] == "changed-clause").unwrap().to_string();
    assert_holds(&changed, &[&ids[0], &ids[1]]);
    project.ok("accept --all");
    let merged = project.id("wedged");
    project.write("STANDARD.md", STANDARD);
    assert_holds(&project.exits(1, "check"), &["changed-clause", &format!("split from `{merged}`")]);
}

#[test]
fn an_edited_stem_is_one_cause_with_one_command() {
    let project = Project::checked("A pot MUST:\n\n- dry\n- cool\n");
    let output = project.edit("STANDARD.md", "A pot", "A mug").exits(1, "check");
    assert_eq!(output.matches("error[changed-clause]").count(), 1);
    let command = output.split("run `mustcov ").nth(1).unwrap().split('`').next().unwrap();
    project.ok(command);
    assert_eq!(
        (project.codes().len(), project.dispositions()),
        (0, ["list-stem", "checked", "checked"].map(String::from).to_vec())
    );
}

#[test]
fn twins_are_never_guessed() {
    let project = Project::checked("It MUST dry.\n\nIt MUST dry.\n");
    let ids = column(&project.json("report")["clauses"], "id");
    project.ok(&format!("set {} --disposition gap --note Open.", ids[1]));
    project.write("STANDARD.md", "It MUST dry.\n").ok("accept --all");
    assert_eq!(
        (project.codes(), project.dispositions()),
        (vec!["ambiguous-twin".to_owned()], vec!["-".to_owned()])
    );
    let ledger = project.read("ledger.toml");
    project.ok(&format!("accept {}", ids[0]));
    assert_eq!((project.codes().len(), project.dispositions()), (0, vec!["gap".to_owned()]));
    project.write("ledger.toml", ledger).ok(&format!("set {} --disposition manual --note Looked.", ids[0]));
    assert_eq!((project.codes().len(), project.dispositions()), (0, vec!["manual".to_owned()]));
}

#[test]
fn judging_a_later_twin_first_judges_that_one() {
    let project = Project::pottery();
    project.append("STANDARD.md", "It MUST dry. It MUST dry.\n");
    project.ok(&format!("set {}-2 --disposition gap --note Open.", project.id("It MUST")));
    assert_eq!(project.dispositions()[3..], ["unreviewed", "gap"]);
}

#[test]
fn hundreds_reworded_at_once_each_keep_their_own_entry() {
    let standard = |verb| {
        (0..300).map(|n| format!("Shelf {n} MUST {verb} its own post {}.\n\n", n * 7)).collect::<String>()
    };
    let project = Project::empty();
    project.write("STANDARD.md", standard("fit")).ok("init");
    let ids = column(&project.json("report")["clauses"], "id");
    project.write("STANDARD.md", standard("match"));
    assert_eq!(
        (column(&project.json("report")["clauses"], "id"), project.codes()),
        (ids, vec!["changed-clause".to_owned(); 300])
    );
    assert_holds(&project.exits(1, "check"), &["… and 295 more of `changed-clause`"]);
    assert_eq!(project.exits(1, "check --all-findings").matches("error[changed-clause]").count(), 300);
}

#[test]
fn a_changed_check_stays_open_while_other_clauses_rely_on_it() {
    let project = Project::pottery();
    project.edit("catalogue.json", r#""P1","#, r#""P1", "passes": "always","#);
    project.ok(&format!("set {} --disposition checked --check P1", project.id("lead")));
    assert_eq!(project.codes(), ["changed-check"]);
    project.ok("accept P1");
    assert_eq!(project.codes(), NONE);
}

#[test]
fn with_git_diff_tells_each_kind_of_change() {
    let project = Project::checked(&format!(
        "{STANDARD}A jug MUST pour well.\nA mug SHOULD have a handle.\n\n## 3. Kiln\n\nA kiln MUST cool.\n"
    ));
    for line in ["init", "add .", "commit -m first"] {
        project.git(line);
    }
    project.ok(&format!("set {} --disposition gap --note Open.", project.id("wedged")));
    for (old, new) in [
        ("two whole", "three"),
        ("MUST be free", "MUST NOT be free"),
        ("MUST pour", "MAY pour"),
        ("SHOULD", "MUST"),
        ("3. Kiln", "3. Firing"),
    ] {
        project.edit("STANDARD.md", old, new);
    }
    assert_eq!(
        column(&project.json("diff HEAD")["changes"], "kind"),
        ["disposition", "changed", "changed", "added", "moved", "removed"]
    );
    let headings =
        ["### Reversed", "### Strengthened", "### Weakened", "### Reworded", "### Moved", "### Judged again"];
    assert_holds(
        &project.ok("diff HEAD"),
        &[&headings[..], &["for ~~two whole~~ **three** days", "from `checked` by P1 to `gap`"]].concat(),
    );
    project.refuses("diff nowhere", &["`nowhere`"]);
}
