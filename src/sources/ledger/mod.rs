//! The ledger: for each clause, the wording on record and its verdict.

mod basis;
mod records;

use std::sync::Arc;

use foldhash::HashMap;
use schemars::JsonSchema;
use serde::Deserialize;

use self::records::WrittenEntry;
use crate::base::EntryIndex;
use crate::base::finding::{Place, Refusal, Result, Source};
use crate::base::index::TiVec;
use crate::base::path::FilePath;
use crate::config::{At, Config};
use crate::files::{Inputs, parse};
pub use basis::{Hint, PartKind, PartName, PartRecord, Seal, Stamp};
pub use records::{Break, Entry, ExclusionRecord, Origin, RulingRecord, Verdict};

/// The version of how a ledger is stored.
pub const FORMAT: i64 = 3;

/// Each list is in the order of the file.
#[derive(Clone)]
pub struct Ledger {
    pub source: Arc<Source>,
    pub entries: TiVec<EntryIndex, Entry>,
    pub exclusions: Vec<ExclusionRecord>,
    pub rulings: Vec<RulingRecord>,
    /// Of two with one name, which a merge can leave, it has the last.
    pub parts: HashMap<PartName, PartRecord>,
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
    #[schemars(range(min = 2, max = 2))]
    reader: Option<i64>,
    clause: Vec<At<WrittenEntry>>,
    excluded: Vec<At<ExclusionRecord>>,
    ruling: Vec<At<RulingRecord>>,
    part: Vec<At<PartRecord>>,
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
        refuse_earlier_format(&source)?;
        let chunks = parse_ledger(&source)?;
        let mut entries = Vec::with_capacity(chunks.iter().map(|chunk| chunk.tables.clause.len()).sum());
        let mut exclusions = Vec::new();
        let mut rulings = Vec::new();
        let mut records = Vec::new();
        for Chunk { offset, tables } in chunks {
            append(&mut entries, tables.clause, offset, WrittenEntry::into_entry);
            append(&mut exclusions, tables.excluded, offset, ExclusionRecord::with_origin);
            append(&mut rulings, tables.ruling, offset, RulingRecord::with_origin);
            append(&mut records, tables.part, offset, PartRecord::with_origin);
        }
        rulings.retain(|record| record.applied);
        Ok(Self {
            source,
            entries: entries.into(),
            exclusions,
            rulings,
            parts: records.into_iter().map(|record| (record.name.clone(), record)).collect(),
        })
    }

    pub fn part(&self, name: &PartName) -> Option<&PartRecord> {
        self.parts.get(name)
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

/// It is asked before the tables are read, since those of an earlier format are others.
fn refuse_earlier_format(source: &Arc<Source>) -> Result<()> {
    let text = source.text();
    let head = if text.starts_with("[[") { "" } else { &text[..next_header(text, 0).unwrap_or(text.len())] };
    match head.parse::<toml::Table>() {
        Ok(keys) if keys.get("format") != Some(&FORMAT.into()) && !text.trim().is_empty() => {
            let message =
                format!("`{}` is not in format {FORMAT}, so an earlier mustcov wrote it", source.path());
            Err(Refusal::unmigrated(Place::File(source.path().clone()), message))
        }
        _ => Ok(()),
    }
}

// Parsing a ledger a few tables at a time. One tree of the whole file would take many times its size.

/// Some whole tables of the file.
pub struct Chunk {
    /// Where it starts. The spans of its tables count from here.
    pub offset: usize,
    pub tables: LedgerFile,
}

/// A chunk ends at the first header after this many bytes, which keeps its tree small.
const SHORTEST_CHUNK: usize = 16 * 1024;

pub fn parse_ledger(source: &Arc<Source>) -> Result<Vec<Chunk>> {
    match parse_in_chunks(source.text()) {
        Some(chunks) => Ok(chunks),
        // A cut inside a multi-line string fails too, so only the whole file can say what is wrong.
        None => {
            let help = "keep either side, and delete the marker lines; `mustcov check` then shows each verdict that has to be confirmed again";
            let tables = parse::toml(source)
                .or_else(|refusal| parse::refuse_conflict(source, help).and(Err(refusal)))?;
            Ok(vec![Chunk { offset: 0, tables }])
        }
    }
}

/// Adds one chunk's tables of one kind to `all`. `finish` gives each its origin in the whole file.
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

fn parse_in_chunks(text: &str) -> Option<Vec<Chunk>> {
    let mut chunks = Vec::new();
    let mut offset = 0;
    while offset < text.len() {
        let end = next_header(text, offset + SHORTEST_CHUNK).unwrap_or(text.len());
        chunks.push(Chunk { offset, tables: toml::from_str(&text[offset..end]).ok()? });
        offset = end;
    }
    Some(chunks)
}

/// The start of the first line after `from` that opens with `[[`.
fn next_header(text: &str, from: usize) -> Option<usize> {
    let line_end = from + memchr::memmem::find(text.as_bytes().get(from..)?, b"\n[[")?;
    Some(line_end + 1)
}
