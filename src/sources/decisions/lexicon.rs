//! The phrases that mean something in a decision record: the English ones, a team's own, and dates.

use super::Status;
use super::line::{self, Line, Word};
use crate::base::composed_text;
use crate::config::DecisionWords;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Meaning {
    Label(Label),
    /// `Status::Other` for a stage that ends a decision but has no status of its own, such as "withdrawn".
    Stage(Status),
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Label {
    Status,
    SupersededBy,
    Supersedes,
}

pub(super) struct Lexicon {
    /// In lower case. The longest come first, and of equals a team's own.
    phrases: Vec<(Vec<String>, Meaning)>,
    /// The headings of the section that says what was decided, in lower case.
    outcome_titles: Vec<String>,
}

/// A year, with its month and day only if written as `2024-01-31`, since `1/2/2024` is read in two ways.
pub(super) type Date = (u16, Option<(u16, u16)>);

const OUTCOME_TITLES: [&str; 3] = ["decision", "decisions", "decision outcome"];
const ENDINGS: &str = "abandoned, canceled, cancelled, declined, no longer, obsolete, obsoleted, replaced, \
                       rescinded, retired, reversed, reverted, revoked, suspended, withdrawn";
const MONTHS: &str = "january february march april may june july august september october november december";
const SUCCESSOR_LABELS: &str = "superseded by, superceded by, supersededby, replaced by, obsoleted by";

/// Before these, a word is a stage or an id. Before others it describes a noun: "Rejected designs", "2 drafts".
pub(super) const PREPOSITIONS: &[&str] =
    &["after", "as", "at", "because", "by", "due", "for", "in", "on", "since", "with"];

impl Lexicon {
    pub fn new(own: &DecisionWords) -> Self {
        let meanings: [(Meaning, &[_], &str); _] = [
            (
                Meaning::Label(Label::Status),
                &own.status,
                "status, current status, decision status, adr status",
            ),
            (Meaning::Label(Label::SupersededBy), &own.superseded_by, SUCCESSOR_LABELS),
            (Meaning::Label(Label::Supersedes), &own.supersedes, "supersedes, supercedes"),
            (Meaning::Stage(Status::Accepted), &own.accepted, "accepted, approved"),
            (Meaning::Stage(Status::Proposed), &own.proposed, "proposed"),
            (Meaning::Stage(Status::Rejected), &own.rejected, "rejected"),
            (Meaning::Stage(Status::Deprecated), &own.deprecated, "deprecated"),
            (Meaning::Stage(Status::Superseded), &own.superseded, "superseded, superceded"),
            (Meaning::Stage(Status::Other), &[], ENDINGS),
        ];
        let lower_words =
            |phrase: &str| Line::of(phrase, 0).words.iter().map(|word| word.text.to_lowercase()).collect();
        let mut phrases: Vec<(Vec<String>, Meaning)> = Vec::new();
        for (meaning, own, _) in meanings {
            phrases.extend(own.iter().map(|phrase| (lower_words(phrase), meaning)));
        }
        for (meaning, _, english) in meanings {
            phrases.extend(english.split(',').map(|phrase| (lower_words(phrase), meaning)));
        }
        phrases.retain(|(words, _)| !words.is_empty());
        phrases.sort_by_key(|(words, _)| std::cmp::Reverse(words.len()));
        let titles = own.decision.iter().map(|title| title.as_str()).chain(OUTCOME_TITLES);
        Self { phrases, outcome_titles: titles.map(|title| composed_text(title).to_lowercase()).collect() }
    }

    pub fn is_outcome_title(&self, title: &str) -> bool {
        self.outcome_titles.contains(&title.to_lowercase())
    }

    /// The meaning of the phrase with which the words open, and the words after it.
    pub fn opening<'a>(&self, words: &'a [Word]) -> Option<(Meaning, &'a [Word])> {
        // `[Superseded by 8](0008-tin.md)` is both the label and its value.
        if let Some(link) = words.first().filter(|first| first.link.is_some())
            && let Some((label @ Meaning::Label(Label::SupersededBy | Label::Supersedes), _)) =
                self.opening(&Line::of(&link.text, 0).words)
        {
            return Some((label, words));
        }
        let longest = self.phrases.first()?.0.len();
        let lower: Vec<String> = words.iter().take(longest).map(|word| word.text.to_lowercase()).collect();
        let (phrase, meaning) = self.phrases.iter().find(|(phrase, _)| lower.starts_with(phrase))?;
        Some((*meaning, &words[phrase.len()..]))
    }

    /// The label that a heading, a cell or a key is, if it is nothing else.
    pub fn label(&self, words: &[Word]) -> Option<Label> {
        let (Meaning::Label(label), []) = self.opening(words)? else { return None };
        Some(label)
    }

    /// The stage with which the words open, and the words after it.
    pub fn stage<'a>(&self, words: &'a [Word]) -> Option<(Status, &'a [Word])> {
        match self.opening(words)? {
            (Meaning::Stage(stage), after) => Some((stage, after)),
            (Meaning::Label(Label::SupersededBy), after) => Some((Status::Superseded, after)),
            (Meaning::Label(_), _) => None,
        }
    }
}

/// The words less any `This decision` or `This ADR has been` that opens them.
pub(super) fn without_subject(words: &[Word]) -> &[Word] {
    match words {
        [this, noun, rest @ ..] if this.is(&["this"]) && noun.is(&["adr", "decision", "record"]) => {
            line::skip(rest, |word| word.is(&["is", "was", "has", "been", "now"]))
        }
        _ => words,
    }
}

/// The words less any date and any `This decision is` that open them.
pub(super) fn start_of(words: &[Word]) -> &[Word] {
    without_subject(after_date(words).unwrap_or(words))
}

pub(super) fn opens_with_date(words: &[Word]) -> bool {
    after_date(words).is_some()
}

fn after_date(words: &[Word]) -> Option<&[Word]> {
    let is_month =
        |word: &str| word.len() >= "may".len() && MONTHS.split(' ').any(|month| month.starts_with(word));
    let rest = line::skip(words, |word| {
        word.is_number() || word.is(&["date", "in", "on", "update"]) || is_month(&word.text.to_lowercase())
    });
    date_in(&words[..words.len() - rest.len()]).map(|_| rest)
}

/// The first date among the words. It needs a year.
pub(super) fn date_in(words: &[Word]) -> Option<Date> {
    let number =
        |at: usize, digits| words.get(at).filter(|word| word.text.len() == digits)?.text.parse::<u16>().ok();
    (0..words.len()).find_map(|at| {
        let year = number(at, 4).filter(|year| (1900..2200).contains(year))?;
        Some((year, number(at + 1, 2).zip(number(at + 2, 2))))
    })
}
