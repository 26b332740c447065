//! Identical clauses pair with their entries by order, so an edit of one has to leave that order whole.

use std::collections::VecDeque;

use foldhash::HashMap;

use super::Edit;
use crate::base::{ClauseIndex, EntryIndex};
use crate::coverage::pairing::{Side, Twins};
use crate::coverage::{Coverage, Standing};

pub(super) struct TwinIndex<'a> {
    /// For each ambiguous clause, its group.
    ambiguous: HashMap<ClauseIndex, &'a Twins<EntryIndex>>,
    /// The clauses that have no entry, or may lose it, in order.
    unsettled: HashMap<Side<'a>, VecDeque<ClauseIndex>>,
}

impl<'a> TwinIndex<'a> {
    pub fn new(coverage: &'a Coverage<'a>) -> Self {
        let groups = coverage.pairing.ambiguous.iter();
        let ambiguous =
            groups.flat_map(|twins| twins.new.iter().map(move |clause| (*clause, twins))).collect();
        let mut unsettled = HashMap::<Side<'a>, VecDeque<ClauseIndex>>::default();
        for (index, clause) in coverage.clauses.iter_enumerated() {
            if matches!(clause.standing, Standing::New | Standing::Ambiguous) {
                unsettled.entry(clause.side()).or_default().push_back(index);
            }
        }
        Self { ambiguous, unsettled }
    }
}

impl Edit<'_> {
    /// Prepares for recording this clause, so that its entry cannot pair with one of its twins instead.
    pub(super) fn settle_twins(&mut self, clause: ClauseIndex) {
        if let Some(twins) = self.twins.ambiguous.get(&clause).copied() {
            // A second verdict in the same edit must not reopen the first.
            for twin in &twins.new {
                self.twins.ambiguous.remove(twin);
            }
            self.drop_unattached(&twins.old);
            self.reopen_each(&twins.new);
            self.report(twins.new.len() - 1, "twin", "set back to `unreviewed`");
        }
        let Some(twins) = self.twins.unsettled.get_mut(&self.coverage.clauses[clause].side()) else { return };
        // They leave the index, or judging each of many twins would go through all of them again.
        let before = twins.partition_point(|twin| *twin < clause);
        let earlier: Vec<ClauseIndex> =
            twins.drain(..before).filter(|twin| self.entries[*twin].is_none()).collect();
        self.record_each(&earlier);
        self.report(earlier.len(), "earlier twin", "recorded as `unreviewed`");
    }

    /// Drops the entry that an ambiguous twin was lent. The others of the group move up.
    pub(super) fn drop_twin(&mut self, clause: ClauseIndex) {
        self.entries[clause] = None;
        let Some(twins) = self.twins.ambiguous.get(&clause) else { return };
        for (entry, twin) in twins.old.iter().zip(&twins.new) {
            if let Some(lent) = self.entries[*twin].take() {
                self.unattached[*entry] = Some(lent);
            }
        }
    }
}
