//! mustcov on itself.

use std::path::Path;

use crate::project::*;

fn run_here(args: &[&str]) -> Run {
    Run::of(command(BINARY, Path::new(ROOT)).args(args))
}

#[test]
fn the_generated_pages_are_fresh() {
    mustcov::assert_fresh(ROOT);
}

// mustcov: tests catalogue-must-list-exactly-findings-code-c101
#[test]
fn the_catalogue_and_the_code_agree() {
    let json = |command| {
        serde_json::from_str::<serde_json::Value>(&run_here(&[command, "--format", "json"]).stdout).unwrap()
    };
    let (codes, checks) = (&json("explain")["codes"], &json("report")["checks"]);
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

// mustcov: tests module-must-use-only-those-below-fd22
// mustcov: tests tool-must-not-use-network-9a50
#[test]
fn each_module_uses_only_those_below_it() {
    let readers = ["standard", "registry", "decisions", "evidence", "ledger"];
    let layers: &[&[&str]] = &[
        &["cli"],
        &["scaffold"],
        &["project"],
        &["runner", "pages", "report"],
        &["schema"],
        &["template"],
        &["views"],
        &["edit", "changes", "likely"],
        &["coverage"],
        &["pairing", "quotes"],
        &readers,
        &["outputs"],
        &["document"],
        &["config"],
        &["inputs"],
        &["finding"],
        &["vocabulary"],
        &["text", "path", "index", "parallel", "seeded"],
    ];
    let depth = |module: &str| layers.iter().position(|layer| layer.contains(&module));
    for (path, bytes) in
        files_in(&Path::new(ROOT).join("src")).into_iter().filter(|(path, _)| !path.ends_with("tests.rs"))
    {
        let (code, Some((module, _))) = (String::from_utf8(bytes).unwrap(), path.split_once('/')) else {
            continue;
        };
        for reference in code.split("crate::").skip(1) {
            let named = reference
                .strip_prefix('{')
                .map_or(reference.split([':', ';']).next(), |group| group.split('}').next())
                .unwrap();
            for used in named.split(',').map(str::trim).filter(|used| *used != module) {
                assert!(
                    depth(used) > depth(module) && (used != "runner" || module == "cli"),
                    "{path} uses {used}"
                );
            }
        }
        let may_start = module == "runner" || path == "inputs/git.rs";
        assert!(may_start || !code.contains("process::Command"), "{path} starts a process");
        assert!(
            module == "cli" || !(code.contains("io::stdout") || code.contains("io::stderr")),
            "{path} prints"
        );
        assert!(!code.contains("std::net"), "{path} uses the network");
    }
}
