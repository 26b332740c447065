//! Running templates, and writing users' text into Markdown.

pub mod clause_value;
pub mod context;
pub mod engine;
pub mod links;
pub mod markdown;
