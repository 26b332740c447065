//! What the value of a status says, sentence by sentence.

use super::Status;
use super::fields::{after_subject, opens_with_label};
use super::lexicon::{Label, Lexicon, Meaning};
use super::references::{self, Reference};
use super::tokens::{self, Token};

/// Besides a date, these may stand before a status.
const PREAMBLE: &[&str] =
    &["and", "but", "date", "later", "note", "now", "or", "since", "status", "then", "update", "updated"];
const MONTHS: [&str; 12] = [
    "january",
    "february",
    "march",
    "april",
    "may",
    "june",
    "july",
    "august",
    "september",
    "october",
    "november",
    "december",
];
const SHORTEST_MONTH: usize = 3;
/// After these a word is still a status. After others it describes a noun, as in "Rejected designs follow".
const CIRCUMSTANCES: &[&str] = &["after", "as", "at", "because", "by", "due", "in", "on", "with"];
/// adr-tools writes these into the Status section.
const RELATIONS: &[&str] = &["amends", "amended"];
const NOBODY: &[&str] = &["n", "na", "none", "nothing", "null", "tbd"];
/// A first sentence that is no longer is taken for a status, although it is not known.
const MOST_WORDS_IN_A_STATUS: usize = 3;

#[derive(Debug, PartialEq, Eq)]
pub(super) enum Statement {
    Status(Status),
    /// What looks like a status, but is none of those that are known.
    Unknown(String),
    /// Anything else that is said in its place.
    Prose(String),
    Struck,
    /// The status is offered as a choice, or has a question mark.
    Undecided,
    SupersededBy(Reference),
    Supersedes(Reference),
}

/// Reads the values of one status, which may be several paragraphs or rows.
pub(super) struct Reader<'a> {
    lexicon: &'a Lexicon,
    /// The first thing said is the status whatever follows it. Anything later has to look like one.
    has_begun: bool,
    statements: Vec<Statement>,
}

impl<'a> Reader<'a> {
    pub fn new(lexicon: &'a Lexicon) -> Self {
        Self { lexicon, has_begun: false, statements: Vec::new() }
    }

    pub fn read(&mut self, value: &[Token]) -> Vec<Statement> {
        if value.contains(&Token::Struck) {
            self.statements.push(Statement::Struck);
        }
        let mut is_successor_due = false;
        for sentence in sentences(value, self.lexicon) {
            let before = self.statements.len();
            self.sentence(sentence);
            // "Superseded. See ADR-7."
            match self.statements[before..] {
                [.., Statement::Status(Status::Superseded)] => is_successor_due = true,
                [] | [Statement::Prose(_)] if is_successor_due => {
                    is_successor_due = false;
                    self.statements
                        .extend(references::mentioned(sentence).into_iter().map(Statement::SupersededBy));
                }
                _ => is_successor_due = false,
            }
        }
        std::mem::take(&mut self.statements)
    }

    fn sentence(&mut self, sentence: &[Token]) {
        let mut rest = sentence;
        let mut follows_status = false;
        loop {
            let start = tokens::skip(rest, is_preamble);
            let preamble = &rest[..rest.len() - start.len()];
            let start = after_subject(start).unwrap_or(start);
            let Some(first) = start.first() else { return };
            rest = match self.opening(start) {
                Some((Meaning::Label(Label::Supersedes), after)) => {
                    return self
                        .statements
                        .extend(references::predecessors(after).into_iter().map(Statement::Supersedes));
                }
                Some((Meaning::Label(Label::SupersededBy), after)) => {
                    self.note_choice(follows_status, preamble);
                    return self.superseded_by(start, after);
                }
                Some((Meaning::Status(Status::Superseded), after)) if self.is_status(after) => {
                    self.note_choice(follows_status, preamble);
                    return self.superseded(start, after, references::mentioned(after));
                }
                Some((Meaning::Status(status), after)) if self.is_status(after) => {
                    self.note_choice(follows_status, preamble);
                    follows_status = true;
                    self.status(status, after);
                    after
                }
                Some((Meaning::Ending, after)) if self.is_status(after) || first.is_one_of(&["no"]) => {
                    return self.say(Statement::Unknown(tokens::text(start)));
                }
                _ if first.is_one_of(RELATIONS) => return,
                _ if self.has_begun && !follows_status => {
                    return self.statements.push(Statement::Prose(tokens::text(start)));
                }
                _ => self.other_words(start),
            };
        }
    }

    /// A link's text counts only if it is nothing but a status, as in `[Accepted](minutes.md)`.
    fn opening<'t>(&self, start: &'t [Token]) -> Option<(Meaning, &'t [Token])> {
        let Some((Token::Link { text, .. }, after_link)) = start.split_first() else {
            return self.lexicon.opening(start);
        };
        match self.lexicon.opening(text)? {
            (meaning @ Meaning::Label(Label::SupersededBy | Label::Supersedes), _) => Some((meaning, start)),
            (meaning, after) => self.stands_alone(after).then_some((meaning, after_link)),
        }
    }

    fn status(&mut self, status: Status, after: &[Token]) {
        self.say(Statement::Status(status));
        if after.first() == Some(&Token::Sign('?')) {
            self.statements.push(Statement::Undecided);
        }
    }

    fn superseded_by(&mut self, start: &[Token], after: &[Token]) {
        let successors = references::successors(after);
        let is_left_empty = tokens::opens_with_colon(after)
            || tokens::from_first_word(after).first().is_none_or(|word| word.is_one_of(NOBODY));
        if !successors.is_empty() || !is_left_empty || !self.has_begun {
            self.superseded(start, after, successors);
        }
    }

    fn superseded(&mut self, start: &[Token], after: &[Token], successors: Vec<Reference>) {
        if !references::is_partial(after) {
            self.say(Statement::Status(Status::Superseded));
            self.statements.extend(successors.into_iter().map(Statement::SupersededBy));
        } else if !self.has_begun {
            self.say(Statement::Unknown(tokens::text(start)));
        }
    }

    /// Takes words that are no status, up to where one may start. Returns the tokens from there on.
    fn other_words<'t>(&mut self, start: &'t [Token]) -> &'t [Token] {
        let length = 1 + start.iter().skip(1).take_while(|token| !is_separator(token)).count();
        let (words, rest) = start.split_at(length);
        if self.has_begun {
            return rest;
        }
        // Another field, or a relation such as `Clarified by [4](…)`, leaves the status still to come.
        if opens_with_label(words) || words.iter().any(Token::is_link) {
            self.statements.push(Statement::Prose(tokens::text(words)));
        } else if words.iter().filter(|token| token.has_words()).count() <= MOST_WORDS_IN_A_STATUS {
            self.say(Statement::Unknown(tokens::text(words)));
        } else {
            self.say(Statement::Prose(tokens::text(words)));
        }
        rest
    }

    fn is_status(&self, after: &[Token]) -> bool {
        !self.has_begun || self.stands_alone(after)
    }

    /// Whether the word before these tokens says something by itself.
    fn stands_alone(&self, after: &[Token]) -> bool {
        let next = tokens::skip(after, Token::is_blank);
        // `Approved by: Ann` and `Rejected: the second option` are fields of their own.
        if opens_with_label(next) && next.first().is_some_and(|word| word.is_one_of(CIRCUMSTANCES)) {
            return false;
        }
        if tokens::opens_with_colon(next) {
            return tokens::from_first_word(next).first().is_none_or(|word| is_date(word) || word.is_link());
        }
        next.first()
            .is_none_or(|token| is_preamble(token) || token.is_link() || token.is_one_of(CIRCUMSTANCES))
            || self.lexicon.opens_with_status(next)
    }

    fn note_choice(&mut self, follows_status: bool, preamble: &[Token]) {
        let is_choice = |token: &Token| matches!(token, Token::Sign('|' | '/')) || token.is_one_of(&["or"]);
        if follows_status && preamble.iter().any(is_choice) && !preamble.iter().any(is_date) {
            self.statements.push(Statement::Undecided);
        }
    }

    fn say(&mut self, statement: Statement) {
        self.has_begun = true;
        self.statements.push(statement);
    }
}

/// A line break ends a sentence only before a status or a label, so that wrapping makes no difference.
pub(super) fn sentences<'t>(value: &'t [Token], lexicon: &Lexicon) -> Vec<&'t [Token]> {
    let mut sentences = Vec::new();
    let mut start = 0;
    for (at, token) in value.iter().enumerate() {
        let after = &value[at + 1..];
        let is_end = match token {
            Token::Sign('.' | ';' | '。') => {
                after.first().is_none_or(|next| !matches!(next, Token::Word(_)))
            }
            Token::Line(_) => {
                let name = tokens::skip(after, |token| *token == Token::Emphasis);
                let is_known = lexicon.opening(after_subject(name).unwrap_or(name)).is_some();
                name.first()
                    .is_some_and(|first| first.is_capitalised() && (is_known || first.is_one_of(RELATIONS)))
            }
            _ => false,
        };
        if is_end {
            sentences.push(&value[start..at]);
            start = at + 1;
        }
    }
    sentences.push(&value[start..]);
    sentences.retain(|sentence| sentence.iter().any(Token::has_words));
    sentences
}

fn is_preamble(token: &Token) -> bool {
    !token.has_words() || is_date(token) || token.is_one_of(PREAMBLE)
}

fn is_date(token: &Token) -> bool {
    let Token::Word(word) = token else { return false };
    let is_month =
        |month: &&str| month.get(..word.len()).is_some_and(|start| start.eq_ignore_ascii_case(word));
    word.starts_with(|c: char| c.is_ascii_digit())
        || (word.len() >= SHORTEST_MONTH && token.is_capitalised() && MONTHS.iter().any(is_month))
}

fn is_separator(token: &Token) -> bool {
    matches!(token, Token::Sign(',' | '(' | '|' | '/' | '–' | '—' | '→' | '>'))
        || token.is_one_of(&["and", "but", "then"])
}
