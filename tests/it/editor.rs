//! `mustcov lsp`.

use serde_json::{Value, json};

use crate::lsp_client::Editor;
use crate::project::{NONE, PAGE, Project, STANDARD, assert_holds, column, list, text};

const SPEC: &str = "STANDARD.md";
const LEDGER: &str = "ledger.toml";
const CODE: &str = "tests/pots.rs";

/// The pottery, with a test that cites the clause on lead.
fn cited() -> Project {
    let project = Project::pottery();
    let code = format!("// mustcov: tests {}\n#[test]\nfn lead_is_refused() {{}}\n", project.id("lead"));
    project
        .configure("[[evidence]]\nkind = 'comments'\npath = 'tests/*.rs'")
        .write(CODE, code)
        .ok("accept --new");
    project.ok("update");
    project
}

fn files_and_lines(locations: &Value) -> Vec<String> {
    let spelt = |location: &Value| {
        let uri = text(&location["uri"]);
        format!("{}:{}", uri.rsplit('/').next().unwrap(), location["range"]["start"]["line"])
    };
    list(locations).iter().map(spelt).collect()
}

// mustcov: tests lsp-must-report-findings-unsaved-text-9038
#[test]
fn unsaved_text_has_diagnostics_until_it_is_mended_or_closed() {
    let project = cited();
    let before = project.files();
    let mut editor = Editor::start(&project);
    editor.open(SPEC).open(LEDGER).open(CODE).open("catalogue.json");
    assert_eq!(editor.codes(SPEC), NONE);

    let shown = editor.edit(SPEC, "two whole", "three whole").diagnostics(SPEC);
    assert_eq!(column(&shown, "code"), ["changed-clause"]);
    assert_holds(&text(&shown[0]["message"]), &["[-two-]", "{+three+}", "mustcov accept"]);
    assert_eq!(editor.edit(SPEC, "three", "two").codes(SPEC), NONE);

    assert_eq!(editor.edit(LEDGER, "\"P1\"", "\"P9\"").codes(LEDGER), ["unknown-check"]);
    assert_eq!(editor.close(LEDGER).codes(LEDGER), NONE);
    assert_eq!(editor.edit(CODE, "tests glaze", "tests gloze").codes(CODE), ["broken-annotation"]);
    assert_eq!(editor.edit("catalogue.json", "P1", "P3").codes(LEDGER), ["unknown-check"; 3]);
    assert!(project.files() == before);
}

// mustcov: tests range-must-count-utf-16-units-b96e
#[test]
fn ranges_count_utf16_units_whatever_the_line_ending() {
    for newline in ["\n", "\r\n"] {
        let project =
            Project::watched(&"# Kilns\n\nHot 🔥é here. A kiln MUST cool.\n".replace('\n', newline));
        let mut editor = Editor::start(&project);
        let shown = editor.open(SPEC).edit(SPEC, "cool", "cool 🧊").diagnostics(SPEC);
        let range = json!({ "start": { "line": 2, "character": 14 }, "end": { "line": 2, "character": 34 } });
        assert_eq!(shown[0]["range"], range);
        assert_holds(&text(&editor.at("hover", SPEC, "here. A")["contents"]["value"]), &["A kiln MUST cool"]);
        assert_eq!(editor.at("hover", SPEC, "🔥é her"), Value::Null);
    }
}

// mustcov: tests lsp-must-notice-change-disk-9c5b
#[test]
fn changes_on_disk_are_noticed_unasked() {
    let project = cited();
    let mut editor = Editor::start(&project);
    assert_eq!(editor.open("tests/pots.rs").codes(SPEC), NONE);
    project.edit(SPEC, "two whole", "several");
    editor.wait_for_codes(SPEC, &["changed-clause"]);
    project.ok(&format!("accept {}", project.id("several")));
    editor.wait_for_codes(SPEC, &[]);
    project.write("tests/new.rs", "// mustcov: implements no-such-clause-0000\n");
    editor.wait_for_codes("tests/new.rs", &["broken-annotation"]);
}

// mustcov: tests lsp-must-take-text-open-file-dc92
#[test]
fn an_open_file_is_the_editors_whatever_the_disk_has() {
    let project = cited();
    let mut editor = Editor::start(&project);
    assert_eq!(editor.open(SPEC).codes(SPEC), NONE);
    project.edit(SPEC, "two whole", "several").write("tests/new.rs", "// mustcov: implements gone-0000\n");
    editor.wait_for_codes("tests/new.rs", &["broken-annotation"]);
    assert_eq!(editor.codes(SPEC), NONE);
    editor.close(SPEC).wait_for_codes(SPEC, &["changed-clause"]);
}

#[test]
fn an_address_may_name_localhost_and_hold_brackets() {
    let project = cited();
    project.write("tests/[id].rs", "");
    let mut editor = Editor::start(&project);
    let uri = editor.uri("tests/[id].rs").replacen("file://", "file://localhost", 1);
    let text = format!("// mustcov: implements {}\n", project.id("lead"));
    let document = json!({ "uri": uri, "languageId": "", "version": 0, "text": text });
    editor.tell("textDocument/didOpen", json!({ "textDocument": document }));
    let place = json!({ "textDocument": { "uri": uri }, "position": { "line": 0, "character": 26 } });
    assert_holds(&editor.ask("textDocument/hover", place).to_string(), &["free of lead"]);
}

#[test]
fn a_client_without_literals_gets_commands() {
    let project = cited();
    let mut editor = Editor::able_to(&project, &json!({}));
    editor.open(SPEC).edit(SPEC, "two whole", "three whole");
    let commands = editor.at("codeAction", SPEC, "three whole");
    assert_eq!(commands[0]["command"], "mustcov.run");
    editor.ask("workspace/executeCommand", commands[0].clone());
    assert_holds(&project.read("ledger.toml"), &["three whole"]);
}

// mustcov: tests lsp-must-show-clause-verdict-place-ea69
#[test]
fn a_clause_has_a_hint_a_hover_and_references() {
    let project = cited();
    let mut editor = Editor::start(&project);
    editor.open(SPEC).edit(SPEC, "two whole", "three whole");
    let range = json!({ "start": { "line": 5, "character": 0 }, "end": { "line": 99, "character": 0 } });
    let hints = editor.ask(
        "textDocument/inlayHint",
        json!({ "textDocument": { "uri": editor.uri(SPEC) }, "range": range }),
    );
    assert_eq!(column(&hints, "label"), ["pending", "checked"]);
    assert_eq!(hints[1]["position"], json!({ "line": 9, "character": 27 }));

    let hover = text(&editor.at("hover", SPEC, "Glaze MUST")["contents"]["value"]);
    assert_holds(&hover, &["**checked**", "Wedged clay", "tests/pots.rs:1"]);
    let references = files_and_lines(&editor.at("references", SPEC, "Glaze MUST"));
    assert_holds(&references.join(" "), &["pots.rs:0", "catalogue.json:0", "ledger.toml:"]);
}

// mustcov: tests lsp-must-lead-id-clause-5b49
#[test]
fn an_id_in_code_or_the_ledger_leads_to_what_it_names() {
    let project = cited();
    let mut editor = Editor::start(&project);
    editor.open(CODE).open(LEDGER);
    for (file, words) in [(CODE, "tests glaze"), (LEDGER, "\"glaze-must")] {
        assert_holds(
            &text(&editor.at("hover", file, words)["contents"]["value"]),
            &["Glaze MUST be free of lead"],
        );
        assert_eq!(files_and_lines(&editor.at("definition", file, words)), ["STANDARD.md:9"]);
    }
    assert_eq!(files_and_lines(&editor.at("definition", LEDGER, "[\"P1")), ["catalogue.json:0"]);
    assert_eq!(editor.at("hover", CODE, "fn lead"), Value::Null);
}

#[test]
fn a_hover_keeps_text_as_text() {
    let project = Project::watched("# Kilns\n\nA kiln MUST show !\\[x\\](y) and \\<b>.\n");
    let hover = Editor::start(&project).open(SPEC).at("hover", SPEC, "A kiln");
    assert_holds(&text(&hover["contents"]["value"]), &[r"\[x\]", r"\<b"]);
}

// mustcov: tests lsp-must-complete-id-clause-words-047d
#[test]
fn completion_matches_words_and_puts_first_what_suits_the_test() {
    let project = cited();
    let mut editor = Editor::start(&project);
    editor.open(CODE).edit(CODE, "{}\n", "{}\n\n// mustcov: tests \n#[test]\nfn dries_under_plastic() {}\n");
    let mut offered = |file, words| column(&editor.at("completion", file, words)["items"], "label");
    let all = offered(CODE, "\n// mustcov: tests ");
    assert_eq!((all.len(), &all[0]), (3, &project.id("plastic")));

    editor.edit(CODE, "tests \n", "tests whee\n");
    assert_eq!(column(&editor.at("completion", CODE, "whee")["items"], "label"), [project.id("wheel")]);
    assert_eq!(editor.at("completion", CODE, "fn dries"), Value::Null);

    // The string is not closed yet, so the ledger cannot be read.
    editor.open(LEDGER).edit(LEDGER, "[\"P1\"]", "[\"lea");
    assert_eq!(column(&editor.at("completion", LEDGER, "[\"lea")["items"], "label"), ["P2"]);
}

// mustcov: tests lsp-must-write-only-action-picked-5e7f
#[test]
fn actions_settle_findings_and_only_they_write() {
    let project = Project::pottery();
    let before = project.files();
    let mut editor = Editor::start(&project);
    let offered = editor.open(SPEC).edit(SPEC, "two whole", "three whole").at("codeAction", SPEC, "three");
    assert!(!offered.to_string().contains("in the ledger"), "a pending verdict is not to be dropped");
    assert!(project.files() == before);

    assert_eq!(editor.pick(SPEC, "three", "Accept this change").codes(SPEC), NONE);
    assert_holds(&project.read(LEDGER), &["three whole"]);
    assert_eq!(project.read(SPEC), STANDARD);
    assert_eq!(editor.codes(PAGE), NONE);
    project.append(PAGE, "More.\n");
    editor.wait_for_codes(PAGE, &["stale-page"]);
    assert_eq!(editor.pick(SPEC, "three", "Regenerate").codes(PAGE), NONE);
    project.edit(SPEC, "two whole", "three whole").ok("check");
}

#[test]
fn surroundings_are_accepted_in_place() {
    let project = Project::watched("# Kilns\n\nThis is about gas kilns.\n\nA kiln MUST cool.\n");
    let mut editor = Editor::start(&project);
    assert_eq!(editor.open(SPEC).edit(SPEC, "gas", "wood").codes(SPEC), ["changed-context"]);
    assert_eq!(editor.pick(SPEC, "wood", "Accept this text").codes(SPEC), NONE);
}

#[test]
fn a_new_clause_gets_a_likely_verdict_or_an_entry_to_fill_in() {
    let project = Project::pottery();
    project.append(SPEC, "Every glaze MUST pass a test for lead.\nA kiln MUST cool.\n");
    let mut editor = Editor::start(&project);
    editor.open(SPEC).pick(SPEC, "Every", "Give the verdict: checked by P2");
    assert_eq!(project.clause("Every")["checks"], json!(["P2"]));

    let shown = editor.pick(SPEC, "A kiln", "Give a verdict in the ledger").last_told("window/showDocument");
    let line = shown["selection"]["start"]["line"].as_u64().unwrap() as usize;
    assert_eq!(project.read(LEDGER).lines().nth(line), Some("disposition = \"unreviewed\""));
}

// mustcov: tests action-must-not-write-file-has-c9ac
#[test]
fn an_action_spares_an_unsaved_ledger() {
    let project = Project::pottery();
    let before = project.files();
    let mut editor = Editor::start(&project);
    editor.open(SPEC).open(LEDGER).edit(LEDGER, "P1", "P2").edit(SPEC, "two whole", "three whole");
    let shown = editor.pick(SPEC, "three", "Accept this change").last_told("window/showMessage");
    assert_holds(&text(&shown["message"]), &["`ledger.toml` has unsaved changes"]);
    assert!(project.files() == before);
}

// mustcov: tests lsp-must-go-after-malformed-file-e8ff
#[test]
fn a_half_typed_file_is_a_diagnostic_on_that_file() {
    let project = Project::pottery();
    let mut editor = Editor::start(&project);
    for (file, whole, half) in [
        (LEDGER, "[\"P1\"]", "[\"P1"),
        ("mustcov.toml", "[[page]]", "[[pa"),
        ("catalogue.json", "\"P2\",", "\"P2"),
    ] {
        let shown = editor.open(file).edit(file, whole, half).diagnostics(file);
        assert_eq!(column(&shown, "severity"), ["1"], "{file}");
        assert_eq!(editor.edit(file, half, whole).codes(file), NONE);
    }
}

// mustcov: tests lsp-must-go-after-malformed-file-e8ff
#[test]
fn a_malformed_message_is_passed_over() {
    let project = Project::pottery();
    let mut editor = Editor::start(&project);
    editor.send_bytes(b"Content-Length: 3\r\n\r\n{\xFF]Content-Length: 2\r\n\r\n[]no header\r\n\r\n");
    editor.tell("textDocument/didOpen", json!({ "textDocument": 7 }));
    assert!(editor.response("textDocument/hover", json!([])).response_result.is_err());
    assert!(editor.response("workspace/executeCommand", json!({ "command": "x" })).response_result.is_err());
    assert_eq!(editor.open(SPEC).edit(SPEC, "two", "three").codes(SPEC), ["changed-clause"]);
    editor.ask("shutdown", Value::Null);
    assert_eq!(editor.exit_code(), Some(0));
}

#[test]
fn a_folder_without_a_config_is_quiet_until_it_has_one() {
    let project = Project::empty();
    project.write(SPEC, STANDARD);
    let mut editor = Editor::start(&project);
    assert_eq!(editor.open(SPEC).at("hover", SPEC, "Clay MUST"), Value::Null);
    assert_eq!(editor.codes(SPEC), NONE);
    assert_eq!(editor.told, []);
    project.write("mustcov.toml", "[[standard]]\npath = 'STANDARD.md'\n");
    editor.wait_for_codes(SPEC, &["unmapped-clause"; 3]);
}

#[test]
fn a_selection_is_offered_each_action_once() {
    let project = Project::watched("# Kilns\n\nA kiln MUST cool for two days.\n");
    project.write(SPEC, "# Kilns\n\nLids MUST fit.\n\nA kiln MUST cool for six days.\n\nPots MUST dry.\n");
    let mut editor = Editor::start(&project);
    let params = json!({
        "textDocument": { "uri": editor.open(SPEC).uri(SPEC) },
        "range": { "start": { "line": 0, "character": 0 }, "end": { "line": 7, "character": 0 } },
        "context": { "diagnostics": [] },
    });
    let titles = column(&editor.ask("textDocument/codeAction", params), "title");
    assert_eq!(titles.iter().filter(|title| title.starts_with("Record all new")).count(), 1, "{titles:?}");
}

// mustcov: tests action-editor-must-apply-only-state-6d89
#[test]
fn an_action_does_nothing_once_the_project_has_changed() {
    for is_saved in [false, true] {
        let project = Project::pottery();
        let mut editor = Editor::start(project.edit(SPEC, "two whole", "three whole"));
        let offered = editor.open(SPEC).at("codeAction", SPEC, "three")[0]["command"].clone();
        assert_holds(&text(&offered["title"]), &["Accept this change"]);
        if is_saved {
            project.edit(SPEC, "MUST dry", "MUST NOT dry");
        } else {
            editor.edit(SPEC, "MUST dry", "MUST NOT dry");
        }
        let before = project.files();
        editor.ask("workspace/executeCommand", offered);
        assert_holds(&text(&editor.last_told("window/showMessage")["message"]), &["nothing was saved"]);
        assert!(project.files() == before);
    }
}

// mustcov: tests check-test-must-keep-note-rulings-b09e
#[test]
fn a_likely_check_keeps_the_note_and_the_rulings() {
    let project = Project::pottery();
    project.configure("[decisions]\npath = 'adr'").write("adr/1-lead.md", "Status: Accepted\n");
    project.ok("set glaze --disposition unreviewed --ruling 1 --note Mine.");
    Editor::start(&project).open(SPEC).pick(SPEC, "Glaze MUST", "Give the verdict: checked by P2");
    let clause = project.clause("lead");
    assert_eq!(
        [&clause["checks"], &clause["rulings"], &clause["note"]],
        [&json!(["P2"]), &json!(["1"]), &json!("Mine.")]
    );
}
