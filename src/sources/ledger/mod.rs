//! The ledger: for each clause, the wording on record and its verdict.

mod basis;
mod plain;
mod records;
mod tables;

use std::sync::Arc;

use foldhash::HashMap;
use schemars::JsonSchema;
use serde::Deserialize;

use self::records::WrittenEntry;
use self::tables::{Tables, Unparsed};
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
        let tables = Unparsed::of(&source)?;
        parse::refuse_unknown_version(&source, "format", FORMAT)?;
        parse::refuse_unknown_version(&source, "reader", reader)?;
        tables.head.iter().try_for_each(|head| refuse_earlier_format(&source, head))?;
        let Tables { entries, exclusions, mut rulings, parts } = tables.parse()?;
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
fn refuse_earlier_format(source: &Arc<Source>, head: &toml::Table) -> Result<()> {
    if head.get("format") == Some(&FORMAT.into()) || source.text().trim().is_empty() {
        return Ok(());
    }
    let message = format!("`{}` is not in format {FORMAT}, so an earlier mustcov wrote it", source.path());
    Err(Refusal::unmigrated(Place::File(source.path().clone()), message))
}
