//! The next version of the ledger, as `set` and `accept` make it. Nothing here reads or writes a file.

mod accept;
mod context;
mod gate;
mod layout;
mod migrate;
mod patch;
mod records;
mod set;
mod sweep;
#[cfg(test)]
mod tests;
mod twins;
pub mod write;

use foldhash::HashSet;

use self::twins::TwinIndex;
use crate::base::index::TiVec;
use crate::base::text::phrase::count;
use crate::base::{ClauseIndex, Disposition, EntryIndex, ExclusionIndex};
use crate::coverage::Coverage;
use crate::coverage::surroundings::OutlineIndex;
use crate::sources::Readings;
use crate::sources::ledger::{CheckRecord, Entry, ExclusionRecord, RulingRecord};
pub use gate::GateEdit;
pub use patch::Patch;
pub use sweep::Sweep;

pub struct Edit<'a> {
    read: &'a Readings,
    coverage: &'a Coverage<'a>,
    twins: TwinIndex<'a>,
    /// For each clause, its entry.
    entries: TiVec<ClauseIndex, Option<Entry>>,
    /// The entries that belong to no clause: stale ones, and those of twins that have gone.
    unattached: TiVec<EntryIndex, Option<Entry>>,
    exclusions: Vec<RecordedExclusion>,
    checks: Vec<CheckRecord>,
    rulings: Vec<RulingRecord>,
    /// The sections whose changed surroundings a person has accepted.
    accepted_sections: HashSet<OutlineIndex>,
    /// What was done, a line each, for the user.
    pub done: Vec<String>,
}

struct RecordedExclusion {
    record: ExclusionRecord,
    /// None if it has gone from the standard.
    today: Option<ExclusionIndex>,
}

impl<'a> Edit<'a> {
    pub fn new(read: &'a Readings, coverage: &'a Coverage<'a>) -> Self {
        let ledger = &read.ledger;
        let mut unattached: TiVec<EntryIndex, Option<Entry>> =
            ledger.entries.iter().cloned().map(Some).collect();
        let partners = coverage.pairing.partners.iter();
        let entries = partners.map(|partner| unattached[partner.as_ref()?.old].take()).collect();
        let exclusions = ledger.exclusions.iter().cloned().zip(&coverage.recorded_exclusions);
        Self {
            read,
            coverage,
            twins: TwinIndex::new(coverage),
            entries,
            unattached,
            exclusions: exclusions
                .map(|(record, today)| RecordedExclusion { record, today: *today })
                .collect(),
            checks: ledger.checks.clone(),
            rulings: ledger.rulings.clone(),
            accepted_sections: HashSet::default(),
            done: Vec::new(),
        }
    }

    /// Puts today's wording and location into the clause's entry, which is made if need be.
    fn record(&mut self, index: ClauseIndex) -> &mut Entry {
        let joined = &self.coverage.clauses[index];
        let old = self.entries[index].take();
        self.entries[index].insert(Entry {
            id: joined.id.clone(),
            file: joined.source.path().clone(),
            section: joined.clause.section.path.clone(),
            label: joined.clause.label.clone(),
            wording: joined.clause.wording.clone(),
            judged: None,
            origin: old.as_ref().and_then(|old| old.origin),
            verdict: old.map(|old| old.verdict).unwrap_or_default(),
        })
    }

    fn record_each(&mut self, clauses: &[ClauseIndex]) {
        for clause in clauses {
            self.record(*clause);
        }
    }

    /// Records the clauses without their dispositions. Their checks and notes stay, as hints for the next reviewer.
    fn reopen_each(&mut self, clauses: &[ClauseIndex]) {
        for clause in clauses {
            self.record(*clause).verdict.disposition = Disposition::Unreviewed;
        }
    }

    fn report(&mut self, number: usize, noun: &str, what: &str) {
        if number > 0 {
            self.done.push(format!("{} {what}", count(number, noun)));
        }
    }
}
