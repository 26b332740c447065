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

const EDITS: [(&str, &str, &str, &str); 11] = [
    ("catalogue.json", "1.0", "90", "was: extra.limits"),
    ("catalogue.json", "\"scored\": true,", "", "gone: scored: true"),
    ("catalogue.json", "\"tool\"", "\"origin\": \"EU\", \"tool\"", "new: extra.origin"),
    ("catalogue.json", "always", "is_mobile", "was: applies_when"),
    ("mustcov.toml", "glaze/*", "none/*", "was: applies_when"),
    ("mustcov.toml", "--strict", "--lax", "{+--lax"),
    ("mustcov.toml", "files =", "exits = [0, 3], files =", "was: command"),
    ("checks/01-glaze.md", "No lead", "Little lead", "title: [-No-] {+Little+} lead"),
    ("checks/01-glaze.md", "a poison", "heavy", "was: why"),
    ("checks/01-glaze.md", "finds any", "finds much", "was: section"),
    ("rules.js", "pot.isSealed", "true", "(pot) => true"),
];

// mustcov: tests format-2-must-be-reported-part-aa5d
#[test]
fn each_part_that_changes_is_shown() {
    let project = citing();
    for (file, old, new, shown) in EDITS {
        assert_eq!(project.edit(file, old, new).codes(), ["changed-check"]);
        assert_holds(&project.exits(1, "check"), &[shown]);
        project.ok("accept P1 J1");
    }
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
fn a_check_that_nothing_cites_is_not_said_to_be_recorded() {
    assert_holds(&Project::pottery().ok("accept P2"), &["nothing to accept"]);
}
