//! The operations that only the command line offers.

mod catalogues;
mod diff;
mod extract;
mod judge;
mod migrate;
mod quotes;
mod report;
mod results;
mod review;
mod scope;
mod tools;
mod update;

pub use diff::Baseline;
pub use extract::{Extraction, extract};
pub use judge::{Acceptance, Bounds, Quotes, accept, mark_applied, set};
pub use migrate::{Migration, migrate};
pub use report::ReportFormat;
pub use review::{Answer, Question};
pub use scope::{Scope, unknown_filter};
pub use tools::Audited;
pub use update::{Catalogues, Orphans, Pages, Updated, update};
