//! Which of yesterday's clauses is which of today's. `Old` is the index of a ledger's entry, or of a clause
//! in an earlier revision.
//!
//! Each pass looks only at what is still unpaired.
//!
//! | Pass | Pairs those with                              | Finds                           |
//! | ---- | --------------------------------------------- | ------------------------------- |
//! | 1    | The same wording, file and headings           | What did not change             |
//! | 2    | The same wording and headings                 | A renamed file                  |
//! | 3    | The same wording, file and nearest heading    | A renamed heading further up    |
//! | 4    | The same wording                              | Any other move                  |
//! | 5    | Enough words in common, the likest pair first | A rewording, a split or a merge |
//!
//! A pair from passes 2 to 4 has moved if its old section is gone, and keeps its verdict. If that section is still
//! there, the clause has left the place where it was judged, so it has changed, as has every pair from pass 5.
//!
//! Identical clauses, called twins, pair in their order. Passes 2 and 3 take them only if there are equally many on
//! both sides. If one has gone and their verdicts differed, nobody can know which, so the rest are ambiguous.

mod reword;
#[cfg(test)]
mod tests;

use std::hash::Hash;

use foldhash::{HashMap, HashSet};

use crate::base::diff::{self, WordChange};
use crate::base::index::{Index, TiSlice, TiVec};
use crate::base::path::FilePath;
use crate::base::{ClauseIndex, Text, Wording};
use crate::sources::ledger::Entry;
use crate::sources::standard::{Clause, Standards};

/// A clause as far as pairing looks at it.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Side<'a> {
    pub location: Location<'a>,
    pub wording: &'a Wording,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Location<'a> {
    pub file: &'a FilePath,
    /// The titles of the headings above, outermost first.
    pub section: &'a [Text],
}

pub struct Pairing<Old> {
    /// For each new clause, the old one that it continues.
    pub partners: TiVec<ClauseIndex, Option<Partner<Old>>>,
    /// The old clauses that nothing continues.
    pub gone: Vec<Old>,
    /// Identical clauses that differed in their verdicts, and are now fewer.
    pub ambiguous: Vec<Twins<Old>>,
    /// For a changed clause, the gone ones whose words it has taken in.
    pub merged: HashMap<ClauseIndex, Vec<Old>>,
    /// For a new clause without a partner, the old one whose words it has.
    pub split: HashMap<ClauseIndex, Old>,
}

#[derive(Clone, Copy)]
pub struct Partner<Old> {
    pub old: Old,
    pub how: Match,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Match {
    Same,
    /// The same wording, and its old section is gone.
    Moved,
    /// Another wording, or it left a section that is still there.
    Changed,
    Ambiguous,
}

/// The old and the new clauses that one pass cannot tell apart, each in their order.
pub struct Twins<Old> {
    pub old: Vec<Old>,
    pub new: Vec<ClauseIndex>,
}

/// When the old and new clauses with one key pair up.
#[derive(Clone, Copy, PartialEq, Eq)]
enum When {
    Always,
    EquallyMany,
}

struct Pairer<'a, Old> {
    old: &'a TiSlice<Old, Side<'a>>,
    new: TiVec<ClauseIndex, Side<'a>>,
    is_taken: TiVec<Old, bool>,
    /// Every section that exists today.
    locations: HashSet<Location<'a>>,
    are_alike: &'a dyn Fn(Old, Old) -> bool,
    pairing: Pairing<Old>,
}

/// `are_alike` says whether it is all the same which of two old twins survives.
pub fn pair<Old: Index>(
    old: &TiSlice<Old, Side<'_>>,
    today: &Standards,
    are_alike: &dyn Fn(Old, Old) -> bool,
) -> Pairing<Old>
where
    usize: From<Old>,
{
    let new = Side::of_all(today);
    if old.raw == new.raw[..] {
        return Pairing::of(old.keys().map(|old| Some(Partner { old, how: Match::Same })).collect());
    }
    let mut pairer = Pairer {
        old,
        is_taken: vec![false; old.len()].into(),
        locations: headed_locations(today).chain(new.iter().map(|side| side.location)).collect(),
        are_alike,
        pairing: Pairing::of(vec![None; new.len()].into()),
        new,
    };
    pairer.pair_equal(When::Always, |side| side);
    // A renamed file, then a renamed heading further up, then any other move.
    pairer.pair_equal(When::EquallyMany, |side| (side.wording, side.location.section));
    pairer.pair_equal(When::EquallyMany, |side| (side.wording, side.location.file, side.location.title()));
    pairer.pair_equal(When::Always, |side| side.wording);
    pairer.pair_reworded();
    Pairing { gone: pairer.free_old().collect(), ..pairer.pairing }
}

fn headed_locations(standards: &Standards) -> impl Iterator<Item = Location<'_>> {
    standards.documents.iter().flat_map(|document| {
        let file = document.source.path();
        document.content.sections.iter().map(move |section| Location { file, section: &section.path })
    })
}

impl<'a> Side<'a> {
    pub fn of(clause: &'a Clause, file: &'a FilePath) -> Self {
        Self { location: Location { file, section: &clause.section.path }, wording: &clause.wording }
    }

    pub fn of_all(standards: &'a Standards) -> TiVec<ClauseIndex, Self> {
        standards.clauses.iter().map(|clause| Self::of(clause, standards.file_of(clause))).collect()
    }

    pub fn of_entry(entry: &'a Entry) -> Self {
        Self { location: Location { file: &entry.file, section: &entry.section }, wording: &entry.wording }
    }
}

impl<'a> Location<'a> {
    pub fn title(self) -> Option<&'a Text> {
        self.section.last()
    }

    /// The section around it. Around the outermost headings is the file.
    pub fn parent(self) -> Option<Self> {
        self.section.split_last().map(|(_, above)| Self { section: above, ..self })
    }
}

/// `STANDARD.md › Kilns › Lids`
impl std::fmt::Display for Location<'_> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(self.file.as_str())?;
        self.section.iter().try_for_each(|title| write!(f, " › {title}"))
    }
}

impl<Old> Pairing<Old> {
    fn of(partners: TiVec<ClauseIndex, Option<Partner<Old>>>) -> Self {
        Self {
            partners,
            gone: Vec::new(),
            ambiguous: Vec::new(),
            merged: HashMap::default(),
            split: HashMap::default(),
        }
    }
}

impl<'a, Old: Index> Pairer<'a, Old>
where
    usize: From<Old>,
{
    fn free_old(&self) -> impl Iterator<Item = Old> {
        self.old.keys().filter(|old| !self.is_taken[*old])
    }

    fn free_new(&self) -> impl Iterator<Item = ClauseIndex> {
        self.new.keys().filter(|new| self.is_free(*new))
    }

    fn is_free(&self, new: ClauseIndex) -> bool {
        self.pairing.partners[new].is_none()
    }

    fn take(&mut self, old: Old, new: ClauseIndex, how: Match) {
        self.is_taken[old] = true;
        self.pairing.partners[new] = Some(Partner { old, how });
    }

    /// One pass: the free clauses with equal keys pair up in their order.
    fn pair_equal<Key: Hash + Eq>(&mut self, when: When, key: impl Fn(Side<'a>) -> Key) {
        for twins in self.free_by(key) {
            if !twins.new.is_empty() && (when == When::Always || twins.old.len() == twins.new.len()) {
                self.pair_in_order(twins, when);
            }
        }
    }

    fn free_by<Key: Hash + Eq>(&self, key: impl Fn(Side<'a>) -> Key) -> Vec<Twins<Old>> {
        let mut groups = Vec::new();
        let mut positions = HashMap::default();
        for old in self.free_old() {
            let position = *positions.entry(key(self.old[old])).or_insert_with(|| {
                groups.push(Twins { old: Vec::new(), new: Vec::new() });
                groups.len() - 1
            });
            groups[position].old.push(old);
        }
        for new in self.free_new() {
            if let Some(position) = positions.get(&key(self.new[new])) {
                groups[*position].new.push(new);
            }
        }
        groups
    }

    fn pair_in_order(&mut self, twins: Twins<Old>, when: When) {
        let verdicts_differ = twins.old.windows(2).any(|pair| !(self.are_alike)(pair[0], pair[1]));
        let is_ambiguous = verdicts_differ && twins.old.len() > twins.new.len();
        // Twins from sections that were all renamed are paired by order alone, which a person has to confirm.
        let title = |old: Old| self.old[old].location.title();
        let titles_differ = twins.old.windows(2).any(|pair| title(pair[0]) != title(pair[1]));
        let is_guess = verdicts_differ && titles_differ && when == When::Always;
        for (&old, &new) in twins.old.iter().zip(&twins.new) {
            let was_in = self.old[old].location;
            let how = if is_ambiguous {
                Match::Ambiguous
            } else if was_in == self.new[new].location {
                Match::Same
            } else if is_guess || self.locations.contains(&was_in) {
                Match::Changed
            } else {
                Match::Moved
            };
            self.take(old, new, how);
        }
        if is_ambiguous {
            // Nobody knows which of them went, so none counts as gone.
            for old in &twins.old {
                self.is_taken[*old] = true;
            }
            self.pairing.ambiguous.push(twins);
        }
    }
}

// What differs between two locations.

/// It leaves out the headings below the difference, so it is equal for all clauses under one renamed heading.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Relocation<'a> {
    pub old_file: &'a FilePath,
    pub new_file: &'a FilePath,
    /// The headings above the difference. None if only the file differs.
    pub above: &'a [Text],
    pub old_titles: &'a [Text],
    pub new_titles: &'a [Text],
}

impl<'a> Relocation<'a> {
    pub fn between(was: Location<'a>, now: Location<'a>) -> Self {
        let mut old = was.section;
        let mut new = now.section;
        while let ([old_rest @ .., old_last], [new_rest @ .., new_last]) = (old, new)
            && old_last == new_last
        {
            old = old_rest;
            new = new_rest;
        }
        let same = old.iter().zip(new).take_while(|(old, new)| old == new).count();
        Self {
            old_file: was.file,
            new_file: now.file,
            above: &new[..same],
            old_titles: &old[same..],
            new_titles: &new[same..],
        }
    }
}

// Which changed clauses go back to one edit.
//
// A stem is context to the bullets below it, and a cell is part of its row and of the sentence above the table. The
// clause that holds the others comes first, and its word diff shows their edits too.

/// What stands between the cells of a row, and between the items that make one stem.
const SEPARATORS: [char; 2] = ['|', '•'];
/// Wherever a clause can end.
const STOPS: [char; 9] = ['.', '!', '?', ';', ':', '。', '！', '？', '：'];
/// What can close a sentence after its stop.
const CLOSERS: [char; 7] = [' ', ')', ']', '"', '”', '\'', '’'];

/// A cell or a sentence of a part of the wording that went or came. It is the same in every clause that holds it.
type Phrase<'a> = (WordChange, &'a str);

/// All that differs in one clause.
struct Edit<'a> {
    phrases: HashSet<Phrase<'a>>,
    /// Without this, a bullet that has lost its stem would pass for a part of that stem's rewording.
    kinds: HashSet<WordChange>,
}

/// The changed clauses so far whose edits no earlier one shows. `Name` is how the caller knows a clause.
pub struct Edits<'a, Name> {
    shown: Vec<(Name, Edit<'a>)>,
    /// For each phrase, the position in `shown` of the first clause that has it.
    first_with: HashMap<Phrase<'a>, usize>,
}

impl<'a, Name: Copy> Edits<'a, Name> {
    pub fn new() -> Self {
        Self { shown: Vec::new(), first_with: HashMap::default() }
    }

    /// The earlier clause whose word diff shows every edit of this one, or else this one. Call it in document order.
    pub fn shown_by(&mut self, name: Name, old: &'a Wording, new: &'a Wording) -> Name {
        let edit = Edit::between(old, new);
        // Two candidates keep the work linear. A miss only shows an edit twice.
        let earliest = edit.phrases.iter().filter_map(|phrase| self.first_with.get(phrase)).max();
        let latest = self.shown.last().filter(|_| earliest.is_some());
        let mut candidates = earliest.map(|position| &self.shown[*position]).into_iter().chain(latest);
        if let Some((earlier, _)) = candidates.find(|(_, shown)| shown.holds(&edit)) {
            return *earlier;
        }
        for phrase in &edit.phrases {
            self.first_with.entry(*phrase).or_insert(self.shown.len());
        }
        self.shown.push((name, edit));
        name
    }
}

impl<'a> Edit<'a> {
    fn between(old: &'a Wording, new: &'a Wording) -> Self {
        let old: Vec<&str> = old.parts().collect();
        let new: Vec<&str> = new.parts().collect();
        let mut phrases = HashSet::default();
        let mut kinds = HashSet::default();
        for (change, &part) in diff::differing(&old, &new) {
            let pieces = part.split(SEPARATORS).flat_map(|cell| cell.split(STOPS));
            let trimmed = pieces.map(|piece| piece.trim_matches(CLOSERS)).filter(|piece| !piece.is_empty());
            phrases.extend(trimmed.map(|piece| (change, piece)));
            kinds.insert(change);
        }
        Self { phrases, kinds }
    }

    fn holds(&self, other: &Self) -> bool {
        self.kinds == other.kinds && other.phrases.is_subset(&self.phrases)
    }
}
