//! The reports: HTML, CSV, JSON, an audit's, and the changes between two revisions.

pub mod audit;
pub mod csv;
pub mod html;
pub mod json;
