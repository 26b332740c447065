//! `init`

use crate::project::*;

#[test]
fn one_command_gives_a_passing_gate_with_a_ceiling() {
    let project = Project::empty();
    project.write("README.md", "You MUST read on.\n").write("STANDARD.md", STANDARD);
    assert_holds(&project.ok("init"), &["3 clauses", "masters-check:", "assert_fresh", "check --release"]);
    project.ok("check");
    project.refuses("init", &["config already"]);
    project.append("STANDARD.md", "A kiln MUST cool.\n").ok("accept --new");
    assert_eq!(project.codes(), ["over-ceiling", "unreviewed-clauses"]);
}

#[test]
fn it_finds_a_folder_of_documents_the_decisions_and_the_registry() {
    let project = Project::empty();
    project
        .write("spec/a.md", STANDARD)
        .write("spec/more/b.md", "No rules.\n")
        .write("node_modules/x/SPEC.md", STANDARD);
    project
        .write("doc/adr/0001-a.md", "It MUST.\n\n| Clause | Ruling |\n|-|-|\n| lead | Keep |\n")
        .write("audit/catalogue.json", r#"{"checks": [{"id": "P1"}]}"#);
    assert_holds(
        &project.ok("init"),
        &[
            "3 clauses, 1 check, 1 decision",
            "generated/audit-master.md",
            "lowers these errors to warnings: uncarried-ruling",
        ],
    );
    assert_holds(&project.read("mustcov.toml"), &["path = \"spec/**/*.md\""]);
    project.ok("check");
}

#[test]
fn it_writes_nothing_unless_it_can_finish() {
    let project = Project::empty();
    project.refuses("init", &["found no document"]);
    project.refuses("init gone.md", &["`gone.md` matches no file"]);
    assert_holds(
        &project.write("a.md", "It MUST dry.\n\n```\nIt MUST cool.\n").exits(1, "init a.md"),
        &["unclosed-block"],
    );
    assert_eq!(project.files().len(), 1);
    project
        .write("a.md", STANDARD)
        .write("generated/standard-coverage.md", "Mine.\n")
        .refuses("init a.md", &["generated/standard-coverage.md", "hand-written", "move it away"]);
}

#[test]
fn it_carries_over_a_duvet_project() {
    let project = Project::empty();
    let config = "[[source]]\npattern = \"lib/*.py\"\ntype = \"test\"\ncomment-style = { meta = \"##=\", content = \"##%\" }\n\n[[source]]\npattern = \"gone/*\"\n\n\
                  [[specification]]\nsource = \"https://www.rfc-editor.org/rfc/rfc0\"\n\n[report.html]\nenabled = true\n";
    project.write(".duvet/config.toml", config).write(
        ".duvet/specifications/www.rfc-editor.org/rfc/rfc0.txt",
        "1.  Clay\n\n   Clay MUST rest.  It MAY\n   sour.\n",
    );
    project.write(
        ".duvet/todos/a.toml",
        "[[TODO]]\ntarget = \"https://tools.ietf.org/rfc/rfc0.txt#1\"\nquote = \"It MAY sour.\"\n",
    );
    project.write("lib/a.py", "##= https://www.rfc-editor.org/rfc/rfc0#section-1\n##% Clay MUST rest.\n");
    assert_holds(&project.ok("init"), &["2 annotations", "left out `gone/*`"]);
    project.ok("check --release");
    assert_eq!(project.dispositions(), ["tested", "gap"]);
}
