//! Comments, Duvet's annotations and test results.

use crate::project::*;

/// A project whose clauses are on record without verdicts, so that evidence decides.
fn with_evidence(kind: &str) -> Project {
    let project = Project::empty();
    project.write("STANDARD.md", STANDARD).write("src/empty", "").ok("init");
    project
        .edit("mustcov.toml", "max = { unreviewed = 3 }", "")
        .configure("[findings]\nunreviewed-clauses = \"allow\"");
    project.configure(&format!("[[evidence]]\nkind = \"{kind}\"\npath = \"src/**/*\""));
    project
}

#[test]
fn a_comment_in_any_style_and_encoding_cites_its_clause() {
    let project = with_evidence("comments");
    let id = project.id("lead");
    for (opener, closer) in [
        ("//", ""),
        ("  #", ""),
        ("/*", " */"),
        ("<!--", " -->"),
        (" *", " because it does"),
        ("--", ""),
        (";;", "."),
        ("(*", "*)"),
    ] {
        project.write("src/a", format!("x\r\n{opener} mustcov: implements {id}{closer}\r\n"));
        assert_eq!(
            project.clause("lead")["evidence"],
            serde_json::json!([{ "kind": "implements", "file": "src/a", "line": 2, "reason": null }])
        );
    }
    project.write(
        "src/a",
        format!("\u{FEFF}# mustcov: tests {id}")
            .encode_utf16()
            .flat_map(u16::to_le_bytes)
            .collect::<Vec<_>>(),
    );
    assert_eq!(project.dispositions(), ["unreviewed", "unreviewed", "tested"]);
}

#[test]
fn mentions_binary_files_and_ignored_files_are_no_evidence() {
    let project = with_evidence("comments");
    project
        .write("src/a", "// write mustcov: tests x\n\"// mustcov: tests x\"\n/// mustcov::run()\n")
        .write("src/b.png", "\0\0\x01\n# mustcov: tests x");
    project.write(".gitignore", "built/\n").write("src/built/c", "# mustcov: tests x");
    #[cfg(unix)]
    std::os::unix::fs::symlink("..", project.path("src/loop")).unwrap();
    assert_eq!((project.codes().len(), text(&project.json("report")["annotations"])), (0, "[]".to_owned()));
}

#[test]
fn a_bad_comment_is_a_located_error() {
    let project = with_evidence("comments");
    let id = project.id("lead");
    project.write("src/a", format!("\n# mustcov: tests {id}x\n# mustcov: test {id}\n# mustcov: tests\n"));
    assert_eq!(project.codes(), ["broken-annotation"; 3]);
    assert_holds(
        &project.exits(1, "check"),
        &["src/a:2:18", &format!("did you mean `{id}`"), "src/a:3", "src/a:4"],
    );
    project.edit("mustcov.toml", "src/**/*", "lib/*").refuses("check", &["`lib/*` matches no file"]);
}

#[test]
fn moving_code_leaves_a_page_without_lines_alone_and_evidence_carries_no_reword() {
    let project = with_evidence("comments");
    let id = project.id("lead");
    project.write("src/a", format!("# mustcov: tests {id}\n")).ok("update");
    assert_holds(&project.read("generated/standard-coverage.md"), &["Tested in [src/a](../src/a)"]);
    project.write("src/a", format!("\n\n# mustcov: tests {id}\n# mustcov: tests {id}\n")).ok("check");
    project.edit("STANDARD.md", "of lead", "of tin").ok("accept --all");
    assert_eq!(project.codes(), ["changed-clause"]);
}

#[test]
fn duvet_annotations_cite_the_clauses_whose_keywords_they_cover() {
    let project = with_evidence("duvet");
    let code = "//=====\n//= STANDARD.md#1-clay\n//= type=TEST\n//# wheel. A pot\n//# MUST dry\n//= STANDARD.md#1\n//# before it goes\n\n//= STANDARD.md#section-2\n//# Glaze MUST be\n";
    project.write("src/a.rs", code);
    assert_eq!(
        (project.codes().len(), project.dispositions()),
        (0, ["unreviewed", "tested", "implemented"].map(String::from).to_vec())
    );
    let tables = "target = \"STANDARD.md#1-clay\"\n[[exceptions]]\nquote = 'Clay MUST'\nreason = 'Slip only.'\n[[TODO]]\ntarget = 'STANDARD.md#2-glaze'\nquote = 'MUST be free'\n[[spec]]\nquote = 'x'\n";
    assert_eq!(project.write("src/b.toml", tables).dispositions(), ["not-applicable", "tested", "gap"]);
}

#[test]
fn a_duvet_annotation_that_points_nowhere_says_what_is_nearest() {
    let project = with_evidence("duvet");
    for (annotation, code, words) in [
        ("STANDARD.md#2-glaze\n//# Glaze MUST be clear of lead", "broken-annotation", "[-clear-] {+free+}"),
        ("STANDARD.md#2-glace", "broken-annotation", "did you mean `2-glaze`"),
        ("STANDARD.md#1-clay\n//# Glaze MUST be free", "broken-annotation", "not in that section"),
        ("STANDARD.md#2-glaze\n//= typ=test", "broken-annotation", "did you mean `type`"),
        ("STANDARD.md#2-glaze\n//# Glaze MUST be tree", "inexact-quote", "[-tree-] {+free+}"),
        ("https://example.org/a#1\n//= https://example.org/a#2", "unknown-standard", "2 annotations"),
    ] {
        assert_eq!(project.write("src/a.rs", format!("//= {annotation}\n")).codes(), [code]);
        assert_holds(&project.run("check").stdout, &["src/a.rs:1", words]);
    }
}

#[test]
fn results_as_nextest_pytest_and_surefire_name_them() {
    let project = Project::pottery();
    project.ok(&format!(
        "set {} --disposition tested --test shop::it::glaze::lead --test test_kit --test a.KitTest::reads",
        project.id("lead")
    ));
    project.ok("update");
    let nextest = r#"<?xml version="1.0"?><testsuites><testsuite><testcase name="glaze::lead" classname="shop::it"><flakyFailure/></testcase></testsuite></testsuites>"#;
    let others = r#"<testsuite><testcase classname="t" name="test_kit[a&amp;b]"/><testcase classname="t" name="test_kit[c]">BODY</testcase><testcase classname="a.KitTest" name="reads(int)[1]"/></testsuite>"#;
    project.write("r/a.xml", nextest).write("r/b.xml", others).ok("check --junit r/a.xml --junit r/b.xml");
    assert_holds(
        &project.exits(1, "check --junit r/b.xml"),
        &["`shop::it::glaze::lead` is not among the results"],
    );
    for (body, words) in [("<error/>", "`test_kit` failed"), ("<skipped/>", "`test_kit` was skipped")] {
        assert_holds(
            &project.write("r/b.xml", others.replace("BODY", body)).exits(1, "check --junit 'r/*.xml'"),
            &[words],
        );
    }
    let entity = r#"<!DOCTYPE a [<!ENTITY e "test_kit">]><testsuite><testcase name="&e;"/></testsuite>"#;
    for malformed in ["<testsuite><testcase name='a'>", "<html/>", "", entity] {
        project.write("r/b.xml", malformed).refuses("check --junit r/b.xml", &["r/b.xml:1", "no JUnit XML"]);
    }
}
