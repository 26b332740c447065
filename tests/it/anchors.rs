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
fn pages_link_to_githubs_anchors() {
    let project = Project::checked(MARKED_UP);
    project.append("mustcov.toml", "lines = false\n").ok("update");
    assert_holds(&project.read(PAGE), &["STANDARD.md#lids-lid ", "STANDARD.md#-kilns "]);
    for name in ["lid", "lids-lid"] {
        assert_holds(&project.ok(&format!("list --section {name}")), &["A lid MUST fit"]);
    }
}

// mustcov: tests link-heading-must-use-anchor-github-cca4
#[test]
fn a_link_that_misses_on_github_is_broken() {
    let project = Project::checked(MARKED_UP);
    let link_to = |anchor: &str| {
        project.ok(&format!(
            "set {} --disposition manual --note 'See [it](STANDARD.md#{anchor}).'",
            project.id("kiln")
        ));
        project.codes()
    };
    assert_eq!(link_to("flame-kilns"), ["broken-link"]);
    for anchor in ["-kilns", "lid", "lids-lid"] {
        assert_eq!(link_to(anchor), NONE, "{anchor}");
    }
}
