//! What `diff` compares with: revisions, submodules, the ledger and other copies.

use crate::project::*;

const POTS: &str = "# Pots\n\nA pot MUST hold one litre of water.\n\nIt is round.\n";

fn commit(project: &Project) -> &Project {
    project.git("init --quiet --initial-branch main");
    project.git("add --all");
    project.git("commit --quiet --message Change");
    project
}

/// Each change as its kind, and its shift if it has one.
fn changes(project: &Project, baseline: &str) -> Vec<String> {
    let describe = |change: &serde_json::Value| match change["shift"].as_str() {
        Some(shift) => format!("{} {shift}", text(&change["kind"])),
        None => text(&change["kind"]),
    };
    list(&project.json(&format!("diff {baseline}"))["changes"]).iter().map(describe).collect()
}

// mustcov: tests diff-must-read-standard-submodule-record-40af
#[test]
fn with_git_a_submodule_is_read_at_its_recorded_commit() {
    let upstream = Project::empty();
    commit(upstream.write("pots.md", POTS));
    let project = Project::empty();
    project.git("init --quiet --initial-branch main");
    let address = upstream.path("").display().to_string().replace('\\', "/");
    project.git(&format!("-c protocol.file.allow=always submodule add '{address}' spec"));
    project.ok("init spec/pots.md");
    assert_eq!(changes(commit(&project), "HEAD"), NONE);
    project.edit("spec/pots.md", "one litre", "two litres").git("-C spec commit --all --message More");
    assert_eq!(changes(&project, "HEAD"), ["changed"]);
    std::fs::remove_file(project.path("spec/.git")).unwrap();
    project.refuses("diff HEAD", &["submodule `spec`", "git submodule update"]);
}

// mustcov: tests diff-must-read-standard-submodule-record-40af
#[test]
fn the_ledger_and_a_copy_need_no_git() {
    let before = format!("{POTS}\nA lid MUST fit.\nA jug MUST pour.\n");
    let after = format!("{}\nA lid SHOULD fit.\n", POTS.replace("MUST", "MUST NOT").replace("round", "flat"));
    let project = Project::watched_with("vendor/spec/pots.md", &before, "");
    project.edit("mustcov.toml", "pots.md", "*.md").write("../old/pots.md", &before);
    for baseline in ["--ledger", "--from ../old", "--from ../old/pots.md"] {
        assert_eq!(changes(project.write("vendor/spec/pots.md", &before), baseline), NONE, "{baseline}");
        let found = changes(project.write("vendor/spec/pots.md", &after), baseline);
        assert_eq!(found, ["changed reversed", "removed weakened", "removed", "context"], "{baseline}");
    }
    project.write("vendor/spec/more.md", "Kilns MUST cool before opening.\n");
    assert_eq!(changes(&project, "--from ../old")[0], "added");
    project.write("../other/a.md", POTS).refuses("diff --from ../other", &["no copy of a standard"]);
}

#[test]
fn a_copy_is_read_with_its_own_includes() {
    let main = "= Pots\n\nIt MUST dry.\n\ninclude::lids.adoc[]\n";
    let project = Project::empty();
    project.write("spec/main.adoc", main).write("spec/lids.adoc", "== Lids\n\nA lid MUST fit.\n");
    project.ok("init spec/main.adoc");
    project.write("../old/spec/main.adoc", main);
    assert_holds(&project.ok("diff --from ../old"), &["`lids.adoc` is not read", "not compared"]);
    project.write("../old/spec/lids.adoc", "== Lids\n\nA lid MUST fit.\n\nKilns MUST cool.\n");
    for copy in ["../old", "../old/spec", "../old/spec/main.adoc"] {
        assert_holds(&project.ok(&format!("diff --from {copy}")), &["### Removed (1)", "Kilns MUST cool."]);
    }
}

// mustcov: tests diff-must-read-standard-submodule-record-40af
#[test]
fn with_git_a_revision_without_the_standard_says_so() {
    let project = Project::watched(POTS);
    project.refuses("diff HEAD", &["not a git repository", "--ledger"]);
    commit(project.write(".gitignore", "STANDARD.md\nmustcov.toml\n"));
    assert_holds(&project.ok("diff HEAD"), &["lacks the standard `STANDARD.md`", "### Added (1)"]);
    commit(project.write(".gitignore", "STANDARD.md\n"))
        .refuses("diff HEAD", &["git does not hold it", "--ledger"]);
}

#[test]
fn with_git_three_dots_start_at_the_merge_base() {
    let project = Project::watched(POTS);
    commit(&project).git("branch topic");
    commit(project.append("STANDARD.md", "\nA lid MUST fit.\n")).git("checkout --quiet topic");
    assert_eq!(changes(&project, "main"), ["removed"]);
    assert_eq!(changes(&project, "main..."), NONE);
    project.refuses("diff topic..main", &["as they are now"]);
}

// mustcov: tests diff-must-not-be-misled-inherited-5835
#[test]
fn with_git_neither_the_environment_nor_an_ignored_file_misleads() {
    let project = Project::watched(POTS);
    let id = project.id("pot");
    project.ok(&format!("set {id} --disposition unreviewed"));
    project.configure("[[evidence]]\nkind = 'comments'\npath = 't/**/*'");
    commit(project.write("t/a.sh", "").write("t/old/b.sh", format!("# mustcov: implements {id}\n")));
    assert_eq!(changes(commit(project.write("t/.gitignore", "old/\n")), "HEAD"), NONE);
    let other = Project::empty();
    commit(other.write("a", ""));
    let run = Run::of(project.command("diff HEAD").env("GIT_DIR", other.path(".git")));
    assert_holds(&run.stdout, &["No obligation has changed"]);
}

// mustcov: tests diff-must-judge-strength-keyword-keyword-fb51
#[test]
fn strength_is_judged_for_each_keyword() {
    let stamped = "A pot MUST carry a stamp, and MUST show the date.\n";
    let wiped = "The potter SHOULD wipe the rim of the finished pot, and the glaze MUST NOT be thinned.\n";
    let swapped = "The glaze MUST NOT be thinned, and the potter SHOULD wipe the rim of the finished pot.\n";
    for (before, after, shifts) in [
        (stamped, stamped.replace("MUST show", "SHOULD show"), &["weakened"][..]),
        (stamped, stamped.replace("MUST show", "MUST NOT show"), &["reversed"]),
        (wiped, wiped.replace("SHOULD", "MUST"), &["strengthened"]),
        (wiped, wiped.replace(", and the", ". The"), &[]),
        (wiped, swapped.to_owned(), &[]),
    ] {
        let project = Project::watched(before);
        let all =
            changes(project.write("../old.md", before).write("STANDARD.md", &after), "--from ../old.md");
        let found: Vec<&str> = all.iter().filter_map(|change| change.split(' ').nth(1)).collect();
        assert_eq!(found, shifts, "{after}");
    }
}

// mustcov: tests markdown-diff-must-not-mention-person-1e4a
#[test]
fn a_pull_request_links_nothing() {
    let project = Project::watched(POTS);
    let added =
        "\n## For @potters\n\nA lid MUST follow @kiln/lids, #12 and `#13` at https://example.org/@a#14.\n";
    let words = ["follow `@kiln/lids`, `#12` and `#13` at <https://example.org/@a#14>.", "For `@potters`"];
    assert_holds(&project.append("STANDARD.md", added).ok("diff --ledger"), &words);
}

#[test]
fn with_git_any_name_of_a_revision_is_taken() {
    let project = Project::watched(POTS);
    commit(&project).git("commit --allow-empty --message 'To be continued...'");
    project.append("STANDARD.md", "\nA lid MUST fit.\n");
    for revision in ["':/To be continued...'", "HEAD^{tree}", "@", "HEAD~1"] {
        assert_eq!(changes(&project, revision), ["added"], "{revision}");
    }
}

// mustcov: tests diff-must-refuse-file-git-holds-54d8
#[test]
fn with_git_a_file_under_a_filter_is_refused() {
    let project = Project::watched(POTS);
    commit(project.write(".gitattributes", "*.md filter=crypt\n"))
        .refuses("diff HEAD", &["`STANDARD.md` under a filter"]);
    commit(project.append(".gitattributes", "STANDARD.md -filter\n"));
    assert_eq!(changes(&project, "HEAD"), NONE);
}
