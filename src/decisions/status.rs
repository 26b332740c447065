//! A decision's status, its successors and its predecessors, from what its fields say.

use serde::Serialize;

use super::fields::{Field, fields};
use super::lexicon::{Label, Lexicon};
use super::references::{self, Reference};
use super::setting::Rank;
use super::statements::{Reader, Statement, sentences};
use crate::document::Document;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "cli", derive(schemars::JsonSchema))]
#[serde(rename_all = "lowercase")]
pub enum Status {
    Accepted,
    Proposed,
    Rejected,
    Deprecated,
    Superseded,
    Other,
}

/// Why a status may not be the one that its authors mean.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Doubt {
    Absent,
    /// With the words that stand in its place.
    Unknown(String),
    StruckOut,
    /// It is offered as a choice, or has a question mark.
    Undecided,
    /// With what else the record says.
    Contradicted(String),
}

/// The statuses in the order in which a decision can pass through them.
const LIFE: [Status; 5] =
    [Status::Proposed, Status::Accepted, Status::Rejected, Status::Deprecated, Status::Superseded];

pub(super) struct Stated {
    pub reading: Reading,
    pub successors: Vec<Reference>,
    pub predecessors: Vec<Reference>,
}

#[derive(Clone)]
pub(super) struct Reading {
    pub status: Status,
    pub doubt: Option<Doubt>,
    pub offset: usize,
}

/// All that the status says in one place, each statement with its offset.
struct Passage {
    rank: Rank,
    statements: Vec<(Statement, usize)>,
}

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
}

pub(super) fn read(document: &Document, lexicon: &Lexicon) -> Stated {
    let (mut of_status, relations): (Vec<Field>, Vec<Field>) =
        fields(document, lexicon).into_iter().partition(|field| field.label == Label::Status);
    of_status.sort_by_key(|field| field.rank);
    let passages: Vec<Passage> =
        of_status.chunk_by(|a, b| a.rank == b.rank).map(|fields| Passage::of(fields, lexicon)).collect();
    let mut readings = passages.iter().filter_map(|passage| Some((passage, passage.reading()?)));
    let (first, mut reading) = match readings.next() {
        Some((passage, reading)) => (Some(passage), reading),
        None => (None, Reading { status: Status::Accepted, doubt: Some(Doubt::Absent), offset: 0 }),
    };
    // Further down, a status is more likely that of something else.
    let contrary =
        readings.find(|(passage, other)| passage.rank <= Rank::Head && other.status != reading.status);
    if let Some((passage, other)) = contrary {
        reading.doubt.get_or_insert(Doubt::Contradicted(passage.words_of(other.status)));
    }

    let mut successors: Vec<Reference> = first.into_iter().flat_map(Passage::successors).collect();
    let mut predecessors: Vec<Reference> = passages.iter().flat_map(Passage::predecessors).collect();
    for Field { label, value, offset, .. } in relations {
        let Some(sentence) = sentences(&value, lexicon).into_iter().next() else { continue };
        if label == Label::Supersedes {
            predecessors.extend(references::predecessors(sentence));
        } else if let named @ [_, ..] = references::successors(sentence).as_slice()
            && !references::is_partial(sentence)
        {
            successors.extend_from_slice(named);
            reading = Reading { status: Status::Superseded, doubt: None, offset };
        }
    }
    Stated { reading, successors, predecessors }
}

impl Passage {
    fn of(fields: &[Field], lexicon: &Lexicon) -> Self {
        let mut reader = Reader::new(lexicon);
        let mut statements = Vec::new();
        for field in fields {
            statements
                .extend(reader.read(&field.value).into_iter().map(|statement| (statement, field.offset)));
        }
        Self { rank: fields.first().map_or(Rank::Head, |field| field.rank), statements }
    }

    /// None if nothing is said about the status, as in a section that only names a predecessor.
    fn reading(&self) -> Option<Reading> {
        // Where a history is told, in whatever order, the status is the one that comes last in a decision's life.
        let latest = LIFE
            .into_iter()
            .rev()
            .find_map(|status| Some((status, self.offset_of(&Statement::Status(status))?)));
        if let Some((status, offset)) = latest {
            return Some(Reading { status, doubt: self.doubt_about(status), offset });
        }
        let unknown = self.statements.iter().find_map(|(statement, offset)| match statement {
            Statement::Unknown(words) | Statement::Prose(words) => {
                Some((Doubt::Unknown(words.clone()), *offset))
            }
            _ => None,
        });
        let (doubt, offset) =
            unknown.or_else(|| Some((Doubt::StruckOut, self.offset_of(&Statement::Struck)?)))?;
        Some(Reading { status: Status::Other, doubt: Some(doubt), offset })
    }

    fn doubt_about(&self, status: Status) -> Option<Doubt> {
        if self.offset_of(&Statement::Undecided).is_some() {
            return Some(Doubt::Undecided);
        }
        // Either of these two can follow the other.
        let says = |status| self.offset_of(&Statement::Status(status)).is_some();
        if says(Status::Accepted) && says(Status::Rejected) {
            let other = if status == Status::Rejected { Status::Accepted } else { Status::Rejected };
            return Some(Doubt::Contradicted(other.name().to_owned()));
        }
        let can_change = matches!(status, Status::Proposed | Status::Accepted);
        self.unknown_words().filter(|_| can_change).map(Doubt::Contradicted)
    }

    fn words_of(&self, status: Status) -> String {
        self.unknown_words().filter(|_| status == Status::Other).unwrap_or_else(|| status.name().to_owned())
    }

    fn unknown_words(&self) -> Option<String> {
        self.statements.iter().find_map(|(statement, _)| match statement {
            Statement::Unknown(words) => Some(words.clone()),
            _ => None,
        })
    }

    fn offset_of(&self, wanted: &Statement) -> Option<usize> {
        self.statements.iter().rev().find(|(statement, _)| statement == wanted).map(|(_, offset)| *offset)
    }

    fn successors(&self) -> impl Iterator<Item = Reference> {
        self.statements.iter().filter_map(|(statement, _)| match statement {
            Statement::SupersededBy(reference) => Some(reference.clone()),
            _ => None,
        })
    }

    fn predecessors(&self) -> impl Iterator<Item = Reference> {
        self.statements.iter().filter_map(|(statement, _)| match statement {
            Statement::Supersedes(reference) => Some(reference.clone()),
            _ => None,
        })
    }
}
