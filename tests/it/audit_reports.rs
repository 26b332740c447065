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
fn a_report_starts_with_what_is_wrong_and_keeps_text_as_text() {
    let project = shop();
    project.configure(
        "[[severity]]\nname = 'high'\nmeaning = 'Stop.'\n[[severity]]\nname = 'low'\nmeaning = 'Sigh.'",
    );
    project.edit(
        "catalogue.toml",
        "require = \"false\"",
        "require = 'false', fails = 'The *floor* is wet', scored = false",
    );
    project.exits(1, "audit shop -o audit.md");
    let parts = [
        "Score: 1 of 3",
        "**high**: Stop.",
        "**low**: Sigh.",
        "(#the-floor-is-wet-a1) (not scored)",
        "| Clay ",
        "### Not so: No",
        "Sweep it up. See [tidy](#playbook-tidy).",
        "### The \\*floor\\* is wet `A1`",
        "## No answer",
        "It MUST feel welcoming. By eye.",
        "A tidy shop.",
        "`A2` (untried: it has no true positive)",
    ];
    assert_in_order(&project.read("audit.md"), &parts);
    project.exits(1, "audit shop -o audit.html");
    let html = project.read("audit.html");
    assert_holds(&html, &["<table>", "No &lt;script&gt;", "<code>[a](b)`.js</code>"]);
    assert!(!html.contains("<script") && !html.contains("href=\"b"));
    for target in ["not-so-no-script-b1", "the-floor-is-wet-a1", "playbook-tidy", "no-answer"] {
        assert_holds(&html, &[&format!("<a href=\"#{target}\">"), &format!(" id=\"{target}\"")]);
    }
}

#[test]
fn a_report_has_every_finding_only_on_request() {
    let project = shop();
    for number in 10..30 {
        project.write(&format!("shop/{number}.js"), "");
    }
    project.exits(1, "audit shop -o audit.md");
    assert_holds(&project.read("audit.md"), &["  - `19.js`\n  - and 11 more"]);
    project.exits(1, "audit shop -o audit.md --all-findings");
    assert_holds(&project.read("audit.md"), &["  - `29.js`\n"]);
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
