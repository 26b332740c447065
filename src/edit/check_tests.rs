use crate::inputs::Memory;
use crate::project::Project;

const CONFIG: &str = r#"format = 2
standard = [{ path = "S.md" }]
registry = [{ kind = "catalogue", path = "catalogue.json" }]
"#;
const CATALOGUE: &str = r#"{"checks": [{"id": "SAME", "rule": "a"}, {"id": "WEAKENED", "rule": "b"}]}"#;
const LEDGER: &str = r#"format = 1
check = [{ id = "SAME", rule = "a" }, { id = "WEAKENED", rule = "a" }]

[[clause]]
id = "dry"
file = "S.md"
text = "It MUST dry."
disposition = "checked"
checks = ["SAME", "WEAKENED"]
"#;

fn project(ledger: &str) -> Project {
    let files = Memory::default().with("mustcov.toml", CONFIG).with("S.md", "It MUST dry.\n");
    Project::load(files.with("catalogue.json", CATALOGUE).with("mustcov.ledger.toml", ledger)).unwrap()
}

fn messages(project: &Project) -> Vec<&str> {
    project.findings.iter().map(|finding| finding.message.as_str()).collect()
}

#[test]
fn completing_the_records_keeps_an_earlier_change_reported() {
    let changed = "`WEAKENED` changed since it was cited";
    let before = project(LEDGER);
    assert_eq!(messages(&before), ["what `SAME` says is not on record whole", changed]);

    let mut edit = before.edit();
    edit.complete_check_records();
    assert_eq!(edit.done, ["2 cited checks put on record whole"]);
    let after = project(&edit.ledger_text().unwrap());
    assert_eq!(messages(&after), [changed]);

    let mut again = after.edit();
    again.complete_check_records();
    assert!(again.done.is_empty());
}
