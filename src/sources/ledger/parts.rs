//! Parsing a ledger a few tables at a time. One tree of the whole file would take many times its size.

use std::sync::Arc;

use super::{LedgerFile, Origin};
use crate::base::finding::{Result, Source};
use crate::config::At;
use crate::files::parse;

/// Some whole tables of the file.
pub struct Part {
    /// Where the part starts. The spans of its tables count from here.
    pub offset: usize,
    pub tables: LedgerFile,
}

/// A part ends at the first header after this many bytes, which keeps its tree small.
const SHORTEST_PART: usize = 16 * 1024;

pub fn parse(source: &Arc<Source>) -> Result<Vec<Part>> {
    match parse_in_parts(source.text()) {
        Some(parts) => Ok(parts),
        // A cut inside a multi-line string fails too, so only the whole file can say what is wrong.
        None => Ok(vec![Part { offset: 0, tables: parse::toml(source)? }]),
    }
}

/// Adds one part's tables of one kind to `all`. `finish` gives each its origin in the whole file.
pub fn append<T, U>(
    all: &mut Vec<U>,
    tables: Vec<At<T>>,
    offset: usize,
    finish: impl Fn(T, Option<Origin>) -> U,
) {
    for (table, span) in tables.into_iter().map(At::into_parts) {
        let origin = Origin { index: all.len(), offset: offset + span.start };
        all.push(finish(table, Some(origin)));
    }
}

fn parse_in_parts(text: &str) -> Option<Vec<Part>> {
    let mut parts = Vec::new();
    let mut offset = 0;
    while offset < text.len() {
        let end = next_header(text, offset + SHORTEST_PART).unwrap_or(text.len());
        parts.push(Part { offset, tables: toml::from_str(&text[offset..end]).ok()? });
        offset = end;
    }
    Some(parts)
}

/// The start of the first line after `from` that opens with `[[`.
fn next_header(text: &str, from: usize) -> Option<usize> {
    let line_end = from + memchr::memmem::find(text.as_bytes().get(from..)?, b"\n[[")?;
    Some(line_end + 1)
}
