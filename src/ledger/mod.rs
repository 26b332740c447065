//! The ledger: for each clause, the wording on record and its verdict.

mod records;
mod write;

use std::sync::Arc;

pub use records::{CheckRecord, Entry, ExclusionRecord, Origin, RulingRecord, Verdict};
use serde::Deserialize;
pub use write::Row;

use self::records::WrittenEntry;
use crate::config::At;
use crate::finding::{Place, Result, Source};
use crate::inputs::{Inputs, parse};
use crate::path::FilePath;

pub const FORMAT: i64 = 1;

/// Each list is in the order of the file.
#[derive(Clone)]
pub struct Ledger {
    source: Arc<Source>,
    pub entries: Vec<Entry>,
    pub exclusions: Vec<ExclusionRecord>,
    pub checks: Vec<CheckRecord>,
    pub rulings: Vec<RulingRecord>,
}

/// The verdicts on a standard's clauses, and the wording that they were given for.
#[derive(Default, Deserialize)]
#[cfg_attr(feature = "cli", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields, default)]
#[cfg_attr(feature = "cli", schemars(title = "mustcov ledger"))]
pub struct LedgerFile {
    /// The version of this file's format.
    #[cfg_attr(feature = "cli", schemars(range(min = 1, max = 1)))]
    format: Option<i64>,
    /// The version of the rules that cut the clauses.
    #[cfg_attr(feature = "cli", schemars(range(min = 1, max = 1)))]
    reader: Option<i64>,
    clause: Vec<At<WrittenEntry>>,
    excluded: Vec<At<ExclusionRecord>>,
    check: Vec<At<CheckRecord>>,
    ruling: Vec<At<RulingRecord>>,
}

impl Ledger {
    /// A missing ledger is an empty one. `reader` is the version of the rules by which today's clauses are cut.
    pub fn load(inputs: &Inputs, path: &FilePath, reader: i64) -> Result<Self> {
        let source = inputs.optional(path)?.unwrap_or_else(|| Source::new(path.clone(), String::new()));
        Self::parse(source, reader)
    }

    pub fn parse(source: Arc<Source>, reader: i64) -> Result<Self> {
        parse::refuse_unknown_version(&source, "format", FORMAT)?;
        parse::refuse_unknown_version(&source, "reader", reader)?;
        // A cut inside a multi-line string fails too, so only the whole file can say what is wrong.
        let parts = parse_in_parts(source.text())
            .map_or_else(|| parse::toml(&source).map(|whole| vec![(0, whole)]), Ok)?;
        let entries = Vec::with_capacity(parts.iter().map(|(_, part)| part.clause.len()).sum());
        let mut ledger =
            Self { source, entries, exclusions: Vec::new(), checks: Vec::new(), rulings: Vec::new() };
        for (offset, part) in parts {
            extend(&mut ledger.entries, part.clause, offset, WrittenEntry::into_entry);
            extend(&mut ledger.exclusions, part.excluded, offset, |record, origin| ExclusionRecord {
                origin,
                ..record
            });
            extend(&mut ledger.checks, part.check, offset, |record, origin| CheckRecord { origin, ..record });
            extend(&mut ledger.rulings, part.ruling, offset, |record, origin| RulingRecord {
                origin,
                ..record
            });
        }
        Ok(ledger)
    }

    pub fn path(&self) -> &FilePath {
        self.source.path()
    }

    /// The place of a table or, if it has one, of its line for `key`.
    pub fn place(&self, origin: Option<Origin>, key: &str) -> Place {
        let Some(Origin { offset, .. }) = origin else { return Place::File(self.path().clone()) };
        let mut lines =
            self.source.text()[offset..].lines().skip(1).take_while(|line| !line.starts_with("[["));
        let keyed = lines.find(|line| {
            line.trim_start().strip_prefix(key).is_some_and(|rest| rest.trim_start().starts_with('='))
        });
        keyed.map_or_else(|| self.source.line_place(offset), |line| self.source.place_of(line))
    }
}

fn extend<T, U>(all: &mut Vec<U>, part: Vec<At<T>>, offset: usize, finish: impl Fn(T, Option<Origin>) -> U) {
    for (value, span) in part.into_iter().map(At::into_parts) {
        all.push(finish(value, Some(Origin { index: all.len(), offset: offset + span.start })));
    }
}

/// Parses the file a few tables at a time, each part with its offset. One tree of the whole would take many
/// times the file's size.
fn parse_in_parts(text: &str) -> Option<Vec<(usize, LedgerFile)>> {
    const PART: usize = 16 << 10;
    let next_cut = |start: &usize| {
        let onward = text.as_bytes().get(start + PART..)?;
        memchr::memmem::find(onward, b"\n[[").map(|at| start + PART + at + 1)
    };
    let cuts: Vec<usize> = std::iter::successors(Some(0), next_cut).chain([text.len()]).collect();
    cuts.windows(2).map(|cut| Some((cut[0], toml::from_str(&text[cut[0]..cut[1]]).ok()?))).collect()
}
