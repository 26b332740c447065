//! What to do about a finding: words for a person, with the fixes in them kept as data.

use std::fmt;

use serde::{Deserialize, Serialize};

use crate::base::path::FilePath;
use crate::base::phrase::argument;
use crate::base::{ClauseId, RulingId};

/// Something that mustcov can do to settle a finding. It displays as the command to paste.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Fix {
    /// Accepts what has happened to the clauses, checks, rulings or sections with these names.
    Accept(Vec<String>),
    AcceptNew,
    AcceptMoved,
    /// Rewrites the quotes that are one character off.
    AcceptQuotes,
    /// Sets each ceiling and floor to today's count.
    AcceptGate,
    /// Gives a clause its verdict. The command holds an example for the user to change.
    Judge(ClauseId, Example),
    /// Cites the ruling from some clause.
    Carry(RulingId),
    MarkApplied(RulingId),
    Review,
    /// Regenerates the pages, with the project's own command for that.
    Regenerate(String),
    /// Rewrites each standard and catalogue that comes from a command.
    RenewCopies,
    /// Deletes a generated file that no page produces.
    Prune(FilePath),
}

/// The verdict that a project's next clause is most likely to get.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Example {
    Checked,
    Gap,
}

#[derive(Clone, Debug)]
pub struct Remedy(Vec<Part>);

#[derive(Clone, Debug)]
enum Part {
    Words(String),
    Fix(Fix),
}

impl Fix {
    pub fn accept(id: &str) -> Self {
        Self::Accept(vec![id.to_owned()])
    }
}

impl Remedy {
    /// Words that end in a fix, as in `Remedy::offer("if that still holds, run", fix)`.
    pub fn offer(words: impl Into<String>, fix: Fix) -> Self {
        Self(Vec::new()).and_offer(words, fix)
    }

    pub fn and_offer(mut self, words: impl Into<String>, fix: Fix) -> Self {
        self.0.extend([Part::Words(words.into()), Part::Fix(fix)]);
        self
    }

    pub fn and_say(mut self, words: impl Into<String>) -> Self {
        self.0.push(Part::Words(words.into()));
        self
    }

    pub fn fixes(&self) -> impl Iterator<Item = &Fix> {
        self.0.iter().filter_map(|part| match part {
            Part::Fix(fix) => Some(fix),
            Part::Words(_) => None,
        })
    }
}

impl<T: Into<String>> From<T> for Remedy {
    fn from(words: T) -> Self {
        Self(vec![Part::Words(words.into())])
    }
}

impl fmt::Display for Remedy {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.iter().try_for_each(|part| match part {
            Part::Words(words) => f.write_str(words),
            Part::Fix(fix) => write!(f, " `{fix}`"),
        })
    }
}

impl fmt::Display for Fix {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Accept(ids) => {
                f.write_str("mustcov accept")?;
                ids.iter().try_for_each(|id| write!(f, " {}", argument(id)))
            }
            Self::AcceptNew => f.write_str("mustcov accept --new"),
            Self::AcceptMoved => f.write_str("mustcov accept --moved"),
            Self::AcceptQuotes => f.write_str("mustcov accept --quotes"),
            Self::AcceptGate => f.write_str("mustcov accept --gate"),
            Self::Judge(clause, example) => {
                let verdict = match example {
                    Example::Checked => "checked --check CHECK",
                    Example::Gap => "gap --note 'Why.'",
                };
                write!(f, "mustcov set {} --disposition {verdict}", argument(clause.as_str()))
            }
            Self::Carry(ruling) => {
                write!(f, "mustcov set ID --disposition ruled --ruling {}", argument(ruling.as_str()))
            }
            Self::MarkApplied(ruling) => {
                write!(f, "mustcov set {} --applied --note 'How.'", argument(ruling.as_str()))
            }
            Self::Review => f.write_str("mustcov review"),
            Self::Regenerate(command) => f.write_str(command),
            Self::RenewCopies => f.write_str("mustcov update --run"),
            Self::Prune(_) => f.write_str("mustcov update --prune"),
        }
    }
}
