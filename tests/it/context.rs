//! The surroundings of a verdict.

use crate::project::{NONE, Project, assert_holds, column, list};

const FILE: &str = "STANDARD.md";
const CONTEXT: [&str; 1] = ["changed-context"];
const STUDIO: &str = "\
# Studio

## Wheels

A wheel MUST stop.
A wheel MUST be earthed.

Stop means within a turn.

Earthed means bonded.

### Exceptions

Kick wheels.

## Sinks

A sink MUST have a trap.

A trap holds clay.

## History

It was a stable.
";

/// Checks the codes after an edit, and that no bulk accept but `--context` settles a change of the surroundings.
#[track_caller]
fn check_in(file: &str, text: &str, old: &str, new: &str, expected: &[&str]) {
    let project = Project::watched_with(file, text, "");
    assert_eq!(project.edit(file, old, new).codes(), expected);
    project.ok("accept --all");
    assert_eq!(project.codes().contains(&CONTEXT[0].to_owned()), expected.contains(&CONTEXT[0]));
    project.ok("accept --context");
    assert!(project.codes().iter().all(|code| code == "unreviewed-clauses"), "{:?}", project.codes());
}

#[track_caller]
fn check(text: &str, old: &str, new: &str, expected: &[&str]) {
    check_in(FILE, text, old, new, expected);
}

// mustcov: tests section-verdicts-must-be-one-warning-9352
#[test]
fn a_section_has_one_finding_that_points_at_the_blocks_and_names_the_verdicts() {
    let project = Project::watched(STUDIO);
    project.edit(FILE, "a turn", "a minute").edit(FILE, "Kick wheels.", "All wheels.");
    let findings = project.json("check")["findings"].clone();
    assert_eq!(
        (column(&findings, "line"), column(&findings, "level")),
        (vec!["8".to_owned()], vec!["error".to_owned()])
    );
    let said = project.exits(1, "check --release");
    let stop = project.id("stop");
    assert_holds(
        &said,
        &[
            "2 verdicts rest on it",
            "also: line 14",
            "was: Stop means within a [-turn-] {+minute+}.",
            &stop,
            "STANDARD.md#wheels",
        ],
    );
}

// mustcov: tests changed-surroundings-must-stay-reported-until-a6fb
#[test]
fn only_accepting_it_settles_a_section() {
    let project = Project::watched(STUDIO);
    project.edit(FILE, "a turn", "a minute").edit(FILE, "holds clay", "holds glaze");
    project.exits(1, "update");
    project.ok(&format!("set {} --disposition gap --note None.", project.id("stop")));
    assert_eq!(project.codes(), [CONTEXT[0]; 2]);
    project.refuses("accept STANDARD.md#weels", &["did you mean `STANDARD.md#wheels`"]);
    project.ok("accept STANDARD.md#wheels");
    assert_eq!(column(&project.json("check")["findings"], "line"), ["20"]);
    project.ok("accept --context");
    assert_eq!(project.codes(), NONE);
    assert_eq!(project.dispositions(), ["gap", "manual", "manual"]);
}

// mustcov: tests edit-ledger-must-renew-record-9d4c
#[test]
fn where_no_verdict_is_at_stake_the_next_edit_renews_the_record() {
    let project = Project::watched(STUDIO);
    let trap = project.id("trap");
    project.ok(&format!("set {trap} --disposition unreviewed"));
    project.edit(FILE, "holds clay", "holds glaze").edit(FILE, "a stable", "a barn");
    assert_eq!(project.codes(), ["unreviewed-clauses"]);
    project.ok(&format!("set {trap} --disposition gap --note None."));
    assert_eq!(project.codes(), NONE);
}

#[test]
fn a_derived_verdict_and_a_pending_one_are_at_stake_too() {
    let rule = "[[classify]]\ntext = 'trap'\ndisposition = 'grader-facing'";
    assert_eq!(
        Project::watched_with(FILE, STUDIO, rule).edit(FILE, "holds clay", "holds glaze").codes(),
        CONTEXT
    );
    let project = Project::watched(STUDIO);
    project.edit(FILE, "have a trap", "have a big trap").edit(FILE, "holds clay", "holds glaze");
    assert_eq!(project.codes(), ["changed-clause", "changed-context"]);
}

#[test]
fn text_above_a_section_bears_on_all_below() {
    check(STUDIO, "# Studio\n", "# Studio\n\nThis is withdrawn.\n", &CONTEXT);
    check(STUDIO, "# Studio\n", "---\nstatus: withdrawn\n---\n# Studio\n", &CONTEXT);
}

// mustcov: tests share-anchor-must-be-watched-under-77f3
#[test]
fn sections_that_share_an_anchor_are_each_watched() {
    let section = |heading: &str, text: &str| format!("{heading} <a name='x'></a>\n\n{text}\n\n");
    let text = [
        section("# 1 Gaps", "It is narrow."),
        section("# 2 Rims", "It is round."),
        section("# 3 Kilns", "It is hot."),
        section("## 3.1 Lids", "A lid MUST fit as in Sections 1 and 2."),
    ];
    for word in ["narrow", "round", "hot"] {
        check(&text.concat(), word, "other", &CONTEXT);
    }
    let project = Project::watched_with(FILE, &text.concat(), "");
    project.edit(FILE, "narrow", "wide").edit(FILE, "round", "flat").ok(&format!("accept {FILE}#x~2"));
    assert_holds(&project.exits(1, "check"), &["It is wide."]);
    project.ok(&format!("accept {FILE}#x"));
    project.ok("check");
}

#[test]
fn a_subsection_without_clauses_belongs_to_the_section_above() {
    check(STUDIO, "### Exceptions\n\nKick wheels.\n\n", "", &CONTEXT);
    check(STUDIO, "### Exceptions", "### Examples", &CONTEXT);
    check(STUDIO, "holds clay.\n", "holds clay.\n\n### Exceptions\n\nSmall sinks.\n", &CONTEXT);
    check(STUDIO, "## History\n\nIt was a stable.\n", "", &NONE);
}

#[test]
fn such_a_subsection_bears_only_on_the_clauses_directly_above() {
    let project = Project::watched(&STUDIO.replace("# Studio\n", "# Studio\n\nAll MUST comply.\n"));
    project.edit(FILE, "a stable", "a barn");
    assert_holds(&project.exits(1, "check"), &["\"Studio\" changed, and 1 verdict rests on it"]);
}

#[test]
fn another_spelling_of_a_links_target_is_no_change() {
    let text = "Pots MUST dry; see [a](https://example.org/a) and [b](./x/../b.md#1-c).\n";
    check(text, "org/a", "org/a/", &NONE);
    check(text, "./x/../b.md#1-c", "b.md#2-c", &NONE);
    check(text, "1-c", "1-d", &CONTEXT);
}

#[test]
fn places_count_where_words_stay_the_same() {
    check("Pots MUST dry:\n\n| | a | b |\n|-|-|-|\n| x | 1 | |\n", "| 1 | |", "| | 1 |", &CONTEXT);
    check(
        "Pots MUST dry.\n\n| | a | b |\n|-|-|-|\n| x | ![](y.png) | |\n",
        "| ![](y.png) | |",
        "| | ![](y.png) |",
        &CONTEXT,
    );
    check("Pots MUST dry.\n\n- slowly\n- in air\n", "- in air", "  - in air", &CONTEXT);
    check("1. It MUST dry.\n2. It MUST fire.\n", "dry.\n2. It MUST fire", "fire.\n2. It MUST dry", &CONTEXT);
    check(
        "A pot is wet.\n\nIt MUST dry.\n\nA lid is wet.\n",
        "It MUST dry.\n\nA lid is wet.",
        "A lid is wet.\n\nIt MUST dry.",
        &CONTEXT,
    );
    check("- It MUST dry.\n- It MUST fire.\n", "dry.\n- It MUST fire", "fire.\n- It MUST dry", &NONE);
}

#[test]
fn a_diagram_counts_by_its_columns_and_other_plain_text_by_its_words() {
    let text = "1.  Tags\n\n   A tag MUST be\n   read.\n\n   +-+-+-+-+-+-+\n   | a |   b   |\n   +-+-+-+-+-+-+\n\n   It is\n   short.\n";
    check_in("S.txt", text, "| a |   b   |", "|   a   | b |", &CONTEXT);
    check_in("S.txt", text, "It is\n   short.", "It\n   is short.", &NONE);
}

// mustcov: tests removed-clause-must-not-also-count-0bdd
#[test]
fn a_new_changed_or_removed_clause_is_no_change_of_its_surroundings() {
    check(STUDIO, "within a turn.", "within a turn. A wheel MUST hum.", &["unmapped-clause"]);
    check(STUDIO, "A wheel MUST stop.\n", "", &["stale-entry"]);
    check(STUDIO, "MUST stop", "SHOULD stop", &["stale-entry"]);
    check(STUDIO, "MUST stop", "MUST stop [soon](a.md)", &["changed-clause"]);
    check(STUDIO, "## History", "## Lids\n\nA lid is flat. It MUST fit.\n\n## History", &["unmapped-clause"]);
    check(STUDIO, "## Sinks\n\nA sink MUST have a trap.\n\nA trap holds clay.\n", "", &["stale-entry"]);
    let stem = "Pots MUST dry.\n\nIn winter:\n\n- it is slow\n";
    check(stem, "slow\n", "slow\n- they MUST be covered\n", &["unmapped-clause"]);
    check(&format!("{stem}- they MUST be covered\n"), "- they MUST be covered\n", "", &["stale-entry"]);
}

#[test]
fn a_clause_whose_edit_is_taken_back_is_as_it_was() {
    let project = Project::watched(STUDIO);
    project.edit(FILE, "MUST stop", "MUST never stop");
    project.ok(&format!("set {} --disposition gap --note None.", project.id("trap")));
    assert_eq!(project.write(FILE, STUDIO).codes(), NONE);
}

#[test]
fn deleting_a_record_is_noticed() {
    let project = Project::watched("Pots MUST follow [the plan](https://example.org/1).\n");
    let ledger = project.read("ledger.toml");
    let line = ledger.lines().find(|line| line.starts_with("  \"section ")).unwrap();
    assert_eq!(project.write("ledger.toml", ledger.replace(line, "")).codes(), CONTEXT);
    project
        .write("ledger.toml", ledger.replace(line, "\"claws\""))
        .refuses("check", &["ledger.toml:", "accept ID"]);
}

#[test]
fn what_a_configured_exclusion_covers_is_left_out() {
    let text = "Pots MUST dry. Aside: jugs MUST not.\n\n> Once they MUST have.\n";
    let rules = "[[standard.exclude]]\nreason = 'old'\nblock = 'quote'\n[[standard.exclude]]\nreason = 'aside'\ntext = '^Aside'";
    let project = Project::watched_with(FILE, text, rules);
    assert_eq!(
        project.edit(FILE, "not.", "not. Aside: nor cups.").append(FILE, "\n> It was slow.\n").codes(),
        NONE
    );
    assert_eq!(project.edit(FILE, "cups.", "cups. Nor bowls.").codes(), CONTEXT);
}

// mustcov: tests record-must-follow-renamed-section-file-c752
#[test]
fn the_record_follows_a_renamed_section_or_file() {
    check(STUDIO, "# Studio", "# 2. Studio", &NONE);
    let project = Project::watched(STUDIO);
    std::fs::remove_file(project.path(FILE)).unwrap();
    project.write("new.md", STUDIO).edit("mustcov.toml", FILE, "new.md");
    project.ok(&format!("accept {}", project.id("stop")));
    assert_eq!(project.codes(), ["moved-clause"; 2]);
    project.edit("new.md", "Kick wheels", "No wheels").ok("accept --moved");
    assert_holds(&project.exits(1, "check"), &["[-Kick-] {+No+} wheels.", "accept 'new.md#wheels'"]);
}

#[test]
fn a_new_heading_above_moves_a_clause_and_its_text_counts() {
    let text = "## Wheels\n\nA wheel MUST stop.\n";
    let project = Project::watched(text);
    assert_eq!(
        project.edit(FILE, "## Wheels", "# Old\n\nWithdrawn.\n\n## Wheels").codes(),
        ["changed-context", "moved-clause"]
    );
    project.ok("accept --context");
    assert_eq!(project.codes(), NONE);
}

// mustcov: tests another-heading-must-be-pending-2f62
#[test]
fn a_clause_that_comes_under_a_heading_that_was_there_has_changed() {
    let text = "# Staff\n\n## Keys\n\nThey MUST be held.\n\n# Guests\n\nWelcome.\n";
    let project = Project::watched(text);
    project
        .write(FILE, "# Staff\n\n# Guests\n\nWelcome.\n\n## Keys\n\nThey MUST be held.\n")
        .ok("accept --moved");
    assert_eq!(project.codes(), CONTEXT);
}

// mustcov: tests diff-must-show-words-changed-around-6956, diff-must-end-changed-sections-are-3653
#[test]
fn with_git_diff_shows_the_changed_words_around_a_clause() {
    let project = Project::watched(STUDIO);
    for line in ["init", "add .", "commit -m First"] {
        project.git(line);
    }
    project.edit(FILE, "a turn", "a minute").edit(FILE, "a stable", "a barn");
    let changes = project.json("diff HEAD")["changes"].clone();
    assert_eq!([column(&changes, "kind"), column(&changes, "id")], [["context"], ["STANDARD.md#wheels"]]);
    assert_eq!(list(&changes)[0]["markdown"], "Stop means within a ~~turn~~ **minute**.");
    assert_holds(
        &project.ok("diff HEAD"),
        &["### Around the clauses (1)", "STANDARD.md?plain=1#L8", "in no clause's basis (1)\n\n- History"],
    );
}

// mustcov: tests different-parts-must-merge-without-conflict-b07f
#[test]
fn with_git_branches_that_accept_different_sections_merge() {
    let project = Project::watched(STUDIO);
    for line in ["init -b main", "add .", "commit -m First", "checkout -b other"] {
        project.git(line);
    }
    project.edit(FILE, "a turn", "a minute").ok("accept --context");
    project.git("commit -am Other");
    project.git("checkout main");
    project.edit(FILE, "holds clay", "holds glaze").ok("accept --context");
    project.git("commit -am Main");
    project.git("merge other -m Merge");
    assert_eq!(project.codes(), NONE);
}

#[test]
fn a_footnote_is_watched_however_many_others_lead_to_it() {
    let project = Project::watched(
        "It MUST retry.[^a]\n\n[^a]: See[^b]\n\n[^b]: Also[^c]\n\n[^c]: At most 3 times.[^a]\n",
    );
    assert_eq!(project.edit("STANDARD.md", "3 times", "9 times").codes(), ["changed-context"]);
}
