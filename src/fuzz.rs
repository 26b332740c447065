//! The entry point of the fuzz targets. It is compiled only for them and for tests, and is no part of the API.

use crate::edit::Sweep;
use crate::finding::human;
use crate::finding::human::Extent;
use crate::inputs::Memory;
use crate::project::Project;

const CONFIG: &str = r#"
standard = [{ path = "a.md", keywords = "all", split-semicolons = true }, { path = "b.mdx", split-lists = "always", include = ["code-block", "comment", "heading", "markup", "struck-through", "front-matter"] }, { path = "c.txt", keywords = "all" }, { path = "d.html", syntax = "html" }, { path = "e.bs", syntax = "bikeshed" }, { path = "f.xml", syntax = "xml2rfc" }, { path = "g.adoc", syntax = "asciidoc" }, { path = "h.rst", syntax = "rst" }]
registry = [{ kind = "catalogue", path = "catalogue.json", checks = "checks", playbooks = "playbooks" }, { kind = "packs", path = "packs" }]
decisions = { path = "adr" }
evidence = [{ kind = "comments", path = "src/a.rs" }, { kind = "duvet", path = "src" }]
page = [{ template = "standard-coverage", output = "out/a.md" }, { template = "audit-master", output = "out/b.md" }, { template = "implement-master", output = "out/c.md" }, { template = "summary", output = "README.md", region = "n" }]
"#;

const FILES: [(&str, &str); 17] = [
    ("a.md", "# 1. Lids\n\nA lid MUST fit:\n\n- well\n"),
    ("b.mdx", "A fan MUST spin.\n"),
    ("c.txt", "1.  Doors\n\n   A door MUST lock.\n"),
    ("d.html", "<p>A jar MUST shut."),
    ("e.bs", "A cup MUST stand.\n"),
    ("f.xml", "<rfc><t>A jug MUST pour.</t></rfc>"),
    ("g.adoc", "A tile MUST lie flat.\n"),
    ("h.rst", "A vase MUST hold.\n"),
    ("catalogue.json", r#"{"checks": [{"id": "K1", "playbooks": ["fix"]}]}"#),
    ("checks/01-k.md", "## K1 — Lids\n"),
    ("playbooks/fix.md", "## Goal\n"),
    (
        "packs/p/pack.json",
        r#"{"id": "p/p", "applies_when": ["always"], "checks": [{"id": "p/a", "detection": "llm"}]}"#,
    ),
    ("packs/p/checks.md", "## Checks\n\n### `p/a`\n"),
    ("adr/0001-a.md", "# A\n"),
    ("src/a.rs", ""),
    ("src/a.toml", ""),
    ("README.md", "<!-- mustcov:begin n -->\n<!-- mustcov:end n -->\n"),
];

/// Runs the whole pipeline on a small project in which these files hold `bytes`.
///
/// # Panics
///
/// If the pipeline does, or if a ledger that was just written does not read back as current.
pub fn project_with(paths: &[&str], bytes: &[u8]) {
    let sound = FILES
        .iter()
        .fold(Memory::default().with("mustcov.toml", CONFIG), |files, (path, text)| files.with(path, *text));
    let files = paths.iter().fold(sound, |files, path| files.with(path, bytes));
    let Ok(project) = Project::load(files.clone()) else { return };
    match project.plan() {
        Ok(plan) => drop(human::findings(&plan.findings, Extent::FirstFew)),
        Err(refusal) => assert!(!refusal.message.contains("template"), "{refusal}"),
    }
    assert!(crate::report::html::report(&project.joined, &project.findings, None).is_ok());
    let mut edit = project.edit();
    edit.sweep(Sweep::New);
    let Ok(ledger) = project.ledger_bytes(&edit) else { return };
    let reread = Project::load(files.with("mustcov.ledger.toml", ledger));
    assert!(reread.is_ok_and(|project| {
        project.coverage().clauses.iter().all(|clause| clause.standing != crate::coverage::Standing::New)
    }));
}
