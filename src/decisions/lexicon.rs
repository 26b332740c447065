//! The phrases that mean something in a decision record: the English ones, and a team's own.

use super::Status;
use super::tokens::{self, Token};
use crate::config::DecisionWords;
use crate::vocabulary::composed_text;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Meaning {
    Label(Label),
    Status(Status),
    /// It ends a decision, but is none of the known statuses.
    Ending,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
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

const OUTCOME_TITLES: [&str; 3] = ["decision", "decisions", "decision outcome"];
const ENDINGS: &[&str] = &[
    "abandoned",
    "canceled",
    "cancelled",
    "declined",
    "obsolete",
    "obsoleted",
    "replaced",
    "rescinded",
    "retired",
    "reversed",
    "reverted",
    "revoked",
    "suspended",
    "withdrawn",
    "no longer",
];

impl Lexicon {
    pub fn new(own: &DecisionWords) -> Self {
        let meanings: [(Meaning, &[_], &[&str]); _] = [
            (
                Meaning::Label(Label::Status),
                &own.status,
                &["status", "current status", "decision status", "adr status"],
            ),
            (
                Meaning::Label(Label::SupersededBy),
                &own.superseded_by,
                &["superseded by", "superceded by", "supersededby", "replaced by", "obsoleted by"],
            ),
            (Meaning::Label(Label::Supersedes), &own.supersedes, &["supersedes", "supercedes"]),
            (Meaning::Status(Status::Accepted), &own.accepted, &["accepted", "approved"]),
            (Meaning::Status(Status::Proposed), &own.proposed, &["proposed"]),
            (Meaning::Status(Status::Rejected), &own.rejected, &["rejected"]),
            (Meaning::Status(Status::Deprecated), &own.deprecated, &["deprecated"]),
            (Meaning::Status(Status::Superseded), &own.superseded, &["superseded", "superceded"]),
            (Meaning::Ending, &[], ENDINGS),
        ];
        let mut phrases = Vec::new();
        for (meaning, own, _) in meanings {
            phrases.extend(own.iter().map(|phrase| (lower_words(phrase), meaning)));
        }
        for (meaning, _, english) in meanings {
            phrases.extend(english.iter().map(|phrase| (lower_words(phrase), meaning)));
        }
        phrases.sort_by_key(|(words, _)| std::cmp::Reverse(words.len()));
        let titles = own.decision.iter().map(|title| title.as_str()).chain(OUTCOME_TITLES);
        Self { phrases, outcome_titles: titles.map(|title| composed_text(title).to_lowercase()).collect() }
    }

    pub fn is_outcome_title(&self, title: &str) -> bool {
        self.outcome_titles.contains(&title.to_lowercase())
    }

    /// The meaning of the phrase that starts at the first token, and the tokens after it.
    pub fn opening<'a>(&self, tokens: &'a [Token]) -> Option<(Meaning, &'a [Token])> {
        let (Token::Word(first), rest) = tokens.split_first()? else { return None };
        let first = first.to_lowercase();
        self.phrases.iter().find_map(|(words, meaning)| {
            let further = words.strip_prefix(std::slice::from_ref(&first))?;
            Some((*meaning, after_words(further, rest)?))
        })
    }

    /// The label that a heading, a cell or a key is, if it is nothing else.
    pub fn label(&self, tokens: &[Token]) -> Option<Label> {
        let (Meaning::Label(label), rest) = self.opening(tokens::from_first_word(tokens))? else {
            return None;
        };
        tokens::from_first_word(rest).is_empty().then_some(label)
    }

    pub fn opens_with_status(&self, tokens: &[Token]) -> bool {
        let opening = self.opening(tokens::from_first_word(tokens));
        matches!(opening, Some((Meaning::Status(_) | Meaning::Label(Label::SupersededBy), _)))
    }
}

fn lower_words(phrase: &str) -> Vec<String> {
    let words = tokens::of_text(phrase).into_iter().filter_map(|token| match token {
        Token::Word(word) => Some(word.to_lowercase()),
        _ => None,
    });
    words.collect()
}

fn after_words<'a>(words: &[String], mut tokens: &'a [Token]) -> Option<&'a [Token]> {
    for wanted in words {
        match tokens::from_first_word(tokens).split_first()? {
            (Token::Word(word), rest) if word.to_lowercase() == *wanted => tokens = rest,
            _ => return None,
        }
    }
    Some(tokens)
}
