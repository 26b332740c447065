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

#[test]
fn each_field_of_a_clause_reads_as_in_the_report() {
    let project = Project::pottery();
    project.write("src/a.rs", format!("// mustcov: implements {}\n", project.id("lead")));
    project.configure("[[evidence]]\nkind = 'comments'\npath = 'src'");
    project.ok(&format!("set {} --disposition house --guard src/a.rs --note Hm.", project.id("lead")));
    let fields = "[{% for key in clause %}{{ [key, clause[key]] | tojson }},{% endfor %}0]";
    project.write("t.j2", format!("[{{% for clause in clauses %}}{fields},{{% endfor %}}0]"));
    project.configure("[[page]]\ntemplate = 't.j2'\noutput = 'fields.json'").ok("update");
    let shown: serde_json::Value = serde_json::from_str(&project.read("fields.json")).unwrap();
    for (clause, fields) in project.clauses().iter().zip(list(&shown)) {
        let pairs = list(&fields).into_iter().filter(|pair| pair.is_array());
        let object: serde_json::Map<_, _> = pairs.map(|pair| (text(&pair[0]), pair[1].clone())).collect();
        assert_eq!(*clause, serde_json::Value::from(object));
    }
}
