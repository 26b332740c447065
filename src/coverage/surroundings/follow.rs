//! Which of today's sections each record is of. A renamed section is known by its clauses.

use std::cmp::Reverse;

use foldhash::{HashMap, HashSet};

use super::{Outline, OutlineIndex};
use crate::base::index::{Index, TiSlice, TiVec};
use crate::base::{ClauseIndex, RecordIndex};
use crate::coverage::pairing::{Location, Pairing, Side};
use crate::sources::ledger::SurroundingsRecord;

/// The standards as the ledger, or an earlier revision, has them.
pub struct Past<'a> {
    pub records: &'a TiSlice<RecordIndex, SurroundingsRecord>,
    /// For each of today's clauses, what it was.
    pub clauses: TiVec<ClauseIndex, Option<Side<'a>>>,
    /// The clauses that nothing continues.
    pub gone: Vec<Side<'a>>,
}

pub struct Following<'a> {
    /// For each of today's sections, its records. A merge can leave more than one.
    pub records: TiVec<OutlineIndex, Vec<RecordIndex>>,
    /// The records whose sections are gone.
    pub vanished: Vec<RecordIndex>,
    renamed: HashMap<Location<'a>, OutlineIndex>,
}

/// A guess that a location which is gone has become a section of today.
type Renaming<'a> = (Location<'a>, OutlineIndex);

impl<'a> Past<'a> {
    pub fn new<Old: Index>(
        records: &'a TiSlice<RecordIndex, SurroundingsRecord>,
        pairing: &Pairing<Old>,
        side: impl Fn(Old) -> Side<'a>,
    ) -> Self {
        Self {
            records,
            clauses: pairing
                .partners
                .iter()
                .map(|partner| partner.map(|partner| side(partner.old)))
                .collect(),
            gone: pairing.gone.iter().map(|old| side(*old)).collect(),
        }
    }

    /// As before the first record, when every clause is new.
    pub fn none(today: &crate::sources::standard::Standards) -> Self {
        Self {
            records: TiSlice::from_ref(&[]),
            clauses: vec![None; today.clauses.len()].into(),
            gone: Vec::new(),
        }
    }

    pub fn location(&self, record: RecordIndex) -> Location<'a> {
        let record = &self.records[record];
        Location { file: &record.file, section: &record.section }
    }
}

impl<'a> Following<'a> {
    pub fn new(outline: &Outline<'_>, past: &Past<'a>) -> Self {
        let renamed = renamed(outline, past);
        let mut records: TiVec<OutlineIndex, Vec<RecordIndex>> =
            vec![Vec::new(); outline.sections.len()].into();
        let mut vanished = Vec::new();
        for record in past.records.keys() {
            match find(outline, &renamed, past.location(record)) {
                Some(section) => records[section].push(record),
                None => vanished.push(record),
            }
        }
        Self { records, vanished, renamed }
    }

    /// The section that an old location is today.
    pub fn find(&self, outline: &Outline<'_>, old: Location<'_>) -> Option<OutlineIndex> {
        find(outline, &self.renamed, old)
    }

    /// The innermost section around an old location that is still there, with its own old location.
    pub fn survivor<'l>(
        &self,
        outline: &Outline<'_>,
        old: Location<'l>,
    ) -> Option<(Location<'l>, OutlineIndex)> {
        old.lineage().find_map(|above| Some((above, self.find(outline, above)?)))
    }
}

fn find<'l>(
    outline: &Outline<'_>,
    renamed: &HashMap<Location<'l>, OutlineIndex>,
    old: Location<'l>,
) -> Option<OutlineIndex> {
    outline.find(old).or_else(|| renamed.get(&old).copied())
}

/// A section that is on record under its own name, or is the new name of another, is the new name of no other.
fn renamed<'a>(outline: &Outline<'_>, past: &Past<'a>) -> HashMap<Location<'a>, OutlineIndex> {
    let mut taken = HashSet::default();
    let mut lost = Vec::new();
    for old in past.records.keys().map(|record| past.location(record)) {
        match outline.find(old) {
            Some(section) => _ = taken.insert(section),
            None => lost.push(old),
        }
    }
    let mut renamed = HashMap::default();
    for (old, section) in by_their_clauses(outline, past) {
        if !renamed.contains_key(&old) && taken.insert(section) {
            renamed.insert(old, section);
        }
    }
    // One without clauses is known by its title, once the section above it is.
    lost.sort_by_key(|old| old.section.len());
    for old in lost {
        if !renamed.contains_key(&old)
            && let Some(parent) = old.parent().and_then(|parent| find(outline, &renamed, parent))
            && let Location { file, section: above } = outline.sections[parent].location
            && let Some(section) = outline
                .find(Location { file, section: &[above, &old.section[old.section.len() - 1..]].concat() })
            && taken.insert(section)
        {
            renamed.insert(old, section);
        }
    }
    renamed
}

/// What the clauses that moved suggest, the guess with the most clauses behind it first.
fn by_their_clauses<'a>(outline: &Outline<'_>, past: &Past<'a>) -> Vec<Renaming<'a>> {
    let mut guesses = Vec::new();
    let mut support = HashMap::<Renaming<'a>, usize>::default();
    for (was, section) in past.clauses.iter().zip(&outline.section_of) {
        let Some(was) = was.filter(|was| was.location != outline.sections[*section].location) else {
            continue;
        };
        for old in was.location.lineage().filter(|old| outline.find(*old).is_none()) {
            let Some(new) = counterpart(outline, old, was.location, *section) else { continue };
            let clauses = support.entry((old, new)).or_default();
            if *clauses == 0 {
                guesses.push((old, new));
            }
            *clauses += 1;
        }
    }
    guesses.sort_by_key(|guess| Reverse(support[guess]));
    guesses
}

/// A clause that stood at `was` is now in `section`. This is what `old`, at or above `was`, may have become.
fn counterpart(
    outline: &Outline<'_>,
    old: Location<'_>,
    was: Location<'_>,
    section: OutlineIndex,
) -> Option<OutlineIndex> {
    let location = |section: OutlineIndex| outline.sections[section].location;
    if old == was {
        return Some(section);
    }
    let mut above = outline.lineage(section).skip(1);
    if location(section).section.len() == was.section.len() {
        above.find(|new| location(*new).section.len() == old.section.len())
    } else {
        above.find(|new| location(*new).title() == old.title())
    }
}
