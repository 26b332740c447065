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
fn a_renumbered_heading_or_a_renamed_file_is_a_move_but_leaving_a_section_is_a_change() {
    let project = Project::pottery();
    project.write("spec.md", STANDARD.replace("1. Clay\n", "7. Clay\n")).edit(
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

const TABLE: &str = "A pot MUST meet these:\n\n| Part | Rule | Why |\n|-|-|-|\n\
    | Lid | Look. It MUST fit well. | Dust. |\n| Foot | It MUST be flat. | Wobble. |\n";

/// Makes the edits, and counts the `changed-clause` findings in JSON and those shown to a person.
/// The commands that are offered have to settle them all.
#[track_caller]
fn found_and_shown(standard: &str, edits: &[(&str, &str)]) -> (usize, usize) {
    let project = Project::checked(standard);
    for (old, new) in edits {
        project.edit("STANDARD.md", old, new);
    }
    let found = project.codes().iter().filter(|code| *code == "changed-clause").count();
    let output = project.exits(1, "check");
    for offer in output.split("run `mustcov accept ").skip(1) {
        project.ok(&format!("accept {}", offer.split('`').next().unwrap()));
    }
    assert_eq!(project.codes(), NONE);
    (found, output.matches("error[changed-clause]").count())
}

// mustcov: tests has-changed-must-be-shown-person-27eb
#[test]
fn an_edit_that_is_part_of_several_clauses_is_shown_once() {
    assert_eq!(found_and_shown(TABLE, &[("fit well", "fit snugly")]), (2, 1));
    assert_eq!(found_and_shown(TABLE, &[("Lid", "Cap")]), (2, 1));
    assert_eq!(found_and_shown(TABLE, &[("Rule", "Duty")]), (3, 1));
    assert_eq!(found_and_shown(TABLE, &[("fit well", "fit snugly"), ("flat", "level")]), (3, 1));
    let bullets = "Glaze MUST be one of:\n\n- matt, which MUST be thin\n- gloss\n";
    assert_eq!(found_and_shown(bullets, &[("thin", "thick")]), (2, 1));
    let governed = "| Part | It MUST be |\n|-|-|\n| Lid | round, and MUST fit |\n| Foot | flat |\n";
    assert_eq!(found_and_shown(governed, &[("round", "oval")]), (2, 1));
}

// mustcov: tests edit-own-must-not-be-hidden-acc0
#[test]
fn a_clause_with_an_edit_of_its_own_is_shown_too() {
    let split = "A pot MUST:\n\n- dry well\n- cool down slowly\n- ring true\n";
    assert_eq!(found_and_shown(split, &[("A pot", "A mug"), ("slowly", "fast")]), (4, 2));
    let governed = "| Part | It MUST be |\n|-|-|\n| Lid | fired | \n| Foot | fired |\n";
    assert_eq!(
        found_and_shown(governed, &[("Lid | fired", "Lid | raw"), ("Foot | fired", "Foot | raw")]),
        (2, 2)
    );
    let nested = "If hot:\n\n- a door MUST lock\n- if wet:\n  - a fan MUST run\n";
    assert_eq!(found_and_shown(nested, &[("hot", "cold"), ("wet", "dry")]), (2, 2));
    let flat = "If hot:\n\n- a door MUST lock\n- a fan MUST run\n";
    assert_eq!(found_and_shown(flat, &[("hot", "cold"), ("- a fan", "\nA note.\n\n- a fan")]), (2, 2));
}

// mustcov: tests untracked-keyword-must-show-sentence-it-efab
#[test]
fn a_demoted_clause_is_shown_as_what_it_became() {
    let project = Project::checked("A pot MUST dry.\n\nA lid MUST fit the rim of its pot.\n");
    let check = |sentence: &str| {
        project.write("STANDARD.md", format!("A pot MUST dry.\n\n{sentence}\n"));
        // A sentence that says more than the clause did is new prose around the other.
        let is_demoted = sentence.ends_with("fit the rim of its pot.");
        assert_eq!(
            project.codes(),
            ["changed-context", "stale-entry"][usize::from(is_demoted)..],
            "{sentence}"
        );
        project.exits(1, "check")
    };
    for word in ["SHOULD", "MAY", "must", "should"] {
        let edit = format!("A lid [-MUST-] {{+{word}+}} fit");
        let output = check(&format!("A lid {word} fit the rim of its pot."));
        assert_holds(&output, &["is demoted", "it is this sentence, at STANDARD.md:3", &edit]);
    }
    let reworded = check("A lid SHOULD fit the rim of its jar.");
    assert_holds(&reworded, &["no longer in the standard", "it may be this sentence", "{+jar+}"]);
    assert!(!check("A handle SHOULD suit the size of its pot.").contains("this sentence"));
}

#[test]
fn a_demoted_clause_is_found_behind_many_sentences_with_its_words() {
    let others: String = (0..50).map(|n| format!("Old pots {n} SHOULD be dry at times.\n\n")).collect();
    let project = Project::checked(&format!("{others}Pots MUST be dry.\n\nIt MUST ring.\n"));
    let output = project.edit("STANDARD.md", "MUST be", "SHOULD be").exits(1, "check");
    assert_holds(&output, &["it is this sentence, at STANDARD.md:101"]);
}

#[test]
fn a_demoted_stem_is_one_cause() {
    let project = Project::checked("It MUST ring.\n\nA pot MUST:\n\n- dry\n- cool\n");
    let output = project.edit("STANDARD.md", "MUST:", "SHOULD:").exits(1, "check");
    assert_eq!(output.matches("error[stale-entry]").count(), 1);
    assert_holds(&output, &["A pot [-MUST-] {+SHOULD+}:", "2 more with the same cause"]);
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
    let project = committed(&format!(
        "{STANDARD}A jug MUST pour well.\nA mug SHOULD have a handle.\n\n## 3. Kiln\n\nA kiln MUST cool.\n"
    ));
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

fn committed(standard: &str) -> Project {
    let project = Project::checked(standard);
    for line in ["init", "add .", "commit -m first"] {
        project.git(line);
    }
    project
}

// mustcov: tests diff-must-tell-clauses-under-one-3656
#[test]
fn with_git_diff_tells_of_a_renamed_parent_once() {
    let project = committed(
        "# Pots\n\n## Kilns\n\n### Doors\n\nIt MUST lock.\n\n### Fans\n\nIt MUST run.\n\n## Lids\n\nIt MUST fit.\n",
    );
    let output =
        project.edit("STANDARD.md", "Kilns", "Firing").edit("STANDARD.md", "Lids", "Caps").ok("diff HEAD");
    let parent =
        "- Pots › ~~Kilns~~ **Firing**: 2 clauses, from [STANDARD.md:3](STANDARD.md?plain=1#L3) on\n";
    assert_holds(&output, &["### Moved (3)", parent, "- It MUST fit.\n", "moved: Pots › ~~Lids~~ **Caps**"]);
    assert_eq!(column(&project.json("diff HEAD")["changes"], "kind"), ["moved"; 3]);
}

// mustcov: tests markdown-diff-must-leave-out-long-05be
#[test]
fn with_git_diff_shows_the_changed_words_and_links_to_them() {
    let rows: String = (0..100).map(|n| format!("| Shelf {n} | It MUST hold {n} pots. |\n")).collect();
    let project = committed(&format!(
        "# Kilns\n\nA door MUST lock.\n\nFans MUST run.\n\nA kiln MUST have:\n\n| Part | Rule |\n|-|-|\n{rows}"
    ));
    for (old, new) in
        [("hold 50 pots", "hold 50 pots, or more"), ("A door MUST lock.", "Go."), ("MUST run", "must run")]
    {
        project.edit("STANDARD.md", old, new);
    }
    let output = project.ok("diff HEAD");
    assert_eq!(output.matches("50 pots **, or more**").count(), 1);
    assert_holds(
        &output,
        &[
            "in [STANDARD.md:61](STANDARD.md?plain=1#L61), Kilns; `pending`",
            "was under [STANDARD.md:1](STANDARD.md?plain=1#L1), Kilns, and `checked`",
            "### Weakened (1)\n\n- Fans ~~MUST~~ **must** run.",
            "in [STANDARD.md:5](STANDARD.md?plain=1#L5), Kilns; no longer tracked",
        ],
    );
    assert!(!output.contains("Shelf 25"));
    assert!(column(&project.json("diff HEAD")["changes"], "markdown")[0].contains("Shelf 25"));
}
