//! The score of an audit, its order, and `audit -o`.

use serde_json::json;

use crate::project::{Project, assert_holds};

const CATALOGUE: &str = r#"checks = [
  { id = "A1", severity = "low", require = "false" },
  { id = "A2", severity = "low", require = "true" },
  { id = "B1", severity = "high", title = "No <script>", forbid = "files('*.js')", playbooks = ["tidy"] },
  { id = "B2", require = "true", scored = false },
  { id = "B3", require = "true", when = "false" },
  { id = "B4", instruction = "Look." },
]"#;
const CONFIG: &str = "[[registry]]\nkind = 'catalogue'\npath = 'catalogue.toml'\nplaybooks = 'playbooks'
[[area]]\nname = 'Clay'\nfamilies = ['A']\n[[area]]\nname = 'Glaze'\nfamilies = ['B']";
const PLAYBOOK: &str =
    "## Goal\n\nA tidy shop.\n\n## Checks resolved\n\n| Check | Step |\n|-|-|\n| B1 | Sweep it up. |\n";

fn shop() -> Project {
    let project = Project::watched("A shop MUST be tidy.\n\nIt MUST feel welcoming.\n");
    project.configure(CONFIG).write("catalogue.toml", CATALOGUE).write("playbooks/tidy.md", PLAYBOOK);
    project.write("shop/[a](b)`.js", "").ok("set shop-must -d checked --check B1");
    project
}

#[track_caller]
fn assert_in_order(text: &str, parts: &[&str]) {
    assert_holds(text, parts);
    assert!(parts.iter().map(|part| text.find(part)).is_sorted(), "{text}");
}

// mustcov: tests audit-score-must-count-scored-checks-8a37
#[test]
fn the_score_counts_what_applies_and_the_gravest_comes_first() {
    let project = shop();
    assert_eq!(project.json("audit shop")["score"], json!({ "passed": 1, "of": 4 }));
    let printed = project.run("audit shop").stdout;
    assert_in_order(
        &printed,
        &[
            "fail  B1",
            "A shop MUST be tidy.",
            "Sweep it up. (playbooks/tidy.md)",
            "fail  A1",
            "Score: 1 of 4.",
        ],
    );
}

// mustcov: tests audit-report-must-give-failure-area-964e
#[test]
fn a_report_goes_by_area_and_keeps_text_as_text() {
    let project = shop();
    project.exits(1, "audit shop -o audit.md");
    let parts = [
        "Score: 1 of 4",
        "## Clay",
        "### `A1`",
        "## Glaze",
        "Sweep it up.",
        "It MUST feel welcoming. By eye.",
        "A tidy shop.",
    ];
    assert_in_order(&project.read("audit.md"), &parts);
    project.exits(1, "audit shop -o audit.html");
    let html = project.read("audit.html");
    assert_holds(&html, &["<table>", "No &lt;script&gt;", "<code>[a](b)`.js</code>"]);
    assert!(!html.contains("<script") && !html.contains("href=\"b"));
}

#[test]
fn a_report_replaces_only_an_earlier_one_and_is_no_orphan() {
    let project = shop();
    for _ in 0..2 {
        assert_holds(&project.exits(1, "audit shop -o audit.md"), &["Wrote audit.md"]);
    }
    project.ok("accept --new");
    project.ok("check --release");
    project.write("notes.md", "Mine.").refuses("audit shop -o notes.md", &["would be lost"]);
    project.refuses("audit shop -o STANDARD.md", &["also an input"]);
    project.refuses("audit shop -o audit.pdf", &[".md nor in .html"]);
}
