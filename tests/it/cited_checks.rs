//! What is on record of a cited check.

use crate::project::*;

const CONFIG: &str = r#"ledger = "ledger.toml"
standard = [{ path = "S.md" }]
registry = [
  { kind = "catalogue", path = "catalogue.json", checks = "checks" },
  { kind = "pattern", path = "rules.js", pattern = 'id: "(?<id>\w+)"' },
]
conditions = { has_glaze = "glaze/*" }
tools.lab = { run = ["lab", "--strict"], files = "*.pot", timeout = 5 }
"#;
const CATALOGUE: &str = r#"{"checks": [{"id": "P1", "tool": "lab", "rule": "lead", "scored": true,
"limits": {"ppm": 1.0, "of": "fired ware"}, "applies_when": ["has_glaze", "always"]}]}"#;
const CHECK_FILE: &str = "\
## P1 — No lead

Why it matters   Lead is a poison.
Rubric           PASS: the lab finds none. FAIL: it finds any.
";

fn citing() -> Project {
    let project = Project::empty();
    project.write("mustcov.toml", CONFIG).write("S.md", "Glaze MUST be safe.\n");
    project.write("catalogue.json", CATALOGUE).write("checks/01-glaze.md", CHECK_FILE);
    project.write("rules.js", "export default { id: \"J1\", test: (pot) => pot.isSealed };\n");
    project.ok(&format!("set {} --disposition checked --check P1 --check J1", project.id("safe")));
    project
}

fn notes(project: &Project) -> Vec<String> {
    let findings = list(&project.json("check")["findings"]);
    assert!(findings.iter().all(|finding| finding["code"] == "changed-check"), "{findings:?}");
    findings.iter().flat_map(|finding| list(&finding["notes"])).map(|note| text(&note)).collect()
}

const EDITS: [(&str, &str, &str, &str); 11] = [
    ("catalogue.json", "1.0", "90", "changed: extra.limits"),
    ("catalogue.json", "\"scored\": true,", "", "removed: scored"),
    ("catalogue.json", "\"tool\"", "\"source\": \"EU\", \"tool\"", "added: extra.source"),
    ("catalogue.json", "always", "is_mobile", "changed: applies_when"),
    ("mustcov.toml", "glaze/*", "none/*", "changed: applies_when"),
    ("mustcov.toml", "--strict", "--lax", "changed: command"),
    ("mustcov.toml", "files =", "exits = [0, 3], files =", "changed: command"),
    ("checks/01-glaze.md", "No lead", "Little lead", "changed: title"),
    ("checks/01-glaze.md", "a poison", "heavy", "changed: why"),
    ("checks/01-glaze.md", "finds any", "finds much", "changed: section"),
    ("rules.js", "pot.isSealed", "true", "changed: source"),
];

// mustcov: tests format-2-must-be-reported-part-aa5d
#[test]
fn each_part_that_changes_is_named() {
    let project = citing();
    for (file, old, new, note) in EDITS {
        assert_eq!(notes(project.edit(file, old, new)), [note]);
        project.ok("accept P1 J1");
    }
    project.edit("checks/01-glaze.md", "finds none", "finds little");
    assert_eq!(notes(&project), ["passes: the lab finds [-none-] {+little+}."]);
}

// mustcov: tests format-2-must-be-reported-part-aa5d
#[test]
fn layout_makes_no_difference() {
    let project = citing();
    project.edit(
        "catalogue.json",
        r#""ppm": 1.0, "of": "fired ware""#,
        "\r\n  \"of\": \"fired ware\",\r\n  \"ppm\": 1",
    );
    project.edit("catalogue.json", r#""has_glaze", "always""#, r#""always", "has_glaze""#);
    project
        .edit("checks/01-glaze.md", "it finds", "it\n    finds")
        .append("checks/01-glaze.md", "\n---\n<!-- ask -->\n");
    project
        .write("rules.js", "export default {\r\n  id: \"J1\",\r\n  test: (pot) => pot.isSealed,\r\n};\r\n");
    project.edit("mustcov.toml", "timeout = 5", "timeout = 50").ok("check --release");
}

#[test]
fn a_record_without_digests_is_not_whole_until_it_is_accepted() {
    let project = citing();
    let whole = project.read("ledger.toml");
    let lines = whole.split_inclusive('\n').filter(|line| !line.starts_with("digests"));
    project.write("ledger.toml", lines.collect::<String>());
    assert_holds(&project.exits(1, "check --release"), &["not on record whole", "mustcov accept P1 J1"]);
    project.ok("accept P1 J1");
    assert_eq!(project.read("ledger.toml"), whole);
}

/// Ledgers hold these, so working them out differently takes a migration.
#[test]
fn the_digests_are_fixed() {
    assert_holds(
        &citing().read("ledger.toml"),
        &[
            r#"applies_when = "d3923f5c", command = "956f5157", "extra.limits" = "8883b16f""#,
            r#"scored = "ab0b1d49", section = "339b6093", title = "18cee290", why = "02e0e402""#,
            r#"digests = { source = "0cb77bba" }"#,
        ],
    );
}

#[test]
fn a_check_that_nothing_cites_is_not_said_to_be_recorded() {
    assert_holds(&Project::pottery().ok("accept P2"), &["no clause cites it"]);
}
