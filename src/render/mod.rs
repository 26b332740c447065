//! The join as JSON, and the pages that templates make of it.

pub mod json;
pub mod pages;
pub mod schema;
pub mod template;
