//! Standards in markup languages: includes, refusals, quotes and decisions.

use crate::project::*;

// mustcov: tests local-include-must-be-read-further-ecca
#[test]
fn an_include_is_a_further_document_with_the_definitions_and_conditions_around_it() {
    let project = Project::empty();
    project
        .write(
            "spec/main.adoc",
            "= Pots\n:parts: parts\n:m: MUST\n\nifdef::hot[]\ninclude::{parts}/lids.adoc[]\nendif::[]\n",
        )
        .write("spec/parts/lids.adoc", "A lid {m} fit.\n");
    for given in ["spec/main.adoc", "spec"] {
        let clauses = list(&project.json(&format!("extract {given}"))["clauses"]);
        let [clause] = &clauses[..] else { panic!("{clauses:?}") };
        assert_eq!(
            ["file", "context", "text"].map(|key| text(&clause[key])),
            ["spec/parts/lids.adoc", r#"["if hot"]"#, "A lid MUST fit."]
        );
    }
    project.append("spec/parts/lids.adoc", "\ninclude::../main.adoc[]\n");
    project.refuses("extract spec/main.adoc", &["makes a loop", "spec/parts/lids.adoc:3"]);
}

// mustcov: tests include-must-not-read-outside-project-ee2c
#[test]
fn an_include_that_is_out_of_reach_is_named_and_not_read() {
    let project = Project::watched_with("a.rst", "A lid MUST fit.\n", "");
    project.write("../secret.rst", "A pot MUST dry.\n");
    for (target, cause) in [
        ("../secret.rst", "outside the project"),
        ("gone.rst", "no such file"),
        ("gone/*.rst", "no such file"),
        ("https://example.org/a.rst", "network"),
    ] {
        project.write("a.rst", format!("A lid MUST fit.\n\n.. include:: {target}\n"));
        assert_holds(&project.exits(1, "check --release"), &["unread-file", cause, "a.rst:3"]);
        assert_eq!(project.clauses().len(), 1);
    }
}

// mustcov: tests another-file-must-be-named-unread-0ecd
#[test]
fn a_table_whose_cells_are_in_another_file_is_named_until_it_is_skipped() {
    let standard = "A lid MUST fit.\n\n.. csv-table:: Pots\n   :file: pots.csv\n";
    let project = Project::watched_with("a.rst", standard, "");
    project.write("pots.csv", "pot,It MUST dry.\n");
    assert_holds(&project.exits(1, "check --release"), &["unread-file", "`pots.csv`", "a.rst:3", "`skip`"]);

    let skipping = Project::watched_with("a.rst", standard, "skip = ['pots.csv']");
    assert!(!skipping.exits(0, "check").contains("unread-file"));
}

#[cfg(unix)]
#[test]
fn a_match_of_an_included_glob_that_is_out_of_reach_is_named() {
    let project = Project::watched_with("a.rst", "A lid MUST fit.\n", "");
    project
        .write("../outside.rst", "A pot MUST dry.\n")
        .write("parts/b.rst", "Clay is wet.\n")
        .append("a.rst", "\n.. include:: parts/*.rst\n");
    std::os::unix::fs::symlink("../../outside.rst", project.path("parts/c.rst")).unwrap();
    assert_holds(
        &project.exits(1, "check --release"),
        &["is not read: `parts/c.rst`", "outside the project"],
    );
    assert_eq!(project.clauses().len(), 1);
}

#[test]
fn a_url_names_a_document_with_the_files_that_it_includes() {
    let project = Project::empty();
    let config = "[[standard]]\npath = 'a.adoc'\nurl = 'https://example.org/a'\n";
    let annotation = |section: &str, quote: &str| {
        format!("//= https://example.org/a#{section}\n//# {quote}\nfn f() {{}}\n\n")
    };
    project
        .write("a.adoc", "== Lids\n\nA lid MUST fit.\n\ninclude::b.adoc[]\n")
        .write("b.adoc", "== Pots\n\nA pot MUST dry.\n")
        .write("mustcov.toml", config)
        .configure("[[evidence]]\nkind = 'duvet'\npath = '*.rs'")
        .write("lid.rs", annotation("lids", "A lid MUST fit."))
        .write("pot.rs", annotation("pots", "A pot MUST dry."))
        .ok("accept --new");
    assert_holds(&project.ok("show lid"), &["lid.rs:1"]);
    assert_holds(&project.ok("show pot"), &["pot.rs:1"]);
}

// mustcov: tests endless-expansion-must-be-refused-place-e9de
#[test]
fn what_cannot_be_read_is_refused_with_its_place_and_remedy() {
    for (name, content, words) in [
        ("a.pdf", "%PDF\0", ["PDF", "pdftotext"]),
        ("a.xml", "<book>It MUST fit.</book>", ["<book>", "pandoc"]),
        ("a.xml", "<rfc>\n<t>It MUST fit.</rfc>", ["malformed", "a.xml:2"]),
        ("a.xml", "<rfc>\n<t>It MUST fit.", ["<t> is never closed", "a.xml:2"]),
        ("a.xml", "<!DOCTYPE rfc [<!ENTITY a '&a;'>]>\n<rfc>&a;</rfc>", ["limit", "a.xml:2"]),
        ("a.adoc", ":a: {a}{a}\n{a}", ["limit", "a.adoc:2"]),
    ] {
        Project::empty().write(name, content).refuses(&format!("extract {name}"), &words);
    }
}

#[test]
fn a_quote_may_be_of_the_words_that_are_shown() {
    let project = Project::watched_with("a.html", "<h2 id=lids>Lids</h2>A <i>lid</i> <b>MUST</b> fit.", "");
    project
        .configure("[[evidence]]\nkind = 'duvet'\npath = 'a.rs'")
        .write("a.rs", "//= a.html#lids\n//# A lid MUST fit.\nfn fit() {}\n");
    assert_eq!(project.codes(), NONE);
    assert_holds(&project.ok("show lid"), &["a.rs:1"]);
}

#[test]
fn a_decision_may_be_asciidoc_or_restructuredtext() {
    let project = Project::watched("A lid MUST fit.\n");
    project
        .configure("[decisions]\npath = 'adr'")
        .write("adr/0001-a.adoc", "= Lids\n\n== Status\n\nAccepted\n\n|===\n|Clause |Ruling\n\n|fit |By eye\n|===\n")
        .write("adr/0002-b.rst", "Pots\n====\n\n:Status: Accepted\n\n====== ======\nClause Ruling\n====== ======\ndry    Drop\n====== ======\n");
    assert_eq!(project.codes(), ["uncarried-ruling"; 2]);
}

#[test]
fn init_takes_the_source_and_not_the_page_made_from_it() {
    let project = Project::empty();
    project.write("index.bs", "A lid MUST fit.\n").write("index.html", "<p>A lid MUST fit.").ok("init");
    assert_eq!(column(&project.json("list")["clauses"], "file"), ["index.bs"]);
}

#[test]
fn every_form_of_include_is_followed_from_a_single_file() {
    for (extension, include, included) in [
        ("html", "<div DATA-INCLUDE='b.html'></div>", "<p>A lid MUST fit."),
        ("bs", "<pre class='include'>\npath: b.bs\n</pre>", "A lid MUST fit."),
        ("xml", "<rfc><xi:include href='b.xml'/></rfc>", "<t>A lid MUST fit.</t>"),
        ("xml", "<rfc><?rfc include='b'?></rfc>", "<t>A lid MUST fit.</t>"),
        ("xml", "<!DOCTYPE rfc [<!ENTITY b SYSTEM 'b.xml'>]><rfc>&b;</rfc>", "<t>A lid MUST fit.</t>"),
        ("xml", "<rfc><front><xi:include href='b.xml'/></front></rfc>", "<t>A lid MUST fit.</t>"),
        ("adoc", "include::b.adoc[]", "A lid MUST fit."),
        ("adoc", "|===\n|Rule\n\ninclude::b.adoc[]\n|===", "|A lid MUST fit."),
        ("adoc", ",===\ninclude::b.adoc[lines=1,2]\n,===", "A lid MUST fit."),
        ("rst", ".. include::\n   b.rst", "A lid MUST fit."),
        ("rst", ".. include:: b.rst", "A lid MUST fit."),
        ("rst", ".. toctree::\n\n   b\n", "A lid MUST fit."),
    ] {
        let project = Project::empty();
        project.write(&format!("a.{extension}"), include).write(&format!("b.{extension}"), included);
        let clauses = list(&project.json(&format!("extract a.{extension}"))["clauses"]);
        assert_eq!(clauses.len(), 1, "{include}");
    }
}

#[test]
fn a_file_that_is_included_twice_states_rules_if_either_place_does() {
    let project = Project::empty();
    let include = "<div data-include=\"lid.html\"></div>";
    project
        .write("a.html", format!("<div class=\"example\">{include}</div>{include}"))
        .write("lid.html", "<p>A lid MUST fit.");
    assert_eq!(column(&project.json("extract a.html")["clauses"], "text"), ["A lid MUST fit."]);
}

// mustcov: tests markdown-antora-must-be-followed-else-08cb
#[test]
fn each_generators_include_is_followed_or_named() {
    for (main, include, part) in [
        ("a.md", "{::include parts/b.md}", "parts/b.md"),
        ("a.md", "{{parts/b.md}}", "parts/b.md"),
        ("docs/a.md", "--8<-- \"parts/b.md\"", "parts/b.md"),
        ("src/a.md", "{{#include b.md:2:9}}", "src/b.md"),
        ("a.md", "```{include} b.md\n```", "b.md"),
        ("a.md", "```{toctree}\nparts/b\n```", "parts/b.md"),
        ("docs/a.md", "{% include b.md %}", "docs/_includes/b.md"),
        ("a.mdx", "import Pots from './_b.mdx';\n\n<Pots />", "_b.mdx"),
        ("modules/ROOT/pages/a.adoc", "include::partial$b.adoc[]", "modules/ROOT/partials/b.adoc"),
    ] {
        let project = Project::empty();
        let config = format!("[[standard]]\npath = '{main}'\n");
        project.write("mustcov.toml", config).write(main, format!("A lid MUST fit.\n\n{include}\n"));
        assert!(project.codes().contains(&"unread-file".to_owned()), "{include}");
        project.write(part, "A pot MUST dry.\n").ok("accept --new");
        assert_eq!(column(&project.json("report")["clauses"], "file"), [main, part], "{include}");
    }
}

// mustcov: tests include-must-not-read-outside-project-ee2c
#[test]
fn markdowns_includes_keep_to_the_boundary_and_code_stays_code() {
    let project = Project::watched_with("a.md", "A lid MUST fit.\n", "");
    project.write("../secret.md", "A pot MUST dry.\n").write("b.md", "A pot MUST dry.\n");
    for (text, is_unread) in [
        ("{{#include ../secret.md}}", true),
        ("Write `{{#include b.md}}`.", false),
        ("```\n{{#include b.md}}\n```", false),
    ] {
        project.write("a.md", format!("A lid MUST fit.\n\n{text}\n"));
        assert_eq!(project.codes().contains(&"unread-file".to_owned()), is_unread, "{text}");
        assert_eq!(project.clauses().len(), 1);
    }
    project.write("a.md", "{{#include b.md}}\n").write("b.md", "{{#include a.md}}\n");
    project.refuses("check", &["makes a loop", "b.md:1"]);
}

// mustcov: tests no-syntax-must-be-refused-unless-5df4
#[test]
fn an_unknown_extension_is_refused_until_the_syntax_is_given() {
    let project = Project::empty();
    project.write("a.trlc", "A lid MUST fit.\n").write("lids-1.2", "A lid MUST fit.\n");
    project.refuses("extract a.trlc", &["`a.trlc` names no syntax", "`--syntax`"]);
    project.ok("extract a.trlc --syntax text");
    project.ok("extract lids-1.2");
}

// mustcov: tests another-script-must-be-reported-disguised-d6f0
#[test]
fn a_keyword_in_look_alike_letters_is_disguised() {
    let project = Project::empty();
    for word in ["\u{41C}UST", "MUS\u{3A4}", "ＭＵＳＴ"] {
        project.write("a.md", format!("A lid MUST fit.\n\nA pot {word} dry.\n"));
        assert_holds(&project.exits(1, "extract a.md"), &["disguised-keyword", "a.md:3", "reads as `MUST`"]);
    }
    project.write("a.md", "A lid MUST fit. МОСТ and `\u{41C}UST` are other words.\n").ok("extract a.md");
}

#[test]
fn an_include_takes_its_attributes_as_they_are_there_and_its_weakest_condition() {
    let project = Project::empty();
    let main = ":Dir: a\n\nifdef::hot[]\ninclude::{Dir}/x.adoc[]\nendif::[]\n\ninclude::{dir}/x.adoc[]\n\n:dir: b\ninclude::{dir}/x.adoc[]\n";
    project
        .write("m.adoc", main)
        .write("a/x.adoc", "A lid MUST fit.\n")
        .write("b/x.adoc", "A pot MUST dry.\n");
    let clauses = &project.json("extract m.adoc")["clauses"];
    assert_eq!(column(clauses, "text"), ["A lid MUST fit.", "A pot MUST dry."]);
    assert_eq!(column(clauses, "context"), ["[]", "[]"]);
    project.write("m.md", "It MUST be.\n\n```{Include} a/x.adoc\n```\n");
    assert_eq!(list(&project.json("extract m.md")["clauses"]).len(), 2);
}

#[test]
fn a_row_that_opens_like_a_link_definition_hides_no_keyword() {
    let project = Project::empty();
    project.write("a.md", "It MUST be.\n\n| a | b |\n|---|---|\n[x]: y | z | A lid MUST fit.\n");
    assert_holds(&project.exits(1, "extract a.md"), &["unreconciled-token"]);
}

// mustcov: tests section-element-must-belong-section-around-1dbe
#[test]
fn a_heading_reaches_to_the_end_of_its_section() {
    let project = Project::empty();
    let inner = "<section><h3>B</h3><h4>C</h4><p>It MUST fit.</section><section><h3>D</h3><p>It MUST dry.</section><p>It MUST cool.";
    project.write(
        "a.html",
        format!("<script>var respecConfig = {{}}</script><section><h2>A</h2>{inner}</section>"),
    );
    let clauses = list(&project.json("extract a.html")["clauses"]);
    assert_eq!(
        Vec::from_iter(clauses.iter().map(|clause| text(&clause["section"]["path"]))),
        [r#"["A","C"]"#, r#"["A","D"]"#, r#"["A"]"#]
    );
}
