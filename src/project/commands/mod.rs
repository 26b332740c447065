//! The operations that only the command line offers.

mod check;
mod diff;
mod judge;
mod report;
mod update;

pub use check::{Strictness, test_results};
pub use diff::ReadWith;
pub use judge::{Acceptance, accept, edit_ledger, mark_applied, set};
pub use report::ReportFormat;
pub use update::{Orphans, Pages, Updated, update};
