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
    let run = run_here(&["prove", "--release"]);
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
            "check-release" => "check --release".to_owned(),
            "check-run" => "check --run".to_owned(),
            "audit" => "audit .".to_owned(),
            command => command.to_owned(),
        };
        let run = Project::copy_of(&format!("standard/fixtures/{code}/positive")).run(&line);
        shown += &format!("=== {code}\n$ mustcov {line}\n{}{}\n", run.stdout, run.stderr);
    }
    snapbox::assert_data_eq!(shown, snapbox::file!["../fixtures/findings.txt"].raw());
}

/// Each module may use those in later rows.
const LAYERS: &[&[&str]] = &[
    &["cli"],
    &["scaffold"],
    &["project"],
    &["pages", "report", "runner"],
    &["schema", "template"],
    &["sheet", "views"],
    &["changes", "edit", "likely"],
    &["coverage"],
    &["surroundings"],
    &["pairing", "quotes", "readings"],
    &["decisions", "evidence", "implementations", "ledger", "registry", "standard"],
    &["outputs"],
    &["document"],
    &["config"],
    &["inputs"],
    &["finding"],
    &["vocabulary"],
    &["index", "parallel", "path", "text"],
];

// mustcov: tests module-must-use-only-those-below-fd22
#[test]
fn each_module_uses_only_those_below_it() {
    for (path, bytes) in files_in(&Path::new(ROOT).join("src")) {
        let module = path.split(['/', '.']).next().unwrap();
        if !["fuzz", "lib", "main"].contains(&module) && !path.ends_with("tests.rs") {
            assert_eq!(uses_above(module, &String::from_utf8(bytes).unwrap()), NONE, "in {path}");
        }
    }
}

#[test]
fn a_use_of_a_higher_module_is_seen_in_any_spelling() {
    let code =
        "use crate::{text::{a, b}, cli};\nuse crate::registry::Check;\nlet x = crate::project::locate(y);";
    assert_eq!(uses_above("ledger", code), ["cli", "registry", "project"]);
}

fn uses_above<'a>(module: &str, code: &'a str) -> Vec<&'a str> {
    let layer = |module: &str| LAYERS.iter().position(|layer| layer.contains(&module));
    assert!(layer(module).is_some(), "`{module}` is in no layer");
    let mut named = Vec::new();
    for path in code.split("crate::").skip(1) {
        match path.strip_prefix('{') {
            Some(group) => named.extend(group.split(';').next().unwrap().split(',').map(first_word)),
            None => named.push(first_word(path)),
        }
    }
    named.retain(|used| *used != module && layer(used).is_some() && layer(used) <= layer(module));
    named
}

fn first_word(path: &str) -> &str {
    path.trim_start().split(|c: char| !c.is_alphanumeric() && c != '_').next().unwrap()
}
