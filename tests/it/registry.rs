//! Copies, playbooks, packs and patterns, and the master lists made from them.

use crate::project::*;

const CHECKS: &str = "\
# Clay (`CL`)

## CL-1 — Wedged

Why it matters   Air bursts a pot
                  ([guide](../guide.md#air)). <!-- ask -->
Severity         GRAVE, as a rule
Rubric           PASS: a cut shows no holes.
                 FAIL: it does.
";

const PACK: &str = r#"{"id": "shop/glaze", "name": "Glaze", "version": "1.0.0", "applies_when": ["always"], "tools": ["kit"],
 "checks": [{"id": "glaze/lead", "severity": "high", "confidence": "low", "detection": "hybrid", "tool": "kit"}]}"#;

const PACK_CHECKS: &str = r#"# Glaze

**Pack ID:** `shop/glaze`
**Applies when:** `["always"]`

## Scope

Recipes, not firing.

## applies_when Rationale

| Condition | Reason |
|---|---|
| `always` | Any shop glazes. |

## Checks

### `glaze/lead`

**Severity:** `high`
**Confidence:** `low`
**Detection:** `hybrid`

#### Detection

Reads each recipe.

**Tool (hybrid):** kit, mostly

**LLM instruction (as a fallback):**
Look for lead.

#### Spine Wiring

```yaml
check_id: glaze/lead # the same
detection: hybrid
```

**Severity rationale:** HIGH — it
poisons.

**Confidence rationale:** Names vary.

**True positive** (`recipes/a.md` has lead):

````markdown
## Recipe <!-- fine here -->
```
lead
```
````

**True negative** (no finding):

```
tin
```

## Migration

### `glaze/lead`

## Quality checklist (done)
"#;

fn catalogue() -> Project {
    let project = Project::empty();
    let config = r#"registry = [{ kind = "catalogue", path = "list.toml", checks = "checks", playbooks = "fix" }]
severity = [{ name = "GRAVE", meaning = "It | bursts" }]
area = [{ name = "Body", question = "Is it sound?", families = ["CL"] }, { name = "Empty", families = [] }]
methods = { eye = "by eye" }
page = [
  { template = "audit-master", output = "docs/ref/audit.md", title = "Shop audit", intro = "Read [this](guide.md).", links = [{ title = "Guide", url = "guide.md" }] },
  { template = "implement-master", output = "docs/fix.md" },
]
"#;
    let list = "version = 3\n[[checks]]\nid = \"CL-1\"\ntitle = \"Wedged\"\nseverity = \"GRAVE\"\nmethod = \"eye\"\nscored = false\nplaybooks = [\"wedge\"]\ntier = 2\n";
    let playbook = "## Goal\n\nNo air.\n\n## Checks resolved\n\n| Id | Link | Step |\n|-|-|-|\n| CL-1 | x | Knead it |\n\n## Verification\n\n| Id | How |\n|-|-|\n| CL-9 | x |\n\n## Do-not-do\n\n- Do not\n  fold.\n";
    project
        .write("mustcov.toml", config)
        .write("list.toml", list)
        .write("checks/01-clay.md", CHECKS)
        .write("guide.md", "# Air\n");
    project
        .write("fix/README.md", "| Playbook | Theme |\n|-|-|\n| [`wedge`](wedge.md) | T1 Hands |\n")
        .write("fix/wedge.md", playbook);
    project
}

pub fn packs() -> Project {
    let project = Project::empty();
    let config = "[[registry]]\nkind = \"packs\"\npath = \"packs\"\nrubric = \"rubric.json\"\n\n[[page]]\ntemplate = \"audit-master\"\noutput = \"audit.md\"\n";
    project
        .write("mustcov.toml", config)
        .write("packs/glaze/pack.json", PACK)
        .write("packs/glaze/checks.md", PACK_CHECKS);
    project.write("packs/_TEMPLATE/checks.md", "<!-- fill in -->");
    project.write(
        "rubric.json",
        r#"{"checks": {"glaze/lead": {"severity": "high", "confidence": "low"}, "spare/one": {}}}"#,
    );
    project
}

/// A file, some text in it, what replaces that, and the finding that follows, as `code file:line`.
type Fault<'a> = (&'a str, &'a str, &'a str, &'a str);

/// Each edit, made alone, has to give its finding at its place.
#[track_caller]
pub fn assert_faults(project: &Project, faults: &[Fault<'_>]) {
    assert_eq!(project.codes(), NONE);
    for (file, old, new, expected) in faults {
        let before = project.read(file);
        let findings = list(&project.edit(file, old, new).json("check")["findings"]);
        let found: Vec<String> = findings
            .iter()
            .map(|found| format!("{} {}:{}", text(&found["code"]), text(&found["file"]), found["line"]))
            .collect();
        assert!(found.iter().any(|found| found == expected), "{old:?} to {new:?} gave {found:?}");
        project.write(file, before);
    }
}

#[test]
fn the_master_lists_show_a_catalogue_and_link_to_each_other() {
    let project = catalogue();
    project.ok("update");
    let audit = [
        "# Shop audit\n\nRead [this](../../guide.md).",
        "**1 check** in **1 family** (catalogue 3)",
        "It \\| bursts",
        "| 1 (1 GRAVE) |",
        "GRAVE · not scored · by eye · tier: 2 · fixed by [`wedge`](../fix.md#wedge)",
        "**Passes when:** a cut shows no holes.\n- **Why it matters:** Air bursts a pot ([guide](../../guide.md#air)).\n",
        "This area has no checks yet.",
        "- [Guide](../../guide.md)",
    ];
    assert_holds(&project.read("docs/ref/audit.md"), &audit);
    assert_holds(
        &project.read("docs/fix.md"),
        &["## T1 Hands", "No air.", "[CL-1](ref/audit.md#cl-1-wedged) Wedged: Knead it", "- Do not fold."],
    );
}

#[test]
fn a_catalogues_files_are_held_against_each_other() {
    assert_faults(
        &catalogue(),
        &[
            ("checks/01-clay.md", "GRAVE,", "MILD,", "registry-mismatch checks/01-clay.md:7"),
            ("checks/01-clay.md", "## CL-1", "## CL-2", "registry-mismatch checks/01-clay.md:3"),
            (
                "checks/01-clay.md",
                "Air bursts a pot\n                  ([guide](../guide.md#air)).",
                "",
                "incomplete-check checks/01-clay.md:3",
            ),
            ("checks/01-clay.md", "#air", "#water", "broken-link checks/01-clay.md:6"),
            ("fix/wedge.md", "| CL-1 |", "| CL-2 |", "registry-mismatch fix/wedge.md:9"),
            ("fix/README.md", "wedge.md", "roll.md", "unknown-playbook fix/README.md:3"),
            ("list.toml", "id = \"CL-1\"\n", "", "incomplete-check list.toml:2"),
        ],
    );
}

#[test]
fn a_pack_is_read_in_all_its_variations() {
    let project = packs();
    let check = &project.json("report")["checks"][0];
    assert_eq!(
        [&check["instruction"], &check["severity_rationale"], &check["family"]],
        ["Look for lead.", "HIGH — it poisons.", "shop/glaze"]
    );
    project.ok("update");
    assert_holds(
        &project.read("audit.md"),
        &[
            "Recipes, not firing.",
            "`always`: Any shop glazes.",
            "low confidence · hybrid detection",
            "Names vary.",
        ],
    );
}

#[test]
fn an_instruction_is_read_where_commonmark_would_see_something_else() {
    let project = packs();
    for (written, instruction) in [
        ("Look for lead.\n---", "Look for lead."),
        ("Look for:\n    - lead\n2. tin", "Look for: lead tin"),
        ("    ```\n    Look for\n\n      lead.\n    ```", "Look for\n\n  lead."),
        ("- ```\nLook for lead.\n  ```", "Look for lead."),
        ("<details>\n```\nLook for\n\n## lead\n```\n</details>", "Look for\n\n## lead"),
    ] {
        project.write("packs/glaze/checks.md", PACK_CHECKS.replace("Look for lead.", written));
        assert_eq!(project.codes(), NONE, "{written}");
        assert_eq!(project.json("report")["checks"][0]["instruction"], instruction);
    }
}

#[test]
fn a_row_counts_without_the_header_of_its_table() {
    assert_eq!(
        packs().edit("packs/glaze/checks.md", "| Condition | Reason |\n|---|---|\n", "").codes(),
        NONE
    );
    assert_eq!(catalogue().edit("fix/wedge.md", "| Id | Link | Step |\n", "").codes(), NONE);
}

#[test]
fn a_packs_checklist_is_enforced() {
    let json = "packs/glaze/pack.json";
    let md = "packs/glaze/checks.md";
    assert_faults(
        &packs(),
        &[
            (md, "### `glaze/lead`", "### `glaze/tin`", "registry-mismatch packs/glaze/checks.md:18"),
            (
                md,
                "**Confidence:** `low`",
                "**Confidence:** `high`",
                "registry-mismatch packs/glaze/checks.md:21",
            ),
            (md, "`shop/glaze`", "`shop/clay`", "registry-mismatch packs/glaze/checks.md:3"),
            (md, r#"["always"]"#, r#"["has_iac"]"#, "registry-mismatch packs/glaze/checks.md:4"),
            (
                md,
                "check_id: glaze/lead",
                "check_id: glaze/lead-2",
                "registry-mismatch packs/glaze/checks.md:35",
            ),
            (md, "detection: hybrid", "detection: llm", "registry-mismatch packs/glaze/checks.md:35"),
            ("rubric.json", "high", "low", "registry-mismatch rubric.json:1"),
            (md, "Recipes, not firing.", "", "incomplete-check packs/glaze/checks.md:6"),
            (md, "Any shop glazes.", "", "incomplete-check packs/glaze/checks.md:4"),
            (md, "Look for lead.", "n/a", "incomplete-check packs/glaze/checks.md:18"),
            (md, "Names vary.", "", "incomplete-check packs/glaze/checks.md:18"),
            (md, "tin\n", "", "incomplete-check packs/glaze/checks.md:18"),
            (json, r#", "tool": "kit""#, "", "incomplete-check packs/glaze/pack.json:2"),
            (md, "Look for lead.", "<!-- say -->", "placeholder packs/glaze/checks.md:31"),
            (json, r#"["kit"]"#, "[]", "unknown-tool packs/glaze/pack.json:2"),
            (json, "always", "language:js", "unknown-condition packs/glaze/pack.json:1"),
        ],
    );
}

#[test]
fn malformed_json_is_refused_at_its_line_and_column() {
    let project = Project::pottery();
    project
        .write("catalogue.json", "{\"checks\": [\n  {\"id\": \"P1\"},\n  null\n]}")
        .refuses("check", &["catalogue.json:3:", "null"]);
    project.write("catalogue.json", "[]").refuses("check", &["catalogue.json:1:1", "list"]);
}

#[test]
fn a_pattern_reads_source_code_beside_another_registry() {
    let project = Project::pottery();
    project.configure("[[registry]]\nkind = \"pattern\"\npath = \"*.py\"\npattern = '^@rule\\(\"(?<id>\\w+)\", (?<since>\\d)'");
    let check = &project.write("rules.py", "import x\n@rule(\"Q1\", 4)\n").json("report")["checks"][2];
    assert_eq!([text(&check["id"]), text(&check["extra"]["since"]), text(&check["line"])], ["Q1", "4", "2"]);
    assert_eq!(project.edit("rules.py", "Q1", "P1").codes(), ["duplicate-check"]);
    project.write("rules.py", "").refuses("check", &["matches nothing"]);
}

#[test]
fn scaffolds_fail_until_they_are_filled_in_and_never_overwrite() {
    let project = packs();
    project.edit("mustcov.toml", "rubric = \"rubric.json\"\n", "").ok("new pack clay");
    project.ok("new check glaze/tin");
    let mut codes = project.codes();
    codes.dedup();
    assert_eq!(codes, ["placeholder"]);
    assert_eq!(list(&project.json("report")["checks"]).len(), 3);
    project.refuses("new pack clay", &["already exists"]);
    project.refuses("new pack ../out", &["no name"]);

    let project = catalogue();
    project.ok("new check CL-2 --title 'Not \"short\"'");
    assert_eq!(project.codes(), ["incomplete-check"; 2]);
    project.refuses("new check CL-2", &["already exists"]);
}

// mustcov: tests checks-pattern-must-be-natural-order-f912
#[test]
fn pattern_checks_are_in_natural_order() {
    let project = Project::empty();
    let config = "[[registry]]\nkind = 'pattern'\npath = 'rules/*'\npattern = '(?<id>[A-Z]\\d+)'\n";
    project.write("mustcov.toml", config).write("rules/a", "U14 U2\n").write("rules/b", "G3\n");
    assert_eq!(column(&project.json("report")["checks"], "id"), ["G3", "U2", "U14"]);
}

#[test]
fn a_check_files_remediation_names_the_catalogues_playbooks() {
    let project = catalogue();
    project.append("checks/01-clay.md", "Remediation      `wedge` (then see `guide.md`)\n");
    assert_faults(
        &project,
        &[("checks/01-clay.md", "`wedge`", "`wedge`, `dry`", "registry-mismatch checks/01-clay.md:10")],
    );
}
