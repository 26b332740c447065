//! The ledger: for each clause, the wording on record and its verdict.

mod records;
mod surroundings;

use std::sync::Arc;

use schemars::JsonSchema;
use serde::Deserialize;

use self::records::WrittenEntry;
use crate::base::finding::{Place, Refusal, Result, Source};
use crate::base::index::TiVec;
use crate::base::path::FilePath;
use crate::base::{EntryIndex, RecordIndex};
use crate::config::{At, Config};
use crate::files::{Inputs, parse};
pub use records::{CheckRecord, Entry, ExclusionRecord, Origin, RulingRecord, Verdict};
pub use surroundings::{Fingerprint, Line, Order, SurroundingsRecord};

/// The version of how a ledger is stored.
pub const FORMAT: i64 = 3;

/// Each list is in the order of the file.
#[derive(Clone)]
pub struct Ledger {
    pub source: Arc<Source>,
    pub entries: TiVec<EntryIndex, Entry>,
    pub exclusions: Vec<ExclusionRecord>,
    pub checks: Vec<CheckRecord>,
    pub rulings: Vec<RulingRecord>,
    pub surroundings: TiVec<RecordIndex, SurroundingsRecord>,
}

/// The verdicts on a standard's clauses, and the wording that they were given for.
#[derive(Default, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, default)]
#[schemars(title = "mustcov ledger")]
pub struct LedgerFile {
    /// The version of this file's format.
    #[schemars(range(min = FORMAT, max = FORMAT))]
    format: Option<i64>,
    /// The version of the rules that cut the clauses.
    #[schemars(range(min = 1, max = 1))]
    reader: Option<i64>,
    clause: Vec<At<WrittenEntry>>,
    excluded: Vec<At<ExclusionRecord>>,
    check: Vec<At<CheckRecord>>,
    ruling: Vec<At<RulingRecord>>,
    surroundings: Vec<At<SurroundingsRecord>>,
}

impl Ledger {
    /// A missing ledger is an empty one. `reader` is the version of the rules by which today's clauses are cut.
    pub fn load(config: &Config, inputs: &Inputs, reader: i64) -> Result<Self> {
        let path = &config.ledger;
        let source = inputs.optional(path)?.unwrap_or_else(|| Source::new(path.clone(), String::new()));
        Self::parse(source, reader)
    }

    pub fn parse(source: Arc<Source>, reader: i64) -> Result<Self> {
        parse::refuse_unknown_version(&source, "format", FORMAT)?;
        parse::refuse_unknown_version(&source, "reader", reader)?;
        let parts = parse_ledger(&source)?;
        let format = parts.first().and_then(|part| part.tables.format);
        if format != Some(FORMAT) && !source.text().trim().is_empty() {
            let message =
                format!("`{}` is not in format {FORMAT}, so an earlier mustcov wrote it", source.path());
            return Err(Refusal::unmigrated(Place::File(source.path().clone()), message));
        }
        let mut entries = Vec::with_capacity(parts.iter().map(|part| part.tables.clause.len()).sum());
        let mut exclusions = Vec::new();
        let mut checks = Vec::new();
        let mut rulings = Vec::new();
        let mut surroundings = Vec::new();
        for Part { offset, tables } in parts {
            append(&mut entries, tables.clause, offset, WrittenEntry::into_entry);
            append(&mut exclusions, tables.excluded, offset, ExclusionRecord::with_origin);
            append(&mut checks, tables.check, offset, CheckRecord::with_origin);
            append(&mut rulings, tables.ruling, offset, RulingRecord::with_origin);
            append(&mut surroundings, tables.surroundings, offset, SurroundingsRecord::with_origin);
        }
        Ok(Self {
            source,
            entries: entries.into(),
            exclusions,
            checks,
            rulings,
            surroundings: surroundings.into(),
        })
    }

    pub fn path(&self) -> &FilePath {
        self.source.path()
    }

    /// The place of a table or, if it has one, of its line for `key`.
    pub fn place(&self, origin: Option<Origin>, key: &str) -> Place {
        let Some(Origin { offset, .. }) = origin else { return Place::File(self.path().clone()) };
        let below_header = self.source.text()[offset..].lines().skip(1);
        for line in below_header.take_while(|line| !line.starts_with("[[")) {
            if line.trim_start().strip_prefix(key).is_some_and(|rest| rest.trim_start().starts_with('=')) {
                return self.source.place_of(line);
            }
        }
        self.source.line_place(offset)
    }
}

// Parsing a ledger a few tables at a time. One tree of the whole file would take many times its size.

/// Some whole tables of the file.
pub struct Part {
    /// Where the part starts. The spans of its tables count from here.
    pub offset: usize,
    pub tables: LedgerFile,
}

/// A part ends at the first header after this many bytes, which keeps its tree small.
const SHORTEST_PART: usize = 16 * 1024;

pub fn parse_ledger(source: &Arc<Source>) -> Result<Vec<Part>> {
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
