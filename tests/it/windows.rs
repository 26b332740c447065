//! What only Windows does.

use crate::project::*;

/// The check P1, whose tool is a batch file that the config names without its extension.
fn with_batch_file(script: &str, settings: &str) -> Project {
    let project = Project::pottery();
    project.write("catalogue.json", r#"{"checks": [{"id": "P1", "tool": "t"}]}"#);
    project.write("bin/lint.cmd", format!("@echo off\r\n{script}\r\n")).write("site/pot.txt", "crack\n");
    project.configure(&format!("[tools.t]\nrun = ['bin/lint', '{{dir}}']\n{settings}"));
    project
}

#[test]
fn a_batch_file_is_found_and_gets_a_plain_path() {
    let project = with_batch_file("echo %1> seen.txt\r\nexit /b 1", "");
    assert_holds(&project.exits(1, "audit site"), &["P1"]);
    let seen = project.read("site/seen.txt");
    assert!(seen.contains("site") && !seen.contains(r"\\?\"), "{seen}");
}

#[test]
fn a_timeout_ends_the_children_too() {
    let project = with_batch_file("cmd /c \"ping -n 600 127.0.0.1 > held.txt\"", "timeout = 1");
    assert_holds(&project.exits(1, "audit site"), &["timeout"]);
    // Windows deletes no file that a living process has open.
    let is_deleted = |_| {
        std::thread::sleep(std::time::Duration::from_millis(100));
        std::fs::remove_file(project.path("site/held.txt")).is_ok()
    };
    assert!((0..100).any(is_deleted));
}
