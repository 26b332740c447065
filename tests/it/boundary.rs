//! A branch may hold any link, include or config, and still reads nothing beyond the boundary.

use std::fs;
use std::os::unix::fs::symlink;

use crate::project::*;

const SECRET: &str = "key = CANARY\nIt MUST be CANARY.\n";
const CONFIG: &str = "ledger = 'ledger.toml'\n[[standard]]\npath = 'spec/**/*'\n\
                      [[evidence]]\nkind = 'comments'\npath = '**/*'\n\
                      [[page]]\ntemplate = 'standard-coverage'\noutput = 'c.md'\n";

/// A work tree with a secret beside it, one in `.git`, and one that git ignores.
fn checkout() -> Project {
    let project = Project::empty();
    for file in ["../home/keys", ".git/config", ".env"] {
        project.write(file, SECRET);
    }
    project.write(".gitignore", ".env\n").write("spec/a.adoc", "= K\n\nA door MUST lock.\n");
    project.write("mustcov.toml", CONFIG).ok("accept --new");
    project.ok("update");
    project
}

fn link(project: &Project, name: &str, target: &str) {
    fs::create_dir_all(project.path(name).parent().unwrap()).unwrap();
    let _ = fs::remove_file(project.path(name));
    symlink(target, project.path(name)).unwrap();
}

/// The gate fails, and says why; and nothing shows the secret.
#[track_caller]
fn assert_barred(project: &Project, cause: &str) {
    let check = project.run("check");
    assert_ne!(check.code, 0);
    assert_holds(&(check.stdout + &check.stderr), &[cause]);
    for line in ["check", "update", "report", "report --format html"] {
        let run = project.run(line);
        assert!(!(run.stdout + &run.stderr + &project.read("c.md")).contains("CANARY"), "{line}");
    }
}

const PLACES: [(&str, &str); 3] =
    [("../home/keys", "MUSTCOV_ALLOW"), (".git/config", "`.git` folder"), (".env", "git ignores")];

// mustcov: tests git-folder-must-not-be-read-9add, include-template-must-not-lead-file-ec03, include-template-must-not-reach-file-d50e
#[test]
fn no_link_include_or_template_reaches_a_secret() {
    for (secret, cause) in PLACES {
        for (name, up) in [
            ("spec/b.md", "../"),
            ("ledger.toml", ""),
            ("mustcov.toml", ""),
            ("a.rs", ""),
            ("templates/parts/clause.md.j2", "../../"),
        ] {
            let project = checkout();
            link(&project, name, &format!("{up}{secret}"));
            assert_barred(&project, cause);
        }
        assert_barred(checkout().append("spec/a.adoc", &format!("\ninclude::../{secret}[]\n")), cause);
        assert_barred(
            checkout().write("templates/parts/clause.md.j2", format!("{{% include '{secret}' %}}")),
            cause,
        );
        let project = checkout();
        let extracted = project
            .append("spec/a.adoc", &format!("\ninclude::../{secret}[]\n"))
            .exits(1, "extract spec/a.adoc");
        assert!(extracted.contains(cause) && !extracted.contains("CANARY"), "{extracted}");
    }
}

// mustcov: tests include-template-must-not-lead-file-ec03
/// A listing spells both names alike. Only Linux has such names.
#[cfg(target_os = "linux")]
#[test]
fn a_file_whose_name_is_not_unicode_vouches_for_no_link() {
    use std::os::unix::ffi::OsStrExt;
    let project = checkout();
    fs::write(project.path("spec").join(std::ffi::OsStr::from_bytes(b"\xFF.md")), "").unwrap();
    link(&project, "spec/\u{FFFD}.md", "../../home/keys");
    assert_barred(&project, "MUSTCOV_ALLOW");
}

#[test]
fn no_linked_folder_or_path_in_the_config_leaves_the_work_tree() {
    for (folder, cause) in [("../home", "MUSTCOV_ALLOW"), (".git", "`.git` folder")] {
        let project = checkout();
        link(&project, "spec/more", &format!("../{folder}"));
        assert_barred(&project, cause);
        let project = checkout();
        project.configure(&format!(
            "[[registry]]\nkind = 'pattern'\npath = '{folder}/*'\npattern = '= (?<id>.+)'"
        ));
        assert_barred(&project, cause);
        // A branch that ignores its own config gains nothing.
        assert_barred(project.append(".gitignore", "mustcov.toml\n"), cause);
    }
}

#[test]
fn no_fixture_is_copied_through_a_link_that_leaves() {
    let project = crate::runner::with_tool("cat pot.txt; exit 3", "run = ['./tool']");
    link(project.write("../keys", SECRET), "cases/P1/positive/pot.txt", "../../../../keys");
    let said = project.exits(1, "prove --check P1");
    assert!(said.contains("outside the project") && !said.contains("CANARY"), "{said}");
}

// mustcov: tests mustcov-allow-must-be-readable-ignored-204a
#[test]
fn the_environment_widens_the_boundary_but_never_into_git() {
    for (secret, is_read) in [("../home/keys", true), (".env", true), (".git/config", false)] {
        let project = checkout();
        project.append("spec/a.adoc", &format!("\ninclude::../{secret}[]\n"));
        let allowed = std::env::join_paths([project.path("../home"), project.path("")]).unwrap();
        let run = Run::of(project.command("report").env("MUSTCOV_ALLOW", allowed));
        assert_eq!(run.stdout.contains("CANARY"), is_read, "{secret}");
    }
}

// mustcov: tests reading-must-stay-within-project-folder-a807
#[test]
fn real_layouts_are_read() {
    let clauses = |project: &Project, folder: &str| {
        list(&project.json(&format!("-C {folder} report"))["clauses"]).len()
    };
    let project = Project::empty();
    project.write("spec/a.adoc", "A lid MUST fit.\n\ninclude::b.adoc[]\n\ninclude::../more/c.adoc[]\n");
    project.write("spec/b.adoc", "A jug MUST pour.\n").write("more/c.adoc", "A pot MUST dry.\n");
    project.write("kiln/mustcov.toml", "[[standard]]\npath = '../spec/a.adoc'\n");
    assert_eq!(clauses(&project, "kiln"), 2, "without git, only the folder that the config names");
    project.write("../.git/HEAD", "").write("../.gitignore", "*\n");
    assert_eq!(clauses(&project, "kiln"), 2, "below a repository of dotfiles");
    project.write(".git", "gitdir: elsewhere\n").write("kiln/.git", "gitdir: elsewhere\n");
    assert_eq!(clauses(&project, "kiln"), 3, "in a submodule of a monorepo");
    assert_eq!(clauses(project.write(".gitignore", "b.adoc\n"), "kiln"), 2, "with an ignored include");
    project.edit("kiln/mustcov.toml", "a.adoc", "*.adoc");
    assert_eq!(clauses(&project, "kiln"), 3, "once the config names that");
}

#[test]
fn paths_on_the_command_line_are_the_users_own() {
    let project = checkout();
    project.write("../out/r.xml", "<testsuite><testcase name='a'/></testsuite>");
    project.write("../out/a.adoc", "include::b.adoc[]\n").write("../out/b.adoc", "A jug MUST pour.\n");
    assert_holds(&project.ok("extract ../out/a.adoc"), &["A jug MUST pour."]);
    project.ok("report --junit ../out/r.xml -o ../out/v.csv");
    project.ok("set --from ../out/v.csv");
}

// mustcov: tests report-must-not-be-written-through-7bff
#[test]
fn no_report_is_written_through_a_link_that_leaves_the_project() {
    let project = checkout();
    project.write("../home/empty", "").write(".git/empty", "");
    for (name, target, output) in [
        ("r.html", "../home/empty", "r.html"),
        ("r.html", ".git/empty", "r.html"),
        ("out", "../home", "out/r.html"),
    ] {
        link(&project, name, target);
        project.refuses(&format!("report -o {output}"), &["through a link"]);
    }
}

// mustcov: tests id-migrate-must-refuse-touch-entries-56c8
#[test]
fn a_file_that_has_moved_beyond_the_boundary_costs_no_verdict() {
    let project = checkout();
    project.write("spec/b.md", "A lid MUST fit.\n").ok("accept --new");
    let id = project.id("lid");
    fs::rename(project.path("spec/b.md"), project.path("../home/b.md")).unwrap();
    link(&project, "spec/b.md", "../../home/b.md");
    project.refuses(&format!("accept {id}"), &["spec/b.md", "would drop", "MUSTCOV_ALLOW"]);
    project.edit("ledger.toml", "format = 3", "format = 2");
    project.refuses("migrate", &["spec/b.md", "nothing is migrated", "MUSTCOV_ALLOW"]);
}

// mustcov: tests audit-must-not-follow-link-file-943e
#[test]
fn an_audit_follows_no_link_to_an_ignored_file() {
    let project = checkout();
    link(&project, "README.md", ".env");
    let checks = "[[checks]]\nid = 'K'\nforbid = \"grep('README.md', '(?<name>key.+)')\"\n\
                  [[checks]]\nid = 'L'\nrequire = \"read('README.md')\"\n";
    project.write("c.toml", checks);
    let said = project.configure("[[registry]]\nkind = 'catalogue'\npath = 'c.toml'").exits(1, "audit .");
    assert!(said.contains("ignored file") && !said.contains("CANARY"), "{said}");
}
