//! Putting checks, rulings and exclusions on record as they stand.

use super::{Edit, RecordedExclusion};
use crate::base::{CheckIndex, ExclusionIndex, RulingIndex};
use crate::coverage::rules::check_record;
use crate::sources::ledger::{CheckRecord, ExclusionRecord, RulingRecord};

impl Edit<'_> {
    /// Returns what it recorded.
    pub(super) fn record_check(&mut self, check: CheckIndex) -> CheckRecord {
        let today = check_record(&self.read.registry.checks[check], &self.read.config);
        let old: Vec<CheckRecord> = self.checks.extract_if(.., |record| record.id == today.id).collect();
        self.checks
            .push(CheckRecord { origin: old.iter().find_map(|record| record.origin), ..today.clone() });
        today
    }

    /// `applied` is the note on how it was carried out. Without one, that stays as it was.
    pub(super) fn record_ruling(&mut self, index: RulingIndex, applied: Option<&str>) {
        let decisions = &self.read.decisions;
        let is_its = |record: &mut RulingRecord| decisions.find(record.id.as_str()) == Some(index);
        let old: Vec<RulingRecord> = self.rulings.extract_if(.., is_its).collect();
        self.rulings.push(RulingRecord {
            id: decisions.rulings[index].id.clone(),
            text: decisions.rulings[index].text.clone(),
            digest: decisions.rulings[index].digest.clone(),
            applied: applied.is_some() || old.iter().any(|record| record.applied),
            note: applied.map(str::to_owned).or_else(|| old.iter().find_map(|record| record.note.clone())),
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
        let standards = &self.read.standards;
        let exclusion = &standards.exclusions[index];
        ExclusionRecord {
            file: standards.source(exclusion.document).path().clone(),
            reason: exclusion.reason.name().into(),
            text: exclusion.text.clone(),
            origin: None,
        }
    }
}
