//! Comments and Duvet's annotations.

use crate::project::*;

/// A project whose clauses are on record without verdicts, so that evidence decides.
pub fn with_evidence(kind: &str) -> Project {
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
            serde_json::json!([{
                "kind": "implements", "type": "implementation", "file": "src/a", "line": 2, "partial": false,
                "reason": null, "issue": null, "feature": null, "test": null, "executed": null
            }])
        );
    }
    project.write(
        "src/a.py",
        format!("\u{FEFF}# mustcov: tests {id}\ndef test_a(): pass")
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

// mustcov: tests brace-gitignore-must-be-plain-character-d86a
#[test]
fn a_brace_in_gitignore_is_a_plain_character() {
    let project = with_evidence("comments");
    project.write(".gitignore", "{{name\n*.{c,h}\n").write("src/a.c", "// mustcov: implements x");
    assert_eq!(project.codes(), ["broken-annotation"]);
}

#[test]
fn a_bad_comment_is_a_located_error() {
    let project = with_evidence("comments");
    let id = project.id("lead");
    project
        .write("src/a", format!("\n# mustcov: implements {id}x\n# mustcov: test {id}\n# mustcov: tests\n"));
    assert_eq!(project.codes(), ["broken-annotation"; 3]);
    assert_holds(
        &project.exits(1, "check"),
        &["src/a:2:23", &format!("did you mean `{id}`"), "src/a:3", "src/a:4"],
    );
    project.edit("mustcov.toml", "src/**/*", "lib/*").refuses("check", &["`lib/*` matches no file"]);
}

#[test]
fn moving_code_leaves_a_page_without_lines_alone_and_evidence_carries_no_reword() {
    let project = with_evidence("comments");
    let id = project.id("lead");
    project.write("src/a", format!("# mustcov: implements {id}\n")).ok("update");
    assert_holds(&project.read("generated/standard-coverage.md"), &["Implemented in [src/a](../src/a)"]);
    project
        .write("src/a", format!("\n\n# mustcov: implements {id}\n# mustcov: implements {id}\n"))
        .ok("check");
    project.edit("STANDARD.md", "of lead", "of tin").ok("accept --all");
    assert_eq!(project.codes(), ["changed-clause"]);
}

#[test]
fn duvet_annotations_cite_the_clauses_whose_keywords_they_cover() {
    let project = with_evidence("duvet");
    let code = "//=====\n//= STANDARD.md#1-clay\n//= type=TEST\n//# wheel. A pot\n//# MUST dry\n//= STANDARD.md#1\n//# before it goes\n#[test]\nfn dries() {}\n\n//= STANDARD.md#section-2\n//# Glaze MUST be\n";
    project.write("src/a.rs", code).ok("accept --new");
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
        ("STANDARD.md#2-glaze\n//# Glaze MUST be tree", "broken-annotation", "[-tree-] {+free+}"),
        ("STANDARD.md#2-glaze\n//# Glaze MUST be Free", "inexact-quote", "[-Free-] {+free+}"),
        ("https://example.org/a#1\n//= https://example.org/a#2", "unknown-standard", "2 annotations"),
    ] {
        assert_eq!(project.write("src/a.rs", format!("//= {annotation}\n")).codes(), [code]);
        assert_holds(&project.run("check").stdout, &["src/a.rs:1", words]);
    }
}

// mustcov: tests citation-must-count-comment-but-not-445e
#[test]
fn a_citation_counts_in_any_comment_but_not_in_a_string_or_a_sample() {
    for (file, text, is_cited) in [
        ("a.bas", "' CITE", true),
        ("a.bat", "REM CITE", true),
        ("a.c", "/*\n  CITE\n*/", true),
        ("a.c", "go(); // CITE", true),
        ("a.py", "def go():\n    \"\"\"\n    CITE\n    \"\"\"", true),
        ("a.lua", "--[[\nCITE\n]]", true),
        ("a.rs", "const A: &str = \"\n// CITE\n\";", false),
        ("a.rs", "/// ```\n/// // CITE\n/// ```", false),
        ("a.md", "~~~\n# CITE\n~~~", false),
        ("a.txt", "CITE", false),
        ("a.sh", "'CITE'", false),
    ] {
        let project = with_evidence("comments");
        let citation = format!("mustcov: implements {}", project.id("lead"));
        project.write(&format!("src/{file}"), text.replace("CITE", &citation));
        assert_eq!(project.dispositions()[2] == "implemented", is_cited, "{file}:\n{text}");
    }
}

/// One clause with a MAY and two MUSTs, and annotations that are each a type and a quote.
fn kiln(annotations: &[(&str, &str)]) -> Project {
    let project = Project::empty();
    let standard = "# Kilns\n\nA kiln MAY be vented, but MUST NOT be opened, and MUST be watched.\n";
    let config = format!(
        "[[standard]]\npath = 'S.md'\nkeywords = ['MUST', 'MAY']\n\
         [[evidence]]\nkind = 'duvet'\npath = 'a.rs'\n[findings]\nunreviewed-clauses = 'allow'\n\
         [[page]]\ntemplate = 'standard-coverage'\noutput = '{PAGE}'\n"
    );
    let annotation = |(kind, quote): &(&str, &str)| {
        format!("//= S.md#kilns\n//= type={kind}\n//# {quote}\n#[test]\nfn a() {{}}\n\n")
    };
    project.write("S.md", standard).write("mustcov.toml", config);
    project.write("a.rs", annotations.iter().map(annotation).collect::<String>()).ok("accept --new");
    project
}

const BOTH_MUSTS: &str = "MUST NOT be opened, and MUST be watched";

// mustcov: tests quotes-must-not-decide-clause-unless-1b1a
#[test]
fn quotes_decide_a_clause_only_if_they_cover_its_strongest_keywords() {
    let opened = "MUST NOT be opened";
    let watched = "MUST be watched";
    for (annotations, disposition, partial) in [
        (&[("exception", "A kiln MAY be vented")][..], "unreviewed", &["true"][..]),
        (&[("test", opened)], "unreviewed", &["true"]),
        (&[("test", opened), ("test", watched)], "tested", &["false", "false"]),
        (&[("test", opened), ("implementation", watched)], "implemented", &["true", "true"]),
        (&[("test", BOTH_MUSTS), ("todo", "MAY be vented")], "tested", &["false", "true"]),
    ] {
        let clause = kiln(annotations).clause("kiln");
        assert_eq!(clause["disposition"], disposition, "{annotations:?}");
        assert_eq!(column(&clause["evidence"], "partial"), partial, "{annotations:?}");
    }
}

#[test]
fn an_exception_conflicts_only_with_a_citation_of_the_same_keyword() {
    assert_eq!(
        kiln(&[("test", BOTH_MUSTS), ("exception", "MUST be watched")]).codes(),
        ["conflicting-evidence"]
    );
    assert_eq!(kiln(&[("test", BOTH_MUSTS), ("exception", "MAY be vented")]).codes(), NONE);
}

// mustcov: tests pages-reports-must-tell-test-implication-36df
#[test]
fn pages_and_reports_show_implications_parts_and_why_a_clause_is_a_gap() {
    let todo = "todo\n//= tracking-issue=12\n//= feature=vents";
    let project = kiln(&[("implication", BOTH_MUSTS), ("test", "MUST NOT"), (todo, "MUST be watched")]);
    project.ok("update");
    let why = "a to-do outweighs a test";
    assert_holds(
        &project.read(PAGE),
        &["Implied in", "Tested, in part, in", "To do, in part, in", "(issue 12) (feature vents)", why],
    );
    assert_holds(
        &project.ok(&format!("show {}", project.id("kiln"))),
        &["(implication)", "(partial)", "issue 12", why],
    );
    assert_holds(
        &project.ok("report --format html"),
        &["<dd>implication", "todo (partial)", "A to-do outweighs"],
    );
    assert_eq!(column(&project.clause("kiln")["evidence"], "type"), ["implication", "test", "todo"]);
}
