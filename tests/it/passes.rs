//! An audit's pass: from a check that can fail, and that has looked at everything.

use std::os::unix::fs::symlink;

use serde_json::Value;

use crate::project::*;
use crate::runner::{script_at, with_tool};

const NO_KEY: &str = "forbid = \"grep('**/*.pem', 'KEY')\"\npositive = { 'a.pem' = 'KEY' }";

fn probing(keys: &str) -> Project {
    let project = Project::empty();
    project.write("mustcov.toml", "[[registry]]\nkind = 'catalogue'\npath = 'c.toml'\n");
    project.write("c.toml", format!("[[checks]]\nid = 'K'\n{keys}\n")).write("shop/a.txt", "");
    project
}

fn result(project: &Project) -> Value {
    project.json("audit shop")["results"][0].clone()
}

// mustcov: tests audit-must-not-give-pass-check-fab9
#[test]
fn a_probe_that_cannot_fail_does_not_pass() {
    for (keys, status, tried) in [
        (NO_KEY.to_owned(), "pass", true),
        (NO_KEY.replace("*.pem", "*.pen"), "error", false),
        (NO_KEY.replace("{ 'a.pem' = 'KEY' }", "[{ 'a.pem' = 'KEY' }, { 'a.key' = 'KEY' }]"), "error", false),
        (format!("{NO_KEY}\nwhen = \"exists('a.txt')\""), "error", false),
        (NO_KEY.replace("positive", "negative"), "pass", false),
    ] {
        let result = result(&probing(&keys));
        assert_eq!((text(&result["status"]), &result["tried"]), (status.to_owned(), &tried.into()), "{keys}");
    }
}

// mustcov: tests audit-must-not-give-pass-check-fab9
#[test]
fn a_tool_is_tried_once_and_only_after_it_has_found_nothing() {
    let counting = "echo >> \"$(dirname \"$0\")/runs\"; ! grep -q crack pot.txt";
    let project = with_tool(counting, "run = ['./tool']");
    for (pot, code, runs) in [("whole", 0, 2), ("crack", 1, 1)] {
        project.write("runs", "").write("shop/pot.txt", pot).exits(code, "audit shop --check P1");
        assert_eq!(project.read("runs").len(), runs, "{pot}");
    }
    script_at(&project, "tool", "echo 'usage: tool FILE'");
    assert_holds(
        &project.exits(1, "audit shop --check P1"),
        &["tool-error", "found nothing in the true positive"],
    );
}

// mustcov: tests audit-must-examine-file-git-tracks-be76
#[test]
fn with_git_a_tracked_file_cannot_hide() {
    let project = probing(NO_KEY);
    project.write("shop/keys/a.pem", "KEY").write("shop/gone.pem", "KEY").git("init -q");
    project.git("add .");
    project.git("config core.fsmonitor 'touch ran; :'");
    project.write(".gitignore", "keys/\n*.pem\n").write("shop/own.pem", "KEY");
    std::fs::remove_file(project.path("shop/gone.pem")).unwrap();
    assert_eq!(column(&result(&project)["findings"], "file"), ["keys/a.pem"]);
    assert!(!project.path("ran").exists());
    project.write(".git/index", "damaged").refuses("audit shop", &["git cannot say which files"]);
}

// mustcov: tests tool-must-not-be-given-link-9c06
#[test]
fn a_link_that_leaves_is_no_file_of_the_repository() {
    let project = probing(NO_KEY);
    project
        .append("c.toml", "[[checks]]\nid = 'L'\ntool = 't'\n")
        .write("secret", "KEY")
        .write("shop/b.pem", "");
    project.configure(
        "[tools.t]\nrun = ['echo', '{files}']\nfiles = '*.pem'\noutput = 'pattern'\npattern = '.+'",
    );
    symlink("../secret", project.path("shop/a.pem")).unwrap();
    symlink("b.pem", project.path("shop/c.pem")).unwrap();
    let results = &project.json("audit shop")["results"];
    assert_eq!(results[0]["status"], "pass");
    assert_eq!(results[1]["findings"][0]["message"], "b.pem c.pem");
}
