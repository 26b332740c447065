//! Parsing a ledger a table at a time. One tree of the whole file would take many times its size.

use std::sync::Arc;

use serde::de::DeserializeOwned;

use super::records::WrittenEntry;
use super::{Entry, ExclusionRecord, LedgerFile, Origin, PartRecord, RulingRecord, plain};
use crate::base::finding::{Place, Refusal, Result, Source};
use crate::config::At;
use crate::files::{Bulk, parse};

const TABLE_LIMIT: usize = 400_000;
/// Of line breaks and commas, one of which follows each value.
const VALUE_LIMIT: usize = 8_000_000;
/// How many lines in the strings of one table may look like a header.
const MOST_FALSE_HEADERS: usize = 20;

/// A ledger that is cut at each line that looks like the header of a table.
pub struct Unparsed<'a> {
    source: &'a Arc<Source>,
    /// What stands above the first table, if that is valid.
    pub head: Option<toml::Table>,
    /// Those of the head, and then of each table.
    ends: Vec<usize>,
}

/// A ledger as far as it is read.
#[derive(Default)]
pub struct Tables {
    pub entries: Vec<Entry>,
    pub exclusions: Vec<ExclusionRecord>,
    pub rulings: Vec<RulingRecord>,
    pub parts: Vec<PartRecord>,
}

impl<'a> Unparsed<'a> {
    pub fn of(source: &'a Arc<Source>) -> Result<Self> {
        let text = source.text();
        let later = memchr::memmem::find_iter(text.as_bytes(), "\n[[").map(|at| at + 1);
        let headers = text.starts_with("[[").then_some(0).into_iter().chain(later);
        let ends = Vec::from_iter(headers.take(TABLE_LIMIT + 1).chain([text.len()]));
        let count = |sign: u8| memchr::memchr_iter(sign, text.as_bytes()).count();
        if ends.len() > TABLE_LIMIT + 1
            || (text.len() > VALUE_LIMIT && count(b'\n') + count(b',') > VALUE_LIMIT)
        {
            let message = format!(
                "`{}` passes the limit of {TABLE_LIMIT} tables, or of {VALUE_LIMIT} line breaks and commas",
                source.path()
            );
            let help = "divide the standards and their entries among several projects";
            return Err(Refusal::at(Place::File(source.path().clone()), message, help));
        }
        Ok(Self { source, head: parsed(&text[..ends[0]]), ends })
    }

    pub fn parse(&self) -> Result<Tables> {
        let source = self.source;
        self.one_by_one().or_else(|start| {
            let help = "keep either side, and delete the marker lines; `mustcov check` then shows each verdict that has to be confirmed again";
            // The whole file says best what is wrong, if anything is.
            let whole = if Bulk::passed_by(source.text()).is_none() {
                parse::toml(source)
            } else {
                let message = format!("this table of `{}` is malformed, or too large", source.path());
                Err(Refusal::at(source.line_place(start), message, "undo its last edit, or delete it"))
            };
            let mut tables = Tables::default();
            tables.add(whole.or_else(|refusal| parse::refuse_conflict(source, help).and(Err(refusal)))?, 0);
            Ok(tables)
        })
    }

    /// The error is where the table starts that cannot be read alone.
    fn one_by_one(&self) -> Result<Tables, usize> {
        let text = self.source.text();
        // Tables in a list of the head would clash with those below, which only the whole file shows.
        if self.head.as_ref().is_none_or(|head| head.values().any(toml::Value::is_array)) {
            return Err(0);
        }
        let mut tables = Tables::default();
        tables
            .entries
            .reserve(self.ends.iter().filter(|end| text[**end..].starts_with("[[clause]]")).count());
        let (mut start, mut ends) = (0, self.ends.iter().copied());
        while start < text.len() {
            let is_read = |end: &usize| {
                let table = &text[start..*end];
                tables
                    .add_plain(table, start)
                    .or_else(|| parsed(table).map(|file| tables.add(file, start)))
                    .is_some()
            };
            start = ends.by_ref().take(1 + MOST_FALSE_HEADERS).find(is_read).ok_or(start)?;
            if let [.., before, last] = &mut tables.entries[..] {
                last.share_names_of(before);
            }
        }
        Ok(tables)
    }
}

fn parsed<T: DeserializeOwned>(text: &str) -> Option<T> {
    Bulk::passed_by(text).is_none().then(|| toml::from_str(text).ok())?
}

impl Tables {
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
