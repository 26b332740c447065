//! Pages and regions that were left behind, anywhere in the project.

use crate::project::*;

const REGION: &str = "[[page]]\ntemplate = \"summary\"\noutput = \"README.md\"\nregion = \"kept\"";

fn region(name: &str, content: &str) -> String {
    format!("<!-- mustcov:begin {name} -->\n{content}<!-- mustcov:end {name} -->\n")
}

fn with_pages() -> Project {
    let project = Project::empty();
    let page = format!("[[page]]\ntemplate = \"standard-coverage\"\noutput = \"{PAGE}\"");
    let head = "findings = { unreviewed-clauses = \"allow\" }\n";
    project
        .write("mustcov.toml", head)
        .configure("[[standard]]\npath = \"S.md\"")
        .configure(&page)
        .configure(REGION);
    project.write("S.md", STANDARD).write("README.md", region("kept", "")).ok("accept --new");
    project.ok("update");
    project
}

fn places(project: &Project) -> Vec<String> {
    let findings = list(&project.json("check --release")["findings"]);
    assert!(findings.iter().all(|finding| finding["code"] == "orphan-page"), "{findings:?}");
    findings.iter().map(|finding| format!("{}:{}", text(&finding["file"]), finding["line"])).collect()
}

// mustcov: tests check-release-must-find-orphan-pages-b4d9
// mustcov: tests update-prune-must-not-delete-file-b5cd
#[test]
fn a_release_finds_a_page_in_any_folder_and_prune_leaves_it() {
    let project = with_pages();
    project.edit("mustcov.toml", "out/", "docs/").ok("update");
    project.ok("check");
    project.write("docs/old.md", project.read(PAGE));
    assert_eq!(places(&project), ["docs/old.md:null", "out/coverage.md:null"]);
    project.ok("update --prune");
    assert_eq!(places(&project), ["out/coverage.md:null"]);
}

// mustcov: tests check-release-must-find-orphan-pages-b4d9
#[test]
fn a_region_is_an_orphan_if_it_is_filled_and_no_page_has_it() {
    let project = with_pages();
    let sample = format!("```\n{}```\n", region("sample", "3 clauses\n"));
    project.write(
        "README.md",
        region("lost", "3 clauses\n") + &region("empty", "\n") + &sample + &project.read("README.md"),
    );
    project.write("site/index.html", format!("<p>\n{}", region("kept", "3 clauses\n")).replace('\n', "\r\n"));
    assert_eq!(places(&project), ["README.md:1", "site/index.html:2"]);
}

#[test]
fn what_is_ignored_skipped_or_another_projects_is_no_orphan() {
    let project = with_pages();
    for folder in ["built", "example/deep", "site/v1"] {
        project.write(&format!("{folder}/a.md"), project.read(PAGE));
    }
    assert_eq!(places(&project).len(), 3);
    project.write(".gitignore", "built\n").write("example/mustcov.toml", "");
    project.edit("mustcov.toml", "findings", "skip = [\"site/v*/**\", \"out/copy.md\"]\nfindings");
    project.write("out/copy.md", project.read(PAGE)).ok("check --release");
}

#[test]
fn prune_deletes_nothing_if_one_orphan_is_read_only() {
    let project = with_pages();
    let page = project.read(PAGE);
    let path = project.write("out/a.md", &page).write("out/z.md", &page).path("out/z.md");
    let mut permissions = path.metadata().unwrap().permissions();
    permissions.set_readonly(true);
    std::fs::set_permissions(path, permissions).unwrap();
    project.refuses("update --prune", &["out/z.md", "read-only"]);
}

// mustcov: tests update-prune-must-spare-pages-nested-5e88
#[test]
fn prune_spares_the_pages_of_a_nested_project() {
    let project = with_pages();
    project.write("sub/STANDARD.md", "A jug MUST pour.\n").ok("-C sub init");
    project.edit("mustcov.toml", PAGE, "sub/generated/outer.md").ok("update --prune");
    assert!(project.path("sub/generated/standard-coverage.md").exists());
}
