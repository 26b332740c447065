//! What is shown for one question, and what each key then means.

use std::fmt::{Display, Write};

use console::Key;

use crate::cli::output::{BAD, BOLD, NAME, paint};
use crate::cli::show;
use crate::coverage::Standing;
use crate::coverage::demotions::{self, Certainty};
use crate::ledger::Entry;
use crate::likely;
use crate::project::{Project, Question};
use crate::registry::Check;
use crate::text::phrase::{printable, shorten};
use crate::vocabulary::{CheckId, Disposition};

const DISPOSITION_KEYS: [(char, Disposition); 9] = [
    ('c', Disposition::Checked),
    ('p', Disposition::Partial),
    ('t', Disposition::Tested),
    ('h', Disposition::House),
    ('m', Disposition::Manual),
    ('r', Disposition::Ruled),
    ('g', Disposition::Gap),
    ('f', Disposition::GraderFacing),
    ('n', Disposition::NotApplicable),
];

const CTRL_D: char = '\u{4}';
const DISPOSITIONS_PER_ROW: usize = 5;
/// How many checks are suggested. Each is chosen with one digit.
const SUGGESTIONS: usize = 5;
/// The characters that are shown of a suggested check's title.
const TITLE_LENGTH: usize = 80;

pub struct Menu<'a> {
    question: Question<'a>,
    suggested: Vec<&'a Check>,
}

/// What a key means.
pub enum Choice {
    CheckedBy(CheckId),
    Disposition(Disposition),
    /// One that has no key, and so is typed.
    OtherDisposition,
    Accept,
    Skip,
    Quit,
}

impl<'a> Menu<'a> {
    pub fn new(project: &'a Project, question: Question<'a>) -> Self {
        let suggested = match question {
            Question::Clause(joined) => {
                likely::checks(&joined.clause.wording, &project.read().registry, SUGGESTIONS)
            }
            Question::Removal(_) => Vec::new(),
        };
        Self { question, suggested }
    }

    pub fn screen(&self, project: &Project) -> String {
        let mut screen = match self.question {
            Question::Clause(clause) => {
                show::clause(clause, project.coverage()) + &self.suggestions() + &dispositions()
            }
            Question::Removal(entry) => removal(entry, project),
        };
        if let Some(effect) = self.effect_of_accepting() {
            let _ = write!(screen, "{} {effect}  ", key('a'));
        }
        let _ = writeln!(screen, "{} skip  {} quit", key('s'), key('q'));
        screen
    }

    pub fn choice(&self, pressed: &Key) -> Option<Choice> {
        match (pressed, self.question) {
            (Key::Char('q' | CTRL_D) | Key::Escape | Key::CtrlC, _) => Some(Choice::Quit),
            (Key::Char('s' | ' '), _) => Some(Choice::Skip),
            (Key::Char('a'), _) if self.effect_of_accepting().is_some() => Some(Choice::Accept),
            (Key::Char('o'), Question::Clause(_)) => Some(Choice::OtherDisposition),
            (Key::Char(digit @ '0'..='9'), Question::Clause(_)) => {
                self.numbered(&digit.to_string()).map(Choice::CheckedBy)
            }
            (Key::Char(letter), Question::Clause(_)) => {
                let (_, disposition) = DISPOSITION_KEYS.into_iter().find(|(known, _)| known == letter)?;
                Some(Choice::Disposition(disposition))
            }
            _ => None,
        }
    }

    /// The suggested check that is shown with this number.
    pub fn numbered(&self, number: &str) -> Option<CheckId> {
        let position = number.parse::<usize>().ok()?.checked_sub(1)?;
        self.suggested.get(position).map(|check| check.id.clone())
    }

    /// None if there is nothing to accept.
    fn effect_of_accepting(&self) -> Option<&'static str> {
        let Question::Clause(clause) = self.question else { return Some("drop its entry") };
        match clause.standing {
            Standing::Changed | Standing::Moved => Some("accept, and keep the verdict"),
            Standing::New if clause.disposition.is_some() => Some("accept as it is"),
            Standing::New | Standing::Current | Standing::Ambiguous => None,
        }
    }

    fn suggestions(&self) -> String {
        if self.suggested.is_empty() {
            return String::new();
        }
        let mut out = "\n".to_owned();
        for (number, check) in (1..).zip(&self.suggested) {
            let title = check.details.title.as_deref().or(check.details.passes.as_deref()).unwrap_or("");
            let title = shorten(title, TITLE_LENGTH);
            let _ =
                writeln!(out, "{} checked by {}  {}", key(number), paint(NAME, &check.id), printable(&title));
        }
        out
    }
}

fn removal(entry: &Entry, project: &Project) -> String {
    let demotions = demotions::find(project.read(), &project.coverage().stale_entries);
    let demotion = demotions.get(&entry.id);
    let fate = match demotion.map(|demotion| demotion.certainty) {
        Some(Certainty::Sure) => "demoted",
        Some(Certainty::Guess) | None => "no longer in the standard",
    };
    let id = paint(NAME.bold(), &entry.id);
    let fate = paint(BAD, format_args!("{fate}; it was {}", entry.verdict.disposition));
    let mut screen = format!("{id}  {fate}\n\n  {}\n\n", printable(&entry.wording.line()));
    if let Some(demotion) = demotion {
        let _ = writeln!(screen, "{}\n", printable(&demotion.describe(entry)).replace('\n', "\n  "));
    }
    screen
}

fn dispositions() -> String {
    let mut choices: Vec<String> = DISPOSITION_KEYS
        .iter()
        .map(|(letter, disposition)| format!("{} {disposition}", key(letter)))
        .collect();
    choices.push(format!("{} other", key('o')));
    let rows: Vec<String> = choices.chunks(DISPOSITIONS_PER_ROW).map(|row| row.join("  ")).collect();
    format!("\n{}\n", rows.join("\n"))
}

fn key(name: impl Display) -> String {
    paint(BOLD, format_args!("[{name}]"))
}
