//! The join as data for others: the JSON report, which is also what templates see, and its counts.

mod headings;
pub mod masters;
pub mod overview;
pub mod report;
