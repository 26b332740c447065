//! The next version of the ledger, as `set` and `accept` make it.

mod layout;

use crate::coverage::rules::{Fault, check_record};
use crate::coverage::{Coverage, Standing, Subject, rules};
use crate::finding::{Code, Refusal, Result};
use crate::ledger::{CheckRecord, Entry, ExclusionRecord, RulingRecord, Verdict};
use crate::pairing::Side;
use crate::text::phrase::count;
use crate::text::spelling::Suggester;
use crate::vocabulary::Disposition;

pub struct Edit<'a> {
    coverage: &'a Coverage,
    /// For each clause, its entry.
    entries: Vec<Option<Entry>>,
    /// The entries that belong to no clause: stale ones, and those of twins that have gone.
    strays: Vec<Option<Entry>>,
    /// Each with the index of its exclusion, unless that has gone.
    exclusions: Vec<(ExclusionRecord, Option<usize>)>,
    checks: Vec<CheckRecord>,
    rulings: Vec<RulingRecord>,
    /// What was done, a line each, for the user.
    pub done: Vec<String>,
}

/// What `accept` takes without being given ids.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Sweep {
    New,
    Moved,
    /// Changes and removals of clauses. No verdict survives it.
    Changed,
}

impl<'a> Edit<'a> {
    pub fn new(coverage: &'a Coverage) -> Self {
        let ledger = &coverage.read.ledger;
        let mut strays: Vec<Option<Entry>> = ledger.entries.iter().cloned().map(Some).collect();
        let entries = coverage.clauses.iter().map(|clause| strays[clause.entry?].take()).collect();
        let mut exclusions: Vec<_> = ledger.exclusions.iter().map(|record| (record.clone(), None)).collect();
        for (index, record) in coverage.exclusion_records.iter().enumerate() {
            record.iter().for_each(|record| exclusions[*record].1 = Some(index));
        }
        Self {
            coverage,
            entries,
            strays,
            exclusions,
            checks: ledger.checks.clone(),
            rulings: ledger.rulings.clone(),
            done: Vec::new(),
        }
    }

    /// Replaces a clause's entry, at today's wording.
    pub fn set(&mut self, clause: usize, mut verdict: Verdict) -> Result<()> {
        let (coverage, read) = (self.coverage, &self.coverage.read);
        for Fault { code, message, help, .. } in
            rules::faults(coverage, clause, &verdict, &mut Suggester::default())
        {
            // A decision may be accepted in the same change, so this one is left to `check`.
            if code != Code::InactiveRuling {
                return Err(Refusal::new(message, help));
            }
            self.done.push(format!("note: {message}, so `mustcov check` will fail"));
        }
        // A record that other clauses rely on is theirs too, and is not renewed by judging this one.
        let is_only_ours = |clauses: &[usize]| clauses.iter().all(|other| *other == clause);
        for check in verdict.checks.iter().filter_map(|id| read.registry.position(id.as_str())) {
            let is_recorded = self.checks.iter().any(|record| record.id == read.registry.checks[check].id);
            if !is_recorded || is_only_ours(&coverage.check_clauses[check]) {
                self.record_check(check);
            }
        }
        for id in &mut verdict.rulings {
            let Some(ruling) = read.decisions.find(id.as_str()) else { continue };
            id.clone_from(&read.decisions.rulings[ruling].id);
            if coverage.ruling_records[ruling].is_empty()
                || (is_only_ours(&coverage.ruling_clauses[ruling]) && coverage.applied(ruling).is_none())
            {
                self.record_ruling(ruling, None);
            }
        }
        let cited =
            verdict.checks.iter().map(|id| id.as_str()).chain(verdict.rulings.iter().map(|id| id.as_str()));
        let renewed: Vec<&str> = cited.filter(|id| self.has_renewed(id)).collect();
        self.done.extend(
            renewed.iter().map(|id| format!("`{id}` has changed, and is now on record as it stands")),
        );
        self.settle_twins(clause);
        self.done.push(format!("`{}` is now `{}`", coverage.clauses[clause].id, verdict.disposition));
        self.record(clause).verdict = verdict;
        Ok(())
    }

    pub fn mark_applied(&mut self, ruling: usize, note: &str) {
        self.record_ruling(ruling, Some(note));
        self.done.push(format!("`{}` is now applied", self.coverage.read.decisions.rulings[ruling].id));
    }

    /// Accepts whatever has happened to the clause, check or ruling with this id.
    pub fn accept(&mut self, id: &str) -> Result<()> {
        let (coverage, before) = (self.coverage, self.done.len());
        for subject in coverage.subjects(id) {
            let what = match subject {
                Subject::Clause(clause) => self.accept_clause(clause),
                Subject::Check(check) => {
                    self.record_check(check);
                    "recorded the check as it stands"
                }
                Subject::Ruling(ruling) => {
                    self.record_ruling(ruling, None);
                    "recorded the ruling as it stands"
                }
            };
            self.done.push(format!("`{id}`: {what}"));
        }
        let strays =
            self.strays.iter_mut().filter_map(|stray| stray.take_if(|entry| entry.id.as_str() == id)).count();
        let vanished = self.rulings.extract_if(.., |record| {
            record.applied && record.id.as_str() == id && coverage.read.decisions.find(id).is_none()
        });
        if strays + vanished.count() > 0 {
            self.done.push(format!("`{id}`: dropped from the ledger"));
        }
        if self.done.len() > before {
            return Ok(());
        }
        let cites = |verdict: &Verdict| {
            verdict.checks.iter().any(|check| check.as_str() == id)
                || verdict.rulings.iter().any(|ruling| ruling.as_str() == id)
        };
        match self.entries.iter().flatten().filter(|entry| cites(&entry.verdict)).count() {
            0 => Err(coverage.unknown_id(id)),
            citing => Err(Refusal::new(
                format!("`{id}` is gone, but is still cited by {}", count(citing, "clause")),
                "judge each again with `mustcov set`",
            )),
        }
    }

    pub fn sweep(&mut self, sweep: Sweep) {
        let coverage = self.coverage;
        let with = |standing| {
            (0..coverage.clauses.len()).filter(move |clause| coverage.clauses[*clause].standing == standing)
        };
        match sweep {
            Sweep::New => {
                let recorded = self.record_all(with(Standing::New));
                self.report(recorded, "new clause", "recorded");
                self.record_exclusions();
            }
            Sweep::Moved => {
                let recorded = self.record_all(with(Standing::Moved));
                self.report(recorded, "move", "recorded");
            }
            Sweep::Changed => {
                let is_open = |clause: &usize| {
                    !self.entries[*clause].as_ref().is_some_and(|entry| {
                        Side::of_entry(entry) == Side::of(coverage.clause(*clause), &coverage.read.standards)
                    })
                };
                // Evidence would give a verdict straight back, so that takes a person's `accept ID`.
                let (free, cited): (Vec<_>, Vec<_>) = with(Standing::Changed)
                    .filter(is_open)
                    .partition(|clause| coverage.clauses[*clause].evidence.is_empty());
                free.iter()
                    .for_each(|clause| self.record(*clause).verdict.disposition = Disposition::Unreviewed);
                self.report(free.len(), "changed clause", "set back to `unreviewed`");
                self.report(
                    cited.len(),
                    "changed clause",
                    "left for `mustcov accept ID`, since evidence cites each",
                );
                let dropped =
                    coverage.pairing.gone.iter().filter_map(|entry| self.strays[*entry].take()).count();
                self.report(dropped, "stale entry", "dropped");
                self.report(
                    with(Standing::Ambiguous).count(),
                    "ambiguous twin",
                    "left for `mustcov set` or `mustcov accept ID`",
                );
            }
        }
    }

    /// Whether the record of a check or a ruling now says something else than it did.
    fn has_renewed(&self, id: &str) -> bool {
        let old = &self.coverage.read.ledger;
        let check = |records: &[CheckRecord]| {
            records
                .iter()
                .find(|record| record.id.as_str() == id)
                .map(|record| format!("{:?}", record.fields()))
        };
        let ruling = |records: &[RulingRecord]| {
            records.iter().find(|record| record.id.as_str() == id).map(|record| record.text.clone())
        };
        [(check(&old.checks), check(&self.checks)), (ruling(&old.rulings), ruling(&self.rulings))]
            .iter()
            .any(|(before, after)| before.is_some() && before != after)
    }

    fn report(&mut self, number: usize, noun: &str, what: &str) {
        self.done.extend((number > 0).then(|| format!("{} {what}", count(number, noun))));
    }

    fn accept_clause(&mut self, clause: usize) -> &'static str {
        match self.coverage.clauses[clause].standing {
            Standing::Current => return "nothing to accept",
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

    /// Puts today's wording and place into the clause's entry, which is made if need be.
    fn record(&mut self, index: usize) -> &mut Entry {
        let (coverage, clause) = (self.coverage, self.coverage.clause(index));
        let (verdict, origin) =
            self.entries[index].take().map(|entry| (entry.verdict, entry.origin)).unwrap_or_default();
        let (id, file) =
            (coverage.clauses[index].id.clone(), coverage.read.standards.file_of(clause).clone());
        self.entries[index].insert(Entry {
            id,
            file,
            section: clause.section.path.clone(),
            wording: clause.wording.clone(),
            verdict,
            origin,
        })
    }

    fn record_all(&mut self, clauses: impl Iterator<Item = usize>) -> usize {
        let mut recorded = 0;
        for clause in clauses {
            self.record(clause);
            recorded += 1;
        }
        recorded
    }

    /// Twins pair with their entries by order, so that order has to be whole before one of them is recorded.
    fn settle_twins(&mut self, clause: usize) {
        let coverage = self.coverage;
        if let Some(twins) = coverage.pairing.twins.iter().find(|twins| twins.new.contains(&clause)) {
            twins.old.iter().for_each(|entry| self.strays[*entry] = None);
            twins
                .new
                .iter()
                .for_each(|twin| self.record(*twin).verdict.disposition = Disposition::Unreviewed);
            self.report(twins.new.len() - 1, "twin", "set back to `unreviewed`");
        }
        let (ours, standards) = (coverage.clause(clause), &coverage.read.standards);
        let is_twin = |other: &usize| {
            (&standards.clauses[*other].wording, &standards.clauses[*other].section.path)
                == (&ours.wording, &ours.section.path)
        };
        let earlier: Vec<usize> = (standards.documents[ours.document].clauses.start..clause)
            .filter(|other| self.entries[*other].is_none() && is_twin(other))
            .collect();
        let recorded = self.record_all(earlier.into_iter());
        self.report(recorded, "earlier twin", "recorded as `unreviewed`");
    }

    /// Drops the entry that an ambiguous twin was lent. The others of the group move up.
    fn drop_twin(&mut self, clause: usize) {
        self.entries[clause] = None;
        let twins = self.coverage.pairing.twins.iter().find(|twins| twins.new.contains(&clause));
        for twin in twins.into_iter().flat_map(|twins| &twins.new) {
            let entry = self.coverage.clauses[*twin].entry;
            if let (Some(index), Some(entry)) = (entry, self.entries[*twin].take()) {
                self.strays[index] = Some(entry);
            }
        }
    }

    fn record_exclusions(&mut self) {
        let (standards, before) = (&self.coverage.read.standards, self.exclusions.len());
        self.exclusions.retain(|(_, exclusion)| exclusion.is_some());
        self.report(before - self.exclusions.len(), "old exclusion", "dropped");
        let file_of = |index: usize| standards.source(standards.exclusions[index].document).path().clone();
        for (record, index) in &mut self.exclusions {
            record.file = index.map_or(record.file.clone(), file_of);
        }
        let new = standards
            .exclusions
            .iter()
            .enumerate()
            .filter(|(index, _)| self.coverage.exclusion_records[*index].is_none());
        let kept = self.exclusions.len();
        self.exclusions.extend(new.map(|(index, exclusion)| {
            (
                ExclusionRecord {
                    file: file_of(index),
                    reason: exclusion.reason.name().into(),
                    text: exclusion.text.clone(),
                    origin: None,
                },
                Some(index),
            )
        }));
        self.report(self.exclusions.len() - kept, "new exclusion", "recorded");
    }

    fn record_check(&mut self, check: usize) {
        let today = check_record(&self.coverage.read.registry.checks[check]);
        let origin = self
            .checks
            .extract_if(.., |record| record.id == today.id)
            .fold(None, |first, record| first.or(record.origin));
        self.checks.push(CheckRecord { origin, ..today });
    }

    /// `applied` is the note on how it was carried out. Without one, that stays as it was.
    fn record_ruling(&mut self, index: usize, applied: Option<&str>) {
        let decisions = &self.coverage.read.decisions;
        let old: Vec<RulingRecord> =
            self.rulings.extract_if(.., |record| decisions.find(record.id.as_str()) == Some(index)).collect();
        let (ruling, was_applied) = (&decisions.rulings[index], old.iter().any(|record| record.applied));
        let note = applied.map(str::to_owned).or_else(|| old.iter().find_map(|record| record.note.clone()));
        let origin = old.first().and_then(|record| record.origin);
        self.rulings.push(RulingRecord {
            id: ruling.id.clone(),
            text: ruling.text.clone(),
            applied: was_applied || applied.is_some(),
            note,
            origin,
        });
    }
}
