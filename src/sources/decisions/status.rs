//! A decision's status, read strictly: an explicit successor, the last entry of a dated list, or else the first
//! word, if no other stage follows on its line. Anything else is a [`Doubt`].

use schemars::JsonSchema;
use serde::Serialize;

use super::fields::{Field, Rank, fields};
use super::lexicon::{Label, Lexicon, Meaning, PREPOSITIONS, date_in, opens_with_date, start_of};
use super::line::{self, Line, Word};
use super::references::{self, Reference};
use crate::markup::Document;

/// What templates put after `Superseded by` while there is no successor.
const NOBODY: [&str; 7] = ["", "n/a", "na", "none", "nothing", "null", "tbd"];
const RESTRICTIONS: &[&str] =
    &["except", "only", "partial", "partially", "partly", "parts", "section", "sections"];

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Status {
    Accepted,
    Proposed,
    Rejected,
    Deprecated,
    Superseded,
    Other,
}

/// Why a status is unclear, with the words that make it so.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Doubt {
    /// The record states no status, as MADR allows.
    Absent,
    /// It has a place for one, which is blank or struck out.
    Empty,
    /// The first word is no status.
    Unknown(String),
    /// Another stage or a question mark follows the first word.
    Undecided(String),
    /// The dates of its history do not ascend, as this entry shows.
    OutOfOrder(String),
    /// A later line or another place says otherwise.
    Contradicted { status: Status, words: String },
    /// It is superseded by something that is no decision, or perhaps only in part.
    Successor(String),
}

/// What a record says about itself.
pub(super) struct Stated {
    pub status: Status,
    pub doubt: Option<Doubt>,
    /// Where the status stands, or the cause of the doubt.
    pub offset: usize,
    pub successors: Vec<Reference>,
    pub predecessors: Vec<Reference>,
}

/// A status or a doubt, and its offset.
type Reading = Result<(Status, usize), (Doubt, usize)>;

impl Status {
    pub fn name(self) -> &'static str {
        match self {
            Self::Accepted => "accepted",
            Self::Proposed => "proposed",
            Self::Rejected => "rejected",
            Self::Deprecated => "deprecated",
            Self::Superseded => "superseded",
            Self::Other => "other",
        }
    }

    /// How far on a decision is in its life.
    fn progress(self) -> u8 {
        match self {
            Self::Proposed => 0,
            Self::Accepted => 1,
            Self::Rejected | Self::Deprecated | Self::Superseded | Self::Other => 2,
        }
    }
}

pub(super) fn read(document: &Document, lexicon: &Lexicon) -> Stated {
    let (mut statuses, relations): (Vec<Field>, Vec<Field>) =
        fields(document, lexicon).into_iter().partition(|field| field.label == Label::Status);
    // Further down, a second status is more likely that of something else.
    statuses.truncate(statuses.partition_point(|field| field.rank <= Rank::Head).max(1));
    let mut reading = status_of_all(&statuses, lexicon);
    let (mut successors, mut predecessors) = (Vec::new(), Vec::new());
    for field in statuses.iter().chain(&relations) {
        for line in &field.value {
            for (label, words) in relations_in(line, field.label, lexicon) {
                let named = if is_restricted(words) { Vec::new() } else { references::listed(words) };
                if label == Label::Supersedes {
                    predecessors.extend(named);
                } else if !named.is_empty() {
                    successors.extend(named);
                    reading = Ok((Status::Superseded, line.offset));
                } else if matches!(reading, Ok((Status::Accepted, _)) | Err((Doubt::Absent, _)))
                    && !(field.rank == Rank::Body || names_nobody(words) || is_partial(words))
                {
                    reading = Err((Doubt::Successor(line::text(words)), line.offset));
                }
            }
        }
    }
    let (status, doubt, offset) = match reading {
        Ok((status, offset)) => (status, None, offset),
        Err((Doubt::Absent, offset)) => (Status::Accepted, Some(Doubt::Absent), offset),
        Err((doubt, offset)) => (Status::Other, Some(doubt), offset),
    };
    Stated { status, doubt, offset, successors, predecessors }
}

/// The first place that states a status decides, and the others have to agree.
fn status_of_all(fields: &[Field], lexicon: &Lexicon) -> Reading {
    let is_about_status = |line: &&Line| match lexicon.opening(start_of(&line.words)) {
        Some((Meaning::Label(Label::Supersedes), _)) => false,
        Some((Meaning::Label(Label::SupersededBy), after)) => !names_nobody(after),
        _ => !start_of(&line.words).is_empty(),
    };
    let mut stated = fields.iter().filter_map(|field| {
        let mut lines = field.value.iter().filter(is_about_status);
        let first = lines.next()?;
        Some((first, status_of(first, lines, lexicon)))
    });
    let Some((_, reading)) = stated.next() else {
        return Err(fields.first().map_or((Doubt::Absent, 0), |field| (Doubt::Empty, field.offset)));
    };
    let (status, offset) = reading?;
    match stated.find(|(_, other)| !other.as_ref().is_ok_and(|(other, _)| *other == status)) {
        Some((line, _)) => Err((Doubt::Contradicted { status, words: line.quote() }, line.offset)),
        None => Ok((status, offset)),
    }
}

/// The status that the lines of one place state.
fn status_of<'a>(first: &'a Line, later: impl Iterator<Item = &'a Line>, lexicon: &Lexicon) -> Reading {
    let progress =
        |line: &Line| lexicon.stage(start_of(&line.words)).map_or(u8::MAX, |(stage, _)| stage.progress());
    let mut current = (first, date_in(&first.words));
    let mut remarks = Vec::new();
    for line in later {
        let date = date_in(&line.words);
        let is_entry = (first.is_item && line.is_item)
            || opens_with_date(&line.words)
            || stage_stated(&line.words, lexicon).is_some();
        if !(is_entry && date.is_some() && current.1.is_some()) {
            remarks.push(line);
        } else if (date, progress(line)) < (current.1, progress(current.0)) {
            // In a list that runs from the newest down, the last entry is the oldest.
            return Err((Doubt::OutOfOrder(line.quote()), line.offset));
        } else {
            current = (line, date);
        }
    }
    let (current, _) = current;
    let status = first_word(current, lexicon).map_err(|doubt| (doubt, current.offset))?;
    let moves_on = |words: &&[Word]| {
        stage_stated(words, lexicon).is_some_and(|stage| stage.progress() > status.progress())
            && !is_partial(words)
    };
    for line in remarks {
        if let Some(sentence) = line::sentences(&line.words).find(moves_on) {
            return Err((Doubt::Contradicted { status, words: line::text(sentence) }, line.offset));
        }
    }
    Ok((status, current.offset))
}

/// The first word of a line, if it is a status and no other stage follows.
fn first_word(line: &Line, lexicon: &Lexicon) -> Result<Status, Doubt> {
    let known = lexicon.stage(start_of(&line.words)).filter(|(stage, _)| *stage != Status::Other);
    let (status, after) = known.ok_or_else(|| Doubt::Unknown(line.quote()))?;
    let is_other_stage = |at| lexicon.stage(&after[at..]).is_some_and(|(stage, _)| stage != status);
    if after.first().map_or(&line.end, |next| &next.before).contains('?')
        || (0..after.len()).any(is_other_stage)
    {
        Err(Doubt::Undecided(line.quote()))
    } else if status == Status::Superseded && line::sentences(after).take(1).any(is_restricted) {
        Err(Doubt::Successor(line.quote()))
    } else {
        Ok(status)
    }
}

/// The stage that a later line states, as `Withdrawn in May` does.
///
/// `Rejected designs are listed below` and `Approved by: Ann` state none.
fn stage_stated(words: &[Word], lexicon: &Lexicon) -> Option<Status> {
    let (stage, after) = lexicon.stage(start_of(words))?;
    let is_no_stage = match after {
        [by, name @ ..] if by.is(&["by"]) => name.first().is_none_or(Word::follows_colon),
        [next, ..] => {
            words.len() == after.len() + 1
                && next.before == " "
                && !next.is(PREPOSITIONS)
                && date_in(after).is_none()
        }
        [] => false,
    };
    (!is_no_stage).then_some(stage)
}

/// Each `Superseded by` or `Supersedes` on a line of a field, with the rest of its sentence.
fn relations_in<'a>(line: &'a Line, field: Label, lexicon: &Lexicon) -> Vec<(Label, &'a [Word])> {
    if field != Label::Status {
        return line::sentences(&line.words).take(1).map(|words| (field, words)).collect();
    }
    let relation = |sentence: &'a [Word]| {
        let (meaning, after) = lexicon.opening(start_of(sentence))?;
        let next = line::skip(start_of(after), |word| word.is(&["and", "but", "later", "now", "then"]));
        let is_choice = next.first().is_some_and(|word| word.before.contains(['|', '/']));
        match (meaning, lexicon.opening(next), next) {
            (Meaning::Label(label), ..) => Some((label, after)),
            // `Superseded on 3 May 2024 by 8`
            (Meaning::Stage(Status::Superseded), _, [by, named @ ..]) if by.is(&["by"]) => {
                Some((Label::SupersededBy, named))
            }
            // `Accepted (superseded by 8)`. After any other words, another decision may be the subject.
            (_, Some((Meaning::Label(label), named)), _) if !is_choice => Some((label, named)),
            _ => None,
        }
    };
    line::sentences(&line.words).filter_map(relation).filter(|(label, _)| *label != Label::Status).collect()
}

/// Whether it says "in part" or "partly".
fn is_partial(words: &[Word]) -> bool {
    words.iter().any(|word| word.is(&["partly", "partially"]))
        || words.windows(2).any(|pair| pair[0].is(&["in"]) && pair[1].is(&["part"]))
}

/// Whether less than a whole decision may be meant. "As part of" is no restriction.
fn is_restricted(words: &[Word]) -> bool {
    words.iter().any(|word| word.is(RESTRICTIONS))
        || words.windows(2).any(|pair| !pair[0].is(&["as"]) && pair[1].is(&["part"]))
}

fn names_nobody(words: &[Word]) -> bool {
    NOBODY.contains(&&*line::text(words).to_lowercase())
}
