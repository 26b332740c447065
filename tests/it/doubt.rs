//! A verdict in doubt fails the plain gate and counts nowhere, whatever level the config gives the finding.

use crate::project::*;

const FILE: &str = "STANDARD.md";
const DUVET: &str = "[[evidence]]\nkind = 'duvet'\npath = 'a.rs'";
const DECISION: &str = "# 1. Lead\n\nStatus: Accepted\n\nNo lead.\n";

/// Each of the three clauses is enforced: by a guard, by a named test, and by a check that also cites a decision.
fn enforced_three_ways() -> Project {
    let project = Project::pottery();
    project
        .configure(DUVET)
        .configure("[decisions]\npath = 'adr'")
        .configure("[[page]]\ntemplate = 'badge'\noutput = 'b.svg'");
    project
        .write("a.rs", "#[test]\nfn dries() {}\n#[test]\nfn other() {}\n")
        .write("wedge.sh", "")
        .write("adr/1-lead.md", DECISION);
    project.ok("set clay --disposition house --guard wedge.sh --note Nightly.");
    project.ok("set pot --disposition tested --test dries");
    project.ok("set glaze --disposition checked --check P2 --ruling 1");
    project.ok("update");
    project
}

fn quote(kind: &str, section: &str, words: &str) -> String {
    format!("//= {FILE}#{section}\n//= type={kind}\n//# {words}\n\n")
}

// mustcov: tests puts-doubt-must-be-pending-whatever-476d, pending-clause-must-not-count-enforced-dc06
#[test]
fn each_doubt_is_an_error_and_no_level_makes_its_verdict_count() {
    let both = quote("implementation", "2-glaze", "Glaze MUST")
        + &quote("exception", "2-glaze", "Glaze MUST")
        + "#[test]";
    let to_do = quote("todo", "2-glaze", "Glaze MUST be tree") + "#[test]";
    let lost_to_do = quote("todo", "2-glaze", "Glaze MUST be rid of it") + "#[test]";
    let misplaced_to_do = quote("todo", "9-none", "Glaze MUST") + "#[test]";
    for (file, old, new, code) in [
        ("a.rs", "#[test]", misplaced_to_do.as_str(), "broken-annotation"),
        (FILE, "of lead.", "of lead. This applies to no glaze.", "changed-context"),
        ("catalogue.json", "No lead", "Any lead", "changed-check"),
        ("catalogue.json", "P2", "P3", "unknown-check"),
        ("catalogue.json", "]", r#", {"id": "P2"}]"#, "duplicate-check"),
        ("ledger.toml", "wedge.sh", "gone.sh", "missing-guard"),
        ("ledger.toml", "wedge.sh", "..", "missing-guard"),
        ("ledger.toml", "note = \"Nightly.\"", "", "incomplete-entry"),
        ("ledger.toml", "rulings = [\"1\"]", "rulings = [\"2\"]", "unknown-ruling"),
        ("a.rs", "dries", "drips", "missing-test"),
        ("a.rs", "#[test]\nfn dries() {}\n#[test]\nfn other() {}", "", "missing-test"),
        ("a.rs", "#[test]", &lost_to_do, "broken-annotation"),
        ("a.rs", "#[test]", &both, "conflicting-evidence"),
        ("a.rs", "#[test]", &to_do, "broken-annotation"),
        ("adr/1-lead.md", "No lead", "Some lead", "changed-ruling"),
        ("adr/1-lead.md", "Accepted", "Rejected", "inactive-ruling"),
    ] {
        let project = enforced_three_ways();
        project.edit(file, old, new);
        assert_holds(&project.exits(1, "check"), &[&format!("error[{code}]")]);
        project
            .configure(&format!(
                "[findings]\n{code} = 'allow'\nchanged-clause = 'allow'\nnew-check = 'allow'"
            ))
            .ok("update");
        assert_holds(&project.ok("check"), &["2 of 3 enforced"]);
        assert_holds(&project.read(PAGE), &["2 of the 3", "| pending "]);
        assert_holds(&project.read("b.svg"), &["66%"]);
        assert_eq!(list(&project.json("list --disposition pending")["clauses"]).len(), 1, "{code}");
        assert_eq!(project.configure("[gate]\nmin = { enforced = 3 }").codes(), ["under-floor"], "{code}");
    }
}

#[test]
fn a_decision_without_a_clear_status_and_an_id_that_stands_twice_are_doubts_too() {
    let project = enforced_three_ways();
    project.edit("adr/1-lead.md", "Status: Accepted", "").ok("accept 1");
    assert_eq!((project.codes(), project.enforced()), (vec!["unclear-status".to_owned()], 2));
    let project = enforced_three_ways();
    project.edit("ledger.toml", &project.id("dry"), &project.id("wedged"));
    assert_eq!((project.codes(), project.enforced()), (vec!["duplicate-entry".to_owned()], 1));
}

// mustcov: tests off-letter-must-not-give-disposition-1ef0
#[test]
fn a_quote_that_may_mean_something_else_gives_no_verdict() {
    for (words, codes, disposition) in [
        ("a key MUST have 9 pins", "inexact-quote", "tested"),
        ("A key MUST have 5 pins", "broken-annotation", "unreviewed"),
        ("MUST have", "ambiguous-quote", "unreviewed"),
        ("MUST Have", "ambiguous-quote", "unreviewed"),
    ] {
        let project = Project::empty();
        project.write(FILE, "# K\n\nA key MUST have 9 pins. A lock MUST have 4.\n").write(
            "a.rs",
            format!("#[test]\nfn fits() {{\n    {}}}", quote("test", "k", words).replace("\n//", "\n    //")),
        );
        project
            .write("mustcov.toml", "standard = [{ path = 'STANDARD.md' }]\n")
            .configure(DUVET)
            .ok("accept --new");
        assert_eq!(project.codes(), [codes, "unreviewed-clauses"], "{words}");
        assert_eq!(project.dispositions(), [disposition, "unreviewed"], "{words}");
        project.exits(i32::from(disposition != "tested"), "check");
    }
}

// mustcov: tests amendment-must-not-renew-verdict-b7fb
#[test]
fn a_new_note_does_not_confirm_a_changed_check_but_may_complete_an_entry() {
    let project = enforced_three_ways();
    project.edit("catalogue.json", "No lead", "Any lead").edit("ledger.toml", "note = \"Nightly.\"", "");
    project.refuses("set glaze --amend --note Still.", &["has changed since it was judged"]);
    project.write("v.csv", "id,disposition,checks\nglaze,checked,P2\n").ok("set --from v.csv");
    project.ok("set clay --amend --note Weekly.");
    assert_eq!(project.codes(), ["changed-check"]);
    assert_holds(&project.ok("show glaze"), &["checked, and is in doubt by changed-check"]);
}

// mustcov: tests puts-doubt-must-be-pending-whatever-476d
#[test]
fn a_check_that_cannot_run_enforces_nothing() {
    for (key, code) in [(r#""require": "exists(""#, "invalid-probe"), (r#""tool": "gone""#, "unknown-tool")] {
        let project = enforced_three_ways();
        project.edit("catalogue.json", r#""P2""#, &format!(r#""P2", {key}"#)).ok("accept P2");
        assert_eq!((project.codes(), project.enforced()), (vec![code.to_owned()], 2));
    }
}

// mustcov: tests puts-doubt-must-be-pending-whatever-476d
#[test]
fn the_text_around_a_verdict_is_watched_while_its_test_is_skipped() {
    let project = enforced_three_ways();
    project.write("b.rs", format!("// mustcov: tests {}\n#[test]\nfn lead() {{}}\n", project.id("lead")));
    project.configure("[[evidence]]\nkind = 'comments'\npath = 'b.rs'");
    project.ok("set glaze --disposition unreviewed");
    project.edit("b.rs", "fn", "#[ignore] fn").edit(FILE, "of lead.", "of lead. This applies to no glaze.");
    project.ok("set clay --amend --note Weekly.");
    project.edit("b.rs", "#[ignore] ", "");
    assert_eq!((project.codes(), project.enforced()), (vec!["changed-context".to_owned()], 2));
}
