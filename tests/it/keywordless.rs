//! Rules without a keyword, which `[[standard.rule]]` selects.

use crate::project::*;

const LIDS: &str = "# Lids\n\nA lid MUST fit. It is round. It is blue.\n\n## Sizes\n\nA small lid is 5 cm. Or less.\n\n\
                    - It is light.\n\n| Size | Mass |\n|-|-|\n| S | 5 g |\n";

fn selecting(file: &str, standard: &str, selectors: &str) -> Project {
    Project::watched_with(file, standard, &format!("[[standard.rule]]\n{selectors}"))
}

fn texts(project: &Project) -> Vec<String> {
    column(&project.json("report")["clauses"], "text")
}

// mustcov: tests selects-must-be-clause-like-other-6c88
#[test]
fn a_sentence_or_a_block_is_selected_beside_the_keywords() {
    for (selectors, expected) in [
        ("text = 'round|fit'", &["A lid MUST fit.", "It is round."][..]),
        ("text = '^It'\nsection = 'Sizes'", &["A lid MUST fit.", "It is light."]),
        ("block = 'table'", &["A lid MUST fit.", "S | 5 g"]),
        (
            "section = 'Sizes'",
            &["A lid MUST fit.", "A small lid is 5 cm. Or less.", "It is light.", "S | 5 g"],
        ),
    ] {
        let project = selecting("a.md", LIDS, selectors);
        assert_eq!(texts(&project), expected, "{selectors}");
        assert_eq!(project.json("report")["standards"][0]["account"]["raw"], 1);
        assert_eq!(project.codes(), NONE);
    }
}

// mustcov: tests selects-must-be-clause-like-other-6c88
#[test]
fn a_selected_rule_has_its_level_and_is_watched() {
    let project = selecting("a.md", LIDS, "text = 'small'\nlevel = 'should'");
    assert_eq!(project.clause("small")["level"], "should");
    project.edit("a.md", "5 cm", "6 cm");
    assert!(project.codes().contains(&"changed-clause".to_owned()));
    project.edit("a.md", "small", "little");
    assert!(project.codes().contains(&"unused-pattern".to_owned()));
}

// mustcov: tests selected-id-must-be-one-rule-c28c
#[test]
fn an_element_with_an_id_is_one_rule_of_that_name() {
    for (file, standard) in [
        (
            "a.adoc",
            "[#norm:round]#A lid is round.# It is nice.\n\n[[norm:fit]]\nA lid MUST fit. It is blue.\n",
        ),
        (
            "a.html",
            "<p><span id=norm:round>A lid is round.</span> It is nice.<p id=norm:fit>A lid MUST fit. It is blue.",
        ),
        (
            "a.md",
            "<span id=\"norm:round\">A lid is round.</span> It is nice.\n\nA lid MUST fit. It is blue.\n{: #norm:fit}\n",
        ),
    ] {
        let project = selecting(file, standard, "id = '^norm:(?<label>.*)'");
        assert_eq!(texts(&project), ["A lid is round.", "A lid MUST fit."], "{file}");
        assert_eq!(column(&project.json("report")["clauses"], "label"), ["round", "fit"], "{file}");
    }
}

#[test]
fn a_rule_needs_a_selector() {
    let project = selecting("a.md", LIDS, "text = 'round'");
    project
        .edit("mustcov.toml", "text = 'round'", "level = 'may'")
        .refuses("check", &["no selector", "mustcov.toml:"]);
}

// mustcov: tests selected-id-must-be-one-rule-c28c
#[test]
fn an_id_may_stand_before_an_include_or_a_later_term() {
    let project =
        selecting("a.adoc", "A lid MUST fit.\n\n[[norm:jar]]\nA jar is tall.\n", "id = '^norm:(?<label>.*)'");
    let more = "\n[[norm:pot]]\ninclude::pot.adoc[]\n\nSize:: Big.\n[[norm:mass]]\nMass:: Low.\n\n\
                . Heat it +\n  +\n  [#norm:cool]#It cools.#\n";
    project.append("a.adoc", more).write("pot.adoc", "A pot is dry.\n");
    assert_eq!(column(&project.json("report")["clauses"], "label"), ["null", "jar", "mass", "cool", "pot"]);
}
