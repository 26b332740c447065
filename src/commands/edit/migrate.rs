//! Putting on record what a ledger of format 1 says nothing about.

use super::{Edit, Sweep};

impl Edit<'_> {
    /// What such a ledger does hold stays, so a check's field or a ruling's text that has changed is still reported.
    pub fn complete_records(&mut self) {
        let mut checks = 0;
        for record in self.checks.iter_mut().filter(|record| record.digests.is_none()) {
            if let Some(check) = self.read.registry.get(record.id.as_str()) {
                record.digests = Some(check.digests(&self.read.config));
                checks += 1;
            }
        }
        let mut decisions = 0;
        for record in self.rulings.iter_mut().filter(|record| record.digest.is_none()) {
            record.digest =
                self.coverage.ruling(record.id.as_str()).and_then(|joined| joined.ruling.digest.clone());
            decisions += usize::from(record.digest.is_some());
        }
        self.sweep(Sweep::Moved);
        let watch = &self.coverage.watch;
        self.accept_changes(watch);
        let taken = "recorded unchecked, since the old ledger";
        self.report(checks, "cited check", &format!("{taken} held only five fields of a check"));
        self.report(decisions, "cited decision", &format!("{taken} held only a part of a decision"));
        self.report(watch.changes.len(), "section", &format!("{taken} held no text around a clause"));
    }
}
