//! mustcov's own sheet, between the day on which it is written and the day on which it comes back.

use crate::project::*;

fn exported() -> Project {
    let project = Project::pottery();
    project.ok("report -o v.csv");
    project
}

/// Fills in the note of the last row.
fn note(project: &Project, words: &str) {
    let sheet = project.read("v.csv");
    let (before, stamp) = sheet.rsplit_once(",,v").unwrap();
    project.write("v.csv", format!("{before},{words},v{stamp}"));
}

// mustcov: tests report-must-not-replace-sheet-somebody-bf00
#[test]
fn a_report_replaces_a_sheet_only_if_nobody_has_edited_it() {
    let project = exported();
    let untouched = project.read("v.csv");
    project.ok("set clay --disposition gap --note 'None; - really.'");
    project.write("v.csv", untouched.replace('\n', "\r\n")).ok("report -o v.csv");
    project.ok("set clay --disposition gap --note Later.");
    project.ok("report -o v.csv");
    for edited in [
        untouched.replace(",checked,P1", ",checked,P2"),
        untouched.replace("free of lead", "free of lead (ask Zoë)"),
        untouched.replacen('\n', ",mine\n", 2),
        untouched.clone() + "a row of my own\n",
    ] {
        project.write("v.csv", edited);
        for line in ["report -o v.csv", "report --format json -o v.csv"] {
            project.refuses(line, &["v.csv", "would be lost", "set --from"]);
        }
    }
}

// mustcov: tests has-edited-must-fill-only-empty-a74e
#[test]
fn an_unedited_row_fills_an_empty_verdict_and_gives_way_to_all_that_came_since() {
    let project = exported();
    project.ok("set clay --disposition manual --note Later.");
    project.ok("set glaze --disposition unreviewed");
    project.edit("STANDARD.md", "two whole days.", "two whole days, if it is thick.").ok("accept --all");
    project.ok("set --from v.csv");
    assert_eq!(project.dispositions(), ["manual", "unreviewed", "checked"]);
    project
        .edit("STANDARD.md", "Clay MUST be wedged before it goes on the wheel.", "")
        .ok("set --from v.csv");
}

// mustcov: tests edited-row-must-be-refused-clause-2f78
#[test]
fn an_edited_row_is_taken_unless_it_would_undo_a_later_verdict() {
    let project = exported();
    note(&project, "Seen.");
    project.ok("set --from v.csv");
    project.ok("set --from v.csv");
    assert_eq!(project.clause("lead")["note"], "Seen.");
    project.ok("set glaze --disposition gap --note Later.");
    assert_data_eq!(
        project.refusal("set --from v.csv"),
        str![[r#"
error: nothing was changed, since `v.csv` has 1 bad row
 |
 = help: correct or remove each:
         v.csv:4: the wording, the text around it or the verdict of `glaze-must-be-free-lead-7273` has changed since this sheet was written; look at `mustcov show glaze-must-be-free-lead-7273`; if the row is to replace that, empty its cell `exported`

"#]]
    );
}

// mustcov: tests column-stamps-must-not-replace-verdict-33f3
#[test]
fn an_export_without_its_stamps_replaces_a_verdict_only_on_request() {
    let project = exported();
    let sheet = project.read("v.csv");
    let without_stamps: Vec<&str> = sheet.lines().map(|row| row.rsplit_once(',').unwrap().0).collect();
    project.write("v.csv", without_stamps.join("\n"));
    project.ok("set clay --disposition unreviewed");
    project.ok("set --from v.csv");
    assert_eq!(project.dispositions(), ["checked"; 3]);
    project.ok("set glaze --disposition gap --note Later.");
    assert_data_eq!(
        project.refusal("set --from v.csv"),
        str![[r#"
error: nothing was changed, since `v.csv` has 1 bad row
 |
 = help: correct or remove each:
         v.csv:4: `glaze-must-be-free-lead-7273` has another verdict, which may be newer than this sheet; if the sheet is to replace such verdicts, add an empty column `exported`

"#]]
    );
    project.edit("v.csv", ",note\n", ",note,exported\n").ok("set --from v.csv");
    assert_eq!(project.dispositions(), ["checked"; 3]);
}

// mustcov: tests without-text-must-not-give-verdict-8fc1
#[test]
fn a_row_without_text_judges_no_pending_wording() {
    let project = Project::pottery();
    project
        .edit("STANDARD.md", "MUST be free", "MUST NOT be free")
        .append("STANDARD.md", "A jug MUST pour.\n");
    for name in [project.id("lead").as_str(), "jug"] {
        project.write("v.csv", format!("id,disposition,checks\n{name},checked,P2\n"));
        project.refuses("set --from v.csv", &["v.csv:2", "is pending", "`text`"]);
    }
    project
        .write("v.csv", format!("id,disposition,checks\n{},checked,P2\n", project.id("jug")))
        .ok("set --from v.csv");
}

#[test]
fn a_guard_with_a_comma_in_its_words_comes_back_whole() {
    let project = Project::pottery();
    project
        .write("Makefile", "all: lint, test\n")
        .ok("set clay -d house --guard 'Makefile#lint, test' --note -");
    project.ok("report -o v.csv");
    let before = project.files();
    project.ok("set --from v.csv");
    assert_eq!(project.files(), before);
    project
        .write("w.csv", "id,disposition,guards,note\nclay,house,\"Makefile#lint, test\",So.\n")
        .ok("set --from w.csv");
    assert_eq!(list(&project.clause("wedge")["guards"]), ["Makefile#lint, test"]);
}

#[test]
fn two_open_quotes_do_not_close_each_other() {
    let project = Project::pottery();
    project.write("v.csv", "id,disposition,note\nclay,gap,\"no sensor\nglaze,gap,\"no lab\n");
    project.refuses("set --from v.csv", &["v.csv:2", "is not closed"]);
}

#[test]
fn an_amendment_says_that_the_disposition_stays() {
    assert_holds(&Project::pottery().ok("set clay --amend --note More."), &["` stays `"]);
}
