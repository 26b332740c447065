//! Asking one question at the terminal.

use std::io;

use console::Term;

use super::menu::{Choice, Menu};
use crate::cli::output::{FAINT, Output, paint};
use crate::ledger::Verdict;
use crate::path::FilePath;
use crate::project::{Answer, Project, Question};
use crate::vocabulary::{CheckId, Disposition, Need};

pub struct Dialogue {
    terminal: Term,
    output: Output,
}

pub enum Reply {
    Answer(Answer),
    Skip,
    Quit,
}

impl Dialogue {
    pub fn new(output: Output) -> Self {
        Self { terminal: Term::stderr(), output }
    }

    pub fn ask(&self, project: &Project, question: Question<'_>) -> io::Result<Reply> {
        let menu = Menu::new(project, question);
        self.output.chatter(&menu.screen(project));
        let verdict = match self.choose(&menu)? {
            Choice::Quit => return Ok(Reply::Quit),
            Choice::Skip => return Ok(Reply::Skip),
            Choice::Accept => return Ok(Reply::Answer(Answer::Accept)),
            Choice::CheckedBy(check) => {
                Verdict { checks: vec![check], ..carried_over(question, Disposition::Checked) }
            }
            Choice::Disposition(disposition) => {
                self.complete(carried_over(question, disposition), project, &menu)?
            }
            Choice::OtherDisposition => {
                let disposition = self.prompt("disposition")?.as_str().into();
                self.complete(carried_over(question, disposition), project, &menu)?
            }
        };
        Ok(Reply::Answer(Answer::Set(verdict)))
    }

    /// Waits for a key that means something.
    fn choose(&self, menu: &Menu<'_>) -> io::Result<Choice> {
        loop {
            if let Some(choice) = menu.choice(&self.terminal.read_key_raw()?) {
                return Ok(choice);
            }
        }
    }

    /// Asks for what the disposition needs, in the order that the config gives.
    fn complete(&self, mut verdict: Verdict, project: &Project, menu: &Menu<'_>) -> io::Result<Verdict> {
        for need in project.config().dispositions.needs(&verdict.disposition) {
            match need {
                Need::Checks => verdict.checks = self.prompt_checks(menu)?,
                Need::ChecksOrTests => {
                    verdict.checks = self.prompt_checks(menu)?;
                    if verdict.checks.is_empty() {
                        verdict.tests = self.prompt_tests()?;
                    }
                }
                Need::Rulings => {
                    let typed = self.prompt("ruling")?;
                    if !typed.is_empty() {
                        verdict.rulings.push(typed.as_str().into());
                    }
                }
                Need::Guards => {
                    let typed = self.prompt_list("guards (paths, with commas)")?;
                    verdict.guards = typed.iter().map(|path| FilePath::new(path)).collect();
                }
                Need::Tests => verdict.tests = self.prompt_tests()?,
                Need::Note => {
                    let label =
                        if verdict.note.is_some() { "note (Enter keeps the old one)" } else { "note" };
                    let typed = self.prompt(label)?;
                    if !typed.is_empty() {
                        verdict.note = Some(typed);
                    }
                }
            }
        }
        Ok(verdict)
    }

    fn prompt_checks(&self, menu: &Menu<'_>) -> io::Result<Vec<CheckId>> {
        let typed = self.prompt_list("checks (ids or numbers, with commas)")?;
        Ok(typed.iter().map(|name| menu.numbered(name).unwrap_or_else(|| name.as_str().into())).collect())
    }

    fn prompt_tests(&self) -> io::Result<Vec<String>> {
        self.prompt_list("tests (names, with commas)")
    }

    fn prompt_list(&self, label: &str) -> io::Result<Vec<String>> {
        let line = self.prompt(label)?;
        Ok(line.split(',').map(str::trim).filter(|name| !name.is_empty()).map(str::to_owned).collect())
    }

    fn prompt(&self, label: &str) -> io::Result<String> {
        self.output.chatter(&paint(FAINT, format_args!("{label}: ")));
        let mut line = String::new();
        if io::stdin().read_line(&mut line)? == 0 {
            return Err(io::ErrorKind::UnexpectedEof.into());
        }
        Ok(line.trim().to_owned())
    }
}

/// What outlasts a change of disposition: rulings are carried whatever it is, and a note is a person's own words.
fn carried_over(question: Question<'_>, disposition: Disposition) -> Verdict {
    let earlier = match question {
        Question::Clause(clause) => clause.verdict(),
        Question::Removal(_) => None,
    };
    let Verdict { rulings, note, .. } = earlier.cloned().unwrap_or_default();
    Verdict { disposition, rulings, note, ..Verdict::default() }
}
