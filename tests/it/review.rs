//! `review`, in a real pseudo-terminal.

use std::fs::File;
use std::io::{Read, Write};
use std::process::Child;
use std::sync::mpsc::{self, Receiver};
use std::time::Duration;

use rustix::pty::{OpenptFlags, ioctl_tiocgptpeer, openpt, unlockpt};

use crate::project::*;

struct Terminal {
    keys: File,
    screen: Receiver<String>,
    child: Child,
}

impl Terminal {
    fn review(project: &Project) -> Self {
        let flags = OpenptFlags::RDWR | OpenptFlags::NOCTTY | OpenptFlags::CLOEXEC;
        let keys = File::from(openpt(flags).unwrap());
        unlockpt(&keys).unwrap();
        let side = || ioctl_tiocgptpeer(&keys, flags).unwrap();
        let child = project.command("review").stdin(side()).stdout(side()).stderr(side()).spawn().unwrap();
        let (sender, screen) = mpsc::channel();
        let mut reader = keys.try_clone().unwrap();
        std::thread::spawn(move || {
            let mut buffer = [0; 4096];
            while let Ok(length @ 1..) = reader.read(&mut buffer) {
                let _ = sender.send(String::from_utf8_lossy(&buffer[..length]).into_owned());
            }
        });
        Self { keys, screen, child }
    }

    /// Waits for the prompt, types the keys, and returns what was shown.
    #[track_caller]
    fn answer(&mut self, prompt: &str, keys: &str) -> String {
        let mut shown = String::new();
        while !shown.contains(prompt) {
            shown += &self
                .screen
                .recv_timeout(Duration::from_secs(60))
                .unwrap_or_else(|_| panic!("no {prompt:?} after:\n{shown}"));
        }
        self.keys.write_all(keys.as_bytes()).unwrap();
        shown
    }
}

impl Drop for Terminal {
    fn drop(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}

#[test]
fn each_answer_is_saved_and_a_review_can_be_resumed() {
    let project = Project::pottery();
    project
        .edit("STANDARD.md", "two whole", "three")
        .append("STANDARD.md", "A glaze with lead MUST be labelled.\nA kiln MUST cool.\n");
    let mut terminal = Terminal::review(&project);
    assert_holds(&terminal.answer("[q] quit", "a"), &["1 of 3", "[-two whole-] {+three+}"]);
    assert_holds(&terminal.answer("[q] quit", "1"), &["2 of 3", "[1] checked by P2"]);
    terminal.answer("[q] quit", "q");
    assert_holds(&terminal.answer("goes on", ""), &["2 answers saved. 1 left"]);
    assert!(terminal.child.wait().unwrap().success());
    assert_eq!(project.dispositions(), ["checked", "checked", "checked", "checked", "-"]);

    let mut terminal = Terminal::review(&project);
    assert_holds(&terminal.answer("[q] quit", "g"), &["1 of 1", "A kiln MUST cool."]);
    terminal.answer("note: ", "\n");
    assert_holds(&terminal.answer("[q] quit", "g"), &["needs a note"]);
    terminal.answer("note: ", "No probe yet.\n");
    terminal.answer("Nothing is left", "");
    assert_eq!(project.clause("kiln")["note"], "No probe yet.");
    assert_eq!(project.codes(), NONE);
}

#[test]
fn an_answer_does_not_hold_for_words_that_were_not_shown() {
    let project = Project::pottery();
    let mut terminal = Terminal::review(project.edit("STANDARD.md", "two whole", "three"));
    terminal.answer("[q] quit", "");
    project.edit("STANDARD.md", "three", "thirty");
    terminal.answer("", "a");
    assert_holds(&terminal.answer("[q] quit", "q"), &["changed while it was on the screen", "{+thirty+}"]);
    assert_eq!(project.codes(), ["changed-clause"]);
}

#[test]
fn a_demoted_clause_is_shown_with_its_new_sentence() {
    let project = Project::checked("A pot MUST dry.\n\nA lid MUST fit.\n");
    let mut terminal = Terminal::review(project.edit("STANDARD.md", "MUST fit", "SHOULD fit"));
    let shown = terminal.answer("[q] quit", "a");
    assert_holds(&shown, &["demoted; it was checked", "STANDARD.md:3", "A lid [-MUST-] {+SHOULD+} fit."]);
    terminal.answer("Nothing is left", "");
}

#[test]
fn without_a_terminal_it_names_the_scriptable_commands() {
    Project::pottery().refuses("review", &["mustcov set", "mustcov accept"]);
}
