//! Accepting what a person names, or all of one kind.

use std::collections::VecDeque;

use foldhash::{HashMap, HashSet};

use super::Edit;
use crate::base::finding::{Refusal, Result};
use crate::base::phrase::count;
use crate::base::{CheckIndex, ClauseIndex, EntryIndex, Label};
use crate::coverage::pairing::{Location, Side, Twins};
use crate::coverage::{Coverage, Named, Standing};
use crate::sources::ledger::{Entry, RulingRecord, Verdict};

impl Edit<'_> {
    /// Accepts whatever has happened to the clauses, checks, rulings and sections with these names.
    pub fn accept(&mut self, ids: &[String]) -> Result<()> {
        let mut entries_by_id = HashMap::<&str, Vec<EntryIndex>>::default();
        for (index, entry) in self.sources.ledger.entries.iter_enumerated() {
            entries_by_id.entry(entry.id.as_str()).or_default().push(index);
        }
        for id in ids {
            let id = self.coverage.in_full(id)?;
            let named = self.coverage.named(id);
            for one in &named {
                let what = self.accept_named(*one);
                self.done.push(format!("`{id}`: {what}"));
            }
            let entries = entries_by_id.get(id).map_or(&[][..], Vec::as_slice);
            if self.drop_unattached(entries) + self.drop_vanished_ruling(id) > 0 {
                self.done.push(format!("`{id}`: dropped from the ledger"));
            } else if named.is_empty() {
                let what = self.accept_section(id).ok_or_else(|| self.nothing_to_accept(id))?;
                self.done.push(format!("`{id}`: {what}"));
            }
        }
        Ok(())
    }

    /// Returns how many of these entries it dropped.
    pub fn drop_unattached(&mut self, entries: &[EntryIndex]) -> usize {
        entries.iter().filter_map(|entry| self.unattached[*entry].take()).count()
    }

    /// Returns how many records it dropped.
    fn drop_vanished_ruling(&mut self, id: &str) -> usize {
        if self.coverage.ruling(id).is_some() {
            return 0;
        }
        let is_its = |record: &mut RulingRecord| record.applied && record.id.as_str() == id;
        self.rulings.extract_if(.., is_its).count()
    }

    /// Returns what it did.
    fn accept_named(&mut self, named: Named) -> &'static str {
        match named {
            Named::Clause(clause) => self.accept_clause(clause),
            Named::Check(check) if !self.is_cited(check) => "nothing to accept, since no clause cites it",
            Named::Check(check) => {
                self.record_check(check);
                "recorded the check as it stands"
            }
            Named::Ruling(ruling) => {
                self.record_ruling(ruling, None);
                "recorded the ruling as it stands"
            }
        }
    }

    /// The ledger keeps no record of any other check.
    fn is_cited(&self, check: CheckIndex) -> bool {
        let id = &self.sources.registry.checks[check].id;
        self.sources.ledger.entries.iter().any(|entry| entry.verdict.checks.contains(id))
    }

    fn accept_clause(&mut self, clause: ClauseIndex) -> &'static str {
        match self.coverage.clauses[clause].standing {
            Standing::Current if self.coverage.clauses[clause].doubts.is_empty() => {
                return "nothing to accept";
            }
            Standing::Current => {
                return "its wording has not changed; `mustcov check` shows what keeps it pending";
            }
            Standing::Ambiguous => {
                self.drop_twin(clause);
                return "dropped, as the twin that has gone";
            }
            Standing::New => self.settle_twins(clause),
            Standing::Moved | Standing::Changed => {}
        }
        self.record(clause);
        "recorded as it stands"
    }

    fn nothing_to_accept(&self, id: &str) -> Refusal {
        let cites = |verdict: &Verdict| {
            verdict.checks.iter().any(|check| check.as_str() == id)
                || verdict.rulings.iter().any(|ruling| ruling.as_str() == id)
        };
        match self.entries.iter().flatten().filter(|entry| cites(&entry.verdict)).count() {
            0 if id.contains('#') => self.no_such_section(id),
            0 => self.coverage.unknown_id(id),
            citing => {
                let message = format!("`{id}` is gone, but is still cited by {}", count(citing, "clause"));
                Refusal::new(message, "judge each again with `mustcov set`")
            }
        }
    }
}

// The bulk accepts.

/// What `accept` takes without being given ids.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Sweep {
    New,
    Moved,
    /// Changes and removals of clauses. No verdict survives it.
    Changed,
    /// Changes of the surroundings. Every verdict survives it, so no other sweep implies it.
    Surroundings,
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
            Sweep::Surroundings => self.accept_all_surroundings(),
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
            self.sources.ledger.entries.iter().filter_map(|entry| entry.label.as_ref()).collect();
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
        let surroundings = &self.coverage.surroundings;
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
        gone.retain(|entry| !doubted.contains(&self.todays_location(&self.sources.ledger.entries[*entry])));
        let dropped = self.drop_unattached(&gone);
        self.report(dropped, "stale entry", "dropped");
        let ambiguous = self.clauses_that_are(Standing::Ambiguous).len();
        self.report(ambiguous, "ambiguous twin", "left for `mustcov set` or `mustcov accept ID`");
    }

    pub fn clauses_that_are(&self, standing: Standing) -> Vec<ClauseIndex> {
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

// Identical clauses pair with their entries by order, so an edit of one has to leave that order whole.

pub struct TwinIndex<'a> {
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
    pub fn settle_twins(&mut self, clause: ClauseIndex) {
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
    pub fn drop_twin(&mut self, clause: ClauseIndex) {
        self.entries[clause] = None;
        let Some(twins) = self.twins.ambiguous.get(&clause) else { return };
        for (entry, twin) in twins.old.iter().zip(&twins.new) {
            if let Some(lent) = self.entries[*twin].take() {
                self.unattached[*entry] = Some(lent);
            }
        }
    }
}
