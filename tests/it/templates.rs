//! Templates that would never end.

use crate::project::*;

fn with_template(template: &str) -> Project {
    let project = Project::pottery();
    project.write("t.j2", template).configure("[[page]]\ntemplate = 't.j2'\noutput = 't.txt'");
    project
}

#[test]
fn a_table_is_refused_before_its_padding_fills_the_memory() {
    let project = with_template("{{ ('|a' * 9999 ~ '|\\n' ~ '|b|\\n' * 9999) | table }}");
    project.refuses("update", &["t.j2", "256 MiB"]);
}

#[test]
fn a_template_that_includes_itself_is_refused() {
    with_template("{% include 't.j2' %}").refuses("update", &["t.j2", "recursion limit"]);
}
