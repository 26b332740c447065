//! `check --watch`.

use std::io::{BufRead, BufReader};
use std::process::Child;
use std::sync::mpsc::{self, Receiver};

use crate::project::{PATIENCE, Project};

struct Watcher {
    process: Child,
    lines: Receiver<String>,
}

impl Watcher {
    fn start(project: &Project) -> Self {
        let (reader, writer) = std::io::pipe().unwrap();
        let process = project
            .command("check --watch")
            .stdout(writer.try_clone().unwrap())
            .stderr(writer)
            .spawn()
            .unwrap();
        let (sender, lines) = mpsc::channel();
        std::thread::spawn(move || {
            BufReader::new(reader).lines().try_for_each(|line| sender.send(line.unwrap()))
        });
        Self { process, lines }
    }

    fn wait_for(&self, words: &str) {
        while !self.lines.recv_timeout(PATIENCE).unwrap().contains(words) {}
    }
}

impl Drop for Watcher {
    fn drop(&mut self) {
        self.process.kill().unwrap();
        self.process.wait().unwrap();
    }
}

// mustcov: tests check-watch-must-check-again-when-0d1b
#[test]
fn it_checks_again_after_each_change_and_outlasts_a_refusal() {
    let project = Project::pottery();
    let watcher = Watcher::start(&project);
    watcher.wait_for("Waiting for a change");
    project.edit("STANDARD.md", "two whole", "several");
    watcher.wait_for("error[changed-clause]");
    project.edit("catalogue.json", "{\"checks\"", "{{\"checks\"");
    watcher.wait_for("catalogue.json:1");
    project.edit("catalogue.json", "{{", "{").append("STANDARD.md", "A kiln MUST cool.\n");
    watcher.wait_for("error[unmapped-clause]");
}
