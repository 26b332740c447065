//! Asking one question at the terminal, and the keys that it offers.

use std::fmt::Write;

use super::keyboard::{ESCAPE, Keyboard, Stop};
use super::wrapping;
use crate::base::{Disposition, Need};
use crate::cli::output::{BOLD, FAINT, Output, Size, paint};
use crate::cli::review;
use crate::cli::suggest::describe;
use crate::commands::edit::Patch;
use crate::commands::review::{Answer, Question};
use crate::commands::set;
use crate::commands::suggest::{Candidate, Index, Kind, Subject};
use crate::coverage::{JoinedRuling, Standing};
use crate::files::Disk;
use crate::project::Project;

/// Besides the question and its menu: the last answer, the progress, two blank lines and the prompt.
const OTHER_LINES: usize = 5;

pub struct Dialogue<'a> {
    pub keyboard: &'a mut Keyboard,
    pub output: Output,
    pub root: &'a Disk,
    pub project: &'a Project,
    pub index: &'a Index,
    pub question: Question<'a>,
}

pub enum Reply {
    Answer(Box<Answer>),
    Back,
    Skip,
    Quit,
}

impl Dialogue<'_> {
    pub fn ask(mut self) -> Reply {
        let size = Size::of_terminal();
        let menu = Menu::new(self.project, self.index, self.question);
        let keys = menu.text(size.columns);
        let lines =
            review::wrapped(&review::question_text(self.project, self.root, self.question), size.columns);
        let room = size.rows.saturating_sub(review::wrapped(&keys, size.columns).len() + OTHER_LINES);
        self.output.chatter(&format!("{}\n\n{keys}", review::fitted(&lines, room)));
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
                    let carried_over = |disposition| self.carried_over(disposition);
                    Ok(Answer::Set(subject.kind.verdict(subject.id.clone(), carried_over)))
                }
                Some(Choice::Disposition(disposition)) => self.verdict(disposition, &menu),
                Some(Choice::OtherDisposition) => {
                    self.disposition().and_then(|typed| self.verdict(typed, &menu))
                }
            };
            match answer {
                Ok(answer) => return Reply::Answer(answer.into()),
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
                Need::ChecksOrTests if self.index.names(Kind::Check).next().is_none() => {
                    patch.tests = Some(self.candidates(Kind::Test, menu)?);
                }
                Need::ChecksOrTests => {
                    if patch.checks.insert(self.candidates(Kind::Check, menu)?).is_empty() {
                        patch.tests = Some(self.candidates(Kind::Test, menu)?);
                    }
                }
                Need::Rulings => {
                    let rulings =
                        self.project.sources().decisions.rulings.iter().map(|ruling| ruling.id.to_string());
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
        set::carried_over(self.project, earlier, disposition)
    }
}

fn listed(line: &str) -> Vec<String> {
    line.split(',').map(str::trim).filter(|name| !name.is_empty()).map(str::to_owned).collect()
}

/// With meanings so short that two fit in 80 columns.
const DISPOSITION_KEYS: [(char, Disposition, &str); 9] = [
    ('c', Disposition::Checked, "a check enforces it"),
    ('t', Disposition::Tested, "a test enforces it"),
    ('p', Disposition::Partial, "only a part is enforced"),
    ('h', Disposition::House, "a script here enforces it"),
    ('m', Disposition::Manual, "a person verifies it"),
    ('r', Disposition::Ruled, "a decision will change it"),
    ('g', Disposition::Gap, "nothing enforces it"),
    ('f', Disposition::GraderFacing, "it binds the checks"),
    ('n', Disposition::NotApplicable, "it is not for us"),
];
/// Each has one digit.
const MOST_CANDIDATES: usize = 4;
/// It joins a key to its words, so that no line ends between them.
const UNBROKEN_SPACE: &str = "\u{A0}";

pub struct Menu<'a> {
    candidates: Vec<Candidate<'a>>,
    /// Those for this kind of question, and those for any.
    keys: [Vec<Key<'a>>; 2],
}

struct Key<'a> {
    letter: char,
    words: String,
    choice: Choice<'a>,
}

#[derive(Clone)]
pub enum Choice<'a> {
    EnforcedBy(&'a Subject),
    Disposition(Disposition),
    /// One that has no key, and so is typed.
    OtherDisposition,
    Accept,
    Applied,
    Carry,
    ViewAll,
    Back,
    Skip,
    Quit,
}

impl<'a> Menu<'a> {
    pub fn new(project: &Project, index: &'a Index, question: Question<'_>) -> Self {
        let key = |letter, words: &str, choice| Key { letter, words: words.to_owned(), choice };
        let mut candidates = Vec::new();
        let mut own = Vec::new();
        match question {
            Question::Clause(_, joined) => {
                candidates = index.candidates(joined.clause, MOST_CANDIDATES);
                candidates.truncate(MOST_CANDIDATES);
                let offered =
                    DISPOSITION_KEYS.into_iter().filter(|(_, name, _)| can_apply(name, project, index));
                own.extend(offered.map(|(letter, name, meaning)| {
                    key(letter, &format!("{name}: {meaning}"), Choice::Disposition(name))
                }));
                let declared = project.config().dispositions.all();
                if declared.iter().any(|name| matches!(name, Disposition::Custom(_))) {
                    own.push(key('o', "other: one from the config", Choice::OtherDisposition));
                }
            }
            Question::Uncarried(_) => {
                own.push(key('r', "a clause carries it", Choice::Carry));
                own.push(key('d', "it is done", Choice::Applied));
            }
            Question::Removal(_)
            | Question::Exclusion(..)
            | Question::Change(..)
            | Question::Unjudged
            | Question::NewParts => {}
        }
        let mut common =
            Vec::from_iter(effect_of_accepting(question).map(|effect| key('a', effect, Choice::Accept)));
        common.extend([
            key('b', "back", Choice::Back),
            key('s', "skip", Choice::Skip),
            key('q', "quit", Choice::Quit),
        ]);
        Self { candidates, keys: [own, common] }
    }

    pub fn choice(&self, pressed: char) -> Option<Choice<'a>> {
        match pressed {
            ESCAPE => Some(Choice::Quit),
            ' ' => Some(Choice::Skip),
            'v' => Some(Choice::ViewAll),
            '1'..='9' => {
                let candidate =
                    self.numbered(&pressed.to_string()).filter(|candidate| candidate.confident)?;
                Some(Choice::EnforcedBy(candidate.subject))
            }
            _ => self.keys.iter().flatten().find(|key| key.letter == pressed).map(|key| key.choice.clone()),
        }
    }

    /// A candidate's id for its number, and any other name as it is.
    pub fn name_for(&self, typed: &str, kind: Kind) -> String {
        let candidate = self.numbered(typed).filter(|candidate| candidate.subject.kind == kind);
        candidate.map_or(typed, |candidate| &candidate.subject.id).to_owned()
    }

    /// Lines of at most this width, unless a candidate's is longer.
    pub fn text(&self, width: usize) -> String {
        let mut out = String::new();
        for (number, Candidate { subject, confident, .. }) in (1..).zip(&self.candidates) {
            let offer = match (confident, subject.kind) {
                (true, Kind::Check) => format!("{} checked by", paint(BOLD, format_args!("[{number}]"))),
                (true, Kind::Test) => format!("{} tested by ", paint(BOLD, format_args!("[{number}]"))),
                (false, Kind::Check) => paint(FAINT, format_args!(" {number}  check?    ")),
                (false, Kind::Test) => paint(FAINT, format_args!(" {number}  test?     ")),
            };
            let _ = writeln!(out, "{offer} {}", describe(subject));
        }
        if !self.candidates.is_empty() {
            out.push('\n');
        }
        let [own, common] = &self.keys;
        let column = own.iter().map(|key| key.words.len()).max().unwrap_or(0);
        for (keys, column) in [(own, column), (common, 0)].into_iter().filter(|(keys, _)| !keys.is_empty()) {
            let shown = keys.iter().map(|Key { letter, words, .. }| {
                format!("{} {words:column$}", paint(BOLD, format_args!("[{letter}]")))
                    .replace(' ', UNBROKEN_SPACE)
            });
            for line in textwrap::wrap(&shown.collect::<Vec<_>>().join("  "), wrapping(width)) {
                let _ = writeln!(out, "{}", line.replace(UNBROKEN_SPACE, " ").trim_end());
            }
        }
        out
    }

    fn numbered(&self, number: &str) -> Option<&Candidate<'a>> {
        self.candidates.get(number.parse::<usize>().ok()?.checked_sub(1)?)
    }
}

/// Whether the project has anything that the disposition could cite. Without checks, there is no grader either.
fn can_apply(disposition: &Disposition, project: &Project, index: &Index) -> bool {
    let has = |kind| index.names(kind).next().is_some();
    let can_be_met = |need: &Need| match need {
        Need::Checks => has(Kind::Check),
        Need::Tests => has(Kind::Test),
        Need::ChecksOrTests => has(Kind::Check) || has(Kind::Test),
        Need::Rulings => project.coverage().rulings.iter().any(JoinedRuling::is_in_force),
        Need::Guards | Need::Note => true,
    };
    project.config().dispositions.needs(disposition).iter().all(can_be_met)
        && (*disposition != Disposition::GraderFacing || has(Kind::Check))
}

/// None if there is nothing to accept.
fn effect_of_accepting(question: Question<'_>) -> Option<&'static str> {
    match question {
        Question::Clause(_, clause) => match clause.standing {
            Standing::Changed | Standing::Moved => Some("accept, and keep the verdict"),
            Standing::Ambiguous => Some("its entry is that of the twin that went"),
            Standing::New if clause.disposition.is_some() => Some("accept as it is"),
            Standing::New | Standing::Current => None,
        },
        Question::Removal(_) => Some("drop its entry"),
        Question::Exclusion(..) => Some("it is no rule"),
        Question::Change(..) => Some("the verdicts still hold"),
        Question::Unjudged => Some("record them all"),
        Question::NewParts => Some("record them"),
        Question::Uncarried(_) => None,
    }
}
