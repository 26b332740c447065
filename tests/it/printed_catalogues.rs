//! A catalogue that comes `from` a command.

use std::fs;

use crate::project::*;

const CATALOGUE: &str = "catalogue.json";
const P1: &str = r#"{"id": "P1", "title": "Wedged clay"}"#;
const P2: &str = r#"{"id": "P2", "title": "No lead in the glaze"}"#;

/// A project whose command is the script `list`.
fn printing(checks: &[&str]) -> Project {
    let project = Project::pottery();
    project.edit("mustcov.toml", "json\"\n", "json\"\nfrom = ['sh', 'list']\n");
    register(&project, checks);
    project
}

fn register(project: &Project, checks: &[&str]) {
    project.write("list", format!("echo '{}'\n", catalogue(checks)));
}

fn catalogue(checks: &[&str]) -> String {
    format!(r#"{{"checks": [{}]}}"#, checks.join(", "))
}

fn notes(checks: &[&str]) -> Vec<String> {
    let findings = printing(checks).json("check --run")["findings"].clone();
    assert_eq!([column(&findings, "code"), column(&findings, "level")], [["stale-registry"], ["error"]]);
    list(&findings[0]["notes"]).iter().map(text).collect()
}

#[test]
fn a_stale_catalogue_names_the_checks_that_came_went_or_changed() {
    assert_eq!(notes(&[P1, P2, r#"{"id": "P3"}, {"id": "P4"}"#]), ["new: P3, P4"]);
    assert_eq!(notes(&[P2]), ["gone: P1", "note: `P1` is cited by 3 clauses"]);
    assert_eq!(notes(&[&P1.replace('}', r#", "tier": 2}"#)]), ["gone: P2", "changed: P1"]);
    assert_eq!(notes(&[P2, P1]), ["changed: the order of the checks, the shared expressions or the version"]);
}

#[test]
fn layout_and_keys_that_are_not_read_make_no_catalogue_stale() {
    let project = printing(&[r#"{ "title":"Wedged clay",  "id":"P1" }"#, P2]);
    project.edit("list", "{", r#"{"printed": "today", "#);
    let before = project.files();
    project.ok("check --run --release");
    project.ok("update --run");
    assert!(project.files() == before);
}

// mustcov: tests check-must-not-write-file-start-281c
#[test]
fn only_run_starts_the_command() {
    let project = printing(&[P2]);
    let before = project.append("list", "touch ran\n").files();
    for line in ["check", "update", "report", "list", "accept --all"] {
        project.ok(line);
    }
    project.exits(1, "check --release");
    mustcov::assert_fresh(project.path(""));
    assert!(project.files() == before);
    project.exits(1, "-C out check --run");
    assert!(project.path("ran").exists() && project.read(CATALOGUE).contains("P1"));
}

#[test]
fn update_renews_the_catalogue_and_then_the_pages() {
    let checks = [P1, P2, r#"{"id": "P3"}"#];
    let project = printing(&checks);
    project.configure("[findings]\nnew-check = 'allow'");
    project.write(CATALOGUE, format!("\u{FEFF}{}\r\n", catalogue(&[P1])));
    assert_eq!(project.json("update --run")["written"], serde_json::json!([CATALOGUE, PAGE]));
    assert_eq!(project.read(CATALOGUE), format!("\u{FEFF}{}\r\n", catalogue(&checks)));
    project.ok("check --run");
}

#[test]
fn a_cited_check_that_is_gone_blocks_the_pages_but_not_the_catalogue() {
    let project = printing(&[P2]);
    let page = project.read(PAGE);
    assert_holds(
        &project.exits(1, "update --run"),
        &["Wrote catalogue.json", "gone: P1", "No page was written"],
    );
    assert_eq!((project.codes(), project.read(PAGE)), (vec!["unknown-check".to_owned(); 3], page));
}

#[test]
fn the_first_run_writes_the_file_also_as_toml() {
    let project = printing(&[]);
    project
        .edit("mustcov.toml", CATALOGUE, "new/checks.toml")
        .write("list", "echo '[[checks]]\nid = \"P1\"\ntitle = \"Wedged clay\"'");
    project.refuses("check", &["mustcov.toml:9", "`mustcov update --run`"]);
    project.ok("update --run");
    project.ok("check --run");
}

// mustcov: tests no-catalogue-must-not-count-pass-4d4c
#[test]
fn a_command_that_gives_no_catalogue_is_no_pass_and_replaces_nothing() {
    let project = printing(&[]);
    project.configure("[findings]\nstale-registry = 'allow'\ntool-error = 'allow'");
    let refuses = |cause: &str| {
        for line in ["check --run", "update --run"] {
            project.refuses(line, &["mustcov.toml:9", cause]);
        }
    };
    for (script, cause) in [
        ("cat catalogue.json; echo 'No module.' >&2; exit 1", "`sh list` exited with 1: No module."),
        ("cat catalogue.json; kill -9 $$", "crashed"),
        ("true", "printed nothing"),
        ("echo Loading; cat catalogue.json", "line 1, `Loading`"),
        ("head -c 30 catalogue.json", "printed no catalogue"),
        ("echo '[]'", "a list"),
        ("echo '{\"checks\": []}'", "printed no check"),
        ("echo '{\"checks\": [{\"id\": \"P1\"}, {\"id\": null}]}'", "without an `id`, as number 2"),
        ("printf 'a\\0b'", "binary data"),
        ("printf '\\ncaf\\351'", "line 2 that is not valid UTF-8"),
        ("cat catalogue.json; head -c 34000000 /dev/zero", "limit of 32 MiB"),
    ] {
        project.write("list", script);
        refuses(cause);
    }
    project.write("list", "cat catalogue.json; sleep 60").edit(
        "mustcov.toml",
        "'list']",
        "'list']\ntimeout = 1",
    );
    refuses("timeout of 1 s");
    project.edit("mustcov.toml", "'sh'", "'no-such-program'");
    refuses("`no-such-program` is not installed");
}

#[test]
fn the_command_gets_its_arguments_as_they_are_written() {
    let project = printing(&[]);
    project.edit("mustcov.toml", "'sh', 'list'", "'cat', '$HOME; {files} *'");
    fs::copy(project.path(CATALOGUE), project.path("$HOME; {files} *")).unwrap();
    project.ok("check --run");
}

// mustcov: tests update-run-must-not-replace-file-3bd4
#[test]
fn only_a_catalogue_inside_the_project_is_replaced() {
    let project = printing(&[P1]);
    project.write("package.json", r#"{"name": "pots"}"#);
    let config = project.read("mustcov.toml");
    for (path, cause) in [
        ("package.json", "only a catalogue is replaced"),
        ("STANDARD.md", "only a catalogue is replaced"),
        ("ledger.toml", "only a catalogue is replaced"),
        ("../checks.json", "outside the project"),
        ("*.json", "this is a glob"),
    ] {
        project.write("mustcov.toml", config.replace(CATALOGUE, path)).refuses("update --run", &[cause]);
    }
}

#[test]
fn no_catalogue_is_written_if_the_project_cannot_be_read() {
    printing(&[P1]).append("ledger.toml", "[[").refuses("update --run", &["ledger.toml"]);
}

#[test]
fn what_cannot_work_with_a_command_or_without_one_is_refused() {
    Project::pottery().refuses("update --run", &["no registry comes from a command"]);
    printing(&[]).refuses("new check P3", &["would be lost", "`mustcov update --run`"]);
    for (old, new, cause) in [
        ("'sh', 'list'", "", "`from` names no program"),
        ("from = ['sh', 'list']", "timeout = 5", "only with `from`"),
        ("\"catalogue\"", "\"packs\"", "`from` has a meaning only with"),
    ] {
        printing(&[]).edit("mustcov.toml", old, new).refuses("check", &["mustcov.toml:9", cause]);
    }
}

#[test]
fn a_release_needs_the_command_to_be_run() {
    let project = printing(&[P1, P2]);
    assert_holds(&project.exits(1, "check --release"), &["error[unconfirmed]", "mustcov.toml:9", "`--run`"]);
    project.ok("check --release --run");
    mustcov::assert_releasable(project.path(""));
}
