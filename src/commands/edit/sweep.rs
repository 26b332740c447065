//! The bulk accepts.

use foldhash::HashSet;

use super::Edit;
use crate::base::{ClauseIndex, Label};
use crate::coverage::Standing;
use crate::coverage::pairing::{Location, Side};
use crate::sources::ledger::Entry;

/// What `accept` takes without being given ids.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Sweep {
    New,
    Moved,
    /// Changes and removals of clauses. No verdict survives it.
    Changed,
    /// Changes of the surroundings. Every verdict survives it, so no other sweep implies it.
    Context,
}

impl Edit<'_> {
    pub fn sweep(&mut self, sweep: Sweep) {
        match sweep {
            Sweep::New => {
                self.sweep_new();
                self.record_exclusions();
            }
            Sweep::Moved => self.sweep_moves(),
            Sweep::Changed => self.sweep_changes(),
            Sweep::Context => self.accept_all_context(),
        }
    }

    fn sweep_moves(&mut self) {
        let open =
            self.clauses_that_are(Standing::Moved).into_iter().filter(|clause| !self.is_on_record(*clause));
        let (moved, relabelled): (Vec<_>, Vec<_>) =
            open.partition(|clause| self.coverage.clauses[*clause].doubted_citation.is_none());
        self.record_each(&moved);
        self.report(moved.len(), "move", "recorded");
        let what = "left for `mustcov accept ID`, since a citation has its old or its new label";
        self.report(relabelled.len(), "relabelled clause", what);
    }

    fn sweep_new(&mut self) {
        let doubtful = self.doubtful_clauses();
        let mut new = self.clauses_that_are(Standing::New);
        new.retain(|clause| doubtful.binary_search(clause).is_err());
        self.record_each(&new);
        self.report(new.len(), "new clause", "recorded");
        let what = "left for `mustcov accept ID`, since what cites each may be meant for another clause";
        self.report(doubtful.len(), "new clause", what);
    }

    /// The new clauses that evidence cites, where a clause has gone or another had their label. A quote of the
    /// gone one's first words may fit them too.
    fn doubtful_clauses(&self) -> Vec<ClauseIndex> {
        let coverage = self.coverage;
        let stale = coverage.pairing.gone.iter().filter_map(|entry| self.unattached[*entry].as_ref());
        let bereft: HashSet<Location<'_>> = stale.map(|entry| self.todays_location(entry)).collect();
        let known_labels: HashSet<&Label> =
            self.read.ledger.entries.iter().filter_map(|entry| entry.label.as_ref()).collect();
        let mut new = self.clauses_that_are(Standing::New);
        new.retain(|index| {
            let clause = &coverage.clauses[*index];
            self.entries[*index].is_none()
                && !clause.evidence.all.is_empty()
                && (bereft.contains(&clause.side().location)
                    || clause.clause.label.as_ref().is_some_and(|label| known_labels.contains(label)))
        });
        new
    }

    /// Where an entry's section is now, if it is known to have been renamed.
    fn todays_location<'s>(&'s self, entry: &'s Entry) -> Location<'s> {
        let old = Side::of_entry(entry).location;
        let surroundings = &self.coverage.watch.surroundings;
        let section = surroundings.following.find(&surroundings.outline, old);
        section.map_or(old, |section| surroundings.outline.sections[section].location)
    }

    fn sweep_changes(&mut self) {
        let coverage = self.coverage;
        let open =
            self.clauses_that_are(Standing::Changed).into_iter().filter(|clause| !self.is_on_record(*clause));
        // Evidence would give a verdict straight back, so that takes a person's `accept ID`.
        let (uncited, cited): (Vec<_>, Vec<_>) = open.partition(|clause| {
            let clause = &coverage.clauses[*clause];
            clause.evidence.all.is_empty() && clause.doubted_citation.is_none()
        });
        self.reopen_each(&uncited);
        self.report(uncited.len(), "changed clause", "set back to `unreviewed`");
        self.report(cited.len(), "changed clause", "left for `mustcov accept ID`, since evidence cites each");
        let doubted: HashSet<Location<'_>> =
            self.doubtful_clauses().iter().map(|clause| coverage.clauses[*clause].side().location).collect();
        let mut gone = coverage.pairing.gone.clone();
        gone.retain(|entry| !doubted.contains(&self.todays_location(&self.read.ledger.entries[*entry])));
        let dropped = self.drop_unattached(&gone);
        self.report(dropped, "stale entry", "dropped");
        let ambiguous = self.clauses_that_are(Standing::Ambiguous).len();
        self.report(ambiguous, "ambiguous twin", "left for `mustcov set` or `mustcov accept ID`");
    }

    pub(super) fn clauses_that_are(&self, standing: Standing) -> Vec<ClauseIndex> {
        let clauses = &self.coverage.clauses;
        clauses.keys().filter(|clause| clauses[*clause].standing == standing).collect()
    }

    /// Whether its entry has today's wording and location, as it has once this edit has accepted it by name.
    fn is_on_record(&self, clause: ClauseIndex) -> bool {
        let today = &self.coverage.clauses[clause];
        self.entries[clause].as_ref().is_some_and(|entry| {
            Side::of_entry(entry) == today.side()
                && entry.label == today.clause.label
                && !entry.is_misjoined()
        })
    }
}
