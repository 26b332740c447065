//! `suggest`

use crate::project::*;

const STANDARD: &str = "\
A glaze MUST contain no lead.

A kiln MUST vent its fumes, as K2 verifies.

A pot MUST dry under plastic.

The studio MUST welcome visitors who ask about a glaze.
";
const CATALOGUE: &str = r#"{"checks": [
  {"id": "K1", "title": "Fumes of a kiln are vented"},
  {"id": "K2", "title": "Fan"},
  {"id": "K3", "title": "Glazes contain no lead"}
]}"#;
const TESTS: &str = "\
#[test]
fn lids_fit() {}

#[test]
fn wrapping() {
    assert!(pot.driesUnderPlastic());
}
";

fn studio() -> Project {
    let project = Project::empty();
    let config = "[[standard]]\npath = 'STANDARD.md'
[[registry]]\nkind = 'catalogue'\npath = 'catalogue.json'\n[[evidence]]\nkind = 'comments'\npath = 'tests/*.rs'\n";
    project.write("STANDARD.md", STANDARD).write("catalogue.json", CATALOGUE).write("tests/pots.rs", TESTS);
    project.write("mustcov.toml", config).ok("accept --new");
    project
}

// mustcov: tests suggest-must-put-first-check-clause-db31
#[test]
fn a_named_check_comes_first_and_a_guess_is_not_confident() {
    let project = studio();
    let before = project.files();
    let best = |suggestion: &serde_json::Value| {
        let candidate = &suggestion["candidates"][0];
        ["kind", "id", "confident"].map(|key| text(&candidate[key])).join(" ")
    };
    let suggestions = list(&project.json("suggest")["suggestions"]);
    assert_eq!(
        suggestions.iter().map(best).collect::<Vec<_>>(),
        ["check K3 true", "check K2 true", "test wrapping false", "check K3 false"]
    );
    assert!(project.files() == before);
    assert_holds(&project.ok("suggest pot-must"), &["maybe", "wrapping", "tests/pots.rs:5"]);
}

#[test]
fn a_judged_clause_gets_suggestions_only_by_name() {
    let project = studio();
    project.ok("set glaze -d checked --check K3");
    assert!(!column(&project.json("suggest")["suggestions"], "clause").contains(&project.id("lead")));
    assert_eq!(column(&project.json("suggest glaze")["suggestions"], "clause"), [project.id("lead")]);
}

#[test]
fn a_project_with_nothing_to_suggest_is_told_so() {
    Project::watched("A lid MUST fit.\n").refuses("suggest", &["no check and no test", "[[registry]]"]);
}

// mustcov: tests suggest-must-give-candidate-code-keep-1d83
#[test]
fn candidates_have_their_code_and_can_be_narrowed() {
    let project = studio();
    project.write("tests/kilns.rs", "#[test]\nfn a_pot_is_dry() {}\n");
    let candidates = |flags: &str| {
        project.json(&format!("suggest pot-must {flags}"))["suggestions"][0]["candidates"].clone()
    };
    assert_eq!((list(&candidates("")).len(), list(&candidates("--limit 1")).len()), (3, 1));
    let narrowed = candidates("--path tests/pots.rs");
    assert_eq!(column(&narrowed, "id"), ["wrapping", "lids_fit"]);
    assert_holds(&text(&narrowed[0]["code"]), &["assert!(pot.driesUnderPlastic());"]);
    assert_eq!(list(&project.json("suggest --disposition gap")["suggestions"]).len(), 0);
}

#[test]
fn a_test_that_shares_its_line_has_only_its_own_code() {
    let project = Project::empty();
    project.write("STANDARD.md", "A lid MUST fit.\n");
    project.write("a.test.js", "it('lid fits',()=>{a()});it('spins',()=>{b()});\n").ok("init");
    assert_eq!(
        project.json("suggest")["suggestions"][0]["candidates"][0]["code"],
        "it('lid fits',()=>{a()});"
    );
}
