//! The keys that a question offers, and what each means.

use std::fmt::Write;

use super::keyboard::ESCAPE;
use super::screen::wrapping;
use crate::base::Disposition;
use crate::cli::output::{BOLD, FAINT, paint};
use crate::cli::suggest::describe;
use crate::commands::review::Question;
use crate::commands::suggest::likely::{Candidate, Index, Kind, Subject};
use crate::coverage::Standing;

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
    pub fn new(index: &'a Index, question: Question<'_>) -> Self {
        let key = |letter, words: &str, choice| Key { letter, words: words.to_owned(), choice };
        let mut candidates = Vec::new();
        let mut own = Vec::new();
        match question {
            Question::Clause(_, joined) => {
                candidates = index.candidates(joined.clause, MOST_CANDIDATES);
                candidates.truncate(MOST_CANDIDATES);
                own.extend(
                    DISPOSITION_KEYS
                        .map(|(letter, name)| key(letter, name.name(), Choice::Disposition(name.clone()))),
                );
                own.push(key('o', "other", Choice::OtherDisposition));
            }
            Question::Uncarried(_) => {
                own.push(key('r', "a clause carries it", Choice::Carry));
                own.push(key('d', "it is done", Choice::Applied));
            }
            Question::Removal(_) | Question::Exclusion(..) | Question::Change(..) => {}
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
        for keys in self.keys.iter().filter(|keys| !keys.is_empty()) {
            let shown = keys.iter().map(|Key { letter, words, .. }| {
                format!("{} {words}", paint(BOLD, format_args!("[{letter}]"))).replace(' ', UNBROKEN_SPACE)
            });
            let options = wrapping(width);
            let _ = writeln!(
                out,
                "{}",
                textwrap::fill(&shown.collect::<Vec<_>>().join("  "), options).replace(UNBROKEN_SPACE, " ")
            );
        }
        out
    }

    fn numbered(&self, number: &str) -> Option<&Candidate<'a>> {
        self.candidates.get(number.parse::<usize>().ok()?.checked_sub(1)?)
    }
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
        Question::Uncarried(_) => None,
    }
}
