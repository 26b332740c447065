//! Accepting what a person names, or all of one kind.

use std::collections::VecDeque;

use foldhash::{HashMap, HashSet};

use super::Edit;
use crate::base::finding::{Refusal, Result};
use crate::base::path::FilePath;
use crate::base::phrase::count;
use crate::base::{ClauseIndex, EntryIndex, Label, spelling};
use crate::coverage::basis::{Held, State};
use crate::coverage::pairing::{Location, Side, Twins};
use crate::coverage::{Coverage, Named, Standing};
use crate::sources::ledger::{Entry, RulingRecord, Verdict};

impl Edit<'_> {
    /// Accepts whatever has happened to the clauses and the parts with these names.
    pub fn accept(&mut self, ids: &[String]) -> Result<()> {
        let mut entries_by_id = HashMap::<&str, Vec<EntryIndex>>::default();
        for (index, entry) in self.sources.ledger.entries.iter_enumerated() {
            entries_by_id.entry(entry.id.as_str()).or_default().push(index);
        }
        for id in ids {
            let id = self.coverage.in_full(id)?;
            // `FILE#ANCHOR` is a section, even where its heading is a label.
            let is_section = id.contains('#') && self.coverage.basis.section_named(id).is_some();
            let named = if is_section { Vec::new() } else { self.coverage.named(id) };
            let mut done: Vec<String> = Vec::new();
            for one in &named {
                if let Named::Clause(clause) = one {
                    done.push(self.accept_clause(*clause).to_owned());
                }
            }
            let own_id = self.coverage.ruling(id).map_or(id, |joined| joined.ruling.id.as_str());
            done.extend(self.accept_changes_named(own_id));
            let entries = entries_by_id.get(id).map_or(&[][..], Vec::as_slice);
            if self.drop_unattached(entries) + self.drop_vanished_ruling(id) > 0 {
                done.push("dropped from the ledger".to_owned());
            }
            if done.is_empty() && named.is_empty() && !self.coverage.has_part(id) {
                return Err(self.nothing_to_accept(id));
            }
            done.extend(done.is_empty().then(|| "nothing to accept".to_owned()));
            self.done.extend(done.iter().map(|what| format!("`{id}`: {what}")));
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
        let is_its = |record: &mut RulingRecord| record.id.as_str() == id;
        self.rulings.extract_if(.., is_its).count()
    }

    /// Returns what it did.
    fn accept_clause(&mut self, index: ClauseIndex) -> &'static str {
        let clause = &self.coverage.clauses[index];
        let is_open = |held: &Held<'_>| matches!(held.state, State::Changed | State::NewCitation);
        match clause.standing {
            Standing::Current if clause.basis.iter().any(is_open) => {}
            Standing::Current if clause.doubts.is_empty() => return "nothing to accept",
            Standing::Current => {
                return "its basis has not changed; `mustcov check` shows what keeps it pending";
            }
            Standing::Ambiguous => {
                self.drop_twin(index);
                return "dropped, as the twin that has gone";
            }
            Standing::New => self.settle_twins(index),
            Standing::Moved | Standing::Changed => {}
        }
        self.confirm(index);
        "recorded as it stands"
    }

    fn nothing_to_accept(&self, id: &str) -> Refusal {
        let cites = |verdict: &Verdict| {
            verdict.checks.iter().any(|check| check.as_str() == id)
                || verdict.rulings.iter().any(|ruling| ruling.as_str() == id)
        };
        match self.entries.iter().flatten().filter(|entry| cites(&entry.verdict)).count() {
            0 if id.contains(['#', '/']) || id.contains("::") => {
                let sections = self.coverage.basis.outline.sections.iter().map(|section| &*section.name);
                let known = self.coverage.changes.iter().map(|change| &*change.name).chain(sections);
                let help = spelling::suggest(id, known, "`mustcov check` names those that changed");
                Refusal::new(
                    format!("no section, file or test that a verdict rests on is called `{id}`"),
                    help,
                )
            }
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
    /// Changes of the text that verdicts rest on. Every verdict survives it, so no other sweep implies it.
    Context,
}

impl<'a> Edit<'a> {
    pub fn sweep(&mut self, sweep: Sweep) {
        match sweep {
            Sweep::New => {
                self.sweep_new();
                self.record_exclusions();
                self.accept_new_parts();
            }
            Sweep::Moved => self.sweep_moves(),
            Sweep::Changed => self.sweep_changes(),
            Sweep::Context => self.accept_all_text(),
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
        for clause in new.iter().map(|clause| &self.coverage.clauses[*clause]) {
            let classified = clause.classified_as(&self.sources.config);
            self.done.extend(
                classified.map(|disposition| format!("`{}`: classified as `{disposition}`", clause.id)),
            );
        }
        let what = "left for `mustcov accept ID`, since what cites each may be meant for another clause";
        self.report(doubtful.len(), "new clause", what);
    }

    /// The new clauses that evidence cites, where a clause has gone or another had their label. A quote of the
    /// gone one's first words may fit them too.
    fn doubtful_clauses(&self) -> Vec<ClauseIndex> {
        let coverage = self.coverage;
        let stale = coverage.pairing.gone.iter().filter_map(|entry| self.unattached[*entry].as_ref());
        let relocations = self.relocations();
        let bereft: HashSet<Location<'_>> = stale.map(|entry| todays_location(entry, &relocations)).collect();
        // Each label on record, with the file in which its rule still has it.
        let gone =
            coverage.pairing.gone.iter().map(|entry| (&self.sources.ledger.entries[*entry].label, None));
        let kept = coverage.clauses.iter().filter_map(|clause| {
            let label = &clause.entry?.label;
            Some((label, (*label == clause.clause.label).then(|| clause.source.path())))
        });
        let known_labels: HashSet<(&Label, Option<&FilePath>)> =
            gone.chain(kept).filter_map(|(label, file)| Some((label.as_ref()?, file))).collect();
        let mut new = self.clauses_that_are(Standing::New);
        new.retain(|index| {
            let clause = &coverage.clauses[*index];
            self.entries[*index].is_none()
                && !clause.evidence.all.is_empty()
                && (bereft.contains(&clause.side().location)
                    || clause.clause.label.as_ref().is_some_and(|label| {
                        [None, Some(clause.source.path())]
                            .iter()
                            .any(|file| known_labels.contains(&(label, *file)))
                    }))
        });
        new
    }

    /// Where each section on record is now, going by the clauses that stood in it.
    fn relocations(&self) -> HashMap<Location<'a>, Location<'a>> {
        let pairs = self
            .coverage
            .clauses
            .iter()
            .filter_map(|clause| Some((Side::of_entry(clause.entry?).location, clause.side().location)));
        pairs.filter(|(old, _)| self.coverage.basis.outline.find(*old).is_none()).collect()
    }

    fn sweep_changes(&mut self) {
        let coverage = self.coverage;
        let mut open = self.clauses_that_are(Standing::Changed);
        open.retain(|clause| !self.is_on_record(*clause));
        // Nothing has changed under a verdict that was written by hand, so it is not thrown away.
        let is_handwritten = |clause: &mut ClauseIndex| {
            let clause = &coverage.clauses[*clause];
            clause.entry.is_some_and(|entry| entry.wording == clause.clause.wording && entry.is_unconfirmed())
        };
        let handwritten = open.extract_if(.., is_handwritten).count();
        self.report(handwritten, "verdict", "left for `mustcov accept ID`, since each was written by hand");
        // Evidence would give a verdict straight back, so that takes a person's `accept ID`.
        let (uncited, cited): (Vec<_>, Vec<_>) = open.into_iter().partition(|clause| {
            let clause = &coverage.clauses[*clause];
            clause.evidence.all.is_empty() && clause.doubted_citation.is_none()
        });
        self.reopen_each(&uncited);
        self.report(uncited.len(), "changed clause", "set back to `unreviewed`");
        self.report(cited.len(), "changed clause", "left for `mustcov accept ID`, since evidence cites each");
        let doubted: HashSet<Location<'_>> =
            self.doubtful_clauses().iter().map(|clause| coverage.clauses[*clause].side().location).collect();
        let mut gone = coverage.pairing.gone.clone();
        let relocations = self.relocations();
        gone.retain(|entry| {
            !doubted.contains(&todays_location(&self.sources.ledger.entries[*entry], &relocations))
        });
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
                && (today.standing == Standing::Moved || self.confirmed.clauses.contains(&clause))
        })
    }
}

fn todays_location<'a>(entry: &'a Entry, relocations: &HashMap<Location<'a>, Location<'a>>) -> Location<'a> {
    let old = Side::of_entry(entry).location;
    relocations.get(&old).copied().unwrap_or(old)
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
