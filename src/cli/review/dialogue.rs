//! Asking one question at the terminal.

use super::keyboard::{Keyboard, Stop};
use super::menu::{Choice, Menu};
use super::screen;
use crate::base::{Disposition, Need};
use crate::cli::output::{FAINT, Output, paint};
use crate::cli::size::Size;
use crate::commands::edit::Patch;
use crate::commands::review::{Answer, Question};
use crate::commands::suggest::likely::{Index, Kind};
use crate::project::Project;

/// Besides the question and its menu: the last answer, the progress, two blank lines and the prompt.
const OTHER_LINES: usize = 5;

pub struct Dialogue<'a> {
    pub keyboard: &'a mut Keyboard,
    pub output: Output,
    pub project: &'a Project,
    pub index: &'a Index,
    pub question: Question<'a>,
}

pub enum Reply {
    Answer(Answer),
    Back,
    Skip,
    Quit,
}

impl Dialogue<'_> {
    pub fn ask(mut self) -> Reply {
        let size = Size::of_terminal();
        let menu = Menu::new(self.index, self.question);
        let keys = menu.text(size.columns);
        let lines = screen::wrapped(&screen::question(self.project, self.question), size.columns);
        let room = size.rows.saturating_sub(screen::wrapped(&keys, size.columns).len() + OTHER_LINES);
        self.output.chatter(&format!("{}\n\n{keys}", screen::fitted(&lines, room)));
        loop {
            let Ok(pressed) = self.keyboard.key("> ") else { return Reply::Quit };
            let answer = match menu.choice(pressed) {
                Some(Choice::Quit) => return Reply::Quit,
                Some(Choice::Skip) => return Reply::Skip,
                Some(Choice::Back) => return Reply::Back,
                Some(Choice::ViewAll) => {
                    self.output.chatter(&format!("{}\n\n{keys}", lines.join("\n")));
                    continue;
                }
                None => {
                    self.hint(pressed);
                    continue;
                }
                Some(Choice::Accept) => Ok(Answer::Accept),
                Some(Choice::Applied) => {
                    self.keyboard.line("how it was carried out", Vec::new()).map(Answer::Applied)
                }
                Some(Choice::Carry) => self.clause_name().map(Answer::CarriedBy),
                Some(Choice::EnforcedBy(subject)) => {
                    let names = Some(vec![subject.id.clone()]);
                    Ok(Answer::Set(match subject.kind {
                        Kind::Check => Patch { checks: names, ..self.carried_over(Disposition::Checked) },
                        Kind::Test => Patch { tests: names, ..self.carried_over(Disposition::Tested) },
                    }))
                }
                Some(Choice::Disposition(disposition)) => self.verdict(disposition, &menu),
                Some(Choice::OtherDisposition) => {
                    self.disposition().and_then(|typed| self.verdict(typed, &menu))
                }
            };
            match answer {
                Ok(answer) => return Reply::Answer(answer),
                Err(Stop::Quit) => return Reply::Quit,
                Err(Stop::Cancel) => self.output.chatter(&keys),
            }
        }
    }

    fn hint(&self, pressed: char) {
        let hint = match self.question {
            Question::Clause(..) if pressed.is_ascii_digit() => {
                "To cite a mere guess, press c, p or t, and then its number."
            }
            _ => "That key means nothing here.",
        };
        self.output.chatter(&format!("{}\n", paint(FAINT, hint)));
    }

    /// Asks for what the disposition needs, in the order that the config gives.
    fn verdict(&mut self, disposition: Disposition, menu: &Menu<'_>) -> Result<Answer, Stop> {
        let needs = self.project.config().dispositions.needs(&disposition);
        let mut patch = self.carried_over(disposition);
        for need in needs {
            match need {
                Need::Checks => patch.checks = Some(self.candidates(Kind::Check, menu)?),
                Need::Tests => patch.tests = Some(self.candidates(Kind::Test, menu)?),
                Need::ChecksOrTests => {
                    if patch.checks.insert(self.candidates(Kind::Check, menu)?).is_empty() {
                        patch.tests = Some(self.candidates(Kind::Test, menu)?);
                    }
                }
                Need::Rulings => {
                    let rulings =
                        self.project.read().decisions.rulings.iter().map(|ruling| ruling.id.to_string());
                    patch
                        .rulings
                        .get_or_insert_default()
                        .push(self.keyboard.line("ruling (Tab completes)", rulings.collect())?);
                }
                Need::Guards => {
                    patch.guards =
                        Some(listed(&self.keyboard.line("guards (paths, with commas)", Vec::new())?))
                }
                Need::Note => {
                    let label = if patch.note.is_some() { "note (Enter keeps the old one)" } else { "note" };
                    let typed = self.keyboard.line(label, Vec::new())?;
                    patch.note = Some(typed).filter(|note| !note.is_empty()).or(patch.note);
                }
            }
        }
        Ok(Answer::Set(patch))
    }

    fn candidates(&mut self, kind: Kind, menu: &Menu<'_>) -> Result<Vec<String>, Stop> {
        let label = match kind {
            Kind::Check => "checks (ids or numbers, with commas)",
            Kind::Test => "tests (names or numbers, with commas)",
        };
        let line = self.keyboard.line(label, self.index.names(kind).map(str::to_owned).collect())?;
        if self.index.names(kind).any(|name| name == line) {
            return Ok(vec![line]);
        }
        Ok(listed(&line).iter().map(|typed| menu.name_for(typed, kind)).collect())
    }

    fn disposition(&mut self) -> Result<Disposition, Stop> {
        let all = self.project.config().dispositions.all();
        let names = all.iter().filter(|known| !known.is_structural()).map(ToString::to_string);
        Ok(self.keyboard.line("disposition", names.collect())?.as_str().into())
    }

    fn clause_name(&mut self) -> Result<String, Stop> {
        let names =
            self.project.coverage().clauses.iter().flat_map(|clause| clause.names()).map(str::to_owned);
        self.keyboard.line("clause (Tab completes)", names.collect())
    }

    fn carried_over(&self, disposition: Disposition) -> Patch {
        let earlier = if let Question::Clause(_, clause) = self.question { clause.verdict() } else { None };
        self.project.carried_over(earlier, disposition)
    }
}

fn listed(line: &str) -> Vec<String> {
    line.split(',').map(str::trim).filter(|name| !name.is_empty()).map(str::to_owned).collect()
}
