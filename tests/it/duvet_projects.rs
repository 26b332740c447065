//! Projects that quote other people's documents, as Duvet's users do.

use crate::project::*;

const CLAY: &str = "1.  Clay\n\n   Clay MUST rest for a day.  It MAY\n   sour.\n";
const VECTORS: &str = "1.  Vectors\n\n   The first pot holds two litres.\n";

fn citing(standard: &str, file: &str, annotations: &str) -> Project {
    let project = Project::empty();
    let config = "[[standard]]\npath = 'S.md'\n[[evidence]]\nkind = 'duvet'\npath = 't/*'\n";
    project.write("mustcov.toml", config).write("S.md", standard).write(file, annotations).ok("accept --new");
    project
}

fn without_config() -> Project {
    let project = Project::empty();
    let header = "Potters\nRequest for Comments: 3\n\n      Slip\n\n";
    project.write("third_party/specs/www.rfc-editor.org/rfc/rfc1.txt", CLAY);
    project.write("third_party/specs/www.rfc-editor.org/rfc/rfc2.txt", CLAY.replace("day", "week"));
    project.write("third_party/specs/example.org/vectors.txt", VECTORS);
    project.write("notes/slip.txt", format!("{header}{CLAY}")).write("notes/glaze", CLAY);
    let block = |target: &str, quote: &str| format!("/**\n *= {target}#section-1\n *# {quote}\n */\n");
    let annotations = [
        block("https://tools.ietf.org/rfc/rfc1", "Clay MUST rest"),
        block("https://www.rfc-editor.org/rfc/rfc2", "It MAY sour."),
        block("https://www.rfc-editor.org/rfc/rfc3", "It MAY sour."),
        block("https://example.org/vectors", "holds two litres"),
        block("https://example.org/absent", "Anything"),
        block("notes/glaze", "It MAY sour."),
    ];
    project.write("lib/clay.c", annotations.concat());
    project.write("test.py", "#= notes/glaze#1\n#= type=test\n#% Clay MUST rest\ndef test_rests(): pass\n");
    project.write("later/a.toml", "target = 'notes/glaze#1'\n[[TODO]]\nquote = 'It MAY sour.'\n");
    project
}

// mustcov: tests init-must-find-duvet-annotations-their-86d4
#[test]
fn init_finds_the_annotations_and_the_copies() {
    let project = without_config();
    assert_holds(&project.ok("init"), &["8 annotations", "`https://example.org/absent` (1 annotation)"]);
    assert_eq!(list(&project.json("report")["standards"]).len(), 4);
    assert_eq!(project.codes(), ["unknown-standard", "unreviewed-clauses"]);
    assert_holds(&project.read("mustcov.toml"), &["track = false", "syntax = \"text\"", "level = \"must\""]);
}

// mustcov: tests untracked-document-must-be-checked-c4be
#[test]
fn only_what_duvet_tracks_is_tracked_but_every_quote_is_checked() {
    let project = without_config();
    let extracted = "target = 'https://www.rfc-editor.org/rfc/rfc2#1'\n[[spec]]\nquote = 'It MAY sour.'\n";
    project.write("later/b.toml", extracted).ok("init");
    assert_eq!(
        column(&project.json("report")["clauses"], "text"),
        ["Clay MUST rest for a week.", "It MAY sour."]
    );
    project.edit("third_party/specs/example.org/vectors.txt", "two litres", "nine gallons");
    assert_holds(&project.exits(1, "check"), &["broken-annotation", "lib/clay.c:14"]);
}

#[test]
fn init_carries_over_duvets_links() {
    let project = Project::empty();
    let config = "[[specification]]\nsource = 'a.txt'\n[report.html]\nissue-link = 'https://example.org/i/'\n\
                  blob-link = \"https://example.org/blob/${{ SHA || 'main' }}\"\n";
    project.write(".duvet/config.toml", config).write("a.txt", CLAY).ok("init");
    let links = [
        "file = \"https://example.org/blob/main/{file}#L{line}\"",
        "issue = \"https://example.org/i/{issue}\"",
    ];
    assert_holds(&project.read("mustcov.toml"), &links);
}

// mustcov: tests section-must-be-found-slug-duvet-df83
#[test]
fn duvets_slug_leaves_out_opening_code() {
    let standard = "## `kiln` Options\n\nIt MUST vent.\n\n## Options\n\nIt MUST dry.\n";
    let annotations = "//= S.md#options\n//# It MUST vent.\n\n//= S.md#options-1\n//# It MUST dry.\n";
    assert_eq!(citing(standard, "t/a.c", annotations).dispositions(), ["implemented", "implemented"]);
}

// mustcov: tests accept-quotes-must-change-nothing-file-1e12
#[test]
fn quotes_are_corrected_in_place() {
    let before =
        "\u{feff}é\r\n  //= S.md#s\r\n  //# A lid,\n  //# MUST fit.\r\n\r\n//= S.md#s\r\n//# MUST be 0x2\r\n";
    let project = citing("# S\n\nA lid MUST fit. It MUST be 0x02.\n", "t/a.c", before);
    project.write("t/b.toml", "target = 'S.md#s'\n[[todo]]\nquote = '''\nA lid MUST fat.\n'''\n");
    assert_holds(&project.ok("accept --quotes"), &["t/a.c:2", "3 quotes rewritten"]);
    assert_eq!(project.read("t/a.c"), before.replace("lid,", "lid").replace("0x2", "0x02"));
    assert_eq!(project.codes(), NONE);
    assert_holds(&project.ok("accept --quotes"), &["nothing to accept"]);
}

// mustcov: tests accept-quotes-must-change-nothing-file-1e12
#[test]
fn a_correction_that_would_break_its_file_writes_nothing() {
    let todo = "target = 'S.md#s'\n[[todo]]\nquote = \"lid' MUST fit.\"\n";
    citing("# S\n\nA \"lid\" MUST fit.\n", "t/a.toml", todo)
        .refuses("accept --quotes", &["t/a.toml:3", "by hand"]);
}

// mustcov: tests code-issue-must-lead-where-config-2630
#[test]
fn pages_and_reports_link_to_code_and_issues() {
    let todo =
        |issue| format!("//= S.md#s\n//= type=todo\n//= tracking-issue={issue}\n//# A lid MUST fit.\n");
    let project =
        citing("# S\n\nA lid MUST fit.\n", "t/a (b).c", &(todo("#318") + &todo("javascript:alert(1)")));
    project.configure(
        "[links]\nfile = 'https://example.org/{file}#L{line}'\nissue = 'https://example.org/i/{issue}'",
    );
    project.configure("[[page]]\ntemplate = 'standard-coverage'\noutput = 'c.md'").ok("update");
    let links = ["(https://example.org/t/a%20%28b%29.c#L1)", "[`#318`](https://example.org/i/318)"];
    assert_holds(&project.read("c.md"), &links);
    let html = project.ok("report --format html").replace("&#x2f;", "/");
    assert_holds(
        &html,
        &["href=\"https://example.org/t/a%20%28b%29.c#L5\"", "href=\"https://example.org/i/318\""],
    );
    assert_eq!(html.matches("href=\"https://example.org/i/").count(), 1);
    assert!(!html.contains("href=\"javascript"));
    project.append("mustcov.toml", "lines = false\n").ok("update");
    assert_holds(&project.read("c.md"), &["%29.c)"]);
    project.edit("mustcov.toml", "{line}", "{row}").refuses("check", &["unknown placeholder"]);
}

// mustcov: tests init-must-make-rule-duvet-requirements-727a
#[test]
fn a_requirement_without_a_keyword_becomes_a_rule() {
    let project = without_config();
    let extracted = "target = 'https://example.org/vectors#section-1'\n\
                     [[spec]]\nlevel = 'SHOULD'\nquote = 'The first pot holds two litres.'\n";
    project.write("later/b.toml", extracted).ok("init");
    let clause = project.clause("two litres");
    assert_eq!(["level", "disposition"].map(|key| text(&clause[key])), ["should", "implemented"]);
}

// mustcov: tests quote-must-be-sought-section-has-615c
// mustcov: tests annotation-must-be-read-duvet-endings-b83f
// mustcov: tests rfc-must-go-title-even-header-4764
#[test]
fn a_document_may_join_several_rfcs() {
    let header = format!(
        "Potters{:>65}\n\nRequest for Comments: 3{:>49}\n\n{:>38}\n\n",
        "A. Clay", "May 2001", "Slip"
    );
    let standard = format!("{header}{CLAY}\n2.  End\n\n   Done.\n\n1.  Glaze\n\n   Glaze MUST shine.\n");
    let project = Project::empty();
    let config = "[[standard]]\npath = 'bcp1.txt'\nurl = 'https://example.org/bcp1'\n\
                  [[evidence]]\nkind = 'duvet'\npath = 'a.rs'\n";
    project.write("mustcov.toml", config).write("bcp1.txt", standard);
    for ending in ["", ".xml", ".pdf"] {
        let target = format!("//= https://example.org/bcp1{ending}#section-1");
        project.write(
            "a.rs",
            format!("{target}\n//#\n//= type=test\n//# Glaze MUST shine.\n#[test]\nfn a() {{}}\n"),
        );
        project.ok("accept --new");
        assert_eq!(project.dispositions(), ["unreviewed", "tested"]);
    }
    assert_eq!(project.json("report")["standards"][0]["name"], "RFC 3: Slip");
}
