//! Templates that would overflow the stack, or never end.

use crate::project::*;

fn with_template(template: &str) -> Project {
    let project = Project::pottery();
    project.write("t.j2", template).configure("[[page]]\ntemplate = 't.j2'\noutput = 't.txt'");
    project
}

// mustcov: tests template-must-be-refused-it-has-f48e
#[test]
fn an_overlong_chain_is_refused() {
    let project = with_template(&format!("\n{{{{ 1{} }}}}", " + 1".repeat(50_000)));
    project.refuses("update", &["t.j2:2", "limit of 2000"]);
    project.write("t.j2", format!("{{{{ 1{} }}}}", " + 1".repeat(900))).ok("update");
    assert_holds(&project.read("t.txt"), &["901"]);
}

// mustcov: tests template-must-be-refused-it-has-f48e
#[test]
fn printing_a_value_without_end_is_refused() {
    let project = with_template("{% set n = namespace() %}{% set n.a = n %}{{ n }}");
    project.refuses("update", &["t.j2", "holds itself"]);
    let doubled =
        "{% set n = namespace(a=1) %}{% for _ in range(60) %}{% set n.a = [n.a, n.a] %}{% endfor %}";
    project.write("t.j2", format!("{doubled}{{{{ n.a }}}}")).refuses("update", &["t.j2", "fuel"]);
}

#[test]
fn a_deep_value_is_dropped_without_a_crash() {
    let nested =
        "{% set n = namespace(a=1) %}{% for _ in range(99999) %}{% set n.a = [n.a] %}{% endfor %}Done";
    let project = with_template(nested);
    project.ok("update");
    assert_holds(&project.read("t.txt"), &["Done"]);
}

#[test]
fn a_table_is_refused_before_its_padding_fills_the_memory() {
    let project = with_template("{{ ('|a' * 9999 ~ '|\\n' ~ '|b|\\n' * 9999) | table }}");
    project.refuses("update", &["t.j2", "256 MiB"]);
}
