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
    assert_data_eq!(
        project.refusal("update"),
        str![[r#"
error: the template `t.j2` failed: its output passed the limit of 256 MiB
 --> t.j2:1:45
  |
1 | {{ ('|a' * 9999 ~ '|\n' ~ '|b|\n' * 9999) | table }}
  |                                             ^^^^^
  |
  = help: look for a loop that is far too long

"#]]
        .raw()
    );
}

#[test]
fn a_template_that_includes_itself_is_refused() {
    assert_data_eq!(
        with_template("{% include 't.j2' %}").refusal("update"),
        str![[r#"
error: the template `t.j2` failed: invalid operation: recursion limit exceeded
 --> t.j2:1:4
  |
1 | {% include 't.j2' %}
  |    ^^^^^^^^^^^^^^
  |
  = help: correct the template at this place

"#]]
    );
}
