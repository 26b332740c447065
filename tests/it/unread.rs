//! What a glob takes in is read, or named.

use std::fs;
use std::os::unix::fs::symlink;

use crate::project::*;

fn with_folder() -> Project {
    let project = Project::empty();
    let config = "[findings]\nunreviewed-clauses = \"allow\"\n[[standard]]\npath = \"spec/**/*.md\"\n";
    project.write("mustcov.toml", config).write("spec/clay.md", "Clay MUST rest.\n");
    project.write("vendor/glaze.md", "Glaze MUST melt.\n").ok("accept --new");
    project
}

fn link(project: &Project, name: &str, target: &str) {
    symlink(target, project.path(name)).unwrap();
}

fn files_read(project: &Project) -> Vec<String> {
    column(&project.json("report")["clauses"], "file")
}

fn unread(project: &Project) -> Vec<String> {
    let findings = list(&project.json("check")["findings"]);
    findings
        .iter()
        .filter(|finding| finding["code"] == "unread-file")
        .map(|finding| text(&finding["file"]))
        .collect()
}

fn tangle(project: &Project) {
    project.write("spec/v2/kiln.md", "A kiln MUST cool.\n");
    for (name, target) in [
        ("spec/latest", "v2"),
        ("spec/more", "../vendor"),
        ("spec/same", "../vendor"),
        ("spec/up", ".."),
        ("vendor/back", "../spec"),
    ] {
        link(project, name, target);
    }
}

// mustcov: tests glob-must-follow-linked-folder-once-6081
#[test]
fn each_file_behind_linked_folders_is_read_once() {
    let project = with_folder();
    tangle(&project);
    assert_eq!(files_read(&project), ["spec/clay.md", "spec/more/glaze.md", "spec/v2/kiln.md"]);
    assert_eq!(unread(&project), NONE);
    project.append("mustcov.toml", "skip = [\"spec/more/**\", \"spec/v2\"]\n");
    assert_eq!(files_read(&project), ["spec/clay.md", "spec/latest/kiln.md", "spec/same/glaze.md"]);
}

#[test]
fn a_link_that_the_glob_rules_out_does_not_use_up_its_folder() {
    let project = with_folder();
    tangle(&project);
    project.edit("mustcov.toml", "spec/**/*.md", "*/s*/*.md");
    assert_eq!(files_read(&project), ["spec/same/glaze.md"]);
}

// mustcov: tests glob-must-follow-linked-folder-once-6081
#[test]
fn with_git_a_revision_has_the_same_linked_folders() {
    let project = with_folder();
    tangle(&project);
    link(&project, "spec/circle.md", "circle.md");
    for line in ["init", "add -A", "commit -m First"] {
        project.git(line);
    }
    project.write("vendor/glaze.md", "Glaze MUST NOT melt.\n");
    let changes = list(&project.json("diff HEAD")["changes"]);
    assert_eq!(changes.len(), 1, "{changes:?}");
    assert_holds(&changes[0].to_string(), &["Glaze MUST melt.", "spec/more/glaze.md"]);
}

#[test]
fn what_cannot_be_read_is_named_until_it_is_skipped() {
    let project = with_folder();
    for name in ["spec/gone.md", "spec/v1.2", "spec/logo.png"] {
        link(&project, name, "nowhere");
    }
    project.write("spec/scan.md", "\0");
    assert!(command("mkfifo", &project.path("spec")).arg("pipe.md").status().unwrap().success());
    assert_eq!(unread(&project), ["spec/gone.md", "spec/pipe.md", "spec/scan.md", "spec/v1.2"]);
    project.exits(1, "check");
    project
        .append("mustcov.toml", "skip = [\"spec/{gone,pipe,scan}.md\", \"spec/v1.2\"]\n")
        .ok("check --release");
    project.write("spec/clay.md", "\0").refuses("check", &["spec/clay.md", "binary"]);
}

// mustcov: tests bulk-accept-must-not-drop-entries-80b1
#[test]
fn a_missing_submodule_costs_no_verdict() {
    let project = with_folder();
    link(&project, "spec/more", "../vendor");
    project.ok("accept --new");
    fs::remove_dir_all(project.path("vendor")).unwrap();
    project.refuses("accept --all", &["spec/more", "would drop"]);
    project.edit("mustcov.toml", "[findings]", "[findings]\nunread-file = 'allow'");
    project.refuses("accept --all", &["spec/more", "would drop"]);
    fs::remove_file(project.path("spec/more")).unwrap();
    assert_holds(&project.ok("accept --all"), &["1 stale entry dropped"]);
}

#[test]
fn skip_holds_for_each_kind_of_registry() {
    let project = Project::empty();
    project.write("a/one.json", r#"{"checks": [{"id": "A"}]}"#).write("a/package.json", "[]");
    project.write("b/one.js", "id: B").write("b/two.js", "id = C");
    project.write("mustcov.toml", "");
    project.configure("[[registry]]\nkind = \"catalogue\"\npath = \"a/*\"\nskip = [\"a/package.json\"]");
    project.configure("[[registry]]\nkind = \"pattern\"\npath = \"b\"\npattern = 'id: (?<id>\\w)'");
    assert_eq!(unread(&project), ["b/two.js"]);
    project.configure("skip = [\"b/two.js\"]").ok("check --release");
    project
        .write("c/draft/pack.json", "{}")
        .configure("[[registry]]\nkind = \"packs\"\npath = \"c\"")
        .exits(1, "check");
    project.configure("skip = [\"c/draft\"]").refuses("check", &["matches no pack"]);
}
