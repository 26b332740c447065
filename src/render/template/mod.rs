//! Running templates, and writing users' text into Markdown.

pub mod context;
pub mod engine;
mod failure;
pub mod filters;
mod fuel;
pub mod links;
pub mod loader;
pub mod markdown;
pub mod parts;
pub mod site;
mod source;
