//! Control characters in users' text.

use crate::project::*;

/// They clear the screen, set the window's title and hide text.
const CONTROLS: &str = "\u{1B}[2J\u{1B}]0;x\u{7}\u{1B}[8m\u{9B}2J\u{7F}";

fn project() -> Project {
    let project = Project::checked(&format!("# Lids{CONTROLS}\n\nA lid MUST fit{CONTROLS} well.\n"));
    project.ok(&format!("set {} --disposition manual --note 'By eye{CONTROLS}.'", project.id("lid")));
    project.edit("catalogue.json", "No lead", r"No\u001b[2J\u009b lead");
    project
}

#[track_caller]
fn assert_printable(what: &str, output: &str) {
    assert!(!output.is_empty(), "{what} is empty");
    assert!(!output.contains(|c: char| c.is_control() && c != '\n'), "{what}: {output:?}");
}

// mustcov: tests users-text-must-not-reach-report-d365
#[test]
fn no_command_prints_them() {
    let project = project();
    let show = format!("show {}", project.id("lid"));
    project.append("STANDARD.md", &format!("\nA pot MUST{CONTROLS} dry.\n"));
    for line in [
        "check",
        "check --format github",
        "check --format json",
        "list",
        &show,
        "show P2",
        "extract STANDARD.md",
        "report --format csv",
        "report --format html",
        "report --format json",
        &format!("show 'no{CONTROLS}'"),
    ] {
        let run = project.run(line);
        assert_printable(line, &(run.stdout + &run.stderr));
    }
    assert_eq!(project.clause("lid")["note"], format!("By eye{CONTROLS}."));
}

// mustcov: tests users-text-must-not-reach-report-d365
#[test]
fn no_report_file_holds_them() {
    let project = project();
    for file in ["r.csv", "r.html", "r.json"] {
        project.run(&format!("report -o {file}"));
        assert_printable(file, &project.read(file));
    }
}

// mustcov: tests users-text-must-not-reach-report-d365
#[test]
fn pages_and_the_badge_lose_them() {
    let project = project();
    project.configure("[[page]]\ntemplate = 'badge'\noutput = 'b.svg'\ntitle = \"MUST\\u0007s\"");
    project.ok("update");
    for page in [PAGE, "b.svg"] {
        assert_printable(page, &project.read(page));
        assert_holds(&project.read(page), &["\u{FFFD}"]);
    }
    project.ok("check");
}
