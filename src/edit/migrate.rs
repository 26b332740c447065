//! Putting on record what the latest format watches, in a ledger that has none of it.

use super::{Edit, Sweep};
use crate::coverage::Standing;

impl Edit<'_> {
    /// No clause was pending in the old format, so any new one is found by the new format alone.
    pub fn migrate(&mut self) {
        let found = self.clauses_that_are(Standing::New);
        self.record_each(&found);
        self.report(found.len(), "newly found clause", "recorded as `unreviewed`");
        self.complete_check_records();
        self.complete_ruling_records();
        self.sweep(Sweep::Moved);
        self.sweep(Sweep::Context);
    }
}
