//! The next version of the ledger, as `set` and `accept` make it. Nothing here writes a file.

mod accept;
mod basis;
mod layout;
mod set;
#[cfg(test)]
mod tests;
pub mod write;

use foldhash::HashSet;

use self::accept::TwinIndex;
use self::basis::Confirmed;
use crate::base::finding::{Refusal, Result};
use crate::base::index::TiVec;
use crate::base::path::FilePath;
use crate::base::phrase::count;
use crate::base::{ClauseIndex, Disposition, EntryIndex, ExclusionIndex, RulingIndex};
use crate::coverage::Coverage;
use crate::files::Inputs;
use crate::project::Project;
use crate::sources::Sources;
use crate::sources::evidence::Inventory;
use crate::sources::ledger::{Entry, ExclusionRecord, RulingRecord, Seal};
pub use accept::Sweep;
pub use set::Patch;

pub struct Edit<'a> {
    pub sources: &'a Sources,
    pub coverage: &'a Coverage<'a>,
    inputs: &'a Inputs,
    twins: TwinIndex<'a>,
    /// For each clause, its entry.
    entries: TiVec<ClauseIndex, Option<Entry>>,
    /// The entries that belong to no clause: stale ones, and those of twins that have gone.
    unattached: TiVec<EntryIndex, Option<Entry>>,
    exclusions: Vec<RecordedExclusion>,
    pub rulings: Vec<RulingRecord>,
    confirmed: Confirmed,
    /// What was done, a line each, for the user.
    pub done: Vec<String>,
    /// The tests that new verdicts name, once one names a test that the ledger does not.
    sought_tests: Option<Inventory>,
}

struct RecordedExclusion {
    record: ExclusionRecord,
    /// None if it has gone from the standard.
    today: Option<ExclusionIndex>,
}

impl<'a> Edit<'a> {
    pub fn new(project: &'a Project) -> Self {
        let (sources, coverage) = (project.sources(), project.coverage());
        let ledger = &sources.ledger;
        let mut unattached: TiVec<EntryIndex, Option<Entry>> =
            ledger.entries.iter().cloned().map(Some).collect();
        let partners = coverage.pairing.partners.iter();
        let entries = partners.map(|partner| unattached[partner.as_ref()?.old].take()).collect();
        let exclusions = ledger.exclusions.iter().cloned().zip(&coverage.recorded_exclusions);
        Self {
            sources,
            coverage,
            twins: TwinIndex::new(coverage),
            entries,
            unattached,
            exclusions: exclusions
                .map(|(record, today)| RecordedExclusion { record, today: *today })
                .collect(),
            inputs: &project.inputs,
            rulings: ledger.rulings.clone(),
            confirmed: Confirmed::nothing(project),
            sought_tests: None,
            done: Vec::new(),
        }
    }

    /// Puts today's wording and location into the clause's entry, which is made if need be. That confirms no part of
    /// its basis.
    fn record(&mut self, index: ClauseIndex) -> &mut Entry {
        let joined = &self.coverage.clauses[index];
        let old = self.entries[index].take();
        let wording = joined.clause.wording.digest();
        self.entries[index].insert(Entry {
            id: joined.id.clone(),
            file: joined.source.path().clone(),
            section: joined.clause.section.path.clone(),
            label: joined.clause.label.clone(),
            wording: joined.clause.wording.clone(),
            judged: old.as_ref().and_then(|old| old.judged).map(|seal| Seal { wording, ..seal }),
            basis: old.as_ref().map(|old| old.basis.clone()).unwrap_or_default(),
            origin: old.as_ref().and_then(|old| old.origin),
            verdict: old.map(|old| old.verdict).unwrap_or_default(),
        })
    }

    /// Records the clause, with its whole basis as it is today.
    fn confirm(&mut self, index: ClauseIndex) -> &mut Entry {
        self.confirmed.clauses.insert(index);
        self.record(index)
    }

    fn record_each(&mut self, clauses: &[ClauseIndex]) {
        for clause in clauses {
            self.record(*clause);
        }
    }

    /// Records the clauses without their dispositions. Their checks and notes stay, as hints for the next reviewer.
    fn reopen_each(&mut self, clauses: &[ClauseIndex]) {
        for clause in clauses {
            self.confirm(*clause).verdict.disposition = Disposition::Unreviewed;
        }
    }

    pub fn report(&mut self, number: usize, noun: &str, what: &str) {
        if number > 0 {
            self.done.push(format!("{} {what}", count(number, noun)));
        }
    }
}

/// The bytes of the edited ledger, with the byte-order mark and the line endings that the file has.
pub fn ledger_bytes(project: &Project, edit: &Edit<'_>) -> Result<Vec<u8>> {
    project.inputs.rewritten(&project.config().ledger, &edit.ledger_text()?)
}

/// The clauses of a file that was not read only seem to be gone. `harm` is what would befall the entries at stake.
pub(super) fn refuse_unread(
    project: &Project,
    harm: &str,
    is_at_stake: impl Fn(&Entry) -> bool,
) -> Result<()> {
    let Some(unread) = &project.first_unread else { return Ok(()) };
    let read: HashSet<&FilePath> = project.documents().collect();
    let Some(entry) = project
        .coverage()
        .stale_entries
        .iter()
        .find(|entry| !read.contains(&entry.file) && is_at_stake(entry))
    else {
        return Ok(());
    };
    let message =
        format!("{harm} the entries of `{}`, which may only be unread: {}", entry.file, unread.message);
    Err(Refusal::at(unread.place.clone(), message, unread.remedy()))
}

/// `undone` is what is not done, such as "migrated".
pub(super) fn refuse_broken_account(project: &Project, undone: &str) -> Result<()> {
    let Some(error) = project.findings.iter().find(|finding| finding.code.is_fixed()) else { return Ok(()) };
    let message = format!("nothing is {undone} while the account has an error: {}", error.message);
    Err(Refusal::at(error.place.clone(), message, error.remedy()))
}

// Putting applied rulings and exclusions on record as they stand.

impl Edit<'_> {
    /// `note` says how it was carried out. Without one, that stays as it was.
    pub fn record_applied(&mut self, index: RulingIndex, note: Option<&str>) {
        let (decisions, basis) = (&self.sources.decisions, &self.coverage.basis);
        let is_its = |record: &mut RulingRecord| decisions.find(record.id.as_str()) == Some(index);
        let old: Vec<RulingRecord> = self.rulings.extract_if(.., is_its).collect();
        self.rulings.push(RulingRecord {
            id: decisions.rulings[index].id.clone(),
            digest: Some(basis.digest(&basis.ruling(index))),
            applied: true,
            note: note.map(str::to_owned).or_else(|| old.iter().find_map(|record| record.note.clone())),
            origin: old.first().and_then(|record| record.origin),
        });
    }

    /// Makes the records those of today's exclusions, in today's files.
    pub(super) fn record_exclusions(&mut self) {
        let old = std::mem::take(&mut self.exclusions);
        self.report(old.iter().filter(|old| old.today.is_none()).count(), "old exclusion", "dropped");
        for RecordedExclusion { record, today } in old {
            if let Some(index) = today {
                let record = ExclusionRecord { origin: record.origin, ..self.exclusion_record(index) };
                self.exclusions.push(RecordedExclusion { record, today });
            }
        }
        let new = &self.coverage.new_exclusions;
        for index in new {
            self.record_exclusion(*index);
        }
        self.report(new.len(), "new exclusion", "recorded");
    }

    pub fn accept_exclusion(&mut self, index: ExclusionIndex) {
        self.record_exclusion(index);
        self.report(1, "new exclusion", "recorded");
    }

    fn record_exclusion(&mut self, index: ExclusionIndex) {
        self.exclusions.push(RecordedExclusion { record: self.exclusion_record(index), today: Some(index) });
    }

    fn exclusion_record(&self, index: ExclusionIndex) -> ExclusionRecord {
        let standards = &self.sources.standards;
        let exclusion = &standards.exclusions[index];
        ExclusionRecord {
            file: standards.source(exclusion.document).path().clone(),
            reason: exclusion.reason.name().into(),
            text: exclusion.text.clone(),
            origin: None,
        }
    }
}
