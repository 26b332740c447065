//! The bulk accepts.

use super::Edit;
use crate::coverage::Standing;
use crate::pairing::Side;
use crate::vocabulary::ClauseIndex;

/// What `accept` takes without being given ids.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Sweep {
    New,
    Moved,
    /// Changes and removals of clauses. No verdict survives it.
    Changed,
}

impl Edit<'_> {
    pub fn sweep(&mut self, sweep: Sweep) {
        match sweep {
            Sweep::New => {
                let new = self.clauses_that_are(Standing::New);
                self.record_each(&new);
                self.report(new.len(), "new clause", "recorded");
                self.record_exclusions();
            }
            Sweep::Moved => {
                let moved = self.clauses_that_are(Standing::Moved);
                self.record_each(&moved);
                self.report(moved.len(), "move", "recorded");
            }
            Sweep::Changed => self.sweep_changes(),
        }
    }

    fn sweep_changes(&mut self) {
        let coverage = self.coverage;
        let open =
            self.clauses_that_are(Standing::Changed).into_iter().filter(|clause| !self.is_on_record(*clause));
        // Evidence would give a verdict straight back, so that takes a person's `accept ID`.
        let (uncited, cited): (Vec<_>, Vec<_>) =
            open.partition(|clause| coverage.clauses[*clause].evidence.is_empty());
        self.reopen_each(&uncited);
        self.report(uncited.len(), "changed clause", "set back to `unreviewed`");
        self.report(cited.len(), "changed clause", "left for `mustcov accept ID`, since evidence cites each");
        let dropped = self.drop_unattached(&coverage.pairing.gone);
        self.report(dropped, "stale entry", "dropped");
        let ambiguous = self.clauses_that_are(Standing::Ambiguous).len();
        self.report(ambiguous, "ambiguous twin", "left for `mustcov set` or `mustcov accept ID`");
    }

    fn clauses_that_are(&self, standing: Standing) -> Vec<ClauseIndex> {
        let clauses = &self.coverage.clauses;
        clauses.keys().filter(|clause| clauses[*clause].standing == standing).collect()
    }

    /// Whether its entry has today's wording and location, as it has once this edit has accepted it by name.
    fn is_on_record(&self, clause: ClauseIndex) -> bool {
        self.entries[clause].as_ref().map(Side::of_entry) == Some(self.coverage.clauses[clause].side())
    }
}
