//! `review`, in a real pseudo-terminal.

use std::fs::File;
use std::io::{Read, Write};
use std::process::Child;
use std::sync::mpsc::{self, Receiver};
use std::time::Duration;

use rustix::pty::{OpenptFlags, ioctl_tiocgptpeer, openpt, unlockpt};
use rustix::termios::{LocalModes, tcgetattr};

use crate::project::*;

struct Terminal {
    keys: File,
    screen: Receiver<String>,
    child: Child,
}

impl Terminal {
    fn review(project: &Project) -> Self {
        Self::open(project, "review")
    }

    fn open(project: &Project, line: &str) -> Self {
        let flags = OpenptFlags::RDWR | OpenptFlags::NOCTTY | OpenptFlags::CLOEXEC;
        let keys = File::from(openpt(flags).unwrap());
        unlockpt(&keys).unwrap();
        let side = || ioctl_tiocgptpeer(&keys, flags).unwrap();
        let child = project
            .command(line)
            .env("TERM", "xterm")
            .stdin(side())
            .stdout(side())
            .stderr(side())
            .spawn()
            .unwrap();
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

// mustcov: tests quick-start-must-pass-it-printed-b41d
// mustcov: tests review-must-lower-ceilings-when-it-b8f0
#[test]
fn the_readmes_quick_start_passes() {
    let readme = std::fs::read_to_string(std::path::Path::new(ROOT).join("README.md")).unwrap();
    let block = readme.split("```").nth(1).unwrap();
    let lines = block.lines().filter_map(|line| line.split('#').next()?.trim().strip_prefix("mustcov "));
    let project = Project::empty();
    project.write("STANDARD.md", STANDARD);
    let mut commands = Vec::new();
    for line in lines {
        if line == "review" {
            let mut terminal = Terminal::review(&project);
            terminal.answer("[q] quit", "gNo test yet.\n");
            terminal.answer("2 of 3", "q");
            assert!(terminal.child.wait().unwrap().success());
        } else {
            project.ok(line);
        }
        commands.push(line);
    }
    assert_eq!(commands, ["extract STANDARD.md", "init", "review", "check"]);
    assert_holds(&project.read("mustcov.toml"), &["unreviewed = 2"]);
    assert_holds(&project.read("generated/standard-coverage.md"), &["No test yet."]);
}

// mustcov: tests review-must-lower-ceilings-when-it-b8f0
#[test]
fn it_raises_no_ceiling() {
    let project = Project::watched("A lid MUST fit.\n");
    project.configure("[gate]\nmax = { gap = 0 }").append("STANDARD.md", "\n# Pots\n\nA pot MUST dry.\n");
    let mut terminal = Terminal::review(&project);
    terminal.answer("[q] quit", "gNo test yet.\n");
    terminal.answer("Nothing is left", "");
    terminal.child.wait().unwrap();
    assert_eq!(project.codes(), ["over-ceiling"]);
}

// mustcov: tests review-must-offer-only-dispositions-project-96f3
#[test]
fn it_offers_only_what_can_apply_with_its_meaning() {
    let project = Project::empty();
    project.write("STANDARD.md", STANDARD).ok("init");
    let shown = Terminal::review(&project).answer("[q] quit", "q");
    assert_holds(&shown, &["gap: nothing enforces it", "manual: a person verifies it"]);
    assert!(!["checked", "tested", "ruled", "grader"].iter().any(|name| shown.contains(name)), "{shown}");
    project
        .configure("[[evidence]]\nkind = 'comments'\npath = 'src/*'")
        .write("src/a.rs", "#[test]\nfn spins() {}\n");
    assert_holds(&Terminal::review(&project).answer("[q] quit", "q"), &["tested: a test enforces it"]);
}

// mustcov: tests review-must-start-verdicts-are-doubt-fe7f
#[test]
fn after_an_upgrade_the_verdicts_come_first_and_the_rest_at_once() {
    let standard = |days: &str| {
        ["jar", "mug", "vase"]
            .map(|pot| format!("# {pot}\n\nEach {pot} MUST dry for {days} days.\n\n"))
            .concat()
    };
    let project = Project::empty();
    project.write("STANDARD.md", standard("two")).ok("init");
    project.ok("set vase-must --disposition manual --note Weighed.");
    project.write("STANDARD.md", standard("three"));
    let mut terminal = Terminal::review(&project);
    assert_holds(&terminal.answer("[q] quit", "a"), &["Each vase MUST"]);
    assert_holds(&terminal.answer("[q] quit", "a"), &["2 changed or moved clauses had no verdict"]);
    terminal.answer("[q] quit", "q");
    terminal.child.wait().unwrap();
    project.ok("check");
    assert_eq!(project.dispositions(), ["unreviewed", "unreviewed", "manual"]);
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
    assert_holds(&terminal.answer("[q] quit", "g"), &["1 of 1", "kiln-must-cool"]);
    terminal.answer("note: ", "\n");
    assert_holds(&terminal.answer("[q] quit", "g"), &["needs a note"]);
    terminal.answer("note: ", "No probe yet.\n");
    terminal.answer("Nothing is left", "");
    assert_eq!(project.clause("kiln")["note"], "No probe yet.");
    assert_eq!(project.codes(), NONE);
}

// mustcov: tests action-editor-must-apply-only-state-6d89
#[test]
fn an_answer_does_not_hold_for_words_that_were_not_shown() {
    let project = Project::pottery();
    let mut terminal = Terminal::review(project.edit("STANDARD.md", "two whole", "three"));
    terminal.answer("[q] quit", "");
    project.edit("STANDARD.md", "three", "thirty");
    terminal.answer("", "a");
    assert_holds(&terminal.answer("[q] quit", "q"), &["changed while this was on the screen", "{+thirty+}"]);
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

/// Three new clauses, after those that have their verdicts.
fn with_new_clauses() -> Project {
    let project = Project::pottery();
    project.append("STANDARD.md", "\n## 3. Kiln\n\nIt is hot. A kiln MUST cool. A door MUST shut.\n\n## 4. Shop\n\nA price MUST show.\n");
    project
}

// mustcov: tests review-must-be-able-take-back-dc92
#[test]
fn going_back_restores_the_ledger_answer_by_answer() {
    let project = with_new_clauses();
    let before = project.files();
    let mut terminal = Terminal::review(&project);
    assert_holds(&terminal.answer("[q] quit", "ff"), &["It is hot. A kiln MUST cool. A door MUST shut."]);
    terminal.answer("3 of 3", "bbb");
    terminal.answer("nothing to go back to", "q");
    terminal.answer("0 answers saved", "");
    assert!(project.files() == before);
}

#[test]
fn going_back_spares_an_edit_that_was_made_meanwhile() {
    let project = with_new_clauses();
    let mut terminal = Terminal::review(&project);
    terminal.answer("[q] quit", "f");
    terminal.answer("2 of 3", "");
    project.ok("set price -d grader-facing");
    terminal.answer("", "b");
    terminal.answer("has been edited since", "q");
    assert_eq!(project.dispositions()[3..], ["grader-facing", "-", "grader-facing"]);
}

#[test]
fn a_prompt_has_arrow_keys_and_completion() {
    let project = with_new_clauses();
    let mut terminal = Terminal::review(&project);
    terminal.answer("[q] quit", "p");
    terminal.answer("commas): ", "2\t\n");
    terminal.answer("note: ", "Only hot.\u{1B}[D\u{1B}[D\u{1B}[D\u{1B}[Dwhen \n");
    terminal.answer("2 of 3", "q");
    let kiln = project.clause("kiln");
    assert_eq!([text(&kiln["checks"]), text(&kiln["note"])], [r#"["P2"]"#, "Only when hot."]);
}

// mustcov: tests ctrl-must-leave-review-answers-saved-1094
#[test]
fn an_interrupt_keeps_the_answers_and_restores_the_terminal() {
    let project = with_new_clauses();
    let mut terminal = Terminal::review(&project);
    terminal.answer("[q] quit", "fg");
    terminal.answer("note: ", "half a no\u{3}");
    terminal.answer("1 answer saved", "");
    assert!(terminal.child.wait().unwrap().success());
    assert!(tcgetattr(&terminal.keys).unwrap().local_modes.contains(LocalModes::ECHO | LocalModes::ICANON));
    assert_eq!(project.dispositions()[3..], ["grader-facing", "-", "-"]);
}

#[test]
fn filters_narrow_the_questions_or_reopen_verdicts() {
    let project = with_new_clauses();
    assert_holds(
        &Terminal::open(&project, "review --section 4").answer("[q] quit", "q"),
        &["1 of 1", "A price"],
    );
    assert_holds(
        &Terminal::open(&project, "review --check P1").answer("[q] quit", "q"),
        &["1 of 3", "wedged"],
    );
}

#[test]
fn a_long_clause_fits_the_screen() {
    let project = Project::pottery();
    let items: String = (1..=60).map(|number| format!("- cone {number}\n")).collect();
    project.append("STANDARD.md", &format!("\nA kiln MUST reach:\n\n{items}"));
    let mut terminal = Terminal::review(&project);
    let shown = terminal.answer("[q] quit", "v");
    assert!(shown.lines().count() <= 24, "{shown}");
    assert_holds(&shown, &["A kiln MUST reach:", "more lines; [v] shows them"]);
    assert_holds(&terminal.answer("[q] quit", "q"), &["cone 30"]);
}

// mustcov: tests review-must-ask-about-changed-surroundings-5342
#[test]
fn surroundings_exclusions_and_rulings_are_questions_too() {
    let decision =
        "# 1. Lids\n\nStatus: Accepted\n\n| Clause | Ruling |\n|-|-|\n| fit | By eye |\n| knob | Drop |\n";
    let standard = "# Lids\n\nThis is about jars.\n\nA lid MUST fit.\n";
    let project = Project::watched(standard);
    project
        .configure("[decisions]\npath = 'adr/*.md'")
        .edit("STANDARD.md", "jars", "urns")
        .append("STANDARD.md", "\n# Samples\n\n```\nA pot MUST dry.\n```\n")
        .write("adr/0001-lids.md", decision);
    assert_eq!(project.codes(), ["changed-context", "new-exclusion", "uncarried-ruling", "uncarried-ruling"]);
    let mut terminal = Terminal::review(&project);
    assert_holds(&terminal.answer("[q] quit", "a"), &["1 of 4", "[-jars", "A lid MUST fit."]);
    assert_holds(&terminal.answer("[q] quit", "a"), &["excluded as", "A pot MUST dry."]);
    assert_holds(&terminal.answer("[q] quit", "rlid\t\n"), &["0001: fit"]);
    terminal.answer("4 of 4", "dDropped in 1.1.\n");
    terminal.answer("Nothing is left", "");
    assert_eq!(project.codes(), NONE);
}
