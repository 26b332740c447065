//! A standard that comes `from` a command.

use std::os::unix::fs::PermissionsExt;
use std::{env, fs};

use crate::project::*;

fn copying() -> Project {
    let project = Project::watched_with("a.md", "A lid MUST fit.\n", "from = ['sh', 'fetch']");
    project.write("fetch", "echo 'A lid MUST fit.'");
    project
}

#[test]
fn only_run_compares_and_renews_the_copy() {
    let project = copying();
    project.ok("check --run --release");
    project.write("fetch", "echo 'A lid MUST NOT fit.'").ok("check");
    assert_holds(&project.exits(1, "check --release"), &["unconfirmed", "`--run`"]);
    assert_holds(&project.exits(1, "check --run"), &["stale-copy", "a.md:1", "`mustcov update --run`"]);
    project.run("update --run");
    assert_eq!(project.read("a.md"), "A lid MUST NOT fit.\n");
    assert_eq!(project.codes(), ["changed-clause"]);
}

// mustcov: tests command-fails-must-leave-copy-it-5762
#[test]
fn a_command_that_goes_wrong_leaves_the_copy() {
    let project = copying();
    for (script, cause) in [
        ("echo 'A pot MUST dry.'; exit 3", "exited with 3"),
        ("true", "printed nothing"),
        ("printf 'MUST\\0'", "binary"),
        ("printf 'It MUST be \\351.'", "UTF-8"),
        ("echo 'Please log in.'", "has no clause"),
    ] {
        project.write("fetch", script).refuses("update --run", &[cause]);
    }
    project.edit("mustcov.toml", "'a.md'", "'*.md'").refuses("check", &["mustcov.toml:", "one file"]);
}

// mustcov: tests init-must-write-command-copy-address-4dae
#[test]
fn init_converts_what_it_cannot_read() {
    for (given, program, copy) in [
        ("https://example.org/rfc/rfc1.txt", "curl", "spec/rfc1.txt"),
        ("lids.docx", "pandoc", "lids.md"),
        ("lids.pdf", "pdftotext", "lids.txt"),
    ] {
        let project = Project::empty();
        let stand_in = format!("../bin/{program}");
        project.write("lids.docx", "PK\0").write("lids.pdf", "%PDF\0");
        project.write(&stand_in, "#!/bin/sh\necho '   A lid MUST fit.'\n");
        fs::set_permissions(project.path(&stand_in), fs::Permissions::from_mode(0o755)).unwrap();
        let path = format!("{}:{}", project.path("../bin").display(), env::var("PATH").unwrap());
        let run = Run::of(project.command(&format!("init {given}")).env("PATH", path));
        assert_eq!(run.code, 0, "{}", run.stderr);
        assert_holds(&project.read("mustcov.toml"), &[&format!("from = [\"{program}\""), given]);
        assert_eq!(project.clause("A lid MUST fit.")["file"], copy);
    }
}
