//! Floors, and `accept --gate`.

use crate::project::*;

const CONFIG: &str = "mustcov.toml";

/// Three clauses that are `checked`.
fn with_gate(gate: &str) -> Project {
    let project = Project::pottery();
    project.configure(&format!("[gate]\n{gate}"));
    project
}

fn judge(project: &Project, words: &str, disposition: &str) {
    project.ok(&format!(
        "set {} --disposition {disposition} --guard catalogue.json --note Why.",
        project.id(words)
    ));
}

#[test]
fn a_floor_is_under_all_that_is_enforced_or_under_one_disposition() {
    let project = with_gate("min = { enforced = 3, checked = 2 }");
    judge(&project, "lead", "house");
    assert_eq!(project.codes(), NONE);
    judge(&project, "lead", "manual");
    assert_eq!(project.codes(), ["under-floor"]);
    judge(&project, "wedged", "house");
    assert_holds(
        &project.exits(1, "check"),
        &[
            "`enforced` has 2 clauses, but its floor is 3",
            "`checked` has 1 clause, but its floor is 2",
            "accept --gate",
        ],
    );
}

#[test]
fn a_changed_clause_is_a_loss_only_once_nothing_else_fails_for_it() {
    let project = with_gate("min = { enforced = 3 }");
    assert_eq!(project.edit("STANDARD.md", "of lead", "of tin").codes(), ["changed-clause"]);
    assert_eq!(project.configure("[findings]\nchanged-clause = 'allow'").codes(), ["under-floor"]);
}

#[test]
fn a_bound_has_to_name_what_can_be_counted() {
    with_gate("min = { enforsed = 1 }").refuses("check", &["mustcov.toml:15", "did you mean `enforced`"]);
    with_gate("max = { enforced = 1 }").refuses("check", &["mustcov.toml:15", "move it to `min`"]);
    with_gate("min = { enforced = -1 }").refuses("check", &["mustcov.toml:15"]);
    let own = with_gate("min = { enforced = 1 }\n[dispositions.enforced]\nmeaning = 'By law.'");
    assert_holds(&own.exits(1, "check"), &["`enforced` has 0 clauses"]);
}

// mustcov: tests accept-gate-must-change-nothing-config-5907
#[test]
fn accepting_the_gate_changes_only_numbers_and_says_which_it_loosened() {
    let gate = |[enforced, checked, gap, manual]: [&str; 4]| {
        format!(
            "# Café rules.\nmin = {{ enforced  =  {enforced}, 'checked' = {checked} }} # 3 in May\n\n\
             [gate.max]\nunreviewed = 0x0\nmanual={manual}\n  gap = {gap} # at most 0\n"
        )
    };
    let as_on_windows = |project: &Project| format!("\u{FEFF}{}", project.read(CONFIG).replace('\n', "\r\n"));
    let project = with_gate(&gate(["3", "0", "0", "1_000"]));
    project.write(CONFIG, as_on_windows(&project));
    judge(&project, "lead", "gap");
    assert_eq!(
        project.ok("accept --gate"),
        "Loosened the floor of `enforced` from 3 to 2\nTightened the floor of `checked` from 0 to 2\n\
         Tightened the ceiling of `manual` from 1000 to 0\nLoosened the ceiling of `gap` from 0 to 1\n\
         Wrote out/coverage.md\n"
    );
    assert_eq!(project.read(CONFIG), as_on_windows(&with_gate(&gate(["2", "2", "1", "0"]))));
    assert_eq!(project.codes(), NONE);
    assert_holds(&project.ok("accept --gate"), &["nothing to accept"]);
}

#[test]
fn the_gate_is_set_only_from_final_counts() {
    let project = with_gate("max = { unreviewed = 0 }");
    project
        .append("STANDARD.md", "A kiln MUST cool.\n")
        .refuses("accept --gate", &["STANDARD.md:11", "pending"]);
    project.edit("STANDARD.md", "two whole", "ten whole");
    project.refuses("accept --new --gate", &["STANDARD.md:6", "pending"]);
    assert_holds(&project.ok("accept --all --gate"), &["Loosened the ceiling of `unreviewed` from 0 to 2"]);
    assert_eq!(project.codes(), ["unreviewed-clauses"]);
}

#[test]
fn no_other_accept_moves_a_bound() {
    let project = with_gate("max = { unreviewed = 0 }");
    project.append("STANDARD.md", "A kiln MUST cool.\n").ok("accept --all");
    assert_holds(&project.exits(1, "check"), &["over-ceiling", "`mustcov accept --gate`"]);
}

#[test]
fn without_a_bound_there_is_no_gate_to_accept() {
    Project::pottery().refuses("accept --gate", &["no ceiling and no floor", "min = { enforced = 0 }"]);
}

// mustcov: tests ceiling-finding-must-be-warning-above-a13b, accept-gate-must-lower-ceiling-findings-861c
#[test]
fn a_ceiling_lets_so_many_findings_pass_and_only_ever_comes_down() {
    let project =
        with_gate("max = { broken-annotation = 2 }\n[[evidence]]\nkind = 'comments'\npath = 'a.rs'");
    let with_faults = |number| project.write("a.rs", "// mustcov: implements no-such-0000\n".repeat(number));
    assert_holds(&with_faults(2).ok("check"), &["2 warnings"]);
    project.exits(1, "check --release");
    assert_holds(&with_faults(3).exits(1, "check"), &["3 errors", "lets 2 of these pass"]);
    assert_holds(&project.ok("accept --gate"), &["stays at 2"]);
    project.exits(1, "check");
    assert_eq!(with_faults(1).codes(), ["broken-annotation", "slack-ceiling"]);
    project.ok("accept --gate");
    with_faults(2).exits(1, "check");
}

#[test]
fn an_upgrade_is_worked_off_under_a_ceiling() {
    let project = with_gate("max = { changed-clause = 2, not-run = 4 }\nmin = { enforced = 3 }");
    project.edit("STANDARD.md", "two whole", "three").edit("STANDARD.md", "of lead", "of all lead");
    assert_holds(&project.exits(1, "check"), &["warning[changed-clause]", "error[under-floor]"]);
    project.ok("accept glaze --gate");
    assert_holds(&project.read("mustcov.toml"), &["changed-clause = 1, not-run = 4", "enforced = 2"]);
    project.ok("update");
    assert_holds(&project.ok("check"), &["2 of 3 enforced"]);
}

#[test]
fn some_findings_can_have_no_ceiling() {
    for (gate, cause) in [
        ("max = { unreconciled-token = 1 }", "can have no ceiling"),
        ("max = { over-ceiling = 1 }", "can have no ceiling"),
        ("min = { stale-page = 1 }", "move it to `max`"),
        ("max = { stale-paeg = 1 }", "did you mean `stale-page`"),
        ("max = { stale-page = 1 }\n[findings]\nstale-page = 'allow'", "has a ceiling"),
    ] {
        with_gate(gate).refuses("check", &["mustcov.toml:1", cause]);
    }
}

#[test]
fn the_gates_level_leaves_weaker_clauses_unreviewed_for_a_release() {
    let project = Project::watched_with("S.md", "A lid MUST fit. A lid MAY be green.\n", "keywords = 'all'");
    project.ok("set lid-may --disposition unreviewed");
    project.exits(1, "check --release");
    project.configure("[gate]\nlevel = 'must'").ok("check --release");
}
