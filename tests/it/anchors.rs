//! Links to headings whose markup changes their anchor.

use crate::project::*;

const MARKED_UP: &str = "\
## Lids {#lid}

A lid MUST fit.

## ![Flame](flame.png) Kilns

A kiln MUST vent.
";

// mustcov: tests link-heading-must-use-anchor-github-cca4
#[test]
fn pages_link_to_githubs_anchors_once_the_project_is_migrated() {
    let project = Project::checked(MARKED_UP);
    project.append("mustcov.toml", "lines = false\n").ok("update");
    assert_holds(&project.read(PAGE), &["STANDARD.md#lid)", "STANDARD.md#flame-kilns)"]);
    project.ok("migrate");
    project.ok("update");
    assert_holds(&project.read(PAGE), &["STANDARD.md#lids-lid)", "STANDARD.md#-kilns)"]);
    for name in ["lid", "lids-lid"] {
        assert_holds(&project.ok(&format!("list --section {name}")), &["A lid MUST fit"]);
    }
}

// mustcov: tests link-heading-must-use-anchor-github-cca4
#[test]
fn a_link_that_misses_on_github_is_broken_from_format_2_on() {
    let project = Project::checked(MARKED_UP);
    let link_to = |anchor: &str| {
        project.ok(&format!(
            "set {} --disposition manual --note 'See [it](STANDARD.md#{anchor}).'",
            project.id("kiln")
        ));
        project.codes()
    };
    assert_eq!(link_to("flame-kilns"), NONE);
    project.ok("migrate");
    assert_eq!(project.codes(), ["broken-link"]);
    for anchor in ["-kilns", "lid", "lids-lid"] {
        assert_eq!(link_to(anchor), NONE, "{anchor}");
    }
}
