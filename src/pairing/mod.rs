//! Which of yesterday's clauses is which of today's.

mod reword;

use std::hash::Hash;

use foldhash::{HashMap, HashSet};

use crate::ledger::Entry;
use crate::path::FilePath;
use crate::standard::{Clause, Standards};
use crate::vocabulary::{Text, Wording};

/// A clause as far as pairing looks at it: a ledger's entry, or a clause of any revision.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Side<'a> {
    pub file: &'a FilePath,
    pub section: &'a [Text],
    pub wording: &'a Wording,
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

#[derive(Default)]
pub struct Pairing {
    /// For each new clause, the old one that it continues.
    pub partners: Vec<Option<(usize, Match)>>,
    /// The old clauses that nothing continues.
    pub gone: Vec<usize>,
    pub twins: Vec<Twins>,
    /// For a changed clause, the gone ones whose words it has taken in.
    pub merged: HashMap<usize, Vec<usize>>,
    /// For a new clause without a partner, the old one whose words it has.
    pub split: HashMap<usize, usize>,
}

/// Identical clauses that differed in their verdicts, and are now fewer.
pub struct Twins {
    pub old: Vec<usize>,
    pub new: Vec<usize>,
}

/// When the old and new clauses with one key pair up, in their order.
#[derive(Clone, Copy, PartialEq, Eq)]
enum When {
    Always,
    EquallyMany,
}

struct Pairer<'a> {
    old: &'a [Side<'a>],
    new: Vec<Side<'a>>,
    is_taken: Vec<bool>,
    sections: HashSet<(&'a FilePath, &'a [Text])>,
    are_alike: &'a dyn Fn(usize, usize) -> bool,
    pairing: Pairing,
}

impl<'a> Side<'a> {
    pub fn of(clause: &'a Clause, standards: &'a Standards) -> Self {
        Self { file: standards.file_of(clause), section: &clause.section.path, wording: &clause.wording }
    }

    pub fn of_entry(entry: &'a Entry) -> Self {
        Self { file: &entry.file, section: &entry.section, wording: &entry.wording }
    }

    fn location(&self) -> (&'a FilePath, &'a [Text]) {
        (self.file, self.section)
    }
}

/// `are_alike` says whether it matters which of two old twins survives.
pub fn pair(old: &[Side<'_>], today: &Standards, are_alike: &dyn Fn(usize, usize) -> bool) -> Pairing {
    let new: Vec<Side<'_>> = today.clauses.iter().map(|clause| Side::of(clause, today)).collect();
    if old == new {
        return Pairing {
            partners: (0..old.len()).map(|index| Some((index, Match::Same))).collect(),
            ..Pairing::default()
        };
    }
    let headed = today.documents.iter().flat_map(|document| {
        document.sections.iter().map(|section| (document.source.path(), section.path.as_slice()))
    });
    let sections = headed.chain(new.iter().map(Side::location)).collect();
    let pairing = Pairing { partners: vec![None; new.len()], ..Pairing::default() };
    let mut pairer = Pairer { old, new, is_taken: vec![false; old.len()], sections, are_alike, pairing };
    pairer.pair_equal(When::Always, |side| side);
    // A renamed file, then a renamed heading further up, then any other move.
    pairer.pair_equal(When::EquallyMany, |side| (side.wording, side.section));
    pairer.pair_equal(When::EquallyMany, |side| (side.wording, side.file, side.section.last()));
    pairer.pair_equal(When::Always, |side| side.wording);
    pairer.pair_reworded();
    pairer.pairing.gone = pairer.free_old().collect();
    pairer.pairing
}

impl<'a> Pairer<'a> {
    fn free_old(&self) -> impl Iterator<Item = usize> {
        (0..self.old.len()).filter(|old| !self.is_taken[*old])
    }

    fn free_new(&self) -> impl Iterator<Item = usize> {
        (0..self.new.len()).filter(|new| self.pairing.partners[*new].is_none())
    }

    fn take(&mut self, old: usize, new: usize, how: Match) {
        self.is_taken[old] = true;
        self.pairing.partners[new] = Some((old, how));
    }

    fn pair_equal<K: Hash + Eq>(&mut self, when: When, key: impl Fn(Side<'a>) -> K) {
        let (mut groups, mut positions) = (Vec::<Twins>::new(), HashMap::<K, usize>::default());
        for old in self.free_old() {
            let position = *positions.entry(key(self.old[old])).or_insert(groups.len());
            groups.extend((position == groups.len()).then(|| Twins { old: Vec::new(), new: Vec::new() }));
            groups[position].old.push(old);
        }
        for new in self.free_new() {
            positions
                .get(&key(self.new[new]))
                .into_iter()
                .for_each(|position| groups[*position].new.push(new));
        }
        let can_pair = |group: &Twins| {
            !group.new.is_empty() && (when == When::Always || group.old.len() == group.new.len())
        };
        for group in groups.into_iter().filter(can_pair) {
            let differ = group.old.windows(2).any(|pair| !(self.are_alike)(pair[0], pair[1]));
            let is_ambiguous = differ && group.old.len() > group.new.len();
            // Twins from sections that were all renamed are paired by order alone, which a person has to confirm.
            let title = |old: &usize| self.old[*old].section.last();
            let is_guess = differ
                && when == When::Always
                && group.old.windows(2).any(|pair| title(&pair[0]) != title(&pair[1]));
            for (old, new) in group.old.iter().copied().zip(group.new.iter().copied()) {
                let how = match self.old[old].location() {
                    _ if is_ambiguous => Match::Ambiguous,
                    location if location == self.new[new].location() => Match::Same,
                    location if is_guess || self.sections.contains(&location) => Match::Changed,
                    _ => Match::Moved,
                };
                self.take(old, new, how);
            }
            if is_ambiguous {
                group.old.iter().for_each(|old| self.is_taken[*old] = true);
                self.pairing.twins.push(group);
            }
        }
    }
}
