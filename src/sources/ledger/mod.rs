//! The ledger: for each clause, the wording on record and its verdict.

mod basis;
mod plain;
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
    #[schemars(range(min = 1))]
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
        let Tables { entries, exclusions, mut rulings, parts } = Tables::of(&source)?;
        rulings.retain(|record| record.applied);
        let parts = parts.into_iter().map(|record| (record.name.clone(), record)).collect();
        Ok(Self { source, entries: entries.into(), exclusions, rulings, parts })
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
    match head_of(text).parse::<toml::Table>() {
        Ok(keys) if keys.get("format") != Some(&FORMAT.into()) && !text.trim().is_empty() => {
            let message =
                format!("`{}` is not in format {FORMAT}, so an earlier mustcov wrote it", source.path());
            Err(Refusal::unmigrated(Place::File(source.path().clone()), message))
        }
        _ => Ok(()),
    }
}

/// What stands above the first table.
fn head_of(text: &str) -> &str {
    if text.starts_with("[[") { "" } else { text.split_once("\n[[").map_or(text, |(head, _)| head) }
}

// Parsing a ledger a table at a time. One tree of the whole file would take many times its size.

/// A ledger as far as it is read.
#[derive(Default)]
struct Tables {
    entries: Vec<Entry>,
    exclusions: Vec<ExclusionRecord>,
    rulings: Vec<RulingRecord>,
    parts: Vec<PartRecord>,
}

impl Tables {
    fn of(source: &Arc<Source>) -> Result<Self> {
        Self::one_by_one(source.text()).map(Ok).unwrap_or_else(|| {
            // A cut inside a multi-line string fails too, so only the whole file can say what is wrong.
            let help = "keep either side, and delete the marker lines; `mustcov check` then shows each verdict that has to be confirmed again";
            let whole =
                parse::toml(source).or_else(|refusal| parse::refuse_conflict(source, help).and(Err(refusal)))?;
            let mut tables = Self::default();
            tables.add(whole, 0);
            Ok(tables)
        })
    }

    fn one_by_one(text: &str) -> Option<Self> {
        // Tables in a list of the head would clash with those below, which only the whole file shows.
        if head_of(text).parse::<toml::Table>().ok()?.values().any(toml::Value::is_array) {
            return None;
        }
        let headers = memchr::memmem::find_iter(text.as_bytes(), "\n[[").map(|at| at + 1);
        let bounds = Vec::from_iter([0].into_iter().chain(headers).chain([text.len()]));
        let mut tables = Self::default();
        tables
            .entries
            .reserve(bounds.iter().filter(|start| text[**start..].starts_with("[[clause]]")).count());
        for (&start, &end) in bounds.iter().zip(&bounds[1..]) {
            if tables.add_plain(&text[start..end], start).is_none() {
                tables.add(toml::from_str(&text[start..end]).ok()?, start);
            }
            if let [.., before, last] = &mut tables.entries[..] {
                last.share_names_of(before);
            }
        }
        Some(tables)
    }

    fn add_plain(&mut self, table: &str, offset: usize) -> Option<()> {
        match table.split_once('\n')? {
            ("[[clause]]", body) => {
                push(&mut self.entries, plain::table(body)?, offset, WrittenEntry::into_entry)
            }
            ("[[part]]", body) => push(&mut self.parts, plain::table(body)?, offset, PartRecord::with_origin),
            ("[[excluded]]", body) => {
                push(&mut self.exclusions, plain::table(body)?, offset, ExclusionRecord::with_origin)
            }
            _ => return None,
        }
        Some(())
    }

    /// The spans of its tables count from `offset`.
    fn add(&mut self, file: LedgerFile, offset: usize) {
        append(&mut self.entries, file.clause, offset, WrittenEntry::into_entry);
        append(&mut self.exclusions, file.excluded, offset, ExclusionRecord::with_origin);
        append(&mut self.rulings, file.ruling, offset, RulingRecord::with_origin);
        append(&mut self.parts, file.part, offset, PartRecord::with_origin);
    }
}

/// Gives a table its origin in the whole file.
type Finish<T, U> = fn(T, Option<Origin>) -> U;

fn push<T, U>(all: &mut Vec<U>, table: T, offset: usize, finish: Finish<T, U>) {
    all.push(finish(table, Some(Origin { index: all.len(), offset })));
}

fn append<T, U>(all: &mut Vec<U>, tables: Vec<At<T>>, offset: usize, finish: Finish<T, U>) {
    for (table, span) in tables.into_iter().map(At::into_parts) {
        push(all, table, offset + span.start, finish);
    }
}
