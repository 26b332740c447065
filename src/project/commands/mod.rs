//! The operations that only the command line offers.

mod accept;
mod audit_outline;
mod catalogues;
mod diff;
mod extract;
mod migrate;
mod quotes;
mod report;
mod results;
mod review;
mod scope;
mod set;
mod suggest;
mod tools;
mod update;
mod workspace;

pub use accept::{Acceptance, Bounds, Quotes, accept};
pub use audit_outline::{AuditFormat, AuditItem, AuditOutline};
pub use diff::Baseline;
pub use extract::{Extraction, extract};
pub use migrate::{Migration, migrate};
pub use report::{Destination, ReportFormat};
pub use review::{Answer, Question, Saved, Topic, save_answer};
pub use scope::{Scope, unknown_filter};
pub use set::{Rest, Selection, import, mark_applied, set};
pub use tools::Audited;
pub use update::{Catalogues, Orphans, Pages, Updated, update};
pub use workspace::Workspace;
