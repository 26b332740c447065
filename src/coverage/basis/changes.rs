//! What has changed under the verdicts: one change for each section, file, check, test or ruling, and in it the
//! sentences or lines that differ.

use foldhash::HashMap;
use similar::{Algorithm, DiffTag};

use super::{Basis, Content, Detail, Held, Part, Passage, Piece, State};
use crate::base::finding::Code;
use crate::base::index::TiSlice;
use crate::base::phrase::shorten;
use crate::base::text::fold;
use crate::base::{Checksum, ClauseIndex, RulingIndex, Text};
use crate::coverage::{JoinedClause, JoinedRuling};
use crate::sources::ledger::{Hint, Ledger, PartKind, PartName};

/// In characters: enough to know a paragraph by.
const OPENING_WORDS: usize = 40;
/// A check's fields and a ruling are short, and worth a word diff.
const LONGEST_FIELD: usize = 400;
/// A longer file is not worth the room that a mark for each line takes.
const MOST_PIECES: usize = 1_000;

/// What one `accept` settles.
pub struct Change<'a> {
    pub code: Code,
    /// What `accept` calls it.
    pub name: Text,
    /// A section may have changed as surroundings, as a reference and in several terms at once.
    pub parts: Vec<Held<'a>>,
    pub at_stake: Vec<ClauseIndex>,
}

/// Some passages as they were, and what stands in their place.
pub struct Hunk {
    pub gone: Vec<Hint>,
    pub came: Vec<Passage>,
    /// The passage below, or else above, which shows where something went.
    pub beside: Option<Passage>,
}

/// In the order of the standards.
pub fn changes<'a>(
    basis: &Basis<'a>,
    ledger: &Ledger,
    clauses: &TiSlice<ClauseIndex, JoinedClause<'a>>,
    rulings: &TiSlice<RulingIndex, JoinedRuling<'a>>,
) -> Vec<Change<'a>> {
    let mut changes: Vec<Change<'a>> = Vec::new();
    let mut positions = HashMap::default();
    let mut add = |held: &Held<'a>, clause: Option<ClauseIndex>| {
        let (code, name) = basis.change_of(held);
        let position = *positions.entry((code, name.clone())).or_insert(changes.len());
        if position == changes.len() {
            changes.push(Change { code, name, parts: Vec::new(), at_stake: Vec::new() });
        }
        let change = &mut changes[position];
        if change.parts.iter().all(|other| other.name() != held.name()) {
            change.parts.push(held.clone());
        }
        change.at_stake.extend(clause.filter(|clause| change.at_stake.last() != Some(clause)));
    };
    // A ruling that is no longer in force has a finding of its own.
    let is_out_of_force = |held: &Held<'_>| matches!(held.part, Some(Part { content: Content::Ruling(ruling), .. }) if !rulings[ruling].is_in_force());
    let mut shows_change = HashMap::default();
    for (index, clause) in clauses.iter_enumerated() {
        for held in clause.basis.iter().filter(|held| held.state == State::Changed && !is_out_of_force(held))
        {
            // New wording brings new links and terms, which its own finding shows. Only an edit of a part is one more.
            let is_edited = || {
                held.stamp.is_some_and(|stamp| stamp.part == *held.name())
                    && !held.hunks(basis, ledger).is_empty()
            };
            if !clause.has_pending_wording()
                || *shows_change
                    .entry(held.stamp.map(|stamp| (&stamp.part, held.name())))
                    .or_insert_with(is_edited)
            {
                add(held, Some(index));
            }
        }
    }
    for (index, ruling) in rulings.iter_enumerated().filter(|(_, ruling)| ruling.is_in_force()) {
        let part = basis.ruling(index);
        if ruling.records.iter().any(|record| record.digest != Some(basis.digest(&part))) {
            add(&Held { state: State::Changed, ..Held::unjudged(part) }, None);
        }
    }
    changes
}

impl Basis<'_> {
    /// The code of the finding about a changed part, and what `accept` calls it.
    pub fn change_of(&self, held: &Held<'_>) -> (Code, Text) {
        let PartName { kind, name } = held.name();
        let code = match kind {
            PartKind::Section
            | PartKind::Subsections
            | PartKind::Reference
            | PartKind::Term
            | PartKind::File => Code::ChangedContext,
            PartKind::Check => Code::ChangedCheck,
            PartKind::Test => Code::ChangedTest,
            PartKind::Guard => Code::ChangedGuard,
            PartKind::Ruling => Code::ChangedRuling,
        };
        let section = held
            .part
            .as_ref()
            .filter(|_| *kind == PartKind::Term)
            .and_then(|term| self.sections_of(term).pop());
        (code, section.map_or(name, |section| &self.outline.sections[section].name).clone())
    }
}

impl Change<'_> {
    /// Whether `accept` takes it by this name: its own, a part's, a subsection's, a file's or a test's own.
    pub fn answers_to(&self, name: &str, basis: &Basis<'_>) -> bool {
        let section = basis.section_named(name);
        let holds_section =
            |part: &Part<'_>| section.is_some_and(|section| basis.sections_of(part).contains(&section));
        *self.name == *name
            || self
                .parts
                .iter()
                .any(|held| held.name().answers_to(name) || held.part.as_ref().is_some_and(holds_section))
    }
}

impl Held<'_> {
    /// The top of a document is in every basis, but is worth naming only if something stands there. Subsections go
    /// by the name of their section.
    pub fn is_shown(&self) -> bool {
        let is_top = self.name().kind == PartKind::Section && self.name().name.ends_with('#');
        match self.state {
            State::Changed => true,
            State::Unread => false,
            _ => self.name().kind != PartKind::Subsections && (!is_top || self.stamp.is_some()),
        }
    }

    /// Today's name, or else the one on record.
    pub fn name(&self) -> &PartName {
        static NONE: std::sync::LazyLock<PartName> = std::sync::LazyLock::new(|| PartKind::File.named(""));
        self.part.as_ref().map(|part| &part.name).or(self.stamp.map(|stamp| &stamp.part)).unwrap_or(&NONE)
    }

    /// How it differs from what the ledger shows of it. It is empty if the ledger shows nothing.
    pub fn hunks(&self, basis: &Basis<'_>, ledger: &Ledger) -> Vec<Hunk> {
        let lines = match ledger.part(self.stamp.map_or(self.name(), |stamp| &stamp.part)) {
            Some(record) => &record.lines[..],
            None if self.name().kind == PartKind::Subsections => &[],
            None => return Vec::new(),
        };
        hunks(lines, &self.passages(basis))
    }

    /// As it reads today, sentence by sentence. One that is gone has none.
    pub fn passages(&self, basis: &Basis<'_>) -> Vec<Passage> {
        self.part.as_ref().map(|part| basis.passages(part, Detail::Pieces)).unwrap_or_default()
    }
}

/// What the ledger keeps of a part's passages.
pub fn hints(kind: PartKind, passages: &[Passage]) -> Vec<Hint> {
    let longest =
        if matches!(kind, PartKind::Check | PartKind::Ruling) { LONGEST_FIELD } else { OPENING_WORDS };
    let hint = |passage: &Passage| {
        let is_code = kind == PartKind::Check && !passage.pieces.is_empty();
        Hint {
            words: shorten(&fold(&passage.words), if is_code { OPENING_WORDS } else { longest }).into_owned(),
            ..passage.hint()
        }
    };
    passages.iter().map(hint).collect()
}

pub fn hunks(old: &[Hint], today: &[Passage]) -> Vec<Hunk> {
    let before: Vec<u16> = old.iter().map(|hint| hint.whole).collect();
    let after: Vec<u16> = today.iter().map(Passage::mark).collect();
    let steps = similar::capture_diff_slices(Algorithm::Myers, &before, &after);
    let hunk = |step: similar::DiffOp| Hunk {
        gone: old[step.old_range()].to_vec(),
        came: today[step.new_range()].to_vec(),
        beside: today.get(step.new_range().end).or(today.last()).cloned(),
    };
    steps.into_iter().filter(|step| step.tag() != DiffTag::Equal).map(hunk).collect()
}

impl Passage {
    /// With all its words.
    pub fn hint(&self) -> Hint {
        let pieces = self
            .pieces
            .iter()
            .map(|piece| piece.mark)
            .filter(|_| (2..=MOST_PIECES).contains(&self.pieces.len()));
        Hint { whole: self.mark(), pieces: pieces.collect(), words: self.words.clone() }
    }

    fn mark(&self) -> u16 {
        Checksum::of([self.compared.as_str()]).shortened()
    }
}

impl Hunk {
    /// The sentences or lines that are new, each with its passage; and where some went with none in their place, the
    /// one that is there now, with their number.
    pub fn pieces(&self) -> Vec<(&Passage, &Piece, usize)> {
        let before: Vec<u16> = self.gone.iter().flat_map(|hint| &hint.pieces).copied().collect();
        let today: Vec<_> = self
            .came
            .iter()
            .flat_map(|passage| passage.pieces.iter().map(move |piece| (passage, piece)))
            .collect();
        let after: Vec<u16> = today.iter().map(|(_, piece)| piece.mark).collect();
        let mut pieces = Vec::new();
        for step in similar::capture_diff_slices(Algorithm::Myers, &before, &after) {
            match step.tag() {
                DiffTag::Equal => {}
                DiffTag::Delete => pieces.extend(
                    today
                        .get(step.new_range().start)
                        .or(today.last())
                        .map(|(passage, piece)| (*passage, *piece, step.old_range().len())),
                ),
                DiffTag::Insert | DiffTag::Replace => pieces
                    .extend(today[step.new_range()].iter().map(|(passage, piece)| (*passage, *piece, 0))),
            }
        }
        pieces
    }
}
