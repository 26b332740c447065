//! Which snippets `init` prints for which kind of project. `.ci/wiring.test.mjs` runs them.

use crate::project::*;

const PACKAGE: (&str, &str) = ("Cargo.toml", "[package]\nname = 'kiln'\n");

fn initialised(files: &[(&str, &str)]) -> (Project, String) {
    let project = Project::empty();
    for (name, content) in files {
        project.write(name, content);
    }
    let said = project.write("STANDARD.md", STANDARD).ok("init");
    (project, said)
}

// mustcov: tests init-must-print-wiring-kind-project-31c2
#[test]
fn each_kind_of_project_gets_its_own_wiring_and_no_other() {
    let marks = ["prepublishOnly", "def test_", "assert_fresh", "mustcov::run", "masters-check:"];
    type Files<'a> = &'a [(&'a str, &'a str)];
    let cases: [(Files<'_>, &[&str]); 6] = [
        (&[], &["masters-check:"]),
        (&[("package.json", "{}")], &["prepublishOnly"]),
        (&[("pyproject.toml", "")], &["def test_", "masters-check:"]),
        (&[PACKAGE], &["assert_fresh", "masters-check:"]),
        (&[PACKAGE, ("xtask/src/main.rs", "fn main() {}")], &["mustcov::run", "masters-check:"]),
        (&[("package.json", "{ half"), ("setup.py", "")], &["prepublishOnly", "def test_"]),
    ];
    for (files, expected) in cases {
        let (_, said) = initialised(files);
        let printed: Vec<&str> = marks.into_iter().filter(|mark| said.contains(mark)).collect();
        assert_eq!(printed, expected, "{said}");
    }
}

#[test]
fn a_script_of_the_projects_own_is_kept() {
    let (_, said) = initialised(&[("package.json", r#"{"scripts": {"prepublishOnly": "tsc -p \"a b\""}}"#)]);
    assert_holds(
        &said,
        &[
            r#""prepublishOnly": "mustcov check --release --run && mustcov prove --if-present && tsc -p \"a b\"""#,
        ],
    );
}

#[test]
fn findings_name_the_command_that_the_project_has() {
    let xtask = ("xtask/src/main.rs", "fn main() -> ExitCode { mustcov::run(env::args_os()) }");
    let npm = ("package.json", r#"{"devDependencies": {"mustcov": "1"}}"#);
    for (files, command) in [([PACKAGE, xtask], "cargo xtask"), ([PACKAGE, npm], "npx mustcov")] {
        let (project, said) = initialised(&files);
        assert_holds(&said, &[&format!("`{command} review`"), &format!("\t{command} update")]);
        project.append("generated/standard-coverage.md", "More.\n");
        assert_holds(&project.exits(1, "check"), &[&format!("`{command} update`")]);
    }
}
