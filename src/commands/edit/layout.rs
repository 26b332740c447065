//! The order of the ledger's tables. It follows the standard, so that edits in different sections lie apart.

use foldhash::{HashMap, HashSet};

use super::Edit;
use super::surroundings::NextRecord;
use super::write::Row;
use crate::base::finding::Result;
use crate::base::{DocumentIndex, RulingId};
use crate::sources::ledger::{Entry, Origin};
use crate::sources::standard::READER;

/// Where in the standards a table belongs.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Position {
    At { document: DocumentIndex, offset: usize },
    End,
}

struct Table<'a> {
    row: Row<'a>,
    /// None for a table that stays behind the one that it follows now.
    position: Option<Position>,
    origin: Option<Origin>,
}

impl Edit<'_> {
    /// The text of the new ledger.
    pub fn ledger_text(&self) -> Result<String> {
        let surroundings = self.surroundings_records();
        let mut tables: Vec<Table<'_>> = self.entry_tables().chain(self.exclusion_tables()).collect();
        tables.extend(self.check_tables());
        tables.extend(self.ruling_tables());
        tables.extend(surroundings.iter().filter_map(Table::of_vanished));
        tables.sort_by_key(|table| table.origin.map_or(usize::MAX, |origin| origin.offset));
        let mut rows = self.landmarks();
        rows.extend(surroundings.iter().filter_map(|next| self.row_at_heading(next)));
        let mut position = Position::At { document: 0.into(), offset: 0 };
        for table in tables {
            position = table.position.unwrap_or(position);
            rows.push((position, table.row));
        }
        rows.sort_by_key(|(position, _)| *position);
        let rows: Vec<Row<'_>> = rows.into_iter().map(|(_, row)| row).collect();
        self.sources.ledger.rewrite(&rows, READER)
    }

    fn landmarks(&self) -> Vec<(Position, Row<'_>)> {
        let mut landmarks = Vec::new();
        for (document, sources) in self.sources.standards.documents.iter_enumerated() {
            landmarks
                .push((Position::At { document, offset: 0 }, Row::Landmark(sources.source.path().as_str())));
            for section in &sources.content.sections {
                landmarks
                    .push((Position::At { document, offset: section.start }, Row::Landmark(&section.title)));
            }
        }
        landmarks
    }

    fn row_at_heading<'r>(&self, next: &'r NextRecord) -> Option<(Position, Row<'r>)> {
        let section = &self.coverage.surroundings.outline.sections[next.section?];
        let position = Position::At { document: section.document, offset: section.start() };
        Some((position, Row::Surroundings(&next.record)))
    }

    /// Every entry that stays, with the position of its clause if it has one.
    fn kept_entries(&self) -> impl Iterator<Item = (&Entry, Option<Position>)> {
        let attached =
            self.entries.iter().zip(&self.sources.standards.clauses).filter_map(|(entry, clause)| {
                Some((
                    entry.as_ref()?,
                    Some(Position::At { document: clause.document, offset: clause.span.start }),
                ))
            });
        attached.chain(self.unattached.iter().flatten().map(|entry| (entry, None)))
    }

    fn entry_tables(&self) -> impl Iterator<Item = Table<'_>> {
        self.kept_entries().map(|(entry, position)| Table {
            row: Row::Entry(entry),
            position,
            origin: entry.origin,
        })
    }

    fn exclusion_tables(&self) -> impl Iterator<Item = Table<'_>> {
        self.exclusions.iter().map(|recorded| {
            let today = recorded.today.map(|index| &self.sources.standards.exclusions[index]);
            Table {
                row: Row::Exclusion(&recorded.record),
                position: today
                    .map(|today| Position::At { document: today.document, offset: today.span.start }),
                origin: recorded.record.origin,
            }
        })
    }

    /// The records of the checks that are still cited, once each.
    fn check_tables(&self) -> Vec<Table<'_>> {
        let mut first_citations = HashMap::default();
        for (entry, position) in self.kept_entries() {
            for id in &entry.verdict.checks {
                first_citations.entry(id).or_insert(position.unwrap_or(Position::End));
            }
        }
        let mut seen = HashSet::default();
        let mut tables = Vec::new();
        for record in &self.checks {
            if let Some(first) = first_citations.get(&record.id)
                && seen.insert((&record.id, record.fields(), &record.digests))
            {
                tables.push(Table::of_record(Row::Check(record), record.origin, *first));
            }
        }
        tables
    }

    /// The records of the rulings that are still cited or are applied, once each.
    fn ruling_tables(&self) -> Vec<Table<'_>> {
        let mut first_citations = HashMap::default();
        for (entry, position) in self.kept_entries() {
            for id in &entry.verdict.rulings {
                first_citations.entry(self.own_id(id)).or_insert(position.unwrap_or(Position::End));
            }
        }
        let mut seen = HashSet::default();
        let mut tables = Vec::new();
        for record in &self.rulings {
            let first = first_citations.get(self.own_id(&record.id)).copied();
            if (first.is_some() || record.applied)
                && seen.insert((&record.id, &record.text, &record.digest, record.applied, &record.note))
            {
                tables.push(Table::of_record(
                    Row::Ruling(record),
                    record.origin,
                    first.unwrap_or(Position::End),
                ));
            }
        }
        tables
    }

    /// A ruling can be cited by more than one name.
    fn own_id<'a>(&'a self, cited: &'a RulingId) -> &'a RulingId {
        self.coverage.ruling(cited.as_str()).map_or(cited, |joined| &joined.ruling.id)
    }
}

impl<'a> Table<'a> {
    fn of_vanished(NextRecord { record, section }: &'a NextRecord) -> Option<Self> {
        section.is_none().then_some(Self {
            row: Row::Surroundings(record),
            position: None,
            origin: record.origin,
        })
    }

    /// A new record goes behind the first entry that cites it. An old one stays where it is.
    fn of_record(row: Row<'a>, origin: Option<Origin>, first_citation: Position) -> Self {
        Self { row, position: if origin.is_none() { Some(first_citation) } else { None }, origin }
    }
}
