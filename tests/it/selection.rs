//! Tags, classifications, levels and titles.

use crate::project::*;

const RULES: &str = "# Kiln rules\n\n## Pots\n\nA potter MUST wedge.\nA potter MAY sing.\n\n\
                     ## Kilns\n\nA kiln MUST vent.\nA kiln SHOULD beep.\n";

fn with(config: &str) -> Project {
    let project = Project::empty();
    let config = format!("[[standard]]\npath = 'spec/*'\nkeywords = 'all'\n{config}");
    project.write("spec/a.md", RULES).write("mustcov.toml", config).ok("accept --new");
    project
}

fn listed(project: &Project, filters: &str) -> Vec<String> {
    column(&project.json(&format!("list {filters}"))["clauses"], "text")
}

fn enforce(project: &Project, words: &str) {
    project.ok(&format!("set {} --disposition house --guard mustcov.toml --note N.", project.id(words)));
}

// mustcov: tests tag-classification-must-take-only-clauses-e2a2
#[test]
fn every_selector_has_to_hold() {
    let project = with(
        "[[tag]]\nname = 'hot'\nsection = 'Kilns'\nfile = 'spec/a*'\n[[tag]]\nname = 'hot'\ntext = 'sing'\n\
         [[classify]]\ntag = 'hot'\nlevel = 'must'\ndisposition = 'not-applicable'\n",
    );
    assert_eq!(project.dispositions(), ["unreviewed", "unreviewed", "not-applicable", "unreviewed"]);
    assert_eq!(
        listed(&project, "--tag hot"),
        ["A potter MAY sing.", "A kiln MUST vent.", "A kiln SHOULD beep."]
    );
    assert_eq!(listed(&project, "--tag hot --level MAY --standard kiln --file spec"), ["A potter MAY sing."]);
    project.edit("mustcov.toml", "spec/a*", "spec/b*");
    assert_eq!(project.codes(), ["unreviewed-clauses", "unused-pattern", "unused-pattern"]);
}

#[test]
fn what_names_nothing_is_refused() {
    let project = with("[[tag]]\nname = 'hot'\nsection = 'Kilns'\n");
    for filter in ["--tag hut", "--standard oven", "--file spec/b.md"] {
        project.refuses(&format!("list {filter}"), &["is called"]);
    }
    project.configure("[[classify]]\ntag = 'hut'\ndisposition = 'gap'");
    project.refuses("check", &["mustcov.toml:9", "no tag is called `hut`", "`hot`"]);
    project.edit("mustcov.toml", "tag = 'hut'", "").refuses("check", &["no selector"]);
}

// mustcov: tests ceilings-floors-must-leave-out-clauses-fc3b
#[test]
fn the_gate_counts_only_its_level() {
    let project = with(
        "[gate]\nlevel = 'must'\nmax = { unreviewed = 1 }\nmin = { enforced = 1 }\n\
         [[page]]\ntemplate = 'badge'\noutput = 'b.svg'\n",
    );
    enforce(&project, "sing");
    assert_eq!(project.codes(), ["over-ceiling", "under-floor", "unreviewed-clauses"]);
    enforce(&project, "wedge");
    project.ok("update");
    assert_holds(&project.read("b.svg"), &[": 50%"]);
    enforce(&project, "beep");
    assert_holds(&project.ok("check"), &["1 of 2 MUST clauses enforced"]);
}

// mustcov: tests standard-must-go-title-figures-level-65c5
#[test]
fn each_standard_has_its_title_and_its_figures() {
    let project = with("separate = true\n[[page]]\ntemplate = 'standard-coverage'\noutput = 'c.md'\n");
    let rfc = "Network Working Group     Potters\nRequest for Comments: 0     May 2020\n\n\
               \x20       Glazes of\n        All Kinds\n\n1.  Lead\n\n   Glaze MUST be safe.\n";
    project.write("spec/b.txt", rfc).write("spec/c.md", "---\ntitle: Clay\n---\n# One\n\nIt MAY rest.\n");
    project.write("spec/d.md", "# One\n\nIt MAY sour.\n\n# Two\n").ok("accept --new");
    enforce(&project, "wedge");
    let standards = &project.json("report")["standards"];
    assert_eq!(column(standards, "name"), ["Kiln rules", "RFC 0: Glazes of All Kinds", "Clay", "spec/d.md"]);
    let must = r#"{"dispositions":{"house":1,"unreviewed":1},"enforceable":2,"enforced":1,"total":2}"#;
    assert_eq!(text(&standards[0]["levels"]["must"]), must);
    project.ok("update");
    assert_holds(&project.read("c.md"), &["| Kiln rules  ", "| 1 of 2 (50%) | 0 of 1 (0%) | 0 of 1 (0%) |"]);
    assert_eq!(listed(&project, "--standard 'rfc 0'"), ["Glaze MUST be safe."]);
}

const ROLES: &str = r"
[[tag]]
name = 'server'
subject = '(?i)\bservers?\b'
[[tag]]
name = 'client'
subject = '(?i)\bclients?\b'
[[classify]]
tag = 'server'
unless = 'client'
disposition = 'not-applicable'";

// mustcov: tests classification-subject-must-take-bullets-under-3b94
#[test]
fn a_role_is_the_subject_of_a_clause_or_of_its_stem() {
    let project = with(ROLES);
    let rows = [
        ("A server MUST answer each client.", &["not-applicable"][..]),
        ("A client MUST name its server.", &["unreviewed"]),
        ("Clients and servers MUST encrypt.", &["unreviewed"]),
        ("A server MUST wait, and a client MUST retry.", &["unreviewed"]),
        ("A potter MUST call the server.", &["unreviewed"]),
        ("A server MUST:\n\n- log\n- greet a client", &["list-stem", "not-applicable", "not-applicable"]),
        ("A server:\n\n- MUST sleep", &["not-applicable"]),
    ];
    for (text, expected) in rows {
        project.write("spec/a.md", text).ok("accept --all");
        assert_eq!(project.dispositions(), expected, "{text}");
    }
}

// mustcov: tests accept-new-must-name-new-clause-15fb
#[test]
fn a_new_clause_that_is_classified_is_named() {
    let project = with(ROLES);
    project.append("spec/a.md", "\n## Peers\n\nA server MUST log.\nA client MUST ask.\n");
    let said = project.ok("accept --new");
    assert_holds(&said, &[&format!("`{}`: classified as `not-applicable`", project.id("MUST log"))]);
    assert!(!said.contains(&project.id("MUST ask")), "{said}");
}

// mustcov: tests section-must-go-label-39b0
#[test]
fn a_label_stands_for_the_number_of_a_section_that_has_none() {
    let project = with("label = 'Rule (?<label>[0-9.]+[0-9])'");
    project.write("spec/a.md", "## Lids\n\nRule 1.1.1: A lid MUST fit.\n\nRule 1.10.1: A pot MUST dry.\n");
    assert_eq!(listed(&project, "--section 1.1"), ["Rule 1.1.1: A lid MUST fit."]);
}
