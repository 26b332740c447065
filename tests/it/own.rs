//! mustcov on itself.

use std::path::Path;

use crate::project::*;

fn run_here(args: &[&str]) -> Run {
    Run::of(command(BINARY, Path::new(ROOT)).args(args))
}

// mustcov: tests catalogue-must-list-exactly-findings-code-c101
#[test]
fn the_catalogue_and_the_code_agree() {
    let json = |command| {
        serde_json::from_str::<serde_json::Value>(&run_here(&[command, "--format", "json"]).stdout).unwrap()
    };
    let codes = &json("explain")["codes"];
    let checks = &json("report")["checks"];
    for (in_code, in_catalogue) in
        [("code", "id"), ("code", "rule"), ("summary", "title"), ("level", "severity"), ("why", "why")]
    {
        assert_eq!(column(codes, in_code), column(checks, in_catalogue));
    }
}

/// This shows each finding on one small project, and its absence on a sound twin.
#[cfg(unix)]
#[test]
fn every_finding_fires_on_its_positive_fixture_and_not_on_its_negative() {
    let run = run_here(&["prove", "--release", "--only", "checks"]);
    assert_eq!(run.code, 0, "{}{}", run.stdout, run.stderr);
}

#[cfg(unix)]
#[test]
fn every_finding_reads_as_in_its_snapshot() {
    let report = serde_json::from_str::<serde_json::Value>(&run_here(&["report"]).stdout).unwrap();
    let mut shown = String::new();
    for check in list(&report["checks"]) {
        let code = text(&check["id"]);
        let line = match text(&check["tool"]).as_str() {
            "check-results" => "check --junit junit.xml".to_owned(),
            "check-coverage" => "check --coverage lcov.info".to_owned(),
            "check-release" => "check --release".to_owned(),
            "check-run" => "check --run".to_owned(),
            "audit" => "audit .".to_owned(),
            command => command.to_owned(),
        };
        let mut run = Project::copy_of(&format!("standard/fixtures/{code}/positive")).run(&line);
        // That line names the scratch copy.
        run.stderr = run.stderr.split_inclusive('\n').filter(|line| !line.starts_with("Trying ")).collect();
        shown += &format!("=== {code}\n$ mustcov {line}\n{}{}\n", run.stdout, run.stderr);
    }
    snapbox::assert_data_eq!(shown, snapbox::file!["../fixtures/findings.txt"].raw());
}

/// Each may use those after it. `project.rs` stands among the nine folders.
const ROOMS: [&str; 10] =
    ["cli", "commands", "project", "render", "coverage", "sources", "markup", "config", "files", "base"];
/// The folders of `sources`, none of which uses another.
const SOURCES: [&str; 5] = ["decisions", "evidence", "ledger", "registry", "standard"];

/// The path and the text of each file below `src/`.
fn source_files() -> impl Iterator<Item = (String, String)> {
    let files = files_in(&Path::new(ROOT).join("src"));
    files.into_iter().map(|(path, bytes)| (path, String::from_utf8(bytes).unwrap()))
}

// mustcov: tests module-must-use-only-those-below-fd22
#[test]
fn each_room_uses_only_those_below_it() {
    for (path, code) in source_files().filter(|(path, _)| path != "lib.rs" && path != "main.rs") {
        assert_eq!(rooms_above(first_word(&path), &code), NONE, "in {path}");
    }
}

#[test]
fn the_sources_know_nothing_of_each_other() {
    for (path, code) in source_files() {
        let own = path.strip_prefix("sources/").map(first_word).filter(|own| SOURCES.contains(own));
        if let Some(own) = own {
            let mut used = [named_after("sources::", &code), named_after("super::", &code)].concat();
            used.retain(|used| *used != own && SOURCES.contains(used));
            assert_eq!(used, NONE, "in {path}");
        }
    }
}

#[test]
fn only_the_root_knows_of_the_feature() {
    let gated = source_files().filter(|(_, code)| code.contains("feature = \"cli\""));
    assert_eq!(Vec::from_iter(gated.map(|(path, _)| path)), ["lib.rs"]);
}

#[test]
fn a_use_of_a_higher_room_is_seen_in_any_spelling() {
    let code =
        "use crate::{base::{a, b}, cli};\nuse crate::sources::Check;\nlet x = crate::project::locate(y);";
    assert_eq!(rooms_above("markup", code), ["cli", "sources", "project"]);
}

fn rooms_above<'a>(room: &str, code: &'a str) -> Vec<&'a str> {
    let position = ROOMS.iter().position(|known| *known == room);
    let above = &ROOMS[..position.unwrap_or_else(|| panic!("`{room}` is no room"))];
    named_after("crate::", code).into_iter().filter(|used| above.contains(used)).collect()
}

/// The modules that follow `prefix` in the paths of `code`.
fn named_after<'a>(prefix: &str, code: &'a str) -> Vec<&'a str> {
    let mut named = Vec::new();
    for path in code.split(prefix).skip(1) {
        match path.strip_prefix('{') {
            Some(group) => named.extend(group.split(';').next().unwrap().split(',').map(first_word)),
            None => named.push(first_word(path)),
        }
    }
    named
}

fn first_word(path: &str) -> &str {
    path.trim_start().split(|c: char| !c.is_alphanumeric() && c != '_').next().unwrap()
}
